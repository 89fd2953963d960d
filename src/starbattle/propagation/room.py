"""Room: how many stars fit in a patch of cells without touching, and what a lack of it forces."""

from starbattle.compiled.bits import Mask, count, down, each, first_only, highest, lowest, widened
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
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

MOST_DISPLACED = 4
"""A new star touches at most this many stars of a packing."""
_FEW_FORKS, _MOST_FORKS, _UNKNOWN = 12, 50_000, -1
"""After a few forks, the patch is thinned first. After the most, it is taken to have plenty of
room. That is sound, and only regions of some hundreds of cells come near it."""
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
    """
    stars = _pack(patch, patch.rows, goal, _FEW_FORKS)
    if stars == _UNKNOWN:
        _thin(patch)
        stars = _pack(patch, patch.thinned, goal, _MOST_FORKS)
    return goal + MOST_DISPLACED if stars == _UNKNOWN else stars


@routine
def _along(cells: Mask, is_left: bool) -> Mask:
    return down(cells) if is_left else cells << 1


@routine
def _thin(patch: Patch) -> None:
    """Copy the patch to `patch.thinned`, without cells that some fullest packing does without.

    If all of a cell's other neighbours are also neighbours of one of them, a star in that one can
    move to the cell. That peels a compact region of 250 cells down to a few forks, from millions.
    """
    rows, dropped = patch.thinned, 1
    for row in range(patch.top - 1, patch.bottom + 2):
        rows[row] = patch.rows[row]
    while dropped:
        dropped = 0
        for row in range(patch.top, patch.bottom + 1):
            for is_left in False, True:
                column = rows[row - 1] | rows[row] | rows[row + 1]
                inner = _along(rows[row] & ~_along(column, is_left), is_left)
                for near in range(row - 1, row + 2):
                    across = _along(widened(rows[2 * row - near]), is_left) if near != row else 0
                    dropped |= rows[near] & inner & ~across
                    rows[near] &= ~inner | across
            for near in row - 1, row + 1:
                inner = rows[row] & ~widened(rows[2 * row - near])
                dropped |= rows[near] & inner
                rows[near] &= ~inner


@routine
def _pack(patch: Patch, rows: Array, goal: int, most_forks: int) -> int:
    """Search for the `room` in these rows. It is `_UNKNOWN` if the forks run out.

    Take the first cell in reading order. Some fullest packing holds it, or else holds the cell
    below and to its left together with a neighbour on its right; any other packing can trade
    one star for it. So the search forks only at such overhangs, and most shapes have few.
    """
    for row in range(patch.top, patch.bottom + 1):
        patch.seen[row, 1] = -1
    row, best, placed, forks = patch.top, 0, 0, 0
    here, below, chosen = rows[row], rows[row + 1], 0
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
            here, below, chosen = below, rows[row + 1], 0
            continue
        if not forks:
            return best
        if not most_forks:
            return _UNKNOWN
        forks, most_forks = forks - 1, most_forks - 1
        fork = patch.forks[forks]
        row, here, below, chosen, placed = fork[0], fork[1], fork[2], fork[3], fork[4]


@routine
def _spare_what_fits(patch: Patch, spare: int) -> None:
    """Drop the claims that `patch.packing` refutes. It has `spare` more stars than are needed."""
    for row in range(patch.top - 1, patch.bottom + 2):
        above, here, below = patch.packing[row - 1], patch.packing[row], patch.packing[row + 1]
        near = int(above | here | below)
        flanked, stacked = near << 1 & down(near), widened(above) & widened(below)
        once, twice, more = widened(near), flanked | stacked, flanked & stacked
        # A star inside the patch makes up for one of the stars that it displaces.
        outside = ~int(patch.rows[row])
        costly = once & outside | twice if spare == 0 else twice & outside | more
        patch.empty[row] &= costly if spare < 2 else more if spare < MOST_DISPLACED else 0
        patch.stars[row] &= 0 if spare else here


@routine
def _try_without(patch: Patch, row: int, beside: Mask, around: Mask, star: Mask, need: int) -> None:
    """Look for a packing without the cells `beside` in this row and `around` next to it, which
    has enough stars together with `star`. If there is one, drop the claims that it refutes."""
    above, here, below = patch.rows[row - 1], patch.rows[row], patch.rows[row + 1]
    patch.rows[row - 1] = above & ~around
    patch.rows[row] = here & ~beside
    patch.rows[row + 1] = below & ~around
    spare = room(patch, need - count(star)) + count(star) - need
    patch.rows[row - 1], patch.rows[row], patch.rows[row + 1] = above, here, below
    if spare >= 0:
        patch.packing[row] |= star
        _spare_what_fits(patch, spare)


@routine
def force(patch: Patch, need: int, spare: int) -> None:
    """Work out `patch.stars` and `patch.empty`, just after `room` has found `spare` stars more than
    the `need`. Only the cells that are then in `patch.empty` are tried for that.

    A cell is a star if the stars do not fit without it, and is empty if they do not fit with a star
    there. The neighbours of such stars are left out.
    """
    top, bottom = patch.top, patch.bottom
    for row in top - 2, top - 1, bottom + 1, bottom + 2:
        patch.packing[row] = 0
    for row in range(top - 1, bottom + 2):
        patch.stars[row] = -1
    _spare_what_fits(patch, spare)
    for row in range(top, bottom + 1):
        for column in each(patch.stars[row]):
            if patch.stars[row] >> column & 1:
                _try_without(patch, row, 1 << column, 0, 0, need)
        for near in range(row - 1, row + 2):
            patch.empty[near] &= ~widened(patch.stars[row])
    for row in range(top - 1, bottom + 2):
        for column in each(patch.empty[row]):
            cell = 1 << column
            if patch.empty[row] & cell:
                _try_without(patch, row, widened(cell), widened(cell), cell & patch.rows[row], need)


@routine
def keep_room(board: Board, need: int, reason: Reason) -> None:
    """Find what follows from `board.patch` taking at least `need` more stars."""
    patch = board.patch
    spare = room(patch, need) - need
    if spare < 0:
        contradict(board, reason)
    if board.is_checking or not 0 <= spare < MOST_DISPLACED:
        return
    for row in range(patch.top - 1, patch.bottom + 2):
        patch.empty[row] = board.unclaimed[row]
    force(patch, need, spare)
    board.work += need * need * (MOST_DISPLACED - spare)
    for row in range(patch.top, patch.bottom + 1):
        find_stars(board, ROW, row, patch.stars[row], reason)
    for row in range(patch.top - 1, patch.bottom + 2):
        find_empty(board, ROW, row, patch.empty[row], reason)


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
