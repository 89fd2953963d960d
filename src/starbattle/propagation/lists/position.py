"""The position of a variant, or of a board that is too large for bit masks."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from starbattle.compiled.struct import Array
from starbattle.geometry import Geometry
from starbattle.propagation.board import INSIDE
from starbattle.propagation.lists.board import set_up
from starbattle.propagation.lists.remainder import most_stars
from starbattle.propagation.lists.state import LINES, UNCOUNTED, Lists
from starbattle.propagation.position import Grounds, Position, T
from starbattle.puzzle import Puzzle, given_labels
from starbattle.regions import labelled
from starbattle.support.threads import interruptibly
from starbattle.units import Units
from starbattle.vocabulary import BLOCKED, WORD, Cell, Grid, Unit


class ListPosition(Position):
    board: Lists

    def __init__(self, puzzle: Puzzle) -> None:
        self.rules, self.stars, self.board = puzzle.rules, puzzle.stars, Lists()
        self.units = Units(puzzle.regions.copy(), puzzle.stars, puzzle.rules, given_labels(puzzle))
        self.regions = self.units.layouts[0]
        self._number_units()
        self._list_cells()
        self.restart(*self.units.layouts)

    def _number_units(self) -> None:
        """Number the units. Each board's regions end with one for the cells that are in none."""
        board, units, listed = self.board, self.units, list[Unit]()
        for number, family in enumerate(units.families):
            board.first[number] = len(listed)
            listed += map(family.unit, range(len(family.counts) + (number >= LINES)))
        board.families = len(units.families)
        board.first[board.families] = len(listed)
        listed += sorted(units.others, key=lambda unit: (unit.kind == "area", unit))
        board.diagonals = sum(unit.kind == "diagonal" for unit in units.others)
        board.unit_count = len(listed)
        board.units["stars"][: len(listed)] = [units.counts.get(it, UNCOUNTED) for it in listed]
        self._listed, self._numbers = listed, {unit: at for at, unit in enumerate(listed)}

    def _list_cells(self) -> None:
        """Fill in all that a change of regions leaves alone."""
        board, geometry, area = self.board, self.units.geometry, self.regions.size
        board.height, board.width, board.joins[:] = *geometry.shape, geometry.joins
        neighbours, loose = _neighbours(geometry)
        board.degree, board.is_king = len(loose), self.rules.apart == "king"
        board.cell["row"][:area], board.cell["column"][:area] = divmod(np.arange(area), board.width)
        board.cell["neighbours"][:area, : len(loose)], board.loose[: len(loose)] = neighbours, loose

        homes, stop = np.full(area, board.families), board.families * area
        others = range(board.first[board.families], board.unit_count)
        members = [
            np.array(self.units.others[self._listed[unit]].cells) @ (geometry.width, 1)
            for unit in others
        ]
        for cells in members:
            homes[cells] += 1
        self._starts = homes.cumsum() - homes
        board.cell["start"][:area], board.cell["stop"][:area] = self._starts, self._starts + homes
        slots = self._starts + board.families
        for unit, cells in zip(others, members, strict=True):
            start, stop = stop, stop + len(cells)
            board.units["start"][unit], board.units["stop"][unit] = start, stop
            board.members[start:stop], board.homes[slots[cells]] = cells, unit
            slots[cells] += 1

    def restart(self, *layouts: Grid) -> None:
        board = self.board
        for own, layout in zip(self.units.layouts, layouts, strict=True):
            own[:] = layout
        for number, (_, _, labels, counts, _) in enumerate(self.units.families):
            homes = labels.ravel() % (len(counts) + 1) + board.first[number]
            board.homes[self._starts + number] = homes
        board.is_open[: self.regions.size] = self.regions.ravel() != BLOCKED
        set_up(board)

    def blank_copy(self) -> Position:
        return ListPosition(self.puzzle())

    def run(self, kernel: Callable[..., T], *arguments: Any) -> T:
        """On a large board one sweep can take seconds, so it runs where it can be halted."""
        if self.regions.size <= WORD**2:
            return kernel(self.board, *arguments)
        halt = partial(setattr, self.board, "is_halted", True)
        return interruptibly(partial(kernel, self.board, *arguments), halt, self.deadline.check)

    def puzzle(self) -> Puzzle:
        first, *twins = map(labelled, self.units.layouts, self.units.names)
        return Puzzle(first, self.stars, rules=self.rules.replace(twins=twins))

    def need(self, *units: Unit) -> int:
        needs = self.board.units["need"]
        return sum(int(needs[self._numbers[unit]]) for unit in units)

    def room(self, region: Unit, lines: Sequence[Unit], inside: bool = True) -> int:
        band = np.array([self._numbers[line] for line in lines])
        return most_stars(self.board, self._numbers[region], band, inside)

    def open_grid(self) -> Grid:
        is_open: Grid = self.board.is_open[: self.regions.size] > 0
        return is_open.reshape(self.regions.shape)

    def record_reasons(self, is_on: bool) -> None:
        self.board.is_recording = is_on

    def contradiction(self) -> Grounds:
        return self._grounds(self.board.contradiction)

    def found(self) -> Iterator[tuple[Grounds, list[Cell], list[Cell]]]:
        facts = self.board.facts[self.facts : self.board.found]
        for start in np.unique(facts["reason"][facts["reason"] >= 0]).tolist():
            rows = facts[facts["reason"] == start][["is_star", "row", "column"]].tolist()
            empty, stars = ([it[1:] for it in sorted(rows) if it[0] == kind] for kind in (0, 1))
            yield self._grounds(start), empty, stars

    def _grounds(self, start: int) -> Grounds:
        need, form, family, cited = self.board.recorded[start : start + 4].tolist()
        numbers = self.board.recorded[start + 4 : start + 4 + cited].tolist()
        needing = tuple(self._listed[at] for at in sorted(numbers) if at >= 0)
        covering = tuple(self._listed[~at] for at in sorted(numbers, reverse=True) if at < 0)
        lines, regions = (covering, needing) if form == INSIDE else (needing, covering)
        board = regions[0].board if regions else self.units.families[family].board
        return Grounds(lines, regions, need, form == INSIDE, board)


@lru_cache(16)
def _neighbours(geometry: Geometry) -> tuple[Array, list[int]]:
    """The table of each cell's neighbours, and `Lists.loose`."""
    moves = geometry.spacing.moves
    loose = [
        sum(
            1 << at
            for at, (down, across) in enumerate(moves)
            if (down - move[0], across - move[1]) not in (*moves, (0, 0))
        )
        for move in moves
    ]
    return geometry.table(moves), loose
