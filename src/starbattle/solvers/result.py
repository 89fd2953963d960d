"""What a solver answers."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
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
    """The effort behind a verdict."""

    seconds: float
    branches: int
    conflicts: int
    formulation: str
    """For CP-SAT, the formulation that gave the last answer; else `backtrack`."""


@dataclass(frozen=True)
class Result(Drawable):
    """A verdict, with up to two solutions as witnesses."""

    verdict: Verdict
    solutions: tuple[Solution, ...]
    stats: Stats = field(compare=False)
    puzzle: Puzzle = field(repr=False)

    @property
    def difference(self) -> tuple[Cell, ...]:
        """The cells that hold a star in just one of the two witnesses, if there are two."""
        if len(self.solutions) < 2:
            return ()
        return tuple(sorted(set(self.solutions[0]) ^ set(self.solutions[1])))

    @property
    def summary(self) -> str:
        return _SENTENCES[self.verdict]

    def to_record(self) -> Record:
        return {"verdict": self.verdict, "solutions": self.solutions, **asdict(self.stats)}

    def __str__(self) -> str:
        return str(views().result_text(self))


def first_two(solutions: Iterator[T]) -> tuple[Verdict, tuple[T, ...]]:
    """Ask for a solution, and then for another. A limit that runs out gives no verdict."""
    found: list[T] = []
    try:
        for solution in islice(solutions, 2):
            found.append(solution)
    except LimitError:
        return Verdict.UNKNOWN, tuple(found)
    return (Verdict.UNSOLVABLE, Verdict.UNIQUE, Verdict.MULTIPLE)[len(found)], tuple(found)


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

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Shares):
            return NotImplemented
        return self._key == other._key and np.array_equal(self.grid, other.grid)

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> tuple[Puzzle, int, bool]:
        return self.puzzle, self.count, self.count.exact
