"""Reshaping by logic: simulated annealing on a layout, towards one that propagation solves.

The energy is the cost of the cells that propagation leaves open, plus that of the layout's shape.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from starbattle.compiled.bits import count, each
from starbattle.compiled.chance import ONE, below, pick, tolerance
from starbattle.compiled.jit import by_struct, kernel, routine
from starbattle.compiled.struct import Array
from starbattle.errors import BudgetError
from starbattle.explaining.path import Path, Techniques
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.layout import Layout, ShapeCosts, is_star, shape_cost, undo
from starbattle.generation.moves import anywhere, give_away, near_a_starred_end
from starbattle.generation.stages import Stage
from starbattle.generation.stages.revise import follow, sure_facts, unfollow
from starbattle.generation.stages.rivals import EndRivals, end_rival, find_rival
from starbattle.generation.swaps import swap_stars
from starbattle.propagation.board import CELLS, CHUNK, REGION, ROW, Board
from starbattle.propagation.boards import AnyBoard, is_open
from starbattle.propagation.engine import settle_board
from starbattle.propagation.lists.board import cells_in, is_counted
from starbattle.propagation.lists.state import LINES, Lists
from starbattle.propagation.position import Position
from starbattle.vocabulary import Cell

_TURN = 200
"""How many moves are proposed on one of some twins before it is the next one's turn."""
_REGION_SLOPE, _LINE_SLOPE = 1300, 250
"""The energy of the square root of a region's, or a line's, open cells beyond its stars."""
_FOCUS = 140
"""How many of 256 moves start from an open cell, or else near a star too many in a dead end."""
_PASS = 50
"""The moves that one pass proposes, for each cell."""
_FEW = 4
"""With this many lines' worth of cells open, each is worth more, and may take a longer corridor."""
_RELAYED = 200, 160, 125, 100, 80, 64, 50, 40, 32, 25, 20, 15, 10, 5
"""The cells that a relay leaves open at each try. If rivals keep coming, they are left fewer."""

_ROOT = np.array([math.isqrt(number * ONE * ONE) for number in range(CELLS + 1)])

Marks = tuple[Sequence[Cell], Sequence[Cell]]
"""Some stars, and some empty cells."""


class Annealing(NamedTuple):
    propagators: int
    temperature: int
    """Half of the time, a move that raises the energy by this much is accepted."""
    shape_costs: ShapeCosts
    per_cell: int = ONE
    """The energy of an open cell."""
    corridor: int = 2
    """The most cells in a move."""
    swaps: int = 2
    """How often to try for another solution before a star itself is traded."""
    most_rechecked: int = 30
    """A move after which more facts must be deduced again is tried less often, in proportion."""

    def polishing(self, costs: ShapeCosts, temperature: int = 400) -> "Annealing":
        """An annealing of the shape alone, in which no move may open a cell."""
        return Annealing(self.propagators, temperature, costs, 2**20, swaps=0, most_rechecked=16)


@routine
def _open_cost_on_masks(board: Board, annealing: Annealing) -> int:
    """The energy of the open cells. Square roots favour finishing one unit, which gives a slope
    before anything can be deduced."""
    in_regions = in_lines = 0
    for unit in range(board.size):
        in_regions += _ROOT[board.left[unit] - board.need[REGION, unit]]
        for axis in range(2):
            in_lines += _ROOT[count(board.open[axis, unit]) - board.need[axis, unit]]
    slope = _REGION_SLOPE * in_regions + _LINE_SLOPE * in_lines
    return annealing.per_cell * (board.cells - board.committed) + slope // ONE


