"""Counting layouts, and sampling them at random."""

from collections.abc import Iterator

from starbattle.compiled.chance import Chance
from starbattle.errors import InputError
from starbattle.generation.options import Seed, a_seed
from starbattle.puzzle import Puzzle
from starbattle.research.layouts.frontier import frontier_graph, joined_regions
from starbattle.research.layouts.graph import Graph
from starbattle.research.layouts.tilings import tiled_regions, tiling_graph
from starbattle.support.arguments import board_size, whole
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import LARGEST

_LARGEST, LARGEST_EQUAL = 8, 7

_graphs: dict[tuple[int, bool], Graph] = {}


def layout_graph(size: int, equal: bool, deadline: Deadline) -> Graph:
    """Return the graph of all layouts of a size. It is cached, as the largest take seconds."""
    if size > (LARGEST_EQUAL if equal else _LARGEST):
        raise InputError(
            f"layouts are counted and sampled up to size {_LARGEST}, "
            f"or {LARGEST_EQUAL} with equal regions"
        )
    if (size, equal) not in _graphs:
        _graphs[size, equal] = (tiling_graph if equal else frontier_graph)(size, deadline)
    return _graphs[size, equal]


@shows_progress("counting")
def count_layouts(size: int, *, equal: bool = False, time_limit: float | None = None) -> int:
    """Count exactly the ways to cut a board into `size` connected regions.

    Rotations and reflections count as different.

    Args:
        size: Up to 8, or 7 if `equal`.
        equal: Only layouts in which each region has `size` cells.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> sb.count_layouts(4), sb.count_layouts(4, equal=True)
    (62741, 117)
    """
    return layout_graph(board_size(size), bool(equal), Deadline(time_limit)).total


@shows_progress("counting")
def sample_layouts(
    size: int,
    stars: int = 1,
    *,
    count: int = 1,
    equal: bool = False,
    seed: Seed | None = None,
    time_limit: float | None = None,
) -> Iterator[Puzzle]:
    """Draw boards at random, independently and uniformly from all that `count_layouts` counts.

    Most of these boards have no solution.

    Args:
        size: Up to 8, or 7 if `equal`.
        stars: The boards' number of stars, which does not affect the layouts.
        count: How many boards to draw.
        equal: Only layouts in which each region has `size` cells.
        seed: A number or any text. By default, a random seed is used.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> [board.size for board in sb.sample_layouts(5, count=2, seed=1)]
    [5, 5]
    """
    size, stars = board_size(size), whole("stars", stars, 1, LARGEST)
    chance, count = Chance(a_seed(seed), "layouts"), whole("count", count)
    graph = layout_graph(size, bool(equal), deadline := Deadline(time_limit))
    regions = tiled_regions if equal else joined_regions

    def sample() -> Puzzle:
        deadline.check()
        return Puzzle(regions(size, graph.path(chance.below(graph.total))), stars)

    return (sample() for _ in range(count))
