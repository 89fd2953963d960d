"""The changes to a schedule. Each returns what it adds to the cost, and can be taken back."""

from starbattle.compiled.chance import below
from starbattle.compiled.jit import routine
from starbattle.compiled.rings import is_one_arc
from starbattle.compiled.struct import Array
from starbattle.generation.stages.schedule.state import (
    CORNER,
    DOWN,
    MARGIN,
    NEVER,
    OUTSIDE,
    RING,
    SIDES,
    Costs,
    ScheduleState,
    find_full_lines,
    is_starred_end,
    last_turn,
    line_through,
    violation_cost,
)
from starbattle.propagation.board import COLUMN, ROW

_FORBIDDEN = 2**40
_FAR, _TRIES = 7, 200
"""A star to trade for is looked for within `_FAR` cells, `_TRIES` times."""
_HOPE = 300
"""How much the rest of a move is taken to be able to save, so that a bad start ends it."""


@routine
def _note(schedule: ScheduleState, cell: int) -> None:
    change = schedule.changes[schedule.changed]
    change.cell, change.turn, change.star = cell, schedule.turn[cell], schedule.star[cell]
    schedule.changed += 1


@routine
def _assign(schedule: ScheduleState, cell: int, turn: int) -> None:
    schedule.cells[schedule.turn[cell]] -= 1
    schedule.cells[turn] += 1
    schedule.turn[cell] = turn


@routine
def take_back(schedule: ScheduleState, changes: int) -> None:
    """Undo all but the first `changes`."""
    while schedule.changed > changes:
        schedule.changed -= 1
        change = schedule.changes[schedule.changed]
        _assign(schedule, change.cell, change.turn)
        schedule.star[change.cell] = change.star


@routine
def _ends_cost(schedule: ScheduleState, costs: Costs, cell: int) -> int:
    """The cost of the stars in dead ends, in this cell and at its sides."""
    ends = int(is_starred_end(schedule, cell))
    for step in SIDES:
        ends += is_starred_end(schedule, cell + step)
    return ends * costs.starred_end


@routine
def _is_beside(schedule: ScheduleState, cell: int, turn: int) -> bool:
    is_beside = False
    for step in SIDES:
        is_beside |= schedule.turn[cell + step] == turn
    return is_beside


@routine
def _give_one(schedule: ScheduleState, costs: Costs, cell: int, taker: int) -> int:
    giver, sizes, ring = schedule.turn[cell], schedule.cells, 0
    if taker == OUTSIDE or sizes[giver] <= schedule.smallest or sizes[taker] >= schedule.largest:
        return _FORBIDDEN
    for place, step in enumerate(RING):
        ring |= (schedule.turn[cell + step] == giver) << place
    if not is_one_arc(ring):
        return _FORBIDDEN
    cost = costs.unevenness * (sizes[taker] - sizes[giver] + 1) // schedule.size
    least = schedule.smallest
    cost += costs.cramped * ((sizes[giver] == least + 1) - (sizes[taker] == least))
    for step in SIDES:
        near = schedule.turn[cell + step]
        cost += costs.border * ((near == giver) - (near == taker))
    cost -= violation_cost(schedule, costs, cell) + _ends_cost(schedule, costs, cell)
    _note(schedule, cell)
    _assign(schedule, cell, taker)
    return int(cost + violation_cost(schedule, costs, cell) + _ends_cost(schedule, costs, cell))


@routine
def give(schedule: ScheduleState, costs: Costs, cell: int, taker: int) -> int:
    """Hand a starless cell to a region that is beside it; and its image to the region's image.

    Under a half turn, every cost is the mean of the two sides'.
    """
    cost = _give_one(schedule, costs, cell, taker)
    if not schedule.mirror or cost == _FORBIDDEN:
        return cost
    image, partner = schedule.mirror - cell, schedule.partner[taker]
    if image == cell or not _is_beside(schedule, image, partner):
        return _FORBIDDEN
    other = _give_one(schedule, costs, image, partner)
    return other if other == _FORBIDDEN else (cost + other) // 2


@routine
def _set_one_star(schedule: ScheduleState, costs: Costs, cell: int, star: int) -> int:
    _note(schedule, cell)
    cost = 0
    for sign in -1, 1:
        cost += sign * violation_cost(schedule, costs, cell)
        cost += sign * costs.starred_end * is_starred_end(schedule, cell)
        for step in RING:
            cost += sign * violation_cost(schedule, costs, cell + step)
        schedule.star[cell] = star
    return cost


@routine
def _set_star(schedule: ScheduleState, costs: Costs, cell: int, star: int) -> int:
    cost = _set_one_star(schedule, costs, cell, star)
    if not schedule.mirror:
        return cost
    star = NEVER if star == NEVER else schedule.partner[star]
    return (cost + _set_one_star(schedule, costs, schedule.mirror - cell, star)) // 2


@routine
def _shed(schedule: ScheduleState, costs: Costs, cell: int) -> int:
    """If a cell is a violation, offer it to the latest region beside it."""
    if not violation_cost(schedule, costs, cell):
        return 0
    taker, changes = OUTSIDE, schedule.changed
    for step in SIDES:
        other = schedule.turn[cell + step]
        if other > taker and other != schedule.turn[cell]:
            taker = other
    cost = give(schedule, costs, cell, taker)
    if cost >= 0:
        take_back(schedule, changes)
    return min(cost, 0)


