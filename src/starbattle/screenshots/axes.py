"""Lines at equal steps, fitted to the edges that run in one direction."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from starbattle.screenshots.edges import Edges
from starbattle.vocabulary import Grid

SMALLEST_PITCH = 9
"""The pitch is the distance from one line to the next, in pixels."""
ON_LINE = 0.17
"""How many pitches from a line its edges may lie: lines are wide, and cells not quite equal."""
CLIPPED = 0.25
"""The share of an outer cell that may be missing, or hidden by the frame."""

_LONG = 0.55
"""Edges of fewer pitches than this belong to marks and lettering."""
_FEWEST_CELLS = 3
_WEAKEST_PEAK = 0.3


class Axis(NamedTuple):
    """The place of the first line, the pitch, and the number of cells between the lines."""

    start: float
    pitch: float
    cells: int

    @property
    def stop(self) -> float:
        return self.start + self.pitch * self.cells

    @property
    def lines(self) -> Grid:
        return self.start + self.pitch * np.arange(self.cells + 1)

    def overlaps(self, other: "Axis") -> bool:
        return min(self.stop, other.stop) - max(self.start, other.start) > self.pitch / 2

    def inner_line_at(self, places: Grid) -> Grid:
        """Return the number of the inner line that each place lies on, or 0 if there is none."""
        steps = (places - self.start) / self.pitch
        lines = steps.round().astype(int)
        return np.where((abs(steps - lines) <= ON_LINE) & (lines < self.cells), lines.clip(0), 0)


def axes(edges: Edges, across: range, along: range) -> Iterator[Axis]:
    """Yield each axis that fits an area, the coarsest first.

    Most long edges inside the frame must lie on its lines, and most lines must have such an edge.
    """
    at, lengths = edges.within(across, along)
    if lengths.sum() < len(along):
        return
    weights = lengths * np.minimum(lengths, len(along) / 8)  # The edges of marks count for little.
    for axis in _periods(np.bincount(at - across.start, weights), across):
        margin, line = ON_LINE * axis.pitch, axis.inner_line_at(at)
        is_inner = (at > axis.start + margin) & (at < axis.stop - margin)
        counted = lengths * (is_inner & (lengths >= _LONG * axis.pitch))
        off_lines, *on_lines = np.bincount(line, counted, axis.cells)
        if off_lines < 0.3 * counted.sum() and np.mean(np.greater(on_lines, 0)) > 0.55:
            yield axis
        if off_lines < 0.1 * counted.sum() and min(on_lines) > len(along):
            return  # The lines are whole, so later peaks only divide the cells.


def _periods(profile: Grid, across: range) -> Iterator[Axis]:
    """Yield an axis for each peak of a profile's spectrum, which gives a pitch and a phase."""
    resolution = 1 << (32 * len(across)).bit_length()
    spectrum = np.fft.rfft(profile, resolution)[: resolution // SMALLEST_PITCH]
    strength = abs(spectrum) / profile.sum()
    is_peak = (strength[1:-1] > strength[:-2]) & (strength[1:-1] >= strength[2:])
    for peak in np.flatnonzero(is_peak & (strength[1:-1] > _WEAKEST_PEAK)) + 1:
        pitch, phase = resolution / peak, -np.angle(spectrum[peak]) / (2 * np.pi)
        start = across.start + ((phase + CLIPPED) % 1 - CLIPPED) * pitch
        cells = int((across.stop - start) / pitch + CLIPPED)
        if cells >= _FEWEST_CELLS:
            yield Axis(start, pitch, cells)
