"""Counting by dynamic programming over rows, without listing what is counted.

A state is what each column, and each region, still needs. For each state and each pattern of the
last row, a table holds the number of ways to get there.
"""

from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.errors import BudgetError
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Grid, Solution

_MOST_PATTERNS = 1100
_MOST_ENTRIES = 12_000_000
"""The size of one row's table, which keeps memory under 1 GB and each step within a second."""
_EXACT = 2**53


@dataclass(frozen=True)
class _Layer:
    """The steps that one row allows: from a state, by a pattern, to a state, in so many ways."""

    source: Grid
    pattern: Grid
    target: Grid
    ways: Grid


class RowCounts:
    """`marks` is 1 where a star must be and -1 where none may. `regions` may be left out."""

    def __init__(self, marks: Grid, stars: int, regions: Grid | None, deadline: Deadline) -> None:
        size = self._size = len(marks)
        units = size if regions is None else 2 * size
        if comb(max(size - stars + 1, 0), stars) > _MOST_PATTERNS or (stars + 1) ** units >= 2**63:
            raise self._too_large()
        spaced = np.array(list(combinations(range(size - stars + 1), stars)), int).reshape(
            -1, stars
        )
        self._patterns = np.zeros((len(spaced), size), np.int8)
        np.put_along_axis(self._patterns, spaced + np.arange(stars), 1, 1)
        near = np.abs(np.subtract.outer(np.arange(size), np.arange(size))) <= 1
        self._fits = (self._patterns @ near.astype(float) @ self._patterns.T == 0).astype(float)
        self._digits = (stars + 1) ** np.arange(units)
        self._layers: list[_Layer] = []
        needs, table = np.full((1, units), stars, np.int8), np.ones((1, len(spaced)))
        for row in range(size):
            needs, table = self._add_row(row, needs, table, marks[row], regions, deadline)
        self.total = int(self._layers[-1].ways.sum())
        if self.total >= _EXACT:
            raise self._too_large()

    def _too_large(self) -> BudgetError:
        return BudgetError(f"an exact count at size {self._size} is beyond this method's limits")

    def _add_row(
        self,
        row: int,
        needs: Grid,
        table: Grid,
        marks: Grid,
        regions: Grid | None,
        deadline: Deadline,
    ) -> tuple[Grid, Grid]:
        """`table` has the ways to reach each state with a last row that each pattern may follow."""
        size, takes = self._size, self._patterns
        room = np.full(needs.shape[1], (size - row) // 2)
        if regions is not None:
            takes = np.hstack(
                [takes, takes @ (regions[row, :, None] == np.arange(size)).astype(np.int8)]
            )
            room[size:] = (regions[row + 1 :, :, None] == np.arange(size)).sum((0, 1))
        steps = [np.zeros((2, 0), np.int32)]
        for pattern in np.flatnonzero(self._patterns @ marks == np.count_nonzero(marks > 0)):
            deadline.check()
            source = np.flatnonzero(table[:, pattern])
            left = needs[source] - takes[pattern]
            # Two adjacent columns can still take one star in every other row.
            strips = left[:, : size - 1] + left[:, 1:size]
            source = source[((left >= 0) & (left <= room)).all(1) & (strips <= room[0]).all(1)]
            steps.append(np.stack([source, np.full_like(source, pattern)]).astype(np.int32))
        source, patterns = np.hstack(steps)
        keys = (needs @ self._digits)[source] - (takes @ self._digits)[patterns]
        _, first, target = np.unique(keys, return_index=True, return_inverse=True)
        if len(first) * len(takes) > _MOST_ENTRIES:
            raise self._too_large()
        layer = _Layer(source, patterns, target.astype(np.int32), table[source, patterns])
        self._layers.append(layer)
        arrived = np.zeros((len(first), len(takes)))
        arrived[target, patterns] = layer.ways
        return needs[source[first]] - takes[patterns[first]], arrived @ self._fits

    def by_cell(self, deadline: Deadline) -> Grid:
        """How many of the placements have a star in each cell."""
        counts = np.zeros((self._size, self._size))
        onward = np.ones((1, len(self._patterns)))
        for row, layer in reversed(list(enumerate(self._layers)) if self.total else []):
            deadline.check()
            completions = onward[layer.target, layer.pattern]
            counts[row] = (
                np.bincount(layer.pattern, layer.ways * completions, len(self._patterns))
                @ self._patterns
            )
            states = self._layers[row - 1].target.max() + 1 if row else 1
            leaving = np.zeros((states, len(self._patterns)))
            leaving[layer.source, layer.pattern] = completions
            onward = leaving @ self._fits
        return counts

    def sample(self, chance: Chance, deadline: Deadline) -> Solution:
        """Placement number n, for a uniform n: from the last row up, each step takes its share."""
        number, state, fitting = chance.below(self.total), 0, np.ones(len(self._patterns))
        stars: list[tuple[int, int]] = []
        for row, layer in reversed(list(enumerate(self._layers))):
            deadline.check()
            steps = np.flatnonzero(layer.target == state)
            shares = layer.ways[steps] * fitting[layer.pattern[steps]]
            chosen = int(np.searchsorted(np.cumsum(shares), number, "right"))
            number -= int(shares[:chosen].sum())
            state, pattern = layer.source[steps[chosen]], layer.pattern[steps[chosen]]
            fitting = self._fits[pattern]
            stars += ((row, column) for column in np.flatnonzero(self._patterns[pattern]).tolist())
        return tuple(sorted(stars))
