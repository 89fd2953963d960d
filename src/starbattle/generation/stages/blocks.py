"""The stages for puzzles without regions, whose only clues are blocked cells."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.stages import Stage
from starbattle.propagation.engine import settle
from starbattle.solvers.cpsat.solver import CpSat
from starbattle.solvers.oracle import Oracle
from starbattle.vocabulary import BLOCKED, Cell, Grid, cells_of, grid_of


@dataclass(frozen=True)
class BlockAll(Stage):
    """Block every cell but the stars and their mirror images."""

    phase = "grow"

    def run(self, draft: Draft, job: Job) -> None:
        draft.clear()
        draft.regions[~_spare(draft)] = 0
        if template := draft.limits.template:
            draft.pin(cells_of(template.grid == BLOCKED))
        has_more = (draft.regions == 0).sum() > len(draft.solution)
        if has_more and Oracle(draft.puzzle(), job.deadline).find_other({}, draft.solution):
            raise BudgetError("the stars' mirror images let in a second solution")


@dataclass(frozen=True)
class BlockForLogic(Stage):
    """Block cells until propagation solves the board, and then open those that it can spare."""

    propagators: int

    def run(self, draft: Draft, job: Job) -> None:
        draft.regions[~draft.pinned] = 0
        position, spare = draft.position(), _spare(draft)
        while settle(position, self.propagators) and position.open_cells:
            job.report(position.open_cells)
            if not (spare := spare & position.open_grid()).any():
                raise BudgetError("logic stayed stuck")
            # The next cell is in a line that is nearly finished.
            left = np.minimum(spare.sum(0), spare.sum(1)[:, None])
            cells = cells_of(spare & (left == left[spare].min()))
            cell = cells[draft.chance.below(len(cells))]
            draft.regions[cell] = draft.regions[draft.image(cell)] = BLOCKED
            position.mark(empty=[cell, draft.image(cell)])
        for opened in _opened(draft, job):
            position.restart(*draft.layouts)
            if settle(position, self.propagators) and position.open_cells:
                draft.regions[grid_of(opened, draft.size)] = BLOCKED


@dataclass(frozen=True)
class Unblock(Stage):
    """Open the blocked cells one by one, unless a solution would then have a star there.

    Opening other cells takes no solution away, so each cell that stays blocked is needed. Under a
    symmetry, that is true of each cell together with its image.
    """

    solver: str = "auto"

    def run(self, draft: Draft, job: Job) -> None:
        for opened in _opened(draft, job):
            board = draft.puzzle(solved=False)
            solver = (CpSat if self.solver == "cpsat" else Oracle)(board, job.deadline)
            job.stats.solver_calls += 1
            if any(solver.find({cell: True}) for cell in opened):
                draft.regions[grid_of(opened, draft.size)] = BLOCKED


def reblock(draft: Draft, job: Job) -> bool:
    """A move for a climb: block a few more cells, and open all that can then be spared."""
    for cell in draft.shuffled(cells_of((draft.regions == 0) & _spare(draft)))[: draft.height // 2]:
        draft.regions[cell] = draft.regions[draft.image(cell)] = BLOCKED
    Unblock().run(draft, job)
    return True


def _spare(draft: Draft) -> Grid:
    """The cells that may be blocked."""
    stars = grid_of(draft.solution, draft.size)
    return ~(stars | draft.mirrored(stars))


def _opened(draft: Draft, job: Job) -> Iterator[set[Cell]]:
    """Open each blocked cell in turn, with its image. The caller may block them again."""
    for cell in draft.shuffled(cells_of((draft.regions == BLOCKED) & ~draft.pinned)):
        if cell <= (image := draft.image(cell)):
            draft.regions[cell] = draft.regions[image] = 0
            yield {cell, image}
            job.report(int((draft.regions == 0).sum()))
