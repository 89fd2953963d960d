"""Regions that are shown by colours."""

from collections.abc import Container, Iterator
from enum import Enum, auto
from itertools import product
from typing import NamedTuple

import numpy as np

from starbattle.regions import in_order_of_appearance
from starbattle.vocabulary import Cell, Grid, cells_of

_SAME = 4
"""Colours this close are one colour. Distances are between RGB values, of 255 a channel."""
_MOST_NOISE = 14
"""Compression may move a cell this far from the other cells of its colour."""
_LEAST_MARGIN = 2
"""Different colours must be this many times further apart than the cells of one colour."""
_STRONGEST_SHADE = 0.6


class Veil(Enum):
    """A way in which a site changes the colour of a cell, such as the one under the pointer."""

    BLACK = auto()
    WHITE = auto()
    BRIGHTER = auto()

    def direction(self, base: Grid) -> Grid:
        return {Veil.BLACK: -base, Veil.WHITE: 255 - base, Veil.BRIGHTER: base}[self]


class Shade(NamedTuple):
    """A group of cells whose colour is that of the group `base`, under a veil."""

    group: int
    base: int
    veil: Veil
    strength: float

    def is_like(self, other: "Shade") -> bool:
        return self.veil is other.veil and abs(self.strength - other.strength) < 0.03


def groups_of(colours: Grid) -> Iterator[Grid]:
    """Yield each clear way to group the cells by colour, the finest first.

    Cells are joined in order of their difference. A grouping is clear if all that it joins could
    be noise, and the next difference is much larger.
    """
    order, steps = _nearest_first(colours.reshape(-1, 3))
    rising = np.sort(np.append(steps[1:], [0, np.inf]))
    is_clear = rising[1:] > np.maximum(_SAME, _LEAST_MARGIN * rising[:-1])
    for most in rising[:-1][is_clear & (rising[:-1] <= _MOST_NOISE)]:
        groups = np.empty_like(order)
        groups[order] = np.cumsum(steps > most)
        yield in_order_of_appearance(groups.reshape(colours.shape[:2]).tolist())


def _nearest_first(colours: Grid) -> tuple[Grid, Grid]:
    """Visit the colours, each time the one that is nearest to any visited (Prim's algorithm).

    Returns the order and the distances. Cutting the order at the long steps leaves the clusters.
    """
    distances, order, steps = np.full(len(colours), np.inf), [], []
    is_waiting = np.ones(len(colours), bool)
    for _ in colours:
        nearest = np.flatnonzero(is_waiting)[distances[is_waiting].argmin()]
        order.append(nearest)
        steps.append(distances[nearest])
        is_waiting[nearest] = False
        distances = np.minimum(distances, np.linalg.norm(colours - colours[nearest], axis=1))
    return np.array(order), np.array(steps)


def without_shades(groups: Grid, colours: Grid) -> Iterator[Grid]:
    """Yield the groups as they would be without a veil, for each veil that some cells may have.

    One region may be a shade of the next by chance. So a veil must lie on one cell alone, or
    explain several colours at once.
    """
    shades, sizes = list(_shades(groups, colours)), np.bincount(groups.ravel())
    for shade in shades:
        alike = list(filter(shade.is_like, shades))
        if sizes[shade.group] == 1:
            yield _unveiled(groups, [shade])
        if len(alike) > 1:
            yield _unveiled(groups, alike)


def shaded_cells(groups: Grid, colours: Grid, veils: Container[Veil]) -> list[Cell]:
    """Return the cells that are a group by themselves, in a colour beside them under a veil.

    Greys are left out, because any grey is a shade of any other.
    """
    found = []
    for shade in _shades(groups, colours):
        first, *others = cells_of(groups == shade.group)
        if shade.veil in veils and not others and np.ptp(colours[first]) > _MOST_NOISE:
            found.append(first)
    return found


def _unveiled(groups: Grid, shades: list[Shade]) -> Grid:
    bases = np.arange(groups.max() + 1)
    for shade in shades:
        bases[shade.group] = shade.base
    return in_order_of_appearance(bases[groups].tolist())


def _shades(groups: Grid, colours: Grid) -> Iterator[Shade]:
    palette = [np.median(colours[groups == group], axis=0) for group in range(groups.max() + 1)]
    for (group, base), veil in product(sorted(_neighbours(groups)), Veil):
        change, direction = palette[group] - palette[base], veil.direction(palette[base])
        unclipped = direction * (palette[group] < 255 - _SAME)
        strength = change @ unclipped / max(unclipped @ unclipped, 1)
        error = np.linalg.norm((palette[base] + strength * direction).clip(0, 255) - palette[group])
        if 0 < strength <= _STRONGEST_SHADE and error <= _SAME + 0.03 * np.linalg.norm(change):
            yield Shade(group, base, veil, strength)


def _neighbours(groups: Grid) -> set[tuple[int, int]]:
    """Return the pairs of groups that share a side, in both orders."""
    pairs = set[tuple[int, int]]()
    for grid in groups, groups.T:
        pairs.update(zip(grid[1:].flat, grid[:-1].flat, strict=True))
        pairs.update(zip(grid[:-1].flat, grid[1:].flat, strict=True))
    return {(one, other) for one, other in pairs if one != other}
