"""Grids of regions: numbering them, finding their pieces, turning them round."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from contextlib import suppress
from itertools import chain, count
from typing import Any

import numpy as np

from starbattle.errors import InputError
from starbattle.support.arguments import board_size, brief
from starbattle.vocabulary import BLOCKED, LARGEST, Cell, Grid, Labels, cell_name, cells_of, counted

BLOCKED_LABELS = (BLOCKED, "-1", "@", "#")
_NUMBERS = frozenset(range(BLOCKED, LARGEST))
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def square(labels: Any) -> list[list[Any]]:
    """Return rows of labels as lists, after checking that they make a square with no gaps."""
    rows = _rows(labels)
    return _filled(rows, board_size(len(rows)), f"square: it has {len(rows)} rows")


def rectangle(labels: Any) -> list[list[Any]]:
    """Return rows of labels as lists, after checking that they make a rectangle with no gaps."""
    rows = _rows(labels)
    board_size(len(rows))
    width = Counter(map(len, rows)).most_common(1)[0][0]
    return _filled(rows, board_size(width), f"a rectangle: most rows have {width} cells")


def _filled(rows: list[list[Any]], width: int, shape: str) -> list[list[Any]]:
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise InputError(
                f"the grid is not {shape}, but row {number} has {counted(len(row), 'cell')}"
            )
    try:
        distinct = set().union(*rows)
    except TypeError:
        raise InputError("each cell must hold one label, such as a number or a letter") from None
    if not distinct <= _NUMBERS and any(map(_is_missing, distinct)):
        index = next(at for at, it in enumerate(chain.from_iterable(rows)) if _is_missing(it))
        raise InputError(f"cell {cell_name(divmod(index, width))} has no region")
    return rows


def numbered(labels: Any) -> Grid:
    """Number the regions of a classic board: a square with a region for each row, or with none."""
    return as_classic(in_order_of_appearance(square(labels)))


def as_classic(regions: Grid) -> Grid:
    """Return a square of region numbers, after checking that it has the right number of regions."""
    size, found = len(regions), region_count(regions) or int(regions.max()) + 1
    if found not in (1, size):
        fault = f"a grid of {size} by {size} needs {size} regions, but has {found}"
        if found > size:
            smallest = np.bincount(regions[regions != BLOCKED]).argmin()
            fault += f"; the smallest is at {cell_name(cells_of(regions == smallest)[0])}"
        raise InputError(fault)
    return regions


def in_order_of_appearance(rows: list[list[Any]]) -> Grid:
    """Turn rows of any labels into region numbers, in order of first appearance."""
    numbers = defaultdict(count().__next__, dict.fromkeys(BLOCKED_LABELS, BLOCKED))
    cells = map(numbers.__getitem__, chain.from_iterable(rows))
    return np.fromiter(cells, np.int64).reshape(len(rows), -1)


def labels_of(rows: list[list[Any]]) -> Labels:
    """The labels of some rows in order of first appearance, if they are text and make regions."""
    if not (isinstance(rows[0][0], str) or rows[0][0] == BLOCKED):  # Most boards are numbers.
        return ()
    labels = [it for it in dict.fromkeys(chain.from_iterable(rows)) if it not in BLOCKED_LABELS]
    if len(labels) < 2 or not all(isinstance(label, str) for label in labels):
        return ()
    if not _NOT_TEXT.search("".join(labels)):
        return tuple(labels)
    return tuple(map(as_text, labels))


def as_text(words: str) -> str:
    """Escape each character that no file or page can hold, such as a byte that was not decoded."""
    return _NOT_TEXT.sub(lambda sign: ascii(sign[0])[1:-1], words)


def labelled(regions: Any, labels: Labels) -> Any:
    """Put labels in the place of region numbers. If some number has none, all stay numbers."""
    if not labels:
        return regions
    rows, named = _rows(regions), dict(enumerate(labels)) | {BLOCKED: "#"}
    with suppress(KeyError, TypeError):
        return [[named[region] for region in row] for row in rows]
    return rows


def region_count(regions: Grid) -> int:
    """Count the regions. A board whose open cells all share one label has none."""
    last: int = regions.item(regions.argmax())  # This is quicker than `max`.
    return last + 1 if last > 0 else 0


def _rows(labels: Any) -> list[list[Any]]:
    if hasattr(labels, "to_numpy"):
        labels = labels.to_numpy()
    if isinstance(labels, np.ndarray):
        labels = labels.tolist()
    if isinstance(labels, str | bytes):
        raise InputError(
            "regions must be rows of labels; starbattle.parse reads a puzzle from text"
        )
    try:
        return list(map(_in_order, _in_order(labels)))
    except TypeError:
        raise InputError(f"regions must be rows of labels, not {brief(labels)}") from None


def _in_order(items: Any) -> list[Any]:
    if type(items) is not list and isinstance(items, Mapping | Set):
        raise TypeError
    return list(items)


def _is_missing(label: Any) -> bool:
    try:
        return label is None or bool(label != label) or label == ""
    except TypeError:  # pandas.NA is neither equal nor unequal to itself.
        return True


def rooms(upright: Grid, level: Grid) -> list[list[int]]:
    """Label each cell by the room that walls enclose it in. The arguments are as from `walls`."""
    height, width = len(upright), level.shape[1]
    leaders = list(range(height * width))

    def leader(cell: int) -> int:
        while leaders[cell] != cell:
            leaders[cell] = leaders[leaders[cell]]
            cell = leaders[cell]
        return cell

    for row, column in cells_of(np.logical_not(upright)):
        leaders[leader(row * width + (column + 1) % width)] = leader(row * width + column)
    for row, column in cells_of(np.logical_not(level)):
        leaders[leader((row + 1) % height * width + column)] = leader(row * width + column)
    return [[leader(row * width + column) for column in range(width)] for row in range(height)]


def walls(regions: Grid, wrap: str | None = None) -> tuple[Grid, Grid]:
    """The walls between left and right neighbours, and between upper and lower ones.

    The walls on a joined edge come last.
    """
    across = np.hstack([regions, regions[:, :1]]) if wrap else regions
    down = np.vstack([regions, regions[:1]]) if wrap == "both" else regions
    return across[:, 1:] != across[:, :-1], down[1:] != down[:-1]


def joined_sides(regions: Grid, wrap: str | None = None) -> int:
    """Count the sides that two cells of one region share."""
    pairs = [(regions[:, 1:], regions[:, :-1]), (regions[1:], regions[:-1])]
    if wrap:
        pairs.append((regions[:, 0], regions[:, -1]))
    if wrap == "both":
        pairs.append((regions[0], regions[-1]))
    return sum(int(np.count_nonzero((one == other) & (one != BLOCKED))) for one, other in pairs)


def pieces(regions: Grid, wrap: str | None = None) -> list[list[Cell]]:
    """The connected pieces of all regions, in reading order of their first cells."""
    labels, found = rooms(*walls(regions, wrap)), defaultdict(list)
    for row, column in cells_of(regions != BLOCKED):
        found[labels[row][column]].append((row, column))
    return list(found.values())


def named_pieces(regions: Grid, wrap: str | None = None) -> list[list[Cell]]:
    """The pieces that a drawing labels with a region's name: none on a board without regions."""
    return pieces(regions, wrap) if region_count(regions) else []


def orientations(grid: Grid) -> list[Grid]:
    """The eight rotations and reflections of a grid, starting with the grid as it is."""
    return [
        side[::down, ::across] for side in (grid, grid.T) for down in (1, -1) for across in (1, -1)
    ]


def mirrored(grid: Grid, symmetry: str | None) -> Grid:
    """The image of a grid under a `half-turn` or a `diagonal`; with neither, the grid itself."""
    return grid[::-1, ::-1] if symmetry == "half-turn" else grid.T if symmetry else grid


def dead_ends(regions: Grid, wrap: str | None = None) -> Grid:
    """A grid that is true in each cell that shares a side with just one cell of its region."""
    padded = regions
    for axis, is_joined in enumerate((wrap == "both", wrap is not None)):
        margin = [(1, 1) if each == axis else (0, 0) for each in range(2)]
        padded = (
            np.pad(padded, margin, "wrap")
            if is_joined
            else np.pad(padded, margin, constant_values=BLOCKED)
        )
    sides = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    ends: Grid = (np.sum(np.equal(sides, regions), 0) == 1) & (regions != BLOCKED)
    return ends
