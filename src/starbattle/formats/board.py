"""What a reader hands over: a board as its text spelt it, before any of it is trusted."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Any

from starbattle.arguments import board_size, brief
from starbattle.errors import InputError
from starbattle.regions import BLOCKED_LABELS

_NUMBER = re.compile(r"\+?(-?)0*([0-9]{1,9})(?:[.,]0*)?")


@dataclass
class Board:
    labels: Any
    stars: int | None = None
    marks: Sequence[str] | None = None
    solution: Any = None
    recipe: Any = None
    titled_stars: int | None = None
    """A number of stars that a title seems to give."""


def as_number(value: object) -> int | None:
    """The whole number that a person or a spreadsheet meant by 3, 3.0, "03" or "3.0"."""
    found = _NUMBER.fullmatch(str(value).strip()) if isinstance(value, str | int | float) else None
    return int(found[1] + found[2]) if found else None


def number(name: str, value: object) -> int:
    found = as_number(value)
    if found is None:
        raise InputError(f"{name} must be a whole number, not {brief(value)}")
    return found


def square_size(width: object, height: object) -> int:
    across, down = number("the width", width), number("the height", height)
    if across != down:
        raise InputError(f"the board is not square: it is {across} by {down}")
    return board_size(across)


def in_rows(cells: Sequence[Any], size: int | None = None) -> list[Sequence[Any]]:
    """N² cells as N rows."""
    if size is not None and len(cells) != size * size:
        fault = "is cut off" if len(cells) < size * size else "is too long"
        raise InputError(
            f"the code {fault}: size {size} needs {size * size} cells, not {len(cells)}"
        )
    size = isqrt(len(cells))
    if size * size != len(cells):
        raise InputError(f"{len(cells)} cells do not make a square; is the code cut off?")
    return [cells[start : start + size] for start in range(0, len(cells), board_size(size))]


def unified(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """The labels, with two spellings of one (a and A, 3 and 3.0) made the same.

    Letters of different case stay apart if that gives the right number of regions.
    """
    labels = {label for row in rows for label in row}
    names = {label: _plain(label) for label in labels}
    if len(set(names.values()).difference(BLOCKED_LABELS)) != len(rows):
        names = {label: name.casefold() for label, name in names.items()}
    return [[names[label] for label in row] for row in rows]


def _plain(label: str) -> str:
    value = as_number(label)
    if value is not None:
        return str(value)
    return " ".join(unicodedata.normalize("NFC", label).replace("\ufe0f", "").split())
