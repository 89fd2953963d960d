"""A second opinion on the large counts of placements, by a method that uses none of the library.

It fills the board row by row, and keeps a random few of the ways to do so. Each is kept with a
known chance and weighted by one over that, so the last weight is an unbiased estimate of the count.
"""

import statistics
import time
from itertools import combinations
from math import comb

import numpy as np

from benchmarks.measure import duration, heading, row

BOARDS = (16, 2), (15, 3), (17, 4), (17, 2), (18, 2), (16, 3), (18, 4), (21, 5)
"""The first three counts are published, and so check this method."""
KEPT, RUNS, STUDENT = 100_000, 20, 2.093
BITS = 3
"""What each column still needs is a digit of this many bits."""


def strip_ways(rows, left, right, barred):
    """The ways to put stars in two adjacent columns, if the first row's `barred` bits get none."""
    if min(left, right) < 0:
        return 0
    if not barred or not rows:
        return comb(max(rows - left - right + 1, 0), left + right) * comb(left + right, left)
    later = max(rows - 2, 0)
    starting_left = 0 if barred & 1 else strip_ways(later, left - 1, right, 0)
    starting_right = 0 if barred & 2 else strip_ways(later, left, right - 1, 0)
    return strip_ways(rows - 1, left, right, 0) + starting_left + starting_right


def promise(needs, barred, size, rows):
    """Guess how many ways there are to go on, from each two adjacent columns by themselves.

    The guess only decides what is kept. It is 0 only if some two columns cannot be finished.
    """
    ways = np.vectorize(strip_ways)(rows, *np.indices((8, 8, 4))).astype(float)
    alone = ways[:, 0, 2:]
    onward = ways / np.maximum(alone[:, None, [0, 1, 0, 1]], 1)
    guess = alone[needs & 7, barred & 1]
    for column in range(size - 1):
        pair = needs >> BITS * column
        guess *= onward[pair & 7, pair >> BITS & 7, barred >> column & 3]
    return guess


def thinned(importance, kept, random):
    """Choose about `kept` places, and return them with the chance that each had."""
    if len(importance) <= kept:
        return np.arange(len(importance)), 1
    is_certain = np.zeros(len(importance), bool)
    for _ in range(4):  # What the certain ones leave is shared out among the others.
        scale = (kept - is_certain.sum()) / importance[~is_certain].sum()
        is_certain = importance * scale > 1
    chances = np.minimum(importance * scale, 1)
    passed = np.floor(chances.cumsum() + random.random())
    chosen = np.flatnonzero(np.diff(passed, prepend=0))
    return chosen, chances[chosen]


def estimate(size, stars, kept, seed):
    random, columns = np.random.default_rng(seed), range(size)
    patterns = [
        (sum(1 << at for at in chosen), sum(1 << BITS * at for at in chosen))
        for chosen in combinations(columns, stars)
        if all(np.diff(chosen) > 1)
    ]
    needs = np.array([sum(stars << BITS * at for at in columns)])
    near, weights = np.zeros(1, np.int64), np.ones(1)
    for rows_left in reversed(range(size)):
        full = sum(((needs >> BITS * at & 7) == 0) << at for at in columns)
        barred, grown = full | near, []
        for mask, digits in patterns:
            fits = np.flatnonzero(barred & mask == 0)
            left, merged = np.unique(needs[fits] - digits, return_inverse=True)
            beside = np.full(len(left), mask | mask << 1 | mask >> 1)
            grown.append((left, beside, np.bincount(merged, weights[fits])))
        needs, near, weights = map(np.concatenate, zip(*grown, strict=True))
        importance = weights * promise(needs, near, size, rows_left)
        alive = np.flatnonzero(importance)
        chosen, chances = thinned(importance[alive], kept, random)
        chosen = alive[chosen]
        needs, near, weights = needs[chosen], near[chosen], weights[chosen] / chances
    return weights.sum()


def run():
    heading("Board", "Estimate", "95% interval", "Time")
    for size, stars in BOARDS:
        started = time.perf_counter()
        runs = [estimate(size, stars, KEPT, seed) for seed in range(RUNS)]
        mean = statistics.mean(runs)
        reach = STUDENT * statistics.stdev(runs) / RUNS**0.5 / mean
        seconds = duration(time.perf_counter() - started)
        row(f"{size}/{stars}", f"{mean:.4e}", f"± {reach:.2%}", seconds)
