"""Running the rules: once, to a standstill, or on an assumption."""

from starbattle.kernels.bits import down, up_to
from starbattle.kernels.board import Board, commit, decide, rewind, survey
from starbattle.kernels.jit import kernel, routine
from starbattle.kernels.matching import confined, matched
from starbattle.kernels.remainders import crowded_pairs, remainders
from starbattle.kernels.units import full_units, tight_lines, tight_regions
from starbattle.kernels.vocabulary import (
    COLUMN,
    CONFINED,
    CROWDING,
    FULL,
    LINE_ROOM,
    MATCHING,
    REGION,
    REGION_ROOM,
    REMAINDER,
    ROW,
    RULES,
    SQUEEZE,
)

_CHEAPEST_FIRST = (FULL, LINE_ROOM, SQUEEZE, REGION_ROOM, CONFINED, MATCHING, CROWDING, REMAINDER)


@routine
def sweep(board: Board, rule: int) -> None:
    """Find all that one rule says about the units that have changed since it last looked."""
    stale = board.stale[rule]
    if not stale[ROW] | stale[COLUMN] | stale[REGION]:
        return
    if rule == FULL:
        for kind in range(3):
            full_units(board, kind, stale[kind])
    elif rule == REGION_ROOM:
        tight_regions(board, stale[REGION])
    elif rule in (LINE_ROOM, SQUEEZE):
        width = 1 if rule == LINE_ROOM else 2
        for axis in range(2):
            firsts = stale[axis] if width == 1 else stale[axis] | down(stale[axis])
            tight_lines(board, axis, firsts & up_to(board.size - width), width)
    elif rule == CROWDING:
        survey(board)
        crowded_pairs(board, stale[REGION])
    else:
        survey(board)
        for axis in range(2):
            if rule == CONFINED:
                confined(board, axis)
            elif rule == MATCHING:
                matched(board, axis)
            else:
                remainders(board, axis)
    stale[ROW] = stale[COLUMN] = stale[REGION] = 0


@routine
def settle(board: Board, rules: int) -> bool:
    """Apply a set of rules until they have no more to say. False on a contradiction.

    Knowing more never makes a rule say less, so the result does not depend on their order.
    """
    turn = 0
    while turn < RULES and not board.broken:
        rule = _CHEAPEST_FIRST[turn]
        turn += 1
        if rules & 1 << rule:
            sweep(board, rule)
            if board.found > board.committed:
                commit(board)
                turn = 0
    return not board.broken


@routine
def refute(board: Board, row: int, column: int, rules: int, rounds: int) -> int:
    """Suppose a star here. After how many rounds do the rules contradict it? -1 if not in `rounds`.

    A round is everything that the rules find in one position. The board must be settled under the
    same rules, and is left as it was.
    """
    start, result = board.committed, -1
    decide(board, row, column, True)
    for done in range(rounds + 1):
        for rule in _CHEAPEST_FIRST:
            if rules & 1 << rule and not board.broken:
                sweep(board, rule)
        if board.broken:
            result = done
        if board.broken or board.found == board.committed:
            break
        commit(board)
    rewind(board, start, 0)
    return result
