"""Answers about one puzzle from CP-SAT: solve, exclude the solution, solve again."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import product

from ortools.sat.python import cp_model

from starbattle.errors import SolverError
from starbattle.puzzle import Puzzle, units_of
from starbattle.solvers.cpsat.constraints import Cells
from starbattle.solvers.cpsat.model import LARGE, build, constrain, formulations_for, most_crowded
from starbattle.solvers.cpsat.runner import Runner, UnfinishedError
from starbattle.solvers.question import Assumptions, Constraints, checked
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Cell, Grid, Size, Solution, Unit, is_dense, shape_of

# Each formulation in turn gets these budgets, in deterministic seconds, and then the first has no
# limit. If `clumps` comes first on a dense board it nearly always wins, so its budgets are
# `_FAVOUR` times larger.
_BUDGETS = 0.25, 0.5, 1, 2, 4, 16, 128
_FAVOUR = 128


class CpSat(Runner):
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
        """The `ignored` units may hold any number of stars. `guide` is as for `build`."""
        super().__init__(deadline, workers)
        self._puzzle, self._ignored, self._constraints = puzzle, ignored, constraints
        self._guide = cache(guide)
        self._uncounted = units_of(puzzle).uncounted(ignored)
        self._formulations = formulations_for(puzzle) if formulation == "auto" else (formulation,)
        self.formulation = self._formulations[0]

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
        excluded = list(excluding)
        models: dict[str, tuple[cp_model.CpModel, Cells]] = {}

        def model_in(formulation: str) -> tuple[cp_model.CpModel, Cells]:
            if formulation not in models:
                models[formulation] = self._model(formulation, assume, excluded, order)
            return models[formulation]

        while solver := self._in_turns(model_in):
            stars = read_stars(solver, self._puzzle.size)
            yield stars if self._ignored else checked(self._puzzle, assume, stars)
            excluded.append(stars)
            # Only this model is known to admit the solution; another will have to show it.
            models = {self.formulation: models[self.formulation]}
            exclude(*models[self.formulation], stars, self._uncounted)
            self._start_from(*models[self.formulation], stars, order)

    def _in_turns(
        self, model_in: Callable[[str], tuple[cp_model.CpModel, Cells]]
    ) -> cp_model.CpSolver | None:
        """Try the formulations in turns, each starting from the cells that earlier turns proved."""
        regions, proved = self._puzzle.regions, dict[Cell, bool]()
        for formulation, budget in self._turns():
            self.formulation = formulation
            model, cells = model_in(formulation)
            if proved:
                add_givens(model := model.clone(), cells, proved)
            try:
                return self.run(model, formulation, budget)
            except UnfinishedError as error:
                for at, is_star in error.proved(regions.size).items():
                    proved[divmod(at, regions.shape[1])] = bool(is_star)
        raise self.deadline.error()

    def _turns(self) -> Iterator[tuple[str, float]]:
        first, *others = self._formulations
        is_favoured = first == "clumps" and is_dense(*most_crowded(self._puzzle))
        for budget, formulation in product(_BUDGETS, self._formulations) if others else ():
            yield formulation, budget * (_FAVOUR if is_favoured and formulation == first else 1)
        yield first, math.inf

    def _model(
        self,
        formulation: str,
        assume: Assumptions,
        excluded: Sequence[Solution],
        order: Sequence[Cell],
    ) -> tuple[cp_model.CpModel, Cells]:
        model, cells = build(self._puzzle, formulation, self.deadline, self._ignored, self._guide())
        if self._constraints:
            constrain(model, cells, self._constraints)
        if excluded and not order:
            self._show_admitted(model, cells, excluded[0])
        add_givens(model, cells, assume)
        for solution in excluded:
            exclude(model, cells, solution, self._uncounted)
        if excluded:
            self._start_from(model, cells, excluded[-1], order)
        if order:
            in_order = [cells[row][column] for row, column in order]
            model.add_decision_strategy(in_order, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
        return model, cells

    def _start_from(
        self, model: cp_model.CpModel, cells: Cells, solution: Solution, order: Sequence[Cell]
    ) -> None:
        """On a large board, give CP-SAT a known solution as a hint.

        A search that starts at a solution meets only the conflicts of leaving it, and not those of
        filling the board. Probing gets no hint, so that the two approaches fail on different
        boards.
        """
        if self._puzzle.regions.size > LARGE**2 and self.formulation != "probing" and not order:
            model.clear_hints()  # type: ignore[no-untyped-call]
            stars = set(solution)
            for row, column in product(range(len(cells)), range(len(cells[0]))):
                model.add_hint(cells[row][column], (row, column) in stars)

    def _show_admitted(self, model: cp_model.CpModel, cells: Cells, solution: Solution) -> None:
        """Check that the model accepts a known solution.

        A faulty model that accepted nothing would call every puzzle unique.
        """
        model.add_assumptions([cells[row][column] for row, column in solution])
        if not self.run(model):
            raise SolverError(f"the model rejects a solution of {self._puzzle!r}")
        model.clear_assumptions()


def add_givens(model: cp_model.CpModel, cells: Cells, assume: Assumptions) -> None:
    for (row, column), is_star in assume.items():
        model.add_bool_or(cells[row][column] if is_star else ~cells[row][column])


def exclude(
    model: cp_model.CpModel, cells: Cells, solution: Solution, uncounted: Sequence[Cell]
) -> None:
    """Forbid one solution. Any other lacks one of its stars, or has one more where none counts."""
    extra = [cell for cell in uncounted if cell not in solution]
    lacking = [~cells[row][column] for row, column in solution]
    model.add_bool_or([*lacking, *(cells[row][column] for row, column in extra)])


def read_stars(
    solver: cp_model.CpSolver | cp_model.CpSolverSolutionCallback, size: Size
) -> Solution:
    """Read the stars from a solver's answer. The cells are the model's first variables."""
    height, width = shape_of(size)
    values = zip(range(height * width), solver.response_proto.solution, strict=False)
    return tuple(divmod(index, width) for index, value in values if value)
