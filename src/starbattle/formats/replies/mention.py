"""What the readers of a reply know of the board, and what they find."""

import math
from typing import NamedTuple

from starbattle.puzzle import Puzzle, units_of
from starbattle.vocabulary import Cell


class Outline(NamedTuple):
    """A board without its rules. So no reader can prefer a right answer to a wrong one."""

    height: int
    width: int
    row_counts: tuple[int | None, ...]
    total: int | None
    """The number of stars in a solution, if the rules fix it."""
    most_rows: int
    """Three quarters of the rows that take stars."""
    labels: list[str]
    """What each cell shows on the empty board, in reading order."""

    @classmethod
    def of(cls, puzzle: Puzzle) -> "Outline":
        units, regions = units_of(puzzle), puzzle.regions
        names, counts = [*(puzzle.labels or "."), "#"], units.families[0].counts
        starred = min(units.total or len(counts), sum(count != 0 for count in counts))
        labels = [names[region] for region in regions.ravel().tolist()]
        return cls(*units.geometry.shape, counts, units.total, math.ceil(0.75 * starred), labels)


class Mention(NamedTuple):
    """Some stars that a stretch of the text lists or draws. They may be off the board."""

    start: int
    stop: int
    stars: frozenset[Cell]
    is_grid: bool = False
    notes: frozenset[Cell] = frozenset()
    unknown: str = ""
    """A sign in the grid that is no star, no X and no blank."""
