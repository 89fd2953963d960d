"""Annealing a schedule, until the rules solve its layout."""

import numpy as np

from starbattle.compiled.chance import Chance, below, tolerance
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.deduction.engine import settle
from starbattle.deduction.position import Position
from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.plans.parts import Scheduling
from starbattle.generation.schedule.moves import (
    cross_stars,
    give,
    swap_turns,
    take_back,
    trade_stars,
)
from starbattle.generation.schedule.state import (
    CORNER,
    DOWN,
    MARGIN,
    NEVER,
    OUTSIDE,
    SIDES,
    Costs,
    Schedule,
    total_violation_cost,
    violation_cost,
)
from starbattle.regions import orientations
from starbattle.vocabulary import Grid, cells_of, grid_of

_SWAPS, _MOVES, _COLD_MOVES = 4, 20, 4
"""In a pass: how often turns are swapped, and the moves for each cell."""
_REACH = 3
"""Moves that are aimed at a trouble are made within so many cells of it."""


@routine
def _somewhere(schedule: Schedule, is_aimed: bool) -> tuple[int, int]:
    """A random cell; and, if it is near a trouble, the surcharge on that."""
    stream = schedule.stream
    if not is_aimed:
        return CORNER + below(stream, schedule.size) * DOWN + below(stream, schedule.size), 0
    down, across = below(stream, 2 * _REACH + 1) - _REACH, below(stream, 2 * _REACH + 1) - _REACH
    aim, last = schedule.violations[below(stream, schedule.violation_count)], schedule.size - 1
    cell = min(max(aim + down * DOWN + across, CORNER), CORNER + last * (DOWN + 1))
    return cell, schedule.surcharge[aim]


@routine
def _survey(schedule: Schedule, costs: Costs) -> None:
    """List the cells that make trouble, and raise their cost."""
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


@kernel
def _pass(schedule: Schedule, costs: Costs, temperature: int, anywhere: int, aimed: int) -> int:
    """Propose so many moves anywhere, and so many for each trouble. Returns how many were kept."""
    stream, total, kept = schedule.stream, total_violation_cost(schedule, costs), 0
    for _ in range(_SWAPS):
        turn = below(stream, schedule.size - 1)
        ceiling = total + tolerance(stream, temperature)
        total = swap_turns(schedule, costs, turn)
        if total > ceiling:
            total = swap_turns(schedule, costs, turn)
    _survey(schedule, costs)
    for move in range(anywhere + min(aimed * schedule.violation_count, 10 * schedule.size**2)):
        cell, surcharge = _somewhere(schedule, move >= anywhere)
        step = SIDES[below(stream, 4)]
        own, other, star = schedule.turn[cell], schedule.turn[cell + step], schedule.star[cell]
        if OUTSIDE in (own, other) or (own == other and star == NEVER):
            continue
        ceiling, schedule.changed = (
            tolerance(stream, temperature + surcharge // costs.surcharge_per_degree),
            0,
        )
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


def reshape_by_schedule(
    draft: Draft, how: Scheduling, propagators: int, chance: Chance, job: Job
) -> None:
    """Cool the schedule, and then aim at its last troubles until the `rules` get past them."""
    schedule, area = _first_schedule(draft, chance), draft.size**2
    turns, stars = (_board(cells, draft.size) for cells in (schedule.turn, schedule.star))
    position, temperature = Position(draft.regions, draft.stars), how.hottest << 16
    for number in range(how.passes):
        is_late = temperature >> 16 <= how.aiming_below
        is_cold = temperature >> 16 <= how.coldest
        temperature -= 0 if is_cold else temperature // how.cooling
        costs = how.costs if is_late else how.costs._replace(growth=0)
        anywhere, aimed = area * (_COLD_MOVES if is_cold else _MOVES), how.aimed * is_late
        job.stats.moves += _pass(schedule, costs, temperature >> 16, anywhere, aimed)
        job.stats.proposals += anywhere + min(aimed * schedule.violation_count, 10 * area)
        job.report(schedule.violation_count)
        if is_late and not number % 4:
            position.restart(turns)
            settle(position, propagators)
            if not position.open_cells:
                draft.regions[:] = turns
                draft.place(cells_of(stars != NEVER))
                draft.measure()
                if draft.layout.squares <= draft.layout.most_squares:
                    return
            else:
                _aim(schedule, position.open_grid() & (stars == NEVER))
    raise BudgetError("the schedule kept some trouble")


def _board(cells: Array, size: int) -> Grid:
    return cells.reshape(-1, DOWN)[MARGIN : MARGIN + size, MARGIN : MARGIN + size]


def _first_schedule(draft: Draft, chance: Chance) -> Schedule:
    """The turns start as a sweep from one side, so that lines are filled early."""
    schedule, size, regions = Schedule(), draft.size, draft.regions.ravel()
    schedule.size, schedule.stream.state = size, chance.bits(62)
    schedule.smallest, schedule.largest = draft.layout.smallest, draft.layout.largest
    depths, totals = orientations(np.indices((size, size))[0])[chance.below(8)], np.zeros(size, int)
    np.add.at(totals, regions, depths.ravel())
    order = np.argsort(size * totals // np.bincount(regions), kind="stable")
    turns = np.argsort(order)[draft.regions]
    schedule.turn[:], schedule.star[:] = OUTSIDE, NEVER
    _board(schedule.turn, size)[:] = turns
    _board(schedule.star, size)[:] = np.where(grid_of(draft.solution, size), turns, NEVER)
    schedule.cells[:size] = np.bincount(turns.ravel())
    return schedule


def _aim(schedule: Schedule, open_cells: Grid) -> None:
    """If the rules stop at a region with no known trouble, its open cells are to blame."""
    size, violation_count = schedule.size, np.zeros(schedule.turn.shape, bool)
    turns, decided = _board(schedule.turn, size), _board(schedule.decided, size)
    first = open_cells & (turns == turns[open_cells].min())
    violation_count[schedule.violations[: schedule.violation_count]] = True
    if not (_board(violation_count, size) | decided)[first].any():
        _board(schedule.suspect, size)[first] = True
    decided[:] = ~open_cells
