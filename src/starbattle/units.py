"""A puzzle's units, and the plain check of some stars against them. Every solver must pass it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from starbattle.geometry import geometry
from starbattle.regions import region_count
from starbattle.rules import CLASSIC, Conflicts, Counts, Rules, own_rule_on
from starbattle.support.forks import cached_property
from starbattle.vocabulary import (
    BLOCKED,
    KINDS,
    Cell,
    Grid,
    Kind,
    Labels,
    Unit,
    cells_of,
    grid_of,
    region_name,
)

_unit = lru_cache(4096)(Unit)


class Family(NamedTuple):
    """Units that share no cell: the rows, the columns, or the regions of one board."""

    kind: Kind
    board: int | None
    labels: Grid
    """The number of each cell's unit; -1 if it is in none."""
    counts: tuple[int | None, ...]
    """The stars that each unit takes; None if it is not counted."""
    names: Labels = ()

    def unit(self, index: int) -> Unit:
        name = self.names[index] if index < len(self.names) else ""
        return _unit(self.kind, index, self.board, name)


class Quota(NamedTuple):
    cells: tuple[Cell, ...]
    stars: int


class Units:
    """All that a puzzle asks of its stars: a count in each unit, the `geometry`'s spacing, and
    any `own_rule`.

    Solvers, checks and drawings read this, and not the rules from which it is derived.
    """

    def __init__(
        self, regions: Grid, stars: int, rules: Rules = CLASSIC, names: Sequence[Labels] = ()
    ) -> None:
        height, width = regions.shape
        self.geometry = geometry(height, width, rules.wrap, rules.apart)
        self.layouts = [regions, *map(np.array, rules.twins)]
        """The regions of each board: the puzzle's own, and then its twins."""
        self.names = names
        """The labels that each board came with."""
        self.own_rule = own_rule_on(rules, (height, width))

        def each(counts: Counts, units: int) -> tuple[int | None, ...]:
            if isinstance(counts, tuple):
                return counts
            return (stars if counts is None else counts,) * units

        rows, columns = _lines(height, width)
        self.families = [
            Family("row", None, rows, each(rules.rows, height)),
            Family("column", None, columns, each(rules.columns, width)),
        ]
        for board, layout in enumerate(self.layouts):
            if count := region_count(layout):
                own = board if rules.twins else None
                counts, labels = each(rules.regions, count), names[board] if names else ()
                self.families.append(Family("region", own, layout, counts, labels))

        self.others = {Unit("area", at): Quota(*area) for at, area in enumerate(rules.areas)}
        """The units that are in no family, because they may overlap."""
        for at, held in enumerate(() if rules.diagonals is None else each(rules.diagonals, 2)):
            if held is not None:
                cells = tuple((row, width - 1 - row if at else row) for row in range(height))
                self.others[Unit("diagonal", at)] = Quota(cells, held)

    @cached_property
    def counts(self) -> dict[Unit, int]:
        """The stars in each unit that is counted."""
        in_families = {
            family.unit(index): stars
            for family in self.families
            for index, stars in enumerate(family.counts)
            if stars is not None
        }
        return in_families | {unit: quota.stars for unit, quota in self.others.items()}

    def quotas(self, kinds: Collection[Kind] = KINDS) -> Iterator[tuple[Unit, Quota]]:
        """Each counted unit of these kinds, with its cells in reading order and its stars."""
        for family in (family for family in self.families if family.kind in kinds):
            members = defaultdict(list)
            labels = family.labels.ravel().tolist()
            for cell, label in zip(self.geometry.cells, labels, strict=True):
                members[label].append(cell)
            for index, stars in enumerate(family.counts):
                if stars is not None:
                    yield family.unit(index), Quota(tuple(members[index]), stars)
        yield from (pair for pair in self.others.items() if pair[0].kind in kinds)

    @cached_property
    def homes(self) -> dict[Cell, tuple[int, ...]]:
        """For each cell that is not blocked, the places in `counts` of the units that hold it."""
        numbers, places = iter(range(len(self.counts))), []
        for _, _, labels, counts, _ in self.families:
            own = [-1 if stars is None else next(numbers) for stars in (*counts, None)]
            places.append(np.take(own, labels).ravel().tolist())
        homes = dict(zip(self.geometry.cells, zip(*places, strict=True), strict=True))
        for number, quota in zip(numbers, self.others.values(), strict=True):
            homes |= {cell: (*homes[cell], number) for cell in quota.cells}
        for cell in cells_of(self.layouts[0] == BLOCKED):
            del homes[cell]
        if any(-1 in own for own in places):
            return {cell: tuple(it for it in own if it >= 0) for cell, own in homes.items()}
        return homes

    @property
    def total(self) -> int | None:
        """The number of stars in a solution; None if no family counts them all."""
        is_open = self.layouts[0] != BLOCKED
        for _, _, labels, counts, _ in self.families:
            if None not in counts and (labels[is_open] >= 0).all():
                return sum(filter(None, counts))
        return None

    def uncounted(self, ignored: Collection[Unit] = ()) -> tuple[Cell, ...]:
        """The open cells that no unit counts, once the `ignored` regions are left out."""
        if any(None not in family.counts for family in self.families[:2]):
            return ()
        counted = self.inside(unit for unit in self.counts if unit not in ignored)
        return cells_of(~counted & (self.layouts[0] != BLOCKED))

    def label(self, region: int, board: int = 0) -> str:
        """What words and drawings call a region of one board."""
        return (
            self.names[board][region] if self.names and self.names[board] else region_name(region)
        )

    def family_of(self, unit: Unit) -> Family | None:
        for family in self.families:
            if family.kind == unit.kind and family.board == unit.board:
                return family
        return None

    def inside(self, units: Iterable[Unit]) -> Grid:
        """A grid that is true in the cells of these units."""
        inside = np.zeros(self.geometry.shape, bool)
        for unit in units:
            inside |= self.grid(unit)
        return inside

    def grid(self, unit: Unit) -> Grid:
        """A grid that is true in the cells of one unit."""
        if family := self.family_of(unit):
            return np.equal(family.labels, unit.index)
        return grid_of(self.others[unit].cells, self.geometry.shape)

    def home_of(self, cell: Cell) -> Unit:
        """The unit that a hint names to point at a cell: its region, or else its row."""
        homes = (each for each in [*self.families[2:], *self.families] if each.labels[cell] >= 0)
        family = next(homes)
        return family.unit(family.labels.item(cell))

    def touching(self, stars: Collection[Cell]) -> tuple[Cell, ...]:
        placed, neighbours = set(stars), self.geometry.neighbours
        return tuple(sorted([star for star in placed if not placed.isdisjoint(neighbours(star))]))

    def surpluses(self, stars: Collection[Cell]) -> Iterator[tuple[Unit, int]]:
        """Each unit that has the wrong number of stars, and by how many it has too many."""
        for family in self.families:
            held = [0] * (len(family.counts) + 1)  # The last is for the stars that are in no unit.
            for index in map(family.labels.item, stars):
                held[index] += 1
            for index, takes in enumerate(() if (*held[:-1],) == family.counts else family.counts):
                if takes not in (held[index], None):
                    yield family.unit(index), held[index] - takes
        for unit, quota in self.others.items():
            if surplus := len(set(quota.cells).intersection(stars)) - quota.stars:
                yield unit, surplus

    def conflicts(self, stars: Collection[Cell]) -> Conflicts:
        overfull = (unit for unit, surplus in self.surpluses(stars) if surplus > 0)
        return Conflicts(self.touching(stars), tuple(overfull), self._break_own_rule(stars))

    def _break_own_rule(self, stars: Collection[Cell]) -> bool:
        """Whether the rule is seen to fail, whatever the cells that are left hold."""
        if not (self.own_rule and stars):
            return False
        short = {unit for unit, surplus in self.surpluses(stars) if surplus < 0}
        closed = self.inside(self.counts.keys() - short) | (self.layouts[0] == BLOCKED)
        free = set(cells_of(~closed)).difference(*map(self.geometry.neighbours, stars))
        if free <= set(stars):
            return not self.own_rule.is_kept_by(stars)
        return bool(self.own_rule.model.forbids(stars, free))

    def without_own_rule(self) -> "Units":
        other = copy(self)
        other.own_rule = None
        return other

    def keep_own_rule(self, stars: Collection[Cell]) -> bool:
        return not self.own_rule or self.own_rule.is_kept_by(stars)

    def are_met_by(self, stars: Collection[Cell]) -> bool:
        """Whether these stars are a complete solution."""
        return (
            len(set(stars)) == len(stars)
            and BLOCKED not in map(self.layouts[0].item, stars)
            and not any(self.surpluses(stars))
            and not self.touching(stars)
            and self.keep_own_rule(stars)
        )


@cache
def _lines(height: int, width: int) -> tuple[Grid, ...]:
    return tuple(np.indices((height, width)))


def is_placement(stars: Collection[Cell], size: int) -> bool:
    """Are there equally many stars in every row and column, none touching?"""
    if not stars or len(stars) % size or max(map(max, stars)) >= size:
        return False
    return Units(np.zeros((size, size), int), len(stars) // size).are_met_by(stars)
