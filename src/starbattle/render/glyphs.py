"""The signs that go in cells."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, product

import numpy as np

from starbattle.render.scene import PAPER, Item, Label, Point, Shapes
from starbattle.vocabulary import Cell, Grid, cells_of, corners


def _round(radii: Sequence[float], middle: float = 0.5) -> list[Point]:
    turns = ((radius, 2 * math.pi * step / len(radii)) for step, radius in enumerate(radii))
    return [
        (0.5 + radius * math.sin(turn), middle - radius * math.cos(turn)) for radius, turn in turns
    ]


_STAR = _round([0.37, 0.155] * 5, middle=0.53)
_RING, _DIAMOND = _round([0.42] * 32), _round([0.5] * 4)


def _in_each(cells: Iterable[Cell], outlines: Sequence[Sequence[Point]]) -> list[list[Point]]:
    return [[(column + x, row + y) for x, y in line] for row, column in cells for line in outlines]


def stars(cells: Iterable[Cell], colour: str) -> Shapes:
    return Shapes(_in_each(cells, [_STAR]), colour)


def hollow_stars(cells: Iterable[Cell], colour: str) -> Shapes:
    return Shapes(_in_each(cells, [[*_STAR, *_STAR[:2]]]), colour, 0.05)


def crosses(cells: Iterable[Cell], colour: str, arm: float = 0.13, width: float = 0.05) -> Shapes:
    near, far = 0.5 - arm, 0.5 + arm
    arms = [(near, near), (far, far)], [(far, near), (near, far)]
    return Shapes(_in_each(cells, arms), colour, width)


def bold_crosses(cells: Iterable[Cell], colour: str) -> Shapes:
    return crosses(cells, colour, 0.18, 0.1)


def diamonds(cells: Iterable[Cell], colour: str) -> Shapes:
    """Draw the sign of a mistake. It differs in shape from the ring that marks a broken rule."""
    return Shapes(_in_each(cells, [[*_DIAMOND, *_DIAMOND[:2]]]), colour, 0.07)


def dots(cells: Iterable[Cell], colour: str) -> Shapes:
    return Shapes(_in_each(cells, [_round([0.14] * 20)]), colour)


def padlocks(cells: Iterable[Cell], colour: str) -> Shapes:
    """Draw a small padlock in the lower right corner of each cell."""
    body = [(0.66, 0.76), (0.9, 0.76), (0.9, 0.92), (0.66, 0.92)]
    outer = [(0.69, 0.76), (0.69, 0.67), (0.74, 0.62), (0.82, 0.62), (0.87, 0.67), (0.87, 0.76)]
    inner = [(0.83, 0.76), (0.83, 0.69), (0.8, 0.66), (0.76, 0.66), (0.73, 0.69), (0.73, 0.76)]
    return Shapes(_in_each(cells, [body, outer + inner]), colour)


def link_numbers(cells: Iterable[Cell], number: int, colour: str) -> list[Label]:
    """Write the number of a what-if's link in the lower right corner of each cell."""
    return [Label(column + 0.83, row + 0.94, str(number), 0.32, colour) for row, column in cells]


def badge(cell: Cell, number: int, colour: str) -> list[Item]:
    """Write a number in a small disc, on the upper right corner of a cell."""
    disc = Shapes(_in_each([cell], [_round([0.2] * 24)]), colour).moved(0.46, -0.46, 1)
    return [disc, Label(cell[1] + 0.96, cell[0] + 0.15, str(number), 0.32, PAPER)]


def letter(cell: Cell, text: str, colour: str, corner: int) -> list[Item]:
    """Write a tile's letter in a disc, in a lower corner of a cell: 0 is the left, 1 the right."""
    across = 0.5 * corner - 0.25
    disc = Shapes(_in_each([cell], [_round([0.26] * 20)]), colour).moved(across, 0.25, 1)
    size = 0.4 if len(text) == 1 else 0.3
    return [disc, Label(cell[1] + 0.5 + across, cell[0] + 0.75 + 0.34 * size, text, size, PAPER)]


