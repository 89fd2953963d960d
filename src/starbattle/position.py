"""A puzzle partly solved by the compiled rules: the one door from Python to a kernel's board."""

from collections.abc import Iterable

import numpy as np

from starbattle.kernels import deduce
from starbattle.kernels.board import Board, keep, mark, set_up
from starbattle.limits import Deadline
from starbattle.vocabulary import Cell, Grid, Solution, cells_of


class Position:
    """Cells are decided in order, as facts, and `rewind` takes the latest ones back."""

    def __init__(self, regions: Grid, stars: int) -> None:
        self.size = len(regions)
        self.board = Board()
        self.board.size, self.board.stars = self.size, stars
        self.regions = self.board.region_of[: self.size, : self.size]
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

    def open_grid(self) -> Grid:
        grid: Grid = self.board.open[0, : self.size, None] >> np.arange(self.size) & 1 == 1
        return grid

    def mark(self, stars: Iterable[Cell] = (), empty: Iterable[Cell] = ()) -> bool:
        """Decide cells, and the neighbours of the stars. False if a star's cell is not open."""
        for row, column in empty:
            mark(self.board, row, column, False)
        return all(mark(self.board, row, column, True) for row, column in stars)

    def rewind(self, facts: int) -> None:
        keep(self.board, facts)

    def settle(self, rules: int) -> bool:
        """Apply rules of levels 1 and 2 until they have no more to say. False on a contradiction."""
        return deduce.deduce(self.board, rules)

    def apply(self, rule: int) -> bool:
        """Decide all that one rule says now. False if that is nothing, or a contradiction."""
        deduce.look(self.board, rule)
        if self.board.broken or self.board.found == self.board.committed:
            return False
        keep(self.board, self.board.found)
        return True

    def refuted(self, rules: int, rounds: int, deadline: Deadline) -> tuple[tuple[Cell, ...], int]:
        """The cells where a star is contradicted soonest, within `rounds`, and how soon."""
        taken = np.full((self.size, self.size), -1)
        cell = 0
        while cell < taken.size:
            deadline.check()
            cell = deduce.try_stars(self.board, rules, rounds, cell, taken)
            rounds = int(taken.min(initial=rounds, where=taken >= 0))
        return cells_of(taken == rounds), rounds
