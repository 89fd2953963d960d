"""How well the levels and efforts fit published puzzles."""

from collections import Counter

import numpy as np
import pandas as pd

import starbattle as sb
from benchmarks.boards import corpus
from benchmarks.measure import heading, row


def run():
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
        if puzzle.size < 21
    )
    heading("Published puzzles", *(f"Level {level}" for level in range(1, 6)), "Effort")
    for (name, size, grade), group in rated.fillna({"grade": ""}).groupby(
        ["file", "size", "grade"]
    ):
        levels, quartiles = Counter(group.level), group.effort.quantile([0.25, 0.75])
        band = " to ".join(f"{effort:.1f}" for effort in quartiles)
        row(f"{name}, size {size} {grade}", *(levels[level] for level in range(1, 6)), band)
    # The efforts of the techniques were chosen on the other half.
    unseen = rated[rated.groupby(["file", "size"]).cumcount() % 2 == 1]
    heading("Agreement", "effort")
    for size in 8, 10, 14:
        hard, medium = (
            unseen.effort[(unseen["size"] == size) & (unseen.grade == grade)].values
            for grade in ("hard", "medium")
        )
        wins = np.sign(np.subtract.outer(hard, medium)).mean()
        row(f"AUC, hard above medium, size {size}", f"{(wins + 1) / 2:.2f}")
    ranks = unseen.loc[unseen.file == "krazydad", ["work", "effort"]].rank().corr().work
    row("Rank correlation with Krazydad's work", f"{ranks.effort:.2f}")
