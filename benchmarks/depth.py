"""Large puzzles as hard as the published ones, made on two cores."""

import starbattle as sb
from benchmarks.boards import check, looks
from benchmarks.measure import Timings, heading, row

REQUESTS = [
    # The size, the stars, the level and the effort.
    (17, 4, None, (9.5, 11)),
    (25, 6, 4, (10.6, None)),
    (40, 9, 4, (10, None)),
    (64, 15, 4, (10, None)),
    (21, 5, 4, (10.6, None)),
]
SEEDS, LIMIT = 5, 600


def run():
    heading("Board", "Level", "Effort", "Time", "Tell", "Dead ends", "Roundness")
    for size, stars, level, effort in REQUESTS:
        asked, timings = {"size": size, "stars": stars, "level": level, "effort": effort}, Timings()
        made = [
            timings.add(sb.generate, **asked, seed=seed, jobs=2, time_limit=LIMIT)
            for seed in range(SEEDS)
        ]
        for puzzle in made:
            check(puzzle)
        row(f"{size}/{stars}", level or "any", effort, timings, *looks(made))
