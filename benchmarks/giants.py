"""The map past size 64. Two puzzles are made at a time, each on one core."""

from concurrent.futures import ProcessPoolExecutor
from itertools import islice

import starbattle as sb
from benchmarks.boards import check, looks
from benchmarks.measure import Timings, heading, peak_memory, row

BOARDS = [
    # The size, the numbers of stars, and how many seeds.
    (256, [50], 3),
    (256, [1, 2, 12, 25, 63, 64], 1),
    (253, [63], 2),
    (129, [32], 3),
    (128, [1, 12, 31], 3),
    (102, [25], 3),
    (101, [25], 5),
    (100, [20], 3),
]
LIMIT = 1200


def measure(size, stars, seed):
    """Run in a fresh process, so that the peak memory is this puzzle's."""
    sb.generate(size=68, stars=17, seed=0)
    timings = Timings()
    puzzle = timings.add(sb.generate, size=size, stars=stars, seed=seed, time_limit=LIMIT)
    memory = peak_memory()
    check(puzzle)
    return timings[0], memory, puzzle


def run():
    boards = [(size, each, seeds) for size, stars, seeds in BOARDS for each in stars]
    runs = [(size, stars, seed) for size, stars, seeds in boards for seed in range(seeds)]
    heading("Board", "Seeds", "Time", "Peak memory", "Tell", "Dead ends", "Roundness")
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        results = pool.map(measure, *zip(*runs, strict=True))
        for size, stars, seeds in boards:
            seconds, memory, made = zip(*islice(results, seeds), strict=True)
            row(f"{size}/{stars}", seeds, Timings(seconds), f"{max(memory):,} MB", *looks(made))
