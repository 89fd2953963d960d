"""Placements: K stars in every row and column, none touching, with no regions."""

from collections.abc import Iterator

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.generation.options import Seed, a_seed, board
from starbattle.solvers.rows import RowCounts
from starbattle.support.arguments import board_size, whole
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Solution


def _counts(size: int, stars: int, deadline: Deadline) -> RowCounts:
    return RowCounts(np.zeros((size, size), int), stars, None, deadline)


@shows_progress("counting")
def count_placements(size: int, stars: int, *, time_limit: float | None = None) -> int:
    """The exact number of placements. Raises `BudgetError` where the tables would be too large."""
    return _counts(board_size(size), whole("stars", stars, 1, 64), Deadline(time_limit)).total


@shows_progress("counting")
def sample_placements(
    size: int,
    stars: int,
    *,
    count: int = 1,
    seed: Seed | None = None,
    time_limit: float | None = None,
) -> Iterator[Solution]:
    """Independent and exactly uniform placements, wherever `count_placements` works."""
    chance, count = Chance(a_seed(seed), "sample"), whole("count", count)
    deadline = Deadline(time_limit)
    counts = _counts(*board(None, size, stars), deadline)
    return (counts.sample(chance, deadline) for _ in range(count))
