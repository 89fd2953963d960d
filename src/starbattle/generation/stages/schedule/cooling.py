"""Annealing a schedule, until propagation solves its layout."""

from dataclasses import dataclass

import numpy as np

from starbattle.compiled.chance import below, tolerance
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.stages import Stage
from starbattle.generation.stages.schedule.moves import (
    cross_stars,
    give,
    move_turn,
    take_back,
    trade_stars,
)
from starbattle.generation.stages.schedule.state import (
    CORNER,
    DOWN,
    MARGIN,
    NEVER,
    OUTSIDE,
    SIDES,
    Costs,
    ScheduleState,
    cost_of_turns,
    find_full_lines,
    violation_cost,
)
from starbattle.propagation.engine import settle
from starbattle.propagation.position import Position
from starbattle.regions import orientations
from starbattle.vocabulary import Grid, cells_of, grid_of

OPENING_LINES = 2
"""So many lines along one edge have their stars in runs, which gives the solving a way in."""

_HOTTEST, _COLDEST, _COOLING = 300, 38, 55
"""Each pass takes one part in `_COOLING` off the temperature."""
_HOT_MOVES = 14
"""A pass's moves for each cell, while it cools."""
_AIMING_BELOW, _AIMED = 85, 2000
"""Below that temperature, each pass also aims this many moves at each violation."""
_SWAPS = 4
"""How often a pass tries to swap two turns."""


@routine
def _somewhere(schedule: ScheduleState, reach: int) -> tuple[int, int]:
    """Choose any cell, or one within `reach` of a violation. Also return the latter's surcharge."""
    stream = schedule.stream
    if not reach:
        return CORNER + below(stream, schedule.size) * DOWN + below(stream, schedule.size), 0
    down, across = below(stream, 2 * reach + 1) - reach, below(stream, 2 * reach + 1) - reach
    aim, last = schedule.violations[below(stream, schedule.violation_count)], schedule.size - 1
    cell = min(max(aim + down * DOWN + across, CORNER), CORNER + last * (DOWN + 1))
    return cell, schedule.surcharge[aim]


@routine
def _survey(schedule: ScheduleState, costs: Costs) -> None:
    """List the violations, and raise their surcharges."""
    schedule.violation_count = 0
    for row in range(schedule.size):
        for cell in range(CORNER + row * DOWN, CORNER + row * DOWN + schedule.size):
            schedule.surcharge[cell] = max(0, schedule.surcharge[cell] - costs.decay)
            if not violation_cost(schedule, costs, cell):
                schedule.suspect[cell] = False
            elif not schedule.decided[cell]:
                schedule.surcharge[cell] += costs.growth
                schedule.surcharge[cell] %= costs.most_surcharge
                schedule.violations[schedule.violation_count] = cell
                schedule.violation_count += 1


@routine
def _try_turn(schedule: ScheduleState, costs: Costs, turn: int, to: int, temperature: int) -> None:
    first, last = min(turn, to), max(turn, to)
    ceiling = cost_of_turns(schedule, costs, first, last) + tolerance(schedule.stream, temperature)
    move_turn(schedule, turn, to)
    if cost_of_turns(schedule, costs, first, last) > ceiling:
        move_turn(schedule, to, turn)


@kernel
def _find_violations(schedule: ScheduleState, costs: Costs, violating: Array) -> None:
    """Mark every violation, even those that are not listed because they do no harm."""
    for row in range(schedule.size):
        for cell in range(CORNER + row * DOWN, CORNER + row * DOWN + schedule.size):
            violating[cell] = violation_cost(schedule, costs, cell) > 0


@kernel
def _reorder(schedule: ScheduleState, costs: Costs, temperature: int, aimed: int) -> None:
    """Try other orders of the turns: at random, and `aimed` at regions that have violations."""
    stream = schedule.stream
    find_full_lines(schedule, 0, schedule.size)
    for _ in range(_SWAPS):
        turn = below(stream, schedule.size - 1)
        _try_turn(schedule, costs, turn, turn + 1, temperature)
    for _ in range(aimed if schedule.violation_count else 0):
        cell, surcharge = _somewhere(schedule, costs.reach)
        turn, far = schedule.turn[cell], 1 + below(stream, 1 << below(stream, 6))
        to = turn + (far if below(stream, 3) else -far)
        if turn != OUTSIDE and 0 <= to < schedule.size:
            heat = temperature + surcharge // costs.surcharge_per_degree
            _try_turn(schedule, costs, turn, to, heat)
    for cell in range(CORNER, schedule.mirror - CORNER + 1):
        if schedule.turn[cell] != OUTSIDE:
            schedule.partner[schedule.turn[cell]] = schedule.turn[schedule.mirror - cell]
    _survey(schedule, costs)


