"""A layout whose regions are numbered by their turns, and what each cell costs.

In its turn, a region should have just one way to take its stars. So each of its other cells should
lie between two of them, or be known to be empty, from a star or a full line of an earlier turn.
A cell that does neither is a violation.
"""

from typing import Annotated, NamedTuple

import numpy as np

from starbattle.compiled import rings
from starbattle.compiled.chance import Stream
from starbattle.compiled.jit import routine
from starbattle.compiled.struct import Array, Struct
from starbattle.propagation.board import COLUMN, ROW
from starbattle.vocabulary import LARGEST

DOWN, MARGIN = LARGEST + 32, 2
"""A cell is one number, and the next row is so far on. The board has a margin all round."""
AREA, CORNER = (LARGEST + 2 * MARGIN) * DOWN, MARGIN * DOWN + MARGIN
SIDES = -DOWN, -1, 1, DOWN
RING = tuple(down * DOWN + across for down, across in rings.RING)
OUTSIDE, NEVER = -1, 999

_FLANKS = 0b1010, 0b101000, 0b10100000, 0b10000010
_IS_BETWEEN = np.array([ring.bit_count() >= 2 and ring not in _FLANKS for ring in range(256)])
"""For the stars on a cell's `RING`: whether a star there would cost its region one. It would not if
they are just the two corners of one side, as the cell across from it could make up for that."""


class Costs(NamedTuple):
    border: int
    beside_one: int = 500
    """For an open cell to which one of its region's stars could move."""
    beside_none: int = 1000
    """For one that touches none, and so has room for a further star."""
    per_turn: int = 4
    most_turns: int = 20
    """What is added for each turn by which such a cell is known too late, up to `most_turns`."""
    unevenness: int = 60
    cramped: int = 300
    """For a region of the least size allowed."""
    starred_end: int = 250
    """For a star in a dead end, which a solver could guess."""
    growth: int = 520
    decay: int = 40
    most_surcharge: int = 13_000
    """A cell that stays a violation costs more and more, until some move pays to end that."""
    surcharge_per_degree: int = 16
    """A surcharge also heats the moves near its cell. At its limit it starts again from nothing,
    so that what has melted can set another way."""
    reach: int = 5
    """A move that is aimed at a violation is made within this many cells of it."""


class Change(Struct):
    cell: int
    turn: int
    star: int
    """What the cell had before."""


class ScheduleState(Struct):
    size: int
    smallest: int
    largest: int
    mirror: int
    """Under a half turn, the sum of any cell and its image; otherwise 0."""
    stream: Stream
    turn: Annotated[Array, np.int16, AREA]
    """Each cell's region."""
    star: Annotated[Array, np.int16, AREA]
    """The same where there is a star, and `NEVER` elsewhere."""
    full: Annotated[Array, int, (2, DOWN)]
    """The turn in which each row, and each column, gets its last star."""
    was_full: Annotated[Array, int, DOWN]
    cells: Annotated[Array, int, LARGEST]
    partner: Annotated[Array, int, LARGEST]
    """The image of each region."""

    surcharge: Annotated[Array, np.int32, AREA]
    suspect: Annotated[Array, np.int8, AREA]
    """The cells that lie between two stars, and that propagation has left open even so."""
    decided: Annotated[Array, np.int8, AREA]
    """The cells that propagation was last seen to decide. Their violations do no harm."""
    violation_count: int
    violations: Annotated[Array, np.int32, LARGEST**2]

    changed: int
    changes: Annotated[Array, Change, 64]


@routine
def violation_cost(schedule: ScheduleState, costs: Costs, cell: int) -> int:
    turn = schedule.turn[cell]
    row, column = divmod(np.uint32(cell), np.uint32(DOWN))
    known = min(schedule.full[ROW, row], schedule.full[COLUMN, column])
    if known < turn or turn == OUTSIDE or schedule.star[cell] != NEVER:
        return 0
    own = 0
    for place, step in enumerate(RING):
        known = min(known, schedule.star[cell + step])
        own |= (schedule.star[cell + step] == turn) << place
    if known < turn or (_IS_BETWEEN[own] and not schedule.suspect[cell]):
        return 0
    late = costs.per_turn * min(known - turn, costs.most_turns)
    return int((costs.beside_one if own else costs.beside_none + late) + schedule.surcharge[cell])


@routine
def is_starred_end(schedule: ScheduleState, cell: int) -> bool:
    if schedule.star[cell] == NEVER:
        return False
    sides = 0
    for step in SIDES:
        sides += schedule.turn[cell + step] == schedule.turn[cell]
    return sides == 1


@routine
def line_through(cell: int, axis: int) -> tuple[int, int, int]:
    """The number of a cell's row or column, its first cell, and the step along it."""
    row, column = cell // DOWN, cell % DOWN
    return (row, row * DOWN + MARGIN, 1) if axis == ROW else (column, MARGIN * DOWN + column, DOWN)


@routine
def last_turn(schedule: ScheduleState, first: int, step: int) -> int:
    last = 0
    for place in range(schedule.size):
        turn = schedule.star[first + place * step]
        last = max(last, 0 if turn == NEVER else turn)
    return last


@routine
def find_full_lines(schedule: ScheduleState, first: int, last: int) -> None:
    """Work out `full` afresh, for the lines that were full in one of these turns."""
    for line in range(schedule.size):
        for axis in range(2):
            number, start, step = line_through(CORNER + line * (DOWN + 1), axis)
            if first <= schedule.full[axis, number] <= last:
                schedule.full[axis, number] = last_turn(schedule, start, step)


@routine
def cost_of_turns(schedule: ScheduleState, costs: Costs, first: int, last: int) -> int:
    """Add up the costs of the violations in the regions that have these turns."""
    total = 0
    for row in range(schedule.size):
        turns, count = schedule.turn[CORNER + row * DOWN :][: schedule.size], 0
        for column in range(len(turns)):  # Most rows have none, which this loop is quick to see.
            count += (first <= turns[column]) & (turns[column] <= last)
        for column in range(len(turns) if count else 0):
            if first <= turns[column] <= last:
                total += violation_cost(schedule, costs, CORNER + row * DOWN + column)
    return total
