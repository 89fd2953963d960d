"""Large grids with the default options, certification included."""

import resource
import sys

import starbattle as sb
from benchmarks import baseline
from benchmarks.boards import check
from benchmarks.measure import Timings, heading, one_core, row

ROWS = [
    # The boards, how many seeds, the target and the figure to reach for, in seconds.
    ([(14, 3), (17, 4)], 20, 0.3, 0.1),
    ([(21, 5), (25, 6)], 20, 1, 0.3),
    ([(33, 8)], 10, 3, 1),
    ([(41, 10), (49, 12)], 10, 20, 5),
    ([(61, 15), (64, 15)], 3, 600, 60),
    ([(15, 1), (14, 2), (20, 2), (20, 4), (25, 1)], 10, 5, 1),
    ([(30, 1), (30, 5)], 10, 60, 10),
    ([(50, 1), (40, 5)], 3, None, 60),
]
WITH_BASELINE = {(14, 3), (17, 4), (21, 5), (25, 6), (15, 1), (14, 2)}
BASELINE_CAP = 20


@one_core()
def run():
    heading(
        "Board", "Seeds", "starbattle", "Target", "Reach for", "Baseline, 5 seeds", "Quicker by"
    )
    for boards, seeds, target, reach in ROWS:
        for size, stars in boards:
            ours, beside = Timings(), ("", "")
            for seed in range(seeds):
                check(ours.add(sb.generate, size=size, stars=stars, seed=seed, time_limit=600))
            if (size, stars) in WITH_BASELINE:
                theirs = baseline.timings(size, stars, range(5), BASELINE_CAP)
                beside = theirs, ours.against(theirs)
            row(f"{size}/{stars}", seeds, ours, f"{target} s" * bool(target), f"{reach} s", *beside)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // unit} MB")
