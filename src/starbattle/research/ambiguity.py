"""Why a board is ambiguous: the stars that can be rearranged, and the nearest other solution."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations, product
from typing import Any

from starbattle.errors import BudgetError, TimeLimitError
from starbattle.game import Game, a_game
from starbattle.puzzle import Puzzle, placed
from starbattle.research.results import NearestRival, UnavoidableSet, UnavoidableSets
from starbattle.research.structure import a_solution
from starbattle.solvers.oracle import Oracle
from starbattle.solvers.question import Constraints, checked
from starbattle.solvers.trades import FEW_STARS, Trader, distance
from starbattle.support.arguments import whole
from starbattle.support.limits import Deadline, clock
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Cell, Solution

_STEPS = 100_000
"""About as long as it takes to import ortools."""


@shows_progress("searching")
def unavoidable_sets(
    placement: Iterable[Cell],
    most_stars: int = 3,
    *,
    board: Puzzle | Game | None = None,
    time_limit: float | None = None,
) -> UnavoidableSets:
    """Every least group of stars that can be rearranged within its rows and columns.

    A board round the placement is unique only if its regions break them all.

    Args:
        placement: The cells of the stars.
        most_stars: The largest groups to look for. Each further star takes ten times as long.
        board: A board that the placement solves. Then only what it fails to break is listed: the
            groups that can also keep its regions. Some of those join several that it does break.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> sb.unavoidable_sets([(0, 0), (1, 2), (2, 4), (3, 1), (4, 3)], most_stars=2)[0].stars
    ((0, 0), (1, 2))
    """
    most, deadline = whole("most_stars", most_stars, 2), Deadline(time_limit)
    blank = placed(placement)
    oracle = Oracle(a_game(blank if board is None else board), deadline)
    stars, found = a_solution(oracle, blank.solution), defaultdict[Solution, set[Solution]](set)
    for taken, put in Trader(oracle.puzzle, stars, oracle.givens, deadline).trades(most):
        found[taken].add(put)
    least = (
        UnavoidableSet(taken, tuple(sorted(found[taken])), oracle.puzzle, stars)
        for taken in sorted(found, key=lambda taken: (len(taken), taken))
        if not any(
            part in found for size in range(len(taken)) for part in combinations(taken, size)
        )
    )
    return UnavoidableSets.of(least, oracle.puzzle, stars)


@shows_progress("solving")
def nearest_rival(
    board: Puzzle | Game,
    solution: Iterable[Cell] | None = None,
    *,
    time_limit: float | None = None,
) -> NearestRival | None:
    """The other solution in which fewest stars have moved; or None, if there is no other.

    Of several as near, it is the first in reading order.

    Args:
        board: A puzzle; or a game, whose marks are givens.
        solution: By default the one that the board came with, or else the first that is found.
        time_limit: When it runs out, the nearest found so far is returned, and is not `exact`.

    >>> import starbattle as sb
    >>> sb.nearest_rival(sb.grow(sb.place(10, 2, seed=4), seed=4)).distance
    2
    """
    oracle = Oracle(a_game(board), Deadline(time_limit))
    stars, rival, is_exact = a_solution(oracle, solution), None, False
    try:
        for rival, is_exact in _ever_nearer(oracle, stars):  # noqa: B007
            checked(oracle.puzzle, oracle.givens, rival)
    except TimeLimitError:
        if rival is None:
            raise
    return None if rival is None else NearestRival.of(rival, oracle.puzzle, stars, is_exact)


def _ever_nearer(oracle: Oracle, stars: Solution) -> Iterator[tuple[Solution, bool]]:
    """Rivals, each with whether it is known that none is nearer."""
    puzzle, givens, deadline = oracle.puzzle, oracle.givens, oracle.deadline
    if (rival := oracle.find_other({}, stars)) is None:
        return
    yield rival, False
    trader = Trader(puzzle, stars, givens, deadline, _STEPS)
    with suppress(BudgetError):
        for most in range(2, FEW_STARS + 1):
            if near := [trade.made_in(stars) for trade in trader.trades(most)]:
                yield min(near), True
                return
    with clock.loading():
        from starbattle.solvers.cpsat.solver import CpSat

    def within(moved: int, order: list[Cell]) -> Solution | None:
        solver = CpSat(puzzle, deadline, constraints=_keeping(stars, len(stars) - moved))
        return solver.find(givens, [stars], order)

    least = most  # No trade has fewer stars.
    while least < (moved := distance(rival, stars)):
        bound = min(2 * least, (least + moved) // 2)
        if nearer := within(bound, []):
            yield (rival := nearer), False
        else:
            least = bound + 1
    yield rival, True
    yield within(moved, list(product(range(puzzle.size), range(puzzle.size)))) or rival, True


def _keeping(stars: Solution, least: int) -> Constraints:
    def add(model: Any, cells: Any) -> None:
        model.add(sum(cells[row][column] for row, column in stars) >= least)

    return add
