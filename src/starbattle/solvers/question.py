"""What both solvers are asked, and the check that their answers must pass."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from starbattle.errors import InputError, SolverError
from starbattle.game import Game
from starbattle.puzzle import Puzzle, a_puzzle, units_of
from starbattle.solvers.result import Result
from starbattle.support.arguments import board_cell, brief
from starbattle.vocabulary import Cell, Solution, cell_name

SOLVERS = "cpsat", "backtrack"
FORMULATIONS = "auto", "plain", "ladder", "clumps", "probing", "lp"

Assumptions = Mapping[Cell, bool]
"""Cells that must be stars (True) or must be empty (False)."""


class OpenModel(ABC):
    """The base class of `Model`: a puzzle with added constraints, which only CP-SAT can solve."""

    puzzle: Puzzle

    @abstractmethod
    def solve(self, *, workers: int = 1, time_limit: float | None = None) -> Result: ...


def board_of(subject: Puzzle | Game | OpenModel) -> Puzzle | Game:
    return subject.puzzle if isinstance(subject, OpenModel) else subject


def question(
    subject: Puzzle | Game, assume: Assumptions | None = None
) -> tuple[Puzzle, dict[Cell, bool]]:
    """Return the puzzle and its givens, which combine a game's marks with a caller's `assume`."""
    puzzle, givens = (
        (subject.puzzle, subject.givens) if isinstance(subject, Game) else (a_puzzle(subject), {})
    )
    assume = {} if assume is None else assume
    if not isinstance(assume, Mapping):
        raise InputError(f"assume maps cells to True or False, and cannot be {brief(assume)}")
    for value in assume.values():
        if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
            raise InputError(f"a cell is assumed True (a star) or False, not {brief(value)}")
    for given, value in assume.items():
        if givens.setdefault(cell := board_cell(given, puzzle.size), bool(value)) != value:
            raise InputError(f"assume contradicts the game's mark at {cell_name(cell)}")
    return puzzle, givens


def checked(puzzle: Puzzle, assume: Assumptions, solution: Solution) -> Solution:
    """Check a solver's solution against the rules and the assumptions, and return it."""
    stars = set(solution)
    is_as_assumed = all((cell in stars) == is_star for cell, is_star in assume.items())
    was_checked = solution == puzzle.solution  # When the puzzle was made.
    if not is_as_assumed or not (was_checked or units_of(puzzle).are_met_by(solution)):
        raise SolverError(f"a solver gave a wrong solution for {puzzle!r}")
    return solution


def named(givens: Assumptions) -> str:
    """Name the puzzle in a message, mentioning the marks if there are any."""
    return "the puzzle, with the given marks," if givens else "the puzzle"
