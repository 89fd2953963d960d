"""Reshaping by rivals: find a second solution, and move one of its wrong stars to another region.

That region then has one star too many under the rival, while the true solution does not notice.
A rival is defined as the first in an order of the cells, so it is the same for both solvers and
for every version of them.
"""

from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.moves import evict
from starbattle.generation.stages import Stage
from starbattle.propagation.position import Position
from starbattle.solvers.backtrack import Backtracker
from starbattle.solvers.cpsat.solver import CpSat
from starbattle.vocabulary import Cell, Grid, Solution, cells_of, grid_of

_UNEVENNESS = -1500
"""Small regions decide their stars, so cells had better go from them to large ones."""
_SPARED_MOVES = 4
"""Moves tend to undo each other, so the cells of this many latest moves are spared."""
_REMEMBERED = 32
"""How many earlier rivals are checked first. It takes no solver to see that one is back."""


def find_rival(
    position: Position, draft: Draft, job: Job, order: Grid | None = None
) -> Solution | None:
    solutions = Backtracker(position, order=order).solutions(job.deadline)
    return next((other for other in solutions if other != draft.solution), None)


def end_rival(
    rival: Solution,
    draft: Draft,
    job: Job,
    unevenness: int = _UNEVENNESS,
    spared: Collection[Cell] = (),
) -> None:
    """Move one of the rival's wrong stars: if there is a choice, not one that is `spared`."""
    draft = draft.any_board()
    wrong, pinned = sorted(set(rival) - set(draft.solution)), draft.pinned
    job.report(2 * len(wrong))
    job.stats.proposals += 1
    if not (wrong := [cell for cell in wrong if not pinned[cell]]):
        raise BudgetError("a second solution lay within the cells that must stay")
    cells = [cell for cell in wrong if cell not in spared] or wrong
    # A star deep in a compact region takes a corridor, for which the borders may run over a little.
    layout, longest = draft.layout, draft.layout.longest
    layout.longest += longest // 32
    job.stats.moves += evict(layout, np.array(cells), ShapeCosts(100, unevenness))
    layout.longest = longest


@dataclass(frozen=True)
class EndRivals(Stage):
    """End one rival after another, until the draft is unique."""

    solver: str
    """`cpsat` or `backtrack`."""
    most: int
    unevenness: int = _UNEVENNESS

    def run(self, draft: Draft, job: Job) -> None:
        deque(self.ended(draft, job), 0)

    def ended(self, draft: Draft, job: Job) -> Iterator[Solution]:
        """Run the stage, and yield each rival once it has been ended."""
        ties, met = draft.chance.numbers(draft.regions.size), deque[Solution](maxlen=_REMEMBERED)
        layouts = deque([draft.regions.copy()], _SPARED_MOVES + 1)
        for _ in range(self.most):
            back = next(filter(draft.units().are_met_by, met), None)
            if not (rival := back or self._first(draft, ties, job)):
                return
            if not back:
                met.append(rival)
            spared = cells_of((np.array(layouts) != draft.regions).any(0))
            # For a rival that is back, a regard for sizes would choose the same move again.
            end_rival(rival, draft, job, 0 if back else self.unevenness, spared)
            layouts.append(draft.regions.copy())
            yield rival
        raise BudgetError("new rivals kept coming")

    def _first(self, draft: Draft, ties: Grid, job: Job) -> Solution | None:
        """Find the first rival. The order puts the solution's stars first, so that the rival is
        close to it, and then small regions, where a search learns most."""
        regions, is_star = draft.regions.ravel(), grid_of(draft.solution, draft.size).ravel()
        order = np.lexsort((ties, regions, np.bincount(regions + 1)[regions + 1], ~is_star))
        job.stats.solver_calls += 1
        if self.solver == "backtrack":
            return find_rival(draft.position(), draft, job, order)
        cells = [divmod(number, draft.width) for number in order.tolist()]
        return CpSat(draft.puzzle(), job.deadline).find({}, excluding=[draft.solution], order=cells)