def arrow(cell: Cell, down: int, across: int) -> list[list[Point]]:
    """The lines of an arrow from the middle of a cell towards a neighbour."""

    def point(along: float, aside: float) -> Point:
        x, y = across * along + down * aside, down * along + across * aside
        return cell[1] + 0.5 + x, cell[0] + 0.5 + y

    return [[point(0.08, 0), point(0.4, 0)], [point(0.27, -0.12), point(0.4, 0), point(0.27, 0.12)]]


def rings(cells: Iterable[Cell], colour: str) -> Shapes:
    return Shapes(_in_each(cells, [[*_RING, *_RING[:2]]]), colour, 0.06)


def tints(cells: Iterable[Cell], colour: str) -> Shapes:
    """Fill cells with a colour. Cells that lie side by side become one rectangle."""
    outlines = []
    for (row, _), run in groupby(
        enumerate(sorted(cells)), lambda item: (item[1][0], item[1][1] - item[0])
    ):
        columns = [column for _, (_, column) in run]
        left, right = columns[0], columns[-1] + 1
        outlines.append([(left, row), (right, row), (right, row + 1), (left, row + 1)])
    return Shapes(outlines, colour)


def boxes(tiles: Sequence[Sequence[Cell]], colour: str) -> Shapes:
    """Draw a box inside each tile, cut back from any cell that the tile lacks.

    Boxes that overlap are inset by different amounts.
    """
    outlines, depths = [], defaultdict[Cell, set[int]](set)
    for tile in tiles:
        (top, left), (bottom, right) = corners(tile)
        cells = list(product(range(top, bottom + 1), range(left, right + 1)))
        depth = min(range(3), key=lambda depth: sum(depth in depths[cell] for cell in cells))
        for cell in cells:
            depths[cell].add(depth)
        gap = 0.17 + 0.07 * depth
        x, y, far_x, far_y = left + gap, top + gap, right + 1 - gap, bottom + 1 - gap
        ring = [(top, left, x, y), (top, right, far_x, y)]
        ring += [(bottom, right, far_x, far_y), (bottom, left, x, far_y)]
        points: list[Point] = []
        for turn, (row, column, across, down) in enumerate(ring):
            notch = (
                left + 1 + (gap if column == left else -gap),
                top + 1 + (gap if row == top else -gap),
            )
            cut = [(across, notch[1]), *([notch] if len(tile) > 2 else []), (notch[0], down)]
            points += [(across, down)] if (row, column) in tile else cut[:: -1 if turn % 2 else 1]
        outlines.append([*points, points[0]])
    return Shapes(outlines, colour, 0.045)


def loop(cells: Sequence[Cell]) -> list[Point]:
    """A closed line through the middles of some cells, in order round them."""
    row, column = np.mean(cells, axis=0)
    ring = sorted(cells, key=lambda cell: math.atan2(cell[0] - row, cell[1] - column))
    return [(across + 0.5, down + 0.5) for down, across in (*ring, ring[0])]


def dashed(shapes: Shapes, period: float) -> Shapes:
    """Leave a dash of each straight line about every `period`."""
    dashes: list[list[Point]] = []
    for start, end in shapes.outlines:
        count = max(1, round(math.dist(start, end) / period))
        for dash in range(count):
            shares = (dash + 0.3) / count, (dash + 0.7) / count
            (x, y), (far_x, far_y) = start, end
            dashes.append([(x + (far_x - x) * it, y + (far_y - y) * it) for it in shares])
    return replace(shapes, outlines=dashes)


def outline(inside: Grid, colour: str, gap: float = 0.09) -> Shapes:
    """Draw a line just inside the edge of a set of cells."""
    padded = np.pad(inside, 1)
    lines: list[list[Point]] = []
    for (row, column), (down, across) in product(
        cells_of(inside), [(0, 1), (1, 0), (0, -1), (-1, 0)]
    ):
        if not padded[row + 1 + down, column + 1 + across]:
            ends = []
            # The line stops short at an outer corner, and runs on at an inner one.
            for way in 1, -1:
                r, c = row + 1 + way * across, column + 1 + way * down
                beyond = gap if padded[r + down, c + across] else 0
                reach = way * (0.5 + (beyond if padded[r, c] else -gap))
                x, y = across * (0.5 - gap) + down * reach, down * (0.5 - gap) + across * reach
                ends.append((column + 0.5 + x, row + 0.5 + y))
            lines.append(ends)
    return Shapes(lines, colour, 0.06)
