"""Checks of the arguments that many functions share."""

import operator
import os
from collections.abc import Collection
from typing import Any

from starbattle.errors import InputError
from starbattle.vocabulary import LARGEST, SMALLEST, Cell, Size, listed, shape_of, size_named


def whole(name: str, value: Any, least: int = 0, most: int | None = None) -> int:
    """Return the value as an `int`. Raises `InputError` unless it is a whole number in range."""
    try:
        number = None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        number = None
    if number is None or number < least or (most is not None and number > most):
        limits = f"of {least} or more" if most is None else f"from {least} to {most}"
        raise InputError(f"{name} must be a whole number {limits}, not {brief(value)}")
    return number


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be {listed(choices, 'or')}, not {brief(value)}")
    return value


def job_count(jobs: Any) -> int:
    return whole("jobs", jobs, 1, 1024)


def board_size(size: Any) -> int:
    if isinstance(size, int) and not SMALLEST <= size <= LARGEST:
        raise InputError(f"boards run from {SMALLEST} to {LARGEST} cells a side, not {brief(size)}")
    return whole("size", size, SMALLEST, LARGEST)


def stops_at(largest: int, what: str, size: Size, why: str) -> None:
    """Refuse a board that is too large for some call."""
    if max(shape_of(size)) > largest:
        raise InputError(
            f"{what} stops at size {largest}, and this board is {size_named(size)}: {why}"
        )


def board_cell(cell: Any, size: Size) -> Cell:
    try:
        row, column = cell
    except (TypeError, ValueError):
        raise InputError(f"a cell is a pair (row, column), not {brief(cell)}") from None
    height, width = shape_of(size)
    if type(row) is type(column) is int and 0 <= row < height and 0 <= column < width:
        return row, column
    return whole("a row", row, 0, height - 1), whole("a column", column, 0, width - 1)


def check_path(path: object) -> None:
    if not isinstance(path, str | os.PathLike) or "\0" in os.fsdecode(path):
        raise InputError(f"expected the path of a file, not {brief(path)}")


def brief(value: object) -> str:
    """A value as a message shows it: quoted, with no control characters, and not too long."""
    text = "a huge number" if isinstance(value, int) and abs(value) > 10**40 else repr(value)
    return text if len(text) <= 40 else text[:37] + "..."
