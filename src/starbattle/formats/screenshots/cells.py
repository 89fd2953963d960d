"""What the cells of a lattice look like: their colours, and the ink of the lines between them."""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from PIL import Image

from starbattle.formats.screenshots.lattices import Axis, Lattice
from starbattle.vocabulary import Grid

PATCH = 32
"""The inside of each cell is scaled to a patch of this many pixels a side."""
INSIDE = 0.76
"""The share of a cell's width that its patch shows. The rest may belong to lines."""
OFFSETS = ((np.indices((PATCH, PATCH)) + 0.5) / PATCH - 0.5) * INSIDE
"""How far down and across from the cell's centre each pixel of a patch lies, in cells."""
RADII = np.hypot(*OFFSETS)

_CLEAR_OF_MARKS = RADII > 0.36
_LINE_REACH = 0.16
_ALONG_A_SIDE = np.r_[0.17:0.33:5j, 0.67:0.83:5j]
"""Where a side is sampled: clear of the lines that cross it, and of a large mark at its middle."""
_LEAST_CONTRAST = 24
_LUMA = np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True)
class Lines:
    """How much ink each side of each cell has, as the width of a solid line, in cells.

    A faint line has less ink than a strong one of the same width. The first and last of each array
    are the frame. A side is NaN if a cell beside it is so like the ink that a line would not show.
    """

    upright: Grid
    """Indexed by `[row, line]`."""
    level: Grid
    """Indexed by `[line, column]`."""

    @property
    def inner(self) -> tuple[Grid, Grid]:
        return self.upright[:, 1:-1], self.level[1:-1]


def patches_of(image: Image.Image, lattice: Lattice) -> Grid:
    """Return the inside of each cell, indexed by `[row, column, y, x, channel]`."""
    boxes = product(_insides(lattice.rows, image.height), _insides(lattice.columns, image.width))
    patches = [
        image.resize((PATCH, PATCH), Image.Resampling.BILINEAR, (left, top, right, bottom))
        for (top, bottom), (left, right) in boxes
    ]
    return np.array(patches).reshape(lattice.rows.cells, -1, PATCH, PATCH, 3)


def _insides(axis: Axis, picture: int) -> list[tuple[float, float]]:
    margin = (1 - INSIDE) / 2 * axis.pitch
    return [
        (max(0, start + margin), min(picture, stop - margin))
        for start, stop in pairwise(axis.lines)
    ]


def backgrounds(patches: Grid) -> Grid:
    """Return each cell's colour, from its corners."""
    colours: Grid = np.median(patches[:, :, _CLEAR_OF_MARKS], axis=2)
    return colours


def luma(colours: Grid) -> Grid:
    lightness: Grid = colours @ _LUMA
    return lightness


def lines_of(image: Image.Image, lattice: Lattice, colours: Grid) -> list[Lines]:
    """Measure the lines twice: as ink that is darker than the cells, and as ink that is lighter.

    Only lightness counts, because JPEG and WebP smear the hue of anything as thin as a line.
    """
    grey, cells = np.asarray(image.convert("L")), luma(colours)
    level = _profiles(grey, lattice.rows, lattice.columns)
    upright = _profiles(grey.T, lattice.columns, lattice.rows)
    measured = []
    for sign in 1, -1:
        extremes = [(sign * line).min(0) for line in level[1:-1] + upright[1:-1]]
        ink = np.quantile(np.concatenate(extremes), 0.05)
        measured.append(
            Lines(
                _ink(upright, cells.T, sign, ink).T / lattice.columns.pitch,
                _ink(level, cells, sign, ink) / lattice.rows.pitch,
            )
        )
    return measured


def _profiles(grey: Grid, lines: Axis, strips: Axis) -> list[Grid]:
    """Return the lightness across each level line, indexed by `[pixel, cell]`."""
    places = strips.lines[:-1, None] + _ALONG_A_SIDE * strips.pitch
    places = places.astype(int).clip(0, grey.shape[1] - 1)
    reach = _LINE_REACH * lines.pitch + 0.5
    return [
        np.median(grey[max(0, round(at - reach)) : max(0, round(at + reach))][:, places], axis=2)
        for at in lines.lines
    ]


def _ink(profiles: list[Grid], cells: Grid, sign: int, ink: float) -> Grid:
    """Add up how far each pixel across a side has gone from the cells' lightness to the ink's."""
    beside = sign * np.pad(cells, ((1, 1), (0, 0)), "edge")
    paper = np.minimum(beside[:-1], beside[1:])
    contrast = np.where(paper - ink >= _LEAST_CONTRAST, paper - ink, np.nan)
    depths = [
        (below - sign * line).clip(0).sum(0) for below, line in zip(paper, profiles, strict=True)
    ]
    widths: Grid = np.array(depths) / contrast
    return widths
