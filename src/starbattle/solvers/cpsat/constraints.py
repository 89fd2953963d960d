"""The rules of Star Battle, one constraint at a time. `models/README.md` has the mathematics."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from starbattle.vocabulary import BLOCKED, Cell, Grid, cells_of

Line = Sequence[IntVar]
Cells = Sequence[Line]


def place_stars(model: CpModel, size: int) -> Cells:
    """Add a Boolean for each cell, in reading order, which is true if the cell holds a star."""
    return [
        [model.new_bool_var(f"star_{row}_{column}") for column in range(size)]
        for row in range(size)
    ]


def count_stars(model: CpModel, unit: Iterable[IntVar], stars: int) -> None:
    if stars == 1:
        model.add_exactly_one(unit)
    else:
        model.add_linear_constraint(LinearExpr.sum(list(unit)), stars, stars)


def count_lines(model: CpModel, cells: Cells, stars: int) -> None:
    for line in *cells, *columns(cells):
        count_stars(model, line, stars)


def count_region(model: CpModel, cells: Cells, region: Iterable[Cell], stars: int) -> None:
    count_stars(model, (cells[row][column] for row, column in region), stars)


def leave_blocked_cells_empty(model: CpModel, cells: Cells, regions: Grid) -> None:
    for row, column in cells_of(regions == BLOCKED):
        model.add_bool_or(~cells[row][column])


def keep_stars_apart(model: CpModel, cells: Cells) -> None:
    """Allow at most one star in each 2 by 2 block.

    Two cells touch exactly when a block holds both.
    """
    for upper, lower in pairwise(cells):
        for left in range(len(cells) - 1):
            model.add_at_most_one(*upper[left : left + 2], *lower[left : left + 2])


def columns(cells: Cells) -> Cells:
    return list(zip(*cells, strict=True))
