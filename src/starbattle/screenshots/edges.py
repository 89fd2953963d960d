"""The straight edges of a picture: where its colour changes along a line."""

from dataclasses import dataclass

import numpy as np

from starbattle.vocabulary import Grid

_FAINTEST = 7
"""The least change in a colour channel, of 255, that counts as an edge."""
_SHORTEST = 6
"""The fewest pixels in a straight edge. Curves and slanting strokes make shorter ones."""
_RINGING = 4
"""An edge that is this many times weaker than one close by is JPEG's echo of it."""


@dataclass(frozen=True)
class Edges:
    """The straight edges that run in one direction.

    Edge `i` lies at `at[i]` on the other axis, and runs from `start[i]` to `stop[i]`.
    """

    at: Grid
    start: Grid
    stop: Grid
    mask: Grid
    """Whether each pixel is on an edge, indexed by `[at, along]`."""

    @classmethod
    def between_rows(cls, channels: Grid) -> "Edges":
        """Find the level edges in pixels that are indexed by `[channel, row, column]`."""
        above, below = channels[:, :-1], channels[:, 1:]
        change = (np.maximum(above, below) - np.minimum(above, below)).max(0)
        change = np.pad(change, ((1, 1), (0, 0)))
        strongest = change.copy()
        for step in 1, 2, 3:  # Together, these reach six pixels each way.
            strongest[step:] = np.maximum(strongest[step:], strongest[:-step])
            strongest[:-step] = np.maximum(strongest[:-step], strongest[step:])
        mask = (change >= _FAINTEST) & (change >= strongest // _RINGING)
        mask = _long_runs(mask)
        return cls(*runs(mask), mask)

    def within(self, across: range, along: range) -> tuple[Grid, Grid]:
        """Return the place of each edge in an area, and its length inside the area."""
        first, last = np.searchsorted(self.at, [across.start, across.stop])
        start, stop = self.start[first:last], self.stop[first:last]
        lengths = np.minimum(stop, along.stop) - np.maximum(start, along.start)
        return self.at[first:last][lengths > 0], lengths[lengths > 0]

    def near(self, at: float, reach: float) -> Grid:
        """Return the part of the mask that is within `reach` of the line `at`."""
        return self.mask[max(0, round(at - reach)) : max(0, round(at + reach) + 1)]


def runs(mask: Grid) -> tuple[Grid, Grid, Grid]:
    """Return the row, the start and the stop of each run of true values."""
    changes = np.diff(mask, prepend=False, append=False)
    rows, columns = np.divmod(np.flatnonzero(changes), changes.shape[1])
    return rows[::2], columns[::2], columns[1::2]


def _long_runs(mask: Grid) -> Grid:
    starts, kept = mask[:, : max(0, mask.shape[1] - _SHORTEST + 1)].copy(), np.zeros_like(mask)
    shifts = [slice(shift, shift + starts.shape[1]) for shift in range(_SHORTEST)]
    for shift in shifts:
        starts &= mask[:, shift]
    for shift in shifts:
        kept[:, shift] |= starts
    return kept
