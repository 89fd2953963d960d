"""Running one rule over a position."""

from starbattle.kernels.bits import down, up_to
from starbattle.kernels.board import Board, survey
from starbattle.kernels.codes import (
    COLUMN,
    CONFINED,
    CROWDING,
    FULL,
    LEVEL_2,
    LINE_ROOM,
    REGION,
    REGION_ROOM,
    REMAINDER,
    ROW,
    SQUEEZE,
)
from starbattle.kernels.fins import finned
from starbattle.kernels.jit import routine
from starbattle.kernels.matching import confined, matched
from starbattle.kernels.remainders import crowded_pairs, remainders
from starbattle.kernels.units import full_units, tight_lines, tight_regions


@routine
def _take_stale(board: Board, rule: int) -> tuple[int, int, int]:
    """The rows, columns and regions that have changed since the rule last looked."""
    stale = board.stale[rule, ROW], board.stale[rule, COLUMN], board.stale[rule, REGION]
    board.stale[rule, ROW] = board.stale[rule, COLUMN] = board.stale[rule, REGION] = 0
    return stale


@routine
def quick_sweep(board: Board, rule: int) -> None:
    """`sweep`, for the rules of levels 1 and 2. Kernels that need no more compile faster."""
    stale = _take_stale(board, rule)
    _, _, regions = stale
    if rule == FULL:
        for kind in range(3):
            full_units(board, kind, stale[kind])
    elif rule == REGION_ROOM:
        tight_regions(board, regions)
    elif rule in (LINE_ROOM, SQUEEZE):
        width = 1 if rule == LINE_ROOM else 2
        for axis in range(2):
            firsts = stale[axis] if width == 1 else stale[axis] | down(stale[axis])
            tight_lines(board, axis, firsts & up_to(board.size - width), width)
    elif regions:
        survey(board)
        for axis in range(2):
            if rule == CONFINED:
                confined(board, axis)
            else:
                matched(board, axis)


@routine
def sweep(board: Board, rule: int) -> None:
    """Find all that one rule says about the units that have changed since it last looked."""
    if LEVEL_2 & 1 << rule:
        quick_sweep(board, rule)
        return
    _, _, regions = _take_stale(board, rule)
    if not regions:
        return
    survey(board)
    if rule == CROWDING:
        crowded_pairs(board, regions)
        return
    for axis in range(2):
        if rule == REMAINDER:
            remainders(board, axis)
        else:
            finned(board, axis)
