"""Backtracking: run the propagators, then split on one cell, trying first a star and then none."""

from typing import Annotated

import numpy as np

from starbattle.compiled.bits import count, each, widened
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.deduction.board import (
    CELLS,
    CHUNK,
    COLUMN,
    REGION,
    ROW,
    SIDE,
    Board,
    decide,
    rewind,
)
from starbattle.deduction.engine import settle_board
from starbattle.solvers.symmetry import twin

FOUND, EXHAUSTED, PAUSED = range(3)
"""Why a search has returned. A paused one goes on when it is called again."""

_INVERSE_SQUARE = 2**24 // np.maximum(np.arange(CELLS + 1), 1) ** 2


class SearchState(Struct):
    propagators: int
    symmetry: int
    """Only solutions with this symmetry are wanted. The regions must not break it."""
    ordered: int
    """Whether to split on the first open cell in `order`, and so meet solutions in that order."""
    order: Annotated[Array, int, CELLS]

    branches: int
    conflicts: int
    solutions: int
    retreating: int
    depth: int
    splits: Annotated[Array, int, (CELLS, 2)]
    """The splits whose second half is still to come: how many facts preceded each, and its cell."""
    conflicts_in: Annotated[Array, int, (3, SIDE)]
    """How many contradictions each row, column and region has had a part in."""


@routine
def _blame(board: Board, search: SearchState) -> None:
    why = board.contradiction
    for unit in range(board.size):
        search.conflicts_in[why.axis, unit] += why.lines >> unit & 1
        search.conflicts_in[REGION, unit] += why.regions >> unit & 1


@routine
def _most_urgent(board: Board, search: SearchState) -> int:
    """Choose the cell to split on.

    It prefers a cell whose units have been in many contradictions and have few open cells, and
    where a star would clear many neighbours.

    Released plans depend on this choice, so a better one must be an option of `SearchState`.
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
def _first_in_order(board: Board, search: SearchState) -> int:
    for index in range(board.size * board.size):
        cell = search.order[index]
        if board.open[ROW, cell // board.size] & 1 << cell % board.size:
            return int(cell)
    return -1


@routine
def _take_half(board: Board, search: SearchState, cell: int, is_star: bool) -> bool:
    """Decide a cell and its symmetric twin alike. Returns False if that is impossible."""
    row, column = cell // board.size, cell % board.size
    decide(board, row, column, is_star)
    twin_row, twin_column = twin(search.symmetry, board.size, row, column)
    if board.open[ROW, twin_row] & 1 << twin_column:
        decide(board, twin_row, twin_column, is_star)
        return True
    return not is_star or (twin_row == row and twin_column == column)


@kernel
def next_solution(board: Board, search: SearchState, solutions: int, branches: int) -> int:
    """Search until the board holds solution number `solutions`.

    It pauses when the search has made `branches` branches in all, or after a `CHUNK` of work.
    """
    stop = board.work + CHUNK
    while search.branches < branches and board.work < stop:
        if search.retreating:
            if not search.depth:
                return EXHAUSTED
            search.depth -= 1
            rewind(board, search.splits[search.depth, 0], 0)
            search.retreating = not _take_half(board, search, search.splits[search.depth, 1], False)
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
            cell = _first_in_order(board, search) if search.ordered else _most_urgent(board, search)
            search.splits[search.depth, 0], search.splits[search.depth, 1] = board.committed, cell
            search.depth += 1
            search.branches += 1
            search.retreating = not _take_half(board, search, cell, True)
    return PAUSED
