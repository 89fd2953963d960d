"""Room in one line, or in one strip of two adjacent lines."""

from starbattle.compiled.bits import Mask, alternate, between, count, down, each, mirrored, widened
from starbattle.compiled.jit import routine
from starbattle.propagation.board import Board, Reason, contradict, find_empty, find_stars


@routine
def tight_lines(board: Board, axis: int, firsts: Mask, width: int) -> None:
    """Find what follows from each line (`width` 1) or strip (2) needing room for its stars.

    This is `keep_room`, for shapes whose room has a closed form. Stars in a strip touch just when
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
        reason = Reason(axis, between(first, last), 0, need, 0)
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
