"""Levels and efforts."""

import pytest
from boards import UNIQUE, UNSOLVABLE, named, stripes, turned

import starbattle as sb
from starbattle.explaining.path import Path
from starbattle.explaining.techniques import RATER
from starbattle.propagation.masks import MaskPosition
from starbattle.support.limits import Deadline


@pytest.mark.parametrize("level", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("seed", range(2))
def test_a_level_solves_and_the_one_below_is_stuck(level, seed):
    puzzle = sb.generate(size=10, level=level, seed=seed)
    levels = (RATER.techniques(2).up_to(own) for own in (1, 2, 3, 4))
    solved = [
        not Path(MaskPosition(puzzle.regions, 2), each, Deadline()).finish() for each in levels
    ]
    assert solved == [own >= level for own in (1, 2, 3, 4)]
    rating, explanation = sb.rate(puzzle), sb.explain(puzzle)
    assert rating.level == level == max(step.level for step in explanation.steps)
    assert explanation.game.stars == puzzle.solution
    assert all(sb.rate(other) == rating for other, _ in turned(puzzle))


@pytest.mark.parametrize("seed", range(3))
def test_ratings_of_larger_boards_ignore_orientation(seed):
    puzzle = sb.generate(size=14, strategy="backtrack", seed=seed)
    assert len({repr(sb.rate(other)) for other, _ in turned(puzzle)}) == 1


def test_only_unique_puzzles_are_rated():
    for puzzle, verdict in (UNSOLVABLE, "unsolvable"), (stripes(6, 1), "multiple"):
        rating = sb.rate(puzzle)
        assert (rating.verdict, rating.level, rating.score) == (verdict, None, None)
    assert sb.rate(UNIQUE).techniques


def test_a_stored_solution_changes_nothing():
    puzzle = sb.generate("hard", seed=5)
    assert sb.explain(puzzle) == sb.explain(sb.Puzzle(puzzle.regions))


@pytest.mark.parametrize("seed", range(20))
def test_the_presets_keep_their_levels_and_score_is_effort(seed):
    rating = sb.rate(sb.generate("hard", seed=seed))
    assert (rating.level, rating.score, rating.rater) == (4, rating.effort, 3)


def test_one_hard_step_ranks_far_below_a_puzzle_that_is_hard_throughout():
    one, many = sb.rate(named("one hard step")), sb.rate(named("hard throughout"))
    assert one.techniques["cover"] <= 3 < 10 <= many.techniques["cover"]
    assert one.effort + 2 < many.effort
