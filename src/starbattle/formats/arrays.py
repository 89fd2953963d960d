"""Finding the boards in parsed data: records, and arrays of rows wherever they stand."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from starbattle.errors import InputError
from starbattle.formats import lists, records
from starbattle.formats.transcript import (
    OWN_LAYOUT,
    Transcript,
    in_rows,
    own_fields,
    stars_among,
    unified,
)
from starbattle.regions import numbered
from starbattle.rules import region_count
from starbattle.vocabulary import SMALLEST, Record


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


def boards_among(values: Iterable[Any]) -> list[tuple[int, Transcript | InputError]]:
    """The boards of several values, each with the number of its value. Beside a board with regions,
    an array that would have none is its answer, or a blank for a program to fill."""
    found = [(at, board) for at, value in enumerate(values) for board in boards_in(value)]
    return [pair for pair in found if not _is_bare(pair[1])] or found


def _is_bare(board: Transcript | InputError) -> bool:
    labels = getattr(board, "labels", None)
    return isinstance(labels, np.ndarray) and not region_count(labels)


def why_none(data: Any) -> InputError:
    """The fault of data that was meant as a board, and in which none was found."""
    try:
        numbered(records.read(data).labels if isinstance(data, dict) else records.labels_in(data))
    except InputError as error:
        return error
    return InputError(f"there is no array of rows here; {OWN_LAYOUT}")


def _in_object(data: dict[str, Any]) -> Iterator[Transcript | InputError]:
    if krazydad := lists.read_krazydad_record(data):
        yield replace(krazydad, fields=_beside_boards(data))
    elif isinstance(data.get("format"), int) or _are_rows(data.get("regions")):
        yield records.read(data)
    else:
        fields = _beside_boards(data)
        for _, board in boards_among(data.values()):
            if isinstance(board, Transcript):
                board.stars = board.stars or stars_among(data.items())
                board.marks = board.marks or data.get("marks")
                board.fields = fields | board.fields
            yield board


def _beside_boards(data: dict[str, Any]) -> Record:
    plain = ((name, value) for name, value in data.items() if not isinstance(value, list | dict))
    return own_fields(pair for pair in plain if not any(boards_in(pair[1])))


def _in_array(items: list[Any]) -> Iterator[Transcript | InputError]:
    if _are_labels(items) and lists.is_board(cells := list(map(str, items))):
        yield Transcript(unified(in_rows(cells)))
    elif not _are_rows(items):
        for at, board in boards_among(items):
            if isinstance(board, Transcript) and (at, len(items)) == (0, 2):  # As in (rows, 2).
                board.stars = board.stars or (items[1] if type(items[1]) is int else None)
            yield board
    else:
        try:
            yield Transcript(numbered(records.labels_in(items)))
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
