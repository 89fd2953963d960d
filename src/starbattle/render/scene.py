"""A drawing as plain shapes, measured in cells, with y running down."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

Point = tuple[float, float]

PAPER, INK = "#ffffff", "#000000"


@dataclass(frozen=True)
class Shapes:
    """Polygons that are filled, or lines with square ends that are stroked."""

    outlines: Sequence[Sequence[Point]]
    colour: str
    width: float = 0
    """The width of the stroke; 0 fills."""

    @property
    def is_upright(self) -> bool:
        """Whether every edge is level or upright, and so may be snapped to pixels."""
        return all(
            a[0] == b[0] or a[1] == b[1] for line in self.outlines for a, b in pairwise(line)
        )

    def moved(self, across: float) -> "Shapes":
        return replace(
            self, outlines=[[(x + across, y) for x, y in line] for line in self.outlines]
        )


@dataclass(frozen=True)
class Label:
    """Text in ASCII. `y` is its baseline."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    centred: bool = True

    def moved(self, across: float) -> "Label":
        return replace(self, x=self.x + across)


Item = Shapes | Label


@dataclass(frozen=True)
class Scene:
    """The items, from back to front, on paper that covers the box from `left` and `top`."""

    items: Sequence[Item]
    left: float
    top: float
    width: float
    height: float
    pixels: int
    """How many pixels wide a cell should be on a screen."""
    description: str

    def beside(self, other: "Scene") -> "Scene":
        items = [*self.items, *(item.moved(self.width) for item in other.items)]
        return replace(self, items=items, width=self.width + other.width)

    def captioned(self, text: str) -> "Scene":
        size = 14 / self.pixels
        width = max(self.width, math.ceil(min(len(text), 60) * size * 0.56 + size))
        length = int((width - size) / (size * 0.56))
        lines = [
            line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, length)
        ]
        bottom = self.top + self.height
        labels = [
            Label(
                self.left + size * 0.7,
                bottom + size * (1 + 1.35 * number),
                line,
                size,
                INK,
                centred=False,
            )
            for number, line in enumerate(lines)
        ]
        height = self.height + round(size * (1.35 * len(lines) + 0.6) * self.pixels) / self.pixels
        return replace(
            self, items=[*self.items, *labels], width=width, height=height, description=text
        )
