"""Where in a picture to look for a grid.

A grid's lines all start and stop together. So the spans that several edges share, one level and
one upright, mark out an area.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from starbattle.screenshots.edges import Edges, runs

_BLOCKS = 3, 8, 20, 44
"""Spans are measured in blocks of these sizes, in pixels. Large blocks leave out text, and bridge
the gaps between cells that are drawn as separate tiles."""
_FEWEST_BLOCKS, _FEWEST_PIXELS = 6, 36
_MOST_SPANS = 24


def areas(level: Edges, upright: Edges) -> Iterator[tuple[range, range]]:
    """Yield the rows and the columns of pixels of each area in which spans cross."""
    for block in _BLOCKS:
        uprights, levels = _spans(upright, block), _spans(level, block)
        yield from _from_side_to_side(level, levels, block)
        yield from (area[::-1] for area in _from_side_to_side(upright, uprights, block))
        spans = product(uprights.items(), levels.items())
        for (down, columns), (across, rows) in spans:
            is_compact = 1 / 3 < len(down) / len(across) < 3
            if is_compact and _cross(rows, down, block) and _cross(columns, across, block):
                yield down, across


def _from_side_to_side(
    edges: Edges, spans: dict[range, list[int]], block: int
) -> Iterator[tuple[range, range]]:
    """Yield each square between two lines that cross the whole picture, as on a phone's screen."""
    height, width = edges.mask.shape
    across = range(width + 1)
    for top, bottom in product(set(spans[across]), repeat=2):
        if abs(bottom - top - width) <= block:
            yield range(top, min(bottom + block, height)), across


def _cross(lines: list[int], span: range, block: int) -> bool:
    """Whether two or more of the lines meet the span."""
    return sum(span.start - block <= line <= span.stop for line in lines) > 1


def _spans(edges: Edges, block: int) -> dict[range, list[int]]:
    """Return the spans that hold the most edge, each with the places of the lines that share it.

    The picture's own borders count as lines, since a board may fill it.
    """
    height, width = edges.mask.shape
    is_long = edges.stop - edges.start >= block
    at = edges.at[is_long] // block
    ends = np.zeros((height // block + 1, width // block + 2), int)
    np.add.at(ends, (at, edges.start[is_long] // block), 1)
    np.add.at(ends, (at, (edges.stop[is_long] - 1) // block + 1), -1)
    has_edge = ends.cumsum(1) > 0
    has_edge[:, 1:-1] |= has_edge[:, :-2] & has_edge[:, 2:]  # This bridges gaps of one block.
    spans = defaultdict[range, list[int]](list)
    for line, start, stop in (np.transpose(runs(has_edge)) * block).tolist():
        if stop - start >= max(_FEWEST_BLOCKS * block, _FEWEST_PIXELS):
            spans[range(start, min(stop, width) + 1)].append(line)
    shared = (span for span, lines in spans.items() if len(lines) > 1)
    fullest = sorted(shared, key=lambda span: -len(span) * len(spans[span]))[:_MOST_SPANS]
    spans[range(width + 1)] += 0, height - 1
    return {span: spans[span] for span in (*fullest, range(width + 1))}
