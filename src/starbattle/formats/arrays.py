"""Finding the boards in parsed data: records, and arrays of rows wherever they stand."""

from collections.abc import Iterator
from typing import Any

from starbattle.errors import InputError
from starbattle.formats import lists, records
from starbattle.formats.transcript import OWN_LAYOUT, Transcript, in_rows, stars_among, unified
from starbattle.regions import numbered
from starbattle.vocabulary import SMALLEST


def boards_in(data: Any) -> Iterator[Transcript | InputError]:
    """Other arrays, such as a solution or a palette, are passed over; a damaged board is not."""
    try:
        if isinstance(data, dict):
            yield from _in_object(data)
        elif isinstance(data, str) and lists.is_board(lists.cells_listed(data)):
            yield lists.read_list(data)
        elif isinstance(data, list):
            yield from _in_array(data)
    except InputError as error:
        yield error


def why_none(data: Any) -> InputError:
    """The fault of data that was meant as a board, and in which none was found."""
    try:
        numbered(records.read(data).labels if isinstance(data, dict) else records.labels_in(data))
    except InputError as error:
        return error
    return InputError(f"there is no array of rows here; {OWN_LAYOUT}")


def _in_object(data: dict[str, Any]) -> Iterator[Transcript | InputError]:
    if krazydad := lists.read_krazydad_record(data):
        yield krazydad
    elif isinstance(data.get("format"), int) or _are_rows(data.get("regions")):
        yield records.read(data)
    else:
        for value in data.values():
            for board in boards_in(value):
                if isinstance(board, Transcript) and board.stars is None:
                    board.stars = stars_among(data.items())
                yield board


def _in_array(items: list[Any]) -> Iterator[Transcript | InputError]:
    if _are_labels(items) and lists.is_board(cells := list(map(str, items))):
        yield Transcript(unified(in_rows(cells)))
    elif not _are_rows(items):
        for item in items:
            yield from boards_in(item)
    else:
        try:
            regions = numbered(records.labels_in(items))
            if regions.any():  # An array of one value is a blank for a program to fill.
                yield Transcript(regions)
        except InputError:
            listed = [next(boards_in(row), None) for row in items]
            if all(listed):
                yield from filter(None, listed)
            elif _is_nearly_a_board(items):
                raise


def _are_labels(items: Any) -> bool:
    return isinstance(items, list) and not any(isinstance(item, list | dict) for item in items)


def _are_rows(items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(r, str) or _are_labels(r) for r in items)


def _is_nearly_a_board(rows: list[Any]) -> bool:
    fitting = sum(abs(len(row) - len(rows)) <= 1 for row in rows)
    labels = {label for row in rows for label in row}
    return 2 * fitting > len(rows) and SMALLEST <= len(labels) <= len(rows) + 2
