"""Placing stars on a large board, where search gets lost: start from a pattern, and stir it."""

from dataclasses import dataclass

import numpy as np

from starbattle.compiled.chance import Stream, below
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.stages import Stage
from starbattle.regions import orientations
from starbattle.vocabulary import Grid, cells_of

_PASSES = 200


@routine
def _put(stars: Array, near: Array, row: int, column: int, step: int) -> None:
    """Add a star (`step` 1) or remove it (-1). `near` has a margin of one cell."""
    stars[row, column] += step
    for down in range(3):
        for across in range(3):
            near[row + down, column + across] += step


@routine
def _swap_back(stars: Array, near: Array, first: int, entered: int, left: int, mover: int) -> bool:
    """Move some other star from the column that one has entered to the column that it has left."""
    size = len(stars)
    for step in range(size):
        row = first + step - (size if first + step >= size else 0)
        is_free = near[row + 1, left + 1] == (abs(entered - left) == 1)
        if stars[row, entered] & is_free and row != mover:
            _put(stars, near, row, entered, -1)
            _put(stars, near, row, left, 1)
            return True
    return False


@kernel
def _stir(stream: Stream, stars: Array, near: Array) -> None:
    """Let each star try to swap columns with another: half of the time, with the next column."""
    size = len(stars)
    for row in range(size):
        for column in range(size):
            if not stars[row, column]:
                continue
            _put(stars, near, row, column, -1)
            other = below(stream, size) if below(stream, 2) else column - 1 + 2 * below(stream, 2)
            if 0 <= other < size and other != column and not near[row + 1, other + 1]:
                _put(stars, near, row, other, 1)
                if _swap_back(stars, near, below(stream, size), other, column, row):
                    continue
                _put(stars, near, row, other, -1)
            _put(stars, near, row, column, 1)


def _pattern(size: int, stars: int, shift: int) -> Grid:
    """Give each row a run of stars in every other cell, half a row away from the last row's run.

    Each run starts in another column, and goes on round the edge, so every column gets its stars.
    At size 4K, a run cannot move on, and there is one placement and its mirror image.
    """
    grid, rows = np.zeros((size, size), np.int8), np.arange(size)
    starts = shift + rows // 2 + rows % 2 * -(-size // 2)
    if size == 4 * stars:
        starts = (rows < size // 2) + rows % 2 * (size // 2)
    grid[rows[:, None], (starts[:, None] + 2 * np.arange(stars)) % size] = 1
    return grid


@dataclass(frozen=True)
class Stir(Stage):
    """The more room there is, the less is left of the pattern."""

    phase = "place"

    kept: int
    """So many lines along one edge keep their runs of stars."""

    def run(self, draft: Draft, job: Job) -> None:
        size, chance, stream = draft.height, draft.chance, Stream()
        stars, stream.state = _pattern(size, draft.stars, chance.below(size)), chance.bits(62)
        blocks = np.lib.stride_tricks.sliding_window_view(np.pad(stars, 2), (3, 3))
        near = blocks.sum((2, 3), np.int8)
        kept = stars * (np.arange(size) < self.kept)[:, None]
        stars -= kept
        for _ in range(2 * _PASSES):
            job.report()
            _stir(stream, stars, near)
            stars, near = stars.T.copy(), near.T.copy()
        draft.place(cells_of(orientations(stars + kept)[chance.below(8)]))
