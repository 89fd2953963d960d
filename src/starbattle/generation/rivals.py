"""Reshaping by rivals: find a second solution, and move one of its wrong stars to another region.

That region then has one star too many under the rival, while the true solution does not notice.
"""

from collections.abc import Callable, Iterator

import numpy as np

from starbattle.errors import BudgetError
from starbattle.generation.chance import Chance
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.kernels.nudge import evict
from starbattle.limits import Deadline
from starbattle.position import Position
from starbattle.solvers.backtrack import Backtracker
from starbattle.vocabulary import Cell, Solution

Finder = Callable[[Draft, list[Cell], Deadline], Solution | None]

TENSION, GREED = 100, 400
_RIVALS_A_CELL = 10


def by_cpsat(draft: Draft, order: list[Cell], deadline: Deadline) -> Solution | None:
    from starbattle.solvers.cpsat.solver import CpSat

    return CpSat(draft.puzzle(), deadline).find({}, excluding=[draft.solution], order=order)


def by_backtracking(draft: Draft, order: list[Cell], deadline: Deadline) -> Solution | None:
    numbers = np.array([row * draft.size + column for row, column in order])
    found = Backtracker(Position(draft.regions, draft.stars), order=numbers).solutions(deadline)
    solution = draft.solution
    return next((other for other in found if other != solution), None)


FINDERS: dict[str, Finder] = {"cpsat": by_cpsat, "backtrack": by_backtracking}


def seeded_order(draft: Draft, chance: Chance) -> list[Cell]:
    stars = draft.solution
    cells = list(np.ndindex(draft.size, draft.size))
    return [*stars, *(cell for cell in cells if cell not in stars)]


def ending_rivals(draft: Draft, find: Finder, chance: Chance, job: Job) -> Iterator[Solution]:
    """Reshape the draft until it is unique, yielding each rival once it has been ended."""
    for _ in range(_RIVALS_A_CELL * draft.size**2):
        job.stats.solver_calls += 1
        rival = find(draft, seeded_order(draft, chance), job.deadline)
        if rival is None:
            return
        wrong = sorted(set(rival) - set(draft.solution))
        job.report(2 * len(wrong))
        if not evict(draft.layout, np.array(wrong), TENSION, GREED):
            break
        job.stats.moves += 1
        yield rival
    raise BudgetError("rivals kept coming")
