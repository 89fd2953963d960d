"""Reshaping by counting, for regions so even that logic finds no start and rivals never end.

A few neighbouring regions are merged, and the solutions of that looser board are listed. Any way
to cut them apart again keeps just those solutions that share out their stars evenly. So one search
tells the number of solutions of thousands of layouts, and annealing finds one that has few.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from typing import Annotated, NamedTuple

import numpy as np

from starbattle.compiled.bits import count, highest
from starbattle.compiled.chance import ONE, below, tolerance
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.layout import Layout, ShapeCosts, excess, shape_cost, undo
from starbattle.generation.moves import corridor
from starbattle.generation.stages import Stage
from starbattle.propagation.board import SIDE, Board
from starbattle.propagation.masks import MaskPosition
from starbattle.solvers.backtrack import Backtracker
from starbattle.vocabulary import Cell, Grid, Solution, cells_of, grid_of

_MOST_CELLS = 63
_CHUNK = 50_000_000
"""How many patterns a kernel may look at before it returns."""
_CUTS = 400
_FEW = 300, 30
"""Two regions are merged; three, and then four, once there are no more solutions than these."""
_MOST_LISTED, _SAMPLE = 10_000, 300
"""If a cut keeps fewer solutions of a sample than `_SAMPLE`, fewer cells are emptied."""
_HOTTEST, _MOST_RISE = 200, 100
"""The temperature of a cut, and the energy that it may add. Each doubling of solutions is 256."""
_SHAPE_COSTS = ShapeCosts(border=0, misfit=200)


class Merged(Struct):
    """Some regions, whose cells are the bits of a mask."""

    cells: int
    places: Annotated[Array, int, (_MOST_CELLS, 2)]
    bit_of: Annotated[Array, int, (SIDE, SIDE)]
    mask_of: Annotated[Array, int, SIDE]
    """The cells of each merged region; 0 for the others."""
    members: Annotated[Array, int, 3]
    """Three of the regions, or some of them twice. The last one's stars are those left over."""
    step: int
    least_energy: int
    solutions: int
    best: Annotated[Array, int, _MOST_CELLS]
    """The region of each cell in the best cut so far, which has that energy and those solutions."""


class Patterns(NamedTuple):
    """The ways in which solutions put stars in the merged cells, and how many do so."""

    masks: Array
    counts: Array


@kernel
def _pattern(board: Board, merged: Merged) -> int:
    pattern = 0
    for index in range(board.committed):
        fact = board.facts[index]
        if fact.is_star:
            pattern |= merged.bit_of[fact.row, fact.column]
    return pattern


@routine
def _solutions(merged: Merged, patterns: Patterns, stars: int) -> int:
    masks, members, solutions = merged.mask_of, merged.members, 0
    one, two, three = masks[members[0]], masks[members[1]], masks[members[2]]
    for index in range(len(patterns.masks)):
        mask = patterns.masks[index]
        misses = count(mask & one) ^ stars | count(mask & two) ^ stars | count(mask & three) ^ stars
        solutions += 0 if misses else patterns.counts[index]
    return solutions


@routine
def _energy(solutions: int) -> int:
    """About `ONE` for each doubling. To have no solution is as bad as to have three."""
    solutions = solutions or 3
    return highest(solutions) * ONE + (solutions * ONE >> highest(solutions))


@routine
def _toggle(merged: Merged, layout: Layout) -> None:
    """Make the layout's move on the masks, or take it back."""
    for number in range(layout.shifted):
        shift = layout.shifts[number]
        merged.mask_of[shift.giver] ^= merged.bit_of[shift.row, shift.column]
        merged.mask_of[shift.taker] ^= merged.bit_of[shift.row, shift.column]


@kernel
def _anneal(
    layout: Layout, merged: Merged, patterns: Patterns, costs: ShapeCosts, steps: int, stop: int
) -> None:
    """Anneal the cut until step `stop`. Sizes may leave their limits, but not in the best cut."""
    energy = _energy(_solutions(merged, patterns, layout.quota[0]))
    if not merged.step:
        merged.least_energy = energy + _MOST_RISE
        merged.solutions = _solutions(merged, patterns, layout.quota[0])
    while merged.step < stop:
        merged.step += 1
        temperature = _HOTTEST * (steps - merged.step) // steps + ONE // 12
        ceiling = energy + shape_cost(layout, costs)
        ceiling += tolerance(layout.stream, temperature)
        place, layout.shifted = merged.places[below(layout.stream, merged.cells)], 0
        if corridor(layout, place[0], place[1], 2) and merged.mask_of[layout.shifts[0].taker]:
            ceiling -= shape_cost(layout, costs)
            _toggle(merged, layout)
            solutions = _solutions(merged, patterns, layout.quota[0]) if ceiling >= ONE else ONE
            if _energy(solutions) <= ceiling:
                energy = _energy(solutions)
                if solutions and energy <= merged.least_energy and not excess(layout):
                    merged.least_energy, merged.solutions = energy, solutions
                    for cell in range(merged.cells):
                        place = merged.places[cell]
                        merged.best[cell] = layout.region_of[place[0], place[1]]
                continue
            _toggle(merged, layout)
        undo(layout)


