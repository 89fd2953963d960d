"""Reshaping by rivals: find a second solution, and move one of its wrong stars to another region.

That region then has one star too many under the rival, while the true solution does not notice.
A rival is defined as the first in an order of the cells, so it is the same for both solvers and
for every version of them.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterator

import numpy as np

from starbattle.errors import BudgetError
from starbattle.generation.chance import Chance
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.kernels.nudge import evict
from starbattle.limits import Deadline
from starbattle.position import Position
from starbattle.rules import overfull
from starbattle.solvers.backtrack import Backtracker
from starbattle.solvers.cpsat.solver import CpSat
from starbattle.vocabulary import Cell, Grid, Solution, cells_of, grid_of

Finder = Callable[[Draft, Grid, Deadline], Solution | None]

_SPARED_MOVES = 4
_TENSION = 100
_GREED = 1500
"""Small regions decide their stars, so cells had better go from them to large ones."""


def _by_cpsat(draft: Draft, order: Grid, deadline: Deadline) -> Solution | None:
    cells = [divmod(number, draft.size) for number in order.tolist()]
    return CpSat(draft.puzzle(), deadline).find({}, excluding=[draft.solution], order=cells)


def _by_backtracking(draft: Draft, order: Grid, deadline: Deadline) -> Solution | None:
    found = Backtracker(Position(draft.regions, draft.stars), order=order).solutions(deadline)
    return next((other for other in found if other != draft.solution), None)


FINDERS: dict[str, Finder] = {"cpsat": _by_cpsat, "backtrack": _by_backtracking}


def _order(draft: Draft, ties: Grid) -> Grid:
    """The solution's stars first, so that the rival is close to it; and small regions first,
    which is where a search learns most."""
    regions = draft.regions.ravel()
    is_star = grid_of(draft.solution, draft.size).ravel()
    return np.lexsort((ties, regions, np.bincount(regions)[regions], ~is_star))


def end_rival(
    draft: Draft, rival: Solution, job: Job, spared: Collection[Cell] = (), greed: int = _GREED
) -> None:
    """Move one of the rival's wrong stars: if there is a choice, not one that is `spared`."""
    wrong = sorted(set(rival) - set(draft.solution))
    job.report(2 * len(wrong))
    job.stats.proposals += 1
    cells = [cell for cell in wrong if cell not in spared] or wrong
    job.stats.moves += evict(draft.layout, np.array(cells), _TENSION, greed)


def ending_rivals(
    draft: Draft, strategy: str, most: int, chance: Chance, job: Job
) -> Iterator[Solution]:
    """Reshape the draft until it is unique, yielding each rival once it has been ended.

    Moves tend to undo each other. So cells that have just moved are spared, and a rival that comes
    back is ended without greed, which would choose the same move again.
    """
    ties = chance.numbers(draft.size**2)
    met: list[Solution] = []
    layouts = deque([draft.regions.copy()], _SPARED_MOVES + 1)
    for _ in range(most):
        # It takes no solver to see that an earlier rival is back.
        rival = next(
            (old for old in met[-32:] if not overfull(draft.regions, draft.stars, old)), None
        )
        greed = 0 if rival else _GREED
        if rival is None:
            job.stats.solver_calls += 1
            rival = FINDERS[strategy](draft, _order(draft, ties), job.deadline)
            if rival is None:
                return
            met.append(rival)
        end_rival(draft, rival, job, cells_of((np.array(layouts) != draft.regions).any(0)), greed)
        layouts.append(draft.regions.copy())
        yield rival
    raise BudgetError("new rivals kept coming")
