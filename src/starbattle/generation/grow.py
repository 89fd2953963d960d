"""Growing N connected regions round a solution, with K stars in each."""

import math

import numpy as np

from starbattle.errors import BudgetError
from starbattle.generation.chance import Chance
from starbattle.generation.draft import Draft
from starbattle.generation.settings import Shape
from starbattle.kernels import codes
from starbattle.kernels.grow import flood, walk
from starbattle.kernels.layout import measure, mirror_image
from starbattle.limits import Deadline
from starbattle.vocabulary import Cell, Solution

_STEPS_A_CELL = 100
_HUNGERS = 0, 0, *[384] * 12
"""One for each walk. Where stars are far apart, a border does not reach them by chance alone."""
_SOWINGS = 20


def grow(size: int, solution: Solution, shape: Shape, chance: Chance, deadline: Deadline) -> Draft:
    """Flood the board from N seeds, at uneven speeds; then let the borders wander until the stars
    are shared out evenly."""
    for _ in range(_SOWINGS):
        draft = Draft(size, solution, shape, chance)
        if not _sow(draft, solution, shape.symmetry, chance):
            continue
        flood(draft.layout, 64 + chance.numbers(size, 192), 8 * size**2 * (math.isqrt(size) + 2))
        if (draft.regions < 0).any():
            continue
        measure(draft.layout)
        for hunger in _HUNGERS:
            deadline.check()
            if walk(draft.layout, shape.tension, hunger, _STEPS_A_CELL * size**2):
                return draft
    raise BudgetError("no regions of that shape would grow")


def _sow(draft: Draft, solution: Solution, symmetry: int, chance: Chance) -> bool:
    """Start each region on a star. Under a symmetry, regions pair up or are their own twin."""
    size, layout = draft.size, draft.layout
    stars = [solution[index] for index in chance.shuffled(np.arange(len(solution)))]
    seeds = [[cell] for cell in _own_twins(draft, stars, symmetry, chance)]
    for star in stars:
        mirror = star if symmetry == codes.ASYMMETRIC else mirror_image(layout, *star)
        if symmetry == codes.ASYMMETRIC or star < mirror:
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
    if symmetry == codes.HALF_TURN:
        return [(size // 2, size // 2)] * (size % 2)
    if symmetry == codes.ASYMMETRIC:
        return []
    if draft.stars % 2:  # Each such region then holds a star of the diagonal.
        return [(row, column) for row, column in stars if row == column][:size]
    count = 2 - size % 2 + 2 * chance.below(size // 6 + 1)
    return [(line, line) for line in chance.shuffled(np.arange(size))[:count].tolist()]
