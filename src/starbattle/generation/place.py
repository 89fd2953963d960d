"""Placing stars: the first placement in a seeded order. Not every placement is equally likely."""

from contextlib import suppress

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.deduction.position import Position
from starbattle.errors import BudgetError, ImpossibleError
from starbattle.generation.plans.parts import Limits, Plan
from starbattle.puzzle import Puzzle
from starbattle.regions import orientations
from starbattle.solvers.backtrack import Backtracker
from starbattle.solvers.cpsat.placing import Area, first_placement
from starbattle.solvers.symmetry import ASYMMETRIC, mirror_image
from starbattle.support.limits import Deadline
from starbattle.vocabulary import BLOCKED, Grid, Solution, counted


def place(size: int, stars: int, plan: Plan, chance: Chance, deadline: Deadline) -> Solution:
    limits, cells = plan.limits, np.arange(size * size).reshape(size, size)
    if plan.placing.turns:
        cells = orientations(cells)[chance.below(8)]
    if limits.template or limits.constraints:
        placement = _place_within(limits, chance.shuffled(cells), stars, deadline)
    else:
        placement = place_among(np.ones((size, size), bool), stars, plan, chance, deadline, cells)
    if placement is None:
        raise ImpossibleError(
            f"no placement of {counted(stars, 'star')} a row on a board of size {size} "
            + _demands(limits, stars)
        )
    return placement


def place_among(
    allowed: Grid,
    stars: int,
    plan: Plan,
    chance: Chance,
    deadline: Deadline,
    lines: Grid | None = None,
) -> Solution | None:
    """Fill the rows from the top, or else these `lines` of cell numbers, each in a random order.
    Lines that are not taken one beside the other stall."""
    size = len(allowed)
    cells = np.arange(size * size).reshape(size, size)
    position = Position(np.where(allowed, cells // size, BLOCKED), stars)
    placing = plan.placing
    for _ in range(placing.restarts):
        with suppress(BudgetError):
            order = chance.shuffled(cells if lines is None else lines)
            search = Backtracker(position, placing.propagators, order, plan.limits.symmetry)
            return position.decided(True) if search.advance(deadline, placing.branches) else None
        position.rewind(0)
    raise BudgetError(f"no placement of the stars was found in {placing.restarts:,} tries")


def _place_within(limits: Limits, order: Grid, stars: int, deadline: Deadline) -> Solution | None:
    """A drawing or a rule can make a search fail far from the cause, which CP-SAT learns from."""
    size, template, areas = len(order), limits.template, []
    regions = np.zeros((size, size), int)
    if template:
        regions[template.grid == BLOCKED] = BLOCKED
        areas += [Area(cells, 1, 1) for cells in template.regions]
        for cells in template.areas:
            least = -(-len(cells) // limits.largest)
            areas.append(Area(cells, least, len(cells) // limits.smallest))
    cells = [divmod(number, size) for number in order.ravel().tolist()]
    twins = [(cell, mirror_image(limits.symmetry, size, *cell)) for cell in cells]
    return first_placement(
        Puzzle(regions, stars),
        cells,
        areas,
        twins if limits.symmetry != ASYMMETRIC else (),
        limits.constraints,
        deadline,
    )


def _demands(limits: Limits, stars: int) -> str:
    demands = ["keeps the constraints"] * bool(limits.constraints)
    if limits.template:
        demands.append(
            f"gives each drawn region {stars}, and leaves each free area the stars of a whole "
            "number of regions of an allowed size"
        )
    if limits.symmetry != ASYMMETRIC:
        demands.append(
            "has this symmetry, and the solution of a unique symmetric puzzle would need it"
        )
    return " and ".join(demands)
