"""The largest puzzles: which need tallies, and how long their ratings and explanations take."""

from collections import Counter

import starbattle as sb
from benchmarks.boards import CORPUS, corpus
from benchmarks.measure import Timings, heading, one_core, row


def kind(rating):
    if rating.level < 5 and "tallies" in rating.techniques:
        return "level 4, with tallies"
    return "level 5" if rating.level == 5 else "levels 1 to 4, without tallies"


def published():
    groups = {}
    for puzzle, _ in corpus("large"):
        groups.setdefault(kind(sb.rate(puzzle)), []).append(puzzle)
    heading("Published, 17/4 to 25/6", "Puzzles", "rate", "explain", "Lines", "Hint with tallies")
    for name, puzzles in sorted(groups.items()):
        rating, explaining, hinting, lines, found = Timings(), Timings(), Timings(), [], 0
        for puzzle in puzzles:
            level, explanation = (
                rating.add(sb.rate, puzzle).level,
                explaining.add(sb.explain, puzzle),
            )
            assert explanation.game.is_solved
            assert max(step.level for step in explanation.steps) == level
            lines.append(sum(map(bool, str(explanation).splitlines())))
            for step in [step for step in explanation.steps if step.technique == "tallies"][::4]:
                found += hinting.add(sb.hint, step.game).level == 4
        hints = f"{hinting}; {found} of {len(hinting)} within the budget" if hinting else ""
        row(name, len(puzzles), rating, explaining, f"{min(lines):,} to {max(lines):,}", hints)


def generated():
    """Rivals and even regions make hard puzzles. No limit on tallies was fitted to these."""
    heading("Generated", "Puzzles", "Their ratings")
    for size, count in (17, 100), (21, 10):
        limits = {"min_region": size - 4, "max_region": size + 4}
        puzzles = sb.generate_many(size=size, strategy="backtrack", seed=1, count=count, **limits)
        kinds = Counter(kind(sb.rate(puzzle)) for puzzle in puzzles)
        row(size, count, "; ".join(f"{name}: {n}" for name, n in sorted(kinds.items())))


@one_core()
def run():
    if CORPUS:
        published()
    generated()
