"""How a puzzle's regions look, in numbers."""

import math
from dataclasses import dataclass, field

import numpy as np

from starbattle.errors import InputError
from starbattle.puzzle import Puzzle, a_puzzle
from starbattle.regions import dead_ends, joined_sides
from starbattle.vocabulary import BLOCKED, grid_of


@dataclass(frozen=True)
class Shape:
    """Measurements of a puzzle's regions, as `shape` returns them.

    Two shapes are equal if their sizes, borders and roundness are.
    """

    sizes: tuple[int, ...]
    """The number of cells in each region."""
    border: int
    """The length of the borders between regions, in sides of a cell."""
    roundness: float
    """The shortest total outline that regions of these sizes could have, divided by their actual
    outline. It is 1 for squares, and falls as regions wind."""
    dead_ends: float | None = field(default=None, compare=False)
    """The share of cells that are dead ends, which have just one neighbour in their region."""
    tell: float | None = field(default=None, compare=False)
    """How many times as likely a dead end is to hold a star as any cell is. At 1, the shapes give
    nothing away there. It is None unless the puzzle has a `solution` and a dead end."""


def shape(puzzle: Puzzle) -> Shape:
    """Measure the sizes, borders, roundness and dead ends of a puzzle's regions.

    The first three are what the `style`, `min_region` and `max_region` options of `generate` steer.

    Args:
        puzzle: Any board that has regions. Its twins are not measured.

    >>> import starbattle as sb
    >>> sb.shape(sb.Puzzle(["AABB", "AABB", "CCCC", "DDDD"], stars=1))
    Shape(sizes=(4, 4, 4, 4), border=10, roundness=0.889, dead_ends=0.25, tell=None)
    """
    if a_puzzle(puzzle).regionless:
        raise InputError("a board without regions has no shape to measure")
    regions, is_open = puzzle.regions, puzzle.regions != BLOCKED
    sizes = np.bincount(regions[is_open]).tolist()
    inner = joined_sides(regions, puzzle.rules.wrap)
    border = joined_sides(np.where(is_open, 0, BLOCKED), puzzle.rules.wrap) - inner
    least = sum(2 * math.ceil(2 * math.sqrt(size)) for size in sizes)
    roundness = round(least / (4 * sum(sizes) - 2 * inner), 3)
    ends, tell = dead_ends(regions, puzzle.rules.wrap), None
    if puzzle.solution and ends.any():
        stars = grid_of(puzzle.solution, puzzle.size)
        tell = round(float(stars[ends].mean() / stars[is_open].mean()), 2)
    return Shape(tuple(sizes), border, roundness, round(float(ends[is_open].mean()), 3), tell)
