"""The rules of Star Battle, one constraint at a time. `models/README.md` has the mathematics."""

from collections.abc import Iterable, Sequence

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from starbattle.geometry import Geometry
from starbattle.solvers.cpsat.light import LightModel
from starbattle.solvers.cpsat.rule_model import cells_in
from starbattle.solvers.question import Assumptions
from starbattle.units import Quota, Units
from starbattle.vocabulary import BLOCKED, Cell, Grid, Solution, cells_of

Line = Sequence[IntVar]
Cells = Sequence[Line]


def place_stars(units: Units) -> tuple[CpModel, Cells]:
    """Begin a model with a Boolean for each cell, in reading order, which is true if the cell holds
    a star. A rule of the user's own comes with the cells, since it knows them by their numbers."""
    height, width = units.geometry.shape
    if units.own_rule:
        return (model := units.own_rule.model.copy()), cells_in(model, (height, width))
    model = LightModel()
    return model, [
        [model.new_bool_var(f"star_{row}_{column}") for column in range(width)]
        for row in range(height)
    ]


def count_stars(model: CpModel, unit: Iterable[IntVar], stars: int) -> None:
    if stars == 1:
        model.add_exactly_one(unit)
    else:
        model.add_linear_constraint(LinearExpr.sum(list(unit)), stars, stars)


def count_unit(model: CpModel, cells: Cells, quota: Quota) -> None:
    count_stars(model, (cells[row][column] for row, column in quota.cells), quota.stars)


def leave_blocked_cells_empty(model: CpModel, cells: Cells, regions: Grid) -> None:
    for row, column in cells_of(regions == BLOCKED):
        model.add_bool_or(~cells[row][column])


def keep_stars_apart(model: CpModel, cells: Cells, geometry: Geometry) -> None:
    """Allow at most one star in each tile. In the classic game, that is each 2 by 2 block."""
    for tile in geometry.tiles:
        model.add_at_most_one(cells[row][column] for row, column in tile)


def add_givens(model: CpModel, cells: Cells, assume: Assumptions) -> None:
    for (row, column), is_star in assume.items():
        model.add_bool_or(cells[row][column] if is_star else ~cells[row][column])


def exclude(model: CpModel, cells: Cells, solution: Solution, uncounted: Sequence[Cell]) -> None:
    """Forbid one solution. Any other lacks one of its stars, or has one more where none counts."""
    extra = [cell for cell in uncounted if cell not in solution]
    lacking = [~cells[row][column] for row, column in solution]
    model.add_bool_or([*lacking, *(cells[row][column] for row, column in extra)])
