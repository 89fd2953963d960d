"""What both solvers are asked, and the check that their answers must pass."""

from collections.abc import Mapping

import numpy as np

from starbattle import rules
from starbattle.arguments import board_cell, brief
from starbattle.errors import InputError, SolverError
from starbattle.puzzle import Puzzle
from starbattle.vocabulary import Cell, Solution

SOLVERS = "cpsat", "backtrack"
FORMULATIONS = "auto", "plain", "ladder", "clumps", "lp"

Assumptions = Mapping[Cell, bool]
"""Cells that must be stars (True) or must be empty (False)."""


def assumptions(puzzle: Puzzle, assume: Assumptions | None) -> dict[Cell, bool]:
    """A caller's `assume` argument, checked."""
    if assume is None:
        return {}
    if not isinstance(assume, Mapping):
        raise InputError(f"assume maps cells to True or False, and cannot be {brief(assume)}")
    for value in assume.values():
        if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
            raise InputError(f"a cell is assumed True (a star) or False, not {brief(value)}")
    return {board_cell(cell, puzzle.size): bool(value) for cell, value in assume.items()}


def checked(puzzle: Puzzle, assume: Assumptions, solution: Solution) -> Solution:
    """A solver's solution, once the plain rules have accepted it."""
    stars = set(solution)
    honest = all((cell in stars) == is_star for cell, is_star in assume.items())
    if not honest or not rules.is_solution(puzzle.regions, puzzle.stars, solution):
        raise SolverError(f"a solver gave a wrong solution for {puzzle!r}")
    return solution
