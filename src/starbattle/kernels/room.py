"""Room: how many stars fit in a group of cells without touching, and what a lack of it forces."""

from starbattle.kernels.bits import Mask, count, down, each, first_only, highest, lowest, widened
from starbattle.kernels.board import Board, Group, Reason, contradict, find_empty, find_stars
from starbattle.kernels.codes import ROW
from starbattle.kernels.jit import routine


@routine
def gather(board: Board, regions: Mask, axis: int, lines: Mask) -> None:
    """Make `board.group` the open cells of these regions within these rows or columns."""
    group = board.group
    for row in range(group.top, group.bottom + 1):
        group.rows[row] = 0
    used = 0
    rows, columns = (lines, -1) if axis == ROW else (-1, lines)
    for region in each(regions):
        for row in each(board.extent[region] & rows):
            cells = board.open[ROW, row] & board.region_rows[region, row] & columns
            group.rows[row] |= cells
            used |= (cells != 0) << row
    group.top, group.bottom = lowest(used), highest(used)
    board.work += 4


@routine
def room(group: Group, goal: int) -> int:
    """How many stars fit in the group: exact if below `goal`, else the size of `group.packing`.

    Take the first cell in reading order. Some fullest packing holds it, or else holds the cell
    below and to its left together with a neighbour on its right; any other packing can trade
    one star for it. So the search forks only at such overhangs, and most shapes have few.
    """
    for row in range(group.top, group.bottom + 1):
        group.seen[row, 1] = -1
    row, best, placed, forks = group.top, 0, 0, 0
    here, below, chosen = group.rows[row], group.rows[row + 1], 0
    while True:
        while here:
            cell = first_only(here)
            overhang = below & down(cell)
            if overhang and (here | below) & cell << 1:
                fork = group.forks[forks]
                fork[0], fork[1], fork[2] = row, here ^ cell, below & ~(down(overhang) | cell)
                fork[3], fork[4] = chosen, placed
                forks += 1
            chosen |= cell
            placed += 1
            here &= ~(cell | cell << 1)
            below &= ~widened(cell)
        group.packing[row] = chosen
        row += 1
        if row > group.bottom:
            best = max(best, placed)
            if best >= goal:
                return best
        elif placed > group.seen[row, 1] or below & ~group.seen[row, 0]:
            # Otherwise an earlier branch came to this row with as many stars and as many cells.
            group.seen[row, 0], group.seen[row, 1] = below, placed
            here, below, chosen = below, group.rows[row + 1], 0
            continue
        if not forks:
            return best
        forks -= 1
        fork = group.forks[forks]
        row, here, below, chosen, placed = fork[0], fork[1], fork[2], fork[3], fork[4]


@routine
def _fits_without(group: Group, row: int, beside: Mask, around: Mask, goal: int) -> bool:
    """Do `goal` stars fit without the cells `beside` in this row and `around` in the next two?"""
    above, here, below = group.rows[row - 1], group.rows[row], group.rows[row + 1]
    group.rows[row - 1] = above & ~around
    group.rows[row] = here & ~beside
    group.rows[row + 1] = below & ~around
    fits = room(group, goal) >= goal
    group.rows[row - 1], group.rows[row], group.rows[row + 1] = above, here, below
    return fits


@routine
def _suspects(group: Group, row: int, spare: int) -> Mask:
    """The cells of a row where a star would cost the witness packing more than it can spare."""
    above, here, below = group.witness[row - 1], group.witness[row], group.witness[row + 1]
    near = int(above | here | below)
    flanked, stacked = near << 1 & down(near), widened(above) & widened(below)
    once, twice, more = widened(near), flanked | stacked, flanked & stacked
    # A star inside the group makes up for one of the stars that it displaces.
    inside = int(group.rows[row])
    if spare == 0:
        return once & ~inside | twice
    return twice & ~inside | more if spare == 1 else more


@routine
def squeeze(board: Board, need: int, reason: Reason) -> None:
    """Find what follows from `board.group` taking at least `need` more stars.

    A cell is a star if they do not fit without it, and empty if they do not fit with a star there.
    """
    group = board.group
    spare = room(group, need) - need
    if spare < 0:
        contradict(board, reason)
    if spare < 0 or spare >= 4:  # One star displaces four at most.
        return
    for row in range(group.top - 2, group.bottom + 3):
        group.witness[row] = group.packing[row] if group.top <= row <= group.bottom else 0
    if spare == 0:
        for row in range(group.top, group.bottom + 1):
            for column in each(group.witness[row]):
                cell = 1 << column
                board.work += need
                if not _fits_without(group, row, cell, 0, need):
                    find_stars(board, ROW, row, cell, reason)
    for row in range(group.top - 1, group.bottom + 2):
        for column in each(_suspects(group, row, spare) & board.unclaimed[row]):
            cell = 1 << column
            others = need - count(group.rows[row] & cell)
            board.work += need
            if not _fits_without(group, row, widened(cell), widened(cell), others):
                find_empty(board, ROW, row, cell, reason)
