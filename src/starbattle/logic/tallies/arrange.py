"""Listing every way to put stars in up to 64 cells. An arrangement is a mask over those cells."""

from starbattle.compiled.bits import Mask, count, first_only, lowest
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array


@routine
def _has_room(touching: Array, cells: Mask, stars: int) -> bool:
    """False if the cells fall into fewer clumps than there are stars."""
    while cells and stars > 0:
        clump = cells
        while clump:
            cell = lowest(clump)
            cells ^= 1 << cell
            clump &= touching[cell] & cells
        stars -= 1
    return stars <= 0


@kernel
def arrange(touching: Array, units: Array, needs: Array, forks: Array, found: Array) -> int:
    """Fill `found` with the ways to give each unit its stars. Returns how many, or -1 if too many.

    `touching` has, for each cell, that cell and those around it. `forks` is a workspace.
    """
    cells = ways = 0
    for unit in units:
        cells |= unit
    forks[0, 0], forks[0, 1], waiting = cells, 0, 1
    while waiting:
        waiting -= 1
        cells, stars = forks[waiting, 0], forks[waiting, 1]
        has_room = True
        for index in range(len(units)):
            need = needs[index] - count(stars & units[index])
            cells &= -1 if need else ~units[index]
            has_room &= _has_room(touching, cells & units[index], need)
        if not (has_room and _has_room(touching, cells, needs.sum() - count(stars))):
            continue
        if cells:
            forks[waiting, 0], forks[waiting, 1] = cells ^ first_only(cells), stars
            forks[waiting + 1, 0] = cells & ~touching[lowest(cells)]
            forks[waiting + 1, 1] = stars | first_only(cells)
            waiting += 2
        elif ways == len(found):
            return -1
        else:
            found[ways] = stars
            ways += 1
    return ways
