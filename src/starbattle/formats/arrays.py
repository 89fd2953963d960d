"""Arrays as squares of labels: rows, a flat list of cells, or rows and cells that are objects."""

import re
from dataclasses import replace
from typing import Any

from starbattle.errors import InputError
from starbattle.formats.squares import Rows, judged, resemble_regions
from starbattle.formats.tables import cells_in
from starbattle.formats.transcript import (
    OWN_LAYOUT,
    Candidate,
    NoBoard,
    Transcript,
    in_rows,
    side_of,
)
from starbattle.regions import numbered, square
from starbattle.rules import CLASSIC
from starbattle.vocabulary import LARGEST, SMALLEST, Record

_DIGITS = re.compile(r"(?<![0-9])[0-9]{1,4}(?![0-9])")
_COORDINATES = ("row", "col"), ("row", "column"), ("r", "c"), ("y", "x")


def is_same(one: Transcript, other: Transcript) -> bool:
    stars = {one.stars, other.stars} - {None}
    if one.rules is not CLASSIC or other.rules is not CLASSIC:
        return len(stars) < 2 and (one.rules, one.labels) == (other.rules, other.labels)
    return len(stars) < 2 and numbered(one.labels).tolist() == numbered(other.labels).tolist()


def _are_labels(items: Any) -> bool:
    return isinstance(items, list) and not any(isinstance(item, list | dict) for item in items)


def are_rows(items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(r, str) or _are_labels(r) for r in items)


def _spelt(labels: list[Any]) -> list[str]:
    return ["" if label is None or label != label else str(label) for label in labels]


def as_square(items: list[Any]) -> Transcript | NoBoard | None:
    """Read an array of rows, or of N² cells, as a square. Returns None for any other shape."""
    if (size := side_of(len(items))) and _are_labels(items):
        flat = judged(in_rows(_spelt(items)))
        if flat.spelling and 1 < len(flat.spelling.labels) <= size + 1:
            return flat if isinstance(flat, Transcript) else replace(flat, is_damaged=False)
    if (
        not 0 < len(items) <= 2 * LARGEST
        or not are_rows(items)
        or max(map(len, items)) > LARGEST**2
    ):
        return None
    rows: Rows = [cells_in(row) if isinstance(row, str) else _spelt(row) for row in items]
    if 2 * sum(abs(len(row) - len(rows)) <= 1 for row in rows) <= len(rows):
        return None
    try:
        found = judged(rows if all(len(row) == len(rows) for row in rows) else square(rows))
    except InputError as error:
        found = NoBoard(error)
    if isinstance(found, NoBoard):
        labels = {label for row in rows for label in row}
        found.is_damaged = SMALLEST <= len(labels) <= len(rows) + 2 and resemble_regions(rows)
    return found


def in_objects(items: list[Any]) -> list[Candidate]:
    """Find a board whose rows or cells are objects, with the labels under one of their keys."""
    is_nested = all(isinstance(row, list) and len(row) == len(items) for row in items)
    objects = [cell for row in items for cell in row] if is_nested else items
    if len(objects) < SMALLEST or not all(isinstance(each, dict) for each in objects):
        return []
    keys = set(objects[0]).intersection(*objects)
    objects = _in_reading_order(objects, [key for key in objects[0] if key in keys])
    keys -= {key for pair in _COORDINATES for key in pair if keys.issuperset(pair)}
    squares = [as_square([each[key] for each in objects]) for key in objects[0] if key in keys]
    boards = [each for each in squares if isinstance(each, Transcript) and not is_striped(each)]
    if any(not is_same(boards[0], board) for board in boards[1:]):
        cause = f"several keys of these objects could give the regions; {OWN_LAYOUT}"
        return [NoBoard(InputError(cause))]
    return [replace(board, is_guess=True) for board in boards[:1]]


def is_striped(board: Transcript) -> bool:
    """Whether the regions are just the rows, just the columns, or the whole board.

    Such labels come from a key that holds a coordinate or a constant, and not a region.
    """
    regions = numbered(board.labels)
    return bool(
        board.is_regionless or (regions == regions[0]).all() or (regions.T[0] == regions.T).all()
    )


def _in_reading_order(objects: list[Record], keys: list[str]) -> list[Record]:
    """Sort objects by row and column, or else by the numbers in a key that tells them apart."""
    pairs = [pair for pair in _COORDINATES if set(pair) <= set(keys)]
    for names in (*pairs, *([key] for key in keys)):
        if all(isinstance(objects[0][n], int | str) for n in names):
            places = [_DIGITS.findall(str([each[name] for name in names])) for each in objects]
            numbers = [tuple(map(int, place)) for place in places]
            if len(set(numbers)) == len(objects) and {len(place) for place in places} in ({1}, {2}):
                return [each for _, each in sorted(zip(numbers, objects, strict=True))]
    return objects
