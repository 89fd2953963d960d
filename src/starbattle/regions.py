"""Grids of regions: numbering them, finding their pieces, turning them round."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set
from typing import Any

import numpy as np

from starbattle.errors import InputError
from starbattle.rules import region_count
from starbattle.support.arguments import board_size, brief
from starbattle.vocabulary import BLOCKED, Cell, Grid, cell_name, cells_of, counted

BLOCKED_LABELS = (BLOCKED, "-1", "@", "#")


def square(labels: Any) -> list[list[Any]]:
    """Return rows of labels as lists, after checking that they make a square with no gaps."""
    rows = _rows(labels)
    size = board_size(len(rows))
    for number, row in enumerate(rows, 1):
        if len(row) != size:
            raise InputError(
                f"the grid is not square: it has {size} rows, "
                f"but row {number} has {counted(len(row), 'cell')}"
            )
    cells = [label for row in rows for label in row]
    try:
        distinct = dict.fromkeys(cells)
    except TypeError:
        raise InputError("each cell must hold one label, such as a number or a letter") from None
    for label in filter(_is_missing, distinct):
        index = next(index for index, other in enumerate(cells) if other is label)
        raise InputError(f"cell {cell_name(divmod(index, size))} has no region")
    return rows


def numbered(labels: Any) -> Grid:
    """Turn a square of any labels into region numbers, in order of first appearance."""
    rows = square(labels)
    size, cells = len(rows), [label for row in rows for label in row]
    names = [label for label in dict.fromkeys(cells) if label not in BLOCKED_LABELS]
    if len(names) not in (1, size):
        fault = f"a {size} by {size} grid needs {size} regions, but has {len(names)}"
        if len(names) > size:
            rarest = min(names, key=Counter(cells).__getitem__)
            fault += f"; the smallest is at {cell_name(divmod(cells.index(rarest), size))}"
        raise InputError(fault)
    numbers = dict.fromkeys(BLOCKED_LABELS, BLOCKED) | {name: at for at, name in enumerate(names)}
    return np.fromiter(map(numbers.__getitem__, cells), np.int64).reshape(size, size)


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
        rows = _in_order(labels)
        return [_in_order(row) for row in rows]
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


def sides(cell: Cell, size: int) -> Iterator[Cell]:
    """The cells that share a side with this one."""
    row, column = cell
    for near in (row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1):
        if 0 <= near[0] < size and 0 <= near[1] < size:
            yield near


def rooms(upright: Grid, level: Grid) -> list[list[int]]:
    """Label each cell by the room that walls enclose it in.

    `upright` has the walls between left and right neighbours, and `level` those between upper and
    lower ones.
    """
    size, beside, below = len(upright), upright.tolist(), level.tolist()
    leaders = list(range(size * size))

    def leader(cell: int) -> int:
        while leaders[cell] != cell:
            leaders[cell] = leaders[leaders[cell]]
            cell = leaders[cell]
        return cell

    for line in range(size):
        for place in range(size - 1):
            if not beside[line][place]:
                leaders[leader(line * size + place + 1)] = leader(line * size + place)
            if not below[place][line]:
                leaders[leader((place + 1) * size + line)] = leader(place * size + line)
    return [[leader(row * size + column) for column in range(size)] for row in range(size)]


def walls(regions: Grid) -> tuple[Grid, Grid]:
    """The walls between left and right neighbours, and between upper and lower ones."""
    return np.diff(regions, axis=1) != 0, np.diff(regions, axis=0) != 0


def pieces(regions: Grid) -> list[list[Cell]]:
    """The connected pieces of all regions, in reading order of their first cells."""
    labels, found = rooms(*walls(regions)), defaultdict(list)
    for row, column in cells_of(regions != BLOCKED):
        found[labels[row][column]].append((row, column))
    return list(found.values())


def named_pieces(regions: Grid) -> list[list[Cell]]:
    """The pieces that a drawing labels with a region's name: none on a board without regions."""
    return pieces(regions) if region_count(regions) else []


def orientations(grid: Grid) -> list[Grid]:
    """The eight rotations and reflections of a grid, starting with the grid as it is."""
    return [
        side[::down, ::across] for side in (grid, grid.T) for down in (1, -1) for across in (1, -1)
    ]
