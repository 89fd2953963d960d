"""The words that the rest of the package uses, and how they are written for people."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from string import ascii_uppercase
from typing import Any, Literal

import numpy as np

Cell = tuple[int, int]
"""A row and a column, counted from 0."""

Solution = tuple[Cell, ...]
"""The cells that hold stars, in reading order."""

Grid = np.ndarray[Any, np.dtype[Any]]
"""One value for each cell."""

Record = dict[str, Any]
"""A JSON object."""

Kind = Literal["row", "column", "region"]
KINDS: tuple[Kind, Kind, Kind] = ("row", "column", "region")

BLOCKED = -1
"""The region number of a cell that is in no region and takes no star."""

SMALLEST, LARGEST = 4, 64


class Mark(StrEnum):
    """What a player has put in a cell: nothing, a star, or an X to note that it has no star."""

    EMPTY = "."
    STAR = "*"
    X = "x"


class Verdict(StrEnum):
    """Whether a puzzle has one solution, several or none.

    `UNKNOWN` means that a limit ran out first. Each member equals its name in lower case.
    """

    UNIQUE = "unique"
    MULTIPLE = "multiple"
    UNSOLVABLE = "unsolvable"
    UNKNOWN = "unknown"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True, order=True)
class Unit:
    """A row, a column or a region: a set of cells that takes exactly K stars."""

    kind: Kind
    """`row`, `column` or `region`."""
    index: int
    """The unit's number, counted from 0."""

    @property
    def label(self) -> str:
        """The unit's name in a drawing: a letter for a region, or a number from 1 for a line."""
        return region_name(self.index) if self.kind == "region" else str(self.index + 1)

    def __str__(self) -> str:
        return f"{self.kind} {self.label}"

    def to_record(self) -> Record:
        """Return the unit as a dictionary that can be written as JSON."""
        return {"kind": self.kind, "index": self.index}


def is_dense(size: int, stars: int) -> bool:
    """Whether a board has little more room than its stars need."""
    return size < 5 * stars


def region_name(region: int) -> str:
    """Name a region by letters: A to Z, then AA, AB and so on."""
    first, last = divmod(region, 26)
    return (ascii_uppercase[first - 1] if first else "") + ascii_uppercase[last]


def cell_name(cell: Cell) -> str:
    return f"r{cell[0] + 1}c{cell[1] + 1}"


def touch(one: Cell, other: Cell) -> bool:
    """Whether two cells are the same, or meet at a side or a corner."""
    return abs(one[0] - other[0]) <= 1 and abs(one[1] - other[1]) <= 1


def corners(cells: Iterable[Cell]) -> tuple[Cell, Cell]:
    """The top left and the bottom right cell of the box round some cells."""
    rows, columns = zip(*cells, strict=True)
    return (min(rows), min(columns)), (max(rows), max(columns))


def cells_of(grid: Grid) -> tuple[Cell, ...]:
    """The cells where a grid is true, in reading order."""
    rows, columns = np.nonzero(grid)
    return tuple(zip(rows.tolist(), columns.tolist(), strict=True))


def grid_of(cells: Iterable[Cell], size: int) -> Grid:
    """A grid that is true in these cells."""
    grid = np.zeros((size, size), bool)
    for cell in cells:
        grid[cell] = True
    return grid


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    """Join words as a sentence would: `a`, `a and b`, `a, b and c`."""
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(number: int, noun: str) -> str:
    """Write a number with its noun: `1 star`, `2 stars`."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
