"""Which cells are next to each other, and which may not both hold stars."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from starbattle.support.forks import cached_property
from starbattle.vocabulary import Cell, Grid, corners

Tile = tuple[Cell, ...]
"""Cells that are all each other's neighbours, and so hold one star at most."""

Move = tuple[int, int]
"""A number of rows down, and of columns across."""

_SIDES = (-1, 0), (0, 1), (1, 0), (0, -1)
_KING = (*_SIDES, *product((-1, 1), (-1, 1)))
_KNIGHT = (*_KING, *product((-1, 1), (-2, 2)), *product((-2, 2), (-1, 1)))


class Spacing(NamedTuple):
    """How far apart stars must stay, and the words for that."""

    moves: tuple[Move, ...]
    """The moves that lead from a star to its neighbours, which must be empty."""
    rule: str
    never: str = "touch"
    """What two stars never do."""
    touch: str = "touch"
    """What a star does to its neighbours."""
    around: str = "around {}"
    """Where the neighbours are, given the name of the star."""


SPACINGS = {
    "king": Spacing(_KING, "Stars may not touch, not even at a corner."),
    "side": Spacing(
        _SIDES,
        "Stars may touch only at a corner.",
        "share a side",
        around="beside {}",
    ),
    "knight": Spacing(
        _KNIGHT,
        "No star may attack another, by touching it or by a knight's move.",
        never="touch or stand a knight's move apart",
        touch="attack",
        around="attacked by {}",
    ),
    "none": Spacing((), "Stars may touch."),
}

WRAPS = "columns", "both"


class Geometry:
    """The cells of a board and their neighbours. Get one from `geometry`, which keeps them."""

    def __init__(
        self, height: int, width: int, wrap: str | None = None, apart: str = "king"
    ) -> None:
        self.height, self.width = self.shape = height, width
        self.wrap, self.spacing = wrap, SPACINGS[apart]
        self.joins = wrap == "both", wrap is not None
        """Whether the last row is followed by the first, and whether the last column is."""
        self.neighbours = cache(self._neighbours)
        """The cells that a star in a cell keeps empty."""
        self.tiles_holding = cache(self._tiles_holding)
        """The largest tiles that hold a cell."""

    @property
    def cells(self) -> Iterator[Cell]:
        return product(range(self.height), range(self.width))

    def moved(self, cell: Cell, move: Move) -> Cell | None:
        """The cell that a move leads to, over a joined edge too; None if it leaves the board."""
        row, column = cell[0] + move[0], cell[1] + move[1]
        row = row % self.height if self.joins[0] else row
        column = column % self.width if self.joins[1] else column
        return (row, column) if 0 <= row < self.height and 0 <= column < self.width else None

    def table(self, moves: tuple[Move, ...]) -> Grid:
        """The cell that each move leads to from each cell, all numbered in reading order.

        A move off the board leads to the number after the last.
        """
        steps = np.array(moves, int).reshape(-1, 2)
        places = np.indices(self.shape).reshape(2, -1).T[:, None] + steps
        places = np.where(self.joins, places % self.shape, places)
        is_on_board = ((places >= 0) & (places < self.shape)).all(2)
        return np.where(is_on_board, places @ (self.width, 1), self.height * self.width)

    def move_between(self, one: Cell, other: Cell) -> Move:
        """The shortest move from one cell to another."""
        down, across = (
            (end - start + side // 2) % side - side // 2 if is_joined else end - start
            for start, end, side, is_joined in zip(one, other, self.shape, self.joins, strict=True)
        )
        return down, across

    def sides(self, cell: Cell) -> list[Cell]:
        """The cells that share a side with this one."""
        return self._reached(cell, _SIDES)

    def _neighbours(self, cell: Cell) -> frozenset[Cell]:
        return frozenset(self._reached(cell, self.spacing.moves))

    def _reached(self, cell: Cell, moves: Iterable[Move]) -> list[Cell]:
        return [near for move in moves if (near := self.moved(cell, move))]

    def touching(self, tile: Tile) -> frozenset[Cell]:
        """The cells where a star would keep all of a tile empty."""
        return frozenset.intersection(*map(self.neighbours, tile))

    def _tiles_holding(self, cell: Cell) -> list[Tile]:
        shapes = tile_shapes(self.spacing.moves)
        return largest({tuple(sorted(self._reached(cell, shape))) for shape in shapes})

    @cached_property
    def tiles(self) -> list[Tile]:
        """The largest tiles, in reading order. Two cells are neighbours just if one holds both."""
        found = {tile for cell in self.cells for tile in self.tiles_holding(cell)}
        return sorted(tile for tile in found if len(tile) > 1)


geometry = lru_cache(16)(Geometry)


def is_block(tile: Tile) -> bool:
    """Whether a tile lies within one 2 by 2, as it is drawn."""
    (top, left), (bottom, right) = corners(tile)
    return bottom - top <= 1 and right - left <= 1


def largest(tiles: Iterable[Tile]) -> list[Tile]:
    """Sort some tiles, and drop each that lies within another."""
    sets = {tile: set(tile) for tile in tiles}
    return sorted(tile for tile in sets if not any(sets[tile] < other for other in sets.values()))


@cache
def tile_shapes(moves: tuple[Move, ...]) -> list[Tile]:
    """The largest tiles that hold the cell (0, 0) of an endless board."""
    shapes: list[Tile] = [((0, 0),)]
    for down, across in moves:
        shapes += [
            (*shape, (down, across))
            for shape in shapes
            if all((down - row, across - column) in moves for row, column in shape)
        ]
    return largest(shapes)
