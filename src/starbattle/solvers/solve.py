"""Deciding how many solutions a puzzle has."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Protocol

from starbattle.errors import InputError
from starbattle.game import Game
from starbattle.puzzle import Puzzle
from starbattle.solvers.question import (
    FORMULATIONS,
    SOLVERS,
    Assumptions,
    OpenModel,
    question,
)
from starbattle.solvers.result import Result, Stats, first_two
from starbattle.solvers.trades import near_pair
from starbattle.support.arguments import one_of, whole
from starbattle.support.limits import BUDGET, Deadline, clock
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Solution, Verdict


class Solver(Protocol):
    formulation: str

    @property
    def branches(self) -> int: ...

    @property
    def conflicts(self) -> int: ...

    def solutions(self, assume: Assumptions) -> Iterator[Solution]: ...


@shows_progress("solving")
def solve(
    puzzle: Puzzle | Game | OpenModel,
    solver: str = "cpsat",
    *,
    assume: Assumptions | None = None,
    formulation: str = "auto",
    workers: int = 1,
    time_limit: float | None = None,
) -> Result:
    """Decide whether a puzzle has one solution, several or none.

    It finds a solution, excludes it, and looks for another. A stored solution is not used.

    For an ambiguous board it returns two solutions that differ little, if a short search finds such
    a pair.

    Args:
        puzzle: A puzzle; a game, whose marks are givens; or a `Model`.
        solver: `cpsat`, or `backtrack`, which is the quicker on published puzzles of every size,
            but can stall on a large board that is far from unique.
        assume: Maps cells to True (a star) or False.
        formulation: CP-SAT's model: `plain`, `ladder`, `clumps`, `probing` or `lp`.
        workers: The number of threads that CP-SAT uses.
        time_limit: Seconds, after which the verdict is `unknown`.

    >>> import starbattle as sb
    >>> result = sb.solve(sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"]))
    >>> result.verdict, result.solutions
    ('unique', (((0, 1), (1, 3), (2, 0), (3, 2)),))
    """
    if isinstance(puzzle, OpenModel):
        if (solver, assume, formulation) != ("cpsat", None, "auto"):
            raise InputError("a Model is solved as it stands: give only workers and time_limit")
        return puzzle.solve(workers=workers, time_limit=time_limit)
    (puzzle, assumed), deadline = question(puzzle, assume), Deadline(time_limit)
    one_of("formulation", formulation, FORMULATIONS)
    whole("workers", workers, 1, 1024)
    chosen = _start(puzzle, one_of("solver", solver, SOLVERS), deadline, formulation, workers)
    verdict, solutions = first_two(chosen.solutions(assumed))
    if verdict == Verdict.MULTIPLE:
        solutions = near_pair(puzzle, assumed, solutions, deadline)
    stats = Stats(round(deadline.elapsed, 6), chosen.branches, chosen.conflicts, chosen.formulation)
    return Result(verdict, solutions, stats, puzzle)


def only_solution(puzzle: Puzzle) -> Solution | None:
    """The solution of a unique puzzle, within the time that a person would wait; else None."""
    with clock.loading():
        from starbattle.solvers.oracle import Oracle
    verdict, solutions = Oracle(puzzle, Deadline(BUDGET)).decide({})
    return solutions[0] if verdict == Verdict.UNIQUE else None


def _start(puzzle: Puzzle, name: str, deadline: Deadline, formulation: str, workers: int) -> Solver:
    if name == "cpsat":
        return _maker(name)(puzzle, deadline, formulation=formulation, workers=workers)
    if (formulation, workers) != ("auto", 1):
        raise InputError("formulation and workers apply only to the cpsat solver")
    return _maker(name)(puzzle, deadline)


@cache
def _maker(name: str) -> Callable[..., Solver]:
    """Import a solver only when it is wanted, because each brings a large library."""
    with clock.loading():
        if name == "cpsat":
            from starbattle.solvers.guide import guided_cpsat

            return guided_cpsat
        from starbattle.solvers.backtrack import BacktrackSolver

        return BacktrackSolver
