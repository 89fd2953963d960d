"""What is proved hopeless is refused before any search, and nothing else is."""

import pytest

import starbattle as sb
from starbattle.explaining.techniques import RATER
from starbattle.generation.request import GENERATOR

pytestmark = pytest.mark.filterwarnings("ignore::starbattle.UnchartedWarning")

FREE = ["......."] * 6
HOPELESS = [
    ({"size": 7, "min_region": 7}, "census"),
    ({"size": 7, "max_region": 7, "symmetry": "half-turn"}, "census"),
    ({"size": 7, "template": ["AAAAAAA", *FREE], "min_region": 7}, "census"),
    ({"preset": "medium", "effort": (50, None)}, "above 13.09"),
    ({"size": 10, "effort": (13.73, 20)}, "above 13.72"),
    ({"size": 10, "effort": (6, None), "level": 1}, "above 5.12"),
    ({"size": 64, "stars": 8, "effort": (20, None)}, "above 19.06"),
    ({"size": 10, "technique": "tiling", "level": 3}, "tiling is of level 4"),
    ({"size": 10, "effort": (None, 0.99)}, "below 1"),
    ({"size": 10, "effort": (0, 0.05), "regionless": True}, "below 0.06"),
]


@pytest.mark.parametrize(("options", "reason"), HOPELESS)
def test_a_hopeless_request_is_refused_before_it_starts(options, reason):
    for call in (
        lambda: sb.generate(**options, time_limit=0),
        lambda: sb.generate_many(**options, count=2),
        lambda: sb.regenerate({"generator": GENERATOR, "seed": 1} | options),
    ):
        with pytest.raises(sb.ImpossibleError, match=reason):
            call()


@pytest.mark.parametrize(
    "options",
    [
        {"size": 7, "min_region": 6, "max_region": 8},
        {"size": 7, "min_region": 7, "constraints": lambda model, cells: None},
        {"template": ["#......", *FREE], "max_region": 7},
        {"template": ["AAAAAA.", *FREE], "min_region": 7},
        {"size": 10, "effort": (13.72, None)},
        {"size": 10, "effort": (0, 1)},
        {"size": 8, "effort": (0, 0.9), "regionless": True},
    ],
)
def test_what_no_proof_covers_is_tried(options):
    with pytest.raises(sb.TimeLimitError):
        sb.generate(**options, seed=1, time_limit=0)


def test_equal_regions_of_size_7_can_be_grown_but_not_made_unique():
    board = sb.grow(sb.place(7, 1, seed=1), seed=1, min_region=7)
    with pytest.raises(sb.ImpossibleError, match="census"):
        sb.reshape(board, max_region=7)


@pytest.mark.parametrize(
    "options",
    [
        *({"size": size, "level": level} for size in (5, 10) for level in (1, 2, 3, 4)),
        {"size": 4, "min_region": 1, "max_region": 13},
        {"size": 4, "regionless": True},
        {"size": 10, "regionless": True},
    ],
)
def test_ratings_keep_within_the_bounds(options):
    for seed in range(5):
        puzzle = sb.generate(**options, seed=seed)
        rating, cells = sb.rate(puzzle), int((puzzle.regions >= 0).sum())
        least, most = RATER.effort_bounds(puzzle.size**2, puzzle.stars, rating.level, cells, cells)
        assert least <= rating.effort <= most
