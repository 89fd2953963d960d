"""Finding the grids of equal cells in a picture.

A grid's lines all start and stop together, so the spans that many edges share suggest areas to
look at. An area holds a lattice if its edges lie at equal steps in both directions. Text, buttons
and marks make few long edges, and those keep to no step.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, product
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np
from PIL import Image

from starbattle.formats.screenshots.edges import Edges, runs
from starbattle.vocabulary import Grid

_SEARCHED_PIXELS = 2_500_000
"""A larger picture is scaled down for the search."""
_BLOCKS = 3, 8, 20
"""Spans are measured in blocks of these sizes, in pixels. Large blocks bridge the gaps between
cells that are drawn as separate tiles."""
_MOST_SPANS = 16
_FEWEST_CELLS = 3
SMALLEST_PITCH = 9

# These are shares of the pitch, which is the distance from one line to the next.
_ON_LINE = 0.17
"""How far from a line its edges may lie: lines have a width, and cells are not quite equal."""
_LONG = 0.55
"""Edges shorter than this belong to marks and lettering."""
_CLIPPED = 0.25
"""How much of an outer cell may be missing, or hidden by the frame."""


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
    """How many sides of cells show an edge."""
    goes_on: bool
    """Whether the lines run on beyond the last whole cells."""
    is_crossed: bool
    """Whether a long edge runs through cells, as that of a dialog would."""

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
        if (rows := _axis(level, down, across))
        and (columns := _axis(upright, across, down))
        and (lattice := _lattice(level, upright, rows, columns))
    ]
    separate: list[Lattice] = []
    for lattice in sorted(found, key=lambda each: (-each.drawn, each.goes_on)):
        if not any(map(lattice.overlaps, separate)):
            separate.append(lattice)
    return sorted((each.scaled(factor) for each in separate), key=lambda each: -each.area)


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
    coarse = np.asarray(Image.fromarray(edges.mask.view(np.uint8) * 255).reduce((block, 1))) > 0
    coarse = np.logical_or.reduceat(coarse, range(0, height, block))
    coarse[:, 1:-1] |= coarse[:, :-2] & coarse[:, 2:]
    spans = defaultdict[range, list[int]](list)
    for at, start, stop in (np.transpose(runs(coarse)) * block).tolist():
        if stop - start >= max(_FEWEST_CELLS * SMALLEST_PITCH, 6 * block):
            spans[range(start, min(stop, width) + 1)].append(at)
    fullest = sorted(spans, key=lambda span: -len(span) * len(spans[span]))[:_MOST_SPANS]
    return {span: spans[span] for span in fullest} | {range(width + 1): [0, height - 1]}


def _axis(edges: Edges, across: range, along: range) -> Axis | None:
    """Find the lines that an area's edges lie on, if they are at equal steps.

    Each peak of the edges' spectrum gives a pitch and a phase. The longest pitch that fits is the
    right one, as its halves and thirds fit too.
    """
    at, lengths = edges.within(across, along)
    if lengths.sum() < 2 * len(along):
        return None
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
        if axis.cells >= _FEWEST_CELLS and _fits(axis, at, lengths):
            return axis
    return None


def _fits(axis: Axis, at: Grid, lengths: Grid) -> bool:
    """Whether most long edges lie on the lines, and most inner lines have such an edge."""
    is_long = lengths >= _LONG * axis.pitch
    line, is_on = _nearest_line(axis, at)
    used = np.isin(range(1, axis.cells), line[is_long & is_on])
    return bool(used.mean() > 0.7 and lengths[is_long & is_on].sum() > 0.7 * lengths[is_long].sum())


def _nearest_line(axis: Axis, at: Grid) -> tuple[Grid, Grid]:
    """Return the line nearest to each place, and whether the place is on it."""
    steps = (at - axis.start) / axis.pitch
    return steps.round(), abs(steps - steps.round()) <= _ON_LINE


def _lattice(level: Edges, upright: Edges, rows: Axis, columns: Axis) -> Lattice | None:
    """Make a lattice of two axes, if its cells are about square and it is drawn as one grid."""
    if not 2 / 3 < rows.pitch / columns.pitch < 3 / 2:
        return None
    drawn, goes_on, is_crossed = 0, False, False
    for edges, lines, strips in (level, rows, columns), (upright, columns, rows):
        inked = np.array([edges.along(at, _ON_LINE * lines.pitch) for at in lines.lines])
        sides = np.transpose([_is_drawn(inked, *ends) for ends in pairwise(strips.lines)])
        if not _is_one_grid(sides, lines, len(edges.mask)):
            return None
        drawn += int(sides.sum())
        goes_on |= _goes_on(edges, lines, strips)
        at, lengths = edges.within(lines.pixels, strips.pixels)
        is_crossed |= bool((lengths[~_nearest_line(lines, at)[1]] > 1.3 * strips.pitch).any())
    return Lattice(rows, columns, drawn, goes_on, is_crossed)


def _is_drawn(inked: Grid, start: float, stop: float) -> Grid:
    """Return whether each line shows an edge for at least half of the way from start to stop."""
    part = inked[:, max(0, round(start)) : max(0, round(stop))]
    is_drawn: Grid = 2 * part.sum(1) > part.shape[1]
    return is_drawn


def _is_one_grid(sides: Grid, lines: Axis, picture: int) -> bool:
    """Whether the outer lines are drawn, and no strip lacks the lines that all others have."""
    margins = np.array([lines.start, picture - lines.stop])
    is_closed = (sides[[0, -1]].mean(1) >= 0.5) | (margins < _CLIPPED * lines.pitch)
    strips = sides[1:-1].mean(0)
    return bool(is_closed.all() and (np.median(strips) < 0.85 or strips.min() >= 0.4))


def _goes_on(edges: Edges, lines: Axis, strips: Axis) -> bool:
    """Whether the inner lines run on past either end, by more than a frame or a tick would."""
    at = np.arange(len(edges.mask))
    line, is_on = _nearest_line(lines, at)
    inner = edges.mask[is_on & (line > 0) & (line < lines.cells)]
    for end, step in (strips.start, -strips.pitch), (strips.stop, strips.pitch):
        inside, *outside = (round(end + share * step) for share in (-0.3, 0.18, 0.24))
        if all(0 <= place < inner.shape[1] for place in outside):
            reaching = inner[inner[:, inside]]
            if len(reaching) and reaching[:, outside].all(1).mean() > 0.3:
                return True
    return False
