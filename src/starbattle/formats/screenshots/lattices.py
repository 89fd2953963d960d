"""Finding the grids of equal cells in a picture.

A grid's lines all start and stop together, so the spans that many edges share suggest areas to
look at. An area holds a lattice if its edges lie at equal steps in both directions. Text, buttons
and marks make few long edges, and those keep to no step.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
from PIL import Image

from starbattle.formats.screenshots.edges import Edges, runs
from starbattle.vocabulary import Grid

_SEARCHED_PIXELS = 2_500_000
"""A larger picture is scaled down for the search."""
_BLOCKS = 3, 8, 20, 44
"""Spans are measured in blocks of these sizes, in pixels. Large blocks bridge the gaps between
cells that are drawn as separate tiles."""
_MOST_SPANS = 16
_FEWEST_CELLS = 3
_LEAST_FIT, _FULL_FIT = 0.55, 0.9
SMALLEST_PITCH = 9

# These are shares of the pitch, which is the distance from one line to the next.
_ON_LINE = 0.17
"""How far from a line its edges may lie: lines have a width, and cells are not quite equal."""
_LONG = 0.55
"""Edges shorter than this belong to marks and lettering."""
_CLIPPED = 0.25
"""How much of an outer cell may be missing, or hidden by the frame."""
_STRETCHES_BEYOND = np.linspace(0.12, 0.24, 4), np.linspace(0.3, 0.7, 5)
"""Where a grid that goes on would show: just past its end, or past the next tile's round corner."""


class Axis(NamedTuple):
    """Lines at equal steps: the position of the first, the step, and the cells between them."""

    start: float
    pitch: float
    cells: int

    @property
    def stop(self) -> float:
        return self.start + self.pitch * self.cells

    @property
    def lines(self) -> Grid:
        return self.start + self.pitch * np.arange(self.cells + 1)

    @property
    def pixels(self) -> range:
        return range(round(self.start), round(self.stop))

    def overlaps(self, other: "Axis") -> bool:
        return min(self.stop, other.stop) - max(self.start, other.start) > self.pitch / 2


@dataclass(frozen=True)
class Lattice:
    """A grid of equal cells, and where it lies in the picture."""

    rows: Axis
    columns: Axis
    drawn: int
    """How many sides of cells are drawn."""
    is_ruled: bool
    """Whether nearly all of them are. If not, only the regions' borders show."""
    goes_on: bool
    """Whether the lines run on beyond the last whole cells."""

    @property
    def is_square(self) -> bool:
        return self.rows.cells == self.columns.cells and not self.goes_on

    @property
    def merit(self) -> tuple[bool, bool, int]:
        """Of the lattices in one place, the one with the most merit is the grid itself.

        A part of it has fewer sides. One that takes in the page round it lacks many, and is seldom
        square.
        """
        rows, columns = self.rows.cells, self.columns.cells
        lacking = 2 * rows * columns + rows + columns - self.drawn if self.is_ruled else 0
        return self.is_ruled, self.is_square, self.drawn - 3 * lacking

    @property
    def area(self) -> int:
        return len(self.rows.pixels) * len(self.columns.pixels)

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
    factor = ceil(sqrt(image.width * image.height / _SEARCHED_PIXELS))
    channels = np.array(image.reduce(factor).split())
    level = Edges.between_rows(channels)
    upright = Edges.between_rows(np.ascontiguousarray(channels.swapaxes(1, 2)))
    found = [
        lattice
        for down, across in _areas(level, upright)
        for rows in _axes(level, down, across)
        for columns in _axes(upright, across, down)
        if (lattice := _lattice(level, upright, rows, columns))
    ]
    separate: list[Lattice] = []
    for lattice in sorted(found, key=lambda each: each.merit, reverse=True):
        if not any(map(lattice.overlaps, separate)):
            separate.append(lattice)
    # Lines of text can pass for a lattice too, but not for a ruled or a square one.
    likely = [each for each in separate if each.is_ruled or each.is_square] or separate
    return sorted((each.scaled(factor) for each in likely), key=lambda each: -each.area)


def _areas(level: Edges, upright: Edges) -> Iterator[tuple[range, range]]:
    """Yield the rows and the columns of each area in which level and upright spans cross."""
    for block in _BLOCKS:
        spans = product(_spans(upright, block).items(), _spans(level, block).items())
        for (down, columns), (across, rows) in spans:
            is_compact = 1 / 3 < len(down) / len(across) < 3
            if is_compact and _crossings(rows, down) > 1 and _crossings(columns, across) > 1:
                yield down, across


def _crossings(places: list[int], span: range) -> int:
    return sum(place in span for place in places)


