"""A cell is empty if a star there would leave some regions too few lines for their stars."""

from dataclasses import replace

from starbattle.compiled.bits import Mask, each, widened
from starbattle.compiled.jit import routine
from starbattle.deduction.board import COLUMN, REGION, ROW, Board, Stale, find_empty, survey
from starbattle.deduction.counts import share_out, shortage, smaller_side
from starbattle.deduction.lists.counts import sweep_fins
from starbattle.deduction.phrases import are_empty, capital, cells_named, units_named
from starbattle.deduction.position import Position
from starbattle.deduction.propagator import Argument, Finding, Propagator
from starbattle.vocabulary import Cell, Unit, cells_of, counted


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
    """Find the cells where a star would leave no way to share out the other stars among lines."""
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
    if survey(board, stale):
        for axis in range(2):
            _try_fins(board, axis)


def _argue(position: Position, finding: Finding) -> Argument:
    """Word the argument for the first cell, and for all others with the same units and numbers."""
    cases = {cell: _case(position, finding, cell) for cell in finding.empty}
    count, taken, filled = case = cases[finding.empty[0]]
    count = replace(count, empty=tuple(cell for cell in cases if cases[cell] == case))
    inner, outer = count.inner, count.outer
    spacing = position.geometry.spacing
    cleared = [f"the cells {spacing.around.format('it')}"] if spacing.moves else []
    if filled:
        cleared.append(f"the rest of {units_named(filled)}")
    effect = f"clear {', and '.join(cleared)}" if cleared else "count for its line and its region"
    text = f"A star at {cells_named(count.empty, 'or')} would {effect}. "
    text += f"{capital(units_named(inner))} would then need {counted(count.need, 'star')}"
    if outer:
        room = f"only {taken}" if taken else "none"
        text += f" from {units_named(outer)} alone, which could take {room}. "
    else:
        text += " and have no open cell. "
    cells = cells_of(position.open_in(inner))
    return Argument(f"{text}So {are_empty(count.empty)}.", count, cells, covering=outer + filled)


def _case(
    position: Position, finding: Finding, cell: Cell
) -> tuple[Finding, int, tuple[Unit, ...]]:
    """Work out the argument against a star in one cell.

    Returns the count that fails, how many stars its outer units take, and the lines that the star
    fills and that the argument uses.
    """
    facts, lines = position.facts, (Unit("row", cell[0]), Unit("column", cell[1]))
    position.mark([cell])
    full = {line: position.open_in([line]) for line in lines if not position.need(line)}
    position.mark(empty=cells_of(position.open_in(full)))
    count = smaller_side(position, replace(finding, empty=()))
    taken = position.need(*count.outer)
    position.rewind(facts)
    fins = position.open_in(count.inner) & ~position.open_in(count.outer)
    return count, taken, tuple(line for line, cleared in full.items() if (cleared & fins).any())


_POINTER = "Look for a cell where a star would leave {regions} too few rows or columns."
PROPAGATOR = Propagator("finned count", _sweep, sweep_fins, _argue, _POINTER)
