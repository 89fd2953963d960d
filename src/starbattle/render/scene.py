"""A drawing as plain shapes, measured in cells, with y running down."""

import math
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from starbattle.vocabulary import letters

Point = tuple[float, float]

PAPER, INK, PENCIL = "#ffffff", "#000000", "#6b6b6b"
GALLERY_WIDTH, _GAP, _GALLERY_PIXELS = 960, 10, 20


@dataclass(frozen=True)
class Shapes:
    """Polygons that are filled, or lines with square ends that are stroked."""

    outlines: Sequence[Sequence[Point]]
    colour: str
    width: float = 0
    """The width of the stroke. With 0, the outlines are filled instead."""

    @property
    def is_upright(self) -> bool:
        """Whether every edge is level or upright, and so may be snapped to pixels."""
        return all(
            a[0] == b[0] or a[1] == b[1] for line in self.outlines for a, b in pairwise(line)
        )

    def moved(self, across: float, down: float, scale: float) -> "Shapes":
        lines = [
            [(x * scale + across, y * scale + down) for x, y in line] for line in self.outlines
        ]
        return replace(self, outlines=lines, width=self.width * scale)


@dataclass(frozen=True)
class Label:
    """One line of text. `y` is its baseline."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    centred: bool = True
    is_name: bool = False
    """Whether the text is a region's label."""

    def moved(self, across: float, down: float, scale: float) -> "Label":
        x, y = self.x * scale + across, self.y * scale + down
        return replace(self, x=x, y=y, size=self.size * scale)


Item = Shapes | Label


@dataclass(frozen=True)
class Scene:
    """A drawing: its items from back to front, on paper whose corner is at `left` and `top`."""

    items: Sequence[Item]
    left: float
    top: float
    width: float
    height: float
    pixels: int
    """How many pixels wide a cell should be on a screen."""
    description: str

    def beside(self, other: "Scene") -> "Scene":
        items = [*self.items, *(item.moved(self.width, 0, 1) for item in other.items)]
        return replace(self, items=items, width=self.width + other.width)

    def legible(self, can_print: Callable[[str], bool]) -> "Scene":
        """Call a region by a spare letter, in the caption too, if its label cannot be printed."""
        labels = (item for item in self.items if isinstance(item, Label))
        names = dict.fromkeys(label.text for label in labels if label.is_name)
        if not (lost := [name for name in names if not (name.isascii() or can_print(name))]):
            return self
        spare = dict(zip(lost, (it for it in letters(len(names)) if it not in names), strict=False))
        pattern = re.compile("|".join(map(re.escape, sorted(lost, key=len, reverse=True))))
        items = [
            replace(item, text=pattern.sub(lambda name: spare[name[0]], item.text))
            if isinstance(item, Label)
            else item
            for item in self.items
        ]
        return replace(self, items=items)

    def captioned(self, text: str, letters: int = 60, key: str = "") -> "Scene":
        """Add a caption below the scene, widening the paper for lines of up to `letters`.

        The `key` to its signs follows in grey.
        """
        size = 14 / self.pixels
        width = max(self.width, math.ceil(min(len(text + key), letters) * size * 0.56 + size))
        length = int((width - size) / (size * 0.56))
        lines = [
            (line, colour)
            for part, colour in ((text, INK), (key, PENCIL))
            for paragraph in part.splitlines()
            for line in textwrap.wrap(paragraph, length, break_on_hyphens=False)
        ]
        bottom = self.top + self.height
        labels = [
            Label(
                self.left + size * 0.7,
                bottom + size * (1 + 1.35 * number),
                line,
                size,
                colour,
                centred=False,
            )
            for number, (line, colour) in enumerate(lines)
        ]
        height = self.height + round(size * (1.35 * len(lines) + 0.6) * self.pixels) / self.pixels
        return replace(
            self, items=[*self.items, *labels], width=width, height=height, description=text
        )


def gallery(
    scenes: Sequence[Scene], width: int, description: str, first_alone: bool = False
) -> Scene:
    """Arrange scenes from left to right, in rows of up to `width` pixels."""
    items: list[Item] = []
    x = y = right = bottom = 0
    for scene in scenes:
        wide, high = (round(side * scene.pixels) + _GAP for side in (scene.width, scene.height))
        if x and (x + wide > width or (first_alone and scene is scenes[1])):
            x, y = 0, bottom
        corner = x - scene.left * scene.pixels, y - scene.top * scene.pixels
        placing = [each / _GALLERY_PIXELS for each in (*corner, scene.pixels)]
        items += (item.moved(*placing) for item in scene.items)
        x, right, bottom = x + wide, max(right, x + wide), max(bottom, y + high)
    sides = right / _GALLERY_PIXELS, bottom / _GALLERY_PIXELS
    return Scene(items, 0, 0, sides[0], sides[1], _GALLERY_PIXELS, description)
