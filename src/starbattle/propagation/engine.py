"""Running the propagators of the table: once, or to a standstill."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from starbattle.compiled.jit import by_struct, kernel, routine, shared, switch
from starbattle.compiled.struct import Array
from starbattle.propagation.board import COLUMN, REGION, ROW, Board, Stale
from starbattle.propagation.boards import AnyBoard, cell_of, commit, decide, is_open, rewind
from starbattle.propagation.lists.position import ListPosition
from starbattle.propagation.lists.state import Lists
from starbattle.propagation.masks import MaskPosition
from starbattle.propagation.position import Position, T
from starbattle.propagation.propagator import Finding, Propagator
from starbattle.propagation.propagators import PROPAGATORS, QUICK
from starbattle.puzzle import Puzzle, given_labels, has_classic_units
from starbattle.rules import simplified
from starbattle.vocabulary import WORD, Cell

RUNNING = tuple(range(len(PROPAGATORS)))
"""The numbers of the propagators, in the order in which they run."""
_QUICK = tuple(number for number in RUNNING if QUICK >> number & 1)
needs_recheck = switch({number: PROPAGATORS[number].needs_recheck for number in _QUICK})


def position_for(puzzle: Puzzle) -> Position:
    """Start on a puzzle: with bit masks if they can hold it, and otherwise with lists."""
    if has_classic_units(puzzle) and len(puzzle.regions) <= WORD:
        rules = simplified(puzzle.rules, puzzle.stars)
        return MaskPosition(puzzle.regions, puzzle.stars, given_labels(puzzle)[0], rules)
    return ListPosition(puzzle)


def _sweeping(numbers: tuple[int, ...]) -> Callable[[AnyBoard, int], None]:
    """Make a function for compiled code that runs any one of these propagators on a board."""
    on_masks = switch({number: PROPAGATORS[number].sweep for number in numbers})
    on_lists = switch({number: PROPAGATORS[number].sweep_lists for number in numbers})

    @routine
    def sweep_masks(board: Board, propagator: int) -> None:
        units, board.propagator = board.stale[:, propagator], propagator
        stale = Stale(units[ROW], units[COLUMN], units[REGION])
        units[ROW] = units[COLUMN] = units[REGION] = 0
        on_masks(propagator, (board, stale))

    @routine
    def sweep_lists(board: Lists, propagator: int) -> None:
        board.propagator = propagator
        if not board.is_halted:
            on_lists(propagator, (board,))
        board.work += board.unit_count // 8
        for unit in range(board.unit_count):
            board.units[unit].stale &= ~(1 << propagator)

    return by_struct({Board: sweep_masks, Lists: sweep_lists})


_quick, _slow = _sweeping(_QUICK), _sweeping(tuple(sorted({*RUNNING} - {*_QUICK})))


@shared
def _sweep_quickly(board: AnyBoard, propagator: int) -> None:
    _quick(board, propagator)


@shared
def _sweep_slowly(board: AnyBoard, propagator: int) -> None:
    _slow(board, propagator)


@routine
def sweep(board: AnyBoard, propagator: int) -> None:
    if QUICK >> propagator & 1:
        _sweep_quickly(board, propagator)
    else:
        _sweep_slowly(board, propagator)


@routine
def settle_board(board: AnyBoard, propagators: int) -> bool:
    """Run the quick propagators of a set until they find no more. False on a contradiction.

    Knowing more never makes a propagator say less, so the result does not depend on their order.
    """
    turn = 0
    while turn < len(_QUICK) and not board.broken:
        propagator = _QUICK[turn]
        turn += 1
        if propagators & 1 << propagator:
            _sweep_quickly(board, propagator)
            if board.found > board.committed:
                commit(board)
                turn = 0
    return not board.broken


@kernel
def _settle(board: AnyBoard, propagators: int) -> bool:
    return settle_board(board, propagators)


def settle(position: Position, propagators: int) -> bool:
    return _settle(position.board, propagators)


def run(position: Position, propagators: int, kernel: Callable[..., T], *arguments: Any) -> T:
    """Call a kernel that runs a set of propagators. Quick ones end before they could be halted."""
    if propagators & ~QUICK:
        return position.run(kernel, *arguments)
    return kernel(position.board, *arguments)


@kernel
def _sweep_once(board: AnyBoard, propagator: int, is_kept: bool) -> bool:
    """Find all that one propagator says, and commit it if it `is_kept`. Returns whether it was."""
    sweep(board, propagator)
    if not is_kept or board.broken or board.found == board.committed:
        return False
    commit(board)
    return True


def apply(position: Position, propagator: Propagator) -> bool:
    """Decide all that one propagator says now. False if that is nothing, or a contradiction."""
    number = PROPAGATORS.index(propagator)
    return run(position, 1 << number, _sweep_once, number, True)


@kernel
def _confirm(board: AnyBoard, propagator: int, marks: Array) -> bool:
    """A mark is twice a cell's number, plus 1 for a star."""
    start = board.committed
    rewind(board, start, -1)
    sweep(board, propagator)
    is_sound, kept = not board.broken, 0
    for mark in marks:
        for fact in range(start, board.found):
            if 2 * cell_of(board, fact) + board.facts[fact].is_star == mark:
                marks[kept] = mark
                kept += 1
                break
    commit(board)
    rewind(board, start, -1)
    for mark in marks[:kept]:
        if is_open(board, mark // 2):
            decide(board, mark // 2, mark % 2 > 0)
    return is_sound


def confirm(
    position: Position, propagator: Propagator, stars: Iterable[Cell], empty: Iterable[Cell]
) -> bool:
    """Make those of these marks that a propagator finds now. False if it finds a contradiction."""
    width, number = position.regions.shape[1], PROPAGATORS.index(propagator)
    marks = [2 * (row * width + column) for row, column in empty]
    marks += [2 * (row * width + column) + 1 for row, column in stars]
    return run(position, 1 << number, _confirm, number, np.array(marks, np.int64))


def findings(position: Position, propagator: Propagator) -> list[Finding]:
    """All that a propagator says about the position; or the one contradiction, if it sees any."""
    board, number = position.board, PROPAGATORS.index(propagator)
    position.record_reasons(True)
    position.rewind(facts := board.committed)
    run(position, 1 << number, _sweep_once, number, False)
    position.record_reasons(False)
    if board.broken:
        found = [Finding(propagator, *position.contradiction())]
    else:
        reasons = position.found() if board.found > facts else ()
        found = [Finding(propagator, *why, (*stars,), (*empty,)) for why, empty, stars in reasons]
    position.rewind(facts)
    return found
