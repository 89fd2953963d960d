"""Counting and sampling placements of stars."""

from collections import Counter

import numpy as np
import pytest
from boards import (
    DATA,
    placements,
    stripes,
)

import starbattle as sb
from starbattle.research.two_stars import count_by_differences
from starbattle.solvers.rows import RowCounts
from starbattle.support.limits import Deadline

KNOWN = [
    tuple(map(int, line.split(",")))
    for line in (DATA / "placements.csv").read_text().splitlines()
    if line[0].isdigit()
]


@pytest.mark.parametrize(("size", "stars", "known"), KNOWN)
def test_counts_of_placements(size, stars, known):
    assert sb.count_placements(size, stars) == known


def test_a_count_beyond_the_tables_is_refused():
    with pytest.raises(sb.BudgetError, match="beyond"):
        sb.count_placements(25, 6)


@pytest.mark.parametrize(
    ("size", "stars", "is_dealt"), [(6, 1, False), (6, 1, True), (9, 2, False)]
)
def test_samples_are_uniform(size, stars, is_dealt, monkeypatch):
    if is_dealt:
        monkeypatch.setattr("starbattle.research.placements._TABLES_UP_TO", {stars: 0})
    every = placements(size, stars)
    seen = Counter(sb.sample_placements(size, stars, count=20 * len(every), seed=1))
    assert set(seen) == set(every)
    chi_squared, freedom = sum((times - 20) ** 2 / 20 for times in seen.values()), len(every) - 1
    assert abs(chi_squared - freedom) < 3 * (2 * freedom) ** 0.5


@pytest.mark.parametrize("size", [8, 9, 10, 11])
def test_finite_differences_count_as_the_tables_do(size):
    assert count_by_differences(size, Deadline()) == sb.count_placements(size, 2)


def test_counts_beyond_floating_point_are_exact():
    tables = RowCounts(np.zeros((20, 20), int), 1, None, 10**8, Deadline())
    assert tables.total() == sb.count_placements(20, 1) > 2**53


@pytest.mark.parametrize(
    ("size", "stars", "count"),
    [(40, 1, 2), (65, 1, 200), (256, 1, 50), (16, 2, 2), (65, 2, 20), (100, 2, 2), (14, 3, 2)],
)
def test_large_samples_are_placements(size, stars, count):
    samples = set(sb.sample_placements(size, stars, count=count, seed=1))
    assert len(samples) == count
    empty = sb.Game(stripes(size, stars))
    assert all(empty.mark(sample, "*").is_solved for sample in samples)
