"""Placing stars on a large board, where search gets lost: start from a pattern, and stir it.

Stars swap columns, so every line keeps its stars. Any other counts, such as those of diagonals or
drawn regions, are met by annealing.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from starbattle.compiled.chance import ONE, Stream, below, tolerance
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft, blank
from starbattle.generation.job import Job
from starbattle.generation.stages import Stage
from starbattle.generation.stages.place import move_to_keep_rule, refilled
from starbattle.generation.template import FREE
from starbattle.puzzle import units_of
from starbattle.regions import orientations
from starbattle.vocabulary import BLOCKED, Grid, cells_of, grid_of

_PASSES, _MOST_PASSES = 400, 4000
_TEMPERATURE = ONE // 6
"""In 256ths of a star that a count is out by."""
_STUCK = 2**20


Counts = list[tuple[Grid, int]]
"""The cells and the stars of each count besides those of the lines."""


class _Stars(NamedTuple):
    held: Array
    near: Array
    """The stars in each cell, and in the block round it. `near` has a margin of one cell."""
    joins_rows: bool
    joins_columns: bool
    homes: Array
    surplus: Array
    """The other counts that each cell is in, padded with 0; and the stars too many in each."""


@routine
def _put(stars: _Stars, row: int, column: int, step: int) -> int:
    """Add a star (`step` 1) or remove it (-1). Returns by how much more the counts are then out."""
    stars.held[row, column] += step
    size, change = len(stars.held), 0
    for down in range(row - 1, row + 2):
        for across in range(column - 1, column + 2):
            near_row = down % size if stars.joins_rows else down
            stars.near[near_row + 1, (across % size if stars.joins_columns else across) + 1] += step
    for layer in range(stars.homes.shape[2]):
        count = stars.homes[row, column, layer]
        if count:
            change += abs(stars.surplus[count] + step) - abs(stars.surplus[count])
            stars.surplus[count] += step
    return change


@routine
def _can_slide(stars: _Stars, row: int, source: int, target: int) -> bool:
    """Whether a cell has a star, which has room in another cell of its row."""
    gap = abs(source - target)
    is_beside = gap == 1 or (stars.joins_columns and gap == len(stars.held) - 1)
    return bool(stars.held[row, source] and stars.near[row + 1, target + 1] == is_beside)


@routine
def _slide(stars: _Stars, row: int, source: int, target: int) -> int:
    return _put(stars, row, source, -1) + _put(stars, row, target, 1)


@routine
def _slid(stars: _Stars, row: int, source: int, target: int, copies: int) -> int:
    """Slide a star, and with two `copies` its image under a half turn. Returns by how much more
    the counts are then out; or `_STUCK`, and then nothing has moved."""
    last = len(stars.held) - 1
    if not _can_slide(stars, row, source, target):
        return _STUCK
    change = _slide(stars, row, source, target)
    if copies == 1:
        return change
    if _can_slide(stars, last - row, last - source, last - target):
        return change + _slide(stars, last - row, last - source, last - target)
    _slide(stars, row, target, source)
    return _STUCK


@routine
def _slide_back(stars: _Stars, row: int, source: int, target: int, copies: int) -> None:
    last = len(stars.held) - 1
    if copies == 2:
        _slide(stars, last - row, last - target, last - source)
    _slide(stars, row, target, source)


@routine
def _swap(stars: _Stars, stream: Stream, row: int, column: int, other: int, copies: int) -> None:
    """Try to slide a star to another column, and one of that column's stars the other way."""
    size, change = len(stars.held), _slid(stars, row, column, other, copies)
    if change == _STUCK:
        return
    partner = below(stream, size)
    for _ in range(size):
        partner = partner + 1 if partner + 1 < size else 0
        if partner != row and _can_slide(stars, partner, other, column):
            more = _slid(stars, partner, other, column, copies)
            if more == _STUCK:
                break
            if change + more <= 0 or (change + more) * ONE <= tolerance(stream, _TEMPERATURE):
                return
            _slide_back(stars, partner, other, column, copies)
            break
    _slide_back(stars, row, column, other, copies)


