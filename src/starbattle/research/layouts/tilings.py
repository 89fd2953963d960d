"""Layouts of equal regions, region by region: each takes the first cell that is still free.

What matters for the rest is only which cells are free.
"""

from functools import cache, partial

import numpy as np

from starbattle.compiled.bits import Mask, count, first_only, lowest
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.geometry import geometry
from starbattle.research.layouts.graph import Graph, graph_of
from starbattle.research.layouts.masks import flood, grids_of, mask_of
from starbattle.support.limits import Deadline


@cache
def polyominoes(size: int) -> Array:
    """Every connected set of `size` cells, in the order of their first cells."""
    shapes = {frozenset([cell]) for cell in np.ndindex(size, size)}
    for _ in range(size - 1):
        shapes = {
            shape | {near}
            for shape in shapes
            for cell in shape
            for near in geometry(size, size).sides((cell[0], cell[1]))
            if near not in shape
        }
    return np.array(sorted(map(mask_of, shapes), key=lambda mask: (mask & -mask, mask)))


@routine
def _may_be_tiled(free: Mask, size: int) -> bool:
    while free:
        room = flood(first_only(free), free)
        if count(room) % size:
            return False
        free ^= room
    return True


@kernel
def _try_shapes(
    size: int, shapes: Array, starts: Array, states: Array, degree: Array, choice: Array
) -> int:
    edges = 0
    for at in range(len(states)):
        free = states[at]
        for shape in range(starts[lowest(free)], starts[lowest(free) + 1]):
            if not shapes[shape] & ~free and _may_be_tiled(free ^ shapes[shape], size):
                choice[edges], degree[at], edges = shape, degree[at] + 1, edges + 1
    return edges


def _step(size: int, _: int, states: Array) -> tuple[Array, Array, Array]:
    shapes = polyominoes(size)
    starts = np.searchsorted(shapes & -shapes, 1 << np.arange(62))
    degree = np.zeros(len(states), np.int16)
    choice = np.empty(len(states) * np.diff(starts).max(), np.int16)
    choice = choice[: _try_shapes(size, shapes, starts, states, degree, choice)].copy()
    return degree, choice, np.repeat(states, degree) ^ shapes[choice]


def tiling_graph(size: int, deadline: Deadline) -> Graph:
    board = mask_of((row, column) for row in range(size) for column in range(size))
    return graph_of(board, size, partial(_step, size), deadline)


def tiled_regions(size: int, choices: Array) -> Array:
    """Turn rows of choices into rows of labels."""
    shapes = grids_of(polyominoes(size)[choices.ravel()], size)
    layouts: Array = shapes.reshape(len(choices), size, -1).argmax(1)
    return layouts
