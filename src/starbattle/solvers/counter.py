"""Counting the solutions of many layouts of one board, without a `Puzzle` for each."""

from contextlib import suppress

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
from starbattle.solvers.backtrack import UNLIMITED, Backtracker
from starbattle.solvers.counting import count_in_time
from starbattle.solvers.search import PAUSED, SearchState, next_solution
from starbattle.support.limits import Deadline
from starbattle.vocabulary import BLOCKED

MOST_LABELS = 1024
_BRANCHES, _UNFINISHED = 1000, -1
"""A layout that takes more branches is left to `count`, which has tables and looks ahead."""
_BRANCHES_UNDER_A_RULE = 50_000
"""After so many, a rule of the user's own is left to CP-SAT."""


class _Progress(Struct):
    done: int
    most_branches: int
    """Where the search of the present layout ends; 0 if it has not begun."""
    search: SearchState


_set_up_masks = callable_in_kernels(masks.set_up)
_set_up_lists = callable_in_kernels(lists.set_up)
_next_solution = callable_in_kernels(next_solution)


@routine
def _lay_out_masks(board: Board, layout: Array, search: SearchState) -> None:
    for row in range(board.size):
        for column in range(board.size):
            board.region_of[row, column] = layout[row * board.size + column]
    search.conflicts_in[:, : board.size] = 0
    _set_up_masks(board)


@routine
def _lay_out_lists(board: Lists, layout: Array, search: SearchState) -> None:
    first, stop = board.first[LINES], board.first[LINES + 1]
    for cell in range(len(layout)):
        board.homes[board.cell[cell].start + LINES] = first + layout[cell] % (stop - first)
        board.is_open[cell] = layout[cell] != BLOCKED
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
        if not progress.most_branches:
            _lay_out(board, layouts[progress.done], search)
            search.solutions = search.retreating = search.depth = 0
            progress.most_branches = search.branches + _BRANCHES
            board.work += board.cells
        wanted = counts[progress.done]
        outcome = _next_solution(board, search, counts[:0], splits, wanted, progress.most_branches)
        if outcome != PAUSED or search.branches >= progress.most_branches:
            counts[progress.done] = _UNFINISHED if outcome == PAUSED else search.solutions
            progress.done, progress.most_branches = progress.done + 1, 0
    progress.done = 0
    return True


@kernel
def _renumber(layouts: Array, numbers: Array, seen_in: Array) -> None:
    for at, layout in enumerate(layouts):
        regions = 0
        for cell, label in enumerate(layout):
            if label != BLOCKED:
                if seen_in[label] != at:
                    numbers[label], seen_in[label], regions = regions, at, regions + 1
                layout[cell] = numbers[label]


def renumbered(layouts: Array) -> Array:
    """Number the regions in each row of labels as a puzzle does, in order of first appearance.

    A label is -1 for a blocked cell, and otherwise from 0 to below `MOST_LABELS`.
    """
    layouts = np.array(layouts, np.int16, order="C")
    _renumber(layouts, np.empty(MOST_LABELS, np.int64), np.full(MOST_LABELS, -1))
    return layouts


class SolutionCounter:
    """Counts for layouts that are like the example's: of its size, and with as many regions."""

    def __init__(self, example: Puzzle, deadline: Deadline) -> None:
        self._example, self._board, self._deadline = example, position_for(example).board, deadline
        self._progress, self._splits = _Progress(), np.empty((example.regions.size, 2), int)
        self._progress.search.propagators = QUICK

    def solutions(self, layouts: Array, cap: int | Array = UNLIMITED) -> Array:
        """Count the solutions of each row of labels, and stop at `cap`."""
        layouts, caps = renumbered(layouts), np.full(len(layouts), cap, np.int64)
        has_rule = bool(self._example.rules.constraints)
        counts = caps.clip(max=1) if has_rule else caps.copy()
        while not _count(self._board, self._progress, self._splits, layouts, counts):
            self._deadline.check()
        for at in np.flatnonzero(counts if has_rule else counts == _UNFINISHED).tolist():
            counts[at] = self._alone(layouts[at], int(caps[at]))
        return counts

    def _alone(self, layout: Array, cap: int) -> int:
        like = self._example
        board = Puzzle(layout.reshape(like.regions.shape), like.stars, rules=like.rules)
        if board.rules.constraints:
            backtracker = Backtracker(position_for(board))
            with suppress(BudgetError):
                backtracker.advance(self._deadline, _BRANCHES_UNDER_A_RULE, by=cap)
                return backtracker.search.solutions
        return count_in_time(board, cap, self._deadline)
