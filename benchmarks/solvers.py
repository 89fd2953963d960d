"""The two solvers side by side, in CPU time, on the same boards."""

import time

import starbattle as sb
from benchmarks.boards import ORIGIN, grown, sample
from benchmarks.measure import Timings, heading, row

CAP = 10


def compare(name, boards):
    timings = {"backtrack": Timings(), "cpsat": Timings()}
    for board in boards:
        verdicts = set()
        for solver, seconds in timings.items():
            started = time.process_time()
            verdicts.add(verdict := sb.solve(board, solver, time_limit=CAP).verdict)
            seconds.append(time.process_time() - started)
            seconds.timeouts += verdict == "unknown"
        assert len(verdicts - {"unknown"}) <= 1
    wins = sum(ours < theirs for ours, theirs in zip(*timings.values(), strict=True))
    row(name, len(boards), *timings.values(), wins)


def run():
    heading("Boards", "Runs", "`backtrack`", "`cpsat`", "Backtracking won")
    sb.solve(grown(6, 1, 0), "backtrack")
    for size in 8, 10, 14, 17, 21, 25:
        puzzles = sample(size, 100)
        compare(f"{ORIGIN} {size}/{puzzles[0].stars}", puzzles)
    for size, stars in (30, 5), (42, 3), (50, 8):
        puzzles = list(sb.generate_many(size=size, stars=stars, seed=0, count=5))
        compare(f"generated {size}/{stars}", puzzles)
    for size, stars in (14, 3), (21, 5), (20, 2), (30, 1), (30, 5), (36, 8), (42, 6):
        compare(f"grown {size}/{stars}", [grown(size, stars, seed) for seed in range(5)])
