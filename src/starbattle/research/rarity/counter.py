"""Counting the solutions of many layouts, each up to a cap, without a `Puzzle` for each."""

from contextlib import suppress
from itertools import islice
from typing import Annotated

import numpy as np

from starbattle.compiled.jit import by_struct, callable_in_kernels, kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.errors import BudgetError
from starbattle.propagation import board as masks
from starbattle.propagation.board import CHUNK, Board
from starbattle.propagation.boards import AnyBoard
from starbattle.propagation.engine import position_for
from starbattle.propagation.lists import board as lists
from starbattle.propagation.lists.state import LINES, Lists
from starbattle.propagation.propagators import QUICK
from starbattle.puzzle import Puzzle
from starbattle.research.rarity.space import Space
from starbattle.research.rarity.walk import MOST_REGIONS
from starbattle.solvers.backtrack import UNLIMITED, Backtracker
from starbattle.solvers.counting import listing
from starbattle.solvers.search import PAUSED, SearchState, next_solution
from starbattle.support.limits import Deadline

_BRANCHES = 50_000
"""After so many, a rule of the user's own is left to CP-SAT."""


class _Progress(Struct):
    done: int
    is_searching: int
    numbers: Annotated[Array, int, MOST_REGIONS]
    search: SearchState


_set_up_masks = callable_in_kernels(masks.set_up)
_set_up_lists = callable_in_kernels(lists.set_up)
_next_solution = callable_in_kernels(next_solution)


@routine
def _lay_out_masks(board: Board, layout: Array, progress: _Progress) -> None:
    for row in range(board.size):
        for column in range(board.size):
            board.region_of[row, column] = layout[row * board.size + column]
    progress.search.conflicts_in[:, : board.size] = 0
    _set_up_masks(board)


@routine
def _lay_out_lists(board: Lists, layout: Array, progress: _Progress) -> None:
    """Regions are numbered in order of first appearance, as a list of their counts is."""
    unit = board.first[LINES]
    progress.numbers[: board.first[LINES + 1] - unit - 1] = 0
    for cell in range(len(layout)):
        if not progress.numbers[layout[cell]]:
            progress.numbers[layout[cell]] = unit
            unit += 1
        board.homes[board.cell[cell].start + LINES] = progress.numbers[layout[cell]]
        board.is_open[cell] = True
    _set_up_lists(board)


_lay_out = by_struct({Board: _lay_out_masks, Lists: _lay_out_lists})


@kernel
def _count(
    board: AnyBoard, progress: _Progress, splits: Array, layouts: Array, counts: Array
) -> bool:
    """Lower each of `counts` to its layout's number of solutions. False if it has only paused."""
    search, stop = progress.search, board.work + CHUNK
    while progress.done < len(counts):
        if board.work >= stop:
            return False
        if not progress.is_searching:
            _lay_out(board, layouts[progress.done], progress)
            search.solutions = search.retreating = search.depth = 0
            board.work += board.cells
        wanted = counts[progress.done]
        outcome = _next_solution(board, search, counts[:0], splits, wanted, UNLIMITED)
        progress.is_searching = outcome == PAUSED
        if not progress.is_searching:
            counts[progress.done] = search.solutions
            progress.done += 1
    progress.done = 0
    return True


class SolutionCounter:
    def __init__(self, space: Space, deadline: Deadline) -> None:
        self._board, self._deadline = position_for(space.puzzle(space.start(0))).board, deadline
        self._space = space
        self._progress, self._splits = _Progress(), np.empty((space.area, 2), int)
        self._progress.search.propagators = QUICK

    def solutions(self, layouts: Array, cap: int | Array) -> Array:
        """Count the solutions of each layout, and stop at `cap`."""
        layouts, caps = np.ascontiguousarray(layouts), np.full(len(layouts), cap, np.int64)
        has_rule = bool(self._space.rules.constraints)
        counts = caps.clip(max=1) if has_rule else caps
        while not _count(self._board, self._progress, self._splits, layouts, counts):
            self._deadline.check()
        for at in np.flatnonzero(counts).tolist() if has_rule else ():
            counts[at] = self._under_own_rule(self._space.puzzle(layouts[at]), int(caps[at]))
        return counts

    def _under_own_rule(self, board: Puzzle, cap: int) -> int:
        backtracker = Backtracker(position_for(board))
        with suppress(BudgetError):
            backtracker.advance(self._deadline, _BRANCHES, by=cap)
            return backtracker.search.solutions
        return sum(1 for _ in islice(listing(board, None, self._deadline), cap))
