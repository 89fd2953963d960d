"""Placing stars: the first placement in a seeded order. Not every placement is equally likely."""

from contextlib import suppress

import numpy as np

from starbattle.errors import BudgetError, ImpossibleError
from starbattle.generation.chance import Chance
from starbattle.kernels import codes
from starbattle.limits import Deadline
from starbattle.position import Position
from starbattle.solvers.backtrack import UNLIMITED, Backtracker
from starbattle.vocabulary import Solution, counted

_RULES = codes.rule_set(codes.FULL, codes.LINE_ROOM, codes.SQUEEZE)
_RESTARTS = 100_000


def place(size: int, stars: int, symmetry: int, chance: Chance, deadline: Deadline) -> Solution:
    """Fill the rows from the top, each in a random order. Any other order of rows stalls."""
    cells = np.arange(size * size).reshape(size, size)
    position = Position(cells // size, stars)
    # A large search that goes wrong early stays wrong for long, so it is cheaper to start again.
    branches = UNLIMITED if size <= 14 else 2 * size * size
    for _ in range(_RESTARTS):
        with suppress(BudgetError):
            if Backtracker(position, _RULES, chance.shuffled(cells), symmetry).advance(deadline, branches):
                return position.decided(True)
            raise ImpossibleError(
                f"no placement of {counted(stars, 'star')} a row on a board of size {size} has "
                "this symmetry, and the solution of a unique symmetric puzzle would need it"
            )
        position.rewind(0)
    raise BudgetError(f"no placement of the stars was found in {_RESTARTS:,} tries")
