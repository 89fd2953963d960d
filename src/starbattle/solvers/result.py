"""What a solver answers."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Self, TypeVar

import numpy as np

from starbattle.errors import LimitError
from starbattle.puzzle import Puzzle
from starbattle.support.showing import Drawable, views
from starbattle.vocabulary import Cell, Grid, Record, Solution, Verdict, counted

T = TypeVar("T")

_SENTENCES = {
    Verdict.UNIQUE: "unique: there is exactly one solution",
    Verdict.MULTIPLE: "multiple: there is more than one solution",
    Verdict.UNSOLVABLE: "unsolvable: there is no solution",
    Verdict.UNKNOWN: "unknown: a limit ran out before the answer was found",
}


@dataclass(frozen=True)
class Stats:
    """The time and the search that a solver spent on a verdict."""

    seconds: float
    """The wall time, not counting imports and compiling."""
    branches: int
    """The number of times that the search branched."""
    conflicts: int
    """The number of dead ends that the search met."""
    formulation: str
    """The CP-SAT formulation that gave the last answer, or `backtrack` for that solver."""


@dataclass(frozen=True)
class Result(Drawable):
    """The result of `solve`: a verdict, with up to two solutions as evidence."""

    verdict: Verdict
    """`unique`, `multiple` or `unsolvable`; or `unknown`, if a limit ran out."""
    solutions: tuple[Solution, ...]
    """Up to two solutions, each a tuple of the cells that hold stars."""
    stats: Stats = field(compare=False)
    """The time and the search that solving took."""
    puzzle: Puzzle = field(repr=False)
    """The puzzle that was solved."""

    @property
    def difference(self) -> tuple[Cell, ...]:
        """The cells that hold a star in just one of the two solutions; empty without two."""
        if len(self.solutions) < 2:
            return ()
        return tuple(sorted(set(self.solutions[0]) ^ set(self.solutions[1])))

    @property
    def summary(self) -> str:
        """The verdict and its meaning, in one line."""
        return _SENTENCES[self.verdict]

    def to_record(self) -> Record:
        """Return the verdict, solutions and stats as a dictionary that can be written as JSON."""
        return {"verdict": self.verdict, "solutions": self.solutions, **vars(self.stats)}

    def __str__(self) -> str:
        return str(views().result_text(self))


def first_two(solutions: Iterator[T]) -> tuple[Verdict, tuple[T, ...]]:
    """Take up to two solutions, and give the verdict. It is `unknown` if a limit runs out."""
    found: list[T] = []
    try:
        for solution in islice(solutions, 2):
            found.append(solution)
    except LimitError:
        return Verdict.UNKNOWN, tuple(found)
    return (Verdict.UNSOLVABLE, Verdict.UNIQUE, Verdict.MULTIPLE)[len(found)], tuple(found)


class Count(int):
    """The result of `count`: an `int` that also says whether it is exact."""

    exact: bool
    """Whether all solutions were counted. If not, the number is a lower bound."""

    def __new__(cls, count: int, exact: bool = True) -> Self:
        self = super().__new__(cls, count)
        self.exact = exact
        return self

    @property
    def count(self) -> int:
        """The number as a plain `int`."""
        return int(self)

    def to_record(self) -> Record:
        """Return the count as a dictionary that can be written as JSON."""
        return {"count": self.count, "exact": self.exact}

    def __repr__(self) -> str:
        return f"Count({self.count}, exact={self.exact})"

    def __str__(self) -> str:
        return f"{'exactly' if self.exact else 'at least'} {counted(self.count, 'solution')}"


@dataclass(frozen=True, eq=False)
class Shares(Drawable):
    """The result of `shares`: how often each cell holds a star, over a board's solutions."""

    grid: Grid
    """An array with, for each cell, the fraction of the solutions that have a star there."""
    count: Count
    """The number of solutions used. If it is not exact, they are the first ones found, which are
    not a fair sample."""
    puzzle: Puzzle = field(repr=False)
    """The board that was examined."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Shares):
            return NotImplemented
        return self._key == other._key and np.array_equal(self.grid, other.grid)

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> tuple[Puzzle, int, bool]:
        return self.puzzle, self.count, self.count.exact
