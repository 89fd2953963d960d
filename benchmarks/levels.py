"""Generating at an exact level, certification included."""

from benchmarks.boards import generated
from benchmarks.measure import heading, one_core, row

ROWS = [(10, 2, 5), (14, 3, 4), (21, 5, 4), (25, 6, 4)]
"""Size, stars, and the highest level."""


@one_core()
def run():
    heading("Board, 10 seeds", *(f"Level {level}" for level in range(1, 6)))
    for size, stars, highest in ROWS:
        levels = range(1, highest + 1)
        timings = [generated(range(10), 200, size=size, level=level)[0] for level in levels]
        row(f"{size}/{stars}", *timings, *[""] * (5 - highest))
