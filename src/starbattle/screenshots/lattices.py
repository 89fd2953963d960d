"""Finding the grids of equal cells in a picture."""

from dataclasses import dataclass, replace
from itertools import product
from math import ceil, sqrt

import numpy as np
from PIL import Image

from starbattle.screenshots.areas import areas
from starbattle.screenshots.axes import CLIPPED, ON_LINE, Axis, axes
from starbattle.screenshots.edges import Edges
from starbattle.vocabulary import Grid

_SEARCHED_PIXELS = 2_500_000, 15_000_000
"""A picture is scaled down to the first size, and to the second if that shows no square."""
_MOST_ASPECT = 1.8
"""How many times wider than high a cell may be, or higher than wide."""
_STRETCHES_BEYOND = np.linspace(0.12, 0.24, 4), np.linspace(0.3, 0.7, 5)
"""Where a grid that goes on would show, in pitches: just past its end, or past the round corner of
the next tile."""


@dataclass(frozen=True)
class Lattice:
    """A grid of equal cells, and where it lies in the picture."""

    rows: Axis
    columns: Axis
    drawn: int
    """How many sides of cells are drawn."""
    goes_on: bool
    """Whether the lines run on beyond the last whole cells."""

    @property
    def is_square(self) -> bool:
        return self.rows.cells == self.columns.cells and not self.goes_on

    @property
    def density(self) -> float:
        """The share of sides that are drawn. It is low if only the regions' borders show."""
        rows, columns = self.rows.cells, self.columns.cells
        return self.drawn / (2 * rows * columns + rows + columns)

    @property
    def is_ruled(self) -> bool:
        return self.density > 0.85

    @property
    def merit(self) -> float:
        """Of the lattices in one place, the one with the most merit is the grid itself.

        A part of the grid has fewer sides. A lattice that takes in the page round it, or halves its
        cells, is less dense. One that misses lines in one direction has oblong cells.
        """
        shorter, longer = sorted([self.rows.pitch, self.columns.pitch])
        return self.drawn * (self.density * shorter / longer) ** 3 * (1.5 if self.is_square else 1)

    @property
    def area(self) -> float:
        return (self.rows.stop - self.rows.start) * (self.columns.stop - self.columns.start)

    def overlaps(self, other: "Lattice") -> bool:
        return self.rows.overlaps(other.rows) and self.columns.overlaps(other.columns)

    def scaled(self, factor: int) -> "Lattice":
        rows, columns = (
            Axis(start * factor, pitch * factor, cells)
            for start, pitch, cells in (self.rows, self.columns)
        )
        return replace(self, rows=rows, columns=columns)


def lattices_in(image: Image.Image) -> list[Lattice]:
    """Find the separate grids in a picture, the largest first."""
    found: list[Lattice] = []
    factors = (ceil(sqrt(image.width * image.height / most)) for most in _SEARCHED_PIXELS)
    for factor in dict.fromkeys(factors):
        if not any(lattice.is_square for lattice in found):
            found = _lattices_at(image, factor) or found
    return found


def _lattices_at(image: Image.Image, factor: int) -> list[Lattice]:
    channels = np.array(image.reduce(factor).split())
    level = Edges.between_rows(channels)
    upright = Edges.between_rows(np.ascontiguousarray(channels.swapaxes(1, 2)))
    found = [
        lattice
        for down, across in areas(level, upright)
        for rows in axes(level, down, across)
        for columns in axes(upright, across, down)
        if (lattice := _lattice(level, upright, rows, columns))
    ]
    separate: list[Lattice] = []
    for lattice in sorted(found, key=lambda each: each.merit, reverse=True):
        if not any(map(lattice.overlaps, separate)):
            separate.append(lattice)
    # Lines of text can pass for a lattice too, but not for a ruled or a square one.
    likely = [each for each in separate if each.is_ruled or each.is_square] or separate
    return sorted((each.scaled(factor) for each in likely), key=lambda each: -each.area)


def _lattice(level: Edges, upright: Edges, rows: Axis, columns: Axis) -> Lattice | None:
    """Make a lattice of two axes, if its cells are about square and it has a border.

    The picture's own border will do.
    """
    if not 1 / _MOST_ASPECT < rows.pitch / columns.pitch < _MOST_ASPECT:
        return None
    directions = (level, rows, columns), (upright, columns, rows)
    sides = [_drawn_sides(*direction) for direction in directions]
    for drawn, (edges, lines, _) in zip(sides, directions, strict=True):
        margins = np.array([lines.start, len(edges.mask) - lines.stop]) / lines.pitch
        if ((drawn[[0, -1]].mean(1) < 0.6) & (margins >= CLIPPED)).any():
            return None
    return Lattice(
        rows,
        columns,
        drawn=sum(int(drawn.sum()) for drawn in sides),
        goes_on=any(_goes_on(*direction) for direction in directions),
    )


def _drawn_sides(edges: Edges, lines: Axis, strips: Axis) -> Grid:
    """Return whether an edge runs along half of each side, indexed by `[line, strip]`."""
    ends = strips.lines.round().astype(int).clip(0, edges.mask.shape[1])
    nearby = (edges.near(at, ON_LINE * lines.pitch)[:, : ends[-1]] for at in lines.lines)
    lengths = [np.add.reduceat(near, ends[:-1], 1, int).max(0, initial=0) for near in nearby]
    return np.array(lengths) > strips.pitch / 2


def _goes_on(edges: Edges, lines: Axis, strips: Axis) -> bool:
    """Whether the inner lines run on past either end, by more than a frame or a tick would."""
    inner = edges.mask[lines.inner_line_at(np.arange(len(edges.mask))) > 0]
    ends = (strips.start, -strips.pitch), (strips.stop, strips.pitch)
    for (end, step), stretch in product(ends, _STRETCHES_BEYOND):
        reaching = inner[inner[:, round(end - step / 2)]]
        outside = (end + stretch * step).astype(int)
        is_in_picture = outside.min() >= 0 and outside.max() < inner.shape[1]
        if is_in_picture and reaching[:, outside].all(1).sum() > 0.3 * len(reaching):
            return True
    return False
