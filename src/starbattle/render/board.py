"""The one drawing of a board."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from starbattle.puzzle import Puzzle
from starbattle.regions import named_pieces
from starbattle.render import colours, glyphs
from starbattle.render.scene import INK, Item, Label, Point, Scene, Shapes
from starbattle.vocabulary import BLOCKED, Cell, Grid, cells_of, counted, region_name


@dataclass(frozen=True)
class Style:
    colour: bool = False
    coordinates: bool = False
    names: bool = False
    """Name every region. A split region is always named, in each of its pieces."""
    faded: bool = False
    quota: bool = True
    """Say below the board how many stars each unit takes."""
    small: bool = False


def board_scene(
    puzzle: Puzzle, style: Style, under: Sequence[Item] = (), over: Sequence[Item] = ()
) -> Scene:
    """Draw the board, with tints `under` its lines and signs `over` them."""
    size, regions = puzzle.size, puzzle.regions
    pixels = max(10, min(26, 210 // size)) if style.small else max(16, min(44, 720 // size))
    fills = colours.region_colours(regions) if style.colour and not puzzle.regionless else []
    fills = [colours.faded(fill) if style.faded else fill for fill in fills]
    rulings = [
        line for at in range(1, size) for line in ([(at, 0), (at, size)], [(0, at), (size, at)])
    ]
    items: list[Item] = [
        *(glyphs.tints(cells_of(regions == region), fill) for region, fill in enumerate(fills)),
        glyphs.tints(() if fills else _drawn(puzzle), colours.DRAWN),
        *under,
        glyphs.tints(cells_of(regions == BLOCKED), colours.BLOCK),
        Shapes(rulings, colours.NOTE if style.colour else colours.GRID, 1 / pixels),
        Shapes(list(_borders(regions)), INK, (3 if pixels > 20 else 2) / pixels),
        *_names(regions, style.names, pixels),
        *(_coordinates(size, pixels) if style.coordinates else ()),
        *over,
    ]
    margin, gutter = 8 / pixels, (26 if style.coordinates else 8) / pixels
    side, foot = size + margin + gutter, 14 / pixels if style.quota else 0
    if style.quota:
        quota = f"{counted(puzzle.stars, 'star')} per row"
        items.append(Label(size / 2, size + 16 / pixels, quota, 12 / pixels, colours.NOTE))
    description = (
        f"A Star Battle board, {size} by {size}, with {counted(puzzle.stars, 'star')} a row"
    )
    drawn = [item for item in items if isinstance(item, Label) or item.outlines]
    return Scene(drawn, -gutter, -gutter, side, side + foot, pixels, description)


def _drawn(puzzle: Puzzle) -> tuple[Cell, ...]:
    """The cells of the template that the puzzle was made round, if it has one."""
    rows = (puzzle.recipe or {}).get("template")
    if not isinstance(rows, list) or [len(str(row)) for row in rows] != [puzzle.size] * puzzle.size:
        return ()
    return cells_of(np.array([list(str(row)) for row in rows]) != ".")


def _borders(regions: Grid) -> Iterator[list[Point]]:
    """Each straight stretch of border, as one line."""
    for is_level, grid in (True, regions), (False, regions.T):
        walls = np.diff(np.pad(grid, ((1, 1), (0, 0)), constant_values=-2), axis=0) != 0
        ends = np.argwhere(np.diff(np.pad(walls, ((0, 0), (1, 1))), axis=1)).reshape(-1, 2, 2)
        for (at, start), (_, stop) in ends.tolist():
            yield [(start, at), (stop, at)] if is_level else [(at, start), (at, stop)]


def _names(regions: Grid, everywhere: bool, pixels: int) -> Iterator[Label]:
    firsts = [piece[0] for piece in named_pieces(regions)]
    parts = Counter(regions[cell] for cell in firsts)
    size = max(0.27, 8 / pixels)
    for row, column in firsts:
        if everywhere or parts[regions[row, column]] > 1:
            name = region_name(regions[row, column])
            yield Label(column + 0.09, row + 0.08 + 0.78 * size, name, size, INK, centred=False)


def _coordinates(size: int, pixels: int) -> Iterator[Label]:
    height = (12 if pixels > 20 else 9) / pixels
    for line in range(size):
        yield Label(line + 0.5, -8 / pixels, str(line + 1), height, colours.NOTE)
        yield Label(-13 / pixels, line + 0.5 + 0.35 * height, str(line + 1), height, colours.NOTE)
