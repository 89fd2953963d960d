"""The look of the regions."""

import pytest
from boards import TWO_WAYS, assert_unique, pieces

import starbattle as sb

pytestmark = pytest.mark.filterwarnings("ignore::starbattle.UnchartedWarning")


@pytest.mark.parametrize("size", [8, 10, 17, 25])
def test_styles(size):
    plain, even, winding = (
        sb.generate(size=size, style=style, seed=1) for style in (None, "round", "winding")
    )
    assert sb.shape(even).roundness > 0.78 > 0.7 > sb.shape(winding).roundness
    assert sb.shape(winding).border > max(sb.shape(plain).border, sb.shape(even).border)
    assert all(abs(cells - size) <= size // 4 + 1 for cells in sb.shape(even).sizes)


def test_shape():
    assert sb.shape(TWO_WAYS) == sb.Shape((4, 4, 4, 4), 8, 1.0)
    assert sb.shape(sb.Puzzle(["AAAA", "BBB#", "CCCC", "DDDD"], 1)) == sb.Shape(
        (4, 3, 4, 4), 10, 0.842
    )


@pytest.mark.parametrize(
    "options",
    [
        {"size": 5, "min_region": 5},
        {"size": 9, "stars": 2, "max_region": 9},
        {"size": 10, "min_region": 10, "max_region": 10},
        {"size": 17, "min_region": 17},
    ],
    ids=str,
)
def test_regions_of_one_size(options):
    puzzle = sb.generate(seed=1, **options)
    assert (set(sb.shape(puzzle).sizes), pieces(puzzle)) == ({puzzle.size}, puzzle.size)
    assert_unique(puzzle)


@pytest.mark.parametrize("size", [17, 21])
def test_large_half_turns(size):
    puzzle = sb.generate(size=size, symmetry="half-turn", seed=1)
    assert sb.Puzzle(puzzle.regions[::-1, ::-1]) == puzzle
