"""The moves that reshape a layout. Each leaves every region connected, with its stars.

A move that returns False may have left some shifts behind: call `undo`.
"""

from starbattle.compiled.bits import each
from starbattle.compiled.chance import ONE, below, tolerance
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.generation.layout import (
    LONGEST,
    Layout,
    ShapeCosts,
    beside,
    excess,
    is_dead_end,
    is_star,
    shape_cost,
    shift,
    undo,
    wrapped,
)
from starbattle.vocabulary import WORD

_BENDS = 0, 0, 1, 3
"""The right angles by which a corridor may turn at each cell, all equally likely."""
_FARTHEST = 32
"""A star to trade for is looked for in this many rows."""
_TRIES = 4096
"""How many moves are drawn before it is given up that any is possible."""


@routine
def nearby(layout: Layout, row: int, column: int) -> tuple[int, int]:
    """A random cell at most two rows and two columns away."""
    row, column = row + below(layout.stream, 5) - 2, column + below(layout.stream, 5) - 2
    row, column = wrapped(layout, row, column)
    return min(max(row, 0), layout.height - 1), min(max(column, 0), layout.width - 1)


@routine
def anywhere(layout: Layout) -> tuple[int, int]:
    return below(layout.stream, layout.height), below(layout.stream, layout.width)


@routine
def near_a_starred_end(layout: Layout) -> tuple[int, int]:
    """A cell near some star of a random row that is in a dead end; if there is none, any cell."""
    row, column = anywhere(layout)
    for step in range(layout.width):
        other = column + step - (layout.width if column + step >= layout.width else 0)
        if is_star(layout, row, other) and is_dead_end(layout, row, other):
            return nearby(layout, row, other)
    return row, column


@routine
def corridor(layout: Layout, row: int, column: int, longest: int) -> bool:
    """Give a starless cell away, together with a random path from it to a border."""
    giver, direction = layout.region_of[row, column], below(layout.stream, 4)
    for length in range(longest):
        if is_star(layout, row, column):
            return False
        layout.path[length, 0], layout.path[length, 1] = row, column
        row, column = beside(layout, row, column, direction)
        taker = layout.region_of[row, column]
        if taker != giver:
            while length >= 0 and shift(
                layout, layout.path[length, 0], layout.path[length, 1], taker
            ):
                length -= 1
            return length < 0
        direction = (direction + _BENDS[below(layout.stream, 4)]) % 4
    return False


@routine
def _give_back(layout: Layout) -> bool:
    """Even out the sizes after one shift, with a starless cell nearby that goes the other way."""
    first = layout.shifts[0]
    for _ in range(8):
        row, column = nearby(layout, first.row, first.column)
        is_other = row != first.row or column != first.column
        if (
            is_other
            and layout.region_of[row, column] == first.taker
            and not is_star(layout, row, column)
        ):
            return shift(layout, row, column, first.giver)
    return False


@routine
def _trade_stars(layout: Layout, row: int, column: int) -> bool:
    """Give a star to a neighbouring region, and take another from it."""
    giver = layout.region_of[row, column]
    taker = layout.region_of[beside(layout, row, column, below(layout.stream, 4))]
    if not shift(layout, row, column, taker):
        return False
    rows = min(layout.height, _FARTHEST)
    start = below(layout.stream, rows)
    for step in range(rows):
        other_row = (row - rows // 2 + (start + step) % rows) % layout.height
        for word in range(-(-layout.width // WORD)):
            for bit in each(layout.solution[other_row, word]):
                other = other_row, word * WORD + bit
                if layout.region_of[other] == taker and other != (row, column):
                    shifted = layout.shifted
                    if shift(layout, other[0], other[1], giver):
                        return not layout.imbalance
                    if layout.shifted > shifted:
                        return False
    return False


@routine
def give_away(layout: Layout, row: int, column: int, longest: int) -> bool:
    """Start a new move, which takes this cell out of its region and keeps the sizes allowed.

    If the borders are too long already, it does not lengthen them.
    """
    layout.shifted, border = 0, layout.border
    if layout.pinned[row, column]:
        return False
    if is_star(layout, row, column):
        is_moved = _trade_stars(layout, row, column)
    else:
        is_moved = corridor(layout, row, column, longest)
        is_moved = is_moved and (not layout.misfit or _give_back(layout))
    if not is_moved or layout.imbalance:  # A cell's mirror image may be a star.
        return False
    return excess(layout) <= max(0, min(border, layout.border) - layout.longest)


@routine
def _move(
    layout: Layout, row: int, column: int, longest: int, costs: ShapeCosts, slack: int
) -> bool:
    """Give a cell away, unless that raises the cost of the shape by much more than `slack`."""
    ceiling = shape_cost(layout, costs) + tolerance(layout.stream, ONE) + slack
    if give_away(layout, row, column, longest) and shape_cost(layout, costs) <= ceiling:
        return True
    undo(layout)
    return False


@kernel
def nudge(layout: Layout, costs: ShapeCosts) -> bool:
    """Make one random move."""
    for _ in range(_TRIES):
        row, column = anywhere(layout)
        if _move(layout, row, column, 1, costs, 0):
            return True
    return False


@kernel
def evict(layout: Layout, cells: Array, costs: ShapeCosts) -> bool:
    """Move one of these starless cells to another region.

    The longer none will go, the longer the corridors, and the more nearby borders are stirred.
    """
    for attempt in range(_TRIES):
        patience = attempt // (8 * len(cells))
        chosen = below(layout.stream, len(cells))
        row, column = cells[chosen, 0], cells[chosen, 1]
        if _move(layout, row, column, min(1 + patience, LONGEST), costs, patience * ONE):
            return True
        if patience > 3:
            row, column = nearby(layout, row, column)
            _move(layout, row, column, 1, costs, 0)
    return False
