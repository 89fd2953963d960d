"""Roaming: the move that takes a small board to level 2 or 3.

There, a climb's height is a poor guide, and scoring takes longer than solving. So this move walks
at random, in compiled code, until it meets a layout of the level.
"""

from dataclasses import dataclass

import numpy as np

from starbattle.compiled.jit import callable_in_kernels, kernel, routine
from starbattle.compiled.struct import Array
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.layout import Layout, ShapeCosts, undo
from starbattle.generation.moves import nudge
from starbattle.generation.stages.revise import follow, sure_facts, unfollow
from starbattle.propagation.board import CHUNK
from starbattle.propagation.boards import AnyBoard, commit, rewind
from starbattle.propagation.engine import RUNNING, settle_board, sweep
from starbattle.propagation.propagators import QUICK

_nudge = callable_in_kernels(nudge)


@dataclass(frozen=True)
class Roam:
    shape_costs: ShapeCosts
    easier: int
    allowed: int
    """The propagators that must get stuck, and those that must solve each layout on the way."""
    stuck_cells: int

    def __call__(self, draft: Draft, job: Job) -> bool:
        board = draft.position().board
        saved, costs = np.empty(draft.regions.size, board.facts.dtype), self.shape_costs
        return _roam(board, draft.layout, costs, self.easier, self.allowed, self.stuck_cells, saved)


@routine
def _is_solved(board: AnyBoard, propagators: int) -> bool:
    facts = -1
    while settle_board(board, propagators) and facts < board.committed < board.cells:
        facts = board.committed
        for propagator in RUNNING:
            if (propagators & ~QUICK) >> propagator & 1 and board.found == facts:
                sweep(board, propagator)
        commit(board)
    return board.committed == board.cells


@kernel
def _roam(
    board: AnyBoard,
    layout: Layout,
    costs: ShapeCosts,
    easier: int,
    allowed: int,
    stuck_cells: int,
    saved: Array,
) -> bool:
    settle_board(board, easier)
    while board.work < CHUNK and _nudge(layout, costs):
        board.work += layout.height
        facts, sure = board.committed, sure_facts(board, layout)
        follow(board, layout, sure, saved)
        settle_board(board, easier)
        settled = board.committed
        if settled == board.cells:
            continue
        is_solved = _is_solved(board, allowed)
        rewind(board, settled, 0)
        if not is_solved:
            unfollow(board, layout, sure, facts, saved)
            undo(layout)
        elif board.cells - settled >= stuck_cells:
            return True
    return False
