"""All the solutions of one board: listing them, counting them, and each cell's share of them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from starbattle.errors import BudgetError, NoSolutionError, TimeLimitError
from starbattle.game import Game
from starbattle.puzzle import Puzzle
from starbattle.solvers.backtrack import UNLIMITED, Backtracker, BacktrackSolver, position_with
from starbattle.solvers.question import Assumptions, named, question
from starbattle.solvers.result import Count, Shares
from starbattle.solvers.rows import RowCounts
from starbattle.support.arguments import whole
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import BLOCKED, Solution

_MOST_LISTED = 200_000
"""Search lists some solutions before tables are built, whose cost about triples with each size."""
_MOST_ENTRIES = 12_000_000
"""Beyond a table of this size, search goes on."""


def solutions(
    puzzle: Puzzle | Game, *, assume: Assumptions | None = None, time_limit: float | None = None
) -> Iterator[Solution]:
    """Every solution once, each found only when it is asked for."""
    puzzle, assumed = question(puzzle, assume)
    return BacktrackSolver(puzzle, Deadline(time_limit)).solutions(assumed)


@shows_progress("counting")
def count(
    puzzle: Puzzle | Game,
    limit: int | None = None,
    *,
    assume: Assumptions | None = None,
    time_limit: float | None = None,
) -> Count:
    """How many solutions there are. Beyond `limit`, or out of time, the count is not exact."""
    most = UNLIMITED if limit is None else whole("limit", limit, 1)
    (puzzle, assumed), deadline = question(puzzle, assume), Deadline(time_limit)
    position = position_with(puzzle, assumed)
    if position is None:
        return Count(0)
    backtracker, few = Backtracker(position), min(3 ** (puzzle.size - 3), _MOST_LISTED)
    with suppress(TimeLimitError):
        if backtracker.advance(deadline, by=min(most + 1, few)) and most >= few:
            with suppress(BudgetError):
                total = _tables(puzzle, assumed, deadline).total()
                return Count(min(total, most), total <= most)
            backtracker.advance(deadline, by=most + 1 - few)
        return Count(min(backtracker.search.solutions, most), backtracker.search.solutions <= most)
    return Count(min(backtracker.search.solutions, most), exact=False)


def _tables(puzzle: Puzzle, assumed: Assumptions, deadline: Deadline) -> RowCounts:
    marks = np.where(puzzle.regions == BLOCKED, -1, 0)
    for cell, is_star in assumed.items():
        marks[cell] = 1 if is_star else -1
    regions = None if puzzle.regionless else puzzle.regions
    return RowCounts(marks, puzzle.stars, regions, _MOST_ENTRIES, deadline)


@shows_progress("counting")
def shares(
    puzzle: Puzzle | Game, limit: int = 100_000, *, time_limit: float | None = None
) -> Shares:
    """Each cell's share of all solutions; where they cannot be counted, of the first `limit`."""
    deadline, limit = Deadline(time_limit), whole("limit", limit, 1, UNLIMITED)
    puzzle, givens = question(puzzle)
    try:
        tally = _tables(puzzle, givens, deadline).by_cell()
        found = Count(tally[0].sum() // puzzle.stars)
    except BudgetError:
        tally, listing = (
            np.zeros(puzzle.regions.shape),
            BacktrackSolver(puzzle, deadline).solutions(givens),
        )
        for solution in islice(listing, limit):
            tally[tuple(zip(*solution, strict=True))] += 1
        found = Count(int(tally[0].sum()) // puzzle.stars, next(listing, None) is None)
    if not found:
        raise NoSolutionError(f"{named(givens)} has no solution, so its cells have no shares")
    return Shares((tally / int(found)).astype(float), found, puzzle)
