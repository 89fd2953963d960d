"""Running the propagators of the table: once, to a standstill, or on an assumption."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby

import numpy as np

from starbattle.compiled.jit import kernel, routine, switch
from starbattle.compiled.struct import Array
from starbattle.deduction.board import (
    CHUNK,
    COLUMN,
    INSIDE,
    REGION,
    ROW,
    TOUCH,
    Board,
    Stale,
    commit,
    decide,
    rewind,
)
from starbattle.deduction.position import Position
from starbattle.deduction.propagator import Finding, Propagator
from starbattle.deduction.propagators import PROPAGATORS, QUICK, RUN_ORDER
from starbattle.vocabulary import KINDS, Cell, Unit, cells_of

_ALL = tuple(map(PROPAGATORS.index, sorted(PROPAGATORS, key=RUN_ORDER.__getitem__)))
_QUICK = tuple(number for number in _ALL if QUICK >> number & 1)
_REASON = ["axis", "lines", "regions", "stars", "form"]

_sweep = switch({number: PROPAGATORS[number].sweep for number in _ALL})
_sweep_quickly = switch({number: PROPAGATORS[number].sweep for number in _QUICK})
"""Kernels that need no more than these compile sooner."""
needs_recheck = switch({number: PROPAGATORS[number].needs_recheck for number in _QUICK})


@routine
def _begin(board: Board, propagator: int) -> Stale:
    stale = Stale(
        board.stale[ROW, propagator],
        board.stale[COLUMN, propagator],
        board.stale[REGION, propagator],
    )
    board.stale[ROW, propagator] = board.stale[COLUMN, propagator] = board.stale[
        REGION, propagator
    ] = 0
    board.propagator = propagator
    return stale


@routine
def settle_board(board: Board, propagators: int) -> bool:
    """Run the quick propagators of a set until they find no more. False on a contradiction.

    Knowing more never makes a propagator say less, so the result does not depend on their order.
    """
    turn = 0
    while turn < len(_QUICK) and not board.broken:
        propagator = _QUICK[turn]
        turn += 1
        if propagators & 1 << propagator:
            _sweep_quickly(propagator, (board, _begin(board, propagator)))
            if board.found > board.committed:
                commit(board)
                turn = 0
    return not board.broken


@kernel
def _settle(board: Board, propagators: int) -> bool:
    return settle_board(board, propagators)


def settle(position: Position, propagators: int) -> bool:
    return _settle(position.board, propagators)


@kernel
def _look(board: Board, propagator: int) -> None:
    """Find all that one propagator says about the position, and commit none of it."""
    rewind(board, board.committed, -1)
    _sweep(propagator, (board, _begin(board, propagator)))


def apply(position: Position, propagator: Propagator) -> bool:
    """Decide all that one propagator says now. False if that is nothing, or a contradiction."""
    board = position.board
    _look(board, PROPAGATORS.index(propagator))
    if board.broken or board.found == board.committed:
        return False
    position.rewind(board.found)
    return True


def confirm(
    position: Position, propagator: Propagator, stars: Iterable[Cell], empty: Iterable[Cell]
) -> bool:
    """Make those of these marks that a propagator finds now. False if it finds a contradiction."""
    board = position.board
    _look(board, PROPAGATORS.index(propagator))
    is_sound = not board.broken
    found = set(board.facts[board.committed : board.found][["row", "column", "is_star"]].tolist())
    position.rewind(board.committed)
    for is_star, cells in (False, empty), (True, stars):
        for cell in cells:
            if (*cell, is_star) in found:
                position.decide(cell, is_star)
    return is_sound


def findings(position: Position, propagator: Propagator) -> list[Finding]:
    """All that a propagator says about the position; or the one contradiction, if it sees any."""
    board = position.board
    _look(board, PROPAGATORS.index(propagator))
    if board.broken:
        found = [_finding(propagator, *(getattr(board.contradiction, name) for name in _REASON))]
    else:
        facts = board.facts[board.committed : board.found]
        rows = facts[facts["propagator"] != TOUCH][[*_REASON, "is_star", "row", "column"]].tolist()
        found = []
        for reason, group in groupby(sorted(rows), key=lambda row: row[:5]):
            decided = [(is_star, (row, column)) for *_, is_star, row, column in group]
            stars = tuple(cell for is_star, cell in decided if is_star)
            empty = tuple(cell for is_star, cell in decided if not is_star)
            found.append(replace(_finding(propagator, *reason), stars=stars, empty=empty))
    position.rewind(position.facts)
    return found


def _finding(
    propagator: Propagator, axis: int, lines: int, regions: int, need: int, form: int
) -> Finding:
    return Finding(propagator, _units(axis, lines), _units(REGION, regions), need, form == INSIDE)


def _units(kind: int, mask: int) -> tuple[Unit, ...]:
    bits = reversed(f"{mask % 2**64:b}")
    return tuple(Unit(KINDS[kind], index) for index, bit in enumerate(bits) if bit == "1")


@kernel
def _try_stars(board: Board, propagators: int, rounds: int, cell: int, taken: Array) -> int:
    """Suppose a star in each open cell, from number `cell` on, and note in `taken` after how many
    rounds the propagators contradict it. Later cells get no more rounds. Returns the next cell.

    A round is everything that the propagators find in one position.
    """
    start, stop = board.committed, board.work + CHUNK
    while cell < board.size * board.size and board.work < stop:
        row, column = cell // board.size, cell % board.size
        cell += 1
        if not board.open[ROW, row] & 1 << column:
            continue
        decide(board, row, column, True)
        for done in range(rounds + 1):
            for propagator in _ALL:
                if propagators & 1 << propagator and not board.broken:
                    _sweep(propagator, (board, _begin(board, propagator)))
            if board.broken:
                rounds = taken[row, column] = done
            if board.broken or board.found == board.committed:
                break
            commit(board)
        rewind(board, start, 0)
    return cell


def refuted(
    position: Position, propagators: int, rounds: int, check: Callable[[], None]
) -> tuple[tuple[Cell, ...], int]:
    """The cells where a star is contradicted soonest, within `rounds`, and how soon.

    The propagators must have no more to say. `check` is called often, and may raise.
    """
    taken, cell = np.full((position.size, position.size), -1), 0
    while cell < taken.size:
        check()
        cell = _try_stars(position.board, propagators, rounds, cell, taken)
        rounds = int(taken.min(initial=rounds, where=taken >= 0))
    return cells_of(taken == rounds), rounds
