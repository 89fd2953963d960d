"""Placing stars: the first placement in a seeded order. Not every placement is equally likely."""

from contextlib import suppress

import numpy as np

from starbattle.errors import BudgetError, ImpossibleError
from starbattle.generation.chance import Chance
from starbattle.kernels import codes
from starbattle.limits import Deadline
from starbattle.position import Position
from starbattle.solvers.backtrack import UNLIMITED, Backtracker
from starbattle.vocabulary import BLOCKED, Grid, Solution, counted

_RULES = codes.rule_set(codes.FULL, codes.LINE_ROOM, codes.SQUEEZE)
_RESTARTS = 20_000


def place(size: int, stars: int, symmetry: int, chance: Chance, deadline: Deadline) -> Solution:
    placement = place_among(np.ones((size, size), bool), stars, chance, deadline, symmetry)
    if placement is None:
        raise ImpossibleError(
            f"no placement of {counted(stars, 'star')} a row on a board of size {size} has this "
            "symmetry, and the solution of a unique symmetric puzzle would need it"
        )
    return placement


def place_among(
    allowed: Grid, stars: int, chance: Chance, deadline: Deadline, symmetry: int = codes.ASYMMETRIC
) -> Solution | None:
    """Fill the rows from the top, each in a random order; any other order of rows stalls."""
    size = len(allowed)
    cells = np.arange(size * size).reshape(size, size)
    position = Position(np.where(allowed, cells // size, BLOCKED), stars)
    # A large search that goes wrong early stays wrong for long, so it is cheaper to start again.
    branches = UNLIMITED if size <= 14 else 2 * size * size
    for _ in range(_RESTARTS):
        with suppress(BudgetError):
            backtracker = Backtracker(position, _RULES, chance.shuffled(cells), symmetry)
            return position.decided(True) if backtracker.advance(deadline, branches) else None
        position.rewind(0)
    raise BudgetError(f"no placement of the stars was found in {_RESTARTS:,} tries")
