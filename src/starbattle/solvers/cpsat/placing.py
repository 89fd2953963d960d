"""Placing stars on a board that has no regions yet, under demands of many kinds."""

from collections.abc import Sequence
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, LinearExpr

from starbattle.puzzle import Puzzle
from starbattle.solvers.cpsat.constraints import Cells
from starbattle.solvers.cpsat.solver import CpSat
from starbattle.solvers.question import Constraints
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Cell, Solution, is_dense


class Area(NamedTuple):
    """Cells that will be cut into some number of regions."""

    cells: Sequence[Cell]
    fewest: int
    most: int


def first_placement(
    board: Puzzle,
    order: Sequence[Cell],
    areas: Sequence[Area],
    twins: Sequence[tuple[Cell, Cell]],
    constraints: Constraints | None,
    deadline: Deadline,
) -> Solution | None:
    """Find the first placement, in the given order of cells, that meets every demand.

    Each pair of `twins` holds two stars or none.
    """

    def add(model: CpModel, cells: Cells) -> None:
        for area in areas:
            regions = model.new_int_var(0, board.size, "")
            model.add_linear_constraint(regions, area.fewest, board.size)
            model.add(regions <= area.most)
            held = LinearExpr.sum([cells[row][column] for row, column in area.cells])
            model.add(held == board.stars * regions)
        for (row, column), (twin_row, twin_column) in twins:
            model.add_implication(cells[row][column], cells[twin_row][twin_column])
        if constraints:
            constraints(model, cells)

    is_tight = board.size > 21 and is_dense(board.size, board.stars)
    solver = CpSat(board, deadline, "ladder" if is_tight else "auto", constraints=add)
    return solver.find({}, order=order)
