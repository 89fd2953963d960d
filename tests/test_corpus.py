"""Published puzzles, whose answers were worked out elsewhere."""

import numpy as np
import pytest

import starbattle as sb

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("solver", ["cpsat", "backtrack"])
@pytest.mark.parametrize("name", ["krazydad", "janko", "queens", "graded", "large"])
def test_verdicts_and_solutions(corpus, name, solver):
    for puzzle, record in corpus(name):
        result = sb.solve(puzzle, solver)
        assert result.verdict == ("unique" if record.get("count", 1) == 1 else "multiple")
        if "solution" in record:
            assert result.solutions == (tuple(sorted(map(tuple, record["solution"]))),)


def test_counts(corpus):
    for puzzle, record in corpus("queens"):
        found = sb.count(puzzle)
        assert (found, found.exact) == (record["count"], True)


def test_levels_of_krazydad(corpus):
    levels = np.array([sb.rate(puzzle).level for puzzle, _ in corpus("krazydad")])
    assert levels.max() <= 4
    assert np.mean(levels <= 3) >= 0.8


def test_levels_and_scores_of_graded_puzzles(corpus):
    rated = [(puzzle.size, record["grade"], sb.rate(puzzle)) for puzzle, record in corpus("graded")]
    assert np.mean([rating.level <= 4 for size, _, rating in rated if size <= 10]) >= 0.99
    large = [(grade, rating) for size, grade, rating in rated if size == 14]
    assert np.mean(["search" in rating.techniques for _, rating in large]) <= 0.05
    hard, medium = ([r.score for grade, r in large if grade == name] for name in ("hard", "medium"))
    assert np.mean(np.greater.outer(hard, medium)) >= 0.9
