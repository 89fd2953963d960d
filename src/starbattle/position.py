"""A puzzle partly solved by the compiled rules: the one door from Python to a kernel's board."""

import math
from collections.abc import Iterable

import numpy as np

from starbattle.errors import BudgetError
from starbattle.kernels import deduce
from starbattle.kernels.board import Board, keep, mark, set_up
from starbattle.limits import Deadline
from starbattle.vocabulary import KINDS, Cell, Grid, Solution, Unit, cells_of

_MARK = ["row", "column", "is_star"]


class Position:
    """Cells are decided in order, as facts, and `rewind` takes the latest ones back."""

    def __init__(self, regions: Grid, stars: int) -> None:
        self.size = len(regions)
        self.board = Board()
        self.board.size, self.board.stars = self.size, stars
        self.regions = self.board.region_of[: self.size, : self.size]
        self.most_work = math.inf
        """Looking for what-ifs raises `BudgetError` once the board's work is beyond this."""
        self.restart(regions)

    def restart(self, regions: Grid) -> None:
        """Start again, with these regions and nothing decided."""
        self.regions[:] = regions
        set_up(self.board)

    @property
    def facts(self) -> int:
        return self.board.committed

    @property
    def open_cells(self) -> int:
        return self.board.cells - self.board.committed

    def decided(self, is_star: bool, since: int = 0) -> Solution:
        """The cells that hold a star, or are empty, by the facts from number `since` on."""
        facts = self.board.facts[since : self.facts]
        facts = facts[facts["is_star"] == is_star]
        return tuple(sorted(zip(facts["row"].tolist(), facts["column"].tolist(), strict=True)))

    def need(self, *units: Unit) -> int:
        """How many more stars these units take in all."""
        return sum(int(self.board.need[KINDS.index(unit.kind), unit.index]) for unit in units)

    def open_grid(self) -> Grid:
        grid: Grid = self.board.open[0, : self.size, None] >> np.arange(self.size) & 1 == 1
        return grid

    def decide(self, cell: Cell, is_star: bool) -> bool:
        """Decide a cell, and its neighbours if it is a star. False if it is not open."""
        return mark(self.board, cell[0], cell[1], is_star)

    def mark(self, stars: Iterable[Cell] = (), empty: Iterable[Cell] = ()) -> bool:
        """Decide many cells. False if a star's cell is not open."""
        for cell in empty:
            self.decide(cell, False)
        return all(self.decide(cell, True) for cell in stars)

    def rewind(self, facts: int) -> None:
        keep(self.board, facts)

    def settle(self, rules: int) -> bool:
        """Apply rules of levels 1 and 2 until they say no more. False on a contradiction."""
        return deduce.deduce(self.board, rules)

    def apply(self, rule: int) -> bool:
        """Decide all that one rule says now. False if that is nothing, or a contradiction."""
        deduce.look(self.board, rule)
        if self.board.broken or self.board.found == self.board.committed:
            return False
        keep(self.board, self.board.found)
        return True

    def confirm(self, rule: int, stars: Iterable[Cell], empty: Iterable[Cell]) -> bool:
        """Make those of these marks that a rule finds now. False if it finds a contradiction."""
        deduce.look(self.board, rule)
        is_sound = not self.board.broken
        found = set(self.board.facts[self.facts : self.board.found][_MARK].tolist())
        self.rewind(self.facts)
        for is_star, cells in (False, empty), (True, stars):
            for cell in cells:
                if (*cell, is_star) in found:
                    self.decide(cell, is_star)
        return is_sound

    def check_limits(self, deadline: Deadline) -> None:
        """Raise if the time, or the work allowed for what-ifs, has run out."""
        deadline.check()
        if self.board.work > self.most_work:
            raise BudgetError("no what-if was found within the budget")

    def refuted(self, rules: int, rounds: int, deadline: Deadline) -> tuple[tuple[Cell, ...], int]:
        """The cells where a star is contradicted soonest, within `rounds`, and how soon."""
        taken = np.full((self.size, self.size), -1)
        cell = 0
        while cell < taken.size:
            self.check_limits(deadline)
            cell = deduce.try_stars(self.board, rules, rounds, cell, taken)
            rounds = int(taken.min(initial=rounds, where=taken >= 0))
        return cells_of(taken == rounds), rounds
