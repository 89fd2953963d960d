"""The walk over layouts: its two moves.

Each move is proposed exactly as often as the move that undoes it. So a walk that makes a move
whenever the result lies in some set of layouts favours no layout of that set.
"""

from typing import Annotated

import numpy as np

from starbattle.compiled.chance import Stream, below
from starbattle.compiled.jit import routine
from starbattle.compiled.rings import RING, is_one_arc
from starbattle.compiled.struct import Array, Struct
from starbattle.solvers.counter import MOST_LABELS
from starbattle.vocabulary import WORD

CELLS, MOST_REGIONS = WORD**2, MOST_LABELS
_RIGHT, _BELOW = 2, 4
_RECUTS_APART, _LOOPS_APART = 6, 16
"""Moves that read much of the board are tried seldom: a recut once in 6N steps, and a flip that
opens or closes a loop once in N²/16 times. These rates mix soonest, at sizes 12 and 64."""


class Walk(Struct):
    """A layout, and the move that is proposed. Cells are numbered in reading order."""

    stream: Stream
    area: int
    side: int
    regions: int
    least: int
    """The fewest cells that a region may have."""
    ring: Annotated[Array, np.int16, (CELLS, len(RING))]
    """The cells round each cell. Off the board, that is cell number `area`."""
    labels: Annotated[Array, np.int16, CELLS + 1]
    """Each cell's region; -1 for cell number `area`."""
    sizes: Annotated[Array, int, MOST_REGIONS + 1]

    moved: int
    cells: Annotated[Array, np.int16, CELLS]
    takers: Annotated[Array, np.int16, CELLS]
    """The move: `moved` cells, and the region that takes each."""

    turn: int
    seen: Annotated[Array, int, CELLS]
    """The last `turn` in which a flood reached each cell."""
    queue: Annotated[Array, np.int16, CELLS]
    contacts: Annotated[Array, np.int16, (MOST_REGIONS + 1) ** 2]
    pairs: Annotated[Array, np.int32, 2 * CELLS]


@routine
def _flood(walk: Walk, start: int, barred: int) -> int:
    """Queue the cells of a region that are joined to one of them, and return how many there are.

    The flood does not step from `start` to `barred`. It stops, and returns 0, if it gets there by
    another way.
    """
    walk.seen[start], walk.queue[0], done, queued = walk.turn, start, 0, 1
    while done < queued:
        cell = walk.queue[done]
        done += 1
        for side in range(0, 8, 2):
            near = walk.ring[cell, side]
            if walk.labels[near] == walk.labels[start] and walk.seen[near] != walk.turn:
                if near != barred:
                    walk.seen[near], walk.queue[queued] = walk.turn, near
                    queued += 1
                elif cell != start:
                    return 0
    return queued


@routine
def _can_spare(walk: Walk, cell: int) -> bool:
    """Whether a cell's region is connected without it."""
    walk.turn += 1
    walk.seen[cell], region, side = walk.turn, walk.labels[cell], 0
    while walk.labels[walk.ring[cell, side]] != region:
        side += 2
    return bool(_flood(walk, walk.ring[cell, side], -1) == walk.sizes[region] - 1)


@routine
def _flip(walk: Walk) -> None:
    """Propose that a cell join one of the regions beside it."""
    cell = below(walk.stream, walk.area)
    giver, options = walk.labels[cell], 0
    if walk.sizes[giver] <= walk.least:
        return
    for side in range(0, 8, 2):
        label = walk.labels[walk.ring[cell, side]]
        is_new = label >= 0 and label != giver
        for earlier in range(options):
            is_new &= walk.takers[earlier] != label
        walk.takers[options] = label
        options += is_new
    if not options:
        return
    taker = walk.takers[below(walk.stream, options) if options > 1 else 0]
    of_giver = of_taker = 0
    for place in range(8):
        label = walk.labels[walk.ring[cell, place]]
        of_giver |= (label == giver) << place
        of_taker |= (label == taker) << place
    # Only a flood can judge a move that opens a loop. A move that closes one must be as rare.
    is_local = is_one_arc(of_giver) and is_one_arc(of_taker)
    is_tried = is_local or not below(walk.stream, walk.area // _LOOPS_APART)
    if is_tried and (is_one_arc(of_giver) or _can_spare(walk, cell)):
        walk.moved, walk.cells[0], walk.takers[0] = 1, cell, taker


@routine
def _pair_with_one_contact(walk: Walk) -> tuple[int, int]:
    """Draw two regions that share just one side of a cell, the lower number first."""
    found, base = 0, walk.regions + 1
    for cell in range(walk.area):
        for side in (_RIGHT, _BELOW):
            one, other = walk.labels[cell], walk.labels[walk.ring[cell, side]]
            pair = min(one, other) * base + max(one, other)
            if other >= 0 and other != one:
                walk.pairs[found] = pair
                found += not walk.contacts[pair]
                walk.contacts[pair] += 1
    single = 0
    for index in range(found):
        pair = walk.pairs[single] = walk.pairs[index]
        single += walk.contacts[pair] == 1
        walk.contacts[pair] = 0
    lower, higher = divmod(walk.pairs[below(walk.stream, single)], base)
    return lower, higher


@routine
def _recut(walk: Walk) -> None:
    """Propose to cut a region where one side holds it together, and to join two that share one.

    The two halves are such a pair, so the same kind of move undoes this one. It changes the sizes
    of regions by many cells at once, which takes flips very long.
    """
    start = below(walk.stream, walk.area)
    beyond, region = walk.ring[start, 2 * below(walk.stream, 4)], walk.labels[start]
    walk.turn += 1
    cut = _flood(walk, start, beyond) if walk.labels[beyond] == region else 0
    if not cut:
        return
    piece = walk.regions
    for cell in walk.queue[:cut]:
        walk.labels[cell] = piece
    kept, merged = _pair_with_one_contact(walk)
    for cell in walk.queue[:cut]:
        walk.labels[cell] = region
    rest = walk.sizes[region] - cut
    if (
        (kept == region and merged == piece)
        or (cut < walk.least and merged != piece)
        or (rest < walk.least and kept != region and merged != region)
    ):
        return
    for cell in range(walk.area):
        label = piece if walk.seen[cell] == walk.turn else walk.labels[cell]
        taker = kept if label == merged else merged if label == piece else label
        if taker != walk.labels[cell]:
            walk.cells[walk.moved], walk.takers[walk.moved] = cell, taker
            walk.moved += 1


@routine
def propose(walk: Walk) -> bool:
    """Draw a move that keeps the regions connected and large enough. False if the draw fails."""
    walk.moved = 0
    if below(walk.stream, walk.side * _RECUTS_APART):
        _flip(walk)
    else:
        _recut(walk)
    return walk.moved > 0


@routine
def propose_layout(walk: Walk, layout: Array) -> None:
    """Propose the move that leads to a given layout."""
    walk.moved = 0
    for cell in range(walk.area):
        if layout[cell] != walk.labels[cell]:
            walk.cells[walk.moved], walk.takers[walk.moved] = cell, layout[cell]
            walk.moved += 1


@routine
def make_move(walk: Walk) -> None:
    for index in range(walk.moved):
        cell, taker = walk.cells[index], walk.takers[index]
        walk.sizes[walk.labels[cell]] -= 1
        walk.sizes[taker] += 1
        walk.labels[cell] = taker
