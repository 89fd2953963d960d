"""The position of a classic puzzle, on the board of bit masks."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np

from starbattle.propagation.board import INSIDE, REGION, TOUCH, Board, set_up
from starbattle.propagation.position import Grounds, Position
from starbattle.propagation.room import most_stars
from starbattle.puzzle import Puzzle
from starbattle.regions import labelled, region_count
from starbattle.rules import CLASSIC, Rules
from starbattle.support.forks import cached_property
from starbattle.units import Units
from starbattle.vocabulary import KINDS, Cell, Grid, Labels, Unit

_REASON = ["axis", "lines", "regions", "stars", "form"]


class MaskPosition(Position):
    board: Board

    def __init__(
        self, regions: Grid, stars: int, labels: Labels = (), rules: Rules = CLASSIC
    ) -> None:
        self._labels, self.rules = labels, rules
        size, self.stars, self.board = len(regions), stars, Board()
        self.board.size, self.board.stars, self.board.regions = size, stars, region_count(regions)
        self.board.measured[:, :size, -1] = -1  # No region has this need.
        self.regions = self.board.region_of[:size, :size]
        self.restart(regions)

    @cached_property
    def units(self) -> Units:
        return Units(self.regions, self.stars, self.rules, [self._labels])

    def restart(self, *layouts: Grid) -> None:
        (self.regions[:],) = layouts
        set_up(self.board)

    def merge(self, regions: list[int]) -> None:
        """Start again, with these regions merged into the first, which takes all their stars."""
        self.restart(np.where(np.isin(self.regions, regions), regions[0], self.regions))
        self.board.need[REGION, regions] = 0
        self.board.need[REGION, regions[0]] = self.stars * len(regions)

    def blank_copy(self) -> Position:
        return MaskPosition(self.regions, self.stars, self._labels, self.rules)

    def puzzle(self) -> Puzzle:
        return Puzzle(labelled(self.regions, self._labels), self.stars, rules=self.rules)

    def need(self, *units: Unit) -> int:
        return sum(int(self.board.need[KINDS.index(unit.kind), unit.index]) for unit in units)

    def room(self, region: Unit, lines: Sequence[Unit], inside: bool = True) -> int:
        band = int(np.bitwise_or.reduce(1 << np.array([line.index for line in lines])))
        axis = KINDS.index(lines[0].kind)
        return most_stars(self.board, region.index, axis, band if inside else ~band)

    def open_grid(self) -> Grid:
        size = len(self.regions)
        grid: Grid = self.board.open[0, :size, None] >> np.arange(size) & 1 == 1
        return grid

    def record_reasons(self, is_on: bool) -> None:
        """Do nothing: on this board, every fact has its reason."""

    def contradiction(self) -> Grounds:
        return self._grounds(*(getattr(self.board.contradiction, name) for name in _REASON))

    def found(self) -> Iterator[tuple[Grounds, list[tuple[bool, Cell]]]]:
        facts = self.board.facts[self.facts : self.board.found]
        rows = facts[facts["propagator"] != TOUCH][[*_REASON, "is_star", "row", "column"]].tolist()
        for reason, group in groupby(sorted(rows), key=lambda row: row[:5]):
            yield (
                self._grounds(*reason),
                [(is_star, (row, column)) for *_, is_star, row, column in group],
            )

    def _grounds(self, axis: int, lines: int, regions: int, need: int, form: int) -> Grounds:
        cited = _units(REGION, regions, self._labels)
        return Grounds(_units(axis, lines), cited, need, form == INSIDE)


@lru_cache(4096)
def _units(kind: int, mask: int, labels: Labels = ()) -> tuple[Unit, ...]:
    bits = reversed(f"{mask % 2**64:b}")
    indices = (index for index, bit in enumerate(bits) if bit == "1")
    return tuple(Unit(KINDS[kind], at, None, labels[at] if labels else "") for at in indices)
