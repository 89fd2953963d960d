"""Regions that lie within too few lines, but for the cells that one star would clear."""

from starbattle.compiled.bits import Mask, each, widened
from starbattle.compiled.jit import routine
from starbattle.deduction.board import COLUMN, REGION, ROW, Board, Stale, find_empty, survey
from starbattle.deduction.counts import share_out, shortage
from starbattle.deduction.phrases import are_empty, capital, cells_named, those, units_named
from starbattle.deduction.position import Position
from starbattle.deduction.rule import Argument, Finding, Rule
from starbattle.vocabulary import cells_of, counted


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
        board.true_reach[region] = board.reach[axis, region]
        if rows & near_rows or board.reach[COLUMN, region] & near_columns:
            reach = 0
            for line in each(rows):
                cells = board.open[ROW, line] & board.region_rows[region, line]
                cells &= ~_cleared(board, row, column, line)
                reach |= (cells != 0) << line if axis == ROW else cells
            changed |= reach != board.true_reach[region]
            board.reach[axis, region] = reach
    board.work += board.size
    return changed


@routine
def _try_fins(board: Board, axis: int) -> None:
    """A cell is empty if a star there leaves no way to share out the rest."""
    for row in range(board.size):
        for column in each(board.unclaimed[row]):
            line, region = row if axis == ROW else column, board.region_of[row, column]
            if _shorten_reach(board, axis, row, column):
                board.need[axis, line] -= 1
                board.need[REGION, region] -= 1
                if not share_out(board, axis):
                    find_empty(board, ROW, row, 1 << column, shortage(board, axis))
                board.need[axis, line] += 1
                board.need[REGION, region] += 1
            for region in range(board.size):
                board.reach[axis, region] = board.true_reach[region]


@routine
def _sweep(board: Board, stale: Stale) -> None:
    for axis in range(2 * survey(board, stale)):
        _try_fins(board, axis)


def _argue(position: Position, finding: Finding) -> Argument:
    regions, lines = finding.regions, finding.lines
    text = f"A star at {cells_named(finding.empty, 'or')} would clear the cells around it, "
    text += f"and any unit that it fills. {capital(units_named(regions))} would then "
    text += f"need {counted(finding.need, 'star')}"
    if lines:
        text += f" from {units_named(lines)} alone, more than {those(lines)} could take. "
    else:
        text += " and have no open cell. "
    return Argument(
        f"{text}So {are_empty(finding.empty)}.", finding, cells_of(position.open_in(regions))
    )


_POINTER = "Look for a cell where a star would leave {regions} too few rows or columns."
RULE = Rule("finned count", 3, _sweep, _argue, _POINTER)
