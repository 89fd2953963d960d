"""The cells from which regions start to grow."""

from itertools import product

import numpy as np

from starbattle.generation.draft import Draft
from starbattle.vocabulary import BLOCKED, Cell, Grid, cells_of, grid_of


def seed_regions(draft: Draft) -> bool:
    """Lay down the template, and start the other regions. False if they cannot all be started."""
    layout, template = draft.layout, draft.limits.template
    stars = grid_of(draft.solution, draft.size)
    if template:
        for number, cells in enumerate(template.regions):
            draft.finish(number, cells)
        draft.pin(cells_of(template.grid == BLOCKED))
        per_star = (layout.regions - len(template.regions)) / max(1, stars[~draft.pinned].sum())
        for cells in template.areas:
            area = grid_of(cells, draft.size)
            count = round(per_star * stars[area].sum())
            if draft.regions[area].max() < 0:  # Otherwise its mirror image has come first.
                _seed_area(draft, area, stars, count)
            if count == 1:
                draft.finish(draft.regions[area].max(), cells)
    else:
        _seed_area(draft, np.ones_like(stars), stars, layout.regions)
    if draft.regions.max() + 1 != layout.regions:
        return False
    pair_regions(draft)
    layout.held[: layout.regions] = np.bincount(
        draft.regions[stars] + 1, minlength=layout.regions + 1
    )[1:]
    return True


def pair_regions(draft: Draft) -> None:
    """Note the region onto which the symmetry maps each one."""
    is_owned = draft.regions >= 0
    draft.layout.partner[draft.regions[is_owned]] = draft.mirrored(draft.regions)[is_owned]


def _seed_area(draft: Draft, area: Grid, stars: Grid, count: int) -> None:
    """Start each region on a star. Under a symmetry, regions pair up or are their own image."""
    cells = draft.shuffled(cells_of(area & stars))
    if count > len(cells):  # Some regions take no star.
        cells += draft.shuffled(cells_of(area & ~stars))
    seeds: list[list[Cell]] = []
    if not draft.limits.symmetry:
        seeds = [[cell] for cell in (sorted if draft.layout.is_ordered else list)(cells[:count])]
    elif (area == draft.mirrored(area)).all():
        seeds = _own_images(draft, area, cells, count)
    else:
        count *= 2
    taken = {cell for seed in seeds for cell in seed}
    for cell in cells if draft.limits.symmetry else ():
        pair = {cell, draft.image(cell)}
        if len(pair - taken) == 2 and len(seeds) + 2 <= count:
            seeds += ([each] for each in sorted(pair))
            taken |= pair
    for region, seed in enumerate(seeds, draft.regions.max() + 1):
        for cell in seed:
            draft.regions[cell] = region


def _own_images(draft: Draft, area: Grid, stars: list[Cell], count: int) -> list[list[Cell]]:
    """Choose seeds for the regions that are their own image, so that the others can pair up."""
    if draft.limits.symmetry == "half-turn":
        middle = product(*({(side - 1) // 2, side // 2} for side in area.shape))
        return [sorted(middle)] if count % 2 and area[draft.height // 2, draft.width // 2] else []
    if draft.layout.quota[0] % 2 and draft.limits.is_solution_symmetric:
        # Each such region then holds a star of the diagonal.
        return [[(row, column)] for row, column in stars if row == column][:count]
    diagonal = draft.shuffled([(line, line) for line in range(draft.height) if area[line, line]])
    return [[cell] for cell in diagonal[: 2 - count % 2 + 2 * draft.chance.below(count // 6 + 1)]]
