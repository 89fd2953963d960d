"""Growing regions round a solution, by a flood and then a random walk of the borders."""

import math

import numpy as np

from starbattle.compiled.chance import ONE, Chance, below, tolerance
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.layout import (
    Layout,
    Strain,
    beside,
    excess,
    is_star,
    measure,
    shift,
    strain_of,
    undo,
)
from starbattle.generation.plans.parts import Plan
from starbattle.solvers.symmetry import ASYMMETRIC, HALF_TURN, mirror_image, twin
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Cell, Solution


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
        if taker < 0 or layout.region_of[row, column] >= 0:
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
def walk(layout: Layout, strain: Strain, pressure: int, steps: int) -> bool:
    """Move borders at random, leaning towards K stars a region, short borders and allowed sizes.

    With `pressure`, a region also presses into neighbours that have more stars than it has.
    Stops at the first layout that keeps the rules and the limits. False if the steps run out first.
    """
    for _ in range(steps):
        if not layout.imbalance and not excess(layout):
            return True
        ceiling = strain_of(layout, strain) + tolerance(layout.stream, ONE // 2)
        row, column, taker = _somewhere(layout)
        ceiling += pressure * (layout.held[layout.region_of[row, column]] - layout.held[taker])
        layout.shifted = 0
        if not shift(layout, row, column, taker) or strain_of(layout, strain) > ceiling:
            undo(layout)
    return False


def grow(size: int, solution: Solution, plan: Plan, chance: Chance, deadline: Deadline) -> Draft:
    """Flood the board from N seeds, at uneven speeds; then let the borders wander until the stars
    are shared out evenly."""
    shape, growth = plan.shape, plan.growth
    for _ in range(growth.sowings):
        draft = Draft(size, solution, plan, chance)
        if not _sow(draft, solution, shape.symmetry, chance):
            continue
        speeds = growth.slowest + chance.numbers(size, ONE - growth.slowest)
        _flood(draft.layout, speeds, growth.flood_steps * size**2 * (math.isqrt(size) + 2))
        if (draft.regions < 0).any():
            continue
        measure(draft.layout)
        for pressure in growth.pressures:
            deadline.check()
            if walk(draft.layout, growth.strain, pressure, growth.walk_steps * size**2):
                return draft
    raise BudgetError("no regions of that shape would grow")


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