@routine
def _open_cost_in_lists(board: Lists, annealing: Annealing) -> int:
    slope = 0
    for unit in range(board.unit_count):
        if is_counted(board, unit):
            is_region = board.first[LINES] <= unit < board.first[board.families]
            root = _ROOT[board.units[unit].left - board.units[unit].need]
            slope += root * (_REGION_SLOPE if is_region else _LINE_SLOPE)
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
def _starting_cell(board: AnyBoard, layout: Layout) -> tuple[int, int]:
    if board.committed < board.cells and below(layout.stream, ONE) < _FOCUS:
        return _open_cell(board, layout)
    if layout.surplus_ends > 0 and below(layout.stream, ONE) < _FOCUS:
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
    if below(layout.stream, facts - sure + 1) > annealing.most_rechecked:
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
    # The borders of a large board are always at their limit, so a move that decides cells may run
    # a little over it. Other moves then win that back.
    overrun = max(0, layout.height // 2 - 15)
    while layout.proposed < proposals and board.committed < goal and board.work < stop:
        layout.proposed += 1
        board.work += layout.height // 4
        row, column = _starting_cell(board, layout)
        for _ in range(0 if layout.symmetry else annealing.swaps):
            if is_star(layout, row, column) and is_open(board, row * layout.width + column):
                swap_stars(board, layout, row, column)
        ceiling = open_energy + shape_cost(layout, costs)
        ceiling += tolerance(layout.stream, annealing.temperature)
        longest = max(layout.border, layout.longest)
        layout.longest += overrun
        moved = give_away(layout, row, column, annealing.corridor)
        layout.longest -= overrun
        ceiling -= shape_cost(layout, costs)
        if layout.border > longest:
            ceiling = min(ceiling, open_energy - annealing.per_cell)
        if moved and _accepts(board, layout, annealing, ceiling, saved):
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
    layouts = [board.layout for board in draft.boards]
    saved = np.empty(draft.regions.size, position.board.facts.dtype)
    for layout in layouts:
        layout.proposed = layout.accepted = 0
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


class Polish(NamedTuple):
    """Rounds of annealing, by moves after which propagation still solves the layout."""

    annealing: Annealing
    proposals: int
    """The moves that one round tries."""
    rounds: tuple[int, int] = 1, 1
    """The fewest rounds, and the most. It goes on between them while the tell is too high."""
    most_tell: int = 0
    """In per cent, or 0 for no limit. It holds for later stages too."""

    def run(self, position: Position, draft: Draft, job: Job) -> None:
        fewest, most = self.rounds
        for done in range(most):
            if self.most_tell:
                draft.limit_tell(self.most_tell)
            if done >= fewest and all(board.layout.surplus_ends <= 0 for board in draft.boards):
                return
            anneal(position, draft, self.annealing, self.proposals, draft.regions.size + 1, job)


@dataclass(frozen=True)
class Anneal(Stage):
    """Anneal until propagation solves the draft, and then polish its shape."""

    solving: Annealing
    polish: Polish | None = None
    unless_solved_by: Techniques | None = None
    """A draft that these techniques solve is left as it is."""

    def run(self, draft: Draft, job: Job) -> None:
        enough = self.unless_solved_by
        if enough and not Path(draft.position(), enough, job.deadline).finish():
            return None
        anneal_until(position := draft.position(), draft, self.solving, job)
        return self.polish.run(position, draft, job) if self.polish else None


def anneal_until(
    position: Position,
    draft: Draft,
    solving: Annealing,
    job: Job,
    most_open: int = 0,
    given: Marks = ((), ()),
    passes: int | None = None,
) -> None:
    """Anneal until propagation leaves so few cells open, if some marks are given.

    After so many `passes`, a fresh start is the better hope.
    """
    cells = draft.regions.size

    def restart() -> None:
        position.restart(*draft.layouts)
        position.mark(*given)

    restart()
    few = _FEW * math.isqrt(cells)
    left = (passes or min(cells // 4, 4 * math.isqrt(cells))) * _PASS * cells
    rivals = max(12, 200_000 // cells)  # On a giant, one that comes back so often will stay.
    finishing = solving._replace(
        temperature=min(solving.temperature, 1200),
        per_cell=1500,
        corridor=6,
    )
    while position.open_cells > most_open:
        before = position.open_cells
        is_late = before <= few
        proposals = min(_PASS * cells, 4 * _PASS * before + 5 * cells)
        if (left := left - proposals) < 0 or rivals < 0:
            raise BudgetError("logic stayed stuck")
        goal = position.board.cells - max(most_open, 0 if is_late else few)
        anneal(position, draft, finishing if is_late else solving, proposals, goal, job)
        # The last ambiguities may need moves that cost more than annealing would accept.
        if is_late and before <= position.open_cells:
            job.stats.solver_calls += 1
            rivals -= 1
            if rival := find_rival(position, draft, job):
                end_rival(rival, draft, job, 0)
            restart()


@dataclass(frozen=True)
class Relay(Stage):
    """Anneal until only a part of the board is open, and finish that by ending rivals.

    This is for boards with too many rivals to end one by one.
    """

    solving: Annealing
    rivals: EndRivals

    def run(self, draft: Draft, job: Job) -> None:
        for most_open in _RELAYED:
            anneal_until(draft.position(), draft, self.solving, job, most_open)
            with suppress(BudgetError):
                return self.rivals.run(draft, job)
        raise BudgetError("new rivals kept coming")
