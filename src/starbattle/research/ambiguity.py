"""Why a board is ambiguous: the stars that can be rearranged, and the nearest other solution."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations
from typing import Any

from starbattle.errors import BudgetError, InputError, TimeLimitError
from starbattle.game import Game, a_game
from starbattle.own_rule import Constraints
from starbattle.puzzle import Puzzle, geometry_of, placed
from starbattle.research.findings import NearestRival, UnavoidableSet, UnavoidableSets
from starbattle.research.structure import a_solution
from starbattle.solvers.oracle import Oracle
from starbattle.solvers.question import checked
from starbattle.solvers.trades import FEW_STARS, Trader, distance
from starbattle.support.arguments import whole
from starbattle.support.limits import Deadline, clock
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Cell, Solution

_STEPS = 100_000
"""The budget for trying small trades before CP-SAT: about as long as it takes to import ortools."""


@shows_progress("searching")
def unavoidable_sets(
    placement: Iterable[Cell],
    most_stars: int = 3,
    *,
    board: Puzzle | Game | None = None,
    time_limit: float | None = None,
) -> UnavoidableSets:
    """Find the smallest groups of stars that can move and keep each row's and column's count.

    A group is listed only if no part of it can move by itself.

    A board with this solution is unique only if its regions prevent every such move.

    Args:
        placement: The cells of the stars.
        most_stars: The largest groups to look for. Each further star takes ten times as long.
        board: A board that the placement solves. Only groups that also keep its regions and rules
            are then listed. Such a group may combine several that the regions prevent one by one.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> sb.unavoidable_sets([(0, 0), (1, 2), (2, 4), (3, 1), (4, 3)], most_stars=2)[0].stars
    ((0, 0), (1, 2))
    """
    most, deadline = whole("most_stars", most_stars, 2), Deadline(time_limit)
    if board is None:
        board = placed(placement)
        placement = board.solution or ()
    oracle = Oracle(a_game(board), deadline)
    stars, found = a_solution(oracle, placement), defaultdict[Solution, set[Solution]](set)
    if not (trader := Trader(oracle.puzzle, stars, oracle.givens, deadline)).finds_all:
        raise InputError("with constraints, unavoidable sets need a count in each row and column")
    for taken, put in trader.trades(most):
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
    """Find the other solution that moves the fewest stars. Returns None if there is no other.

    If several are equally near, the first in reading order is returned.

    Args:
        board: A puzzle; or a game, whose marks are givens.
        solution: Where to measure from. By default the board's own, or else the first one found.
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
    """Yield ever nearer rivals, each with whether it is proved that none is nearer."""
    puzzle, givens, deadline = oracle.puzzle, oracle.givens, oracle.deadline
    if (rival := oracle.find_other({}, stars)) is None:
        return
    yield rival, False
    trader, most = Trader(puzzle, stars, givens, deadline, _STEPS), 0
    with suppress(BudgetError):
        for most in range(trader.fewest, FEW_STARS + 1) if trader.finds_all else ():
            if near := [trade.made_in(stars) for trade in trader.trades(most)]:
                yield min(near), True
                return
    with clock.loading():
        from starbattle.solvers.cpsat.solver import CpSat

    def within(moved: int, order: list[Cell]) -> Solution | None:
        solver = CpSat(puzzle, deadline, constraints=_keeping(stars, len(stars) - moved))
        return solver.find(givens, [stars], order)

    least = most  # No trade has fewer stars.
    while least < (moved := distance(stars, rival)):
        bound = min(2 * least, (least + moved) // 2)
        if nearer := within(bound, []):
            yield (rival := nearer), False
        else:
            least = bound + 1
    yield rival, True
    yield within(moved, list(geometry_of(puzzle).cells)) or rival, True


def _keeping(stars: Solution, least: int) -> Constraints:
    def add(model: Any, cells: Any) -> None:
        model.add(sum(cells[row][column] for row, column in stars) >= least)

    return add
