"""Why a board has the solutions that it has."""

from collections.abc import Iterable

from starbattle.errors import InputError, NoSolutionError, NotUniqueError
from starbattle.game import Game
from starbattle.propagation.engine import settle
from starbattle.propagation.propagators import QUICK
from starbattle.puzzle import Puzzle, can_take, geometry_of
from starbattle.regions import pieces
from starbattle.research.findings import Backbone, SafeMoves
from starbattle.solvers.backtrack import position_with
from starbattle.solvers.oracle import Oracle
from starbattle.solvers.question import OpenModel, named, question
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import BLOCKED, Cell, Solution, Verdict, cells_of


@shows_progress("solving")
def backbone(puzzle: Puzzle | Game | OpenModel, *, time_limit: float | None = None) -> Backbone:
    """Find the cells that are stars in every solution, those that are in none, and the rest.

    It calls a solver at most once for each cell, so it works where the solutions are too many to
    list.

    Args:
        puzzle: A puzzle; a game, whose marks are givens; or a `Model`.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> board = sb.Puzzle(["AABB", "AABB", "CCDD", "CCDD"])
    >>> found = sb.backbone(board)
    >>> len(found.stars), len(found.empty), len(found.free)
    (0, 8, 8)
    """
    oracle = Oracle(puzzle, Deadline(time_limit))
    puzzle, stars = oracle.puzzle, set(oracle.find({}) or ())
    position = position_with(puzzle, oracle.givens)
    if not stars or position is None:
        raise NoSolutionError(f"{named(oracle.givens)} has no solution, and so no backbone")
    settle(position, QUICK)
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


def the_solution(puzzle: Puzzle | Game | OpenModel, deadline: Deadline) -> Solution:
    """Solve a puzzle afresh. Raises `NotUniqueError` unless it has exactly one solution."""
    oracle = Oracle(puzzle, deadline)
    verdict, witnesses = oracle.decide({})
    if verdict == Verdict.UNSOLVABLE:
        raise NoSolutionError(f"{named(oracle.givens)} has no solution")
    if verdict == Verdict.MULTIPLE:
        raise NotUniqueError(f"{named(oracle.givens)} has more than one solution")
    return witnesses[0]


def a_solution(oracle: Oracle, solution: Iterable[Cell] | None) -> Solution:
    """Choose a solution: the caller's after checking it, or else the board's own, or else any."""
    puzzle, givens = oracle.puzzle, oracle.givens
    stars = (
        puzzle.solution
        if solution is None
        else puzzle.with_regions(puzzle.regions, solution=solution).solution
    )
    if stars and all((cell in stars) == is_star for cell, is_star in givens.items()):
        return stars
    if solution is not None:
        raise InputError("the given solution contradicts the game's marks")
    if found := oracle.find({}):
        return found
    raise NoSolutionError(f"{named(givens)} has no solution")


@shows_progress("solving")
def safe_moves(puzzle: Puzzle | Game, *, time_limit: float | None = None) -> SafeMoves:
    """Find every way to move one cell to a neighbouring region and keep the puzzle unique.

    A safe move splits no region, and leaves the same solution as the only one. Twins stay as they
    are.

    Args:
        puzzle: A puzzle or a game that has just one solution.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> puzzle = sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"])
    >>> sb.safe_moves(puzzle)[0]
    ((0, 3), 0)
    """
    deadline = Deadline(time_limit)
    (puzzle, givens), stars = question(puzzle), the_solution(puzzle, deadline)
    regions, sides, wrap = puzzle.regions, geometry_of(puzzle).sides, puzzle.rules.wrap
    whole, safe = len(pieces(regions, wrap)), []
    for cell in sorted(set(cells_of(regions != BLOCKED)) - set(stars)):
        for taker in sorted(
            {regions.item(near) for near in sides(cell)} - {BLOCKED, regions[cell]}
        ):
            moved = regions.copy()
            moved[cell] = taker
            # A new solution needs a star in this cell, or it would have solved the old board too.
            is_whole = len(pieces(moved, wrap)) <= whole and regions[cell] in moved
            if (
                is_whole
                and can_take(puzzle, moved)
                and (
                    cell in givens
                    or not Oracle(puzzle.with_regions(moved), deadline).find(givens | {cell: True})
                )
            ):
                safe.append((cell, taker))
    return SafeMoves.of(safe, puzzle, stars)
