"""What a solver answers."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import TypeVar

from starbattle.errors import LimitError
from starbattle.puzzle import Puzzle
from starbattle.showing import Drawable
from starbattle.vocabulary import Cell, Record, Solution, Verdict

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
    stats: Stats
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
        from starbattle.render.text import board_text

        if self.verdict != Verdict.MULTIPLE:
            stars = self.solutions[0] if self.solutions else ()
            return f"{board_text(self.puzzle, stars)}\n{self.summary}"
        boards = [
            board_text(self.puzzle, stars, pointed=set(stars) & set(self.difference))
            for stars in self.solutions
        ]
        return "\n".join([*boards, f"{self.summary}; ◆ are the stars that differ"])


def first_two(solutions: Iterator[T]) -> tuple[Verdict, tuple[T, ...]]:
    """Ask for a solution, and then for another. A limit that runs out gives no verdict."""
    found: list[T] = []
    try:
        for solution in islice(solutions, 2):
            found.append(solution)
    except LimitError:
        return Verdict.UNKNOWN, tuple(found)
    return (Verdict.UNSOLVABLE, Verdict.UNIQUE, Verdict.MULTIPLE)[len(found)], tuple(found)
