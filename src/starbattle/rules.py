"""The rules of the game, written plainly. Every solver's answers are checked against them."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from starbattle.vocabulary import BLOCKED, KINDS, Cell, Grid, Unit, counted

_LATER_NEIGHBOURS = (0, 1), (1, -1), (1, 0), (1, 1)


@dataclass(frozen=True)
class Conflicts:
    """The ways in which a player's stars already break the rules. It is falsy if there are none."""

    touching: tuple[Cell, ...]
    """The stars that touch another, along a side or at a corner."""
    overfull: tuple[Unit, ...]
    """The rows, columns and regions with too many stars."""

    def __bool__(self) -> bool:
        return bool(self.touching or self.overfull)


def region_count(regions: Grid) -> int:
    """Count the regions. A board whose open cells all share one label has none."""
    return len(regions) if regions.max() > 0 else 0


def home_of(regions: Grid, cell: Cell) -> Unit:
    """The unit that a hint names to point at a cell: its region, or else its row."""
    return Unit("region", regions.item(cell)) if region_count(regions) else Unit("row", cell[0])


def touching(stars: Collection[Cell]) -> tuple[Cell, ...]:
    placed, found = set(stars), set()
    for row, column in placed:
        for down, across in _LATER_NEIGHBOURS:
            if (row + down, column + across) in placed:
                found |= {(row, column), (row + down, column + across)}
    return tuple(sorted(found))


def is_placement(stars: Collection[Cell], size: int) -> bool:
    """Are there equally many stars in every row and column, none touching?"""
    each = sorted(list(range(size)) * (len(stars) // max(size, 1)))
    lines = [sorted(line) for line in zip(*stars, strict=True)]
    return lines == [each, each] and not touching(stars)


def overfull(regions: Grid, quota: int, stars: Collection[Cell]) -> tuple[Unit, ...]:
    homes = zip(*((row, column, regions.item(row, column)) for row, column in stars), strict=True)
    return tuple(
        Unit(kind, index)
        for kind, indices in zip(KINDS if region_count(regions) else KINDS[:2], homes, strict=False)
        for index, held in sorted(Counter(indices).items())
        if held > quota
    )


def conflicts(regions: Grid, quota: int, stars: Collection[Cell]) -> Conflicts:
    return Conflicts(touching(stars), overfull(regions, quota, stars))


def is_solution(regions: Grid, quota: int, stars: Collection[Cell]) -> bool:
    """Check a complete solution.

    If there are N times K stars and no unit has more than K, then every unit has exactly K.
    """
    return (
        len(set(stars)) == len(stars) == len(regions) * quota
        and all(regions.item(star) != BLOCKED for star in stars)
        and not conflicts(regions, quota, stars)
    )


def unit_cells(regions: Grid, unit: Unit) -> Grid:
    """A grid that is true in the cells of a unit."""
    if unit.kind == "region":
        inside: Grid = regions == unit.index
        return inside
    inside = np.zeros(regions.shape, bool)
    (inside if unit.kind == "row" else inside.T)[unit.index] = True
    return inside


def in_words(quota: int | None, regionless: bool = False) -> str:
    """State the rules in two sentences.

    `quota` is the number of stars, or None for a set of puzzles that each state their own.
    """
    stars = "the stated number of stars" if quota is None else f"exactly {counted(quota, 'star')}"
    units = "row and every column" if regionless else "row, every column and every outlined region"
    return (
        f"Put {stars} in every {units}. Stars may not touch, "
        "not even at a corner; stars further apart on a diagonal are fine."
    )
