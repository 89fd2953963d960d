"""The layouts that a question is about: one board, one set of rules, and a least region size."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from starbattle.compiled.struct import Array
from starbattle.errors import InputError
from starbattle.generation.options import board, region_limits
from starbattle.generation.totals import check_counts, star_total
from starbattle.geometry import Geometry, geometry
from starbattle.puzzle import Puzzle, units_of
from starbattle.research.rarity.walk import MOST_REGIONS
from starbattle.rules import CLASSIC, Rules, fitted, rules_named, simplified, some_rules
from starbattle.support.arguments import stops_at, whole
from starbattle.vocabulary import WORD, Record, Size, counted, shape_of, size_named

STARTS = 4


@dataclass(frozen=True)
class Space:
    size: Size
    stars: int
    rules: Rules
    regions: int
    min_region: int

    @property
    def geometry(self) -> Geometry:
        return geometry(*shape_of(self.size), self.rules.wrap, self.rules.apart)

    @property
    def area(self) -> int:
        return self.geometry.height * self.geometry.width

    @property
    def quota(self) -> int | None:
        """The stars in a region; None if the rules list a count for each."""
        counts = self.rules.regions
        return None if isinstance(counts, tuple) else counts or self.stars

    def to_record(self) -> Record:
        board = {"size": np.array(self.size).tolist(), "stars": self.stars}
        return board | {"rules": self.rules.to_record(), "min_region": self.min_region}

    def puzzle(self, layout: Array) -> Puzzle:
        return Puzzle(layout.reshape(self.geometry.shape), self.stars, rules=self.rules)

    def example(self) -> Puzzle:
        return self.puzzle(self.start(0))

    def regionless(self) -> Puzzle:
        """The board whose solutions are the placements. A list of counts leaves the twins out."""
        rules = self.rules if self.quota else self.rules.replace(regions=None, twins=())
        return Puzzle(np.zeros(self.geometry.shape, int), self.stars, rules=rules)

    def fixed_units(self) -> Iterator[Array]:
        """The cells of each diagonal, area and region of a twin; and, by itself, each cell that a
        rule of the user's own mentions. A trade that keeps all their counts keeps those rules."""
        units = units_of(self.regionless())
        groups = [quota.cells for _, quota in units.quotas({"region", "diagonal", "area"})]
        groups += [(cell,) for cell in sorted(units.own_rule.scope if units.own_rule else ())]
        return (np.array(cells) @ (self.geometry.width, 1) for cells in groups)

    def start(self, kind: int) -> Array:
        """One of `STARTS` layouts that are far apart.

        A path winds along the rows or the columns, and is cut into equal parts, or into one long
        part and others that are as short as they may be.
        """
        by_columns, is_lopsided = divmod(kind, 2)
        cells = np.arange(self.area).reshape(self.geometry.shape)
        path = (cells.T if by_columns else cells).copy()
        path[1::2] = path[1::2, ::-1]
        places, layout = np.arange(self.area), np.empty(self.area, np.int16)
        if is_lopsided:
            layout[path.ravel()] = np.minimum(places // self.min_region, self.regions - 1)
        else:
            layout[path.ravel()] = places * self.regions // self.area
        return layout


def board_named(size: Size, stars: int, rules: Rules, min_region: int) -> str:
    parts = [size_named(size), counted(stars, "star")]
    if rules != CLASSIC:
        parts.append(rules_named(rules))
    if min_region > 1:
        parts.append(f"regions of at least {min_region} cells")
    return ", ".join(parts)


def a_space(size: Any, stars: Any, rules: Any, min_region: Any) -> Space:
    """Check the arguments that say which layouts are meant."""
    rules = some_rules(rules)
    size, stars = board(None, size, stars, rules)
    stops_at(WORD, "the walk over layouts", size, "its tables hold no more cells")
    rules = fitted(rules, shape_of(size))
    check_counts(rules, size, stars, None, regionless=False)
    listed, rules = rules.regions, simplified(rules, stars)
    if isinstance(listed, tuple):  # Even if its counts are alike, a list says how many there are.
        regions, rules = len(listed), rules.replace(regions=listed)
    elif total := star_total(rules, size, stars):
        regions = total // (rules.regions or stars)
    else:
        raise InputError(
            "these rules leave the number of regions open: count every row or every column, "
            "or list a count for each region"
        )
    height, width = shape_of(size)
    space = Space(size, stars, rules, regions, whole("min_region", min_region, 1))
    region_limits(height * width, regions, min_region, None)
    if not 2 <= regions <= MOST_REGIONS:
        raise InputError(f"the walk takes 2 to {MOST_REGIONS:,} regions, not {regions:,}")
    if regions * space.min_region == space.area:
        raise InputError(
            f"the walk cannot move when every region has just {min_region} cells, since it changes "
            "their sizes: give a lower min_region"
        )
    space.example()  # The twins must have as many regions.
    return space
