"""All the solutions of one board: listing them, counting them, and each cell's share of them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from starbattle.arguments import whole
from starbattle.errors import BudgetError, NotUniqueError, TimeLimitError
from starbattle.limits import Deadline
from starbattle.progress import shows_progress
from starbattle.puzzle import Puzzle, a_puzzle
from starbattle.research.results import Count, Shares
from starbattle.research.rows import RowCounts
from starbattle.solvers.backtrack import UNLIMITED, Backtracker, Backtracking, position_with
from starbattle.solvers.question import Assumptions, assumptions
from starbattle.vocabulary import BLOCKED, Solution

_MOST_LISTED = 200_000
"""Search lists some solutions before tables are built, whose cost about triples with each size."""


def solutions(
    puzzle: Puzzle, *, assume: Assumptions | None = None, time_limit: float | None = None
) -> Iterator[Solution]:
    """Every solution once, each found only when it is asked for."""
    return Backtracking(a_puzzle(puzzle), Deadline(time_limit)).solutions(
        assumptions(puzzle, assume)
    )


@shows_progress("counting")
def count(
    puzzle: Puzzle,
    limit: int | None = None,
    *,
    assume: Assumptions | None = None,
    time_limit: float | None = None,
) -> Count:
    """How many solutions there are. Beyond `limit`, or out of time, the count is not exact."""
    most = UNLIMITED if limit is None else whole("limit", limit, 1)
    assumed, deadline = assumptions(a_puzzle(puzzle), assume), Deadline(time_limit)
    position = position_with(puzzle, assumed)
    if position is None:
        return Count(0)
    backtracker, few = Backtracker(position), min(3 ** (puzzle.size - 3), _MOST_LISTED)
    with suppress(TimeLimitError):
        if backtracker.advance(deadline, by=min(most + 1, few)) and most >= few:
            with suppress(BudgetError):
                total = _tables(puzzle, assumed, deadline).total
                return Count(min(total, most), total <= most)
            backtracker.advance(deadline, by=most + 1 - few)
        return Count(min(backtracker.search.solutions, most), backtracker.search.solutions <= most)
    return Count(min(backtracker.search.solutions, most), exact=False)


def _tables(puzzle: Puzzle, assumed: Assumptions, deadline: Deadline) -> RowCounts:
    marks = np.where(puzzle.regions == BLOCKED, -1, 0)
    for cell, is_star in assumed.items():
        marks[cell] = 1 if is_star else -1
    return RowCounts(marks, puzzle.stars, puzzle.regions, deadline)


@shows_progress("counting")
def shares(puzzle: Puzzle, limit: int = 100_000, *, time_limit: float | None = None) -> Shares:
    """Each cell's share of all solutions; where they cannot be counted, of the first `limit`."""
    deadline, limit = Deadline(time_limit), whole("limit", limit, 1, UNLIMITED)
    try:
        tables = _tables(a_puzzle(puzzle), {}, deadline)
        tally, found = tables.by_cell(deadline), Count(tables.total)
    except BudgetError:
        tally, listing = (
            np.zeros(puzzle.regions.shape),
            Backtracking(puzzle, deadline).solutions({}),
        )
        for solution in islice(listing, limit):
            tally[tuple(zip(*solution, strict=True))] += 1
        found = Count(int(tally[0].sum()) // puzzle.stars, next(listing, None) is None)
    if not found:
        raise NotUniqueError("the puzzle has no solution, so its cells have no shares")
    return Shares(tally / found, found, puzzle)
