"""Single moves for callers that judge a layout themselves: any move, or one that ends a rival."""

from starbattle.kernels.chance import ONE, below, tolerance
from starbattle.kernels.jit import kernel, routine
from starbattle.kernels.layout import LONGEST, Layout, undo
from starbattle.kernels.moves import give_away, nearby
from starbattle.kernels.struct import Array

_TRIES = 4096


@routine
def _strain(layout: Layout, tension: int, greed: int) -> int:
    return tension * layout.border - greed * layout.squares // layout.size


@routine
def _move(
    layout: Layout, row: int, column: int, longest: int, weights: tuple[int, int], slack: int
) -> bool:
    """Give a cell away, unless that adds much more strain than `slack`."""
    ceiling = _strain(layout, *weights) + tolerance(layout.stream, ONE) + slack
    if give_away(layout, row, column, longest) and _strain(layout, *weights) <= ceiling:
        return True
    undo(layout)
    return False


@kernel
def nudge(layout: Layout, tension: int, greed: int) -> bool:
    """Make one random move. `greed` favours cells going from small regions to large ones."""
    for _ in range(_TRIES):
        row, column = below(layout.stream, layout.size), below(layout.stream, layout.size)
        if _move(layout, row, column, 1, (tension, greed), 0):
            return True
    return False


@kernel
def evict(layout: Layout, cells: Array, tension: int, greed: int) -> bool:
    """Move one of these starless cells to another region.

    The longer none will go, the longer the corridors, and the more nearby borders are stirred.
    """
    for attempt in range(_TRIES):
        patience = attempt // (8 * len(cells))
        chosen = below(layout.stream, len(cells))
        row, column = cells[chosen, 0], cells[chosen, 1]
        if _move(layout, row, column, min(1 + patience, LONGEST), (tension, greed), patience * ONE):
            return True
        if patience > 3:
            row, column = nearby(layout, row, column)
            _move(layout, row, column, 1, (tension, greed), 0)
    return False
