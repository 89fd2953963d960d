"""A cell is empty if a star there would leave some regions too few lines for their stars."""

from starbattle.compiled.bits import Mask, each, lowest, widened
from starbattle.compiled.jit import routine
from starbattle.propagation.board import COLUMN, REGION, ROW, Board, Stale, find_empty, survey
from starbattle.propagation.counts import give, place_all, share_out, shortage, smaller_side
from starbattle.propagation.lists.counts import sweep_fins
from starbattle.propagation.position import Position
from starbattle.propagation.propagator import Argument, Finding, Propagator
from starbattle.propagation.sentences import are_empty, more, say
from starbattle.vocabulary import Cell, Unit, cells_of


@routine
def _cleared(board: Board, row: int, column: int, of_row: int) -> Mask:
    """The cells of a row that a star would clear: those around it, and lines that it fills."""
    if of_row == row and board.need[ROW, row] == 1:
        return -1
    around = widened(1 << column) if abs(of_row - row) <= 1 else 0
    return around | 1 << column if board.need[COLUMN, column] == 1 else around


@routine
def _regions_hit(board: Board, row: int, column: int) -> Mask:
    """The regions in which a star in this cell would clear something."""
    regions = board.present[ROW, row] if board.need[ROW, row] == 1 else 0
    regions |= board.present[COLUMN, column] if board.need[COLUMN, column] == 1 else 0
    for near in range(row - 1, row + 2):
        for beside in each(board.open[ROW, near] & widened(1 << column)):
            regions |= 1 << board.region_of[near, beside]
    return regions


@routine
def _shorten_reach(board: Board, axis: int, row: int, column: int) -> Mask:
    """Make `board.reach` what it would be with a star in this cell. Returns who has lost some."""
    changed = 0
    for region in each(_regions_hit(board, row, column)):
        reach = 0
        for line in each(board.reach[ROW, region]):
            cells = board.open[ROW, line] & board.region_rows[region, line]
            cells &= ~_cleared(board, row, column, line)
            reach |= (cells != 0) << line if axis == ROW else cells
        changed |= (reach != board.reach[axis, region]) << region
        board.true_reach[region], board.reach[axis, region] = board.reach[axis, region], reach
    board.work += 3 * board.size
    return changed


@routine
def _take_back(board: Board, region: int, line: int, stars: int) -> None:
    give(board, region, line, -stars)
    board.matching.wanted[line] += stars
    board.matching.owed[region] += stars


@routine
def _share_again(board: Board, axis: int, line: int, region: int, changed: Mask) -> bool:
    """Mend the way in which the stars are shared out, so that a region has one fixed in a line.

    Returns False if that is impossible, and then the stars are no longer shared out.
    """
    matching, owing = board.matching, changed | 1 << region
    for other in each(changed):
        for lost in each(board.true_reach[other] & ~board.reach[axis, other]):
            if matching.givers[lost] & 1 << other:
                _take_back(board, other, lost, matching.given[lost, other])
    if not matching.wanted[line]:
        giver = region if matching.givers[line] & 1 << region else lowest(matching.givers[line])
        _take_back(board, giver, line, 1)
        owing |= 1 << giver
    for other in each(board.reach[axis, region]):
        if not matching.owed[region] and matching.givers[other] & 1 << region:
            _take_back(board, region, other, 1)
    matching.wanted[line] -= 1
    matching.owed[region] -= 1
    is_possible = True
    for other in each(owing):
        is_possible = is_possible and place_all(board, axis, other, matching.owed[other])
        matching.owed[other] = 0
    give(board, region, line, 1)
    return is_possible


@routine
def _try_fins(board: Board, axis: int) -> None:
    """Find the cells where a star would leave no way to share out the other stars among lines."""
    is_shared = share_out(board, axis)
    for row in range(board.size):
        for column in each(board.unclaimed[row]):
            line, region = row if axis == ROW else column, board.region_of[row, column]
            changed = _shorten_reach(board, axis, row, column)
            can_mend = is_shared and min(board.need[axis, line], board.need[REGION, region]) > 0
            is_spoilt = changed and not (
                can_mend and _share_again(board, axis, line, region, changed)
            )
            if is_spoilt:
                board.need[axis, line] -= 1
                board.need[REGION, region] -= 1
                if can_mend or not share_out(board, axis):
                    find_empty(board, ROW, row, 1 << column, shortage(board, axis))
                board.need[axis, line] += 1
                board.need[REGION, region] += 1
            for other in each(changed):
                board.reach[axis, other] = board.true_reach[other]
            if is_spoilt and is_shared:
                share_out(board, axis)


@routine
def _sweep(board: Board, stale: Stale) -> None:
    if survey(board, stale):
        for axis in range(2):
            for line in range(board.size):
                board.present[axis, line] = 0
            for region in range(board.regions):
                for line in each(board.reach[axis, region]):
                    board.present[axis, line] |= 1 << region
        for axis in range(2):
            _try_fins(board, axis)


def _argue(position: Position, finding: Finding) -> Argument:
    """Word the argument for the first cell, and for all others with the same units and numbers."""
    cases = {cell: _case(position, finding, cell) for cell in finding.empty}
    count, taken, filled = case = cases[finding.empty[0]]
    count = count._replace(empty=tuple(cell for cell in cases if cases[cell] == case))
    inner, outer = count.inner, count.outer
    spacing = position.geometry.spacing
    effects = ("clears nothing", "clears lines"), ("clears around", "clears both")
    effect = effects[bool(spacing.moves)][bool(filled)]
    lack = "fin is closed" if not outer else "fin is short" if taken else "fin is spent"
    text = say(
        "fin",
        cells=count.empty,
        effect=say(effect, around=spacing.around.format("it"), lines=filled),
        inner=inner,
        stars=say("stars", count=count.need),
        lack=say(lack, outer=outer, count=taken, more=more(position, outer, taken)),
        empty=are_empty(count.empty),
    )
    return Argument(text, count, cells_of(position.open_in(inner)), covering=outer + filled)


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
    count = smaller_side(position, finding._replace(empty=()))
    taken = position.need(*count.outer)
    position.rewind(facts)
    fins = position.open_in(count.inner) & ~position.open_in(count.outer)
    return count, taken, tuple(line for line, cleared in full.items() if (cleared & fins).any())


_POINTER = "Look for a cell where a star would leave {regions} too few rows or columns."
PROPAGATOR = Propagator("finned count", _sweep, sweep_fins, _argue, _POINTER, can_contradict=False)
