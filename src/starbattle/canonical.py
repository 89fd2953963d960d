"""The ways to turn a board and its rules round that leave it the same puzzle."""

from collections.abc import Iterator

import numpy as np

from starbattle.geometry import geometry
from starbattle.regions import in_order_of_appearance, orientations, walls
from starbattle.rules import CLASSIC, Counts, Rules
from starbattle.vocabulary import BLOCKED, Grid, cells_of, grid_of

Board = tuple[Grid, Rules]


def alike(regions: Grid, rules: Rules) -> Iterator[Board]:
    """Yield some boards that are the same puzzle. All of those would yield the same ones."""
    if rules == CLASSIC:
        yield from ((in_order_of_appearance(it.tolist()), rules) for it in orientations(regions))
        return
    layouts = [regions, *map(np.array, rules.twins)]
    # The first board alone says which cells are blocked, so only a twin that agrees can be first.
    firsts = [each for each in layouts if np.array_equal(each == BLOCKED, regions == BLOCKED)]
    # A torus has thousands of shifts, so most are dropped by quick tests. But twins that share a
    # list of counts can be turned in few ways, which those tests might all drop.
    is_choosy = not (rules.twins and isinstance(rules.regions, tuple))
    ways, least = list[tuple[Grid, Grid]](), None
    for first in firsts:
        for source in _sources(_anchors(first) if is_choosy else np.ones_like(first), rules):
            look = _walls(first.flat[source]) if is_choosy else b""
            if least is None or look < least:
                ways, least = [], look
            if look == least:
                ways.append((first, source))
    for first, source in ways:
        if board := _turned(
            [first, *(each for each in layouts if each is not first)], rules, source
        ):
            yield board


def _walls(regions: Grid) -> bytes:
    return b"".join(wall.tobytes() for wall in walls(regions))


def _anchors(regions: Grid) -> Grid:
    """A grid that is true in the smallest regions. The blocked cells count as one."""
    sizes = np.bincount(regions.ravel() + 1)[regions + 1]
    smallest: Grid = sizes == sizes.min()
    return smallest


def _sources(anchors: Grid, rules: Rules) -> Iterator[Grid]:
    """Each rotation and reflection of the board, as a grid of its cells' numbers.

    Across a joined edge, each is also shifted so that one of the anchors comes first.
    """
    joins = np.array(geometry(len(anchors), anchors.shape[1], rules.wrap).joins) & (
        rules.diagonals is None
    )
    numbers = np.arange(anchors.size, dtype=np.int32).reshape(anchors.shape)
    # A cylinder on its side has no name among the rules.
    for source in orientations(numbers)[: 4 if rules.wrap == "columns" else 8]:
        for shift in np.unique(np.argwhere(anchors.flat[source]) * joins, axis=0):
            yield np.roll(source, -shift, (0, 1))


def _turned(layouts: list[Grid], rules: Rules, source: Grid) -> Board | None:
    """Rearrange a board. Returns None if its twins could then not share one list of counts."""
    shape = layouts[0].shape
    rows, columns = np.divmod(source, shape[1])
    lines = [(rules.rows, rows), (rules.columns, columns)]
    (down, of_rows), (across, of_columns) = lines[::-1] if rows[0, 0] != rows[0, 1] else lines
    first, *twins = turned = [layout.flat[source] for layout in layouts]
    counts = {following(rules.regions, layout) for layout in turned if layout.max() > 0}
    if len(counts) > 1:
        return None
    is_swapped = rows[0, 0] != columns[0, 0]
    return in_order_of_appearance(first.tolist()), rules.replace(
        rows=following(down, of_rows),
        columns=following(across, of_columns),
        regions=counts.pop() if counts else rules.regions,
        diagonals=following(rules.diagonals, np.array([1, 0] if is_swapped else [0, 1])),
        areas=[(cells_of(grid_of(cells, shape).flat[source]), n) for cells, n in rules.areas],
        twins=twins,
    )


def following(counts: Counts, labels: Grid) -> Counts:
    """Reorder a list of counts, for units that will be numbered in order of first appearance."""
    if not isinstance(counts, tuple):
        return counts
    order = [label for label in dict.fromkeys(labels.ravel().tolist()) if label != BLOCKED]
    is_known = all(label in range(len(counts)) for label in order)
    return tuple(counts[int(label)] for label in order) if is_known else counts
