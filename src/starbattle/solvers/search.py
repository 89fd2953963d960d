"""Backtracking: run the propagators, then split on one cell, trying first a star and then none."""

from typing import Annotated

import numpy as np

from starbattle.compiled.bits import count, each, widened
from starbattle.compiled.jit import by_struct, kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.propagation.board import CHUNK, COLUMN, REGION, ROW, SIDE, Board
from starbattle.propagation.boards import AnyBoard, decide, is_open, rewind
from starbattle.propagation.engine import settle_board
from starbattle.propagation.lists.board import is_counted
from starbattle.propagation.lists.state import CELLS, Lists
from starbattle.solvers.symmetry import ASYMMETRIC, twin

FOUND, EXHAUSTED, PAUSED = range(3)
"""Why a search has returned. A paused one goes on when it is called again."""

_INVERSE_SQUARE = 2**24 // np.maximum(np.arange(CELLS + 1), 1) ** 2


class SearchState(Struct):
    propagators: int
    symmetry: int
    """Only solutions with this symmetry are wanted. The regions must not break it."""
    height: int
    width: int

    branches: int
    conflicts: int
    solutions: int
    retreating: int
    depth: int
    conflicts_in: Annotated[Array, int, (3, SIDE)]
    """How many contradictions each row, column and region has had a part in."""


@routine
def _blame_on_masks(board: Board, search: SearchState) -> None:
    why = board.contradiction
    for unit in range(board.size):
        search.conflicts_in[why.axis, unit] += why.lines >> unit & 1
        search.conflicts_in[REGION, unit] += why.regions >> unit & 1


@routine
def _most_urgent_on_masks(board: Board, search: SearchState) -> int:
    """Choose the cell to split on.

    It prefers a cell whose units have been in many contradictions and have few open cells, and
    where a star would clear many neighbours.
    """
    best = best_urgency = -1
    for row in range(board.size):
        for column in each(board.open[ROW, row]):
            region = board.region_of[row, column]
            units = (
                (search.conflicts_in[ROW, row], count(board.open[ROW, row])),
                (search.conflicts_in[COLUMN, column], count(board.open[COLUMN, column])),
                (search.conflicts_in[REGION, region], board.left[region]),
            )
            urgency = 0
            for conflicts_in, freedom in units:
                urgency += (conflicts_in + 1) * _INVERSE_SQUARE[freedom]
            cleared = 2
            for near in range(row - 1, row + 2):
                cleared += count(board.open[ROW, near] & widened(1 << column))
            if urgency * cleared > best_urgency:
                best, best_urgency = row * board.size + column, urgency * cleared
            board.work += 1
    return best


@routine
def _most_urgent_in_lists(board: Lists, search: SearchState) -> int:
    """Choose the cell to split on, for the same reasons."""
    best = best_urgency = -1
    for cell in range(board.height * board.width):
        state = board.cell[cell]
        if board.is_open[cell]:
            urgency, cleared = 0, 3
            for unit in board.homes[state.start : state.stop]:
                if is_counted(board, unit):
                    own = board.units[unit]
                    urgency += (own.conflicts + 1) * _INVERSE_SQUARE[own.left]
            for near in state.neighbours[: board.degree]:
                cleared += board.is_open[near]
            if urgency * cleared > best_urgency:
                best, best_urgency = cell, urgency * cleared
            board.work += 1
    return best


@routine
def _first_in_order(board: AnyBoard, order: Array) -> int:
    for cell in order:
        if is_open(board, cell):
            return int(cell)
    return -1


@routine
def _take_half(board: AnyBoard, search: SearchState, cell: int, is_star: bool) -> bool:
    """Decide a cell and its mirror image alike. Returns False if that is impossible."""
    decide(board, cell, is_star)
    if search.symmetry == ASYMMETRIC:
        return True
    row, column = divmod(cell, search.width)
    row, column = twin(search.symmetry, search.height, search.width, row, column)
    image = row * search.width + column
    if is_open(board, image):
        decide(board, image, is_star)
        return True
    return not is_star or image == cell


@routine
def _blamed_already(board: Lists, search: SearchState) -> None:
    """A board of lists counts each unit's contradictions by itself."""


_blame = by_struct({Board: _blame_on_masks, Lists: _blamed_already})
_most_urgent = by_struct({Board: _most_urgent_on_masks, Lists: _most_urgent_in_lists})


@kernel
def next_solution(
    board: AnyBoard, search: SearchState, order: Array, splits: Array, solutions: int, branches: int
) -> int:
    """Search until the board holds solution number `solutions`.

    It pauses when the search has made `branches` branches in all, or after a `CHUNK` of work.

    With an `order`, it splits on the first open cell in that. `splits` holds those whose second
    half is still to come: how many facts preceded each, and its cell.
    """
    stop = board.work + CHUNK
    while search.branches < branches and board.work < stop:
        if search.retreating:
            if not search.depth:
                return EXHAUSTED
            search.depth -= 1
            rewind(board, splits[search.depth, 0], 0)
            search.retreating = not _take_half(board, search, splits[search.depth, 1], False)
        elif not settle_board(board, search.propagators):
            search.conflicts += 1
            search.retreating = True
            _blame(board, search)
        elif board.committed == board.cells:
            search.solutions += 1
            search.retreating = True
            if search.solutions >= solutions:
                return FOUND
        else:
            cell = _first_in_order(board, order) if len(order) else _most_urgent(board, search)
            splits[search.depth, 0], splits[search.depth, 1] = board.committed, cell
            search.depth += 1
            search.branches += 1
            search.retreating = not _take_half(board, search, cell, True)
    return PAUSED
