"""A puzzle in the making: regions that can change, round a solution that stays valid."""

import math
from collections.abc import Collection, Iterable

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.compiled.struct import Array
from starbattle.errors import InputError
from starbattle.generation.layout import Layout, measure
from starbattle.generation.plans.parts import Plan
from starbattle.puzzle import Puzzle, a_puzzle
from starbattle.support.arguments import board_cell, brief
from starbattle.vocabulary import BLOCKED, Cell, Grid, Record, Solution, cells_of, grid_of


class Draft:
    """Starts with no cell in any region."""

    def __init__(self, size: int, solution: Solution, plan: Plan, chance: Chance) -> None:
        self.size, self.stars, self._limits = size, len(solution) // size, plan.limits
        layout = self.layout = Layout()
        layout.bends[:] = plan.bends
        layout.size, layout.stars, layout.symmetry = size, self.stars, plan.limits.symmetry
        layout.smallest, layout.largest = plan.limits.smallest, plan.limits.largest
        layout.stream.state = chance.bits(62)
        self.place(solution)
        layout.partner[:size] = np.arange(size)
        layout.region_of[:] = -1
        self.regions: Grid = layout.region_of[:size, :size]

    @classmethod
    def of(
        cls,
        regions: Grid,
        solution: Solution,
        plan: Plan,
        chance: Chance,
        keep: Collection[Cell] = (),
    ) -> "Draft":
        draft = cls(len(regions), solution, plan, chance)
        draft.regions[:] = regions
        draft.pin([*keep, *cells_of(regions == BLOCKED)])
        draft.measure()
        return draft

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
        """These cells stay where they are."""
        self.layout.pinned[: self.size] |= self._packed(cells)

    def finish(self, region: int, cells: Collection[Cell]) -> None:
        """A region is these cells, for good."""
        self.regions[grid_of(cells, self.size)] = region
        self.pin(cells)
        self.layout.finished |= int(np.int64(1) << region)

    def measure(self) -> None:
        """Once every cell is in place: fit the limits to the part that can change, and total up."""
        layout, limits = self.layout, self._limits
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
