"""The boards that are timed, and the checks of what is generated."""

import json
import os
from functools import cache
from pathlib import Path
from statistics import median

import starbattle as sb

CORPUS = os.environ.get("STARBATTLE_CORPUS")
ORIGIN = "published" if CORPUS else "generated"


@cache
def corpus(name):
    """Each puzzle of one file, with its record."""
    lines = Path(CORPUS, f"{name}.jsonl").read_text().splitlines()
    return [(sb.parse(line), json.loads(line)) for line in lines]


def sample(size, most):
    """Pick solved puzzles evenly from the corpus; or, without one, generate some at level 4."""
    if not CORPUS:
        return list(sb.generate_many(size=size, level=4, seed=0, count=min(most, 10)))
    puzzles = [puzzle for puzzle, _ in corpus("graded") + corpus("large") if puzzle.size == size]
    return puzzles[:: max(1, len(puzzles) // most)][:most]


def grown(size, stars, seed):
    return sb.grow(sb.place(size, stars, seed=seed), seed=seed)


def check(puzzle, level=None):
    """Check a generated puzzle, which has passed CP-SAT, with the other solver and the rater."""
    if puzzle is not None:
        assert sb.solve(puzzle, "backtrack").solutions == (puzzle.solution,)
        assert level is None or sb.rate(puzzle).level == level
        if kept := os.environ.get("STARBATTLE_KEEP"):
            with Path(kept).open("a") as file:
                print(puzzle.to("json"), file=file)


def looks(puzzles):
    """The median tell and roundness of some puzzles."""
    shapes = [sb.shape(puzzle) for puzzle in puzzles]
    formats = {"tell": ".1f", "roundness": ".2f"}
    return [
        format(median(getattr(shape, name) for shape in shapes), form) if shapes else ""
        for name, form in formats.items()
    ]
