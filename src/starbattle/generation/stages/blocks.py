"""The stages for puzzles without regions, whose only clues are blocked cells."""

from dataclasses import dataclass

from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.stages import Stage
from starbattle.solvers.cpsat.solver import CpSat
from starbattle.solvers.oracle import Oracle
from starbattle.vocabulary import BLOCKED, cells_of, grid_of


@dataclass(frozen=True)
class BlockAll(Stage):
    """Block every cell but the stars, which makes the draft unique."""

    phase = "grow"

    def run(self, draft: Draft, job: Job) -> None:
        draft.clear()
        draft.regions[grid_of(draft.solution, draft.size)] = 0


@dataclass(frozen=True)
class Unblock(Stage):
    """Open the blocked cells one by one, unless a solution would then have a star there.

    Opening other cells takes no solution away, so each cell that stays blocked is needed.
    """

    def run(self, draft: Draft, job: Job) -> None:
        constraints = draft.limits.constraints
        for cell in draft.shuffled(cells_of(draft.regions == BLOCKED)):
            draft.regions[cell] = 0
            board = draft.puzzle(solved=False)
            solver = (
                CpSat(board, job.deadline, constraints=constraints)
                if constraints
                else Oracle(board, job.deadline)
            )
            job.stats.solver_calls += 1
            if solver.find({cell: True}):
                draft.regions[cell] = BLOCKED
            job.report(int((draft.regions == 0).sum()))


def reblock(draft: Draft, job: Job) -> bool:
    """A move for a climb: block a few more cells, and open all that can then be spared."""
    cells = cells_of((draft.regions == 0) & ~grid_of(draft.solution, draft.size))
    for cell in draft.shuffled(cells)[: draft.height // 2]:
        draft.regions[cell] = BLOCKED
    Unblock().run(draft, job)
    return True
