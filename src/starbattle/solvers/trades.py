"""Trades: a few stars of a solution, and as many other cells that could hold them instead."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from starbattle.errors import BudgetError, LimitError
from starbattle.puzzle import Puzzle
from starbattle.solvers.question import Assumptions
from starbattle.support.limits import Deadline
from starbattle.vocabulary import BLOCKED, Cell, Solution, touch

FEW_STARS = 4
"""The largest trade worth searching for. Each further star makes the search some ten times
longer."""
_CHEAP_STEPS = 20_000


class Trade(NamedTuple):
    taken: Solution
    put: Solution

    def made_in(self, solution: Solution) -> Solution:
        return tuple(sorted({*solution, *self.put}.difference(self.taken)))


class Trader:
    """Searches for the trades of one solution.

    It takes one star away, and then mends whatever is wrong. A row that is short gets a star, which
    drives out the stars that it touches; a column or region that has too many loses one.

    This finds every trade that contains no smaller one, and some that do.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        solution: Solution,
        givens: Assumptions,
        deadline: Deadline,
        steps: int | None = None,
    ) -> None:
        """With `steps`, the searches raise `BudgetError` after about that many steps in all."""
        self._regions = puzzle.regions.tolist()
        self._solution, self._stars, self._givens = solution, set(solution), givens
        self._deadline, self._most_steps, self._steps = deadline, steps, 0
        self._in_column: dict[int, list[Cell]] = {}
        self._in_region: dict[int, list[Cell]] = {}
        for row, column in solution:
            self._in_column.setdefault(column, []).append((row, column))
            self._in_region.setdefault(self._regions[row][column], []).append((row, column))
        self._spaces: dict[int, list[tuple[Cell, frozenset[Cell]]]] = {}

    def trades(self, most: int) -> Iterator[Trade]:
        """Yield the trades of up to `most` stars. The same trade may come more than once."""
        for star in self._solution:
            if star not in self._givens:
                yield from self._mended(frozenset([star]), (), star, most)

    def _mended(
        self, taken: frozenset[Cell], put: tuple[Cell, ...], first: Cell, most: int
    ) -> Iterator[Trade]:
        self._count_step()
        if crowd := self._overfull(taken, put):
            for star in crowd if len(taken) < most else ():
                if star > first and star not in taken and star not in self._givens:
                    yield from self._mended(taken | {star}, put, first, most)
        elif len(put) == len(taken):
            yield Trade(tuple(sorted(taken)), tuple(sorted(put)))
        else:
            rows = [row for row, _ in taken]
            for row, _ in put:
                rows.remove(row)
            columns = {column for _, column in taken}
            for cell, touched in self._spaces_in(min(rows)):
                if cell[1] in columns or len(taken) < most:
                    now = taken | touched
                    is_apart = not any(touch(cell, other) for other in put)
                    if len(now) <= most and is_apart and min(now) == first:
                        yield from self._mended(now, (*put, cell), first, most)

    def _overfull(self, taken: frozenset[Cell], put: tuple[Cell, ...]) -> list[Cell]:
        """The solution's stars in the column or region that the last star has overfilled."""
        if not put:
            return []
        (row, column), regions = put[-1], self._regions
        if [c for _, c in put].count(column) > [c for _, c in taken].count(column):
            return self._in_column[column]
        region = regions[row][column]
        gained, lost = ([regions[r][c] for r, c in cells].count(region) for cells in (put, taken))
        return self._in_region[region] if gained > lost else []

    def _spaces_in(self, row: int) -> list[tuple[Cell, frozenset[Cell]]]:
        """The cells to which a star could move, each with the stars that it touches."""
        if row not in self._spaces:
            near = [star for star in self._solution if abs(star[0] - row) <= 1]
            cells = ((row, at) for at, region in enumerate(self._regions[row]) if region != BLOCKED)
            self._spaces[row] = [
                (cell, touched)
                for cell in cells
                if cell not in self._stars and cell not in self._givens
                if (touched := frozenset(s for s in near if touch(s, cell))).isdisjoint(
                    self._givens
                )
            ]
        return self._spaces[row]

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps % 1024 == 0:
            self._deadline.check()
            if self._most_steps is not None and self._steps > self._most_steps:
                raise BudgetError("the search for trades used up its steps")


def distance(one: Solution, other: Solution) -> int:
    """How many stars have to move."""
    return len(set(one).difference(other))


def near_pair(
    puzzle: Puzzle, givens: Assumptions, pair: tuple[Solution, ...], deadline: Deadline
) -> tuple[Solution, ...]:
    """Look briefly for two solutions that differ less than `pair`.

    Returns `pair` if none is found.
    """
    traders = {each: Trader(puzzle, each, givens, deadline, _CHEAP_STEPS) for each in pair}
    for most in range(2, min(distance(*pair), FEW_STARS + 1)):
        for solution, trader in traders.items():
            with suppress(LimitError):
                for trade in trader.trades(most):
                    return solution, trade.made_in(solution)
    return pair
