"""Placing stars: the first placement in a seeded order. Not every placement is equally likely."""

from contextlib import suppress

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.deduction.position import Position
from starbattle.errors import BudgetError, ImpossibleError
from starbattle.generation.plans.parts import Plan
from starbattle.solvers.backtrack import Backtracker
from starbattle.support.limits import Deadline
from starbattle.vocabulary import BLOCKED, Grid, Solution, counted


def place(size: int, stars: int, plan: Plan, chance: Chance, deadline: Deadline) -> Solution:
    placement = place_among(np.ones((size, size), bool), stars, plan, chance, deadline)
    if placement is None:
        raise ImpossibleError(
            f"no placement of {counted(stars, 'star')} a row on a board of size {size} has this "
            "symmetry, and the solution of a unique symmetric puzzle would need it"
        )
    return placement


def place_among(
    allowed: Grid, stars: int, plan: Plan, chance: Chance, deadline: Deadline
) -> Solution | None:
    """Fill the rows from the top, each in a random order; any other order of rows stalls."""
    size = len(allowed)
    cells = np.arange(size * size).reshape(size, size)
    position = Position(np.where(allowed, cells // size, BLOCKED), stars)
    rules, branches, restarts = plan.placing
    for _ in range(restarts):
        with suppress(BudgetError):
            backtracker = Backtracker(position, rules, chance.shuffled(cells), plan.shape.symmetry)
            return position.decided(True) if backtracker.advance(deadline, branches) else None
        position.rewind(0)
    raise BudgetError(f"no placement of the stars was found in {restarts:,} tries")
