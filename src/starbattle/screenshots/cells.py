"""What the cells of a lattice look like: their colours, and the ink of the lines between them."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from PIL import Image

from starbattle.screenshots.axes import Axis
from starbattle.screenshots.lattices import Lattice
from starbattle.vocabulary import Grid, cells_of

Measure = Callable[[Grid], Grid]
"""Turns an array of colours into an array of numbers."""

PATCH = 32
"""The inside of each cell is scaled to a patch of this many pixels a side."""
INSIDE = 0.76
"""The share of a cell's width that its patch shows. The rest may belong to lines."""
OFFSETS = ((np.indices((PATCH, PATCH)) + 0.5) / PATCH - 0.5) * INSIDE
"""How far down and across from the cell's centre each pixel of a patch lies, in cells."""
RADII = np.hypot(*OFFSETS)

ONE_COLOUR = 16
"""Pixels that differ by less than this in every channel look alike."""
NO_LINE = 6
"""A side with less contrast than this shows no line."""

_CLEAR_OF_MARKS = RADII > 0.36
_LINE_REACH = 0.16
_ALONG_A_SIDE = np.linspace([0.17, 0.65], [0.35, 0.83], 12)
"""Two stretches of a side that are clear of crossing lines, and of a mark at its middle."""
_LEAST_CONTRAST = 24
_LUMA = np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True)
class Lines:
    """How much ink each side of each cell has, as the width of a solid line, in cells.

    A faint line has less ink than a strong one of the same width. The outermost sides are the
    frame. A side is NaN if a cell beside it is so like the ink that a line would not show.
    """

    upright: Grid
    """Indexed by `[row, line]`."""
    level: Grid
    """Indexed by `[line, column]`."""

    @property
    def inner(self) -> tuple[Grid, Grid]:
        return self.upright[:, 1:-1], self.level[1:-1]


class Cells:
    """The measurements of a lattice's cells, indexed by `[row, column]`."""

    def __init__(self, image: Image.Image, lattice: Lattice) -> None:
        self.lattice = lattice
        self.patches = _patches(image, lattice)
        """The inside of each cell, in RGB."""
        self.colours, self.are_mottled = _backgrounds(self.patches)
        """Each cell's colour, and whether the cell is too uneven for that to be trusted."""
        self.lightness = _lightness(self.colours)
        self.is_plain = bool(np.ptp(self.colours, 2).max() < ONE_COLOUR)
        """Whether every cell is white, grey or black."""
        pixels = np.asarray(image)
        self._upright = _profiles(pixels.swapaxes(0, 1), lattice.columns, lattice.rows)
        self._level = _profiles(pixels, lattice.rows, lattice.columns)
        self.contrasts = _contrasts(self._upright).T, _contrasts(self._level)
        """How much the lightness changes across each inner side, arranged as `walls` has them."""
        self.dark_lines, self.light_lines = self._lines(_lightness), self._lines(_darkness)

    def all_lines(self) -> list[Lines]:
        """Measure the lines as each kind of ink that they may be in.

        Black walls stand out from a coloured cursor or red hatching in the brightest channel.
        Coloured walls are looked for only on a plain board.
        """
        by_hue = (_brightest_channel, _greyness) if self.is_plain else (_brightest_channel,)
        return [self.dark_lines, self.light_lines, *map(self._lines, by_hue)]

    def _lines(self, measure: Measure) -> Lines:
        """Measure the lines as ink that has less of something than the cells have."""
        upright, level = (list(map(measure, each)) for each in (self._upright, self._level))
        ink = np.quantile([line.min(0) for line in level[1:-1] + upright[1:-1]], 0.05)
        pitch = (self.lattice.rows.pitch + self.lattice.columns.pitch) / 2
        cells = measure(self.colours)
        return Lines(_ink(upright, cells.T, ink).T / pitch, _ink(level, cells, ink) / pitch)


def _lightness(colours: Grid) -> Grid:
    return np.asarray(colours @ _LUMA)


def _darkness(colours: Grid) -> Grid:
    return -_lightness(colours)


def _brightest_channel(colours: Grid) -> Grid:
    return np.asarray(colours.max(-1))


def _greyness(colours: Grid) -> Grid:
    return np.asarray(-np.ptp(colours, -1))


def _patches(image: Image.Image, lattice: Lattice) -> Grid:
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


def _backgrounds(patches: Grid) -> tuple[Grid, Grid]:
    """Take each cell's colour from its corners, and say which cells have none.

    Where a large sign fills the corners too, one colour of the other cells may show round it; or,
    if the cell is a region by itself, a colour of its own.
    """
    corners = patches[:, :, _CLEAR_OF_MARKS]
    colours = np.median(corners, axis=2)
    are_mottled = (abs(corners - colours[:, :, None]).max(3) > 2 * ONE_COLOUR).mean(2) > 0.3
    palette = np.unique(colours[~are_mottled], axis=0)
    if len(palette) and are_mottled.sum() <= 4 * len(patches):
        for cell in cells_of(are_mottled):
            distances = abs(corners[cell][:, None] - palette).max(2)
            is_known = distances.min(1) < ONE_COLOUR / 2
            shown = palette[distances.argmin(1)[is_known]]
            if is_known.mean() > 0.2:
                colour = np.median(shown, axis=0)
                if (abs(shown - colour).max(1) < ONE_COLOUR).mean() > 0.9:
                    colours[cell], are_mottled[cell] = colour, False
            if are_mottled[cell] and (own := _surrounding(patches[cell])) is not None:
                colours[cell], are_mottled[cell] = own, False
    return colours, are_mottled


def _surrounding(patch: Grid) -> Grid | None:
    """Return the one colour that shows in all four corners round a large sign, if there is one."""
    pixels = patch[_CLEAR_OF_MARKS].astype(int)
    are_alike = abs(pixels[:, None] - pixels).max(2) < ONE_COLOUR / 2
    quarters = (2 * (OFFSETS[0] > 0) + (OFFSETS[1] > 0))[_CLEAR_OF_MARKS]
    shares = np.min([are_alike[:, quarters == quarter].mean(1) for quarter in range(4)], 0)
    return np.median(pixels[are_alike[shares.argmax()]], axis=0) if shares.max() > 0.15 else None


def _profiles(pixels: Grid, lines: Axis, strips: Axis) -> list[Grid]:
    """Return the colours across each level line, indexed by `[pixel, cell, stretch, channel]`."""
    stretches = strips.lines[:-1, None, None] + _ALONG_A_SIDE * strips.pitch
    places = stretches.astype(int).clip(0, pixels.shape[1] - 1)
    reach = _LINE_REACH * lines.pitch + 0.5
    return [
        pixels[max(0, round(at - reach)) : max(0, round(at + reach))][:, places].mean(2)
        for at in lines.lines
    ]


def _contrasts(profiles: list[Grid]) -> Grid:
    return np.array([np.ptp(_lightness(line), axis=0).max(1) for line in profiles[1:-1]])


def _ink(profiles: list[Grid], cells: Grid, ink: float) -> Grid:
    """Add up how far each pixel across a side has gone from the cells' value to the ink's.

    The stretch with less ink counts, as the other may have a label beside it.
    """
    beside = np.pad(cells, ((1, 1), (0, 0)), "edge")
    papers = np.minimum(beside[:-1], beside[1:])
    depths = [
        (paper[:, None] - line).clip(0).sum(0).min(1)
        for paper, line in zip(papers, profiles, strict=True)
    ]
    return np.asarray(depths / np.where(papers - ink >= _LEAST_CONTRAST, papers - ink, np.nan))
