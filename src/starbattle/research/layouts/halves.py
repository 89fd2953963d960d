"""The census of all layouts, by cutting the board along its diagonal.

Regions meet the other half only in the diagonal's cells. So fix which of those cells share a
region, and list the ways to fill one triangle: the other has the same, transposed. Two halves make
a layout if together they connect each region, and have the right number of regions. A placement
solves it if the regions that lack a star in one half are just those that have one in the other.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations_with_replacement, product
from typing import Annotated, NamedTuple

import numpy as np

from starbattle.compiled.bits import count, each, first_only, lowest
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.research.layouts.masks import (
    DOWN,
    flood,
    grids_of,
    mask_of,
    masks_of,
    placement_masks,
)
from starbattle.support.limits import Deadline

Diagonal = tuple[int, ...]
"""The region of each cell of the diagonal, numbered in order of appearance."""

_FAILS = 255
_HALVES_AT_ONCE = 50_000
_BLOCK = 2048


class _Filling(Struct):
    """A search through the upper triangle, which can pause."""

    size: int
    diagonal: int
    crossing: int
    """How many regions have a cell on the diagonal. They come first."""
    free: int
    cells: Annotated[Array, int, 8]
    """The cells of each region."""
    depth: int
    tried: Annotated[Array, int, 32]
    """For each cell in the order of filling: how many regions it has been given to."""


class _Halves(NamedTuple):
    """A group of halves with the same links and the same number of regions off the diagonal."""

    links: tuple[int, ...]
    """For each cell of the diagonal, the first that it is connected to."""
    inner: int
    served: Array
    """For each placement, a mask of the crossing regions that get a star here; or `_FAILS`."""
    times: Array
    """How many halves there are with that row of `served`."""


def diagonals(size: int) -> list[Diagonal]:
    """List the ways to divide the diagonal among regions: one of each pair a half turn swaps."""
    rows = product(range(size), repeat=size)
    return [row for row in rows if row == _in_order(row) <= _in_order(row[::-1])]


def _in_order(labels: Diagonal) -> Diagonal:
    return tuple(map(list(dict.fromkeys(labels)).index, labels))


@routine
def _can_connect(filling: _Filling, region: int) -> bool:
    own = filling.cells[region]
    seed = own & filling.diagonal if region < filling.crossing else first_only(own)
    return not own & ~flood(seed, own | filling.free)


@routine
def _describe(filling: _Filling, placements: Array, half: Array) -> None:
    """Write one half's links, its number of inner regions, and `served` for each placement."""
    regions = 0
    while regions < filling.size and filling.cells[regions]:
        own = filling.cells[regions]
        for cell in each(own & filling.diagonal):
            half[cell // DOWN] = lowest(flood(1 << cell, own) & filling.diagonal) // DOWN
        regions += 1
    half[filling.size] = regions - filling.crossing
    for at in range(len(placements)):
        served = 0
        for region in range(regions):
            stars = count(placements[at] & filling.cells[region])
            if stars > 1 or (region >= filling.crossing and not stars):
                served = _FAILS
            elif region < filling.crossing:
                served |= stars << region
        half[filling.size + 1 + at] = served


@kernel
def _fill(filling: _Filling, order: Array, placements: Array, halves: Array) -> int:
    """Describe the next halves, and return how many. `order` runs away from the diagonal."""
    found = 0
    while filling.depth >= 0 and found < len(halves):
        cell, region = 1 << order[filling.depth], filling.tried[filling.depth]
        if region:
            filling.cells[region - 1] &= ~cell
        if region == filling.size or (region and not filling.cells[region - 1]):
            filling.tried[filling.depth], filling.free = 0, filling.free | cell
            filling.depth -= 1
            continue
        filling.cells[region] |= cell
        filling.tried[filling.depth], filling.free = region + 1, filling.free & ~cell
        is_sound = True
        for other in range(filling.size):
            if filling.cells[other] & (cell | cell >> 1 | cell << DOWN):
                is_sound = is_sound and _can_connect(filling, other)
        if is_sound and filling.free:
            filling.depth += 1
        elif is_sound:
            _describe(filling, placements, halves[found])
            found += 1
    return found


def _halves(diagonal: Diagonal, placements: Array, deadline: Deadline) -> Iterator[_Halves]:
    size, filling = len(diagonal), _Filling()
    triangle = [(row, row + step) for step in range(1, size) for row in range(size - step)]
    order = np.array([row * DOWN + column for row, column in triangle])
    filling.size, filling.crossing, filling.free = size, max(diagonal) + 1, mask_of(triangle)
    for at, region in enumerate(diagonal):
        filling.cells[region] |= mask_of([(at, at)])
    filling.diagonal = int(filling.cells.sum())
    width, seen = size + 1 + len(placements), Counter[bytes]()
    part = np.empty((_HALVES_AT_ONCE, width), np.uint8)
    while filling.depth >= 0:
        deadline.check()
        seen.update(
            part[: _fill(filling, order, placements, part)].view(f"V{width}").ravel().tolist()
        )
    distinct = sorted(seen)
    rows = np.frombuffer(b"".join(distinct), np.uint8).reshape(-1, width)
    times = np.array([seen[half] for half in distinct])
    kinds = rows[:, : size + 1]
    cuts = np.flatnonzero((kinds[1:] != kinds[:-1]).any(1)) + 1
    for same, how_often in zip(np.split(rows, cuts), np.split(times, cuts), strict=True):
        *links, inner = same[0, : size + 1].tolist()
        yield _Halves(tuple(links), inner, same[:, size + 1 :].copy(), how_often)


def _connected_parts(one: tuple[int, ...], other: tuple[int, ...]) -> int:
    parts = one
    for cell, first in enumerate(other):
        parts = tuple(parts[first] if part == parts[cell] else part for part in parts)
    return len(set(parts))


@kernel
def _match(
    served: Array, times: Array, lacking: Array, lower_times: Array, solutions: Array, tally: Array
) -> None:
    """Pair each upper half with each lower one, and tally the pairs by their solutions.

    The tally has 4 rows, so that one addition need not wait for the one before.
    """
    for upper in range(len(served)):
        for lower in range(len(lower_times)):
            solutions[lower] = 0
        for placement in range(len(lacking)):
            regions, row = served[upper, placement], lacking[placement]
            for lower in range(len(lower_times) if regions != _FAILS else 0):
                solutions[lower] += row[lower] == regions
        weight = times[upper]
        for lower in range(len(lower_times)):
            tally[lower & 3, solutions[lower]] += weight * lower_times[lower]


def tally_halves(diagonal: Diagonal, stars: int, deadline: Deadline) -> Array:
    """How many layouts with this diagonal, or its reverse, have each number of solutions."""
    size, crossing = len(diagonal), max(diagonal) + 1
    placements = placement_masks(size, stars)  # On boards this small, only one star has any.
    grids = grids_of(placements, size)
    transposed = np.searchsorted(placements, masks_of(grids.transpose(0, 2, 1)))
    on_diagonal = grids.diagonal(0, 1, 2) @ (1 << np.array(diagonal))
    flip = ((1 << crossing) - 1 ^ on_diagonal).astype(np.uint8)
    tally, solutions = np.zeros((4, len(placements) + 1), np.int64), np.empty(_BLOCK, np.uint8)
    for upper, lower in combinations_with_replacement(_halves(diagonal, placements, deadline), 2):
        is_whole = upper.inner + crossing + lower.inner == size
        if is_whole and _connected_parts(upper.links, lower.links) == crossing:
            times = upper.times * (1 if upper is lower else 2)
            for start in range(0, len(lower.times), _BLOCK):
                below = lower.served[start : start + _BLOCK, transposed]
                lacking = np.where(below == _FAILS, below, below ^ flip).T.copy()
                for at in range(0, len(times), 4 * _BLOCK):
                    deadline.check()
                    some, others = slice(at, at + 4 * _BLOCK), lower.times[start : start + _BLOCK]
                    _match(upper.served[some], times[some], lacking, others, solutions, tally)
    total: Array = tally.sum(0) * (1 if _in_order(diagonal[::-1]) == diagonal else 2)
    return total
