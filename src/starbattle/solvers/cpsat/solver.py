"""Answers about one puzzle from CP-SAT: solve, exclude the solution, solve again."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import Protocol, TypeVar

from starbattle.own_rule import Constraints
from starbattle.puzzle import Puzzle
from starbattle.solvers.cpsat.model import formulations_for
from starbattle.solvers.cpsat.runner import Runner
from starbattle.solvers.cpsat.turns import Problem, Turns
from starbattle.solvers.question import Assumptions
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Cell, Grid, Solution, Unit

T = TypeVar("T")


class Solvable(Protocol[T]):
    def solve(self) -> T | None:
        """Find a solution, or prove that there is none. Raises an error if a limit runs out."""

    def exclude(self, solution: T) -> None:
        """Forbid this solution, and no other."""


def each_solution(model: Solvable[T]) -> Iterator[T]:
    """Solve, exclude, solve again. A model is unique if this yields once, and then ends."""
    while (solution := model.solve()) is not None:
        yield solution
        model.exclude(solution)


class CpSat(Runner):
    """Solves one puzzle, under any givens. The arguments are those of a `Problem`."""

    def __init__(
        self,
        puzzle: Puzzle,
        deadline: Deadline,
        formulation: str = "auto",
        workers: int = 1,
        ignored: Collection[Unit] = (),
        constraints: Constraints | None = None,
        guide: Callable[[], Sequence[Grid]] = list,
    ) -> None:
        formulations = formulations_for(puzzle) if formulation == "auto" else (formulation,)
        super().__init__(deadline, workers, formulations[0])
        self._problem = Problem(puzzle, formulations, ignored, constraints, cache(guide))

    def find(
        self, assume: Assumptions, excluding: Sequence[Solution] = (), order: Sequence[Cell] = ()
    ) -> Solution | None:
        return next(self.solutions(assume, excluding, order), None)

    def solutions(
        self, assume: Assumptions, excluding: Sequence[Solution] = (), order: Sequence[Cell] = ()
    ) -> Iterator[Solution]:
        """Yield the solutions that are not excluded, until it is proved that none is left.

        With an `order` of all cells, each is the first in that order, stars before empty cells,
        whatever the formulation and the version of CP-SAT.
        """
        return each_solution(Turns(self._problem, self, assume, list(excluding), order))
