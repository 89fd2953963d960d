"""Counting one region against one line, when either lies wholly within the other."""

from starbattle.compiled.bits import count, each
from starbattle.compiled.jit import routine
from starbattle.propagation.board import INSIDE, OUTSIDE, Board, Stale, survey
from starbattle.propagation.counts import argue_count, compare, count_needs_recheck
from starbattle.propagation.lists.counts import sweep_confined_units
from starbattle.propagation.propagator import Propagator


@routine
def _confine(board: Board, axis: int) -> None:
    reached = shared = 0
    for region in range(board.size):
        shared |= reached & board.reach[axis, region]
        reached |= board.reach[axis, region]
    for region in range(board.size):
        lines = board.reach[axis, region]
        if count(lines) == 1:
            compare(board, axis, lines, 1 << region, INSIDE)
        for line in each(lines & ~shared):
            compare(board, axis, 1 << line, 1 << region, OUTSIDE)
    board.work += board.size


@routine
def _sweep(board: Board, stale: Stale) -> None:
    if survey(board, stale):
        for axis in range(2):
            _confine(board, axis)


PROPAGATOR = Propagator(
    "confinement",
    _sweep,
    sweep_confined_units,
    argue_count,
    "Compare {regions} with {lines}.",
    count_needs_recheck,
)
