"""Answers about one puzzle from CP-SAT: solve, exclude the solution, solve again."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import product

from ortools.sat.python import cp_model

from starbattle.errors import BudgetError, SolverError
from starbattle.limits import Deadline
from starbattle.puzzle import Puzzle
from starbattle.solvers.cpsat.constraints import Cells
from starbattle.solvers.cpsat.model import build, formulations_for
from starbattle.solvers.cpsat.runner import Runner
from starbattle.solvers.question import Assumptions, checked
from starbattle.vocabulary import Cell, Solution

# Each formulation in turn gets these budgets, in deterministic seconds, and then the first has no
# limit. On a dense board the first nearly always wins, so its budgets are many times larger.
_BUDGETS = 0.25, 2, 16, 128
_FAVOUR = 128


class CpSat(Runner):
    def __init__(
        self,
        puzzle: Puzzle,
        deadline: Deadline,
        formulation: str = "auto",
        workers: int = 1,
        ignored: Collection[int] = (),
    ) -> None:
        """The `ignored` regions may hold any number of stars."""
        super().__init__(deadline, workers)
        self._puzzle, self._ignored = puzzle, ignored
        self._formulations = formulations_for(puzzle) if formulation == "auto" else (formulation,)
        self._trusted: set[str] = set()
        self.formulation = self._formulations[0]

    def solutions(self, assume: Assumptions) -> Iterator[Solution]:
        found: list[Solution] = []
        while solution := self.find(assume, excluding=found):
            found.append(solution)
            yield solution

    def find(
        self, assume: Assumptions, excluding: Sequence[Solution] = (), order: Sequence[Cell] = ()
    ) -> Solution | None:
        """A solution other than those excluded, or None once it is proved that there is none.

        With an `order` of all cells, it is the first in that order, stars before empty cells,
        whatever the formulation and the version of CP-SAT.
        """
        first, *others = self._formulations
        is_dense = self._puzzle.size < 5 * self._puzzle.stars
        for budget, formulation in product(_BUDGETS, self._formulations) if others else ():
            try:
                favour = _FAVOUR if is_dense and formulation == first else 1
                return self._find(formulation, budget * favour, assume, excluding, order)
            except BudgetError:
                continue
        return self._find(first, math.inf, assume, excluding, order)

    def _find(
        self,
        formulation: str,
        budget: float,
        assume: Assumptions,
        excluding: Sequence[Solution],
        order: Sequence[Cell],
    ) -> Solution | None:
        self.formulation, lp = formulation, formulation == "lp"
        model, cells = build(self._puzzle, formulation, self.deadline, self._ignored)
        if excluding and not order and formulation not in self._trusted:
            self._show_admitted(model, cells, excluding[0])
        _assume(model, cells, assume)
        for solution in excluding:
            exclude(model, cells, solution)
        if order:
            in_order = [cells[row][column] for row, column in order]
            model.add_decision_strategy(in_order, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
        if solver := self.run(model, lp, budget):
            self._trusted.add(formulation)
            stars = read_stars(solver, len(cells))
            return stars if self._ignored else checked(self._puzzle, assume, stars)
        return None

    def _show_admitted(self, model: cp_model.CpModel, cells: Cells, solution: Solution) -> None:
        """A model that admitted nothing would call every puzzle unique."""
        model.add_assumptions([cells[row][column] for row, column in solution])
        if not self.run(model):
            raise SolverError(f"the model rejects a solution of {self._puzzle!r}")
        model.clear_assumptions()


def _assume(model: cp_model.CpModel, cells: Cells, assume: Assumptions) -> None:
    for (row, column), is_star in assume.items():
        model.add_bool_or(cells[row][column] if is_star else ~cells[row][column])


def exclude(model: cp_model.CpModel, cells: Cells, solution: Solution) -> None:
    """All solutions have equally many stars, so any other one lacks one of these."""
    model.add_bool_or([~cells[row][column] for row, column in solution])


def read_stars(solver: cp_model.CpSolver, size: int) -> Solution:
    """The cells are the model's first variables."""
    values = zip(range(size * size), solver.response_proto.solution, strict=False)
    return tuple(divmod(index, size) for index, value in values if value)
