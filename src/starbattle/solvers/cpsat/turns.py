"""A puzzle's models in several formulations, which take turns until one of them has the answer."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from ortools.sat.python import cp_model

from starbattle.errors import SolverError
from starbattle.own_rule import Constraints
from starbattle.puzzle import Puzzle, units_of
from starbattle.solvers.cpsat.constraints import Cells, add_givens, exclude
from starbattle.solvers.cpsat.model import LARGE, build, most_crowded
from starbattle.solvers.cpsat.runner import Runner, UnfinishedError, read_stars
from starbattle.solvers.question import Assumptions, checked
from starbattle.vocabulary import Cell, Grid, Solution, Unit, is_dense

# Each formulation in turn gets these budgets, in deterministic seconds, and then the first has no
# limit. If `clumps` comes first on a dense board it nearly always wins, so its budgets are
# `_FAVOUR` times larger.
_BUDGETS = 0.25, 0.5, 1, 2, 4, 16, 128
_FAVOUR = 128
_LOADED = 2048
"""A turn has its budget once for each so many cells, since a large model is slow to load."""


class Problem(NamedTuple):
    puzzle: Puzzle
    formulations: tuple[str, ...]
    ignored: Collection[Unit]
    """Units that may hold any number of stars."""
    constraints: Constraints | None
    guide: Callable[[], Sequence[Grid]]
    """Gives the guide that `build` takes."""


@dataclass
class Turns:
    problem: Problem
    runner: Runner
    assume: Assumptions
    excluded: list[Solution]
    order: Sequence[Cell]
    _models: dict[str, tuple[cp_model.CpModel, Cells]] = field(default_factory=dict)

    def solve(self) -> Solution | None:
        """Try the formulations in turns, each starting from the cells that earlier turns proved."""
        puzzle, runner, proved = self.problem.puzzle, self.runner, dict[Cell, bool]()
        for formulation, budget in self._budgets():
            runner.formulation = formulation
            if formulation not in self._models:
                self._models[formulation] = self._build(formulation)
            model, cells = self._models[formulation]
            if proved:
                add_givens(model := model.clone(), cells, proved)
            try:
                solver = runner.run(model, formulation, budget)
            except UnfinishedError as error:
                for at, is_star in error.proved(puzzle.regions.size).items():
                    proved[divmod(at, puzzle.regions.shape[1])] = bool(is_star)
                continue
            if solver is None:
                return None
            # Only this model is known to admit the solution; another will have to show it.
            self._models = {formulation: self._models[formulation]}
            stars = read_stars(solver, puzzle.size)
            return stars if self.problem.ignored else checked(puzzle, self.assume, stars)
        raise runner.deadline.error()

    def exclude(self, solution: Solution) -> None:
        self.excluded.append(solution)
        for model, cells in self._models.values():
            self._exclude_from(model, cells, [solution])

    def _budgets(self) -> Iterator[tuple[str, float]]:
        first, *others = formulations = self.problem.formulations
        is_favoured = first == "clumps" and is_dense(*most_crowded(self.problem.puzzle))
        scale = max(1, self.problem.puzzle.regions.size // _LOADED)
        for budget, formulation in product(_BUDGETS, formulations) if others else ():
            yield formulation, budget * (_FAVOUR if is_favoured and formulation == first else scale)
        yield first, math.inf

    def _build(self, formulation: str) -> tuple[cp_model.CpModel, Cells]:
        puzzle, _, ignored, constraints, guide = self.problem
        model, cells = build(puzzle, formulation, self.runner.deadline, ignored, guide())
        if constraints:
            constraints(model, cells)
        if self.excluded and not self.order:
            self._show_admitted(model, cells, self.excluded[0])
        add_givens(model, cells, self.assume)
        if self.excluded:
            self._exclude_from(model, cells, self.excluded)
        if self.order:
            in_order = [cells[row][column] for row, column in self.order]
            model.add_decision_strategy(in_order, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
        return model, cells

    def _exclude_from(self, model: cp_model.CpModel, cells: Cells, found: list[Solution]) -> None:
        """Forbid some solutions. On a large board, the last is also given to CP-SAT as a hint.

        A search that starts at a solution meets only the conflicts of leaving it, and not those of
        filling the board. Probing gets no hint, so that the two approaches fail on different
        boards.
        """
        puzzle = self.problem.puzzle
        uncounted = units_of(puzzle).uncounted(self.problem.ignored)
        for solution in found:
            exclude(model, cells, solution, uncounted)
        is_large = puzzle.regions.size > LARGE**2
        if is_large and self.runner.formulation != "probing" and not self.order:
            model.clear_hints()  # type: ignore[no-untyped-call]
            stars = set(found[-1])
            for row, column in product(range(len(cells)), range(len(cells[0]))):
                model.add_hint(cells[row][column], (row, column) in stars)

    def _show_admitted(self, model: cp_model.CpModel, cells: Cells, solution: Solution) -> None:
        """Check that the model accepts a known solution.

        A faulty model that accepted nothing would call every puzzle unique.
        """
        model.add_assumptions([cells[row][column] for row, column in solution])
        if not self.runner.run(model):
            raise SolverError(f"the model rejects a solution of {self.problem.puzzle!r}")
        model.clear_assumptions()
