"""A row or a column must keep room for its stars."""

from starbattle.compiled.jit import routine
from starbattle.propagation.board import COLUMN, ROW, Board, Stale
from starbattle.propagation.lists.room import sweep_lines
from starbattle.propagation.propagator import Propagator
from starbattle.propagation.strips import tight_lines
from starbattle.propagation.tiles import argue_room


@routine
def _sweep(board: Board, stale: Stale) -> None:
    tight_lines(board, ROW, stale.rows, 1)
    tight_lines(board, COLUMN, stale.columns, 1)


PROPAGATOR = Propagator("room in a line", _sweep, sweep_lines, argue_room)
