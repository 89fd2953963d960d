"""Whichever solver is quicker: backtracking for as long as its budget lasts, and then CP-SAT."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from starbattle.errors import BudgetError
from starbattle.game import Game
from starbattle.puzzle import Puzzle, geometry_of
from starbattle.solvers.backtrack import BacktrackSolver
from starbattle.solvers.question import Assumptions, OpenModel, board_of, checked, question
from starbattle.solvers.result import first_two
from starbattle.support.limits import Deadline, clock
from starbattle.vocabulary import Solution, Verdict

BRANCHES = 20_000
"""The budget for backtracking before CP-SAT: about as long as it takes to import ortools."""
_UNDER_A_RULE = 2000
"""The same under a rule of the user's own, for which ortools is imported already."""


class Oracle:
    """Finds the solutions of one puzzle, game or model. A game's marks are givens.

    It never answers `unknown`: if the deadline passes, it raises `TimeLimitError`.
    """

    def __init__(self, subject: Puzzle | Game | OpenModel, deadline: Deadline) -> None:
        (self.puzzle, self.givens), self.deadline = question(board_of(subject)), deadline
        self._subject = subject

    def find(self, assume: Assumptions) -> Solution | None:
        return next(self.solutions(assume), None)

    def find_other(self, assume: Assumptions, solution: Solution) -> Solution | None:
        return next((other for other in self.solutions(assume) if other != solution), None)

    def decide(self, assume: Assumptions) -> tuple[Verdict, tuple[Solution, ...]]:
        return first_two(iter(list(islice(self.solutions(assume), 2))))

    def solutions(self, assume: Assumptions) -> Iterator[Solution]:
        if any(self.givens.get(cell, is_star) != is_star for cell, is_star in assume.items()):
            return
        assume, found = {**self.givens, **assume}, []
        if isinstance(self._subject, OpenModel):
            yield from of_model(self._subject, assume, self.deadline)
            return
        branches = _UNDER_A_RULE if self.puzzle.rules.constraints else BRANCHES
        try:
            for solution in BacktrackSolver(self.puzzle, self.deadline, branches).solutions(assume):
                found.append(solution)
                yield solution
        except BudgetError:
            with clock.loading():
                from starbattle.solvers.guide import guided_cpsat
            yield from guided_cpsat(self.puzzle, self.deadline).solutions(assume, excluding=found)


def in_reading_order(puzzle: Puzzle, deadline: Deadline) -> Iterator[Solution]:
    """The solutions from CP-SAT, in an order that no version of it can change."""
    with clock.loading():
        from starbattle.solvers.cpsat.solver import CpSat
    return CpSat(puzzle, deadline).solutions({}, order=list(geometry_of(puzzle).cells))


def of_model(model: Any, assume: Assumptions, deadline: Deadline) -> Iterator[Solution]:
    from starbattle.solvers.cpsat.listing import listed

    return (checked(model.puzzle, assume, board) for board in listed(model, assume, deadline))
