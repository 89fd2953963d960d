"""Regions that are shown by walls: lines that are stronger than the others."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from starbattle.regions import in_order_of_appearance, rooms, walls
from starbattle.screenshots.cells import Lines
from starbattle.vocabulary import Grid

_LEAST_MARGIN = 1.15
_CLEAR_MARGIN = 1.6
_FEWEST_THIN = 0.2
"""If a smaller share of the sides than this is weak, they are blemishes, and the rest no walls."""
_NOISE = 0.01
"""This much ink is added to each side before sides are compared, so that two traces are equal."""


@dataclass(frozen=True)
class Rooms:
    """The areas that walls enclose."""

    regions: Grid
    margin: float
    """How many times stronger the weakest wall is than the strongest of the other lines."""

    @property
    def is_clear(self) -> bool:
        return self.margin >= _CLEAR_MARGIN


def rooms_in(lines: Lines) -> Iterator[Rooms]:
    """Yield each way to divide the lines by strength into walls and others.

    The walls must close: one that ends in the middle of a room means that a piece was misread.
    """
    upright, level = (ink + _NOISE for ink in lines.inner)
    strengths = np.sort(np.append(upright, level))
    if np.isnan(strengths).any():
        return
    margins = strengths[1:] / strengths[:-1]
    for last in np.flatnonzero(margins >= _LEAST_MARGIN):
        if last < _FEWEST_THIN * len(strengths):
            continue
        strong = upright > strengths[last], level > strengths[last]
        regions = in_order_of_appearance(rooms(*strong))
        gap = strengths[last + 1] - strengths[last]
        spread = max(_spread(upright.T, strong[0].T), _spread(level, strong[1]))
        found = Rooms(regions, float(margins[last]))
        is_by_chance = are_whole_lines(*strong) and not found.is_clear
        if all(map(np.array_equal, walls(regions), strong)) and gap > spread and not is_by_chance:
            yield found


def are_whole_lines(upright: Grid, level: Grid) -> bool:
    """Whether every wall runs from one side of the board to the other."""
    return all((sides == sides[0]).all() for sides in (upright, level.T))


def _spread(lines: Grid, is_wall: Grid) -> float:
    """Measure how much the thin parts of one line differ, at most.

    Zooming makes some whole lines thicker than others. But a line that is stronger for just a part
    of its way has a wall there.
    """
    thin = (line[~wall] for line, wall in zip(lines, is_wall, strict=True))
    return max((float(np.ptp(parts)) for parts in thin if len(parts)), default=0)
