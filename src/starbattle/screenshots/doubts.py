"""Refusing grids that may not be the whole board and nothing else."""

import numpy as np
from PIL import Image

from starbattle.errors import InputError
from starbattle.regions import orientations
from starbattle.screenshots.axes import Axis
from starbattle.screenshots.cells import NO_LINE, ONE_COLOUR, Cells, Lines
from starbattle.screenshots.lattices import Lattice
from starbattle.vocabulary import SMALLEST, Cell, Grid, cell_name, cells_of

_LARGEST = 64
_CROPPED = "take a picture of the whole board, with its frame"
_CLEAR_LINE = 30
"""A line with this much contrast is not lost in compression."""
_TRACE = 0.005
"""Less ink than this is noise."""
_FLUSH = 2
"""A line that is within this many pixels of the picture's border is at the border."""


def check_shape(lattice: Lattice) -> None:
    rows, columns = lattice.rows.cells, lattice.columns.cells
    if lattice.goes_on:
        raise InputError(f"the grid in the picture is cropped or partly covered: {_CROPPED}")
    if rows != columns:
        raise InputError(
            f"the grid in the picture has {rows} rows and {columns} columns, and is not square: "
            "it is cropped, or another game's, or several boards"
        )
    if not SMALLEST <= rows <= _LARGEST:
        raise InputError(
            f"the grid in the picture is {rows} by {rows}, "
            f"and only sizes {SMALLEST} to {_LARGEST} are read from pictures"
        )


def check_whole(image: Image.Image, cells: Cells) -> str:
    """Refuse a grid that may be cropped both across and down, and so be square by chance.

    If a board is whole in one direction, being square shows that it is whole in the other. A board
    with no frame may fill its picture exactly, as a program would draw it.

    Returns a doubt if two sides look framed, but might have been cut exactly along a line.
    """
    rows, columns = cells.lattice.rows, cells.lattice.columns
    width, height = image.size
    margins = np.array([[rows.start, height - rows.stop], [columns.start, width - columns.stop]])
    runs_off = [
        [_lines_run_off(image.crop((0, y, width, y + 1)), columns) for y in (0, height - 1)],
        [_lines_run_off(image.crop((x, 0, x + 1, height)), rows) for x in (0, width - 1)],
    ]
    is_flush = abs(margins) <= _FLUSH
    lines = max(
        cells.dark_lines, cells.light_lines, key=lambda each: np.nansum(np.append(*each.inner))
    )
    is_framed, has_thick_lines = _frame(lines, is_lopsided=margins[:, ::-1] > 3 * _FLUSH)
    is_cut = np.where(is_flush, ~is_framed, margins < np.where(runs_off, rows.pitch / 2, 0))
    was_drawn_so = is_flush.all() and not has_thick_lines
    if is_cut.any(1).all() and not was_drawn_so:
        raise InputError(f"the board in the picture looks cropped on two sides: {_CROPPED}")
    may_be_cut = (margins <= 3 * _FLUSH).any(1).all() and (margins > 3 * _FLUSH).any(1).all()
    return "the board may be cropped on two sides" if may_be_cut else ""


def _lines_run_off(border: Image.Image, lines: Axis) -> bool:
    """Whether the picture's outermost pixels change colour where the grid's lines would be."""
    pixels, reach = np.asarray(border).reshape(-1, 3), max(2, round(lines.pitch / 8))
    crossings = [pixels[max(0, at - reach) : at + reach] for at in lines.lines[1:-1].astype(int)]
    changes = sum(np.ptp(crossing, axis=0).max() > _CLEAR_LINE for crossing in crossings)
    return bool(changes >= max(2, len(crossings) / 4))


def _frame(lines: Lines, is_lopsided: Grid) -> tuple[Grid, bool]:
    """Return which outer lines look like a frame, and whether any line at all is thick.

    An inner line that the picture's border has cut is thinner than the others, or is thick only
    where a wall runs. Even a whole thin line is suspect if the opposite side has paper beyond it.
    """
    inner = np.ma.masked_invalid(np.append(*lines.inner)).compressed()
    outer = np.ma.masked_invalid([lines.level[[0, -1]], lines.upright.T[[0, -1]]])
    thin, wall = np.quantile(inner, [0.25, 0.9]) if len(inner) else (0, 0)
    least, most, thick = outer.min(2).filled(0), outer.max(2).filled(0), 1.5 * thin + _TRACE
    is_even = (least > max(0.85 * thin, _TRACE)) & (most < 1.4 * least)
    return (is_even & ~is_lopsided) | (least > thick), bool(max(wall, least.max()) > thick)


def check_uncovered(cells: Cells) -> None:
    """Refuse a grid that lacks a line where cells of that colour have clear lines elsewhere."""
    colours, (upright, level) = cells.colours, cells.contrasts
    one = np.vstack([colours[:, :-1].reshape(-1, 3), colours[:-1].reshape(-1, 3)])
    other = np.vstack([colours[:, 1:].reshape(-1, 3), colours[1:].reshape(-1, 3)])
    pairs, contrasts = np.array([one, other]), np.append(upright, level)
    if np.quantile(contrasts, 0.25) < _CLEAR_LINE:
        return
    for cell in cells_of(upright < NO_LINE) + cells_of(level < NO_LINE):
        is_alike = abs(pairs - colours[cell]).max((0, 2)) < ONE_COLOUR
        if (contrasts[is_alike] > _CLEAR_LINE).any():
            raise covered(cell)


def check_not_page(regions: Grid, lattice: Lattice) -> None:
    """Refuse a grid without lines, if one of its regions may be the page round a smaller board."""
    for turned in orientations(regions):
        is_corner_region = turned == turned[0, 0]
        is_margin = is_corner_region[0].all() and is_corner_region[:, 0].all()
        if is_margin and not is_corner_region[1:-1, 1:-1].any() and not lattice.is_ruled:
            raise InputError("it is not clear where the board ends: crop the picture close to it")


def covered(cell: Cell) -> InputError:
    return InputError(
        f"something covers the board near {cell_name(cell)}: move it away, and take a new picture"
    )
