"""Reshaping by logic: simulated annealing on a layout, towards one that propagation solves.

The energy is the cost of the cells that propagation leaves open, plus that of the layout's shape.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from starbattle.compiled.bits import count, each
from starbattle.compiled.chance import ONE, below, pick, tolerance
from starbattle.compiled.jit import by_struct, kernel, routine
from starbattle.compiled.struct import Array
from starbattle.deduction.board import CELLS, CHUNK, REGION, ROW, Board
from starbattle.deduction.boards import AnyBoard, is_open
from starbattle.deduction.engine import settle_board
from starbattle.deduction.lists.board import LINES, Lists, cells_in, is_counted
from starbattle.deduction.position import Position
from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.layout import Layout, ShapeCosts, is_star, shape_cost, undo
from starbattle.generation.moves import anywhere, give_away, near_a_starred_end
from starbattle.generation.stages import Stage
from starbattle.generation.stages.revise import follow, sure_facts, unfollow
from starbattle.generation.stages.rivals import EndRivals, Eviction
from starbattle.generation.swaps import swap_stars
from starbattle.logic.path import Path, Techniques
from starbattle.vocabulary import Cell

_TURN = 200
"""How many moves are proposed on one of some twins before it is the next one's turn."""

_ROOT = np.array([math.isqrt(number * ONE * ONE) for number in range(CELLS + 1)])


class Annealing(NamedTuple):
    propagators: int
    temperature: int
    """Half of the time, a move that raises the energy by this much is accepted."""
    per_cell: int
    """The energy of an open cell."""
    region_slope: int
    line_slope: int
    """The energy of the square root of a region's, or a line's, open cells beyond its stars."""
    shape_costs: ShapeCosts
    focus: int
    """How many of 256 moves start from an open cell, or else near a star too many in a dead end."""
    corridor: int
    """The most cells in a move."""
    swaps: int
    """How often to try for another solution before a star itself is traded."""
    most_rechecked: int
    """A move after which more facts must be deduced again is tried less often, in proportion.
    0 tries them all. Only then is the result independent of the order of the propagators."""


@routine
def _open_cost_on_masks(board: Board, annealing: Annealing) -> int:
    """The energy of the open cells. Square roots favour finishing one unit, which gives a slope
    before anything can be deduced."""
    in_regions = in_lines = 0
    for unit in range(board.size):
        in_regions += _ROOT[board.left[unit] - board.need[REGION, unit]]
        for axis in range(2):
            in_lines += _ROOT[count(board.open[axis, unit]) - board.need[axis, unit]]
    slope = annealing.region_slope * in_regions + annealing.line_slope * in_lines
    return annealing.per_cell * (board.cells - board.committed) + slope // ONE


@routine
def _open_cost_in_lists(board: Lists, annealing: Annealing) -> int:
    slope = 0
    for unit in range(board.unit_count):
        if is_counted(board, unit):
            is_region = board.first[LINES] <= unit < board.first[board.families]
            root = _ROOT[board.units[unit].left - board.units[unit].need]
            slope += root * (annealing.region_slope if is_region else annealing.line_slope)
    return annealing.per_cell * (board.cells - board.committed) + slope // ONE


@routine
def _unfinished_region(board: Board, layout: Layout) -> int:
    regions = 0
    for region in range(board.size):
        regions |= (board.left[region] > 0) << region
    one, other = pick(layout.stream, regions), pick(layout.stream, regions)
    return one if board.left[one] <= board.left[other] else other


@routine
def _open_cell_on_masks(board: Board, layout: Layout) -> tuple[int, int]:
    """Choose an open cell of a region that is nearly finished."""
    region = _unfinished_region(board, layout)
    skipped = below(layout.stream, board.left[region])
    for row in each(board.extent[region]):
        cells = board.open[ROW, row] & board.region_rows[region, row]
        skipped -= count(cells)
        if skipped < 0:
            return row, pick(layout.stream, cells)
    return anywhere(layout)


@routine
def _open_cell_in_lists(board: Lists, layout: Layout) -> tuple[int, int]:
    unfinished = 0
    for unit in range(board.first[layout.family], board.first[layout.family + 1]):
        board.queue[unfinished] = unit
        unfinished += board.units[unit].left > 0
    one = board.queue[below(layout.stream, unfinished)]
    other = board.queue[below(layout.stream, unfinished)]
    region = one if board.units[one].left <= board.units[other].left else other
    skipped = below(layout.stream, board.units[region].left)
    for cell in cells_in(board, region):
        skipped -= is_open(board, cell)
        if skipped < 0:
            return cell // board.width, cell % board.width
    return anywhere(layout)


_open_cost = by_struct({Board: _open_cost_on_masks, Lists: _open_cost_in_lists})
_open_cell: Callable[..., Cell] = by_struct(
    {Board: _open_cell_on_masks, Lists: _open_cell_in_lists}
)


@routine
def _starting_cell(board: AnyBoard, layout: Layout, annealing: Annealing) -> tuple[int, int]:
    if board.committed < board.cells and below(layout.stream, ONE) < annealing.focus:
        return _open_cell(board, layout)
    if layout.surplus_ends > 0 and below(layout.stream, ONE) < annealing.focus:
        return near_a_starred_end(layout)
    return anywhere(layout)


