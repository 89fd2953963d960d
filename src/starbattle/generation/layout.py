"""Regions round a solution, which change one cell at a time and always stay connected.

A shift gives one cell to a neighbouring region. A move is a short list of shifts.
"""

from typing import Annotated, NamedTuple

import numpy as np

from starbattle.compiled.chance import Stream
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.rings import RING, is_one_arc
from starbattle.compiled.struct import Array, Struct
from starbattle.propagation.board import CELLS
from starbattle.solvers.symmetry import twin
from starbattle.vocabulary import LARGEST, WORD

LONGEST = 8
"""The most cells in a corridor."""

_REGIONS = CELLS + 1
_PADDED, _WORDS = LARGEST + 4, LARGEST // WORD
_RING_ROWS, _RING_COLUMNS = np.transpose(RING).copy()


class ShapeCosts(NamedTuple):
    """What a layout's shape costs, in 256ths of an open cell."""

    border: int
    """For each side of a cell that is a border."""
    unevenness: int = 0
    """For uneven sizes. Below 0, it favours cells going from small regions to large ones."""
    misfit: int = 0
    """For each star, and each cell, that a region has too many or too few."""
    cramped: int = 0
    """For each region of the least size allowed, and half as much for one with a cell more."""
    starred_end: int = 0
    """For each star in a dead end beyond those that the layout's `most_tell` allows."""


class Shift(Struct):
    row: int
    column: int
    giver: int
    taker: int


class Layout(Struct):
    height: int
    width: int
    joins_rows: int
    joins_columns: int
    """Whether the last row is beside the first, and whether the last column is."""
    regions: int
    is_ordered: int
    """Whether the regions must stay numbered in order of first appearance."""
    family: int
    """Which family these regions are, on a board of lists."""
    symmetry: int
    per_star: int
    """A region has at least this many cells for each of its stars, and at least `smallest`."""
    smallest: int
    largest: int
    most_squares: int
    """The limit on `squares`, which keeps the sizes from growing lopsided."""
    shortest: int
    longest: int
    """The limits on `border`, which make a style."""
    most_tell: int
    """The tell, in per cent, above which stars in dead ends cost. At 0 they are not counted."""
    stream: Stream

    solution: Annotated[Array, int, (_PADDED, _WORDS)]
    """The stars of each row, as a mask in several words."""
    region_of: Annotated[Array, int, (_PADDED, _PADDED)]
    """The region of each cell; -1 if it is blocked or outside the board."""
    pinned: Annotated[Array, np.int8, (_PADDED, _PADDED)]
    """Whether each cell stays where it is."""
    unswapped: Annotated[Array, np.int8, (_PADDED, _PADDED)]
    """Whether no swap may give each cell a star, or take one from it."""
    finished: Annotated[Array, np.int8, _REGIONS]
    """Whether each region takes no more cells. No limit on shape is about such a one."""
    partner: Annotated[Array, int, _REGIONS]
    """The region that the symmetry maps each region onto."""
    cells: Annotated[Array, np.int32, _REGIONS]
    held: Annotated[Array, np.int32, _REGIONS]
    quota: Annotated[Array, np.int32, _REGIONS]
    """How many cells and stars each region has, and how many stars it should have."""

    border: int
    """The length of the borders that can move."""
    squares: int
    """The sum of the squares of the regions' sizes."""
    misfit: int
    """By how many cells the regions are too small or too large, in all."""
    cramped: int
    """See `ShapeCosts.cramped`; in halves."""
    imbalance: int
    """The sum of the squares of the stars that each region has too many or too few."""
    surplus_ends: int
    """How many more stars are in dead ends than `most_tell` allows. That goes by the dead ends that
    `measure` last counted, so that no move gains by making a useless one."""

    proposed: int
    accepted: int
    """The moves that annealing has tried, and those that it has kept."""
    shifted: int
    shifts: Annotated[Array, Shift, 4 * LONGEST]
    path: Annotated[Array, int, (LONGEST, 2)]


@routine
def wrapped(layout: Layout, row: int, column: int) -> tuple[int, int]:
    """Bring a cell that lies just over a joined edge back onto the board."""
    if layout.joins_columns:
        column += layout.width * ((column < 0) - (column >= layout.width))
        row += layout.joins_rows * layout.height * ((row < 0) - (row >= layout.height))
    return row, column


@routine
def beside(layout: Layout, row: int, column: int, direction: int) -> tuple[int, int]:
    """The next cell up, right, down or left."""
    return wrapped(layout, row + _RING_ROWS[2 * direction], column + _RING_COLUMNS[2 * direction])


