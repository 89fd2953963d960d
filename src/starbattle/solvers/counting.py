"""All the solutions of one board: listing them, counting them, and each cell's share of them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from starbattle.errors import BudgetError, NoSolutionError, TimeLimitError
from starbattle.game import Game
from starbattle.puzzle import Puzzle, is_classic
from starbattle.solvers.backtrack import UNLIMITED, BacktrackSolver, LookingAhead, position_with
from starbattle.solvers.oracle import of_model
from starbattle.solvers.question import Assumptions, OpenModel, board_of, named, question
from starbattle.solvers.result import Count, Shares
from starbattle.solvers.rows import RowCounts
from starbattle.support.arguments import whole
from starbattle.support.limits import Deadline, clock
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import BLOCKED, WORD, Cell, Grid, Solution

_MOST_LISTED = 200_000
"""The most solutions that search lists before counting turns to tables. Smaller boards turn sooner,
because the cost of the tables about triples with each size."""
_MOST_ENTRIES = 12_000_000
"""If a table would have more entries than this, counting goes back to search."""
_MOST_TALLIED = 2_000_000
_TOO_MANY = (
    f"the board has over {_MOST_TALLIED:,} solutions, which would have to be listed one by one "
    "for exact shares; limit= in Python lists as many as you say"
)


def solutions(
    puzzle: Puzzle | Game | OpenModel,
    *,
    assume: Assumptions | None = None,
    time_limit: float | None = None,
) -> Iterator[Solution]:
    """Yield every solution once. Each is searched for only when it is asked for.

    Args:
        puzzle: A puzzle; a game, whose marks are givens; or a `Model`.
        assume: Maps cells to True (a star) or False.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> board = sb.Puzzle(["AABB", "AABB", "CCDD", "CCDD"])
    >>> list(sb.solutions(board, assume={(0, 1): True}))
    [((0, 1), (1, 3), (2, 0), (3, 2))]
    """
    return listing(puzzle, assume, Deadline(time_limit))


def listing(
    subject: Puzzle | Game | OpenModel, assume: Assumptions | None, deadline: Deadline
) -> Iterator[Solution]:
    puzzle, assumed = question(board_of(subject), assume)
    if isinstance(subject, OpenModel):
        return of_model(subject, assumed, deadline)
    if puzzle.rules.constraints:
        with clock.loading():
            from starbattle.solvers.cpsat.exposed import build_model
        return of_model(build_model(puzzle), assumed, deadline)
    return BacktrackSolver(puzzle, deadline).solutions(assumed)


@shows_progress("counting")
def count(
    puzzle: Puzzle | Game | OpenModel,
    limit: int | None = None,
    *,
    assume: Assumptions | None = None,
    time_limit: float | None = None,
) -> Count:
    """Count the solutions. The result is an integer that also says whether it is `exact`.

    Args:
        puzzle: A puzzle; a game, whose marks are givens; or a `Model`.
        limit: If there are more solutions than this, stop with a count that is not exact.
        assume: Maps cells to True (a star) or False.
        time_limit: Seconds, after which it stops with a count that is not exact.

    >>> import starbattle as sb
    >>> board = sb.Puzzle(["AABB", "AABB", "CCDD", "CCDD"])
    >>> sb.count(board), sb.count(board, limit=1)
    (Count(2, exact=True), Count(1, exact=False))
    """
    most = UNLIMITED if limit is None else whole("limit", limit, 1)
    return _count(puzzle, assume, most, Deadline(time_limit))


def count_in_time(subject: Puzzle | Game | OpenModel, most: int, deadline: Deadline) -> int:
    """Count the solutions up to `most`, or else raise an error."""
    found = _count(subject, None, most, deadline)
    if not found.exact and found < most:
        raise deadline.error()
    if not found.exact and most == UNLIMITED:
        raise BudgetError(f"a board has over {UNLIMITED:.0e} solutions: give a limit")
    return int(found)


def _count(
    subject: Puzzle | Game | OpenModel, assume: Assumptions | None, most: int, deadline: Deadline
) -> Count:
    board, assumed = question(board_of(subject), assume)
    if isinstance(subject, OpenModel) or board.rules.constraints:
        return _one_by_one(listing(subject, assume, deadline), most)
    position = position_with(board, assumed)
    if position is None:
        return Count(0)
    backtracker, few = LookingAhead(position), min(3 ** (len(board.regions) - 3), _MOST_LISTED)
    with suppress(TimeLimitError):
        if backtracker.advance(deadline, by=min(most + 1, few)) and most >= few:
            with suppress(BudgetError):
                total = _tables(board, assumed, deadline).total()
                return Count(min(total, most), total <= most)
            backtracker.advance(deadline, by=most + 1 - few)
        return Count(min(backtracker.search.solutions, most), backtracker.search.solutions <= most)
    return Count(min(backtracker.search.solutions, most), exact=False)


def _one_by_one(each: Iterator[Solution], most: int) -> Count:
    found = 0
    with suppress(TimeLimitError):
        for _ in islice(each, most):
            found += 1
        return Count(found, next(each, None) is None)
    return Count(found, exact=False)


def _tables(puzzle: Puzzle, assumed: Assumptions, deadline: Deadline) -> RowCounts:
    if not is_classic(puzzle) or len(puzzle.regions) > WORD:
        raise BudgetError("the tables know only the classic rules, and rows that fit in a word")
    marks = np.where(puzzle.regions == BLOCKED, -1, 0)
    for cell, is_star in assumed.items():
        marks[cell] = 1 if is_star else -1
    regions = None if puzzle.regionless else puzzle.regions
    return RowCounts(marks, puzzle.stars, regions, _MOST_ENTRIES, deadline)


@shows_progress("counting")
def shares(
    puzzle: Puzzle | Game | OpenModel, limit: int | None = None, *, time_limit: float | None = None
) -> Shares:
    """Compute, for each cell, the fraction of the solutions that have a star there.

    A notebook displays the result as a heat map. Without a `limit` it is exact: where over two
    million solutions would have to be listed one by one, it raises `BudgetError`.

    Args:
        puzzle: A puzzle; a game, whose marks are givens; or a `Model`.
        limit: If the solutions have to be listed one by one, use at most this many. Where there
            are more, the result's `count` is not exact.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> board = sb.Puzzle(["AABB", "AABB", "CCDD", "CCDD"])
    >>> sb.shares(board).grid[0].tolist()
    [0.0, 0.5, 0.5, 0.0]
    """
    deadline, (board, givens) = Deadline(time_limit), question(board_of(puzzle))
    most = _MOST_TALLIED if limit is None else whole("limit", limit, 1, UNLIMITED)
    if isinstance(puzzle, OpenModel) or board.rules.constraints:
        tally, found = _tallied(listing(puzzle, None, deadline), board, most)
    else:
        try:
            tally = _tables(board, givens, deadline).by_cell()
            found = Count(tally[0].sum() // board.stars)
        except BudgetError:
            # Counting is several times quicker than tallying, and so finds out sooner.
            position = position_with(board, givens) if limit is None else None
            if position and LookingAhead(position).advance(deadline, by=most + 1):
                raise BudgetError(_TOO_MANY) from None
            position = position_with(board, givens)
            each = LookingAhead(position).solutions(deadline) if position else iter(())
            tally, found = _tallied(each, board, most)
    if not found:
        raise NoSolutionError(f"{named(givens)} has no solution, so its cells have no shares")
    if limit is None and not found.exact:
        raise BudgetError(_TOO_MANY)
    return Shares((tally / int(found)).astype(float), found, board)


def _tallied(each: Iterator[Solution], board: Puzzle, most: int) -> tuple[Grid, Count]:
    """Count the stars in each cell, and the solutions, among the first `most` of those."""
    stars, listed = Counter[Cell](), 0
    for solution in islice(each, most):
        stars.update(solution)
        listed += 1
    tally = np.zeros(board.regions.shape, int)
    for cell, times in stars.items():
        tally[cell] = times
    return tally, Count(listed, next(each, None) is None)
