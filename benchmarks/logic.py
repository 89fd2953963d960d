"""How quick ratings and hints are, and how well the levels and scores fit published puzzles."""

from collections import Counter

import numpy as np
import pandas as pd

import starbattle as sb
from benchmarks.boards import CORPUS, ORIGIN, corpus, sample
from benchmarks.measure import Timings, heading, one_core, row


def hints(puzzles):
    """Every hint on the way from the empty board to the solution."""
    timings = Timings()
    for puzzle in puzzles:
        game = sb.Game(puzzle)
        for _ in range(puzzle.size**2):
            if not game.is_solved:
                game = timings.add(sb.hint, game).apply(game)
        assert game.stars == puzzle.solution
    return timings


def speed():
    heading("Work", "Runs", "starbattle", "Target")
    for size, target in (10, "5 ms"), (14, "100 ms"):
        timings, puzzles = Timings(), sample(size, 200)
        assert all(timings.add(sb.rate, puzzle).level for puzzle in puzzles)
        row(f"rate {ORIGIN} {size}/{puzzles[0].stars}", len(timings), timings, target)
    for size, target in (10, "50 ms"), (14, "50 ms"):
        timings = hints(puzzles := sample(size, 10))
        row(f"hint, {ORIGIN} {size}/{puzzles[0].stars}", len(timings), timings, target)
    timings = hints(sb.generate_many(size=25, level=4, seed=0, count=3))
    row("hint, generated 25/6 of level 4", len(timings), timings, "200 ms")
    if CORPUS:
        timings = hints(sample(25, 1))
        row("hint, published 25/6", len(timings), timings, "200 ms")


def fit():
    rated = pd.DataFrame(
        {
            "file": name,
            "size": puzzle.size,
            "grade": record.get("grade"),
            "work": record.get("work"),
        }
        | sb.rate(puzzle).to_record()
        for name in ("krazydad", "graded", "large")
        for puzzle, record in corpus(name)
    )
    heading("Published puzzles", *(f"Level {level}" for level in range(1, 6)))
    for (name, size), group in rated.groupby(["file", "size"], sort=False):
        levels = Counter(group.level)
        row(f"{name}, size {size}", *(levels[level] for level in range(1, 6)))
    heading("Agreement", "score", "effort")
    for size in 8, 10, 14:
        hard, medium = (
            rated[(rated["size"] == size) & (rated.grade == g)] for g in ("hard", "medium")
        )
        signs = (
            np.sign(np.subtract.outer(hard[by].values, medium[by].values))
            for by in ("score", "effort")
        )
        row(
            f"AUC, hard above medium, size {size}",
            *(f"{(sign.mean() + 1) / 2:.2f}" for sign in signs),
        )
    ranks = rated.loc[rated.file == "krazydad", ["work", "score", "effort"]].rank().corr().work
    row("Rank correlation with Krazydad's work", f"{ranks.score:.2f}", f"{ranks.effort:.2f}")


@one_core()
def run():
    speed()
    if CORPUS:
        fit()
