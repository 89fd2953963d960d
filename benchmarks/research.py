"""Counting, sampling, minima, repairs and certificates."""

import statistics
from functools import partial

import starbattle as sb
from benchmarks.boards import ORIGIN, grown, sample
from benchmarks.measure import Timings, heading, one_core, row


def counting(name, boards):
    timings = Timings()
    counts = [timings.add(sb.count, board) for board in boards for _ in range(3)]
    assert all(count.exact for count in counts)
    found = f"median {statistics.median(counts):,.0f} solutions"
    row(f"count {name}", timings, f"{found}; {sum(counts) / sum(timings):,.0f} a second")
    return counts


def repairing():
    timings, moved = Timings(), []
    for seed in range(100):
        if repair := timings.add(sb.repair, grown(10, 2, seed), seed=seed, time_limit=10):
            assert sb.solve(repair.puzzle, "backtrack").verdict == "unique"
            moved.append(len(repair.moved))
    quick = sum(seconds <= 1 for seconds in timings)
    cells = f"median {statistics.median(moved):g} cells moved, at most {max(moved)}"
    row("repair 100 grown 10/2", timings, f"{quick} within a second; {cells}")


def proving(name, study, boards):
    timings = Timings()
    found = [timings.add(study, board, time_limit=60) for board in boards]
    proved = sum(each is None or each.exact for each in found) - timings.timeouts
    row(name, timings, f"{proved} proved")


@one_core()
def run():
    heading("Work", "Time", "Result")
    stripes = sb.Puzzle([[line] * 10 for line in range(10)])
    blocks = sb.Puzzle([[r // 2 * 2 + c // 5 for c in range(10)] for r in range(10)])
    assert set(counting("10/2, each row a region", [stripes])) == {146_510}
    counting("10/2, regions of 2 by 5", [blocks])
    counting("20 grown 10/2", [grown(10, 2, seed) for seed in range(20)])
    boards = [grown(10, 2, seed) for seed in range(50)]
    proving("nearest rival of 50 grown 10/2", sb.nearest_rival, boards)
    proving("fewest givens of 50 grown 10/2", sb.fewest_givens, boards)
    fewest = partial(sb.essential_regions, fewest=True)
    proving(f"fewest regions of 10 {ORIGIN} 10/2", fewest, sample(10, 10))
    fewest = partial(sb.repair, fewest=True, seed=0)
    proving("fewest moves of 50 grown 7/1", fewest, [grown(7, 1, seed) for seed in range(50)])
    repairing()
    timings = Timings()
    sizes = [len(timings.add(sb.prove, puzzle).drat) / 2**10 for puzzle in sample(14, 10)]
    row(f"certificates of 10 {ORIGIN} 14/3", timings, f"proofs of up to {max(sizes):,.0f} kB")
