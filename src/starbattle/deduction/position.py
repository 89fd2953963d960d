"""A puzzle partly solved. Outside this package, it is the one way to read and mark a board."""

from collections.abc import Iterable, Sequence

import numpy as np

from starbattle.deduction.board import REGION, Board, keep, mark, set_up
from starbattle.deduction.room import most_stars
from starbattle.rules import region_count, unit_cells
from starbattle.vocabulary import KINDS, Cell, Grid, Solution, Unit


class Position:
    """A board being solved.

    Each decided cell is a fact, and `rewind` takes the latest ones back.
    """

    def __init__(self, regions: Grid, stars: int) -> None:
        self.size, self.stars = len(regions), stars
        self.board = Board()
        """The state that kernels work on."""
        self.board.size, self.board.stars = self.size, stars
        self.board.regions = region_count(regions)
        self.regions = self.board.region_of[: self.size, : self.size]
        self.restart(regions)

    def restart(self, regions: Grid) -> None:
        """Start again, with these regions and nothing decided."""
        self.regions[:] = regions
        set_up(self.board)

    def merge(self, regions: list[int]) -> None:
        """Start again, with these regions merged into the first, which takes all their stars."""
        self.restart(np.where(np.isin(self.regions, regions), regions[0], self.regions))
        self.board.need[REGION, regions] = 0
        self.board.need[REGION, regions[0]] = self.stars * len(regions)

    @property
    def facts(self) -> int:
        return self.board.committed

    @property
    def open_cells(self) -> int:
        return self.board.cells - self.board.committed

    @property
    def is_broken(self) -> bool:
        """Whether a propagator has found a contradiction."""
        return bool(self.board.broken)

    @property
    def work(self) -> int:
        """A count that grows with the time spent, so that time can be limited without a clock."""
        return self.board.work

    def spend(self, work: int) -> None:
        self.board.work += work

    def decided(self, is_star: bool, since: int = 0) -> Solution:
        """List the cells decided as stars, or as empty, by the facts from number `since` on."""
        facts = self.board.facts[since : self.facts]
        facts = facts[facts["is_star"] == is_star]
        return tuple(sorted(zip(facts["row"].tolist(), facts["column"].tolist(), strict=True)))

    def need(self, *units: Unit) -> int:
        """How many more stars these units take in all."""
        return sum(int(self.board.need[KINDS.index(unit.kind), unit.index]) for unit in units)

    def room(self, region: Unit, lines: Sequence[Unit], inside: bool = True) -> int:
        """The most stars that a region can still put in these lines, or outside them."""
        band = int(np.bitwise_or.reduce(1 << np.array([line.index for line in lines])))
        axis = KINDS.index(lines[0].kind)
        return most_stars(self.board, region.index, axis, band if inside else ~band)

    def open_grid(self) -> Grid:
        grid: Grid = self.board.open[0, : self.size, None] >> np.arange(self.size) & 1 == 1
        return grid

    def open_in(self, units: Iterable[Unit]) -> Grid:
        inside = np.zeros((self.size, self.size), bool)
        for unit in units:
            inside |= unit_cells(self.regions, unit)
        return inside & self.open_grid()

    def open_units(self) -> tuple[Unit, ...]:
        rows, columns = np.nonzero(self.open_grid())
        homes = rows, columns, self.regions[rows, columns] if self.board.regions else rows[:0]
        return tuple(
            Unit(kind, index)
            for kind, indices in zip(KINDS, homes, strict=True)
            for index in np.unique(indices).tolist()
        )

    def regions_in(self, units: Iterable[Unit]) -> tuple[Unit, ...]:
        """The regions that have open cells in these units."""
        found = np.unique(self.regions[self.open_in(units)]).tolist()
        return tuple(Unit("region", index) for index in found)

    def decide(self, cell: Cell, is_star: bool) -> bool:
        """Decide a cell, and its neighbours if it is a star. Returns False if it is not open."""
        return mark(self.board, cell[0], cell[1], is_star)

    def mark(self, stars: Iterable[Cell] = (), empty: Iterable[Cell] = ()) -> bool:
        """Decide many cells. Returns False if a star's cell is not open."""
        for cell in empty:
            self.decide(cell, False)
        return all(self.decide(cell, True) for cell in stars)

    def rewind(self, facts: int) -> None:
        keep(self.board, facts)
