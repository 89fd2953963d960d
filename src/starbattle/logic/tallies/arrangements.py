"""The ways to place the stars of a region or a strip, as masks over its open cells."""

from collections.abc import Sequence

import numpy as np

from starbattle.deduction.position import Position
from starbattle.logic.tallies.arrange import arrange
from starbattle.rules import unit_cells
from starbattle.vocabulary import Cell, Grid, Unit, cells_of

_MOST_CELLS = 64
_MOST_WAYS = 2**15
"""Enough for an untouched strip of a 21/5 board, which has 16,632."""


def arrangements(position: Position, units: Sequence[Unit]) -> tuple[Sequence[Cell], Grid | None]:
    """The open cells of the units, and the ways to fill them; None with no cells, or too many."""
    grids = np.array([unit_cells(position.regions, unit) for unit in units]) & position.open_grid()
    cells = list(cells_of(grids.any(axis=0)))
    if not 0 < len(cells) <= _MOST_CELLS:
        return cells, None
    if units[0].kind == "row":
        cells.sort(key=lambda cell: cell[1])  # Along a strip, the kernel's clumps are the fewest.
    needs = np.array([position.need(unit) for unit in units])
    ways, forks = np.zeros(_MOST_WAYS, np.int64), np.zeros((_MOST_CELLS + 1, 2), np.int64)
    count = arrange(around(cells, cells), masks(grids[:, *np.transpose(cells)]), needs, forks, ways)
    return cells, None if count < 0 else ways[:count]


def around(centres: Sequence[Cell], cells: Sequence[Cell]) -> Grid:
    """For each centre, the mask of those cells that a star there would fill or touch."""
    return masks(np.abs(np.reshape(centres, (-1, 1, 2)) - cells).max(axis=2) <= 1)


def masks(flags: Grid) -> Grid:
    """Each row of up to 64 flags as one mask."""
    return words(flags)[..., 0]


def words(flags: Grid) -> Grid:
    """Each row of flags as words of 64 bits, at least one."""
    packed = np.packbits(flags, axis=-1, bitorder="little")
    padded = np.zeros((*flags.shape[:-1], max(1, (flags.shape[-1] + 63) // 64)), "<i8")
    padded.view(np.uint8)[..., : packed.shape[-1]] = packed
    return padded