@routine
def _slide(schedule: ScheduleState, costs: Costs, star: int, step: int, steps: int) -> int:
    """Move a star. Its region takes the cells on the way, and may shed some that it leaves."""
    turn, end, cost = schedule.turn[star], star + step * steps, 0
    is_central = schedule.mirror in (2 * star, 2 * end)
    if schedule.turn[end] == OUTSIDE or schedule.star[end] != NEVER or is_central:
        return _FORBIDDEN
    for near in RING:
        is_star = schedule.star[end + near] != NEVER and end + near != star
        if is_star or end + near == schedule.mirror - end:
            return _FORBIDDEN
    for cell in range(star + step, end + step, step):
        if schedule.turn[cell] != turn and cost < _FORBIDDEN // 2:
            cost += give(schedule, costs, cell, turn)
    if cost < _FORBIDDEN // 2:
        cost += _set_star(schedule, costs, star, NEVER) + _set_star(schedule, costs, end, turn)
        across = DOWN // step
        for cell in star, star + step, end + step, star + across, star - across:
            cost += _shed(schedule, costs, cell)
    return cost


@routine
def _refill_one(schedule: ScheduleState, costs: Costs, cell: int, axis: int) -> int:
    number, first, step = line_through(cell, axis)
    turn, cost = last_turn(schedule, first, step), 0
    for sign in range(-1, 2 if turn != schedule.full[axis, number] else -1, 2):
        for place in range(schedule.size):
            cost += sign * violation_cost(schedule, costs, first + place * step)
        schedule.full[axis, number] = turn
    return cost


@routine
def _refill(schedule: ScheduleState, costs: Costs, cell: int, axis: int) -> int:
    """Bring up to date when a cell's line is full, and when its image's is."""
    cost = _refill_one(schedule, costs, cell, axis)
    if not schedule.mirror:
        return cost
    return (cost + _refill_one(schedule, costs, schedule.mirror - cell, axis)) // 2


@routine
def _copy(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@routine
def cross_stars(
    schedule: ScheduleState, costs: Costs, star: int, step: int, steps: int, ceiling: int
) -> bool:
    """Slide a star into another line, and one of that line's stars the other way, if that can be
    done within the ceiling. After False, call `take_back`."""
    cost = _slide(schedule, costs, star, step, steps)
    if cost > ceiling + _HOPE:
        return False
    end, axis, changes = star + step * steps, COLUMN if abs(step) == 1 else ROW, schedule.changed
    _, first, along = line_through(end, axis)
    place = below(schedule.stream, schedule.size)
    for _ in range(schedule.size):
        place = place + 1 if place + 1 < schedule.size else 0
        other = first + place * along
        if schedule.star[other] == NEVER or other == end:
            continue
        both = cost + _slide(schedule, costs, other, -step, steps)
        if both <= ceiling + _HOPE:
            _copy(schedule.full[axis], schedule.was_full)
            both += _refill(schedule, costs, star, axis) + _refill(schedule, costs, end, axis)
            if both <= ceiling:
                return True
            _copy(schedule.was_full, schedule.full[axis])
        take_back(schedule, changes)
    return False


@routine
def _hand_over(schedule: ScheduleState, costs: Costs, star: int, taker: int) -> int:
    """Give a star to a region that is beside it."""
    giver = schedule.turn[star]
    if not _is_beside(schedule, star, taker):
        return _FORBIDDEN
    cost = give(schedule, costs, star, taker)
    if cost < _FORBIDDEN:
        cost += _set_star(schedule, costs, star, taker)
        for step in RING:
            if schedule.turn[star + step] == giver:
                cost += _shed(schedule, costs, star + step)
    return cost


@routine
def _refill_through(schedule: ScheduleState, costs: Costs, one: int, other: int) -> int:
    cost = 0
    for axis in range(2):
        cost += _refill(schedule, costs, one, axis) + _refill(schedule, costs, other, axis)
    return cost


@routine
def trade_stars(schedule: ScheduleState, costs: Costs, star: int, taker: int, ceiling: int) -> bool:
    """Give a star to another region, and take one of its stars, if that can be done within the
    ceiling. On a crowded board, where stars can hardly slide, nothing else regroups them."""
    giver, cost = schedule.turn[star], _hand_over(schedule, costs, star, taker)
    changes, last = schedule.changed, CORNER + (schedule.size - 1) * (DOWN + 1)
    for _ in range(_TRIES if cost <= ceiling + 4 * _HOPE else 0):
        down, across = divmod(below(schedule.stream, (2 * _FAR + 1) ** 2), 2 * _FAR + 1)
        other = star + (down - _FAR) * DOWN + across - _FAR
        if CORNER <= other <= last and other != star and schedule.star[other] == taker:
            both = cost + _hand_over(schedule, costs, other, giver)
            if both <= ceiling:
                if both + _refill_through(schedule, costs, star, other) <= ceiling:
                    return True
                take_back(schedule, 0)
                _refill_through(schedule, costs, star, other)
                return False
            take_back(schedule, changes)
    return False


@routine
def move_turn(schedule: ScheduleState, turn: int, to: int) -> None:
    """Give a region another turn, while those between close up."""
    first, last, way = min(turn, to), max(turn, to), 1 if to > turn else -1
    for turns in schedule.turn, schedule.star:
        for cell in range((schedule.size + MARGIN) * DOWN):
            own = turns[cell]
            turns[cell] = to if own == turn else own - way * ((first <= own) & (own <= last))
    cells = schedule.cells
    for each in range(turn, to, way):
        cells[each], cells[each + way] = cells[each + way], cells[each]
    find_full_lines(schedule, first, last)
