"""Reshaping by logic: simulated annealing on a layout, towards one that the rules solve."""

import numpy as np

from starbattle.compiled.bits import count, each
from starbattle.compiled.chance import ONE, below, pick, tolerance
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.deduction.board import CHUNK, ROW, Board, Fact
from starbattle.deduction.engine import settle_board
from starbattle.deduction.position import Position
from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.energy import Annealing, open_cost
from starbattle.generation.job import Job
from starbattle.generation.layout import Layout, is_star, shape_cost, undo
from starbattle.generation.moves import give_away, swap_stars
from starbattle.generation.plans.parts import Plan
from starbattle.generation.revise import follow, sure_facts, unfollow
from starbattle.generation.rivals import end_rival, first_rival
from starbattle.solvers.backtrack import Backtracker


@routine
def _unfinished_region(board: Board, layout: Layout) -> int:
    regions = 0
    for region in range(board.size):
        regions |= (board.left[region] > 0) << region
    one, other = pick(layout.stream, regions), pick(layout.stream, regions)
    return one if board.left[one] <= board.left[other] else other


@routine
def _starting_cell(board: Board, layout: Layout, annealing: Annealing) -> tuple[int, int]:
    """Any cell, or an open cell of a region that is nearly finished."""
    if board.committed < board.cells and below(layout.stream, ONE) < annealing.focus:
        region = _unfinished_region(board, layout)
        skipped = below(layout.stream, board.left[region])
        for row in each(board.extent[region]):
            cells = board.open[ROW, row] & board.region_rows[region, row]
            skipped -= count(cells)
            if skipped < 0:
                return row, pick(layout.stream, cells)
    return below(layout.stream, board.size), below(layout.stream, board.size)


@routine
def _accepts(
    board: Board, layout: Layout, annealing: Annealing, most_cost: int, saved: Array
) -> bool:
    """Follow the layout's move on the board, if the doubt that it leaves is small enough."""
    if most_cost < 0:
        return False
    facts, sure = board.committed, sure_facts(board, layout)
    if (
        annealing.most_rechecked
        and below(layout.stream, facts - sure + 1) > annealing.most_rechecked
    ):
        return False
    follow(board, layout, sure, saved)
    settle_board(board, annealing.propagators)
    if open_cost(board, annealing) <= most_cost:
        return True
    unfollow(board, layout, sure, facts, saved)
    return False


@kernel
def _anneal(
    board: Board, layout: Layout, annealing: Annealing, proposals: int, goal: int, saved: Array
) -> None:
    """Go on until `layout.proposed` is `proposals`, or there are `goal` facts, or for a chunk."""
    settle_board(board, annealing.propagators)
    open_energy, stop = open_cost(board, annealing), board.work + CHUNK
    while layout.proposed < proposals and board.committed < goal and board.work < stop:
        layout.proposed += 1
        board.work += board.size // 4
        row, column = _starting_cell(board, layout, annealing)
        for _ in range(0 if layout.symmetry else annealing.swaps):
            if is_star(layout, row, column) and board.open[ROW, row] & 1 << column:
                swap_stars(layout, row, column)
        ceiling = (
            open_energy
            + shape_cost(layout, annealing.shape_costs)
            + tolerance(layout.stream, annealing.temperature)
        )
        moved = give_away(layout, row, column, annealing.corridor)
        if moved and _accepts(
            board, layout, annealing, ceiling - shape_cost(layout, annealing.shape_costs), saved
        ):
            open_energy = open_cost(board, annealing)
            layout.accepted += 1
        else:
            undo(layout)


def anneal(
    position: Position, draft: Draft, annealing: Annealing, proposals: int, goal: int, job: Job
) -> None:
    layout, saved = draft.layout, np.empty(draft.size**2, Fact.dtype)
    layout.proposed = layout.accepted = 0
    try:
        while layout.proposed < proposals and position.facts < goal:
            _anneal(position.board, layout, annealing, proposals, goal, saved)
            job.report(position.open_cells)
    finally:
        job.stats.proposals += layout.proposed
        job.stats.moves += layout.accepted


def reshape_by_logic(draft: Draft, plan: Plan, job: Job) -> None:
    position, cells = Position(draft.regions, draft.stars), draft.size**2
    for _ in range(plan.passes):
        before = position.open_cells
        anneal(position, draft, plan.solving, plan.proposals, cells, job)
        if not position.open_cells:
            anneal(position, draft, plan.polishing, plan.polish, cells + 1, job)
            return
        if before <= position.open_cells <= plan.endgame:
            # The last ambiguity may need a move that costs more than annealing would accept.
            job.stats.solver_calls += 1
            if rival := first_rival(
                Backtracker(position, plan.rivals.propagators), draft, job.deadline
            ):
                end_rival(draft, rival, plan.rivals, job)
            position.restart(draft.regions)
    raise BudgetError("logic stayed stuck")
