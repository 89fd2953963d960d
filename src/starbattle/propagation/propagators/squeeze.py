"""Two adjacent lines must keep room for the stars of both."""

from starbattle.compiled.bits import down, up_to
from starbattle.compiled.jit import routine
from starbattle.propagation.board import Board, Stale
from starbattle.propagation.lists.room import sweep_strips
from starbattle.propagation.propagator import Propagator
from starbattle.propagation.strips import tight_lines
from starbattle.propagation.tiles import argue_room


@routine
def _sweep(board: Board, stale: Stale) -> None:
    for axis, lines in enumerate((stale.rows, stale.columns)):
        tight_lines(board, axis, (lines | down(lines)) & up_to(board.size - 2), 2)


PROPAGATOR = Propagator("squeeze", _sweep, sweep_strips, argue_room)
