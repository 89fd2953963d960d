"""How grown boards differ from uniform ones."""

import statistics

import numpy as np

import starbattle as sb
from benchmarks.boards import grown
from benchmarks.measure import heading, row


def run():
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
