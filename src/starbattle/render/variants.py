"""The signs that show a variant's rules on its board."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from starbattle.geometry import SPACINGS, Geometry, Tile, is_block
from starbattle.regions import named_pieces, pieces
from starbattle.render import colours, glyphs
from starbattle.render.scene import INK, Item, Label, Point, Shapes
from starbattle.units import Family, Units
from starbattle.vocabulary import BLOCKED, Cell, Grid, grid_of

OVERHANG = 0.3
"""How far a board is drawn on over a joined edge, in cells."""

_COUNTS, _KEY_CELL = 0.6, 0.3
KEY_WIDTH = 5 * _KEY_CELL + 0.3


def overhang(units: Units) -> tuple[float, float]:
    """How far the drawing reaches above the board, and to its left."""
    above, before = (OVERHANG if is_joined else 0 for is_joined in units.geometry.joins)
    return above, before


def outer_margins(units: Units) -> tuple[float, float]:
    """How far it reaches below the board and to its right, where the lines' counts stand."""
    (below, after), (rows, columns) = overhang(units), units.families[:2]
    return below + (_COUNTS if _varies(columns) else 0), after + (_COUNTS if _varies(rows) else 0)


def _varies(family: Family) -> bool:
    return len(set(family.counts)) > 1


def repeated(cells: Sequence[Cell], geometry: Geometry) -> list[Cell]:
    """Some cells, and their copies just over the joined edges."""
    height, width = geometry.shape
    shifts = [
        (-side, 0, side) if it else (0,)
        for side, it in zip(geometry.shape, geometry.joins, strict=True)
    ]
    copies = ((r + down, c + across) for down, across in product(*shifts) for r, c in cells)
    return [
        (row, column) for row, column in copies if -1 <= row <= height and -1 <= column <= width
    ]


def clipped(shapes: Shapes, geometry: Geometry) -> Shapes:
    """Pull the points that lie far over a joined edge back to the overhang."""
    if not geometry.wrap:
        return shapes
    right, bottom = geometry.width + OVERHANG, geometry.height + OVERHANG
    outlines = [
        [(min(max(x, -OVERHANG), right), min(max(y, -OVERHANG), bottom)) for x, y in line]
        for line in shapes.outlines
    ]
    return replace(shapes, outlines=outlines)


def shades(units: Units) -> Iterator[Shapes]:
    """Tint the areas, and more darkly where they overlap."""
    areas = [set(quota.cells) for unit, quota in units.others.items() if unit.kind == "area"]
    cells = set().union(*areas)
    yield glyphs.tints(cells, colours.AREA)
    yield glyphs.tints([it for it in cells if sum(it in area for area in areas) > 1], colours.DRAWN)


def signs(units: Units, pixels: int, are_named: bool) -> Iterator[Item]:
    """The signs that are the same on every board: joined edges, diagonals, areas and counts."""
    (height, width), (joins_rows, joins_columns) = units.geometry.shape, units.geometry.joins
    seams: list[list[Point]] = [[(x, 0), (x, height)] for x in (0, width) if joins_columns]
    seams += [[(0, y), (width, y)] for y in (0, height) if joins_rows]
    yield glyphs.dashed(Shapes(seams, INK, 1.2 / pixels), 0.2)
    diagonals: list[list[Point]] = [[(0, 0), (width, height)], [(width, 0), (0, height)]]
    counted = [diagonals[unit.index] for unit in units.others if unit.kind == "diagonal"]
    yield glyphs.dashed(Shapes(counted, colours.NOTE, 1.5 / pixels), math.sqrt(2) / 4)
    yield from _areas(units, max(0.27, 8 / pixels), are_named)

    (rows, columns), (below, after) = units.families[:2], overhang(units)
    for row, stars in enumerate(rows.counts if _varies(rows) else ()):
        if stars is not None:
            yield Label(width + after + 0.4, row + 0.67, str(stars), 0.48, INK)
    for column, stars in enumerate(columns.counts if _varies(columns) else ()):
        if stars is not None:
            yield Label(column + 0.5, height + below + 0.57, str(stars), 0.48, INK)


