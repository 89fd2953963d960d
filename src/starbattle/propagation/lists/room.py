"""Room in units, strips and pairs of regions, and what a lack of it forces.

With the classic spacing, a line or a strip has a closed form, and most other patches fit in masks.
On large boards, both are some hundred times quicker than the search that serves any spacing.
"""

from starbattle.compiled.bits import each, widened
from starbattle.compiled.jit import routine
from starbattle.propagation import room as masks
from starbattle.propagation.board import INSIDE, SIDE
from starbattle.propagation.lists.board import (
    argue,
    cells_in,
    cite,
    contradict,
    find_empty,
    find_star,
    home,
    is_counted,
    is_needy,
    is_open,
    is_stale,
    is_unclaimed,
)
from starbattle.propagation.lists.packing import clear, include, keep_room_by_search, search_room
from starbattle.propagation.lists.state import LINES, Lists

_UP, _RIGHT, _DOWN, _LEFT = range(4)
"""The first moves of the classic spacing."""
_NO_PART, _FIXED, _BETWEEN, _SECOND = range(4)
"""An odd run of positions has one fullest packing, whose stars are fixed, with the other positions
between them. An even run falls into pairs, each of which ends in its second position."""


@routine
def _offset(place: int, origin: int, side: int, is_joined: int) -> int:
    """How far a line is from another, by the shorter way if the edges are joined."""
    return (place - origin + side // 2) % side - side // 2 if is_joined else place - origin


@routine
def _frame(board: Lists) -> bool:
    """Copy the patch into its window, with a margin. False if that cannot hold it."""
    patch, window = board.patch, board.patch.window
    if not (board.is_king and patch.size):
        return False
    origin, top, bottom, left, right = board.cell[patch.cells[0]], 0, 0, 0, 0
    for place in range(patch.size):
        state = board.cell[patch.cells[place]]
        row = patch.taken[place] = _offset(state.row, origin.row, board.height, board.joins[0])
        column = _offset(state.column, origin.column, board.width, board.joins[1])
        patch.packing[place] = column
        top, bottom, left, right = (
            min(top, row),
            max(bottom, row),
            min(left, column),
            max(right, column),
        )
    if bottom - top + 3 > min(SIDE, board.height if board.joins[0] else SIDE):
        return False
    if right - left + 3 > min(SIDE, board.width if board.joins[1] else SIDE):
        return False
    for row in range(window.top, window.bottom + 1):
        window.rows[row] = 0
    for place in range(patch.size):
        window.rows[patch.taken[place] - top + 1] |= 2 << patch.packing[place] - left
    window.top, window.bottom = 1, bottom - top + 1
    patch.top, patch.left = origin.row + top - 1, origin.column + left - 1
    return True


@routine
def _framed_cell(board: Lists, row: int, column: int) -> int:
    """The cell at a place in the window. Off the board, it is one which is never open."""
    row, column = row + board.patch.top, column + board.patch.left
    row = row % board.height if board.joins[0] else row
    column = column % board.width if board.joins[1] else column
    is_on_board = 0 <= row < board.height and 0 <= column < board.width
    return row * board.width + column if is_on_board else board.height * board.width


@routine
def room(board: Lists, goal: int) -> int:
    """Count the stars that fit in the patch, up to `goal`."""
    fitting = (
        masks.room(board.patch.window, goal) if _frame(board) else search_room(board, goal, goal)
    )
    return min(goal, fitting)


@routine
def keep_room(board: Lists, need: int) -> None:
    """Find what follows from the patch taking at least `need` more stars."""
    if not _frame(board):
        return keep_room_by_search(board, need)
    window = board.patch.window
    spare = masks.room(window, need) - need
    if spare < 0:
        contradict(board)
    if board.is_checking or not 0 <= spare < masks.MOST_DISPLACED:
        return None
    for row in range(window.bottom + 2):
        near, window.empty[row] = window.rows[row - 1] | window.rows[row] | window.rows[row + 1], 0
        for column in each(widened(near)):
            window.empty[row] |= is_unclaimed(board, _framed_cell(board, row, column)) << column
    masks.force(window, need, spare)
    board.work += need * need * (masks.MOST_DISPLACED - spare)
    for row in range(window.bottom + 2):
        for column in each(window.stars[row]):
            find_star(board, _framed_cell(board, row, column))
    for row in range(window.bottom + 2):
        for column in each(window.empty[row]):
            find_empty(board, _framed_cell(board, row, column))
    return None


@routine
def _part_runs(board: Lists, one: int, other: int, is_joined: int) -> int:
    """Note the part that each position along a strip has in a fullest packing, and return the stars
    of that; -1 if the open positions go nearly all the way round."""
    firsts, seconds = cells_in(board, one), cells_in(board, other)
    size, start, length, stars = len(firsts), 0, 0, 0
    parts = board.patch.witness[:size]
    while is_joined and board.is_open[firsts[start - 1]] | board.is_open[seconds[start - 1]]:
        if start == size - 1:
            return -1
        start += 1
    for place in range(start - size, start + 1):
        if place < start and board.is_open[firsts[place]] | board.is_open[seconds[place]]:
            length += 1
            continue
        if is_joined and length == size - 1:  # One star could touch both ends of this run.
            return -1
        if place < start:
            parts[place] = _NO_PART
        for step in range(length):
            odd, even = (_BETWEEN, _FIXED) if length % 2 else (_SECOND, _NO_PART)
            parts[place - length + step] = odd if step % 2 else even
        stars, length = stars + (length + 1) // 2, 0
    return stars


@routine
def _force_side(board: Lists, own: int, facing: int, beyond: int, spare: int, first: int) -> None:
    """Find what follows in one line of a strip, and `beyond` it, as `tight_lines` does."""
    cells, others = cells_in(board, own), cells_in(board, facing)
    parts, alone = board.patch.witness[: len(cells)], 0
    for place in range(first, len(cells)):
        # The bits of `alone` are the latest positions at which the facing line is closed.
        alone = (alone << 1 | (own == facing or not is_open(board, others[place]))) & 7
        part = parts[place]
        if spare:
            if alone == 7 and part == parts[place - 2] == _FIXED:
                find_empty(board, board.cell[cells[place - 1]].neighbours[beyond])
        elif part == _BETWEEN:
            find_empty(board, cells[place])
        elif part == _FIXED and alone & 1:
            find_star(board, cells[place])
        elif part == _SECOND and alone & 3 == 3:
            find_empty(board, board.cell[cells[place - 1]].neighbours[beyond])
            find_empty(board, board.cell[cells[place]].neighbours[beyond])


@routine
def _keep_room_along(board: Lists, one: int, other: int, need: int) -> None:
    """Keep room in a line, which is then given twice, or in a strip of two."""
    is_row = one < board.first[1]
    is_joined = board.joins[int(is_row)]
    stars = _part_runs(board, one, other, is_joined) if board.is_king else -1
    board.work += 1 + board.width // 8
    if stars < 0:
        clear(board)
        for place, cell in enumerate(cells_in(board, one)):
            include(board, cell)
            if one != other:
                include(board, cells_in(board, other)[place])
        keep_room_by_search(board, need)
    elif stars < need:
        contradict(board)
    elif stars < need + 2 and not board.is_checking:  # One star displaces two at most.
        _force_side(board, one, other, _UP if is_row else _LEFT, stars - need, -2 * is_joined)
        _force_side(board, other, one, _DOWN if is_row else _RIGHT, stars - need, -2 * is_joined)


@routine
def _in_units(board: Lists, first: int, stop: int) -> None:
    for unit in range(first, stop):
        if is_stale(board, unit) and is_needy(board, unit):
            need = board.units[unit].need
            argue(board, need, INSIDE, 0)
            cite(board, unit, True)
            if unit < board.first[LINES]:
                _keep_room_along(board, unit, unit, need)
            elif not board.is_king or board.units[unit].left < 4 * (need + masks.MOST_DISPLACED):
                clear(board)
                for cell in cells_in(board, unit):
                    include(board, cell)
                keep_room(board, need)


@routine
def _diagonals(board: Lists) -> int:
    """The number of the first unit after the diagonals, which follow the families."""
    return int(board.first[board.families] + board.diagonals)


@routine
def sweep_lines(board: Lists) -> None:
    _in_units(board, 0, board.first[LINES])
    _in_units(board, board.first[board.families], _diagonals(board))


@routine
def sweep_regions(board: Lists) -> None:
    _in_units(board, board.first[LINES], board.first[board.families])
    _in_units(board, _diagonals(board), board.unit_count)


@routine
def _argue_pair(board: Lists, one: int, other: int) -> bool:
    """Start on the reason that two units share. Returns False if there is nothing new to find."""
    need = board.units[one].need + board.units[other].need
    if need <= 0 or not (is_counted(board, one) and is_counted(board, other)):
        return False
    if not (is_stale(board, one) or is_stale(board, other)):
        return False
    argue(board, need, INSIDE, 0)
    cite(board, min(one, other), True)
    cite(board, max(one, other), True)
    return True


@routine
def sweep_strips(board: Lists) -> None:
    """Keep room in every two adjacent lines, across a joined edge too."""
    for axis in range(LINES if board.degree else 0):
        first, stop = board.first[axis], board.first[axis + 1]
        for line in range(first, stop - 1 + board.joins[axis]):
            other = line + 1 if line + 1 < stop else first
            if _argue_pair(board, line, other):
                _keep_room_along(board, line, other, board.reason.stars)


@routine
def _include_both(board: Lists, one: int, other: int) -> None:
    """Make the patch the cells of two regions, in reading order."""
    clear(board)
    others, place = cells_in(board, other), 0
    for cell in cells_in(board, one):
        while place < len(others) and others[place] < cell:
            include(board, others[place])
            place += 1
        include(board, cell)
    for cell in others[place:]:
        include(board, cell)


@routine
def sweep_pairs_of_regions(board: Lists) -> None:
    """Keep room in every two regions of one board whose open cells are neighbours."""
    for family in range(LINES, board.families):
        for region in range(board.first[family], board.first[family + 1]):
            board.turn += 1
            for cell in cells_in(board, region):
                for near in board.cell[cell].neighbours[: board.degree]:
                    if is_open(board, cell) and is_open(board, near):
                        other = home(board, near, family)
                        if other < region and board.nodes[other].seen != board.turn:
                            board.nodes[other].seen = board.turn
                            if _argue_pair(board, region, other):
                                _include_both(board, region, other)
                                keep_room(board, board.reason.stars)
