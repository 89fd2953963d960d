"""Growing regions round a solution, by a flood and then a random walk of the borders."""

import math
from contextlib import suppress
from dataclasses import dataclass

from starbattle.compiled.chance import ONE, below, tolerance
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.errors import BudgetError, ImpossibleError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.layout import (
    Layout,
    ShapeCosts,
    beside,
    can_grow,
    closes_a_ring,
    excess,
    is_star,
    shape_cost,
    shift,
    undo,
)
from starbattle.generation.moves import anywhere
from starbattle.generation.stages import Stage
from starbattle.generation.stages.seeds import pair_regions, seed_regions
from starbattle.regions import in_order_of_appearance
from starbattle.solvers.oracle import Oracle
from starbattle.solvers.symmetry import twin
from starbattle.vocabulary import Verdict

_FLOODS, _PRESSURE = 20, 384
_FLOOD_STEPS, _WALK_STEPS = 8, 100
"""The steps for each cell of the board: for each cell that a flood must travel, and in one walk."""


@routine
def _somewhere(layout: Layout) -> tuple[int, int, int]:
    """A random cell, and the region on a random side of it."""
    row, column = anywhere(layout)
    return row, column, layout.region_of[beside(layout, row, column, below(layout.stream, 4))]


@kernel
def _flood(layout: Layout, speeds: Array, steps: int) -> None:
    """Let regions take unowned cells beside them, each at its own pace.

    For the first `steps`, a region that has its stars takes no more. Some cells may be left over.
    """
    for step in range(2 * steps):
        row, column, taker = _somewhere(layout)
        is_free = layout.region_of[row, column] < 0 and not layout.pinned[row, column]
        if not is_free or not can_grow(layout, taker) or closes_a_ring(layout, row, column, taker):
            continue
        mirror = twin(layout.symmetry, layout.height, layout.width, row, column)
        if mirror == (row, column) and layout.partner[taker] != taker:
            continue
        star = is_star(layout, row, column)
        is_full = step < steps and star and layout.held[taker] >= layout.quota[taker]
        if not is_full and below(layout.stream, ONE) < speeds[taker]:
            layout.region_of[row, column], layout.region_of[mirror] = taker, layout.partner[taker]
            layout.held[taker] += star
            if mirror != (row, column):
                layout.held[layout.partner[taker]] += is_star(layout, mirror[0], mirror[1])


@kernel
def walk(layout: Layout, costs: ShapeCosts, pressure: int, steps: int) -> bool:
    """Move borders at random, leaning towards the right stars, short borders and allowed sizes.

    With `pressure`, a region also presses into neighbours that have more stars to spare.
    Stops at the first layout that keeps the rules and the limits. False if the steps run out first.
    """
    for _ in range(steps):
        if not layout.imbalance and not excess(layout):
            return True
        ceiling = shape_cost(layout, costs) + tolerance(layout.stream, ONE // 2)
        row, column, taker = _somewhere(layout)
        giver = layout.region_of[row, column]
        ceiling += pressure * (layout.held[giver] - layout.held[taker])
        ceiling -= pressure * (layout.quota[giver] - layout.quota[taker])
        layout.shifted = 0
        if not shift(layout, row, column, taker) or shape_cost(layout, costs) > ceiling:
            undo(layout)
    return False


@dataclass(frozen=True)
class Fit(Stage):
    """Let the borders wander until each region has its stars and keeps the limits."""

    shape_costs: ShapeCosts
    walks: int

    def run(self, draft: Draft, job: Job) -> None:
        for number in range(self.walks):
            job.deadline.check()
            # Where stars are far apart, a border seldom reaches them by chance.
            pressure = 0 if number < 2 else _PRESSURE
            if walk(draft.layout, self.shape_costs, pressure, _WALK_STEPS * draft.regions.size):
                return
        raise BudgetError("the regions would not take the allowed sizes")


@dataclass(frozen=True)
class Grow(Stage):
    """Flood the board from one seed for each region, at uneven speeds, and then `fit` them."""

    phase = "grow"

    slowest: int
    """The least speed, in 256ths, at which a region floods the board."""
    fit: Fit

    def run(self, draft: Draft, job: Job) -> None:
        for board in draft.boards:
            self._grow(board, job)

    def _grow(self, draft: Draft, job: Job) -> None:
        layout, template, cells = draft.layout, draft.limits.template, draft.regions.size
        for _ in range(_FLOODS):
            draft.clear()
            if not seed_regions(draft):
                continue
            speeds = self.slowest + draft.chance.numbers(layout.regions, ONE - self.slowest)
            reach = math.isqrt(max(cells // layout.regions, draft.height, draft.width)) + 2
            _flood(layout, speeds, _FLOOD_STEPS * cells * reach)
            if (draft.regions[~draft.pinned] < 0).any():
                continue
            if layout.is_ordered:
                is_finished = layout.finished[draft.regions[is_owned := draft.regions >= 0]]
                draft.regions[:] = in_order_of_appearance(draft.regions.tolist())
                layout.finished[draft.regions[is_owned]] = is_finished
                pair_regions(draft)
            draft.measure()
            if (layout.finished * (layout.held - layout.quota))[: layout.regions].any():
                continue  # A drawn region has come at a place in the list that has another count.
            is_drawn = template and not template.areas and not draft.twins
            if is_drawn and Oracle(draft.puzzle(), job.deadline).decide({})[0] != Verdict.UNIQUE:
                raise ImpossibleError("the drawing is complete, and has more than one solution")
            with suppress(BudgetError):
                return self.fit.run(draft, job)
        raise BudgetError("no regions of that shape would grow")
