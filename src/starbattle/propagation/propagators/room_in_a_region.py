"""A region must keep room for its stars."""

from starbattle.compiled.bits import each
from starbattle.compiled.jit import routine
from starbattle.propagation.board import REGION, ROW, Board, Change, Fact, Reason, Stale
from starbattle.propagation.lists.room import sweep_regions
from starbattle.propagation.propagator import Propagator
from starbattle.propagation.room import gather, keep_room
from starbattle.propagation.tiles import argue_room


@routine
def _sweep(board: Board, stale: Stale) -> None:
    for region in each(stale.regions):
        need = board.need[REGION, region]
        if need > 0:
            gather(board, 1 << region, ROW, -1)
            keep_room(board, need, Reason(ROW, 0, 1 << region, need, 0))


@routine
def _needs_recheck(fact: Fact, change: Change) -> bool:
    return change.joined


PROPAGATOR = Propagator(
    "room in a region", _sweep, sweep_regions, argue_room, needs_recheck=_needs_recheck
)
