"""Counting by tiles: constraints that the rules imply, and that show a lack of room.

A tile is some cells of one 2 by 2 block, so it holds one star or none. However a region or a strip
is cut into tiles, the number of tiles that hold a star equals its number of stars. When there are
few tiles to spare, that decides many cells. The formulation that adds these counts is called
`clumps`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import product

from ortools.sat.python.cp_model import CpModel, IntVar

from starbattle.geometry import Tile
from starbattle.solvers.cpsat.constraints import Cells, count_stars
from starbattle.solvers.cpsat.strips import Strip
from starbattle.vocabulary import Cell


class TileCounts:
    """Adds counts of tiles to a model. `holds` has the model's Boolean for each tile met so far."""

    def __init__(self, model: CpModel, cells: Cells, holds: Mapping[Tile, IntVar]) -> None:
        self._model, self._cells, self.holds = model, cells, dict(holds)

    def count_strips(self, strips: Iterable[Strip]) -> None:
        """Cut every strip into blocks, starting from each end."""
        cuts = [(strip, start) for strip in strips for start in {0, -(len(strip.one) % 2)}]
        for (one, other, stars, *_), start in sorted(cuts, key=lambda cut: (cut[0].line, cut[1])):
            spans = (slice(max(at, 0), at + 2) for at in range(start, len(one), 2))
            self._count([tuple(sorted(one[span] + other[span])) for span in spans], stars)

    def count_region(self, region: Sequence[Cell], stars: int) -> None:
        """Cut a region into tiles from each of its four sides, and count each cut.

        A cut with K or more tiles to spare says little, and is left out.
        """
        if len(region) > 4 * (2 * stars - 1):
            return
        by_rows, by_columns = sorted(region), sorted(region, key=lambda cell: cell[::-1])
        for cut in dict.fromkeys(map(_cut, [by_rows, by_rows[::-1], by_columns, by_columns[::-1]])):
            if len(cut) < 2 * stars:
                self._count(cut, stars)

    def count_part(self, region: Sequence[Cell], part: Collection[Cell], stars: int) -> None:
        """Cut a part of a region into few tiles, and count them together with its other cells."""
        self._count([*_fewest(part), *((cell,) for cell in region if cell not in part)], stars)

    def _count(self, cut: Sequence[Tile], stars: int) -> None:
        holds = [self._holds(tile) for tile in cut]
        if len(cut) == stars + 1:
            self._model.add_exactly_one(~held for held in holds)
        else:
            count_stars(self._model, holds, stars)

    def _holds(self, tile: Tile) -> IntVar:
        cells = [self._cells[row][column] for row, column in tile]
        if len(cells) > 1 and tile not in self.holds:
            self.holds[tile] = self._model.new_bool_var("")
            self._model.add_exactly_one([~self.holds[tile], *cells])
        return self.holds.get(tile, cells[0])


def _cut(region: Sequence[Cell]) -> tuple[Tile, ...]:
    """Cut a region by repeatedly taking the largest tile that holds the first remaining cell."""
    left, tiles = set(region), []
    for cell in region:
        if cell in left:
            tile = max(map(left.intersection, _blocks_holding(*cell)), key=len)
            left -= tile
            tiles.append(tuple(sorted(tile)))
    return tuple(sorted(tiles))


def _fewest(cells: Collection[Cell]) -> list[Tile]:
    """Cut some cells, if possible by taking a tile that holds a cell and all its neighbours.

    No cut has fewer tiles than one that is made in that way alone.
    """
    left, tiles = set(cells), []
    waiting = sorted(left, reverse=True)
    while left:
        cell = waiting.pop() if (is_sure := bool(waiting)) else min(left)
        options = [left.intersection(block) for block in _blocks_holding(*cell)]
        tile = max(options, key=len)
        if cell in left and (not is_sure or all(other <= tile for other in options)):
            left -= tile
            tiles.append(tuple(sorted(tile)))
            around = (block for each in tile for block in _blocks_holding(*each))
            waiting += sorted(left & frozenset().union(*around))
    return tiles


@lru_cache(4096)
def _blocks_holding(row: int, column: int) -> list[frozenset[Cell]]:
    corners = product((row, row - 1), (column, column - 1))
    return [frozenset(product((top, top + 1), (side, side + 1))) for top, side in corners]
