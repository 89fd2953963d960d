"""Changing the solution that a draft keeps, by letting two stars swap columns.

No deduction depends on which solution is kept, but the cells of its stars are hard to move.
"""

from starbattle.compiled.bits import widened
from starbattle.compiled.chance import below
from starbattle.compiled.jit import by_struct, routine
from starbattle.generation.layout import Layout, flip_star, is_star
from starbattle.generation.moves import nearby
from starbattle.propagation.board import Board
from starbattle.propagation.boards import AnyBoard
from starbattle.propagation.lists.board import is_open, lies_in
from starbattle.propagation.lists.state import Lists
from starbattle.vocabulary import Cell


@routine
def _has_room(layout: Layout, row: int, column: int) -> bool:
    near = layout.solution[row - 1, 0] | layout.solution[row, 0] | layout.solution[row + 1, 0]
    return not near & widened(1 << column)


@routine
def _may_swap_on_masks(board: Board, layout: Layout, one: Cell, other: Cell) -> bool:
    first, second = (one[0], other[1]), (other[0], one[1])
    before = layout.region_of[one], layout.region_of[other]
    after = layout.region_of[first], layout.region_of[second]
    is_fair = before == after or before == (after[1], after[0])
    return is_fair and _has_room(layout, *first) and _has_room(layout, *second)


@routine
def _may_swap_in_lists(board: Lists, layout: Layout, one: Cell, other: Cell) -> bool:
    taken = one[0] * board.width + one[1], other[0] * board.width + other[1]
    put = one[0] * board.width + other[1], other[0] * board.width + one[1]
    for cell in put:
        if not is_open(board, cell) or cell in taken:
            return False
        for near in board.cell[cell].neighbours[: board.degree]:
            if near in put or is_star(layout, near // board.width, near % board.width):
                return False
        if is_star(layout, cell // board.width, cell % board.width):
            return False
    for cell in taken + put:
        for unit in board.homes[board.cell[cell].start : board.cell[cell].stop]:
            gained = lies_in(board, put[0], unit) + lies_in(board, put[1], unit)
            if gained != lies_in(board, taken[0], unit) + lies_in(board, taken[1], unit):
                return False
    return True


_may_swap = by_struct({Board: _may_swap_on_masks, Lists: _may_swap_in_lists})
"""Whether two stars that were taken off the solution may go back in each other's columns."""


@routine
def _a_star(layout: Layout, row: int, column: int, down: int, across: int) -> int:
    """The place of a random star along a row or a column; -1 if it has none."""
    chosen, stars = -1, 0
    for place in range(layout.height if down else layout.width):
        if is_star(layout, row + down * place, column + across * place):
            stars += 1
            chosen = chosen if below(layout.stream, stars) else place
    return chosen


@routine
def swap_stars(board: AnyBoard, layout: Layout, row: int, column: int) -> None:
    """Let this star and one in a line nearby swap columns, if that is another solution."""
    other_row, other_column = nearby(layout, row, column)
    if below(layout.stream, 2):
        other_column = _a_star(layout, other_row, 0, 0, 1)
    else:
        other_row = _a_star(layout, 0, other_column, 1, 0)
    is_barred = layout.unswapped[row, column] | layout.unswapped[other_row, other_column]
    is_barred |= layout.unswapped[row, other_column] | layout.unswapped[other_row, column]
    if row != other_row and min(other_row, other_column) >= 0 and not is_barred:
        flip_star(layout, row, column)
        flip_star(layout, other_row, other_column)
        if _may_swap(board, layout, (row, column), (other_row, other_column)):
            column, other_column = other_column, column
        flip_star(layout, row, column)
        flip_star(layout, other_row, other_column)
