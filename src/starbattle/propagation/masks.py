"""The position of a classic puzzle, on the board of bit masks."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from starbattle.propagation.board import INSIDE, REGION, ROW, TOUCH, Board, set_up
from starbattle.propagation.position import Grounds, Position
from starbattle.propagation.room import most_stars
from starbattle.puzzle import Puzzle
from starbattle.regions import labelled, region_count
from starbattle.rules import CLASSIC, Rules
from starbattle.support.forks import cached_property
from starbattle.units import Units
from starbattle.vocabulary import KINDS, WORD, Cell, Grid, Labels, Unit

_REASON = ["axis", "lines", "regions", "stars", "form"]
_BITS = 1 << np.arange(WORD)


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
        need = self.board.need.item
        return sum([need(KINDS.index(unit.kind), unit.index) for unit in units])

    def room(self, region: Unit, lines: Sequence[Unit], inside: bool = True) -> int:
        band = int(_BITS[[line.index for line in lines]].sum())
        axis = KINDS.index(lines[0].kind)
        return most_stars(self.board, region.index, axis, band if inside else ~band)

    def open_grid(self) -> Grid:
        return _grid(self.board.open[ROW, : len(self.regions)].tobytes())

    def record_reasons(self, is_on: bool) -> None:
        """Do nothing: on this board, every fact has its reason."""

    def contradiction(self) -> Grounds:
        return self._grounds(*(getattr(self.board.contradiction, name) for name in _REASON))

    def found(self) -> Iterator[tuple[Grounds, list[Cell], list[Cell]]]:
        cells: dict[tuple[int, ...], tuple[list[Cell], list[Cell]]] = {}
        facts = sorted(self.board.facts[self.facts : self.board.found].tolist())
        for row, column, is_star, propagator, axis, need, form, lines, regions in facts:
            if propagator != TOUCH:
                own = cells.setdefault((axis, lines, regions, need, form), ([], []))
                own[is_star].append((row, column))
        return ((self._grounds(*reason), *cells[reason]) for reason in sorted(cells))

    def _grounds(self, axis: int, lines: int, regions: int, need: int, form: int) -> Grounds:
        cited = _units(REGION, regions, self._labels)
        return Grounds(_units(axis, lines), cited, need, form == INSIDE)


@lru_cache(64)
def _grid(masks: bytes) -> Grid:
    rows = np.frombuffer(masks, np.int64)
    grid: Grid = rows[:, None] & _BITS[: len(rows)] != 0
    grid.flags.writeable = False
    return grid


@lru_cache(4096)
def _units(kind: int, mask: int, labels: Labels = ()) -> tuple[Unit, ...]:
    bits = reversed(f"{mask % 2**64:b}")
    indices = (index for index, bit in enumerate(bits) if bit == "1")
    return tuple(Unit(KINDS[kind], at, None, labels[at] if labels else "") for at in indices)
