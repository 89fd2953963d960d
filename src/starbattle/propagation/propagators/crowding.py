"""Two regions that touch must keep room for the stars of both."""

from starbattle.compiled.bits import each, widened
from starbattle.compiled.jit import routine
from starbattle.propagation.board import REGION, ROW, Board, Reason, Stale, survey
from starbattle.propagation.lists.room import sweep_pairs_of_regions
from starbattle.propagation.propagator import Propagator
from starbattle.propagation.room import gather, keep_room
from starbattle.propagation.tiles import argue_room


@routine
def _touch(board: Board, one: int, other: int) -> bool:
    """Does an open cell of one region touch an open cell of the other?"""
    for row in each(board.reach[ROW, one] & widened(board.reach[ROW, other])):
        near = 0
        for line in range(row - 1, row + 2):
            near |= board.open[ROW, line] & board.region_rows[other, line]
        if board.open[ROW, row] & board.region_rows[one, row] & widened(near):
            return True
    return False


@routine
def _sweep(board: Board, stale: Stale) -> None:
    if not survey(board, stale):
        return
    for one in range(board.regions):
        for other in range(one):
            pair = 1 << one | 1 << other
            need = board.need[REGION, one] + board.need[REGION, other]
            if pair & stale.regions and need > 0 and _touch(board, one, other):
                gather(board, pair, ROW, -1)
                keep_room(board, need, Reason(ROW, 0, pair, need, 0))


PROPAGATOR = Propagator("crowding", _sweep, sweep_pairs_of_regions, argue_room)
