"""Finned counts: regions that lie within too few lines, but for cells that one star clears."""

from starbattle.kernels.bits import Mask, each, widened
from starbattle.kernels.board import Board, find_empty
from starbattle.kernels.codes import COLUMN, FINNED, REGION, ROW
from starbattle.kernels.jit import routine
from starbattle.kernels.matching import share_out, shortage


@routine
def _cleared(board: Board, row: int, column: int, of_row: int) -> Mask:
    """The cells of a row that a star would clear: those around it, and lines that it fills."""
    if of_row == row and board.need[ROW, row] == 1:
        return -1
    around = widened(1 << column) if abs(of_row - row) <= 1 else 0
    return around | 1 << column if board.need[COLUMN, column] == 1 else around


@routine
def _shorten_reach(board: Board, axis: int, row: int, column: int) -> bool:
    """Make `board.reach` what it would be with a star in this cell. Has it changed?"""
    near_rows, near_columns = widened(1 << row), widened(1 << column)
    changed = False
    for region in range(board.size):
        rows = board.reach[ROW, region]
        board.spared[region] = board.reach[axis, region]
        if rows & near_rows or board.reach[COLUMN, region] & near_columns:
            reach = 0
            for line in each(rows):
                cells = board.open[ROW, line] & board.region_rows[region, line]
                cells &= ~_cleared(board, row, column, line)
                reach |= (cells != 0) << line if axis == ROW else cells
            changed |= reach != board.spared[region]
            board.reach[axis, region] = reach
    board.work += board.size
    return changed


@routine
def finned(board: Board, axis: int) -> None:
    """A cell is empty if a star there leaves no way to share out the rest. Call `survey` first."""
    for row in range(board.size):
        for column in each(board.unclaimed[row]):
            line, region = row if axis == ROW else column, board.region_of[row, column]
            if _shorten_reach(board, axis, row, column):
                board.need[axis, line] -= 1
                board.need[REGION, region] -= 1
                if not share_out(board, axis):
                    find_empty(board, ROW, row, 1 << column, shortage(board, FINNED, axis))
                board.need[axis, line] += 1
                board.need[REGION, region] += 1
            for region in range(board.size):
                board.reach[axis, region] = board.spared[region]