def _areas(units: Units, size: float, are_named: bool) -> Iterator[Item]:
    """Outline each area, with its count in a corner. Overlapping ones are inset differently.

    An area that is in several pieces is named in each.
    """
    areas = {unit: quota for unit, quota in units.others.items() if unit.kind == "area"}
    depths, crowds = defaultdict[Cell, set[int]](set), Counter[Cell]()
    named = Counter[Cell]()
    for quota in areas.values():
        crowds.update(quota.cells)
    for unit, (cells, stars) in areas.items():
        depth = min(range(3), key=lambda depth: sum(depth in depths[cell] for cell in cells))
        for cell in cells:
            depths[cell].add(depth)
        inside = grid_of(cells, units.geometry.shape)
        line = glyphs.outline(inside, colours.AREA_EDGE, 0.1 + 0.06 * depth)
        yield glyphs.dashed(replace(line, width=0.04), 0.25)
        # A count goes in a cell that has few other areas, and no other count.
        row, column = min(cells, key=crowds.__getitem__)
        crowds[row, column] += len(areas)
        yield from _count(stars, column + 0.2, row + 0.82, size, colours.AREA_EDGE)
        parts = pieces(np.where(inside, 0, BLOCKED))
        for part in parts if len(parts) > 1 or (are_named and len(areas) > 1) else ():
            row, column = min(reversed(part), key=crowds.__getitem__)
            yield Label(
                column + 0.55,
                row + 0.36 + 0.17 * named[row, column],
                str(unit),
                0.2,
                colours.AREA_EDGE,
            )
            named[row, column] += 1


def region_counts(units: Units, regions: Grid, size: float) -> Iterator[Item]:
    """Write each region's count in its first cell, unless all take the same."""
    for family in units.families[2:]:
        is_shown = family.labels is regions and _varies(family)
        for (row, column), *_ in named_pieces(regions, units.geometry.wrap) if is_shown else ():
            if (stars := family.counts[regions[row, column]]) is not None:
                yield from _count(stars, column + 0.53, row + 0.08 + 0.78 * size, size, INK)


def _count(stars: int, x: float, y: float, size: float, colour: str) -> Iterator[Item]:
    yield Label(x, y, str(stars), size, colour, centred=False)
    after = x + 0.56 * size * len(str(stars)) - 0.05 * size
    yield glyphs.stars([(0, 0)], colour).moved(after, y - 0.88 * size, size)


def spacing_key(geometry: Geometry, left: float) -> list[Item]:
    """A small star among the cells that it keeps empty, unless those are the usual ones."""
    if geometry.spacing == SPACINGS["king"]:
        return []
    lines = [it for at in range(6) for it in ([(at, 0), (at, 5)], [(0, at), (5, at)])]
    cleared = [(2 + down, 2 + across) for down, across in geometry.spacing.moves]
    parts = (
        Shapes(lines, colours.GRID, 0.07),
        glyphs.crosses(cleared, colours.CROSS, arm=0.2, width=0.1),
        glyphs.stars([(2, 2)], INK),
    )
    return [part.moved(left + 0.1, 0, _KEY_CELL) for part in parts if part.outlines]


def tile_outlines(tiles: Sequence[Tile], geometry: Geometry, colour: str) -> Shapes:
    """Draw a box in each tile, on both sides of a joined edge that it crosses.

    A tile that is no box, as under the knight's rule, gets a line through its cells.
    """
    copies: list[Tile] = []
    for tile in tiles:
        moves = [geometry.move_between(tile[0], cell) for cell in tile]
        starts = {
            (r - down, c - across) for (r, c), (down, across) in zip(tile, moves, strict=True)
        }
        copies += [
            tuple((r + down, c + across) for down, across in moves) for r, c in sorted(starts)
        ]
    boxes = glyphs.boxes([tile for tile in copies if is_block(tile)], colour)
    loops = [glyphs.loop(tile) for tile in copies if not is_block(tile)]
    return clipped(replace(boxes, outlines=[*boxes.outlines, *loops]), geometry)
