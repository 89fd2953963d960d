"""The signs of a variant's rules: diagonals, and areas that are outlined or shaded."""

import numpy as np
from PIL import Image

from starbattle.errors import InputError
from starbattle.screenshots.cells import OFFSETS, RADII, Cells
from starbattle.screenshots.marks import Marks
from starbattle.vocabulary import Grid, cell_name, cells_of, grid_of

_FAINTEST = 16
"""The least difference from the cell's colour, in any channel, that counts as a line."""
_SHADE = 8
_SIDE = 40
"""Each cell is scaled to this many pixels a side, in the search for outlines."""
_FEWEST_SIDES = 4


def check_no_diagonal(cells: Cells) -> None:
    """Refuse a board with a line through most cells of a long diagonal, and few others."""
    inked = abs(cells.patches - cells.colours[:, :, None, None]).max(4) > _FAINTEST
    falling, rising = (_is_crossed(each) for each in (inked, inked[:, ::-1, :, ::-1]))
    on_it = np.eye(len(inked), dtype=bool)
    for own, other in (falling, rising), (rising, falling):
        is_slashed = own & ~other[:, ::-1]  # A large star or an X has ink both ways.
        if is_slashed[on_it].mean() > 0.5 and is_slashed[~on_it].mean() < 0.2:
            raise InputError(
                "the board has a line along a diagonal, so it is a variant, whose rules are not "
                "read from a picture: give it as a record with its rules"
            )


def _is_crossed(inked: Grid) -> Grid:
    """Whether each cell has ink towards both its top left and its bottom right corner."""
    line = (abs(OFFSETS[0] - OFFSETS[1]) < 0.05) & (RADII > 0.25)
    ends = (line & (side * OFFSETS[0] > 0) for side in (1, -1))
    is_crossed: Grid = np.all([inked[:, :, end].any(2) for end in ends], 0)
    return is_crossed


def doubt_of_areas(
    image: Image.Image, cells: Cells, regions: Grid, marks: Marks, has_walls: bool
) -> str:
    """Return a doubt if some cells are outlined or shaded. A hint or a highlight looks the same."""
    sides = _outlined_sides(image, cells) * ~grid_of(marks.stars, len(regions))
    marked = sides > 0 if sides.sum() >= _FEWEST_SIDES else np.zeros_like(regions, bool)
    if has_walls and (shaded := _shaded(cells, regions)).sum() > 1:
        marked |= shaded
    if not marked.any():
        return ""
    return (
        f"the cells near {cell_name(cells_of(marked)[0])} are outlined or shaded, "
        "and may be an area with a rule of its own, as in a variant"
    )


def _outlined_sides(image: Image.Image, cells: Cells) -> Grid:
    """Count each cell's sides that have a second line, solid or dashed, a little way in."""
    rows, columns, size = cells.lattice.rows, cells.lattice.columns, len(cells.colours)
    left, top = max(columns.start, 0), max(rows.start, 0)
    box = left, top, min(columns.stop, image.width), min(rows.stop, image.height)
    board = np.asarray(image.resize((size * _SIDE,) * 2, Image.Resampling.BILINEAR, box))
    tiles = board.reshape(size, _SIDE, size, _SIDE, 3).swapaxes(1, 2)
    inked = abs(tiles - cells.colours[:, :, None, None].astype(np.int16)).max(4) > 2 * _FAINTEST
    sides = np.zeros((size, size), int)
    for turns in range(4):
        band = np.rot90(inked, turns, (2, 3))[:, :, 1 : _SIDE // 4, _SIDE // 5 : -_SIDE // 5]
        halves = band.reshape(*band.shape[:3], 2, -1).mean(4)
        is_past_a_gap = np.logical_or.accumulate(halves.max(3) < 0.1, 2)
        sides += ((halves.min(3) > 0.25) & is_past_a_gap).any(2)
    return sides


def _shaded(cells: Cells, regions: Grid) -> Grid:
    """The cells that differ from the rest of their region; or, on a plain board, from the paper."""
    groups = np.where(regions >= 0, 0, regions) if cells.is_plain else regions
    shaded = np.zeros(regions.shape, bool)
    for group in range(groups.max() + 1):
        colours = cells.colours[groups == group]
        shaded[groups == group] = (
            abs(colours - np.quantile(colours, 0.5, 0, method="lower")).max(1) > _SHADE
        )
    return shaded
