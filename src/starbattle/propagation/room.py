"""Room: how many stars fit in a patch of cells without touching, and what a lack of it forces."""

from starbattle.compiled.bits import Mask, count, down, each, first_only, highest, lowest, widened
from starbattle.compiled.jit import kernel, routine
from starbattle.propagation.board import (
    REGION,
    ROW,
    Board,
    Patch,
    Reason,
    contradict,
    find_empty,
    find_stars,
)

_GATHERING = 4
"""The work that one call of `gather` counts as."""


@routine
def gather(board: Board, regions: Mask, axis: int, lines: Mask) -> None:
    """Make `board.patch` the open cells of these regions within these rows or columns."""
    patch = board.patch
    for row in range(patch.top, patch.bottom + 1):
        patch.rows[row] = 0
    used = 0
    rows, columns = (lines, -1) if axis == ROW else (-1, lines)
    for region in each(regions):
        for row in each(board.extent[region] & rows):
            cells = board.open[ROW, row] & board.region_rows[region, row] & columns
            patch.rows[row] |= cells
            used |= (cells != 0) << row
    patch.top, patch.bottom = lowest(used), highest(used)
    board.work += _GATHERING


@routine
def room(patch: Patch, goal: int) -> int:
    """Count the stars that fit in the patch, stopping once `goal` do.

    A result below `goal` is exact. Otherwise it is the number of stars in `patch.packing`.

    Take the first cell in reading order. Some fullest packing holds it, or else holds the cell
    below and to its left together with a neighbour on its right; any other packing can trade
    one star for it. So the search forks only at such overhangs, and most shapes have few.
    """
    for row in range(patch.top, patch.bottom + 1):
        patch.seen[row, 1] = -1
    row, best, placed, forks = patch.top, 0, 0, 0
    here, below, chosen = patch.rows[row], patch.rows[row + 1], 0
    while True:
        while here:
            cell = first_only(here)
            overhang = below & down(cell)
            if overhang and (here | below) & cell << 1:
                fork = patch.forks[forks]
                fork[0], fork[1], fork[2] = row, here ^ cell, below & ~(down(overhang) | cell)
                fork[3], fork[4] = chosen, placed
                forks += 1
            chosen |= cell
            placed += 1
            here &= ~(cell | cell << 1)
            below &= ~widened(cell)
        patch.packing[row] = chosen
        row += 1
        if row > patch.bottom:
            best = max(best, placed)
            if best >= goal:
                return best
        elif placed > patch.seen[row, 1] or below & ~patch.seen[row, 0]:
            # Otherwise an earlier branch came to this row with as many stars and as many cells.
            patch.seen[row, 0], patch.seen[row, 1] = below, placed
            here, below, chosen = below, patch.rows[row + 1], 0
            continue
        if not forks:
            return best
        forks -= 1
        fork = patch.forks[forks]
        row, here, below, chosen, placed = fork[0], fork[1], fork[2], fork[3], fork[4]


@routine
def _fits_without(patch: Patch, row: int, beside: Mask, around: Mask, goal: int) -> bool:
    """Whether `goal` stars fit without the cells `beside` in this row and `around` next to it."""
    above, here, below = patch.rows[row - 1], patch.rows[row], patch.rows[row + 1]
    patch.rows[row - 1] = above & ~around
    patch.rows[row] = here & ~beside
    patch.rows[row + 1] = below & ~around
    fits = room(patch, goal) >= goal
    patch.rows[row - 1], patch.rows[row], patch.rows[row + 1] = above, here, below
    return fits


@routine
def _suspects(patch: Patch, row: int, spare: int) -> Mask:
    """The cells of a row where a star would cost the witness packing more than it can spare."""
    above, here, below = patch.witness[row - 1], patch.witness[row], patch.witness[row + 1]
    near = int(above | here | below)
    flanked, stacked = near << 1 & down(near), widened(above) & widened(below)
    once, twice, more = widened(near), flanked | stacked, flanked & stacked
    # A star inside the patch makes up for one of the stars that it displaces.
    inside = int(patch.rows[row])
    if spare == 0:
        return once & ~inside | twice
    return twice & ~inside | more if spare == 1 else more


@routine
def keep_room(board: Board, need: int, reason: Reason) -> None:
    """Find what follows from `board.patch` taking at least `need` more stars.

    A cell is a star if the stars do not fit without it, and is empty if they do not fit with a star
    there.
    """
    patch = board.patch
    spare = room(patch, need) - need
    if spare < 0:
        contradict(board, reason)
    if spare < 0 or spare >= 4:  # One star displaces four at most.
        return
    for row in range(patch.top - 2, patch.bottom + 3):
        patch.witness[row] = patch.packing[row] if patch.top <= row <= patch.bottom else 0
    if spare == 0:
        for row in range(patch.top, patch.bottom + 1):
            for column in each(patch.witness[row]):
                cell = 1 << column
                board.work += need
                if not _fits_without(patch, row, cell, 0, need):
                    find_stars(board, ROW, row, cell, reason)
    for row in range(patch.top - 1, patch.bottom + 2):
        for column in each(_suspects(patch, row, spare) & board.unclaimed[row]):
            cell = 1 << column
            others = need - count(patch.rows[row] & cell)
            board.work += need
            if not _fits_without(patch, row, widened(cell), widened(cell), others):
                find_empty(board, ROW, row, cell, reason)


@routine
def capacity(board: Board, region: int, axis: int, lines: Mask) -> int:
    """The most stars that a region can still put in these lines."""
    need = board.need[REGION, region]
    gather(board, 1 << region, axis, lines)
    return min(need, room(board.patch, need))


@kernel
def most_stars(board: Board, region: int, axis: int, lines: Mask) -> int:
    """Call `capacity` from Python."""
    return capacity(board, region, axis, lines)