def _spans(edges: Edges, block: int) -> dict[range, list[int]]:
    """Return the spans that hold the most edge, each with the places of the lines that share it.

    The picture's own borders count as lines, since a board may fill it.
    """
    height, width = edges.mask.shape
    coarse = np.zeros((height // block + 1, width // block + 2), int)
    is_long = edges.stop - edges.start >= block
    at = edges.at[is_long] // block
    np.add.at(coarse, (at, edges.start[is_long] // block), 1)
    np.add.at(coarse, (at, (edges.stop[is_long] - 1) // block + 1), -1)
    coarse = coarse.cumsum(1) > 0
    coarse[:, 1:-1] |= coarse[:, :-2] & coarse[:, 2:]
    spans = defaultdict[range, list[int]](list)
    for at, start, stop in (np.transpose(runs(coarse)) * block).tolist():
        if stop - start >= max(_FEWEST_CELLS * SMALLEST_PITCH, 6 * block):
            spans[range(start, min(stop, width) + 1)].append(at)
    fullest = sorted(spans, key=lambda span: -len(span) * len(spans[span]))[:_MOST_SPANS]
    return {span: spans[span] for span in fullest} | {range(width + 1): [0, height - 1]}


def _axes(edges: Edges, across: range, along: range) -> Iterator[Axis]:
    """Yield the lines at equal steps that an area's edges may lie on.

    Each peak of the edges' spectrum gives a pitch and a phase to try.
    """
    at, lengths = edges.within(across, along)
    if lengths.sum() < 2 * len(along):
        return
    resolution = 1 << (32 * len(across)).bit_length()
    weights = lengths * np.minimum(lengths, len(along) / 8)  # The edges of marks count for little.
    spectrum = np.fft.rfft(np.bincount(at - across.start, weights), resolution)
    strength = np.abs(spectrum[: resolution // SMALLEST_PITCH]) / weights.sum()
    is_peak = (strength[1:-1] > strength[:-2]) & (strength[1:-1] >= strength[2:])
    for peak in np.flatnonzero(is_peak & (strength[1:-1] > 0.3)) + 1:
        pitch = resolution / peak
        phase = -np.angle(spectrum[peak]) / (2 * np.pi)
        start = across.start + ((phase + _CLIPPED) % 1 - _CLIPPED) * pitch
        axis = Axis(start, pitch, int((across.stop - start) / pitch + _CLIPPED))
        fit = _fit(axis, at, lengths) if axis.cells >= _FEWEST_CELLS else 0
        if fit > _LEAST_FIT:
            yield axis
        if fit > _FULL_FIT:  # The later peaks are at halves and thirds of this pitch.
            return


def _fit(axis: Axis, at: Grid, lengths: Grid) -> float:
    """Multiply the share of long edges that lie on lines by the share of lines that have one."""
    lengths = lengths * (lengths >= _LONG * axis.pitch)
    line, is_on = _nearest_line(axis, at)
    is_inside = (at > axis.start + _ON_LINE * axis.pitch) & (at < axis.stop - _ON_LINE * axis.pitch)
    used = np.unique(line[is_inside & is_on & (lengths > 0)])
    on_lines = lengths[is_inside & is_on].sum() / max(1, lengths[is_inside].sum())
    return float(on_lines * len(used) / (axis.cells - 1))


def _nearest_line(axis: Axis, at: Grid) -> tuple[Grid, Grid]:
    """Return the line nearest to each place, and whether the place is on it."""
    steps = (at - axis.start) / axis.pitch
    return steps.round(), abs(steps - steps.round()) <= _ON_LINE


def _lattice(level: Edges, upright: Edges, rows: Axis, columns: Axis) -> Lattice | None:
    """Make a lattice of two axes, if its cells are about square and it is drawn as one grid."""
    if not 2 / 3 < rows.pitch / columns.pitch < 3 / 2:
        return None
    directions = (level, rows, columns), (upright, columns, rows)
    sides = [_drawn_sides(*direction) for direction in directions]
    for drawn, (edges, lines, _) in zip(sides, directions, strict=True):
        is_at_border = (
            np.array([lines.start, len(edges.mask) - lines.stop]) < _CLIPPED * lines.pitch
        )
        if not (is_at_border | (drawn[[0, -1]].mean(1) >= 0.6)).all():
            return None
    strips = np.concatenate([drawn[1:-1].mean(0) for drawn in sides])
    return Lattice(
        rows,
        columns,
        drawn=sum(int(drawn.sum()) for drawn in sides),
        is_ruled=bool(strips.mean() > 0.85 and strips.min() >= 0.6),
        goes_on=any(_goes_on(*direction) for direction in directions),
    )


def _drawn_sides(edges: Edges, lines: Axis, strips: Axis) -> Grid:
    """Return whether an edge runs along half of each side, indexed by `[line, strip]`."""
    ends = strips.lines.round().astype(int).clip(0, edges.mask.shape[1])
    nearby = (edges.near(at, _ON_LINE * lines.pitch)[:, : ends[-1]] for at in lines.lines)
    lengths = [np.add.reduceat(near, ends[:-1], 1, int).max(0, initial=0) for near in nearby]
    return np.array(lengths) > strips.pitch / 2


def _goes_on(edges: Edges, lines: Axis, strips: Axis) -> bool:
    """Whether the inner lines run on past either end, by more than a frame or a tick would."""
    line, is_on = _nearest_line(lines, np.arange(len(edges.mask)))
    inner = edges.mask[is_on & (line > 0) & (line < lines.cells)]
    ends = (strips.start, -strips.pitch), (strips.stop, strips.pitch)
    for (end, step), stretch in product(ends, _STRETCHES_BEYOND):
        reaching = inner[inner[:, round(end - step / 2)]]
        outside = (end + stretch * step).astype(int)
        is_in_picture = outside.min() >= 0 and outside.max() < inner.shape[1]
        if is_in_picture and reaching[:, outside].all(1).sum() > 0.3 * len(reaching):
            return True
    return False
