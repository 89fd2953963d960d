"""Why a board has the solutions that it has."""

from collections.abc import Iterable

from starbattle.deduction.engine import settle
from starbattle.deduction.propagators import QUICK
from starbattle.errors import InputError, NoSolutionError, NotUniqueError
from starbattle.game import Game
from starbattle.puzzle import Puzzle
from starbattle.regions import pieces, sides
from starbattle.research.results import Backbone, SafeMoves
from starbattle.solvers.backtrack import position_with
from starbattle.solvers.oracle import Oracle
from starbattle.solvers.question import OpenModel, named, question
from starbattle.support.arguments import board_cell
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import BLOCKED, LARGEST, Cell, Solution, Verdict, cells_of


@shows_progress("solving")
def backbone(puzzle: Puzzle | Game | OpenModel, *, time_limit: float | None = None) -> Backbone:
    """The cells that are stars in every solution, those that are in none, and the rest.

    It asks at most one question a cell, so it works where the solutions are too many to list.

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


def difference(one: Iterable[Cell], other: Iterable[Cell]) -> tuple[Solution, Solution]:
    """The stars that only the first solution has, and those that only the second has.

    Args:
        one, other: Each is a solution's cells.

    >>> import starbattle as sb
    >>> sb.difference([(0, 1), (2, 3)], [(2, 3), (4, 5)])
    (((0, 1),), ((4, 5),))
    """
    first, second = ({board_cell(cell, LARGEST) for cell in stars} for stars in (one, other))
    return tuple(sorted(first - second)), tuple(sorted(second - first))


def the_solution(puzzle: Puzzle | Game | OpenModel, deadline: Deadline) -> Solution:
    """The one solution, which is found afresh. Raises `NotUniqueError` if there is not just one."""
    oracle = Oracle(puzzle, deadline)
    verdict, witnesses = oracle.decide({})
    if verdict == Verdict.UNSOLVABLE:
        raise NoSolutionError(f"{named(oracle.givens)} has no solution")
    if verdict == Verdict.MULTIPLE:
        raise NotUniqueError(f"{named(oracle.givens)} has more than one solution")
    return witnesses[0]


def a_solution(oracle: Oracle, solution: Iterable[Cell] | None) -> Solution:
    """A caller's solution, once it is checked; or the board's own; or else any."""
    puzzle, givens = oracle.puzzle, oracle.givens
    stars = (
        puzzle.solution
        if solution is None
        else Puzzle(puzzle.regions, puzzle.stars, solution=solution).solution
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
    """Each cell and neighbouring region such that the cell can join that region, splitting none,
    and the solution stays the only one.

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
    regions = puzzle.regions
    whole, safe = len(pieces(regions)), []
    for cell in sorted(set(cells_of(regions != BLOCKED)) - set(stars)):
        for taker in sorted(
            {regions.item(near) for near in sides(cell, puzzle.size)} - {BLOCKED, regions[cell]}
        ):
            moved = regions.copy()
            moved[cell] = taker
            # A new solution would need a star in this cell, or it would have been one before.
            if len(pieces(moved)) <= whole and (
                cell in givens
                or not Oracle(Puzzle(moved, puzzle.stars), deadline).find(givens | {cell: True})
            ):
                safe.append((cell, taker))
    return SafeMoves.of(safe, puzzle, stars)
