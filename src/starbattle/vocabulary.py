"""The words that the rest of the package uses, and how they are written for people."""

from collections.abc import Iterable
from dataclasses import dataclass, field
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

Labels = tuple[str, ...]
"""What a board's text called its regions, in the order of their numbers; or () if it had none."""

Size = int | tuple[int, int]
"""The side of a square board, or the rows and the columns of a rectangle."""

Kind = Literal["row", "column", "region", "diagonal", "area"]
KINDS: tuple[Kind, ...] = ("row", "column", "region", "diagonal", "area")

OWN_RULE = "own rule"
"""The technique of a step that rests on a rule of the user's own."""

BLOCKED = -1
"""The region number of a cell that is in no region and takes no star."""

SMALLEST, LARGEST = 4, 256
WORD = 64
"""The largest side at which a line of cells fits in a machine word. Some calls stop there."""

ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"
"""The names of a puzzle's boards: its own, and then its twins."""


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


@dataclass(frozen=True, order=True, repr=False)
class Unit:
    """A set of cells that takes an exact number of stars, such as a row or a region."""

    kind: Kind
    """`row`, `column` or `region`; or, in a variant, `diagonal` or `area`."""
    index: int
    """The unit's number, counted from 0. The falling diagonal is 0, and the rising one 1."""
    board: int | None = None
    """For a region of a puzzle with twins: 0 on its own board, 1 on its first twin, and so on."""
    _label: str = field(default="", compare=False)

    @property
    def label(self) -> str:
        """The unit's name in a drawing: a region's label, or a number from 1 for a line."""
        if self._label:
            return self._label
        if self.kind == "diagonal":
            return "rising" if self.index else "falling"
        return region_name(self.index) if self.kind == "region" else str(self.index + 1)

    @property
    def where(self) -> str:
        """The words that say which board the unit is on; empty if there is no choice."""
        return "" if self.board is None else f" of the {ORDINALS[self.board]} board"

    def __str__(self) -> str:
        if self.kind == "diagonal":
            return f"the {self.label} diagonal"
        return f"{self.kind} {self.label}{self.where}"

    def __repr__(self) -> str:
        return f"Unit({', '.join(f'{name}={value!r}' for name, value in self.to_record().items())})"

    def to_record(self) -> Record:
        """Return the unit as a dictionary that can be written as JSON."""
        record: Record = {"kind": self.kind, "index": self.index}
        return record if self.board is None else record | {"board": self.board}


def is_dense(size: int, stars: int) -> bool:
    """Whether a board has little more room than its stars need."""
    return size < 5 * stars


def region_name(region: int) -> str:
    """Name a region by letters: A to Z, then AA, AB and so on."""
    first, last = divmod(region, 26)
    return (region_name(first - 1) if first else "") + ascii_uppercase[last]


def letters(regions: int) -> Labels:
    """The labels of a board that came with none."""
    return tuple(map(region_name, range(regions)))


def cell_name(cell: Cell) -> str:
    return f"r{cell[0] + 1}c{cell[1] + 1}"


def corners(cells: Iterable[Cell]) -> tuple[Cell, Cell]:
    """The top left and the bottom right cell of the box round some cells."""
    rows, columns = zip(*cells, strict=True)
    return (min(rows), min(columns)), (max(rows), max(columns))


def cells_of(grid: Grid) -> tuple[Cell, ...]:
    """The cells where a grid is true, in reading order."""
    rows, columns = grid.nonzero()
    return tuple(zip(rows.tolist(), columns.tolist(), strict=True))


def shape_of(size: Size) -> tuple[int, int]:
    """The rows and the columns of a board of this size."""
    return size if isinstance(size, tuple) else (size, size)


def size_named(size: Size) -> str:
    return "{} by {}".format(*shape_of(size))


def side_named(size: Size) -> str:
    """Write a size as the command takes it: `10`, or `10x15`."""
    return "{}x{}".format(*size) if isinstance(size, tuple) else str(size)


def grid_of(cells: Iterable[Cell], size: Size) -> Grid:
    """A grid that is true in these cells."""
    grid = np.zeros(shape_of(size), bool)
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