@kernel
def _pass(
    schedule: ScheduleState, costs: Costs, temperature: int, anywhere: int, aimed: int
) -> int:
    """Propose moves `anywhere`, and `aimed` at each violation. Return how many were kept."""
    stream, kept = schedule.stream, 0
    for move in range(anywhere + min(aimed * schedule.violation_count, 10 * schedule.size**2)):
        cell, surcharge = _somewhere(schedule, costs.reach if move >= anywhere else 0)
        step = SIDES[below(stream, 4)]
        own, other, star = schedule.turn[cell], schedule.turn[cell + step], schedule.star[cell]
        if OUTSIDE in (own, other) or (own == other and star == NEVER):
            continue
        ceiling = tolerance(stream, temperature + surcharge // costs.surcharge_per_degree)
        schedule.changed = 0
        if star == NEVER:
            is_kept = give(schedule, costs, cell, other) <= ceiling
        elif surcharge and own != other and below(stream, 5) < 2:
            is_kept = trade_stars(schedule, costs, cell, other, ceiling)
        else:
            is_kept = cross_stars(schedule, costs, cell, step, 1 + below(stream, 4) // 3, ceiling)
        kept += is_kept
        if not is_kept:
            take_back(schedule, 0)
    return kept


@dataclass(frozen=True)
class Schedule(Stage):
    """Cool a schedule, and then aim at its last violations until propagation gets past them."""

    propagators: int
    costs: Costs
    cold_moves: int
    """A pass's moves for each cell, once the schedule is cold."""
    passes: int = 2500
    reorderings: int = 5
    """How often each pass tries to give another turn to a region that is near a violation."""
    check_every: int = 4
    """The passes from one run of propagation to the next."""

    def run(self, draft: Draft, job: Job) -> None:
        schedule, area = _first_schedule(draft), draft.height**2
        turns, stars = (_board(cells, draft.height) for cells in (schedule.turn, schedule.star))
        position, temperature = draft.position(), _HOTTEST << 16
        for number in range(self.passes):
            is_late = temperature >> 16 <= _AIMING_BELOW
            is_cold = temperature >> 16 <= _COLDEST
            temperature -= 0 if is_cold else temperature // _COOLING
            costs = self.costs if is_late else self.costs._replace(growth=0)
            anywhere, aimed = (
                area * (self.cold_moves if is_cold else _HOT_MOVES),
                _AIMED if is_late else 0,
            )
            _reorder(schedule, costs, temperature >> 16, self.reorderings)
            job.stats.moves += _pass(schedule, costs, temperature >> 16, anywhere, aimed)
            job.stats.proposals += anywhere + min(aimed * schedule.violation_count, 10 * area)
            job.report(schedule.violation_count)
            if not is_late or number % self.check_every:
                continue
            position.restart(turns)
            settle(position, self.propagators)
            if position.open_cells:
                _aim(schedule, position.open_grid() & (stars == NEVER))
                self._look_ahead(schedule, position)
                continue
            draft.regions[:] = turns
            draft.place(cells_of(stars != NEVER))
            draft.layout.partner[turns] = draft.mirrored(turns)
            draft.measure()
            if draft.layout.squares <= draft.layout.most_squares:
                return
        raise BudgetError("some cells would not suit the planned solve")

    def _look_ahead(self, schedule: ScheduleState, position: Position) -> None:
        """Wherever propagation stops, give it the stars of the earliest open region, and go on.
        The regions that never stop it count as decided, since their violations are harmless."""
        size, violating = schedule.size, np.zeros(schedule.turn.shape, bool)
        turns, stars = (_board(cells, size) for cells in (schedule.turn, schedule.star))
        _find_violations(schedule, self.costs, violating)
        is_stuck = np.zeros(size, bool)
        while position.open_cells:
            is_open = position.open_grid()
            turn = turns[is_open].min()
            is_stuck[turn], first = True, is_open & (turns == turn)
            if not _board(violating, size)[first].any():
                _board(schedule.suspect, size)[first & (stars == NEVER)] = True
            position.mark(cells_of(first & (stars != NEVER)), cells_of(first & (stars == NEVER)))
            settle(position, self.propagators)
        _board(schedule.decided, size)[:] |= ~is_stuck[turns]


def _board(cells: Array, size: int) -> Grid:
    return cells.reshape(-1, DOWN)[MARGIN : MARGIN + size, MARGIN : MARGIN + size]


def _first_schedule(draft: Draft) -> ScheduleState:
    """Start the turns as a sweep from the side with the opening, so that lines are filled early."""
    schedule, size, regions = ScheduleState(), draft.height, draft.regions.ravel()
    schedule.size, schedule.stream.state = size, draft.chance.bits(62)
    schedule.smallest, schedule.largest = draft.layout.smallest, draft.layout.largest
    sweeps, stars = orientations(np.indices((size, size))[0]), grid_of(draft.solution, size)
    sweeps = [sweeps[turn] for turn in draft.chance.shuffled(np.arange(8))]
    depths = min(sweeps, key=lambda depths: len(set(draft.regions[stars & (depths == 0)])))
    if draft.limits.symmetry:  # The solve then comes from two sides, and ends in the middle.
        schedule.mirror = 2 * CORNER + (size - 1) * (DOWN + 1)
        depths = np.minimum(depths, draft.mirrored(depths))
    totals = np.zeros(size, int)
    np.add.at(totals, regions, depths.ravel())
    firsts = np.full(size, OPENING_LINES)
    np.minimum.at(firsts, draft.regions[stars], depths[stars])
    order = np.lexsort((size * totals // np.bincount(regions), firsts))
    turns = np.argsort(order)[draft.regions]
    schedule.turn[:], schedule.star[:] = OUTSIDE, NEVER
    _board(schedule.turn, size)[:] = turns
    _board(schedule.star, size)[:] = np.where(stars, turns, NEVER)
    schedule.cells[:size] = np.bincount(turns.ravel())
    return schedule


def _aim(schedule: ScheduleState, open_cells: Grid) -> None:
    """Note where propagation stopped. If that region has no violation, suspect its open cells."""
    size, violating = schedule.size, np.zeros(schedule.turn.shape, bool)
    turns, decided = _board(schedule.turn, size), _board(schedule.decided, size)
    first = open_cells & (turns == turns[open_cells].min())
    violating[schedule.violations[: schedule.violation_count]] = True
    if not (_board(violating, size) | decided)[first].any():
        _board(schedule.suspect, size)[first] = True
    decided[:] = ~open_cells
