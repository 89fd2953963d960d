"""Grids of regions: numbering them, finding their pieces, turning them round."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from typing import Any

import numpy as np

from starbattle.arguments import board_size, brief
from starbattle.errors import InputError
from starbattle.vocabulary import BLOCKED, Cell, Grid, cell_name, counted

BLOCKED_LABELS = (BLOCKED, "-1", "@", "#")


def numbered(labels: Any) -> Grid:
    """A square of any labels as region numbers, in order of first appearance."""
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
    names = [label for label in distinct if label not in BLOCKED_LABELS]
    if len(names) != size:
        fault = f"a {size} by {size} grid needs {size} regions, but has {len(names)}"
        if len(names) > size:
            rarest = min(names, key=Counter(cells).__getitem__)
            fault += f"; the smallest is at {cell_name(divmod(cells.index(rarest), size))}"
        raise InputError(fault)
    numbers = dict.fromkeys(BLOCKED_LABELS, BLOCKED) | dict(zip(names, range(size), strict=True))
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
    if isinstance(items, Mapping | Set):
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


def pieces(regions: Grid) -> list[list[Cell]]:
    """The connected pieces of all regions, in reading order of their first cells."""
    rows, size = regions.tolist(), len(regions)
    seen: set[Cell] = set()
    found = []
    for row, column in np.ndindex(size, size):
        region = rows[row][column]
        if region != BLOCKED and (row, column) not in seen:
            piece = [(row, column)]
            seen.add((row, column))
            for cell in piece:
                for near in sides(cell, size):
                    if near not in seen and rows[near[0]][near[1]] == region:
                        seen.add(near)
                        piece.append(near)
            found.append(piece)
    return found


def orientations(grid: Grid) -> list[Grid]:
    """The grid under each of the eight rotations and reflections, itself first."""
    return [
        side[::down, ::across] for side in (grid, grid.T) for down in (1, -1) for across in (1, -1)
    ]
