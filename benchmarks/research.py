"""Counting, repairing and certificates."""

import statistics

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


@one_core()
def run():
    heading("Work", "Time", "Result")
    stripes = sb.Puzzle([[line] * 10 for line in range(10)])
    blocks = sb.Puzzle([[r // 2 * 2 + c // 5 for c in range(10)] for r in range(10)])
    assert set(counting("10/2, each row a region", [stripes])) == {146_510}
    counting("10/2, regions of 2 by 5", [blocks])
    counting("20 grown 10/2", [grown(10, 2, seed) for seed in range(20)])
    for size, stars, known in (12, 2, 6_798_881_226), (14, 1, 11_661_506_218):
        timings = Timings()
        assert timings.add(sb.count_placements, size, stars) == known
        row(f"count the placements of {size}/{stars}", timings, f"{known:,}")
    repairing()
    timings = Timings()
    sizes = [len(timings.add(sb.prove, puzzle).drat) / 2**10 for puzzle in sample(14, 10)]
    row(f"certificates of 10 {ORIGIN} 14/3", timings, f"proofs of up to {max(sizes):,.0f} kB")
