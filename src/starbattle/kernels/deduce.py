"""Running the rules: once, to a standstill, or on an assumption."""

from starbattle.kernels.board import CHUNK, Board, commit, decide, rewind
from starbattle.kernels.codes import (
    CONFINED,
    CROWDING,
    FINNED,
    FULL,
    LINE_ROOM,
    MATCHING,
    REGION_ROOM,
    REMAINDER,
    ROW,
    SQUEEZE,
)
from starbattle.kernels.jit import kernel, routine
from starbattle.kernels.struct import Array
from starbattle.kernels.sweeps import quick_sweep, sweep

_QUICK = FULL, LINE_ROOM, SQUEEZE, REGION_ROOM, CONFINED, MATCHING
_CHEAPEST_FIRST = *_QUICK, CROWDING, REMAINDER, FINNED


@routine
def settle(board: Board, rules: int) -> bool:
    """Apply rules of levels 1 and 2 until they have no more to say. False on a contradiction.

    Knowing more never makes a rule say less, so the result does not depend on their order.
    """
    turn = 0
    while turn < len(_QUICK) and not board.broken:
        rule = _QUICK[turn]
        turn += 1
        if rules & 1 << rule:
            quick_sweep(board, rule)
            if board.found > board.committed:
                commit(board)
                turn = 0
    return not board.broken


@routine
def _refute(board: Board, row: int, column: int, rules: int, rounds: int) -> int:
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
    """`_refute` open cells in reading order, from number `cell` on; note the rounds in `refuted`.

    Once a cell is refuted, later ones get no more rounds than it took. Returns the next cell.
    """
    stop = board.work + CHUNK
    while cell < board.size * board.size and board.work < stop:
        row, column = cell // board.size, cell % board.size
        if board.open[ROW, row] & 1 << column:
            taken = refuted[row, column] = _refute(board, row, column, rules, rounds)
            rounds = rounds if taken < 0 else taken
        cell += 1
    return cell
