"""Large puzzles as hard as the published ones."""

from benchmarks.boards import generated, looks
from benchmarks.measure import heading, row

REQUESTS = [
    # The size, the stars, the level, the effort, and how many seeds.
    (33, 8, 5, None, 3),
    (42, 10, 5, None, 3),
    (17, 4, None, (9.5, 11), 5),
    (21, 5, 4, (10.6, None), 5),
    (25, 6, 4, (10.6, None), 5),
    (40, 9, 4, (10, None), 3),
    (49, 12, 4, (10, None), 3),
    (64, 15, 4, (10, None), 3),
    (101, 25, 4, (10, None), 3),
]
FIRST_SEED, LIMIT = 100, 600
"""The generator was tuned on other seeds."""


def run():
    heading("Board", "Level", "Effort", "Seeds", "Time", "Tell", "Dead ends", "Roundness")
    for size, stars, level, effort, seeds in REQUESTS:
        asked = {"size": size, "stars": stars, "level": level, "effort": effort}
        timings, made = generated(range(FIRST_SEED, FIRST_SEED + seeds), LIMIT, **asked)
        row(f"{size}/{stars}", level or "any", effort or "any", seeds, timings, *looks(made))
