"""Why a board has the solutions that it has."""

from collections.abc import Iterable

import numpy as np

from starbattle.arguments import board_cell
from starbattle.errors import NotUniqueError
from starbattle.generation.chance import Chance
from starbattle.generation.request import Seed, a_seed
from starbattle.kernels import codes
from starbattle.limits import Deadline, clock
from starbattle.position import Position
from starbattle.progress import shows_progress
from starbattle.puzzle import Puzzle, a_puzzle
from starbattle.regions import pieces, sides
from starbattle.research.results import Backbone
from starbattle.solvers.oracle import Oracle
from starbattle.vocabulary import BLOCKED, LARGEST, Cell, Solution, Verdict, cells_of


@shows_progress("solving")
def backbone(puzzle: Puzzle, *, time_limit: float | None = None) -> Backbone:
    """Asks at most one question a cell, so it works where the solutions are too many to list."""
    oracle = Oracle(a_puzzle(puzzle), Deadline(time_limit))
    stars = set(oracle.find({}) or ())
    if not stars:
        raise NotUniqueError("the puzzle has no solution, and so no backbone")
    position = Position(puzzle.regions, puzzle.stars)
    position.settle(codes.LEVEL_2)
    free: set[Cell] = set()
    fixed: dict[Cell, bool] = {}
    for cell in cells_of(position.open_grid()):
        if cell not in free:
            if other := oracle.find(fixed | {cell: cell not in stars}):
                free |= stars ^ set(other)
            else:
                fixed[cell] = cell in stars
    empty = set(cells_of(puzzle.regions != BLOCKED)) - stars - free
    return Backbone(tuple(sorted(stars - free)), tuple(sorted(empty)), tuple(sorted(free)), puzzle)


def difference(one: Iterable[Cell], other: Iterable[Cell]) -> tuple[Solution, Solution]:
    """The stars that only the first solution has, and those that only the second has."""
    first, second = ({board_cell(cell, LARGEST) for cell in stars} for stars in (one, other))
    return tuple(sorted(first - second)), tuple(sorted(second - first))


def the_solution(puzzle: Puzzle, deadline: Deadline) -> Solution:
    """The one solution, which is found afresh. Raises `NotUniqueError` if there is not just one."""
    verdict, witnesses = Oracle(a_puzzle(puzzle), deadline).decide({})
    if verdict != Verdict.UNIQUE:
        raise NotUniqueError(f"the puzzle has {'more than one' if witnesses else 'no'} solution")
    return witnesses[0]


@shows_progress("solving")
def essential_regions(
    puzzle: Puzzle, *, seed: Seed = 0, time_limit: float | None = None
) -> tuple[int, ...]:
    """Regions whose counts force the solution by themselves, of which none can be spared.

    There are many such sets, and the seed picks one. None holds all N regions, because the count
    of any one follows from the others.
    """
    with clock.loading():
        from starbattle.solvers.cpsat.solver import CpSat

    deadline = Deadline(time_limit)
    solution, spared = the_solution(puzzle, deadline), set[int]()
    for region in Chance(a_seed(seed), "essential").shuffled(np.arange(puzzle.size)).tolist():
        if not CpSat(puzzle, deadline, ignored=spared | {region}).find({}, excluding=[solution]):
            spared.add(region)
    return tuple(region for region in range(puzzle.size) if region not in spared)


@shows_progress("solving")
def safe_moves(puzzle: Puzzle, *, time_limit: float | None = None) -> tuple[tuple[Cell, int], ...]:
    """Each cell and neighbouring region such that the cell can join that region, splitting none,
    and the solution stays the only one."""
    deadline = Deadline(time_limit)
    stars, regions = the_solution(puzzle, deadline), puzzle.regions
    whole, safe = len(pieces(regions)), []
    for cell in sorted(set(cells_of(regions != BLOCKED)) - set(stars)):
        for taker in sorted(
            {regions.item(near) for near in sides(cell, puzzle.size)} - {BLOCKED, regions[cell]}
        ):
            moved = regions.copy()
            moved[cell] = taker
            # A new solution would need a star in this cell, or it would have been one before.
            if len(pieces(moved)) <= whole and not Oracle(
                Puzzle(moved, puzzle.stars), deadline
            ).find({cell: True}):
                safe.append((cell, taker))
    return tuple(safe)
