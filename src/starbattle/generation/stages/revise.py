"""Updating a position after a move, by deducing again only the facts that it may have changed."""

from starbattle.compiled.jit import by_struct, routine
from starbattle.compiled.struct import Array
from starbattle.generation.layout import Layout, Shift
from starbattle.propagation.board import (
    MOST_PROPAGATORS,
    REGION,
    ROW,
    Board,
    Change,
    Fact,
)
from starbattle.propagation.boards import AnyBoard, commit, rewind
from starbattle.propagation.engine import needs_recheck
from starbattle.propagation.lists.board import move_cell, reopen
from starbattle.propagation.lists.state import SEVERAL, Lists


@routine
def _change(fact: Fact, shift: Shift, is_own: bool) -> Change:
    line = shift.row if fact.axis == ROW else shift.column
    left, joined = fact.regions >> shift.giver & 1, fact.regions >> shift.taker & 1
    return Change(is_own, fact.lines >> line & 1 == 1, left == 1, joined == 1)


@routine
def _sure_on_masks(board: Board, layout: Layout) -> int:
    """How many facts, from the first, are sure to survive the layout's move."""
    sure = board.committed
    for number in range(layout.shifted):
        shift = layout.shifts[number]
        for index in range(sure):
            fact = board.facts[index]
            is_own = fact.row == shift.row and fact.column == shift.column
            if (is_own and fact.is_star) or (
                fact.regions
                and needs_recheck(fact.propagator, (fact, _change(fact, shift, is_own)))
            ):
                sure = index
                break
            if is_own:  # Once a cell is known to be empty, its region does not matter.
                break
    return sure


@routine
def _reassign(board: Board, row: int, column: int, taker: int) -> None:
    giver, board.region_of[row, column] = board.region_of[row, column], taker
    is_open = board.open[ROW, row] >> column & 1
    for region, step in (giver, -1), (taker, 1):
        board.region_rows[region, row] ^= 1 << column
        board.extent[region] &= ~(1 << row)
        board.extent[region] |= (board.region_rows[region, row] != 0) << row
        board.left[region] += step if is_open else 0
        for propagator in range(MOST_PROPAGATORS):
            board.stale[REGION, propagator] |= is_open << region


@routine
def _shift_on_masks(board: Board, layout: Layout, shift: Shift, region: int) -> None:
    _reassign(board, shift.row, shift.column, region)


@routine
def _sure_in_lists(board: Lists, layout: Layout) -> int:
    """A fact is in doubt if a unit that needs stars has gained a cell, or one that gives room has
    lost one."""
    sure, first = board.committed, board.first[layout.family]
    for number in range(layout.shifted):
        shift = layout.shifts[number]
        cell = shift.row * board.width + shift.column
        giver, taker = first + shift.giver, first + shift.taker
        left, joined = 1 << (giver & 63), 1 << (taker & 63)
        for index in range(sure):
            fact = board.facts[index]
            is_own = fact.cell == cell
            if not (is_own or fact.region in (giver, taker, SEVERAL)):
                continue
            may_lose_room = is_own or fact.needing  # A full unit stays full.
            if fact.needing & joined or (may_lose_room and fact.covering & left):
                sure = index
            elif is_own:
                sure = index if fact.is_star or fact.needing & left else sure
            else:
                continue
            break
    return sure


@routine
def _shift_in_lists(board: Lists, layout: Layout, shift: Shift, region: int) -> None:
    move_cell(board, shift.row * board.width + shift.column, layout.family, region)


@routine
def _reopen_on_masks(board: Board, facts: int) -> None:
    rewind(board, facts, -1)


_reopen = by_struct({Board: _reopen_on_masks, Lists: reopen})
sure_facts = by_struct({Board: _sure_on_masks, Lists: _sure_in_lists})
_shift = by_struct({Board: _shift_on_masks, Lists: _shift_in_lists})


@routine
def follow(board: AnyBoard, layout: Layout, sure: int, saved: Array) -> None:
    """Make the layout's move on the board, and put the facts after the sure ones in `saved`."""
    if sure < board.committed:
        for index in range(sure, board.committed):
            saved[index] = board.facts[index]
        _reopen(board, sure)
    for number in range(layout.shifted):
        _shift(board, layout, layout.shifts[number], layout.shifts[number].taker)


@routine
def unfollow(board: AnyBoard, layout: Layout, sure: int, facts: int, saved: Array) -> None:
    """Go back to the settled board, of `facts` facts, from before `follow`."""
    rewind(board, sure, 0)
    for number in range(layout.shifted - 1, -1, -1):
        _shift(board, layout, layout.shifts[number], layout.shifts[number].giver)
    for index in range(sure, facts):
        board.facts[index] = saved[index]
    board.found = facts
    commit(board)
    rewind(board, facts, 0)
