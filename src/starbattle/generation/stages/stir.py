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
def _move(stars: Array, near: Array, row: int, source: int, target: int) -> bool:
    """Move a star along its row, if there is one and it has room there."""
    is_free = near[row + 1, target + 1] == (abs(source - target) == 1)
    if not (stars[row, source] and is_free):
        return False
    _put(stars, near, row, source, -1)
    _put(stars, near, row, target, 1)
    return True


@routine
def _swap(stars: Array, near: Array, row: int, column: int, other_row: int, other: int) -> bool:
    """Let two stars swap columns, if both then have room."""
    if not _move(stars, near, row, column, other):
        return False
    return _move(stars, near, other_row, other, column) or not _move(
        stars, near, row, other, column
    )


@routine
def _partner(stars: Array, near: Array, first: int, row: int, column: int, other: int) -> int:
    """The row of a star that could come from the `other` column into this one's; -1 if none."""
    size = len(stars)
    for step in range(size):
        found = first + step - (size if first + step >= size else 0)
        is_free = near[found + 1, column + 1] == (abs(other - column) == 1)
        if stars[found, other] & is_free and found != row:
            return found
    return -1


@kernel
def _stir(stream: Stream, stars: Array, near: Array, is_symmetric: bool) -> None:
    """Let each star try to swap columns with another: half of the time, with the next column."""
    last = len(stars) - 1
    for row in range(last + 1):
        for column in range(last + 1):
            if not stars[row, column]:
                continue
            other = (
                below(stream, last + 1) if below(stream, 2) else column - 1 + 2 * below(stream, 2)
            )
            if not (
                0 <= other <= last and other != column and _move(stars, near, row, column, other)
            ):
                continue
            found = _partner(stars, near, below(stream, last + 1), row, column, other)
            if found >= 0:
                _move(stars, near, found, other, column)
                if not is_symmetric or _swap(
                    stars, near, last - row, last - column, last - found, last - other
                ):
                    continue
                _move(stars, near, found, column, other)
            _move(stars, near, row, other, column)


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
        if draft.solution_symmetry:  # One shift makes the pattern its own image.
            shifted = (_pattern(size, draft.stars, shift) for shift in range(size))
            stars = next(each for each in shifted if (each == draft.mirrored(each)).all())
        blocks = np.lib.stride_tricks.sliding_window_view(np.pad(stars, 2), (3, 3))
        near = blocks.sum((2, 3), np.int8)
        kept = stars * (np.arange(size) < self.kept)[:, None]
        stars -= kept
        for _ in range(2 * _PASSES):
            job.report()
            _stir(stream, stars, near, bool(draft.solution_symmetry))
            stars, near = stars.T.copy(), near.T.copy()
        draft.place(cells_of(orientations(stars + kept)[chance.below(8)]))
