"""A puzzle in the making: regions that can change, round a solution that stays valid."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.compiled.struct import Array
from starbattle.deduction.position import Position
from starbattle.errors import InputError
from starbattle.generation.layout import Layout, measure
from starbattle.generation.template import Template
from starbattle.puzzle import Puzzle, a_puzzle
from starbattle.solvers.question import Constraints
from starbattle.solvers.symmetry import ASYMMETRIC, DIAGONAL, HALF_TURN
from starbattle.support.arguments import board_cell, brief
from starbattle.vocabulary import BLOCKED, Cell, Grid, Record, Solution, cells_of, grid_of

_SYMMETRIES = {None: ASYMMETRIC, "half-turn": HALF_TURN, "diagonal": DIAGONAL}


@dataclass(frozen=True)
class Limits:
    """What the regions must keep to, from the end of growing on."""

    smallest: int
    largest: int
    spread: int
    """The most that region sizes may deviate from their mean, in per cent (root mean square)."""
    symmetry: str | None = None
    compactness: tuple[int | None, int | None] = None, None
    """The least and the most, from 0 if all regions are trees to 100 if all are equal squares."""
    template: Template | None = None
    constraints: Constraints | None = None
    keeps_solution: bool = False
    """Whether annealing may not swap the solution for another of the same layout."""


class Draft:
    """What the stages work on. It starts with no stars, and with no cell in any region."""

    def __init__(self, size: int, stars: int, limits: Limits, chance: Chance) -> None:
        self.size, self.stars, self.limits, self.chance = size, stars, limits, chance
        layout = self.layout = Layout()
        """The same draft, as kernels take it."""
        layout.size, layout.stars, layout.symmetry = size, stars, _SYMMETRIES[limits.symmetry]
        layout.smallest, layout.largest = limits.smallest, limits.largest
        layout.region_of[:] = BLOCKED
        self.regions: Grid = layout.region_of[:size, :size]

    def clear(self) -> None:
        """Take every cell out of its region, and seed the kernels' random numbers afresh."""
        layout = self.layout
        self.regions[:], layout.partner[: self.size] = BLOCKED, np.arange(self.size)
        layout.pinned[:] = layout.held[:] = layout.finished = 0
        layout.stream.state = self.chance.bits(62)

    def load(self, regions: Grid, solution: Solution, keep: Collection[Cell] = ()) -> None:
        """Start from a board. Its blocked cells, and those in `keep`, stay where they are."""
        self.clear()
        self.regions[:] = regions
        self.place(solution)
        self.pin([*keep, *cells_of(regions == BLOCKED)])
        self.measure()

    def restore(self, regions: Grid) -> None:
        """Go back to a copy of the regions from before some moves."""
        self.regions[:] = regions
        measure(self.layout)

    def shuffled(self, cells: Sequence[Cell]) -> list[Cell]:
        return [cells[index] for index in self.chance.shuffled(np.arange(len(cells))).tolist()]

    @property
    def solution(self) -> Solution:
        return cells_of(self._unpacked(self.layout.solution))

    @property
    def pinned(self) -> Grid:
        return self._unpacked(self.layout.pinned).astype(bool)

    def place(self, solution: Solution) -> None:
        """Take these stars for the solution. `measure` brings the totals up to date."""
        self.layout.solution[: self.size] = self._packed(solution)

    def pin(self, cells: Collection[Cell]) -> None:
        """Keep these cells where they are."""
        self.layout.pinned[: self.size] |= self._packed(cells)

    def finish(self, region: int, cells: Collection[Cell]) -> None:
        """Make a region of just these cells, which no move may change."""
        self.regions[grid_of(cells, self.size)] = region
        self.pin(cells)
        self.layout.finished |= int(np.int64(1) << region)

    def measure(self) -> None:
        """Work out the layout's totals and limits. Call it after writing to `regions`."""
        layout, limits = self.layout, self.limits
        free = (self.regions >= 0) & (layout.finished >> self.regions.clip(0) & 1 == 0)
        cells, regions = int(free.sum()), len(np.unique(self.regions[free]))
        even = -(-(cells**2) // max(regions, 1))
        layout.most_squares = even + even * limits.spread**2 // 100**2
        # The borders are longest if every region is a tree, and shortest if all are squares.
        sides = int((free[1:] & free[:-1]).sum() + (free[:, 1:] & free[:, :-1]).sum())
        trees = sides - cells + regions
        saving = cells + regions - math.isqrt(4 * cells * regions)
        least, most = limits.compactness
        layout.shortest = 0 if most is None else trees - saving * most // 100
        layout.longest = sides if least is None else trees - saving * least // 100
        measure(layout)

    def position(self) -> Position:
        """A copy of the board to solve, with no cell decided."""
        return Position(self.regions, self.stars)

    def puzzle(self, recipe: Record | None = None) -> Puzzle:
        return Puzzle(self.regions, self.stars, solution=self.solution, recipe=recipe)

    def _packed(self, cells: Collection[Cell]) -> Array:
        rows: Array = np.bitwise_or.reduce(grid_of(cells, self.size) << np.arange(self.size), 1)
        return rows

    def _unpacked(self, rows: Array) -> Grid:
        grid: Grid = rows[: self.size, None] >> np.arange(self.size) & 1
        return grid


def with_regions(puzzle: Puzzle) -> Puzzle:
    if a_puzzle(puzzle).regionless:
        raise InputError("a board without regions has no borders to move")
    return puzzle


def cells_to_keep(puzzle: Puzzle, keep: Iterable[Cell]) -> list[Cell]:
    if not isinstance(keep, Iterable):
        raise InputError(f"keep is a list of cells, not {brief(keep)}")
    return [board_cell(cell, puzzle.size) for cell in keep]
