"""A set of cells of a small board as one integer: a byte for each row."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from starbattle.compiled.bits import Mask
from starbattle.compiled.jit import routine
from starbattle.compiled.struct import Array
from starbattle.puzzle import Puzzle
from starbattle.solvers.counting import solutions
from starbattle.vocabulary import Cell, Grid

DOWN = 8
"""Boards have at most 7 columns, so no step sideways leads into another row."""


def mask_of(cells: Iterable[Cell]) -> Mask:
    return sum(1 << row * DOWN + column for row, column in cells)


def grids_of(masks: Array, size: int) -> Grid:
    """A grid of 0 and 1 for each mask."""
    grids: Grid = masks[:, None, None] >> places(size) & 1
    return grids


def masks_of(grids: Grid) -> Array:
    masks: Array = (grids << places(grids.shape[-1])).sum((1, 2))
    return masks


def places(size: int) -> Grid:
    """The bit of each cell."""
    return np.add.outer(DOWN * np.arange(size), np.arange(size))


@cache
def placement_masks(size: int, stars: int) -> Array:
    blank = Puzzle(np.zeros((size, size), int), stars)
    return np.array(sorted(map(mask_of, solutions(blank))), np.int64)


@routine
def flood(seed: Mask, within: Mask) -> Mask:
    """The cells that can be reached from the seed."""
    reached, before = seed, 0
    while reached != before:
        before = reached
        reached |= (reached << 1 | reached >> 1 | reached << DOWN | reached >> DOWN) & within
    return reached
