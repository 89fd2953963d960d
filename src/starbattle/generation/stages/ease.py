"""Reshaping a large board into a hard one, by easing it no more than it must be.

Regions as they grow make a puzzle far too hard, and annealing makes it as easy as can be. Here the
harder techniques solve as far as they can, and annealing helps only where they are stuck.
"""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from starbattle.errors import BudgetError
from starbattle.explaining.path import Path, Techniques
from starbattle.explaining.techniques import RATER
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.stages import Stage
from starbattle.generation.stages.anneal import Annealing, Marks, anneal, anneal_until
from starbattle.propagation.engine import settle
from starbattle.propagation.position import Position
from starbattle.vocabulary import Cell, Grid, cells_of

_PASSES, _EASINGS, _WINDOWS = 40, 100, 5
"""The most solves, the most easings in each, and the most windows in each of those."""
_LAST = 12
"""Once one cell in this many is open, an easing finishes the board."""
_DOSE, _LARGE_DOSE = 100, 35
"""An easing decides one cell in this many: where the solve is stuck, and where it is too long."""
_REACH = 3
"""An easing moves only cells that are this near to an open one. At the end it reaches further with
each few solves, since a last ambiguity may lie deep within a region."""
_MOST_TELL = 110


@dataclass(frozen=True)
class Ease(Stage):
    """Solve and ease until a solve needs no easing. An easing may spoil steps that came before."""

    solving: Annealing
    """It must keep the solution: once a move has spoilt a given fact, another might break that."""
    techniques: Techniques
    most_effort: float
    """The solve is also eased where it would pass this effort."""
    most_open: int
    """Propagation alone must leave no more cells open."""

    def run(self, draft: Draft, job: Job) -> None:
        position = draft.position()
        draft.limit_tell(_MOST_TELL)
        for done in range(_PASSES):
            anneal_until(position, draft, self.solving, job, self.most_open)
            position.restart(*draft.layouts)
            if not self._solve(position, draft, job, _REACH + done // 3):
                return
        raise BudgetError("each easing spoilt another part of the solve")

    def _solve(self, position: Position, draft: Draft, job: Job, reach: int) -> bool:
        """Solve the board, as far as the effort allows. Returns whether it had to be eased."""
        work, cells, is_eased = 0, draft.regions.size, False
        stars, empty = list[Cell](), list[Cell]()
        for _ in range(_EASINGS):
            latest = None  # The position before the latest hard round.
            for taken in Path(position, self.techniques, job.deadline).rounds():
                work += RATER.work([taken])
                job.report(position.open_cells, RATER.effort(work, cells))
                if not taken.technique.quick_propagator & self.solving.propagators:
                    facts = position.board.cells - taken.open_cells
                    latest = facts, (stars, empty)
                    stars = [*stars, *position.decided(True, facts)]
                    empty = [*empty, *position.decided(False, facts)]
                if latest and RATER.effort(work, cells) > self.most_effort:
                    position.rewind(latest[0])
                    self._ease(position, draft, job, latest[1], cells // _LARGE_DOSE)
                    return True
            if not position.open_cells:
                return is_eased
            if position.open_cells * _LAST < cells:
                with draft.pinning(~around(position.open_grid(), reach)), suppress(BudgetError):
                    anneal_until(position, draft, self.solving, job, 0, (stars, empty), passes=4)
                return True
            self._ease(position, draft, job, (stars, empty), cells // _DOSE)
            is_eased = True
        raise BudgetError("logic stayed stuck")

    def _ease(self, position: Position, draft: Draft, job: Job, given: Marks, dose: int) -> None:
        """Anneal until `dose` more cells are decided, in one window at a time so as to spoil
        little. The harder facts are taken as `given`."""
        goal = min(position.facts + dose, position.board.cells)
        position.restart(*draft.layouts)
        position.mark(*given)
        settle(position, self.solving.propagators)
        for _ in range(_WINDOWS):
            if position.facts >= goal:
                break
            is_open = position.open_grid()
            centre = cells_of(is_open)[draft.chance.below(position.open_cells)]
            distances = abs(np.indices(is_open.shape).T - centre).max(2).T
            window = is_open & (2 * distances <= 3 * math.isqrt(draft.height))
            with draft.pinning(~around(window, _REACH)):
                anneal(position, draft, self.solving, 20 * is_open.size, goal, job)
        position.rewind(position.facts)


def around(cells: Grid, reach: int) -> Grid:
    """The cells that are within reach of these."""
    around = np.lib.stride_tricks.sliding_window_view(np.pad(cells, reach), (2 * reach + 1,) * 2)
    return np.asarray(around.any((2, 3)))
