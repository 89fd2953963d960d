"""A cover in whole numbers, and what follows from it."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from starbattle.errors import SolverError
from starbattle.explaining.covers.relaxation import Relaxation
from starbattle.explaining.path import StepOrder
from starbattle.geometry import Geometry, Tile
from starbattle.vocabulary import Cell, Grid, Unit, corners


class Waste(NamedTuple):
    """The room that a star in some cell would use up without meeting a need."""

    surplus: int
    """How much more often the cell is covered than needed."""
    is_needed: bool
    """Whether it lies in a needing unit."""
    emptied: tuple[Tile, ...]
    """The tiles whose cells are all its neighbours, as far as the argument needs them."""


@dataclass(frozen=True)
class Cover:
    """Each open cell is in the `covering` units and the `tiles` as often as in the `needing` units,
    or more often. All three map to how many times each is counted.

    So the stars that are needed use up as much room, and no star may waste more than is `spare`.
    """

    needing: Mapping[Unit, int]
    covering: Mapping[Unit, int]
    tiles: Mapping[Tile, int]
    need: int
    taken: int
    """The stars that the needing units need, and that the covering ones take."""
    cells: Mapping[Cell, int]
    """The open cells of the needing units."""
    stars: tuple[Cell, ...]
    empty: Mapping[Waste, list[Cell]]
    geometry: Geometry

    @property
    def spare(self) -> int:
        return self.taken + sum(self.tiles.values()) - self.need

    @property
    def means(self) -> str:
        """What it covers with: `units`, `tiles`, or `units and tiles`."""
        return "tiles" if not self.covering else "units and tiles" if self.tiles else "units"

    def weight(self, order: StepOrder) -> float:
        units = sum(self.needing.values()) + sum(self.covering.values())
        repeats = max(*self.needing.values(), *self.covering.values(), *self.tiles.values(), 1) - 1
        return units + order.tile * sum(self.tiles.values()) + order.repeat * repeats

    @property
    def emptied(self) -> tuple[Cell, ...]:
        return tuple(sorted(cell for cells in self.empty.values() for cell in cells))


def whole_weights(weights: Grid, largest_multiple: int) -> Grid | None:
    """Scale weights up to whole numbers. None if that takes too large a multiple."""
    times = np.arange(1, largest_multiple + 1)[:, None]
    multiples = times * weights / np.abs(weights[np.abs(weights) > 1e-6]).min()
    is_whole = np.abs(multiples - np.rint(multiples)).max(1) < 1e-4
    return np.rint(multiples[is_whole][0]).astype(int) if is_whole.any() else None


def cover_of(
    relaxation: Relaxation, weights: Grid, decidable: Container[Cell], most_cases: int
) -> Cover:
    """The cover with these whole weights, and what it says of the `decidable` cells."""
    count, cells = len(relaxation.units), relaxation.cells
    on_units, totals = weights[:count], relaxation.totals[:count]
    needed = (-on_units).clip(0) @ relaxation.members[:count]
    tiles, surplus = _trimmed(relaxation, weights)
    spare = int(on_units @ totals) + tiles.total()
    surpluses = dict(zip(cells, surplus, strict=True))
    counted = {cells[at]: int(needed[at]) for at in np.flatnonzero(needed)}
    stars, found = conclusions(relaxation.geometry, tiles, spare, surpluses, counted)
    if spare >= 0 and not (stars or found):
        raise SolverError("a cover in whole numbers decides nothing")
    stars = [cell for cell in stars if cell in decidable]
    kept = {waste: [cell for cell in some if cell in decidable] for waste, some in found.items()}
    empty = {waste: some for waste, some in kept.items() if some}
    cases = sorted(empty, key=lambda waste: -len(empty[waste]))[: most_cases if spare else None]
    return Cover(
        {unit: -int(y) for unit, y in zip(relaxation.units, on_units, strict=True) if y < 0},
        {unit: int(y) for unit, y in zip(relaxation.units, on_units, strict=True) if y > 0},
        dict(sorted(tiles.items())),
        int((-on_units).clip(0) @ totals),
        int(on_units.clip(0) @ totals),
        counted,
        tuple(stars),
        {waste: empty[waste] for waste in cases},
        relaxation.geometry,
    )


def conclusions(
    geometry: Geometry,
    tiles: Mapping[Tile, int],
    spare: int,
    surpluses: Mapping[Cell, int],
    needed: Mapping[Cell, int],
) -> tuple[list[Cell], dict[Waste, list[Cell]]]:
    """The stars that a cover places, and the cells where a star would waste too much.

    `surpluses` has every open cell, and `needed` at least those of the needing units.
    """
    stars = sorted(tile[0] for tile in tiles if len(tile) == 1 and tiles[tile] > spare >= 0)
    around = defaultdict[Cell, list[Tile]](list)
    for tile in tiles:
        for cell in geometry.touching(tile):
            around[cell].append(tile)
    empty = defaultdict(list)
    for cell, surplus in surpluses.items():
        emptied = tuple(around[cell]) if surplus <= spare else ()
        if surplus + sum(map(tiles.__getitem__, emptied)) > spare >= 0 and cell not in stars:
            empty[Waste(surplus, bool(needed.get(cell)), emptied)].append(cell)
    return stars, empty


def _trimmed(relaxation: Relaxation, weights: Grid) -> tuple[Counter[Tile], list[int]]:
    """The tiles, each cut down to the box round the cells that need it; and each cell's surplus."""
    used, first = np.flatnonzero(weights), len(relaxation.units)
    surplus: list[int] = (weights[used] @ relaxation.members[used]).tolist()
    cells, tiles = relaxation.cells, Counter[Tile]()
    whole = [
        tile for at in used[used >= first] for tile in [relaxation.tiles[at - first]] * weights[at]
    ]
    for cell, extra in enumerate(surplus):
        if extra < 0:  # A cell that must be a star is a tile by itself.
            whole += [(cell,)] * -extra
            surplus[cell] = 0
    for tile in whole:
        for cell in tile:
            surplus[cell] -= 1
        if bare := [cells[cell] for cell in tile if surplus[cell] < 0]:
            (top, left), (bottom, right) = corners(bare)
            box = [
                at for at in tile if top <= cells[at][0] <= bottom and left <= cells[at][1] <= right
            ]
            for cell in box:
                surplus[cell] += 1
            tiles[tuple(cells[cell] for cell in box)] += 1
    return tiles, surplus
