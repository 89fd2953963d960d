"""What kernels can do with either kind of board. Cells are numbered in reading order."""

from collections.abc import Callable

from starbattle.compiled.bits import Mask
from starbattle.compiled.jit import by_struct, kernel, routine
from starbattle.propagation import board as masks
from starbattle.propagation.board import ROW, Board
from starbattle.propagation.lists import board as lists
from starbattle.propagation.lists.state import Lists

AnyBoard = Board | Lists


@routine
def _is_open(board: Board, cell: int) -> bool:
    return bool(board.open[ROW, cell // board.size] & 1 << cell % board.size)


@routine
def _decide(board: Board, cell: int, is_star: bool) -> None:
    masks.decide(board, cell // board.size, cell % board.size, is_star)


@routine
def _mask_cell(board: Board, fact: int) -> int:
    return int(board.facts[fact].row * board.size + board.facts[fact].column)


@routine
def _list_cell(board: Lists, fact: int) -> int:
    return int(board.facts[fact].cell)


@routine
def _mask_units(board: Board, fact: int) -> tuple[Mask, Mask, int]:
    found = board.facts[fact]
    return found.lines, found.regions, int(2 * found.form + found.axis)


@routine
def _list_units(board: Lists, fact: int) -> tuple[Mask, Mask, int]:
    return board.facts[fact].needing, board.facts[fact].covering, 0


cell_of: Callable[[AnyBoard, int], int] = by_struct({Board: _mask_cell, Lists: _list_cell})
"""The cell of a fact, which is given by its number."""
reason_of = by_struct({Board: _mask_units, Lists: _list_units})
"""What tells a fact's reason from others of its propagator: two sets of units, and a number."""
forget = by_struct({Board: masks.forget, Lists: lists.forget})
is_open: Callable[[AnyBoard, int], bool] = by_struct({Board: _is_open, Lists: lists.is_open})
decide = by_struct({Board: _decide, Lists: lists.decide})
commit = by_struct({Board: masks.commit, Lists: lists.commit})
rewind = by_struct({Board: masks.rewind, Lists: lists.rewind})


@kernel
def mark(board: AnyBoard, cell: int, is_star: bool) -> bool:
    """Call `decide` from Python. Returns False, and does nothing, if the cell is not open."""
    was_open = is_open(board, cell)
    if was_open:
        decide(board, cell, is_star)
    return was_open


@kernel
def keep(board: AnyBoard, facts: int, stale: int) -> None:
    """Keep only the first `facts` facts, whether they were committed or only found."""
    commit(board)
    rewind(board, facts, stale)
