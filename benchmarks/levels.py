"""Generating at an exact level, certification included."""

import starbattle as sb
from benchmarks.boards import check
from benchmarks.measure import Timings, heading, one_core, row

ROWS = [(10, 2, 1, 5), (14, 3, 10, 4), (21, 5, 40, 4), (25, 6, 40, 4)]
"""Size, stars, the target in seconds, and the highest level."""


@one_core()
def run():
    heading("Board, 10 seeds", "Target", *(f"Level {level}" for level in range(1, 6)))
    for size, stars, target, highest in ROWS:
        timings = {level: Timings() for level in range(1, highest + 1)}
        for level, ours in timings.items():
            for seed in range(10):
                options = {"size": size, "level": level, "seed": seed, "time_limit": 5 * target}
                check(ours.add(sb.generate, **options), level)
        row(f"{size}/{stars}", f"{target} s", *timings.values(), *[""] * (5 - highest))
