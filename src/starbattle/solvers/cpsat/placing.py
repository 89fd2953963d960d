"""Placing stars on a board that has no regions yet, under demands of many kinds."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CHOOSE_FIRST, SELECT_MAX_VALUE, CpModel, LinearExpr

from starbattle.errors import BudgetError
from starbattle.puzzle import Puzzle
from starbattle.solvers.cpsat.constraints import Cells
from starbattle.solvers.cpsat.model import build, most_crowded
from starbattle.solvers.cpsat.runner import Runner
from starbattle.solvers.cpsat.solver import CpSat
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Cell, Solution, is_dense

_SHORT = 0.05
"""In CP-SAT's deterministic seconds."""


class Area(NamedTuple):
    """Cells that will be cut into some number of regions, each with `stars`."""

    cells: Sequence[Cell]
    stars: int
    fewest: int
    most: int


def first_placement(
    board: Puzzle,
    order: Sequence[Cell],
    areas: Sequence[Area],
    images: Sequence[tuple[Cell, Cell]],
    deadline: Deadline,
    avoided: Collection[Cell] = (),
) -> Solution | None:
    """Find the first placement, in the given order of cells, that meets every demand.

    Each pair of mirror `images` holds two stars or none. Each cell in turn gets a star if it can;
    or if it is `avoided`, only if it must.
    """

    def add(model: CpModel, cells: Cells) -> None:
        for area in areas:
            regions = model.new_int_var(0, len(area.cells), "")
            model.add_linear_constraint(regions, area.fewest, board.regions.size)
            model.add(regions <= area.most)
            held = LinearExpr.sum([cells[row][column] for row, column in area.cells])
            model.add(held == area.stars * regions)
        for (row, column), (other_row, other_column) in images:
            model.add_implication(cells[row][column], cells[other_row][other_column])
        if order:
            wanted: list[Any] = [
                ~cells[r][c] if (r, c) in avoided else cells[r][c] for r, c in order
            ]
            model.add_decision_strategy(wanted, CHOOSE_FIRST, SELECT_MAX_VALUE)

    size, stars = most_crowded(board)
    is_tight = size > 21 and is_dense(size, stars)
    solver = CpSat(board, deadline, "ladder" if is_tight else "auto", constraints=add)
    return solver.find({})


def is_soon_refuted(board: Puzzle, deadline: Deadline) -> bool:
    """Whether a short search with the linear relaxation proves that a board has no solution.

    It sees sums that cannot be met, on which a search in a given order gets lost.
    """
    with suppress(BudgetError):
        return Runner(deadline).run(build(board, "lp", deadline)[0], "lp", _SHORT) is None
    return False
