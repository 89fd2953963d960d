"""Simulated annealing on a layout, towards one that the rules solve.

The energy is the doubt that the rules leave, plus the strain of long borders and uneven sizes.
"""

import math
from typing import Annotated

import numpy as np

from starbattle.kernels.bits import count, each
from starbattle.kernels.board import CELLS, CHUNK, Board, Fact
from starbattle.kernels.chance import ONE, below, one_of, tolerance
from starbattle.kernels.codes import REGION, ROW
from starbattle.kernels.deduce import settle
from starbattle.kernels.jit import kernel, routine
from starbattle.kernels.layout import Layout, is_star, undo
from starbattle.kernels.moves import give_away, swap_stars
from starbattle.kernels.revise import follow, sure_facts, unfollow
from starbattle.kernels.struct import Array, Struct

_ROOT = np.array([math.isqrt(number * ONE * ONE) for number in range(CELLS + 1)])


class Annealer(Struct):
    """The settings, which `generation.settings.Annealing` explains, and the tallies."""

    rules: int
    temperature: int
    per_cell: int
    region_slope: int
    line_slope: int
    tension: int
    evenness: int
    focus: int
    corridor: int
    swaps: int
    thrift: int

    proposed: int
    accepted: int
    saved: Annotated[Array, Fact, CELLS]


@routine
def _doubt(board: Board, annealer: Annealer) -> int:
    """Square roots favour finishing one unit, which gives a slope before anything is deducible."""
    in_regions = in_lines = 0
    for unit in range(board.size):
        in_regions += _ROOT[board.left[unit] - board.need[REGION, unit]]
        for axis in range(2):
            in_lines += _ROOT[count(board.open[axis, unit]) - board.need[axis, unit]]
    slope = annealer.region_slope * in_regions + annealer.line_slope * in_lines
    return annealer.per_cell * (board.cells - board.committed) + slope // ONE


@routine
def _strain(layout: Layout, annealer: Annealer) -> int:
    return annealer.tension * layout.border + annealer.evenness * layout.squares // layout.size


@routine
def _unfinished_region(board: Board, layout: Layout) -> int:
    regions = 0
    for region in range(board.size):
        regions |= (board.left[region] > 0) << region
    one, other = one_of(layout.stream, regions), one_of(layout.stream, regions)
    return one if board.left[one] <= board.left[other] else other


@routine
def _pick(board: Board, layout: Layout, annealer: Annealer) -> tuple[int, int]:
    """Any cell, or an open cell of a region that is nearly finished."""
    if board.committed < board.cells and below(layout.stream, ONE) < annealer.focus:
        region = _unfinished_region(board, layout)
        skipped = below(layout.stream, board.left[region])
        for row in each(board.extent[region]):
            cells = board.open[ROW, row] & board.region_rows[region, row]
            skipped -= count(cells)
            if skipped < 0:
                return row, one_of(layout.stream, cells)
    return below(layout.stream, board.size), below(layout.stream, board.size)


@routine
def _accepts(board: Board, layout: Layout, annealer: Annealer, most_doubt: int) -> bool:
    """Follow the layout's move on the board, if the doubt that it leaves is small enough."""
    if most_doubt < 0:
        return False
    facts, sure = board.committed, sure_facts(board, layout)
    if annealer.thrift and below(layout.stream, facts - sure + 1) > annealer.thrift:
        return False
    follow(board, layout, sure, annealer.saved)
    settle(board, annealer.rules)
    if _doubt(board, annealer) <= most_doubt:
        return True
    unfollow(board, layout, sure, facts, annealer.saved)
    return False


@kernel
def anneal(board: Board, layout: Layout, annealer: Annealer, proposals: int, goal: int) -> None:
    """Go on until `annealer.proposed` is `proposals`, or there are `goal` facts, or for a chunk."""
    settle(board, annealer.rules)
    doubt, stop = _doubt(board, annealer), board.work + CHUNK
    while annealer.proposed < proposals and board.committed < goal and board.work < stop:
        annealer.proposed += 1
        board.work += board.size // 4
        row, column = _pick(board, layout, annealer)
        for _ in range(0 if layout.symmetry else annealer.swaps):
            if is_star(layout, row, column) and board.open[ROW, row] & 1 << column:
                swap_stars(layout, row, column)
        ceiling = doubt + _strain(layout, annealer) + tolerance(layout.stream, annealer.temperature)
        moved = give_away(layout, row, column, annealer.corridor)
        if moved and _accepts(board, layout, annealer, ceiling - _strain(layout, annealer)):
            doubt = _doubt(board, annealer)
            annealer.accepted += 1
        else:
            undo(layout)
