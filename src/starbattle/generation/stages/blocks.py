"""The stages for puzzles without regions, whose only clues are blocked cells."""

from dataclasses import dataclass

from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.stages import Stage
from starbattle.solvers.cpsat.solver import CpSat
from starbattle.solvers.oracle import Oracle
from starbattle.vocabulary import BLOCKED, cells_of, grid_of


@dataclass(frozen=True)
class BlockAll(Stage):
    """Block every cell but the stars and their mirror images."""

    phase = "grow"

    def run(self, draft: Draft, job: Job) -> None:
        draft.clear()
        stars = grid_of(draft.solution, draft.size)
        draft.regions[stars | draft.mirrored(stars)] = 0
        if template := draft.limits.template:
            draft.pin(cells_of(template.grid == BLOCKED))
        has_more = (stars != draft.mirrored(stars)).any()
        if has_more and Oracle(draft.puzzle(), job.deadline).find_other({}, draft.solution):
            raise BudgetError("the stars' mirror images let in a second solution")


@dataclass(frozen=True)
class Unblock(Stage):
    """Open the blocked cells one by one, unless a solution would then have a star there.

    Opening other cells takes no solution away, so each cell that stays blocked is needed. Under a
    symmetry, that is true of each cell together with its image.
    """

    solver: str = "auto"

    def run(self, draft: Draft, job: Job) -> None:
        for cell in draft.shuffled(cells_of((draft.regions == BLOCKED) & ~draft.pinned)):
            if cell > (image := draft.image(cell)):
                continue
            draft.regions[cell] = draft.regions[image] = 0
            board, constraints = draft.puzzle(solved=False), draft.limits.constraints
            solver = (
                CpSat(board, job.deadline, constraints=constraints)
                if constraints or self.solver == "cpsat"
                else Oracle(board, job.deadline)
            )
            job.stats.solver_calls += 1
            if any(solver.find({each: True}) for each in {cell, image}):
                draft.regions[cell] = draft.regions[image] = BLOCKED
            job.report(int((draft.regions == 0).sum()))


def reblock(draft: Draft, job: Job) -> bool:
    """A move for a climb: block a few more cells, and open all that can then be spared."""
    stars = grid_of(draft.solution, draft.size)
    cells = cells_of((draft.regions == 0) & ~stars & ~draft.mirrored(stars))
    for cell in draft.shuffled(cells)[: draft.height // 2]:
        draft.regions[cell] = draft.regions[draft.image(cell)] = BLOCKED
    Unblock().run(draft, job)
    return True
