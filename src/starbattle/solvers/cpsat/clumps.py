"""Counting a region by clumps: a constraint that the rules imply, and that shows a lack of room.

A clump is cells of one 2 by 2 block, so it holds one star or none. However a region is cut into
clumps, exactly K of them hold a star. Where there are barely more than K, that decides much.
"""

from collections.abc import Sequence
from itertools import product

from ortools.sat.python.cp_model import CpModel, IntVar

from starbattle.solvers.cpsat.constraints import Cells, count_stars
from starbattle.vocabulary import Cell

Clump = tuple[Cell, ...]


def count_clumps(model: CpModel, cells: Cells, region: Sequence[Cell], stars: int) -> None:
    """Cut the region from each of its four sides, and count the clumps of each cut."""
    holds: dict[Clump, IntVar] = {(cell,): cells[cell[0]][cell[1]] for cell in region}
    by_rows, by_columns = sorted(region), sorted(region, key=lambda cell: cell[::-1])
    for cut in dict.fromkeys(map(_cut, [by_rows, by_rows[::-1], by_columns, by_columns[::-1]])):
        for clump in cut:
            if clump not in holds:
                holds[clump] = model.new_bool_var("")
                model.add_exactly_one([~holds[clump], *(holds[cell,] for cell in clump)])
        count_stars(model, (holds[clump] for clump in cut), stars)


def _cut(region: Sequence[Cell]) -> tuple[Clump, ...]:
    """Take the largest clump that holds the first cell left, again and again."""
    left, clumps = set(region), []
    for row, column in region:
        if (row, column) in left:
            blocks = (
                product((top, top + 1), (side, side + 1))
                for top, side in product((row, row - 1), (column, column - 1))
            )
            clump = max(map(left.intersection, blocks), key=len)
            left -= clump
            clumps.append(tuple(sorted(clump)))
    return tuple(sorted(clumps))
