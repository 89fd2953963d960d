"""The census of the layouts that a symmetry leaves as they are, by visiting each of them."""

from functools import cache
from typing import Annotated

import numpy as np

from starbattle.compiled.bits import Mask, count, first_only
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.regions import orientations
from starbattle.research.layouts.frontier import JOINS_LEFT, JOINS_UP
from starbattle.research.layouts.graph import Graph
from starbattle.research.layouts.masks import DOWN, grids_of, masks_of, placement_masks, places
from starbattle.research.layouts.space import layout_graph
from starbattle.research.layouts.tilings import polyominoes
from starbattle.support.limits import Deadline

_STEPS_AT_ONCE = 500_000


class _Walk(Struct):
    """A walk along all paths, which can pause. It is over when the depth is below 0."""

    depth: int
    edge: Annotated[Array, int, 64]
    end: Annotated[Array, int, 64]
    """At each depth: the next edge to try, and the one at which to turn back."""


@routine
def _next_edge(walk: _Walk) -> int:
    """Take the next edge to try, backing up as far as needed. Returns -1 if the walk is over."""
    while walk.depth >= 0 and walk.edge[walk.depth] == walk.end[walk.depth]:
        walk.depth -= 1
    if walk.depth < 0:
        return -1
    walk.edge[walk.depth] += 1
    return int(walk.edge[walk.depth] - 1)


@routine
def _descend(walk: _Walk, graph: Graph, edge: int) -> None:
    walk.depth += 1
    node = graph.target[edge]
    walk.edge[walk.depth], walk.end[walk.depth] = graph.first[node], graph.first[node + 1]


@routine
def _chosen(walk: _Walk, graph: Graph, depth: int) -> int:
    return int(graph.choice[walk.edge[depth] - 1])


@routine
def _solutions(walk: _Walk, graph: Graph, bits: Array, placements: Array, regions: Array) -> int:
    """Count the one-star solutions of the layout that the walk's path of joins describes."""
    left = up = free = found = 0
    for cell in range(graph.depth):
        choice, bit = _chosen(walk, graph, cell), 1 << bits[cell]
        left |= bit if choice & JOINS_LEFT else 0
        up |= bit if choice & JOINS_UP else 0
        free |= bit
    for at in range(len(regions)):
        region, before = first_only(free), 0
        while region != before:
            before = region
            region |= region << 1 & left | (region & left) >> 1
            region |= region << DOWN & up | (region & up) >> DOWN
        regions[at], free = region, free ^ region
    for placement in placements:
        is_solution = True
        for region in regions:
            is_solution &= count(placement & region) == 1
        found += is_solution
    return found


@kernel
def _walk_joins(
    walk: _Walk,
    graph: Graph,
    twins: Array,
    bits: Array,
    placements: Array,
    regions: Array,
    tally: Array,
) -> None:
    for _ in range(_STEPS_AT_ONCE):
        edge = _next_edge(walk)
        if edge < 0:
            return
        is_symmetric = True
        for side in range(2):
            twin = twins[walk.depth, side]
            joins = _chosen(walk, graph, twin // 2) >> twin % 2 & 1
            is_symmetric &= joins == graph.choice[edge] >> side & 1
        if is_symmetric and walk.depth + 1 < graph.depth:
            _descend(walk, graph, edge)
        elif is_symmetric:
            tally[_solutions(walk, graph, bits, placements, regions)] += 1


def _twins(size: int, turn: int) -> Array:
    """For each cell's left and upper side, the first side that the symmetry ties it to."""
    sides = np.arange(2 * size**2).reshape(size, size, 2)
    lattice = np.full((2 * size - 1, 2 * size - 1), sides.size)
    lattice[::2, 1::2], lattice[1::2, ::2] = sides[:, 1:, 0], sides[1:, :, 1]
    for _ in range(3):
        lattice = np.minimum(lattice, orientations(lattice)[turn])
    sides[:, 1:, 0], sides[1:, :, 1] = lattice[::2, 1::2], lattice[1::2, ::2]
    return sides.reshape(-1, 2)


@routine
def _clash(one: Mask, other: Mask) -> bool:
    return one != other and one & other != 0


@kernel
def _walk_tilings(
    walk: _Walk, graph: Graph, shapes: Array, images: Array, fits: Array, left: Array, tally: Array
) -> None:
    """Walk on through the tilings, and tally the symmetric ones by their solutions.

    `fits` has a bit for each shape and placement, and `left` one for each depth and placement.
    """
    for _ in range(_STEPS_AT_ONCE):
        edge = _next_edge(walk)
        if edge < 0:
            return
        shape, is_symmetric, solutions = graph.choice[edge], True, 0
        for depth in range(walk.depth + 1):
            other = _chosen(walk, graph, depth)
            is_symmetric &= not _clash(images[shape], shapes[other])
            is_symmetric &= not _clash(images[other], shapes[shape])
        for word in range(fits.shape[1] if is_symmetric else 0):
            left[walk.depth + 1, word] = left[walk.depth, word] & fits[shape, word]
            solutions += count(left[walk.depth + 1, word])
        if is_symmetric and walk.depth + 1 < graph.depth:
            _descend(walk, graph, edge)
        elif is_symmetric:
            tally[solutions] += 1


@cache
def _shape_tables(size: int, stars: int, turn: int) -> tuple[Array, Array, Array]:
    shapes, placements = polyominoes(size), placement_masks(size, stars)
    images = masks_of(np.array([orientations(grid)[turn] for grid in grids_of(shapes, size)]))
    fits = np.zeros((len(shapes), len(placements) // 64 * 64 + 64), bool)
    for at, placement in enumerate(placements):
        fits[:, at] = grids_of(shapes & placement, size).sum((1, 2)) == stars
    return shapes, images, np.packbits(fits, 1).view(np.int64)


def tally_tilings(
    size: int, stars: int, turn: int, share: tuple[int, int], deadline: Deadline
) -> Array:
    """Tally the symmetric layouts of equal regions by their number of solutions.

    A layout counts if it equals its orientation number `turn`. The work is divided by the first
    region: a `share` of (0, 4) is the first of four parts.
    """
    graph, tables = layout_graph(size, True, deadline), _shape_tables(size, stars, turn)
    walk, (part, parts) = _Walk(), share
    walk.edge[0], walk.end[0] = (graph.first[1] * at // parts for at in (part, part + 1))
    left = np.full((size + 1, tables[2].shape[1]), -1)
    tally = np.zeros(len(placement_masks(size, stars)) + 1, np.int64)
    while walk.depth >= 0:
        deadline.check()
        _walk_tilings(walk, graph, *tables, left, tally)
    return tally


def tally_joins(size: int, stars: int, turn: int, deadline: Deadline) -> Array:
    """Tally the symmetric layouts as `tally_tilings` does, for regions of any size, in one part."""
    graph, placements = layout_graph(size, False, deadline), placement_masks(size, stars)
    walk, twins, bits = _Walk(), _twins(size, turn), places(size).ravel()
    walk.end[0] = graph.first[1]
    regions, tally = np.zeros(size, np.int64), np.zeros(len(placements) + 1, np.int64)
    while walk.depth >= 0:
        deadline.check()
        _walk_joins(walk, graph, twins, bits, placements, regions, tally)
    return tally
