"""Running the rules of the table: once, to a standstill, or on an assumption."""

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
from starbattle.deduction.rule import Finding, Rule
from starbattle.deduction.rules import QUICK, RULES, RUN_ORDER
from starbattle.vocabulary import KINDS, Cell, Unit, cells_of

_ALL = tuple(RULES.index(rule) for rule in sorted(RULES, key=RUN_ORDER.__getitem__))
_QUICK = tuple(number for number in _ALL if QUICK >> number & 1)
_REASON = ["axis", "lines", "regions", "stars", "form"]

_sweep = switch({number: RULES[number].sweep for number in _ALL})
_sweep_quickly = switch({number: RULES[number].sweep for number in _QUICK})
"""Kernels that need no more than these compile sooner."""
is_shaken = switch({number: RULES[number].is_shaken for number in _QUICK})


@routine
def _begin(board: Board, rule: int) -> Stale:
    stale = Stale(board.stale[ROW, rule], board.stale[COLUMN, rule], board.stale[REGION, rule])
    board.stale[ROW, rule] = board.stale[COLUMN, rule] = board.stale[REGION, rule] = 0
    board.rule = rule
    return stale


@routine
def settle_board(board: Board, rules: int) -> bool:
    """Apply the quick rules of a set until they have no more to say. False on a contradiction.

    Knowing more never makes a rule say less, so the result does not depend on their order.
    """
    turn = 0
    while turn < len(_QUICK) and not board.broken:
        rule = _QUICK[turn]
        turn += 1
        if rules & 1 << rule:
            _sweep_quickly(rule, (board, _begin(board, rule)))
            if board.found > board.committed:
                commit(board)
                turn = 0
    return not board.broken


@kernel
def _settle(board: Board, rules: int) -> bool:
    return settle_board(board, rules)


def settle(position: Position, rules: int) -> bool:
    return _settle(position.board, rules)


@kernel
def _look(board: Board, rule: int) -> None:
    """Find all that one rule says about the position, and commit none of it."""
    rewind(board, board.committed, -1)
    _sweep(rule, (board, _begin(board, rule)))


def apply(position: Position, rule: Rule) -> bool:
    """Decide all that one rule says now. False if that is nothing, or a contradiction."""
    board = position.board
    _look(board, RULES.index(rule))
    if board.broken or board.found == board.committed:
        return False
    position.rewind(board.found)
    return True


def confirm(position: Position, rule: Rule, stars: Iterable[Cell], empty: Iterable[Cell]) -> bool:
    """Make those of these marks that a rule finds now. False if it finds a contradiction."""
    board = position.board
    _look(board, RULES.index(rule))
    is_sound = not board.broken
    found = set(board.facts[board.committed : board.found][["row", "column", "is_star"]].tolist())
    position.rewind(board.committed)
    for is_star, cells in (False, empty), (True, stars):
        for cell in cells:
            if (*cell, is_star) in found:
                position.decide(cell, is_star)
    return is_sound


def findings(position: Position, rule: Rule) -> list[Finding]:
    """All that a rule says about the position; or the one contradiction, if it sees any."""
    board = position.board
    _look(board, RULES.index(rule))
    if board.broken:
        found = [_finding(rule, *(getattr(board.contradiction, name) for name in _REASON))]
    else:
        facts = board.facts[board.committed : board.found]
        rows = facts[facts["rule"] != TOUCH][[*_REASON, "is_star", "row", "column"]].tolist()
        found = []
        for reason, group in groupby(sorted(rows), key=lambda row: row[:5]):
            decided = [(is_star, (row, column)) for *_, is_star, row, column in group]
            stars = tuple(cell for is_star, cell in decided if is_star)
            empty = tuple(cell for is_star, cell in decided if not is_star)
            found.append(replace(_finding(rule, *reason), stars=stars, empty=empty))
    position.rewind(position.facts)
    return found


def _finding(rule: Rule, axis: int, lines: int, regions: int, need: int, form: int) -> Finding:
    return Finding(rule, _units(axis, lines), _units(REGION, regions), need, form == INSIDE)


def _units(kind: int, mask: int) -> tuple[Unit, ...]:
    bits = reversed(f"{mask % 2**64:b}")
    return tuple(Unit(KINDS[kind], index) for index, bit in enumerate(bits) if bit == "1")


@kernel
def _try_stars(board: Board, rules: int, rounds: int, cell: int, taken: Array) -> int:
    """Suppose a star in each open cell, from number `cell` on, and note in `taken` after how many
    rounds the rules contradict it. Later cells get no more rounds. Returns the next cell.

    A round is everything that the rules find in one position.
    """
    start, stop = board.committed, board.work + CHUNK
    while cell < board.size * board.size and board.work < stop:
        row, column = cell // board.size, cell % board.size
        cell += 1
        if not board.open[ROW, row] & 1 << column:
            continue
        decide(board, row, column, True)
        for done in range(rounds + 1):
            for rule in _ALL:
                if rules & 1 << rule and not board.broken:
                    _sweep(rule, (board, _begin(board, rule)))
            if board.broken:
                rounds = taken[row, column] = done
            if board.broken or board.found == board.committed:
                break
            commit(board)
        rewind(board, start, 0)
    return cell


def refuted(
    position: Position, rules: int, rounds: int, check: Callable[[], None]
) -> tuple[tuple[Cell, ...], int]:
    """The cells where a star is contradicted soonest, within `rounds`, and how soon.

    The rules must have no more to say. `check` is called often, and may raise.
    """
    taken, cell = np.full((position.size, position.size), -1), 0
    while cell < taken.size:
        check()
        cell = _try_stars(position.board, rules, rounds, cell, taken)
        rounds = int(taken.min(initial=rounds, where=taken >= 0))
    return cells_of(taken == rounds), rounds
