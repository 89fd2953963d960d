"""How long generating one puzzle takes, for each size and number of stars. This is a long run."""

from benchmarks.boards import generated
from benchmarks.measure import duration, heading, one_core, peak_memory, row

SIZES = 8, 12, 16, 20, 25, 30, 36, 42, 50, 57, 64
STARS = 1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 15, 16
SEEDS, LIMIT = 3, 300


def timed(size, stars):
    return generated(range(SEEDS), LIMIT, size=size, stars=stars)[0]


@one_core()
def run():
    heading("K \\ N", *SIZES)
    timings = {}
    for stars in STARS:
        timings |= {(size, stars): timed(size, stars) for size in SIZES if size >= 4 * stars}
        cells = (timings.get((size, stars)) for size in SIZES)
        row(stars, *(duration(cell.median) if cell else "" for cell in cells))
    slowest = max(timings, key=lambda board: timings[board].p95)
    print(f"\nThe slowest run is at {slowest}: {timings[slowest]}.")
    print(f"\nPeak memory: {peak_memory()} MB")
