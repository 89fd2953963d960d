"""The signs that go in cells."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby

from starbattle.render.scene import Point, Shapes
from starbattle.vocabulary import Cell


def _round(radii: Sequence[float], middle: float = 0.5) -> list[Point]:
    turns = ((radius, 2 * math.pi * step / len(radii)) for step, radius in enumerate(radii))
    return [
        (0.5 + radius * math.sin(turn), middle - radius * math.cos(turn)) for radius, turn in turns
    ]


_STAR = _round([0.37, 0.155] * 5, middle=0.53)
_RING = _round([0.42] * 32)


def _in_each(cells: Iterable[Cell], outlines: Sequence[Sequence[Point]]) -> list[list[Point]]:
    return [[(column + x, row + y) for x, y in line] for row, column in cells for line in outlines]


def stars(cells: Iterable[Cell], colour: str) -> Shapes:
    return Shapes(_in_each(cells, [_STAR]), colour)


def hollow_stars(cells: Iterable[Cell], colour: str) -> Shapes:
    return Shapes(_in_each(cells, [[*_STAR, *_STAR[:2]]]), colour, 0.05)


def crosses(cells: Iterable[Cell], colour: str, bold: bool = False) -> Shapes:
    near, far = (0.32, 0.68) if bold else (0.38, 0.62)
    arms = [(near, near), (far, far)], [(far, near), (near, far)]
    return Shapes(_in_each(cells, arms), colour, 0.1 if bold else 0.05)


def rings(cells: Iterable[Cell], colour: str) -> Shapes:
    return Shapes(_in_each(cells, [[*_RING, *_RING[:2]]]), colour, 0.06)


def tints(cells: Iterable[Cell], colour: str) -> Shapes:
    """Cells side by side make one rectangle."""
    outlines = []
    for (row, _), run in groupby(
        enumerate(sorted(cells)), lambda item: (item[1][0], item[1][1] - item[0])
    ):
        columns = [column for _, (_, column) in run]
        left, right = columns[0], columns[-1] + 1
        outlines.append([(left, row), (right, row), (right, row + 1), (left, row + 1)])
    return Shapes(outlines, colour)
