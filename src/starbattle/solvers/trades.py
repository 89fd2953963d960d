"""Trades: a few stars of a solution, and other cells that could hold them instead."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from starbattle.errors import BudgetError, LimitError
from starbattle.puzzle import Puzzle, units_of
from starbattle.solvers.question import Assumptions, checked
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Cell, Solution, cells_of

FEW_STARS = 4
"""The largest trade worth searching for. Each further star makes the search some ten times
longer."""
_CHEAP_STEPS = 20_000


Surplus = dict[int, int]
"""How many stars too many each unit has. A unit that has the right number is left out."""


class Trade(NamedTuple):
    taken: Solution
    put: Solution

    def made_in(self, solution: Solution) -> Solution:
        return tuple(sorted({*solution, *self.put}.difference(self.taken)))


class Trader:
    """Searches for the trades of one solution.

    It takes one star away, and then mends whatever is wrong. A unit that is short gets a star,
    which drives out its neighbours; a unit that has too many loses one.
    If that breaks a rule of the user's own, it takes one more star.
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
        self._solution, self._stars, self._givens = solution, set(solution), givens
        self._deadline, self._most_steps, self._steps = deadline, steps, 0
        self._units = units_of(puzzle)
        self._neighbours = self._units.geometry.neighbours
        self._members: dict[int, tuple[Cell, ...]] = {}
        self._spaces: dict[int, list[tuple[Cell, frozenset[Cell]]]] = {}
        lines = self._units.families[:2]
        self.fewest = 0 if any(None in family.counts for family in lines) else 2
        """The fewest stars that a trade can take. With every line counted, one cannot move."""
        self.finds_all = bool(self.fewest or not self._units.own_rule)
        """False if a rule of the user's own might call for stars that no line needs."""

    def trades(self, most: int) -> Iterator[Trade]:
        """Yield the trades of up to `most` stars. The same trade may come more than once."""
        for cell, homes in () if self.fewest else self._units.homes.items():
            is_free = not (homes or cell in self._stars or cell in self._givens)
            is_free = is_free and self._stars.isdisjoint(self._neighbours(cell))
            if is_free and self._units.keep_own_rule([*self._stars, cell]):
                yield Trade((), (cell,))
        for star in self._solution if most else ():
            if star not in self._givens:
                surplus = self._changed({}, [star], -1)
                yield from self._mended(frozenset([star]), (), surplus, most)

    def _changed(self, surplus: Surplus, cells: Iterable[Cell], step: int) -> Surplus:
        surplus = surplus.copy()
        for cell in cells:
            for unit in self._units.homes[cell]:
                if stars := surplus.pop(unit, 0) + step:
                    surplus[unit] = stars
        return surplus

    def _mended(
        self, taken: frozenset[Cell], put: tuple[Cell, ...], surplus: Surplus, most: int
    ) -> Iterator[Trade]:
        """Go on from some stars taken and put. Only later stars than the first may be taken."""
        self._count_step()
        first, is_last = min(taken), len(taken) == most
        overfull = [unit for unit, stars in surplus.items() if stars > 0]
        if not surplus and self._units.keep_own_rule(self._stars.difference(taken).union(put)):
            yield Trade(tuple(sorted(taken)), tuple(sorted(put)))
        elif overfull or not surplus:
            among = self._cells_in(min(overfull)) if overfull else self._solution
            for star in () if is_last else among:
                is_movable = star in self._stars and star not in taken and star not in self._givens
                if is_movable and star > first:
                    yield from self._mended(
                        taken | {star}, put, self._changed(surplus, [star], -1), most
                    )
        else:
            for cell, touched in self._spaces_in(min(surplus)):
                if is_last and not all(map(surplus.__contains__, self._units.homes[cell])):
                    continue
                if len(now := taken | touched) > most or min(now) < first:
                    continue
                if cell not in put and self._neighbours(cell).isdisjoint(put):
                    after = self._changed(self._changed(surplus, now - taken, -1), [cell], 1)
                    yield from self._mended(now, (*put, cell), after, most)

    def _cells_in(self, unit: int) -> tuple[Cell, ...]:
        if unit not in self._members:
            self._members[unit] = cells_of(self._units.inside([list(self._units.counts)[unit]]))
        return self._members[unit]

    def _spaces_in(self, unit: int) -> list[tuple[Cell, frozenset[Cell]]]:
        """The cells to which a star could move, each with the stars that it would drive out."""
        if unit in self._spaces:
            return self._spaces[unit]
        self._spaces[unit] = [
            (cell, touched)
            for cell in self._cells_in(unit)
            if cell in self._units.homes and cell not in self._stars and cell not in self._givens
            if (touched := self._neighbours(cell) & self._stars).isdisjoint(self._givens)
        ]
        return self._spaces[unit]

    def _count_step(self) -> None:
        self._steps += 1
        if self._steps % 1024 == 0:
            self._deadline.check()
            if self._most_steps is not None and self._steps > self._most_steps:
                raise BudgetError("the search for trades used up its steps")


def distance(one: Solution, other: Solution) -> int:
    """How many of the first solution's stars have to move."""
    return len(set(one).difference(other))


def near_pair(
    puzzle: Puzzle, givens: Assumptions, pair: tuple[Solution, ...], deadline: Deadline
) -> tuple[Solution, ...]:
    """Look briefly for two solutions that differ less than `pair`.

    Returns `pair` if none is found.
    """
    traders = {each: Trader(puzzle, each, givens, deadline, _CHEAP_STEPS) for each in pair}
    for most in range(traders[pair[0]].fewest, min(distance(*pair), FEW_STARS + 1)):
        for solution, trader in traders.items():
            with suppress(LimitError):
                for trade in trader.trades(most):
                    return solution, checked(puzzle, givens, trade.made_in(solution))
    return pair
