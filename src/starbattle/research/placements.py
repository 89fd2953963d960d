"""Placements: K stars in every row and column, none touching, with no regions."""

from collections.abc import Iterator
from math import comb, factorial

import numpy as np

from starbattle.compiled.chance import Chance, Stream, below
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.errors import BudgetError
from starbattle.generation.options import Seed, a_seed, square_board
from starbattle.research import two_stars
from starbattle.solvers.rows import RowCounts
from starbattle.support.arguments import board_size, stops_at, whole
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import LARGEST, WORD, Solution

_ENTRIES_IN_A_GB = 50_000_000
"""How many entries each table may have for a GB of memory. A count needs two tables at once."""
_TABLES_UP_TO = {1: 18, 2: 13}
"""For one star and for two: the largest size that uses tables. Other methods are quicker beyond
it."""
_DEALS_AT_ONCE, _MOST_ROUNDS = 500_000, 10_000


def _tables(size: int, stars: int, deadline: Deadline, memory: int = 2) -> RowCounts:
    stops_at(
        WORD,
        "counting or sampling placements of several stars",
        size,
        "no memory would hold the tables",
    )
    most = whole("memory", memory, 1) * _ENTRIES_IN_A_GB
    return RowCounts(np.zeros((size, size), int), stars, None, most, deadline)


@shows_progress("counting")
def count_placements(
    size: int, stars: int, *, memory: int = 2, time_limit: float | None = None
) -> int:
    """Count exactly the ways to put `stars` stars in each row and column, none touching.

    Raises `BudgetError` beyond the sizes in the manual's page on research.

    Args:
        size: Cells a side.
        stars: The number of stars in each row and column.
        memory: About how many GB the tables may take.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> sb.count_placements(10, 2)
    146510
    """
    size, stars, deadline = (
        board_size(size),
        whole("stars", stars, 1, LARGEST),
        Deadline(time_limit),
    )
    if stars == 1:
        return _permutations_apart(size)
    if stars == 2 and _TABLES_UP_TO[2] < size <= two_stars.LARGEST_SIZE:
        return two_stars.count_by_differences(size, deadline)
    return _tables(size, stars, deadline, memory).total()


def _permutations_apart(size: int) -> int:
    """Count the placements of one star, by inclusion and exclusion over touching pairs of rows.

    The touching pairs form runs. Each run either rises or falls, and is then placed as one piece.
    """
    return factorial(size) + sum(
        (-1 if pairs % 2 else 1)
        * (comb(pairs - 1, runs - 1) * comb(size - pairs, runs) << runs)
        * factorial(size - pairs)
        for pairs in range(1, size)
        for runs in range(1, pairs + 1)
    )


@shows_progress("counting")
def sample_placements(
    size: int,
    stars: int,
    *,
    count: int = 1,
    seed: Seed | None = None,
    time_limit: float | None = None,
) -> Iterator[Solution]:
    """Draw placements at random, independently and exactly uniformly. Each is a tuple of cells.

    It works at any size with one or two stars, and otherwise where `count_placements` does.

    Args:
        size: Cells a side.
        stars: The number of stars in each row and column.
        count: How many placements to draw.
        seed: A number or any text. By default, a random seed is used.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> next(sb.sample_placements(6, 1, seed=1))
    ((0, 3), (1, 1), (2, 5), (3, 2), (4, 0), (5, 4))
    """
    chance, count = Chance(a_seed(seed), "sample"), whole("count", count)
    (size, stars), deadline = square_board(size, stars), Deadline(time_limit)
    if size > _TABLES_UP_TO.get(stars, LARGEST):
        return (_dealt(size, stars, chance, deadline) for _ in range(count))
    counts = _tables(size, stars, deadline)
    tables = list(counts.tables())
    return (counts.sample(tables, chance) for _ in range(count))


def _dealt(size: int, stars: int, chance: Chance, deadline: Deadline) -> Solution:
    """Shuffle a pack with K cards for each column, and deal K to each row, until no stars touch.

    Equally many deals give each placement. About one in 7 works for one star, and one in two
    million for two.
    """
    stream, pack = Stream(), np.arange(size).repeat(stars)
    stream.state = chance.bits(62)
    for _ in range(_MOST_ROUNDS):
        deadline.check()
        if _deal_until_apart(stream, pack, stars):
            return tuple(sorted((at // stars, column) for at, column in enumerate(pack.tolist())))
    raise BudgetError("no deal of the stars kept them apart")


@routine
def _deal(stream: Stream, pack: Array, stars: int) -> bool:
    for at in range(len(pack)):
        number, left = below(stream, 2**31), len(pack) - at
        drawn = at + number % left
        pack[at], pack[drawn] = pack[drawn], pack[at]
        # The last few numbers would make some cards likelier than others.
        if number - number % left + left > 2**31:
            return False
        for earlier in range(max(at // stars - 1, 0) * stars, at):  # In this row and the one above.
            if abs(pack[earlier] - pack[at]) <= 1:
                return False
    return True


@kernel
def _deal_until_apart(stream: Stream, pack: Array, stars: int) -> bool:
    for _ in range(_DEALS_AT_ONCE):  # noqa: SIM110
        if _deal(stream, pack, stars):
            return True
    return False
