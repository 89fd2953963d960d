"""Reshaping by rivals: find a second solution, and move one of its wrong stars to another region.

That region then has one star too many under the rival, while the true solution does not notice.
A rival is defined as the first in an order of the cells, so it is the same for both solvers and
for every version of them.
"""

from collections import deque
from collections.abc import Collection, Iterator

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.deduction.position import Position
from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.moves import evict
from starbattle.generation.plans.parts import Plan, Rivals
from starbattle.rules import overfull
from starbattle.solvers.backtrack import Backtracker
from starbattle.solvers.cpsat.solver import CpSat
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Cell, Grid, Solution, cells_of, grid_of


def first_rival(search: Backtracker, draft: Draft, deadline: Deadline) -> Solution | None:
    return next((other for other in search.solutions(deadline) if other != draft.solution), None)


def _first_in(order: Grid, draft: Draft, plan: Plan, deadline: Deadline) -> Solution | None:
    if plan.strategy == "cpsat":
        cells = [divmod(number, draft.size) for number in order.tolist()]
        solver = CpSat(draft.puzzle(), deadline, constraints=plan.limits.constraints)
        return solver.find({}, excluding=[draft.solution], order=cells)
    search = Backtracker(Position(draft.regions, draft.stars), plan.rivals.propagators, order)
    return first_rival(search, draft, deadline)


def _order(draft: Draft, ties: Grid) -> Grid:
    """The solution's stars first, so that the rival is close to it; and small regions first,
    which is where a search learns most."""
    regions = draft.regions.ravel()
    is_star = grid_of(draft.solution, draft.size).ravel()
    return np.lexsort((ties, regions, np.bincount(regions + 1)[regions + 1], ~is_star))


def end_rival(
    draft: Draft, rival: Solution, ending: Rivals, job: Job, spared: Collection[Cell] = ()
) -> None:
    """Move one of the rival's wrong stars: if there is a choice, not one that is `spared`."""
    wrong, pinned = sorted(set(rival) - set(draft.solution)), draft.pinned
    job.report(2 * len(wrong))
    job.stats.proposals += 1
    if not (wrong := [cell for cell in wrong if not pinned[cell]]):
        raise BudgetError("a second solution lay within the cells that must stay")
    cells = [cell for cell in wrong if cell not in spared] or wrong
    job.stats.moves += evict(draft.layout, np.array(cells), ending.shape_costs, ending.tries)


def ending_rivals(draft: Draft, plan: Plan, chance: Chance, job: Job) -> Iterator[Solution]:
    """Reshape the draft until it is unique, yielding each rival once it has been ended.

    Moves tend to undo each other. So cells that have just moved are spared, and a rival that comes
    back is ended with no regard to sizes, which would choose the same move again.
    """
    ties, ending = chance.numbers(draft.size**2), plan.rivals
    met: list[Solution] = []
    layouts = deque([draft.regions.copy()], ending.spared_moves + 1)
    for _ in range(ending.most):
        # It takes no solver to see that an earlier rival is back.
        rival = next(
            (
                old
                for old in met[-ending.remembered :]
                if not overfull(draft.regions, draft.stars, old)
            ),
            None,
        )
        now = (
            ending._replace(shape_costs=ending.shape_costs._replace(unevenness=0))
            if rival
            else ending
        )
        if rival is None:
            job.stats.solver_calls += 1
            rival = _first_in(_order(draft, ties), draft, plan, job.deadline)
            if rival is None:
                return
            met.append(rival)
        end_rival(draft, rival, now, job, cells_of((np.array(layouts) != draft.regions).any(0)))
        layouts.append(draft.regions.copy())
        yield rival
    raise BudgetError("new rivals kept coming")
