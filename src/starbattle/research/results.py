"""The values that research calls return."""

from dataclasses import dataclass, field
from typing import Self

from starbattle.formats.records import record_of
from starbattle.game import Game
from starbattle.generation.request import Seed
from starbattle.puzzle import Puzzle
from starbattle.showing import Drawable
from starbattle.vocabulary import Cell, Grid, Record, Solution, counted


class Count(int):
    """A number of solutions. Unless it is `exact`, there are at least so many."""

    exact: bool

    def __new__(cls, count: int, exact: bool = True) -> Self:
        self = super().__new__(cls, count)
        self.exact = exact
        return self

    @property
    def count(self) -> int:
        return int(self)

    def to_record(self) -> Record:
        return {"count": self.count, "exact": self.exact}

    def __repr__(self) -> str:
        return f"Count({self.count}, exact={self.exact})"

    def __str__(self) -> str:
        return f"{'exactly' if self.exact else 'at least'} {counted(self.count, 'solution')}"


@dataclass(frozen=True, eq=False)
class Shares(Drawable):
    """For each cell, the fraction of the solutions that have a star there."""

    grid: Grid
    count: Count
    """How many solutions that is. If it is not exact they are the first found: no fair sample."""
    puzzle: Puzzle = field(repr=False)


@dataclass(frozen=True)
class Backbone(Drawable):
    """The cells that are stars in every solution, those that are in none, and the rest."""

    stars: tuple[Cell, ...]
    empty: tuple[Cell, ...]
    free: tuple[Cell, ...]
    puzzle: Puzzle = field(repr=False)


@dataclass(frozen=True)
class Repair(Drawable):
    """A puzzle that CP-SAT has proved unique, and the cells that changed region."""

    puzzle: Puzzle
    moved: tuple[Cell, ...]
    seed: Seed
    original: Puzzle = field(repr=False)

    def to_record(self) -> Record:
        return record_of(Game(self.puzzle)) | {"moved": self.moved, "seed": self.seed}


@dataclass(frozen=True)
class Rival(Drawable):
    """A board, a second solution of it, and the cells that were then moved to end that solution."""

    before: Puzzle = field(repr=False)
    stars: Solution
    moved: tuple[Cell, ...]
    after: Puzzle = field(repr=False)
