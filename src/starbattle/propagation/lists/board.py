"""Reading and marking the board of lists.

As on the board of masks, propagators only *find* facts, and `commit` makes them count. A propagator
first `argue`s and `cite`s, and what it then finds has that reason.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from starbattle.compiled.bits import Mask
from starbattle.compiled.jit import inlined, kernel, routine
from starbattle.propagation.board import GIVEN, INSIDE, TOUCH
from starbattle.propagation.lists.state import (
    LINES,
    NO_REGION,
    RECORDED,
    SEVERAL,
    UNCOUNTED,
    Lists,
)


@routine
def home(board: Lists, cell: int, family: int) -> int:
    return int(board.homes[board.cell[cell].start + family])


@routine
def lies_in(board: Lists, cell: int, unit: int) -> bool:
    for slot in range(board.cell[cell].start, board.cell[cell].stop):
        if board.homes[slot] == unit:
            return True
    return False


@inlined
def cells_in(board: Lists, unit: int) -> Sequence[int]:
    cells: Any = board.members[board.units[unit].start : board.units[unit].stop]
    return cells  # type: ignore[no-any-return]


@routine
def is_counted(board: Lists, unit: int) -> bool:
    return bool(board.units[unit].stars != UNCOUNTED)


@routine
def is_needy(board: Lists, unit: int) -> bool:
    return is_counted(board, unit) and board.units[unit].need > 0


@routine
def is_stale(board: Lists, unit: int) -> bool:
    return bool(board.units[unit].stale >> board.propagator & 1)


@routine
def any_stale(board: Lists, family: int) -> bool:
    for unit in range(board.first[family], board.first[family + 1]):
        if is_stale(board, unit):
            return True
    return False


@routine
def argue(board: Lists, stars: int, form: int, family: int) -> None:
    """Start a new reason."""
    reason = board.reason
    reason.stars, reason.form, reason.family = stars, form, family
    reason.needing = reason.covering = reason.cited = 0
    reason.start, reason.region = -1, NO_REGION


@routine
def cite(board: Lists, unit: int, is_needing: bool) -> None:
    reason = board.reason
    reason.units[reason.cited] = unit if is_needing else ~unit
    reason.cited += 1
    if board.first[LINES] <= unit < board.first[board.families]:
        reason.region = unit if reason.region == NO_REGION else SEVERAL
    if is_needing:
        reason.needing |= 1 << (unit & 63)
    else:
        reason.covering |= 1 << (unit & 63)


@routine
def _recorded(board: Lists) -> int:
    """Record the reason, if that is wanted and there is room, and return where it starts."""
    reason, start = board.reason, board.recorded_size
    if board.is_recording and reason.start < 0 and start + 4 + reason.cited <= RECORDED:
        for place, value in enumerate((reason.stars, reason.form, reason.family, reason.cited)):
            board.recorded[start + place] = value
        for place in range(reason.cited):
            board.recorded[start + 4 + place] = reason.units[place]
        reason.start, board.recorded_size = start, start + 4 + reason.cited
    return int(reason.start)


@routine
def is_unclaimed(board: Lists, cell: int) -> bool:
    return bool(board.is_open[cell] and board.cell[cell].fact < 0)


@routine
def _claim(board: Lists, cell: int, is_star: bool, propagator: int) -> None:
    fact, is_argued = board.facts[board.found], propagator >= 0
    fact.cell, fact.is_star, fact.propagator = cell, is_star, propagator
    fact.row, fact.column = board.cell[cell].row, board.cell[cell].column
    fact.region = board.reason.region if is_argued else NO_REGION
    fact.needing = board.reason.needing if is_argued else 0
    fact.covering = board.reason.covering if is_argued else 0
    fact.reason = _recorded(board) if is_argued else -1
    board.cell[cell].fact = board.found
    board.found += 1


@routine
def find_empty(board: Lists, cell: int) -> None:
    """Find that a cell is empty, if it is open. Of several reasons, the shortest is recorded."""
    if is_unclaimed(board, cell):
        _claim(board, cell, False, board.propagator)
    elif board.is_recording and board.is_open[cell]:
        fact = board.facts[board.cell[cell].fact]
        if fact.reason >= 0 and not fact.is_star:
            is_shorter = board.reason.cited < board.recorded[fact.reason + 3]
            if is_shorter and _recorded(board) >= 0:
                fact.reason = board.reason.start


@routine
def find_star(board: Lists, cell: int) -> None:
    """Find that a cell is a star, and so that its neighbours are empty."""
    if is_unclaimed(board, cell):
        _claim(board, cell, True, board.propagator)
        for near in board.cell[cell].neighbours[: board.degree]:
            if is_unclaimed(board, near):
                _claim(board, near, False, TOUCH)


@routine
def contradict(board: Lists) -> None:
    if not board.broken:
        board.broken, board.recorded_size, board.reason.start = 1, 0, -1
        board.contradiction = _recorded(board)
        for unit in board.reason.units[: board.reason.cited]:
            board.units[max(unit, ~unit)].conflicts += 1


@routine
def is_open(board: Lists, cell: int) -> bool:
    return bool(board.is_open[cell] > 0)


@routine
def decide(board: Lists, cell: int, is_star: bool) -> None:
    """Decide an open cell without an argument."""
    board.propagator = GIVEN
    if is_star:
        find_star(board, cell)
    else:
        find_empty(board, cell)
    commit(board)


@routine
def _flip(board: Lists, first: int, stop: int, step: int) -> None:
    """Close the cells of these facts (`step` -1) or open them again (`step` 1)."""
    for index in range(first, stop):
        fact = board.facts[index]
        state = board.cell[fact.cell]
        board.is_open[fact.cell], state.fact = step > 0, -1
        for slot in range(state.start, state.stop):
            unit = board.units[board.homes[slot]]
            unit.left += step
            unit.need += step if fact.is_star else 0
            unit.stale = -1
    board.work += stop - first


@routine
def commit(board: Lists) -> None:
    _flip(board, board.committed, board.found, -1)
    board.committed = board.found


@routine
def forget(board: Lists) -> None:
    """Drop the facts that have been found and not committed."""
    for index in range(board.committed, board.found):
        board.cell[board.facts[index].cell].fact = -1
    board.found = board.committed


@routine
def rewind(board: Lists, facts: int, stale: Mask) -> None:
    """Keep only the first `facts` facts. `stale` is as for the board of masks."""
    forget(board)
    _flip(board, facts, board.committed, 1)
    board.committed = board.found = facts
    board.broken = board.recorded_size = 0
    for unit in range(board.unit_count):
        board.units[unit].stale = stale


@routine
def reopen(board: Lists, facts: int) -> None:
    """Rewind a settled board. Only units in or beside the cells that open can have more to say."""
    stop = board.committed
    is_far = (stop - facts) * board.degree > board.height * board.width
    rewind(board, facts, -1 if is_far else 0)
    for index in range(facts, facts if is_far else stop):
        cell = board.facts[index].cell
        for move in range(-1, board.degree):
            state = board.cell[cell if move < 0 else board.cell[cell].neighbours[move]]
            for slot in range(state.start, state.stop):
                board.units[board.homes[slot]].stale = -1


@routine
def list_members(board: Lists, family: int) -> None:
    """Work out the cells of a family's units from the cells' homes."""
    area, units = board.height * board.width, board.units
    for unit in range(board.first[family], board.first[family + 1]):
        units[unit].stop = 0
    for cell in range(area):
        units[home(board, cell, family)].stop += 1
    start = family * area
    for unit in range(board.first[family], board.first[family + 1]):
        size, units[unit].start = units[unit].stop, start
        units[unit].stop = start
        start += size
    for cell in range(area):
        state = units[home(board, cell, family)]
        board.members[state.stop] = cell
        state.stop += 1


@routine
def _move_member(board: Lists, cell: int, giver: int, taker: int) -> None:
    """Keep each unit's cells in reading order, while those of the units between close up."""
    members, units, step = board.members, board.units, 1 if taker > giver else -1
    source, target = np.int64(units[giver].start), np.int64(units[taker].start)
    while members[source] != cell:
        source += 1
    while target < units[taker].stop and members[target] < cell:
        target += 1
    target -= step > 0
    for place in range(source, target):
        members[np.uint32(place)] = members[np.uint32(place + 1)]
    for place in range(source, target, -1):
        members[np.uint32(place)] = members[np.uint32(place - 1)]
    members[target] = cell
    for unit in range(min(giver, taker), max(giver, taker)):
        units[unit].stop -= step
        units[unit + 1].start -= step


@routine
def move_cell(board: Lists, cell: int, family: int, region: int) -> None:
    """Give a cell that is not a star to another region of a family."""
    slot, taker = board.cell[cell].start + family, board.first[family] + region
    giver, board.homes[slot] = home(board, cell, family), taker
    _move_member(board, cell, giver, taker)
    board.layouts += 1
    for unit, step in ((np.int64(giver), -1), (taker, 1)):
        if is_open(board, cell):
            board.units[unit].left += step
            board.units[unit].stale = -1


@kernel
def set_up(board: Lists) -> None:
    """Start on the cells' homes, with nothing decided. The cells that are open are not blocked."""
    board.committed = board.found = board.cells = 0
    board.layouts += 1
    for family in range(board.families):
        list_members(board, family)
    for cell in range(board.height * board.width):
        board.cell[cell].fact = -1
        board.cells += board.is_open[cell]
    for unit in range(board.unit_count):
        state = board.units[unit]
        state.need, state.left, state.conflicts = state.stars, 0, 0
        for cell in cells_in(board, unit):
            state.left += board.is_open[cell]
    argue(board, 0, INSIDE, 0)
    rewind(board, 0, -1)
