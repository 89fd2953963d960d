"""Counting by dynamic programming over rows, without listing what is counted.

A state is what each column, and each region, still needs: the digits of one number. For each state
that can be reached, and each pattern of the last row, a table holds the ways to get there.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb
from typing import Annotated, NamedTuple

import numpy as np

from starbattle.compiled.bits import down, widened
from starbattle.compiled.chance import Chance
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.errors import BudgetError
from starbattle.support.limits import Deadline
from starbattle.vocabulary import WORD, Grid, Solution

_MOST_PATTERNS = 2**13
_LIMB = 49
"""Counts are split into limbs of this many bits, so that a sum over all patterns fits in 63
bits."""
_STEPS_AT_ONCE, _STATES_AT_ONCE = 2**19, 2**14


class Table(NamedTuple):
    """The ways to reach each state after some rows.

    The entries of `states[i]` run from `starts[i]` to `starts[i + 1]`.
    """

    states: Array
    starts: Array
    patterns: Array
    ways: Array

    def exact(self, entries: slice | Array) -> Array:
        """Join the limbs of some entries into plain integers, of any size."""
        limbs = self.ways[entries]
        if limbs.shape[1] == 1:
            return limbs[:, 0]
        ways: Array = limbs.astype(object) @ [1 << _LIMB * at for at in range(limbs.shape[1])]
        return ways

    @property
    def total(self) -> int:
        return sum(self.exact(slice(None)).tolist())


class _Row(NamedTuple):
    """What may go in one row."""

    patterns: Array
    masks: Array
    takes: Array
    """For each pattern, how many stars each region gets."""
    changes: Array
    """For each pattern, what it takes off a state."""
    room: Array
    """For each region, how many cells it has further down."""


class _Cursor(Struct):
    size: int
    base: int
    strip_room: int
    """How many more stars two adjacent columns can take: one in every other row."""
    state: int
    needs: Annotated[Array, int, 2 * WORD]


@routine
def _read_state(cursor: _Cursor, state: int, regions: int) -> tuple[int, int]:
    """Fill in the needs. Return the full columns, and the strips that must get a star now."""
    full = urgent = 0
    for unit in range(cursor.size + regions):
        state, cursor.needs[unit] = divmod(state, cursor.base)
    for column in range(cursor.size):
        full |= (cursor.needs[column] == 0) << column
    for column in range(cursor.size - 1):
        urgent |= (cursor.needs[column] + cursor.needs[column + 1] > cursor.strip_room) << column
    return full, urgent


@routine
def _suits_regions(cursor: _Cursor, row: _Row, option: int) -> bool:
    for region in range(len(row.room)):
        left = cursor.needs[cursor.size + region] - row.takes[option, region]
        if left < 0 or left > row.room[region]:
            return False
    return True


@kernel
def _steps(cursor: _Cursor, table: Table, row: _Row, masks: Array, steps: Array) -> int:
    """Write the next steps, each a state, a pattern and its ways; and return how many."""
    found, stop = 0, min(len(table.states), cursor.state + _STATES_AT_ONCE)
    while cursor.state < stop and found + len(row.masks) <= len(steps):
        state = table.states[cursor.state]
        first, last = table.starts[cursor.state], table.starts[cursor.state + 1]
        full, urgent = _read_state(cursor, state, len(row.room))
        for option in range(len(row.masks)):
            mask = row.masks[option]
            if mask & full or urgent & ~(mask | down(mask)):
                continue
            if _suits_regions(cursor, row, option):
                near, is_reached = widened(mask), False
                for limb in range(table.ways.shape[1]):
                    ways = 0
                    for entry in range(first, last):
                        earlier = table.ways[entry, limb]
                        ways += 0 if masks[table.patterns[entry]] & near else earlier
                    steps[found, 2 + limb], is_reached = ways, is_reached or ways > 0
                steps[found, 0], steps[found, 1] = state - row.changes[option], row.patterns[option]
                found += is_reached
        cursor.state += 1
    return found


@kernel
def _file(steps: Array, homes: Array, free: Array, table: Table) -> None:
    """Put each step in the next free entry of its state."""
    for step in range(len(steps)):
        entry = free[homes[step]]
        free[homes[step]] += 1
        table.patterns[entry] = steps[step, 1]
        for limb in range(table.ways.shape[1]):
            table.ways[entry, limb] = steps[step, 2 + limb]


def _carried(ways: Array) -> Array:
    for limb in range(ways.shape[1]):
        if ways[:, limb].max(initial=0) >> _LIMB:
            if limb + 1 == ways.shape[1]:
                ways = np.pad(ways, ((0, 0), (0, 1)))
            ways[:, limb + 1] += ways[:, limb] >> _LIMB
            ways[:, limb] &= (1 << _LIMB) - 1
    return ways


def row_patterns(size: int, stars: int) -> Grid:
    """The ways to put stars in one row, as rows of 0 and 1."""
    spaced = np.array(list(combinations(range(size - stars + 1), stars)), int).reshape(-1, stars)
    patterns = np.zeros((len(spaced), size), np.int64)
    np.put_along_axis(patterns, spaced + np.arange(stars), 1, 1)
    return patterns


class RowCounts:
    """Counts the placements that fit some marks and, unless `regions` is None, the regions.

    `marks` is 1 where a star must be, and -1 where none may be.

    A table of more than `most` entries, at ten bytes or more each, raises `BudgetError`.
    """

    def __init__(
        self, marks: Grid, stars: int, regions: Grid | None, most: int, deadline: Deadline
    ) -> None:
        self._marks, self._stars, self._regions = marks, stars, regions
        self._size, self._most, self._deadline = len(marks), most, deadline
        size, units = self._size, self._size * (1 if regions is None else 2)
        if comb(max(size - stars + 1, 0), stars) > _MOST_PATTERNS or (stars + 1) ** units >= 2**63:
            raise self._too_large()
        self._patterns, self._digits = row_patterns(size, stars), (stars + 1) ** np.arange(units)
        self._masks = np.append(self._patterns @ (1 << np.arange(size)), 0)
        """Each pattern as a mask, followed by 0 for the empty row above the board."""

    def _too_large(self) -> BudgetError:
        return BudgetError(f"an exact count at size {self._size} is beyond this method's limits")

    def total(self) -> int:
        return deque(self.tables(), 1)[0].total

    def tables(self, order: Sequence[int] = ()) -> Iterator[Table]:
        """Yield the table after each row: from the top, or in another `order` of adjacent rows."""
        order, start = order or range(self._size), self._stars * self._digits.sum(keepdims=True)
        above = np.array([len(self._patterns)], np.int16)
        table = Table(start, np.arange(2), above, np.ones((1, 1), np.int64))
        for done, row in enumerate(order, 1):
            later = list(order[done:])
            yield (table := self._next(table, self._row(row, later), len(later)))

    def _takes(self, row: int) -> Grid:
        if self._regions is None:
            return np.zeros((len(self._patterns), 0), np.int64)
        takes: Grid = self._patterns @ (self._regions[row, :, None] == np.arange(self._size))
        return takes

    def _changes(self, row: int) -> Array:
        changes: Array = np.hstack([self._patterns, self._takes(row)]) @ self._digits
        return changes

    def _row(self, row: int, later: list[int]) -> _Row:
        marks, takes = self._marks[row], self._takes(row)
        allowed = np.flatnonzero(self._patterns @ marks == np.count_nonzero(marks > 0)).copy()
        below = (self._marks if self._regions is None else self._regions)[later]
        room = (below[:, :, None] == np.arange(takes.shape[1])).sum((0, 1))
        changes = self._changes(row)[allowed]
        return _Row(allowed, self._masks[allowed], takes[allowed], changes, room)

    def _steps(self, table: Table, row: _Row, rows_left: int) -> Iterator[Array]:
        cursor = _Cursor()
        cursor.size, cursor.base = self._size, self._stars + 1
        cursor.strip_room = (rows_left + 1) // 2
        steps = np.empty((_STEPS_AT_ONCE, 2 + table.ways.shape[1]), np.int64)
        while cursor.state < len(table.states):
            self._deadline.check()
            yield steps[: _steps(cursor, table, row, self._masks, steps)]

    def _next(self, table: Table, row: _Row, rows_left: int) -> Table:
        """Build the table for one more row, in which each step has an entry of its own.

        The steps are made twice, first to measure the table and then to fill it. That takes far
        less memory than keeping them.
        """
        states, sizes = np.zeros(0, np.int64), np.zeros(0, np.int64)
        for steps in self._steps(table, row, rows_left):
            states, sizes = _merged(states, sizes, *np.unique(steps[:, 0], return_counts=True))
            if sizes.sum() > self._most:
                raise self._too_large()
        starts = np.append(0, sizes.cumsum())
        ways = np.empty((starts[-1], table.ways.shape[1]), np.int64)
        new, free = Table(states, starts, np.empty(starts[-1], np.int16), ways), starts.copy()
        for steps in self._steps(table, row, rows_left):
            _file(steps, np.searchsorted(states, steps[:, 0]), free, new)
        return new._replace(ways=_carried(ways))

    def by_cell(self) -> Grid:
        """Count the placements that have a star in each cell, as Python integers.

        For each row and pattern, that is the ways to get there from the top times the ways from the
        bottom.
        """
        counts = np.zeros((self._size, self._size), object)
        from_below = list(self.tables(range(self._size)[::-1]))
        kind = object if from_below[-1].total >= 2**63 else np.int64
        whole, options = self._stars * self._digits.sum(), len(self._patterns)
        for row, upper in enumerate(self.tables() if from_below[-1].total else ()):
            lower, by_pattern = from_below.pop(), np.zeros(options, kind)
            wanted = whole - upper.states.repeat(np.diff(upper.starts))
            wanted -= self._changes(row)[upper.patterns]
            places = np.searchsorted(lower.states, wanted).clip(max=len(lower.states) - 1)
            live = np.flatnonzero(lower.states[places] == wanted)
            homes = np.arange(len(lower.states)).repeat(np.diff(lower.starts))
            _, ours, theirs = np.intersect1d(
                places[live] * options + upper.patterns[live],
                homes * options + lower.patterns,
                assume_unique=True,
                return_indices=True,
            )
            ways = upper.exact(live[ours]).astype(kind) * lower.exact(theirs).astype(kind)
            np.add.at(by_pattern, lower.patterns[theirs], ways)
            counts[row] = by_pattern @ self._patterns
        return counts

    def sample(self, tables: Sequence[Table], chance: Chance) -> Solution:
        """Draw a uniform placement, by drawing its number and tracing it from the last row up."""
        number, state, near = chance.below(tables[-1].total), 0, 0
        stars: list[tuple[int, int]] = []
        for row, table in reversed(list(enumerate(tables))):
            self._deadline.check()
            at = np.searchsorted(table.states, state)
            entries = slice(table.starts[at], table.starts[at + 1])
            options = zip(table.patterns[entries], table.exact(entries).tolist(), strict=True)
            for pattern, ways in sorted(options):
                if not (mask := self._masks[pattern]) & near:
                    if number < ways:
                        break
                    number -= ways
            state, near = state + self._changes(row)[pattern], mask | mask << 1 | mask >> 1
            stars += ((row, column) for column in np.flatnonzero(self._patterns[pattern]).tolist())
        return tuple(sorted(stars))


def _merged(states: Array, sizes: Array, more: Array, counts: Array) -> tuple[Array, Array]:
    """Merge two sorted lists of states, and add up their numbers of entries."""
    places = np.searchsorted(states, more)
    is_new = np.append(states, -1)[places] != more
    sizes[places[~is_new]] += counts[~is_new]
    places = places[is_new]
    return np.insert(states, places, more[is_new]), np.insert(sizes, places, counts[is_new])