@dataclass(frozen=True)
class Recut(Stage):
    """Merge and cut regions until one solution is left, which is seldom the draft's own.

    While the solutions are too many to list, it lists those that leave some random cells empty.
    """

    def run(self, draft: Draft, job: Job) -> None:
        draft.place(())
        draft.measure()
        solutions, emptied = _MOST_LISTED, 0
        for _ in range(_CUTS):
            job.report()
            wanted = 2 if emptied else 2 + sum(solutions <= few for few in _FEW)
            near = self._differing(draft, job) if wanted == 4 else draft.regions >= 0
            if len(members := _neighbours(draft, near, wanted)) < 2:
                continue
            position = MaskPosition(draft.regions, draft.stars)
            position.merge(members)
            others = cells_of(position.open_grid() & ~np.isin(draft.regions, members))
            position.mark(empty=draft.shuffled(others)[:emptied])
            left = self._cut(draft, position, members, job)
            if left is None:
                emptied += 3 if wanted == 2 else 0
            elif emptied:
                emptied -= min(emptied, 2) if left < _SAMPLE else 0
            elif (solutions := left or _MOST_LISTED) == 1:
                draft.place(next(self._solutions(draft, job)))
                return draft.measure()
        raise BudgetError("every layout had several solutions")

    def _solutions(self, draft: Draft, job: Job) -> Iterator[Solution]:
        return Backtracker(draft.position()).solutions(job.deadline)

    def _differing(self, draft: Draft, job: Job) -> Grid:
        """Find the cells in which two solutions differ."""
        two = map(set, islice(self._solutions(draft, job), 2))
        return grid_of(reduce(set.symmetric_difference, two, set[Cell]()), draft.height)

    def _cut(
        self, draft: Draft, position: MaskPosition, members: list[int], job: Job
    ) -> int | None:
        """Cut these regions anew, and return how many of the position's solutions are left.
        If it has too many to list, change nothing and return None."""
        inside, merged, steps = (
            np.isin(draft.regions, members),
            Merged(),
            50_000 * max(1, draft.stars - 1) ** 2,
        )
        merged.cells = cells = int(inside.sum())
        bits, merged.places[:cells] = 1 << np.arange(cells), np.argwhere(inside)
        merged.bit_of[: draft.height, : draft.height][inside] = bits
        merged.members[:], merged.best[:cells] = np.resize(members[1:], 3), draft.regions[inside]
        np.add.at(merged.mask_of, draft.regions[inside], bits)
        if (patterns := self._patterns(position, merged, job)) is None:
            return None
        while merged.step < steps:
            job.deadline.check()
            stop = min(steps, merged.step + _CHUNK // (1 + len(patterns.masks)))
            _anneal(draft.layout, merged, patterns, _SHAPE_COSTS, steps, stop)
        job.stats.proposals += steps
        job.stats.moves += int((draft.regions[inside] != merged.best[:cells]).any())
        draft.regions[inside] = merged.best[:cells]
        draft.measure()
        return merged.solutions

    def _patterns(self, position: MaskPosition, merged: Merged, job: Job) -> Patterns | None:
        search, masks = Backtracker(position), list[int]()
        job.stats.solver_calls += 1
        for _ in range(_MOST_LISTED):
            if not search.advance(job.deadline):
                return Patterns(*np.unique(np.array(masks, int), return_counts=True))
            masks.append(_pattern(position.board, merged))
        return None


def _neighbours(draft: Draft, near: Grid, wanted: int) -> list[int]:
    """Choose up to `wanted` regions that hang together. The first has a cell in `near`."""
    regions, sizes = np.where(draft.pinned, -1, draft.regions), draft.layout.cells
    chosen: list[int] = []
    for _ in range(wanted):
        room = _MOST_CELLS - sizes[chosen].sum()
        options = [each for each in np.unique(regions[near]).tolist() if sizes[each] <= room]
        if options := [each for each in options if each >= 0 and each not in chosen]:
            chosen.append(options[draft.chance.below(len(options))])
        inside = np.pad(np.isin(regions, chosen), 1)
        near = inside[2:, 1:-1] | inside[:-2, 1:-1] | inside[1:-1, 2:] | inside[1:-1, :-2]
    return chosen