@kernel
def _stir(stream: Stream, stars: _Stars, copies: int) -> None:
    """Let each star try to swap columns with another: half of the time, with the next column."""
    size = len(stars.held)
    for row in range(size):
        for column in range(size):
            if stars.held[row, column]:
                other = (
                    below(stream, size) if below(stream, 2) else column - 1 + 2 * below(stream, 2)
                )
                if 0 <= other < size and other != column:
                    _swap(stars, stream, row, column, other, copies)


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
    phase = "place"

    kept: int = 0
    """So many lines along one edge keep their runs of stars. The board must then be classic."""
    refills: bool = False
    """Whether bands are then filled anew, as a dense board needs."""
    most_swaps: float = math.inf
    """A refill may not raise the pairs of stars that can swap above this. Where many such pairs are
    close together, only winding regions could tell their placements apart."""

    def run(self, draft: Draft, job: Job) -> None:
        counts, template = list(_counts(draft)), draft.limits.template
        is_kept = np.indices(draft.regions.shape)[0] < self.kept
        is_kept |= draft.mirrored(is_kept)
        stars = _swapped(_start(draft, counts, bool(self.kept)), is_kept, counts, draft, job)
        is_kept, swaps = template.grid != FREE if template else is_kept, _swaps(stars)
        for other in refilled(stars, is_kept, draft, job) if self.refills else ():
            is_firm = (its_swaps := _swaps(other)) <= max(self.most_swaps, swaps)
            if is_firm and all(other[cells].sum() == wanted for cells, wanted in counts):
                stars[:], swaps = other, its_swaps
        draft.place(cells_of(orientations(stars)[draft.chance.below(8) if self.kept else 0]))
        move_to_keep_rule(draft, job)


def _swapped(held: Grid, is_kept: Grid, counts: Counts, draft: Draft, job: Job) -> Grid:
    """Swap stars, along the rows and the columns by turns, until they meet the counts."""
    stream, joins = Stream(), _joins(draft)
    stream.state = draft.chance.bits(62)
    layers = np.sum([np.zeros_like(held), *(cells for cells, _ in counts)], 0).max()
    homes = np.zeros((*held.shape, layers), int)
    for number, (cells, _) in enumerate(counts, 1):
        homes[cells, np.count_nonzero(homes[cells], 1)] = number
    surplus = np.array([0, *(held[cells].sum() - wanted for cells, wanted in counts)])
    stars = _Stars(held * ~is_kept, _near(held, joins), *joins, homes, surplus)
    for number in range(_MOST_PASSES):
        job.report()
        if number >= _PASSES and number % 2 == 0 and not surplus.any():
            return np.where(is_kept, held, stars.held) > 0
        _stir(stream, stars, 2 if draft.solution_symmetry else 1)
        own, near, homes = (it.swapaxes(0, 1).copy() for it in (stars.held, stars.near, homes))
        stars = _Stars(own, near, stars.joins_columns, stars.joins_rows, homes, surplus)
    raise BudgetError("the stars would not meet every count")


def _joins(draft: Draft) -> tuple[bool, bool]:
    return bool(draft.layout.joins_rows), bool(draft.layout.joins_columns)


def _near(held: Grid, joins: tuple[bool, bool]) -> Grid:
    for axis, is_joined in enumerate(joins):
        margin = [(2, 2) if each == axis else (0, 0) for each in range(2)]
        held = np.pad(held, margin, "wrap" if is_joined else "constant")
    near: Grid = np.lib.stride_tricks.sliding_window_view(held, (3, 3)).sum((2, 3), np.int8)
    return near


def _swaps(stars: Grid) -> int:
    """Count the pairs of stars that could each step into the other's line."""
    pairs = 0
    for held in stars, stars.T:
        is_clear = _near(held, (False, False))[1:-1, 1:-1] == 1
        forth, back = held[:, :-1] & is_clear[:, 1:], held[:, 1:] & is_clear[:, :-1]
        pairs += int(forth.sum(0) @ back.sum(0))
    return pairs


def _counts(draft: Draft) -> Iterator[tuple[Grid, int]]:
    shape, template = draft.regions.shape, draft.limits.template
    if not draft.is_classic:
        units = units_of(blank(np.ones(shape, bool), draft.stars, draft.limits.rules))
        quotas = units.quotas(("region", "diagonal", "area"))
        yield from ((grid_of(cells, shape), stars) for _, (cells, stars) in quotas)
    if template:
        yield template.grid == BLOCKED, 0
        yield from ((grid_of(cells, shape), draft.stars) for cells in template.regions)
        for cells in sorted(template.areas, key=len)[:-1]:  # The largest takes what is left.
            regions = max(1, (2 * len(cells) + draft.height) // (2 * draft.height))
            yield grid_of(cells, shape), regions * draft.stars


def _start(draft: Draft, counts: Counts, runs_in_rows: bool) -> Grid:
    """One of the patterns that are nearest to meeting the counts."""
    size, chance, joins, options = draft.height, draft.chance, _joins(draft), []
    for number in chance.shuffled(np.arange(8 * size)).tolist():
        pattern = _pattern(size, draft.stars, number // 8)
        pattern = pattern if runs_in_rows else orientations(pattern)[number % 8]
        if draft.solution_symmetry and (pattern != draft.mirrored(pattern)).any():
            continue
        if any(joins) and (_near(pattern, joins)[1:-1, 1:-1] * pattern).max() > 1:
            continue
        options.append((sum(abs(pattern[cells].sum() - stars) for cells, stars in counts), pattern))
        if not options[-1][0] or len(options) == 2 * size:
            break
    if not options:
        raise BudgetError("the pattern fits neither the symmetry nor the joined edges")
    return np.array(min(options, key=lambda option: option[0])[1], order="C")
