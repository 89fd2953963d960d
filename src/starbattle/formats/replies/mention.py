"""What the readers of a reply know of the board, and what they find."""

from typing import NamedTuple

import numpy as np

from starbattle.puzzle import Puzzle, units_of
from starbattle.vocabulary import BLOCKED, Cell


class Outline(NamedTuple):
    """A board without its rules. So no reader can prefer a right answer to a wrong one."""

    height: int
    width: int
    row_counts: tuple[int | None, ...]
    total: int | None
    """The number of stars in a solution, if the rules fix it."""
    labels: list[str]
    """What each cell shows on the empty board, in reading order."""

    @classmethod
    def of(cls, puzzle: Puzzle) -> "Outline":
        units, regions = units_of(puzzle), puzzle.regions
        names = np.array([*(puzzle.labels or "."), "#"], object)
        assert BLOCKED == -1
        labels = names[regions].ravel().tolist()
        return cls(*units.geometry.shape, units.families[0].counts, units.total, labels)


class Mention(NamedTuple):
    """Some stars that a stretch of the text lists or draws. They may be off the board."""

    start: int
    stop: int
    stars: frozenset[Cell]
    is_grid: bool = False
    notes: frozenset[Cell] = frozenset()
    unknown: str = ""
    """A sign in the grid that is no star, no X and no blank."""
