"""Generating and proving, beside puzzlekit, queens-generator and the textbook baseline."""

import random
import signal
from contextlib import redirect_stdout

import starbattle as sb
from benchmarks import baseline
from benchmarks.boards import ORIGIN, check, sample
from benchmarks.measure import Timings, heading, one_core, row
from starbattle.support.extras import extra

CAP = 60


def by_puzzlekit(puzzle):
    """Solve a puzzle with puzzlekit, which finds one solution and does not prove it unique."""
    options = {"time_limit_sec": CAP, "num_workers": 1}
    result = extra("puzzlekit", "peers").solve(puzzle.to("grid"), "starbattle", options)
    if not result.is_solved:
        raise TimeoutError
    rows = enumerate(result.sol_grid.matrix)
    return tuple((r, c) for r, line in rows for c, mark in enumerate(line) if mark == "x")


def by_queens_generator(seed):
    def expire(*_):
        raise TimeoutError

    random.seed(seed)
    signal.signal(signal.SIGALRM, expire)
    signal.alarm(CAP)
    try:
        with redirect_stdout(None):
            return extra("speed_stars", "peers").generate_speed_stars_puzzle(grid_size=8).zone_grid
    finally:
        signal.alarm(0)


def generating(seeds, **options):
    ours = Timings()
    for seed in seeds:
        check(ours.add(sb.generate, seed=seed, time_limit=CAP, **options))
    return ours


def proving(puzzles, solver):
    ours, theirs = Timings(), Timings()
    sb.solve(puzzles[0], solver)
    for puzzle in puzzles:
        assert ours.add(sb.solve, puzzle, solver).solutions == (puzzle.solution,)
    for puzzle in puzzles:
        assert theirs.add(by_puzzlekit, puzzle) in (puzzle.solution, None)
    return ours, theirs


def compare(work, peer, ours, theirs):
    row(work, len(ours), ours, f"{peer}: {theirs}", ours.against(theirs))


@one_core()
def run():
    heading("Work", "Runs", "starbattle", "Peer", "Quicker by")
    textbook = baseline.timings(10, 2, range(60), CAP)
    compare("generate hard", "baseline", generating(range(200), preset="hard"), textbook)
    by_model = generating(range(60), size=10, strategy="cpsat")
    compare("generate 10/2, strategy cpsat", "baseline", by_model, textbook)
    by_model = generating(range(20), size=14, strategy="cpsat")
    textbook = baseline.timings(14, 3, range(20), CAP)
    compare("generate 14/3, strategy cpsat", "baseline", by_model, textbook)
    queens = Timings()
    for seed in range(15):
        regions = queens.add(by_queens_generator, seed)
        assert regions is None or sb.solve(sb.Puzzle(regions)).verdict == "unique"
    medium = generating(range(200), preset="medium")
    compare("generate medium", "queens-generator", medium, queens)
    by_puzzlekit(sb.generate("easy", seed=0))
    for size, solver in (10, "backtrack"), (14, "cpsat"), (17, "cpsat"), (21, "cpsat"):
        puzzles = sample(size, 200)
        work = f"prove {ORIGIN} {size}/{puzzles[0].stars}, {solver}"
        compare(work, "puzzlekit", *proving(puzzles, solver))
