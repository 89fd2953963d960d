"""A setter's drawing: some whole regions and blocked cells, round which the rest is made."""

import re
import string
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from starbattle.errors import ImpossibleError, InputError
from starbattle.formats.templates import template_rows
from starbattle.regions import BLOCKED_LABELS, mirrored, pieces, rectangle, square
from starbattle.rules import CLASSIC, Rules, has_usual_counts
from starbattle.support.arguments import board_size
from starbattle.support.forks import cached_property
from starbattle.support.limits import clock
from starbattle.vocabulary import (
    BLOCKED,
    LARGEST,
    SMALLEST,
    WORD,
    Cell,
    Grid,
    Unit,
    cell_name,
    counted,
)

FREE = -2
_LETTERS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+="
_LABELS = _LETTERS + "".join(map(chr, range(0x100, 0x100 + LARGEST))) + ".#"
"""Region numbers as characters. From the end, they are `BLOCKED` and `FREE`."""


class Obstacle(NamedTuple):
    fact: str
    """In words that also suit the widget's editor, whose user locks regions."""
    remedy: str
    """For the author of a template."""


@dataclass(frozen=True)
class Template:
    rows: tuple[str, ...]
    """The regions are named in order of first appearance."""
    wrap: str | None = None

    @classmethod
    def read(cls, drawing: Any, rules: Rules = CLASSIC) -> "Template":
        """Read a template from rows of any labels, or from their text."""
        rows = template_rows(drawing) if isinstance(drawing, str) else drawing
        rows = square(rows) if has_usual_counts(rules) else rectangle(rows)
        board_size(max(len(rows), len(rows[0]), SMALLEST))
        numbers = dict.fromkeys(BLOCKED_LABELS, BLOCKED) | dict.fromkeys(".· ", FREE)
        names = dict.fromkeys(label for row in rows for label in row if label not in numbers)
        if len(names) > (most := len(rows) if has_usual_counts(rules) else len(_LABELS) + FREE):
            raise InputError(
                f"a template of size {len(rows)} has room for {most} regions, "
                f"and this one has {len(names)}"
            )
        numbers |= {name: number for number, name in enumerate(names)}
        spelt = ("".join(_LABELS[numbers[label]] for label in row) for row in rows)
        template = cls(tuple(spelt), rules.wrap)
        firsts: dict[int, Cell] = {}
        for cell, *_ in template.regions:
            if (first := firsts.setdefault(template.grid.item(cell), cell)) != cell:
                raise InputError(
                    f"the template's region at {cell_name(first)} is in pieces: {cell_name(cell)} "
                    "has its label too. Join them side to side, or give each its own label"
                )
        return template

    def symmetric(self, symmetry: str, rules: Rules) -> "Template":
        """The drawing together with its image."""
        image = mirrored(self.grid, symmetry)
        image = np.where(image < 0, image, image + len(_LABELS))
        both = np.where(self.grid == FREE, image, self.grid)
        images: dict[int, int] = {BLOCKED: BLOCKED}
        for cell, other in np.ndenumerate(mirrored(both, symmetry)):
            if images.setdefault(both.item(cell), other) != other:
                raise ImpossibleError(
                    f"no layout with the symmetry {symmetry} holds the template: what is drawn at "
                    f"{cell_name(cell)} overlaps a part of the drawing's image"
                )
        return Template.read(
            np.select([both == FREE, both == BLOCKED], [".", "#"], both.astype(str)).tolist(), rules
        )

    def undrawn(self) -> "Template":
        """The same blocked cells, with no region drawn."""
        return replace(self, rows=tuple(re.sub("[^#]", ".", row) for row in self.rows))

    @cached_property
    def grid(self) -> Grid:
        numbers = np.array([[_LABELS.index(label) for label in row] for row in self.rows])
        return np.where(numbers < len(_LABELS) + FREE, numbers, numbers - len(_LABELS))

    @cached_property
    def regions(self) -> list[list[Cell]]:
        return [piece for piece in pieces(self.grid, self.wrap) if self.grid[piece[0]] != FREE]

    @cached_property
    def areas(self) -> list[list[Cell]]:
        """The connected pieces of the free cells."""
        return [piece for piece in pieces(self.grid, self.wrap) if self.grid[piece[0]] == FREE]

    def check(self, stars: int) -> None:
        """Refuse a drawing that plainly cannot be completed."""
        if obstacle := self.obstacle(stars):
            raise ImpossibleError(f"{obstacle.fact}: {obstacle.remedy}")

    def obstacle(self, stars: int) -> Obstacle | None:
        """What plainly keeps the drawing from being completed, if anything."""
        size, left = len(self.rows), len(self.rows) - len(self.regions)
        for cells in self.regions:
            if (room := self._room(cells, stars)) < stars:
                return Obstacle(
                    f"the region drawn at {cell_name(cells[0])} has room for "
                    f"{counted(room, 'star')}, and needs {stars}",
                    "make it larger",
                )
        for cells in self.areas:
            if (room := self._room(cells, stars)) < stars:
                return Obstacle(
                    f"the cells at {cell_name(cells[0])} are walled in, with room for "
                    f"{counted(room, 'star')}, and a region needs {stars}",
                    "block them with #, or add them to a drawn region",
                )
        if len(self.areas) > left or (left and not self.areas):
            return Obstacle(
                f"with {len(self.regions)} of the {size} regions fixed, the board has "
                f"{counted(len(self.areas), 'separate area')} for the other {left}",
                "join areas, or draw fewer regions" if self.areas else "leave some cells free",
            )
        return None

    def _room(self, cells: list[Cell], stars: int) -> int:
        """How many stars fit in these cells, counting no further than `stars`."""
        with clock.loading():  # The command's help needs no numba.
            from starbattle.propagation.masks import MaskPosition

        places = np.transpose(cells - np.min(cells, 0))
        if places.max() >= WORD:  # If the stars do not fit, placing them will show it.
            return stars
        regions = np.ones((max(SMALLEST, places.max() + 1),) * 2, int)
        regions[tuple(places)] = 0
        rows = [Unit("row", row) for row in range(len(regions))]
        return min(stars, MaskPosition(regions, stars).room(Unit("region", 0), rows))
