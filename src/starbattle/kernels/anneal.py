"""Reshaping regions until the rules solve the board."""

import math
from typing import Annotated

import numpy as np

from starbattle.kernels.bits import count, lowest, widened
from starbattle.kernels.board import CELLS, CHUNK, Board, Fact, commit, rewind
from starbattle.kernels.chance import ONE, below, one_of, tolerance
from starbattle.kernels.deduce import settle
from starbattle.kernels.jit import Array, Struct, kernel, routine
from starbattle.kernels.layout import Layout, Shift, corridor, excess, is_star, undo
from starbattle.kernels.vocabulary import *

_ROOT = np.array([math.isqrt(number * ONE * ONE) for number in range(CELLS + 1)])


class Annealer(Struct):
    rules: int
    temperature: int
    tension: int
    slope: int
    per_cell: int
    longest: int
    focus: int
    near: int
    thrift: int
    rounds: int
    swaps: int
    crowd: int

    proposed: int
    tried: int
    accepted: int
    redone: int
    saved: Annotated[Array, Fact, CELLS]


@routine
def _doubt(board: Board, annealer: Annealer) -> int:
    roots = 0
    for region in range(board.size):
        roots += _ROOT[board.left[region] - board.need[REGION, region]]
    return annealer.per_cell * (board.size**2 - board.committed) + annealer.slope * roots // ONE


@routine
def _strain(layout: Layout, annealer: Annealer) -> int:
    return annealer.tension * layout.border + annealer.crowd * layout.squares // (16*layout.size)


@routine
def _first_doubt(board: Board, shift: Shift, stop: int) -> int:
    """The first fact that may not survive a shift."""
    for index in range(stop):
        fact = board.facts[index]
        own = fact.row == shift.row and fact.column == shift.column
        if fact.regions:
            giver, taker = fact.regions >> shift.giver & 1, fact.regions >> shift.taker & 1
            within = fact.lines >> (shift.row if fact.axis == ROW else shift.column) & 1
            if fact.rule == FULL:
                doubtful = own
            elif fact.rule == REGION_ROOM or fact.rule == CROWDING:
                doubtful = taker
            elif fact.rule == CONFINED or fact.rule == MATCHING:
                if fact.form == INSIDE:
                    doubtful = taker and (own or not within)
                else:
                    doubtful = giver and not taker and (own or within)
            else:
                doubtful = True
            if doubtful:
                return index
        if own:
            break
    return stop


@routine
def _reassign(board: Board, row: int, column: int, taker: int) -> None:
    giver = board.region_of[row, column]
    board.region_of[row, column] = taker
    is_open = board.open[ROW, row] >> column & 1
    for region, step in ((giver, -1), (taker, 1)):
        board.region_rows[region, row] ^= 1 << column
        board.extent[region] &= ~(1 << row)
        board.extent[region] |= (board.region_rows[region, row] != 0) << row
        board.left[region] += step * is_open
        for rule in range(RULES):
            board.stale[rule, REGION] |= is_open << region


@routine
def _pick(board: Board, layout: Layout, annealer: Annealer) -> tuple[int, int]:
    stream = layout.stream
    row, column = below(stream, board.size), below(stream, board.size)
    if below(stream, ONE) < annealer.focus:
        best = -1
        for _ in range(annealer.rounds):
            region = below(stream, board.size)
            while not board.left[region]:
                region = below(stream, board.size)
            if best < 0 or board.left[region] < board.left[best]:
                best = region
        skip = below(stream, board.left[best])
        rows = board.extent[best]
        while True:
            row = lowest(rows)
            rows ^= 1 << row
            cells = board.open[ROW, row] & board.region_rows[best, row]
            if skip < count(cells):
                break
            skip -= count(cells)
        column = one_of(stream, cells)
        if below(stream, ONE) < annealer.near:
            row = min(max(row + below(stream, 5) - 2, 0), board.size - 1)
            column = min(max(column + below(stream, 5) - 2, 0), board.size - 1)
    return row, column


@routine
def _swap(board: Board, layout: Layout, row: int, column: int) -> None:
    """Move a star a step, and another back."""
    stream = layout.stream
    other = below(stream, 2) * 2 - 1
    axis = below(stream, 2)
    if axis == 0:
        c2 = column + other
        if not 0 <= c2 < board.size:
            return
        skip = below(stream, layout.stars)
        r2 = 0
        for r in range(board.size):
            if is_star(layout, r, c2):
                if skip == 0:
                    r2 = r
                skip -= 1
    else:
        r2 = row + other
        if not 0 <= r2 < board.size:
            return
        c2 = one_of(stream, layout.solution[r2])
    a, b, c, d = layout.region_of[row, column], layout.region_of[r2, c2], layout.region_of[row, c2], layout.region_of[r2, column]
    if not (a == c and b == d or a == d and b == c):
        return
    S = layout.solution
    S[row] ^= 1 << column
    S[r2] ^= 1 << c2
    if not (S[row-1]|S[row]|S[row+1]) & widened(1 << c2) and not (S[r2-1]|S[r2]|S[r2+1]) & widened(1 << column):
        S[row] ^= 1 << c2
        S[r2] ^= 1 << column
    else:
        S[row] ^= 1 << column
        S[r2] ^= 1 << c2


@routine
def _try_move(board: Board, layout: Layout, annealer: Annealer, doubt: int, ceiling: int) -> int:
    facts = kept = board.committed
    touched = 0
    for index in range(layout.shifted):
        shift = layout.shifts[index]
        kept = _first_doubt(board, shift, kept)
    if annealer.thrift and below(layout.stream, facts - kept + 1) > annealer.thrift:
        return -1
    annealer.tried += 1
    annealer.redone += facts - kept
    if kept < facts:
        for index in range(kept, facts):
            annealer.saved[index] = board.facts[index]
        rewind(board, kept, -1)
    for index in range(layout.shifted):
        shift = layout.shifts[index]
        _reassign(board, shift.row, shift.column, shift.taker)
    settle(board, annealer.rules)
    doubt = _doubt(board, annealer)
    if doubt <= ceiling:
        return doubt
    rewind(board, kept, 0)
    for index in range(layout.shifted - 1, -1, -1):
        shift = layout.shifts[index]
        _reassign(board, shift.row, shift.column, shift.giver)
    for index in range(kept, facts):
        board.facts[index] = annealer.saved[index]
    board.found = facts
    commit(board)
    rewind(board, facts, 0)
    return -1


@kernel
def anneal(board: Board, layout: Layout, annealer: Annealer, proposals: int) -> bool:
    settle(board, annealer.rules)
    stop = board.work + CHUNK
    doubt = _doubt(board, annealer)
    while board.committed < board.size**2:
        if annealer.proposed >= proposals or board.work > stop:
            return False
        annealer.proposed += 1
        board.work += 1
        strain = _strain(layout, annealer)
        row, column = _pick(board, layout, annealer)
        if is_star(layout, row, column) and annealer.swaps:
            _swap(board, layout, row, column)
        longest = annealer.longest if board.open[ROW, row] & 1 << column else 1
        after = -1
        if corridor(layout, row, column, longest) and not excess(layout):
            ceiling = doubt + strain - _strain(layout, annealer)
            ceiling += tolerance(layout.stream, annealer.temperature)
            after = _try_move(board, layout, annealer, doubt, ceiling)
        if after < 0:
            undo(layout)
        else:
            doubt = after
            annealer.accepted += 1
    return True
