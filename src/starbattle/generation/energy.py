"""What annealing lowers: the doubt that the rules leave, plus the strain of the layout's shape."""

import math
from typing import NamedTuple

import numpy as np

from starbattle.compiled.bits import count
from starbattle.compiled.chance import ONE
from starbattle.compiled.jit import routine
from starbattle.deduction.board import CELLS, REGION, Board
from starbattle.generation.layout import ShapeCosts

_ROOT = np.array([math.isqrt(number * ONE * ONE) for number in range(CELLS + 1)])


class Annealing(NamedTuple):
    propagators: int
    temperature: int
    """Half of the time, a move that raises the energy by this much is accepted."""
    per_cell: int
    """The energy of an open cell."""
    region_slope: int
    line_slope: int
    """The energy of the square root of a region's, or a line's, open cells beyond its stars."""
    shape_costs: ShapeCosts
    focus: int
    """How many of 256 moves start from an open cell."""
    corridor: int
    """The most cells in a move."""
    swaps: int
    """How often to try for another solution before a star itself is traded."""
    most_rechecked: int
    """A move that puts more facts than this in doubt is tried only so often that it costs no more.

    0 tries them all. Only then is the result independent of the order in which rules are run.
    """


@routine
def open_cost(board: Board, annealing: Annealing) -> int:
    """Square roots favour finishing one unit, which gives a slope before anything is deducible."""
    in_regions = in_lines = 0
    for unit in range(board.size):
        in_regions += _ROOT[board.left[unit] - board.need[REGION, unit]]
        for axis in range(2):
            in_lines += _ROOT[count(board.open[axis, unit]) - board.need[axis, unit]]
    slope = annealing.region_slope * in_regions + annealing.line_slope * in_lines
    return annealing.per_cell * (board.cells - board.committed) + slope // ONE
