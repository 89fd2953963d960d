"""The map: how long one puzzle takes, for each size and number of stars. It takes a while."""

import starbattle as sb
from benchmarks.measure import Timings, duration, heading, one_core, row

SIZES = 8, 12, 16, 20, 25, 30, 36, 42, 50, 57, 64
STARS = 1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 15, 16
LIMIT = 60


def cells(stars):
    """Seed 0 at each size."""
    for size in SIZES:
        if size < 4 * stars:
            yield ""
            continue
        timings = Timings()
        made = timings.add(sb.generate, size=size, stars=stars, seed=0, time_limit=LIMIT)
        yield duration(timings[0]) if made else "✗"


@one_core()
def run():
    heading("K \\ N", *SIZES)
    for stars in STARS:
        row(stars, *cells(stars))
