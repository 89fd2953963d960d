"""Counting layouts, and sampling them at random."""

from collections.abc import Callable

from starbattle.compiled.chance import Chance
from starbattle.compiled.struct import Array
from starbattle.errors import InputError
from starbattle.research.layouts.frontier import frontier_graph, joined_regions
from starbattle.research.layouts.graph import Graph
from starbattle.research.layouts.tilings import tiled_regions, tiling_graph
from starbattle.solvers.counter import renumbered
from starbattle.support.arguments import board_size
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress

_LARGEST, LARGEST_EQUAL = 8, 7

_graphs: dict[tuple[int, bool], Graph] = {}


def layout_graph(size: int, equal: bool, deadline: Deadline) -> Graph:
    """Return the graph of all layouts of a size. It is cached, as the largest take seconds."""
    if size > (LARGEST_EQUAL if equal else _LARGEST):
        raise InputError(
            f"layouts are counted and sampled exactly up to size {_LARGEST}, "
            f'or {LARGEST_EQUAL} with equal regions; method="walk" samples larger ones'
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


def exact_layouts(
    size: int, equal: bool, chance: Chance, deadline: Deadline
) -> Callable[[int], Array]:
    """Make a function that draws about so many layouts, exactly uniformly, as rows of numbers."""
    graph = layout_graph(size, equal, deadline)
    regions = tiled_regions if equal else joined_regions
    return lambda draws: renumbered(
        regions(size, graph.choices(chance.some_below(graph.total, draws)))
    )
