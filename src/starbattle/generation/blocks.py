"""Puzzles without regions, whose only clues are blocked cells."""

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.plans.parts import Plan
from starbattle.puzzle import Puzzle
from starbattle.solvers.cpsat.solver import CpSat
from starbattle.solvers.oracle import Oracle
from starbattle.vocabulary import BLOCKED, Solution, cells_of, grid_of


def all_blocked(size: int, solution: Solution, plan: Plan, chance: Chance) -> Draft:
    """A draft in which only the stars' cells are open."""
    draft = Draft(size, solution, plan, chance)
    draft.regions[grid_of(solution, size)] = 0
    return draft


def unblock(draft: Draft, plan: Plan, chance: Chance, job: Job) -> None:
    """Open the cells of a unique draft one by one, unless a solution would then have a star there.

    Opening other cells takes no solution away, so each cell that stays blocked is needed.
    """
    blocked, constraints = cells_of(draft.regions == BLOCKED), plan.limits.constraints
    for index in chance.shuffled(np.arange(len(blocked))):
        draft.regions[cell := blocked[index]] = 0
        board = Puzzle(draft.regions, draft.stars)
        solver = (
            CpSat(board, job.deadline, constraints=constraints)
            if constraints
            else Oracle(board, job.deadline)
        )
        job.stats.solver_calls += 1
        if solver.find({cell: True}):
            draft.regions[cell] = BLOCKED
        job.report(int((draft.regions == 0).sum()))


def reblock(draft: Draft, plan: Plan, chance: Chance, job: Job) -> None:
    """A move: block a few more cells, and open all that can then be spared."""
    cells = cells_of((draft.regions == 0) & ~grid_of(draft.solution, draft.size))
    for index in chance.shuffled(np.arange(len(cells)))[: draft.size // 2]:
        draft.regions[cells[index]] = BLOCKED
    unblock(draft, plan, chance, job)
