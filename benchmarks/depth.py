"""Large puzzles as hard as the published ones, made on two cores."""

from benchmarks.boards import generated, looks
from benchmarks.measure import heading, row

REQUESTS = [
    # The size, the stars, the level and the effort.
    (17, 4, None, (9.5, 11)),
    (25, 6, 4, (10.6, None)),
    (40, 9, 4, (10, None)),
    (64, 15, 4, (10, None)),
    (21, 5, 4, (10.6, None)),
]
SEEDS, LIMIT = range(100, 105), 600
"""The generator was tuned on other seeds."""


def run():
    heading("Board", "Level", "Effort", "Time", "Tell", "Dead ends", "Roundness")
    for size, stars, level, effort in REQUESTS:
        asked = {"size": size, "stars": stars, "level": level, "effort": effort}
        timings, made = generated(SEEDS, LIMIT, **asked, jobs=2)
        row(f"{size}/{stars}", level or "any", effort, timings, *looks(made))
