"""Rules about one unit, or one strip of two adjacent lines."""

from starbattle.kernels.bits import Mask, alternate, between, count, down, each, mirrored, widened
from starbattle.kernels.board import (
    Board,
    Reason,
    contradict,
    find_empty,
    find_in_region,
    find_stars,
)
from starbattle.kernels.codes import FULL, LINE_ROOM, REGION, REGION_ROOM, ROW, SQUEEZE
from starbattle.kernels.jit import routine
from starbattle.kernels.room import gather, squeeze


@routine
def full_units(board: Board, kind: int, units: Mask) -> None:
    """A unit that has its stars takes no more."""
    for unit in each(units):
        need = board.need[kind, unit]
        if need <= 0:
            if kind == REGION:
                reason = Reason(FULL, ROW, 0, 1 << unit, need, 0)
                if board.left[unit]:
                    find_in_region(board, unit, ROW, -1, reason)
            else:
                reason = Reason(FULL, kind, 1 << unit, 0, need, 0)
                find_empty(board, kind, unit, -1, reason)
            if need < 0:
                contradict(board, reason)


@routine
def tight_regions(board: Board, regions: Mask) -> None:
    """A region must keep room for its stars."""
    for region in each(regions):
        need = board.need[REGION, region]
        if need > 0:
            gather(board, 1 << region, ROW, -1)
            squeeze(board, need, Reason(REGION_ROOM, ROW, 0, 1 << region, need, 0))


@routine
def tight_lines(board: Board, axis: int, firsts: Mask, width: int) -> None:
    """A line (`width` 1) or a strip (`width` 2) must keep room for its stars.

    This is `squeeze`, for shapes whose room has a closed form. Stars in a strip touch exactly when
    their positions along it are equal or adjacent, so a run of open positions holds a star in
    every other one. With no room to spare, an odd run has one packing, and an even run falls into
    pairs of positions with one star each.
    """
    for first in each(firsts):
        last = first + width - 1
        need = board.need[axis, first] + (board.need[axis, last] if width == 2 else 0)
        positions = board.open[axis, first] | board.open[axis, last]
        packing = alternate(positions)
        spare = count(packing) - need
        board.work += 1
        if need <= 0 or spare >= 2:  # One star displaces two at most.
            continue
        reason = Reason(
            LINE_ROOM if width == 1 else SQUEEZE, axis, between(first, last), 0, need, 0
        )
        if spare < 0:
            contradict(board, reason)
            return
        fixed = packing & mirrored(alternate(mirrored(positions)))
        for side in range(2):
            line, beyond, other = (last, last + 1, first) if side else (first, first - 1, last)
            shared = board.open[axis, other] if width == 2 else 0
            only_here = positions & ~shared
            pinned = fixed & only_here
            if spare == 0:
                find_stars(board, axis, line, pinned, reason)
                find_empty(board, axis, line, widened(fixed) & ~fixed, reason)
                pairs = packing & ~fixed & only_here & down(only_here)
                find_empty(board, axis, beyond, pairs | pairs << 1, reason)
            else:
                find_empty(board, axis, beyond, pinned << 1 & down(pinned) & ~shared, reason)
