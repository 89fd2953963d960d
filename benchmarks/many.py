"""Many boards: their verdicts, and data sets of them."""

import random
import statistics
import time

import numpy as np

import starbattle as sb
from benchmarks.boards import ORIGIN, grown, sample
from benchmarks.measure import duration, heading, one_core, peak_memory, row


def timed(name, call, describe):
    started = time.perf_counter()
    result = call()
    seconds = time.perf_counter() - started
    row(name, duration(seconds), describe(result, seconds))
    return result


def rate(result, seconds):
    return f"{len(result) / seconds:,.0f} a second"


def verdicts(name, boards):
    sb.count_many(boards[:9]), sb.count(boards[0])
    counts = timed(f"count_many, {name}", lambda: sb.count_many(boards, limit=2), rate)
    assert counts.tolist() == timed(
        f"count, {name}", lambda: [sb.count(it, 2) for it in boards], rate
    )


def replies(rows):
    """Replies of 2,000 words, made of the traces. Every other one lacks a star."""
    words, chance = " ".join(rows.trace[::50]).replace("Answer:", "So").split(" "), random.Random(1)
    for at, answer in enumerate(rows.answer):
        start = chance.randrange(len(words) - 3000)
        thoughts = " ".join(filter(None, words[start : start + 3000])).split(" ")[:2000]
        yield f"{' '.join(thoughts)}\nAnswer: {answer.rpartition(', ')[0] if at % 2 else answer}"


def bias():
    heading("8/1 boards", "Number", "Unique", "Median solutions", "Median roundness")
    uniform = sb.sample_layouts(8, count=20_000, method="walk", min_region=2, seed=1)
    for name, boards in (
        ("grown", [grown(8, 1, seed) for seed in range(3000)]),
        ("solvable uniform", list(uniform)),
    ):
        counts = sb.count_many(boards)
        roundness = statistics.median(
            sb.shape(boards[at]).roundness for at in np.flatnonzero(counts)
        )
        counts = counts[counts > 0]
        row(name, len(counts), f"{(counts == 1).mean():.1%}", np.median(counts), roundness)


def run():
    heading("Work", "Time", "Result")
    with one_core():
        verdicts("100,000 uniform 7/1", list(sb.sample_layouts(7, count=100_000, seed=1)))
        verdicts(f"200 {ORIGIN} 10/2, ten times", sample(10, 200) * 10)
    timed(
        "a million uniform 7/1 layouts with verdicts, two cores",
        lambda: sb.count_many(sb.sample_layouts(7, count=10**6, seed=1), limit=2, jobs=2),
        lambda counts, _: f"{(counts == 1).sum():,} unique; {peak_memory()} MB",
    )
    boards = (6, 1), (7, 1), (8, 1), (9, 1), (10, 2)
    made = (sb.generate_many(size=n, stars=k, count=2000, seed=1, jobs=2) for n, k in boards)
    puzzles = timed(
        "generate 10,000, 6/1 to 10/2, two cores",
        lambda: [it for some in made for it in some],
        rate,
    )
    rows = timed(
        "their data set with traces, two cores",
        lambda: sb.dataset(puzzles, traces=True, jobs=2),
        rate,
    )
    pairs = list(zip(puzzles, replies(rows), strict=True))
    grades = timed(
        "grade 10,000 replies of 2,000 words", lambda: [sb.grade(*it) for it in pairs], rate
    )
    assert [grade.correct for grade in grades] == [True, False] * 5000
    bias()
