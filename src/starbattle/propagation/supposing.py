"""Supposing a star in each open cell, to see where the propagators contradict it."""

from collections.abc import Callable

import numpy as np

from starbattle.compiled.jit import kernel
from starbattle.compiled.struct import Array
from starbattle.propagation.board import CHUNK
from starbattle.propagation.boards import AnyBoard, commit, decide, rewind
from starbattle.propagation.engine import RUNNING, apply, run, settle, sweep
from starbattle.propagation.position import Position
from starbattle.propagation.propagators import CONTRADICTING, PROPAGATORS, QUICK
from starbattle.support.limits import Deadline
from starbattle.support.threads import side_by_side, thread_count
from starbattle.vocabulary import WORD, Cell, cells_of

NEVER = 2**20
_ROUNDS_AHEAD = 8


@kernel
def try_stars(
    board: AnyBoard, propagators: int, last: int, span: tuple[int, int], cells: Array, taken: Array
) -> int:
    """Suppose a star in each of the cells, and note in `taken` after how many rounds the
    propagators contradict it, within a `span`. Later cells get no more rounds than that. Returns
    how many cells were tried.

    A round is everything that the propagators find in one position. The last round runs only the
    set `last`.
    """
    start, stop, (fewest, rounds) = board.committed, board.work + CHUNK, span
    for tried, star in enumerate(cells):
        if board.work >= stop:
            return tried
        decide(board, star, True)
        for done in range(rounds + 1):
            board.is_checking = done == rounds
            for propagator in RUNNING:
                is_wanted = (last if done == rounds else propagators) & 1 << propagator
                if is_wanted and not board.broken:
                    sweep(board, propagator)
            if board.broken:
                rounds = taken[star] = max(done, fewest)
            if board.broken or board.found == board.committed:
                break
            commit(board)
        board.is_checking = False
        rewind(board, start, 0)
    return len(cells)


def refuted(
    position: Position, propagators: int, rounds: int, check: Callable[[], None], fewest: int = 0
) -> tuple[tuple[Cell, ...], int]:
    """The cells where a star is contradicted soonest, within `rounds`, and how soon. Any that
    take `fewest` rounds or fewer count as taking that many.

    The propagators must have no more to say. `check` is called often, and may raise.
    """
    last = propagators & CONTRADICTING
    taken, copies = np.full(position.regions.size, NEVER), [position]
    parts = [np.flatnonzero(position.open_grid())]

    def try_some(part: int) -> Array:
        cells = parts[part]
        span = fewest, rounds
        tried = run(copies[part], propagators, try_stars, propagators, last, span, cells, taken)
        return cells[tried:]

    while any(map(len, parts)):
        check()
        parts = side_by_side(try_some, range(len(parts)))
        rounds = int(taken.min(initial=rounds))
        # Helpers cannot be halted, so on a large board they run only quick propagators.
        is_shared = position.regions.size <= WORD**2 or not propagators & ~QUICK
        if is_shared and len(parts) < thread_count() < len(parts[0]):
            parts = [parts[0][first :: thread_count()].copy() for first in range(thread_count())]
            copies += [position.settled_copy() for _ in parts[1:]]
    return cells_of(taken.reshape(position.regions.shape) == rounds), rounds


def look_ahead(position: Position, deadline: Deadline) -> None:
    """Run every propagator, and empty each cell where a star is refuted, until neither helps."""
    position.deadline = deadline
    slow = [each for at, each in enumerate(PROPAGATORS) if not QUICK >> at & 1]
    while settle(position, QUICK) and position.open_cells:
        deadline.check()
        if any(apply(position, each) or position.is_broken for each in slow):
            continue
        cells, _ = refuted(position, QUICK, _ROUNDS_AHEAD, deadline.check)
        if not cells:
            return
        position.mark(empty=cells)
