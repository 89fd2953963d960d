"""A puzzle in the making: regions that can change, round a solution that stays valid."""

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.errors import InputError
from starbattle.generation.layout import Layout, measure
from starbattle.generation.plans.parts import Plan
from starbattle.puzzle import Puzzle, a_puzzle
from starbattle.vocabulary import Grid, Record, Solution, cells_of, grid_of


class Draft:
    """Starts with no cell in any region."""

    def __init__(self, size: int, solution: Solution, plan: Plan, chance: Chance) -> None:
        self.size, self.stars = size, len(solution) // size
        layout = self.layout = Layout()
        shape, layout.bends[:] = plan.shape, plan.bends
        layout.size, layout.stars, layout.symmetry = size, self.stars, shape.symmetry
        layout.smallest, layout.largest = shape.smallest, shape.largest
        layout.most_squares = size**3 + size**3 * shape.spread**2 // 100**2
        layout.stream.state = chance.bits(62)
        layout.solution[:size] = np.bitwise_or.reduce(grid_of(solution, size) << np.arange(size), 1)
        layout.partner[:size] = np.arange(size)
        layout.region_of[:] = -1
        self.regions: Grid = layout.region_of[:size, :size]

    @classmethod
    def of(cls, regions: Grid, solution: Solution, plan: Plan, chance: Chance) -> "Draft":
        draft = cls(len(regions), solution, plan, chance)
        draft.regions[:] = regions
        measure(draft.layout)
        return draft

    @property
    def solution(self) -> Solution:
        return cells_of(self.layout.solution[: self.size, None] >> np.arange(self.size) & 1)

    def puzzle(self, recipe: Record | None = None) -> Puzzle:
        return Puzzle(self.regions, self.stars, solution=self.solution, recipe=recipe)


def with_regions(puzzle: Puzzle) -> Puzzle:
    if a_puzzle(puzzle).regionless:
        raise InputError("a board without regions has no borders to move")
    return puzzle
