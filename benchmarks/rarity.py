"""Estimates of the unique share, and samples, on two cores."""

import time

import starbattle as sb
from benchmarks.measure import duration, heading, peak_memory, row

PRECISIONS = {
    **dict.fromkeys([(7, 1), (8, 1), (9, 1), (10, 1), (11, 1), (12, 1), (10, 2)], 0.05),
    **dict.fromkeys([(8, 2), (9, 2)], 0.1),
    **dict.fromkeys([(14, 3), (17, 4), (20, 1)], 0.2),
    (21, 5): 0.5,
}


def run():
    sb.estimate(8, 2, precision=1, seed=0)
    heading("Board", "Precision", "Solvable", "Unique", "Method", "Runs", "Time")
    for (size, stars), precision in PRECISIONS.items():
        started = time.perf_counter()
        found = sb.estimate(size, stars, precision=precision, seed=1, jobs=2)
        figures = found.solvable, found.unique, found.unique.method, found.runs
        row(f"{size}/{stars}", precision, *figures, duration(time.perf_counter() - started))

    heading("100 layouts", "Time")
    for size in 12, 25, 64:
        started = time.perf_counter()
        list(sb.sample_layouts(size, count=100, method="walk", seed=1))
        row(f"any, size {size}", duration(time.perf_counter() - started))
    for size, stars, jobs in (8, 1, 1), (10, 2, 1), (10, 2, 2):
        started = time.perf_counter()
        list(sb.sample_unique(size, stars, count=100, seed=1, jobs=jobs))
        row(f"unique, {size}/{stars}, jobs={jobs}", duration(time.perf_counter() - started))
    print(f"\nThis process took {peak_memory()} MB at most.")
