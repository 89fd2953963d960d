"""Large grids with the default options, certification included."""

from benchmarks import baseline
from benchmarks.boards import generated, looks
from benchmarks.measure import heading, one_core, peak_memory, row

ROWS = [
    # The boards, and how many seeds.
    ([(17, 4), (21, 5), (25, 6)], 20),
    ([(33, 8), (45, 11), (61, 15)], 10),
    ([(14, 3), (22, 5), (42, 10), (62, 15)], 10),
    ([(40, 9), (64, 15), (40, 8), (64, 10), (50, 5)], 5),
    ([(14, 2), (20, 4), (30, 5), (20, 2), (15, 1), (30, 1), (50, 1)], 10),
]
WITH_BASELINE = {(14, 3), (17, 4), (21, 5), (25, 6), (15, 1), (14, 2)}
BASELINE_CAP = 20


@one_core()
def run():
    heading("Board", "Seeds", "starbattle", "Tell", "Roundness", "Baseline, 5 seeds", "Quicker by")
    for boards, seeds in ROWS:
        for size, stars in boards:
            ours, made = generated(range(seeds), 600, size=size, stars=stars)
            beside = "", ""
            if (size, stars) in WITH_BASELINE:
                theirs = baseline.timings(size, stars, range(5), BASELINE_CAP)
                beside = theirs, ours.against(theirs)
            row(f"{size}/{stars}", seeds, ours, *looks(made)[::2], *beside)
    print(f"\nPeak memory: {peak_memory()} MB")
