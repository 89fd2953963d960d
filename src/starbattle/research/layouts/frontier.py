"""All layouts, cell by cell: each cell joins the one to its left, the one above, both or neither.

What matters for the rest is the frontier, the last cell of each column: which of those cells are
connected; which have a border between them somewhere, and so must never be; and how many regions
lie finished behind it.
"""

from functools import partial
from typing import Annotated

import numpy as np

from starbattle.compiled.bits import each
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.research.layouts.graph import Graph, graph_of
from starbattle.support.limits import Deadline

JOINS_LEFT, JOINS_UP = 1, 2
_NONE, _NEW, _DEAD = -1, 8, -1
_FINISHED, _PAIRS = 24, 27
"""A state has 3 bits for each column, 3 for the finished regions, and 1 for each pair of pieces."""


class _Frontier(Struct):
    piece: Annotated[Array, int, 9]
    """For each column, the connected piece that its last cell is in."""
    apart: Annotated[Array, int, 9]
    """For each piece, a mask of those that it must stay apart from."""
    finished: int
    name: Annotated[Array, int, 9]


@routine
def _unpack(frontier: _Frontier, state: int) -> None:
    for at in range(9):
        frontier.piece[at], frontier.apart[at] = state >> 3 * at & 7, 0
    frontier.finished = state >> _FINISHED & 7
    for one in range(1, 8):
        for other in each(state >> _PAIRS + one * (one - 1) // 2 & (1 << one) - 1):
            _separate(frontier, one, other)


@routine
def _packed(frontier: _Frontier, columns: int) -> tuple[int, int]:
    """Pack the frontier into a state, numbering its pieces from the left.

    Returns the state and the number of pieces.
    """
    state, present, pieces = frontier.finished << _FINISHED, 0, 0
    for column in range(columns):
        piece = frontier.piece[column]
        if not present >> piece & 1:
            for other in each(frontier.apart[piece] & present):
                state |= 1 << _PAIRS + pieces * (pieces - 1) // 2 + frontier.name[other]
            frontier.name[piece], present, pieces = pieces, present | 1 << piece, pieces + 1
        state |= frontier.name[piece] << 3 * column
    return state, pieces


@routine
def _separate(frontier: _Frontier, one: int, other: int) -> None:
    frontier.apart[one] |= 1 << other
    frontier.apart[other] |= 1 << one


@routine
def _next_state(frontier: _Frontier, size: int, row: int, column: int, choice: int) -> int:
    left = frontier.piece[column - 1] if column else _NONE
    up, columns = (frontier.piece[column], size) if row else (_NONE, column + 1)
    own = left if choice & JOINS_LEFT else up if choice & JOINS_UP else _NEW
    for near, joins in (left, choice & JOINS_LEFT), (up, choice & JOINS_UP):
        if near == _NONE:
            if joins:
                return _DEAD
        elif (frontier.apart[own] >> near & 1) if joins else near == own:
            return _DEAD
        elif not joins:
            _separate(frontier, own, near)
    frontier.piece[column], goes_on = own, up == _NONE or choice & JOINS_UP > 0
    for at in range(columns):
        if frontier.piece[at] == up:
            frontier.piece[at], goes_on = own if choice & JOINS_UP else up, True
    for other in each(frontier.apart[up] if choice & JOINS_UP else 0):
        _separate(frontier, own, other)
    frontier.finished += not goes_on
    state, pieces = _packed(frontier, columns)
    if row == column == size - 1:
        return 0 if frontier.finished + pieces == size else _DEAD
    return state if frontier.finished < size else _DEAD


@kernel
def _try_choices(frontier: _Frontier, size: int, cell: int, states: Array, reached: Array) -> None:
    for at in range(len(states)):
        for choice in range(4):
            _unpack(frontier, states[at])
            reached[at, choice] = _next_state(frontier, size, cell // size, cell % size, choice)


def _step(size: int, cell: int, states: Array) -> tuple[Array, Array, Array]:
    reached = np.empty((len(states), 4), np.int64)
    _try_choices(_Frontier(), size, cell, states, reached)
    alive = reached != _DEAD
    return alive.sum(1, np.int8), np.nonzero(alive)[1].astype(np.int8), reached[alive]


def frontier_graph(size: int, deadline: Deadline) -> Graph:
    return graph_of(0, size**2, partial(_step, size), deadline)


@routine
def _leader(leaders: Array, cell: int) -> int:
    while leaders[cell] != cell:
        cell = leaders[cell]
    return cell


@kernel
def _join(size: int, choices: Array, layouts: Array) -> None:
    """Label each cell by the first cell of its region."""
    for at, leaders in enumerate(layouts):
        for cell, choice in enumerate(choices[at]):
            left = _leader(leaders, cell - 1) if choice & JOINS_LEFT else cell
            up = _leader(leaders, cell - size) if choice & JOINS_UP else cell
            leaders[cell] = leaders[left] = leaders[up] = min(left, up)
        for cell, leader in enumerate(leaders):
            leaders[cell] = leaders[leader]


def joined_regions(size: int, choices: Array) -> Array:
    """Turn rows of choices into rows of labels."""
    layouts = np.empty(choices.shape, np.int16)
    _join(size, choices, layouts)
    return layouts
