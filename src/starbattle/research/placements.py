"""Placements: K stars in every row and column, none touching, with no regions."""

from collections.abc import Iterator

import numpy as np

from starbattle.arguments import board_size, whole
from starbattle.generation.chance import Chance
from starbattle.generation.request import Seed, a_seed, board
from starbattle.limits import Deadline
from starbattle.research.rows import RowCounts
from starbattle.vocabulary import Solution


def _counts(size: int, stars: int, time_limit: float | None) -> RowCounts:
    return RowCounts(np.zeros((size, size), int), stars, None, Deadline(time_limit))


def count_placements(size: int, stars: int, *, time_limit: float | None = None) -> int:
    """The exact number of placements. Raises `BudgetError` where the tables would be too large."""
    return _counts(board_size(size), whole("stars", stars, 1, 64), time_limit).total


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
    counts = _counts(*board(None, size, stars), time_limit)
    return (counts.sample(chance) for _ in range(count))