@routine
def _accepts(
    board: AnyBoard, layout: Layout, annealing: Annealing, most_cost: int, saved: Array
) -> bool:
    """Follow the layout's move on the board, if the cells then left open cost little enough."""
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
    if _open_cost(board, annealing) <= most_cost:
        return True
    unfollow(board, layout, sure, facts, saved)
    return False


@kernel
def _anneal(
    board: AnyBoard, layout: Layout, annealing: Annealing, proposals: int, goal: int, saved: Array
) -> None:
    """Go on until `layout.proposed` is `proposals`, or there are `goal` facts, or for a chunk."""
    settle_board(board, annealing.propagators)
    costs = annealing.shape_costs
    open_energy, stop = _open_cost(board, annealing), board.work + CHUNK
    while layout.proposed < proposals and board.committed < goal and board.work < stop:
        layout.proposed += 1
        board.work += layout.height // 4
        row, column = _starting_cell(board, layout, annealing)
        for _ in range(0 if layout.symmetry else annealing.swaps):
            if is_star(layout, row, column) and is_open(board, row * layout.width + column):
                swap_stars(board, layout, row, column)
        ceiling = open_energy + shape_cost(layout, costs)
        ceiling += tolerance(layout.stream, annealing.temperature)
        moved = give_away(layout, row, column, annealing.corridor)
        if moved and _accepts(board, layout, annealing, ceiling - shape_cost(layout, costs), saved):
            open_energy = _open_cost(board, annealing)
            layout.accepted += 1
        else:
            undo(layout)


def anneal(
    position: Position, draft: Draft, annealing: Annealing, proposals: int, goal: int, job: Job
) -> None:
    """Anneal for that many proposals on each board, or until the position has `goal` facts."""
    if draft.limits.keeps_solution:
        annealing = annealing._replace(swaps=0)
    layouts, families = [board.layout for board in draft.boards], len(position.units.families)
    saved = np.empty(draft.regions.size, position.board.facts.dtype)
    for family, layout in zip(
        [LINES, *range(families)[families - len(draft.twins) :]], layouts, strict=True
    ):
        layout.family, layout.proposed, layout.accepted = family, 0, 0
    try:
        while layouts[-1].proposed < proposals and position.facts < goal:
            for layout in layouts:
                stop = min(proposals, layout.proposed + _TURN) if draft.twins else proposals
                _anneal(position.board, layout, annealing, stop, goal, saved)
                for other in layouts if draft.twins else ():
                    other.solution[:] = layout.solution
            job.report(position.open_cells)
    finally:
        job.stats.proposals += sum(layout.proposed for layout in layouts)
        job.stats.moves += sum(layout.accepted for layout in layouts)


@dataclass(frozen=True)
class Anneal(Stage):
    """Anneal until propagation solves the draft, and then polish its shape."""

    solving: Annealing
    passes: int
    proposals: int
    """The stage gives up after that many passes, each of this many proposed moves."""
    endgame: int
    """After a pass that makes no progress with at most this many cells open, a rival is ended.
    The last ambiguity may need a move that costs more than annealing would accept."""
    eviction: Eviction
    polishing: Annealing
    polish: int
    """How many moves are proposed at the end, to shorten borders and even out sizes."""

    def run(self, draft: Draft, job: Job) -> None:
        position, cells = draft.position(), draft.regions.size
        for _ in range(self.passes):
            before = position.open_cells
            anneal(position, draft, self.solving, self.proposals, cells, job)
            if not position.open_cells:
                return anneal(position, draft, self.polishing, self.polish, cells + 1, job)
            if before <= position.open_cells <= self.endgame:
                job.stats.solver_calls += 1
                if rival := self.eviction.find(position, draft, job):
                    self.eviction.end(rival, draft, job)
                position.restart(*draft.layouts)
        raise BudgetError("logic stayed stuck")


@dataclass(frozen=True)
class AnnealIfTooHard(Stage):
    """Anneal a unique draft if the `allowed` techniques do not solve it. None allows search."""

    allowed: Techniques | None
    anneal: Anneal

    def run(self, draft: Draft, job: Job) -> None:
        position = draft.position()
        if self.allowed and Path(position, self.allowed, job.deadline).finish():
            self.anneal.run(draft, job)


@dataclass(frozen=True)
class Relay(Stage):
    """Anneal until only a part of the board is open, and finish that by ending rivals.

    This is for boards with too many rivals to end one by one.
    """

    open_cells: tuple[int, ...]
    """The size of that part at each try. If rivals keep coming, they are left a smaller one."""
    anneal: Anneal
    rivals: EndRivals

    def run(self, draft: Draft, job: Job) -> None:
        solving, proposals = self.anneal.solving, self.anneal.passes * self.anneal.proposals
        for most_open in self.open_cells:
            position = draft.position()
            anneal(position, draft, solving, proposals, draft.regions.size - most_open, job)
            if position.open_cells > most_open:
                raise BudgetError("logic stayed stuck")
            with suppress(BudgetError):
                return self.rivals.run(draft, job)
        raise BudgetError("new rivals kept coming")
