"""Growing regions round a solution, by a flood and then a random walk of the borders."""

import math

import numpy as np

from starbattle.compiled.chance import ONE, Chance, below, tolerance
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.errors import BudgetError, ImpossibleError
from starbattle.generation.draft import Draft
from starbattle.generation.layout import (
    Layout,
    ShapeCosts,
    beside,
    can_grow,
    excess,
    is_pinned,
    is_star,
    shape_cost,
    shift,
    undo,
)
from starbattle.generation.plans.parts import Growth, Plan
from starbattle.generation.template import Template
from starbattle.solvers.oracle import Oracle
from starbattle.solvers.symmetry import ASYMMETRIC, HALF_TURN, mirror_image, twin
from starbattle.support.limits import Deadline
from starbattle.vocabulary import BLOCKED, Cell, Solution, Verdict, cells_of, grid_of


@routine
def _somewhere(layout: Layout) -> tuple[int, int, int]:
    """A random cell, and the region on a random side of it."""
    row, column = below(layout.stream, layout.size), below(layout.stream, layout.size)
    return row, column, layout.region_of[beside(row, column, below(layout.stream, 4))]


@kernel
def _flood(layout: Layout, speeds: Array, steps: int) -> None:
    """Let regions take unowned cells beside them, each at its own pace.

    For the first `steps`, a region that has its stars takes no more. Some cells may be left over.
    """
    for step in range(2 * steps):
        row, column, taker = _somewhere(layout)
        is_free = layout.region_of[row, column] < 0 and not is_pinned(layout, row, column)
        if not is_free or not can_grow(layout, taker):
            continue
        mirror = twin(layout.symmetry, layout.size, row, column)
        if mirror == (row, column) and layout.partner[taker] != taker:
            continue
        star = is_star(layout, row, column)
        is_full = step < steps and star and layout.held[taker] >= layout.stars
        if not is_full and below(layout.stream, ONE) < speeds[taker]:
            layout.region_of[row, column], layout.region_of[mirror] = taker, layout.partner[taker]
            layout.held[taker] += star
            layout.held[layout.partner[taker]] += star and mirror != (row, column)


@kernel
def walk(layout: Layout, shape_costs: ShapeCosts, pressure: int, steps: int) -> bool:
    """Move borders at random, leaning towards K stars a region, short borders and allowed sizes.

    With `pressure`, a region also presses into neighbours that have more stars than it has.
    Stops at the first layout that keeps the rules and the limits. False if the steps run out first.
    """
    for _ in range(steps):
        if not layout.imbalance and not excess(layout):
            return True
        ceiling = shape_cost(layout, shape_costs) + tolerance(layout.stream, ONE // 2)
        row, column, taker = _somewhere(layout)
        ceiling += pressure * (layout.held[layout.region_of[row, column]] - layout.held[taker])
        layout.shifted = 0
        if not shift(layout, row, column, taker) or shape_cost(layout, shape_costs) > ceiling:
            undo(layout)
    return False


def grow(size: int, solution: Solution, plan: Plan, chance: Chance, deadline: Deadline) -> Draft:
    """Flood the board from N seeds, at uneven speeds; then let the borders wander until the stars
    are shared out evenly."""
    growth, template = plan.growth, plan.limits.template
    for _ in range(growth.sowings):
        draft = Draft(size, solution, plan, chance)
        if template:
            _sow_round(template, draft, chance)
        elif not _sow(draft, solution, plan.limits.symmetry, chance):
            continue
        speeds = growth.slowest + chance.numbers(size, ONE - growth.slowest)
        _flood(draft.layout, speeds, growth.flood_steps * size**2 * (math.isqrt(size) + 2))
        if (draft.regions[~draft.pinned] < 0).any():
            continue
        draft.measure()
        if template and not template.areas:
            _refuse_if_ambiguous(draft, deadline)
        if fit(draft, growth, deadline):
            return draft
    raise BudgetError("no regions of that shape would grow")


def fit(draft: Draft, growth: Growth, deadline: Deadline) -> bool:
    """Walk until the draft keeps the rules and its limits. False if it does not get there."""
    for pressure in growth.pressures:
        deadline.check()
        if walk(draft.layout, growth.shape_costs, pressure, growth.walk_steps * draft.size**2):
            return True
    return False


def _refuse_if_ambiguous(draft: Draft, deadline: Deadline) -> None:
    if Oracle(draft.puzzle(), deadline).decide({})[0] != Verdict.UNIQUE:
        raise ImpossibleError("the drawing is complete, and has more than one solution")


def _sow_round(template: Template, draft: Draft, chance: Chance) -> None:
    """Lay down the drawing, and start a region for every K stars in each area that it leaves."""
    solution, region = grid_of(draft.solution, draft.size), len(template.regions)
    for number, cells in enumerate(template.regions):
        draft.finish(number, cells)
    draft.pin(cells_of(template.grid == BLOCKED))
    for area in template.areas:
        stars = [cell for cell in area if solution[cell]]
        seeds = chance.shuffled(np.arange(len(stars)))[: len(stars) // draft.stars]
        for seed in seeds:
            draft.regions[stars[seed]], draft.layout.held[region] = region, 1
            region += 1
        if len(seeds) == 1:
            draft.finish(region - 1, area)


def _sow(draft: Draft, solution: Solution, symmetry: int, chance: Chance) -> bool:
    """Start each region on a star. Under a symmetry, regions pair up or are their own twin."""
    size, layout = draft.size, draft.layout
    stars = [solution[index] for index in chance.shuffled(np.arange(len(solution)))]
    seeds = [[cell] for cell in _own_twins(draft, stars, symmetry, chance)]
    for star in stars:
        mirror = star if symmetry == ASYMMETRIC else mirror_image(symmetry, size, *star)
        if symmetry == ASYMMETRIC or star < mirror:
            seeds.append(sorted({star, mirror}))
    region = 0
    for cells in seeds:
        if region + len(cells) <= size:
            for cell, partner in zip(cells, range(region + len(cells) - 1, -1, -1), strict=False):
                draft.regions[cell], layout.partner[region] = region, partner
                layout.held[region] = cell in solution
                region += 1
    return region == size


def _own_twins(draft: Draft, stars: list[Cell], symmetry: int, chance: Chance) -> list[Cell]:
    """Seeds for the regions that the symmetry maps onto themselves: as many as N is odd or even."""
    size = draft.size
    if symmetry == HALF_TURN:
        return [(size // 2, size // 2)] * (size % 2)
    if symmetry == ASYMMETRIC:
        return []
    if draft.stars % 2:  # Each such region then holds a star of the diagonal.
        return [(row, column) for row, column in stars if row == column][:size]
    count = 2 - size % 2 + 2 * chance.below(size // 6 + 1)
    return [(line, line) for line in chance.shuffled(np.arange(size))[:count].tolist()]
