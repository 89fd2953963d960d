"""Generating at an exact level, certification included."""

import starbattle as sb
from benchmarks.boards import check
from benchmarks.measure import Timings, heading, one_core, row

ROWS = [(10, 2, 5), (14, 3, 4), (21, 5, 4), (25, 6, 4)]
"""Size, stars, and the highest level."""


@one_core()
def run():
    heading("Board, 10 seeds", *(f"Level {level}" for level in range(1, 6)))
    for size, stars, highest in ROWS:
        timings = {level: Timings() for level in range(1, highest + 1)}
        for level, ours in timings.items():
            for seed in range(10):
                options = {"size": size, "level": level, "seed": seed, "time_limit": 200}
                check(ours.add(sb.generate, **options), level)
        row(f"{size}/{stars}", *timings.values(), *[""] * (5 - highest))
