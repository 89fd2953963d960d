"""Running the rules: once, to a standstill, or on an assumption."""

from starbattle.kernels.bits import down, up_to
from starbattle.kernels.board import CHUNK, Board, commit, decide, rewind, survey
from starbattle.kernels.fins import finned
from starbattle.kernels.jit import Array, kernel, routine
from starbattle.kernels.matching import confined, matched
from starbattle.kernels.remainders import crowded_pairs, remainders
from starbattle.kernels.units import full_units, tight_lines, tight_regions
from starbattle.kernels.codes import (
    COLUMN,
    CONFINED,
    CROWDING,
    FINNED,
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

_CHEAPEST_FIRST = (FULL, LINE_ROOM, SQUEEZE, REGION_ROOM, CONFINED, MATCHING, CROWDING, REMAINDER, FINNED)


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
            elif rule == FINNED:
                finned(board, axis)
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


@kernel
def deduce(board: Board, rules: int) -> bool:
    """`settle`, for Python."""
    return settle(board, rules)


@kernel
def look(board: Board, rule: int) -> None:
    """Find all that one rule says about the position, and commit none of it."""
    rewind(board, board.committed, -1)
    sweep(board, rule)


@kernel
def try_stars(board: Board, rules: int, rounds: int, cell: int, refuted: Array) -> int:
    """`refute` open cells in reading order, from number `cell` on, and note the rounds in `refuted`.

    Once a cell is refuted, later ones get no more rounds than it took. Returns the next cell.
    """
    stop = board.work + CHUNK
    while cell < board.size * board.size and board.work < stop:
        row, column = cell // board.size, cell % board.size
        if board.open[ROW, row] & 1 << column:
            taken = refuted[row, column] = refute(board, row, column, rules, rounds)
            rounds = rounds if taken < 0 else taken
        cell += 1
    return cell
