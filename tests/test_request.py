"""Options that change the kind of puzzle, and requests that are refused."""

from itertools import combinations

import numpy as np
import pytest
from boards import HEART, assert_unique

import starbattle as sb


def test_different_requests_give_unrelated_answers():
    requests = [{}, *({"level": level} for level in (1, 2, 3, 4)), {"style": "round"}]
    requests += [{"effort": (3, 4)}, {"effort": (3, 5)}, {"min_region": 5}, {"regionless": True}]
    answers = [set(sb.generate(size=10, seed=1, **asked).solution) for asked in requests]
    assert max(len(a & b) for a, b in combinations(answers, 2)) < 16


@pytest.mark.parametrize("options", [{"size": 6}, {"size": 14}, {"size": 10, "level": 2}], ids=str)
def test_no_blocked_cell_can_be_spared(options):
    puzzle = sb.generate(regionless=True, seed=1, **options)
    assert puzzle.regionless
    assert_unique(puzzle)
    for cell in np.argwhere(puzzle.regions < 0):
        opened = puzzle.regions.copy()
        opened[tuple(cell)] = 0
        assert sb.solve(sb.Puzzle(opened, puzzle.stars), "backtrack").verdict == "multiple"
    assert "level" not in options or sb.rate(puzzle).level == 2


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"effort": 8}, "a band, such as"),
        ({"effort": "89"}, "a band, such as"),
        ({"effort": (9, 8)}, "runs upwards"),
        ({"effort": (float("nan"), 8)}, "runs upwards"),
        ({"effort": (5.001, 5.009)}, "two decimals"),
        ({"technique": "luck"}, "technique must be .*finned count"),
        ({"technique": "cover", "level": 3}, "is of level 4"),
        ({"style": "square"}, "round or winding"),
        ({"regionless": "no"}, "True or False"),
        ({"regionless": True, "style": "round"}, "no regions to shape"),
        ({"regionless": True, "level": 3}, "without regions"),
        ({"constraints": 5}, "a function"),
        ({"technique": "own rule"}, "technique must be"),
        ({"template": HEART, "symmetry": "half-turn"}, "overlaps a part of the drawing's image"),
        ({"template": HEART, "size": 14}, "has size 10"),
    ],
)
def test_bad_orders(options, reason):
    with pytest.raises(sb.InputError, match=reason):
        sb.generate(**{"size": 10} | options)


def test_without_regions_a_level_must_be_asked_for():
    options = {"size": 8, "regionless": True, "seed": 153}
    assert sb.rate(sb.generate(**options)).level == 4
    assert sb.rate(sb.generate(**options, level=1)).level == 1


def test_logic_is_the_default_strategy():
    assert (
        sb.generate("easy", strategy="logic", seed=1).recipe == sb.generate("easy", seed=1).recipe
    )