@routine
def is_star(layout: Layout, row: int, column: int) -> int:
    return int(layout.solution[row, column // WORD] >> column % WORD & 1)


@routine
def flip_star(layout: Layout, row: int, column: int) -> None:
    layout.solution[row, column // WORD] ^= 1 << column % WORD


@routine
def can_grow(layout: Layout, region: int) -> bool:
    return region >= 0 and not layout.finished[region]


@routine
def _sides(layout: Layout, row: int, column: int, region: int) -> int:
    """How many sides the cell shares with a region."""
    sides = 0
    for direction in range(4):
        sides += layout.region_of[beside(layout, row, column, direction)] == region
    return sides


@routine
def _holds_together(layout: Layout, row: int, column: int, region: int) -> bool:
    """Whether a cell's neighbours in a region are joined up round it, so that it can leave."""
    ring = 0
    for place in range(len(RING)):
        near = wrapped(layout, row + _RING_ROWS[place], column + _RING_COLUMNS[place])
        ring |= (layout.region_of[near] == region) << place
    return is_one_arc(ring)


@routine
def closes_a_ring(layout: Layout, row: int, column: int, taker: int) -> bool:
    """Whether a region might go all the way round a joined board, which makes a dull stripe."""
    return bool(layout.joins_columns) and not _holds_together(layout, row, column, taker)


@routine
def _weigh(layout: Layout, region: int, sign: int) -> None:
    cells = layout.cells[region]
    smallest = max(layout.smallest, layout.per_star * layout.quota[region])
    layout.squares += sign * cells * cells
    layout.misfit += sign * (max(0, smallest - cells) + max(0, cells - layout.largest))
    layout.cramped += sign * max(0, smallest + 2 - cells)
    layout.imbalance += sign * (layout.held[region] - layout.quota[region]) ** 2


@routine
def is_dead_end(layout: Layout, row: int, column: int) -> bool:
    region = layout.region_of[row, column]
    return region >= 0 and _sides(layout, row, column, region) == 1


@routine
def _starred_ends(layout: Layout, row: int, column: int) -> int:
    """Count the stars in dead ends, in this cell and at its sides."""
    ends = 0
    for direction in range(5):
        cell = beside(layout, row, column, direction) if direction < 4 else (row, column)
        if is_star(layout, cell[0], cell[1]):
            ends += is_dead_end(layout, cell[0], cell[1])
    return ends


@routine
def _assign(layout: Layout, row: int, column: int, taker: int) -> None:
    giver = layout.region_of[row, column]
    for region, step in ((giver, -1), (taker, 1)):
        _weigh(layout, region, -1)
        layout.cells[region] += step
        layout.held[region] += step if is_star(layout, row, column) else 0
        layout.border -= step * _sides(layout, row, column, region)
        _weigh(layout, region, 1)
    if layout.most_tell:
        layout.surplus_ends -= _starred_ends(layout, row, column)
        layout.region_of[row, column] = taker
        layout.surplus_ends += _starred_ends(layout, row, column)
    layout.region_of[row, column] = taker


@routine
def _surplus_ends(layout: Layout) -> int:
    ends = stars = starred = 0
    for row in range(layout.height):
        for column in range(layout.width):
            is_end, star = is_dead_end(layout, row, column), is_star(layout, row, column)
            ends, stars, starred = ends + is_end, stars + star, starred + star * is_end
    return starred - layout.most_tell * ends * stars // (100 * layout.height * layout.width)


@kernel
def measure(layout: Layout) -> None:
    """Work out every total from `region_of`."""
    layout.border = layout.squares = layout.misfit = layout.imbalance = 0
    layout.cramped = layout.shifted = 0
    layout.surplus_ends = _surplus_ends(layout) if layout.most_tell else 0
    for region in range(layout.regions):
        layout.cells[region] = layout.held[region] = 0
    for row in range(layout.height):
        for column in range(layout.width):
            region = layout.region_of[row, column]
            if region < 0:
                continue
            layout.cells[region] += 1
            layout.held[region] += is_star(layout, row, column)
            for direction in 0, 3:
                other = layout.region_of[beside(layout, row, column, direction)]
                is_border = other != region and can_grow(layout, other)
                layout.border += is_border and can_grow(layout, region)
    for region in range(layout.regions):
        if can_grow(layout, region):
            _weigh(layout, region, 1)


@routine
def excess(layout: Layout) -> int:
    """How far the sizes and the borders are beyond their limits; 0 if they are within them."""
    lopsided = -(-max(0, layout.squares - layout.most_squares) // layout.regions)
    styled = max(0, layout.shortest - layout.border, layout.border - layout.longest)
    return layout.misfit + lopsided + styled


@routine
def shape_cost(layout: Layout, costs: ShapeCosts) -> int:
    uneven = costs.unevenness * layout.squares
    misfit = costs.misfit * (layout.imbalance + excess(layout)) if costs.misfit else 0
    cramped = costs.cramped * layout.cramped // 2
    ends = costs.starred_end * max(0, layout.surplus_ends)
    return costs.border * layout.border + uneven // layout.regions + misfit + cramped + ends


@routine
def _is_in_order(layout: Layout) -> bool:
    met = 0
    for row in range(layout.height):
        for column in range(layout.width):
            if layout.region_of[row, column] > met:
                return False
            met += layout.region_of[row, column] == met
    return True


@routine
def _shift_one(layout: Layout, row: int, column: int, taker: int) -> bool:
    giver = layout.region_of[row, column]
    if giver < 0 or giver == taker or layout.pinned[row, column]:
        return False
    if not can_grow(layout, taker) or not _holds_together(layout, row, column, giver):
        return False
    if not _sides(layout, row, column, taker):
        return False
    if closes_a_ring(layout, row, column, taker):
        return False
    shift = layout.shifts[layout.shifted]
    shift.row, shift.column, shift.giver, shift.taker = row, column, giver, taker
    layout.shifted += 1
    _assign(layout, row, column, taker)
    return not layout.is_ordered or _is_in_order(layout)


@routine
def shift(layout: Layout, row: int, column: int, taker: int) -> bool:
    """Add a shift, and its mirror image, to the move. After False, call `undo`."""
    if not _shift_one(layout, row, column, taker):
        return False
    twin_row, twin_column = twin(layout.symmetry, layout.height, layout.width, row, column)
    if twin_row == row and twin_column == column:
        return bool(layout.partner[taker] == taker)
    return _shift_one(layout, twin_row, twin_column, layout.partner[taker])


@routine
def undo(layout: Layout) -> None:
    """Take back the move."""
    while layout.shifted:
        layout.shifted -= 1
        last = layout.shifts[layout.shifted]
        _assign(layout, last.row, last.column, last.giver)
