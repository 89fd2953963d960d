"""The one drawing of a board."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from unicodedata import east_asian_width

import numpy as np

from starbattle.puzzle import Puzzle, geometry_of, is_classic, units_of
from starbattle.regions import named_pieces, region_count
from starbattle.render import colours, glyphs, variants
from starbattle.render.scene import INK, PAPER, Item, Label, Point, Scene, Shapes
from starbattle.statement import rules_in_a_line
from starbattle.units import Units
from starbattle.vocabulary import BLOCKED, Cell, Grid, cells_of, counted, size_named

_LETTER = 0.72
"""The width of a letter, as a share of its size."""
_LARGE = 30
"""Past this size, walls alone are hard to follow. They are thicker, the regions have greys, and
each name stands in the middle of its region."""


@dataclass(frozen=True)
class Style:
    colour: bool = False
    coordinates: bool = False
    names: bool = False
    """Name every region. A split region is always named, in each of its pieces."""
    faded: bool = False
    """The board lies under a step: its colours are pale, and its names stand above the signs."""
    quota: bool = True
    """Say below the board how many stars each unit takes, and state a variant's rules."""
    small: bool = False
    stacked: bool = False
    """Twins stand below the board, and not beside it."""
    pixels: int | None = None
    """How many pixels wide a cell is taken to be. The fewer, the larger the names stand in it."""


class Only(NamedTuple):
    """An item for one of a puzzle's boards. Any other item is drawn on each of them."""

    board: int
    item: Item


class Frame(NamedTuple):
    """The paper round one board, in cells."""

    pixels: int
    left: float
    top: float
    right: float
    bottom: float
    offsets: list[Point]
    """How far to the right, and how far down, each board stands."""


def frame_of(units: Units, style: Style) -> Frame:
    (height, width), boards = units.geometry.shape, len(units.layouts)
    size = max(height, width if style.stacked else width * (2 * boards + 1) // 3)
    pixels = max(10, min(26, 210 // size)) if style.small else max(16, min(44, 720 // size))
    pixels = style.pixels or pixels
    margin, gutter = 8 / pixels, (26 if style.coordinates else 8) / pixels
    (above, before), (below, after) = variants.overhang(units), variants.outer_margins(units)
    left, right = gutter + before, width + margin + after
    top, bottom = gutter + above, height + margin + below
    across, down = (0, top + bottom) if style.stacked else (left + right + 0.5, 0)
    return Frame(
        pixels, left, top, right, bottom, [(at * across, at * down) for at in range(boards)]
    )


def board_scene(
    puzzle: Puzzle,
    style: Style,
    under: Sequence[Item | Only] = (),
    over: Sequence[Item | Only] = (),
) -> Scene:
    """Draw the board beside its twins, with tints `under` their lines and signs `over` them."""
    units = units_of(puzzle)
    pixels, left, top, right, bottom, offsets = frame_of(units, style)
    boards, (rows, columns) = list(enumerate(units.layouts)), map(range, units.geometry.shape)
    layers: list[Item | Only] = [
        *(Only(at, fill) for at, regions in boards for fill in _fills(puzzle, regions, style)),
        Only(0, glyphs.tints(() if style.colour else _drawn(puzzle), colours.DRAWN)),
        *(() if style.colour else variants.shades(units)),
        *under,
        *(Only(at, glyphs.tints(cells_of(it == BLOCKED), colours.GRID)) for at, it in boards[1:]),
        glyphs.tints(cells_of(puzzle.regions == BLOCKED), colours.BLOCK),
        Shapes(_rulings(units), _ruling_colour(puzzle, style), 1 / pixels),
        *variants.signs(units, pixels, style.names),
        *(Only(at, item) for at, _ in boards for item in _regions(units, at, style.names, pixels)),
        *(
            _coordinates(rows, columns, variants.overhang(units), pixels)
            if style.coordinates
            else ()
        ),
        *over,
        *(
            Only(at, it)
            for at, _ in boards
            if style.faded
            for it in _tags(units, at, style, pixels)
        ),
    ]
    items = [item for layer in layers for item in _placed(layer, offsets)]
    right, bottom = right + offsets[-1][0], bottom + offsets[-1][1]
    key = variants.spacing_key(units.geometry, right)
    right += variants.KEY_WIDTH if key else 0

    quota, middle = f"{counted(puzzle.stars, 'star')} per row", units.geometry.width / 2
    description = f"A Star Battle board, {size_named(puzzle.size)}, with "
    if is_classic(puzzle):
        lines, description = [quota], f"{description}{counted(puzzle.stars, 'star')} a row"
    else:
        statement = rules_in_a_line(puzzle)
        sign = 12 if "W" in map(east_asian_width, statement) else 6.3
        lines = textwrap.wrap(statement, int((left + right) * pixels / sign))
        description, middle = description + statement, (right - left) / 2
    for line in lines if style.quota else ():
        items.append(Label(middle, bottom + 8 / pixels, line, 12 / pixels, colours.NOTE))
        bottom += 14 / pixels
    return Scene([*items, *key], -left, -top, left + right, top + bottom, pixels, description)


def part_of(scene: Scene, rows: range, columns: range) -> Scene:
    """Cut the scene of one board down to some rows and columns, and number those."""
    (left, top), (right, bottom) = (columns.start, rows.start), (columns.stop, rows.stop)
    pixels, items = scene.pixels, list[Item]()
    for item in scene.items:
        if isinstance(item, Label):
            items += [item] if left < item.x < right and top < item.y < bottom else []
            continue
        outlines = []
        for line in item.outlines:
            across, down = zip(*line, strict=True)
            if (
                min(across) <= right
                and max(across) >= left
                and min(down) <= bottom
                and max(down) >= top
            ):
                outlines.append(
                    [(min(max(x, left), right), min(max(y, top), bottom)) for x, y in line]
                )
        items += [replace(item, outlines=outlines)] if outlines else []
    items += _coordinates(rows, columns, (0, 0), pixels)
    gutter, sides = 26 / pixels, (len(columns) + 34 / pixels, len(rows) + 34 / pixels)
    return Scene(items, left - gutter, top - gutter, *sides, pixels, scene.description)


def _placed(layer: Item | Only, offsets: list[Point]) -> Iterator[Item]:
    item, places = (
        (layer.item, [offsets[layer.board]]) if isinstance(layer, Only) else (layer, offsets)
    )
    if isinstance(item, Label) or item.outlines:
        yield from (item.moved(*offset, 1) if any(offset) else item for offset in places)


def _is_large(regions: Grid) -> bool:
    return bool(max(regions.shape) > _LARGE)


def _has_greys(puzzle: Puzzle, style: Style) -> bool:
    """Whether the regions are told apart by greys. Areas and templates have grey for their own."""
    is_free = not (style.colour or puzzle.regionless or puzzle.rules.areas or _drawn(puzzle))
    return is_free and _is_large(puzzle.regions)


def _ruling_colour(puzzle: Puzzle, style: Style) -> str:
    if style.colour:
        return colours.NOTE
    return colours.GRID_ON_GREYS if _has_greys(puzzle, style) and not style.faded else colours.GRID


def _fills(puzzle: Puzzle, regions: Grid, style: Style) -> Iterator[Shapes]:
    geometry = geometry_of(puzzle)
    if (style.colour and region_count(regions)) or _has_greys(puzzle, style):
        choose = colours.region_colours if style.colour else colours.region_greys
        fills = np.array([*choose(regions, geometry.wrap), PAPER])
        for fill in sorted(set(fills.tolist()) - {PAPER}):
            cells = variants.repeated(cells_of((fills == fill)[regions]), geometry)
            tints = glyphs.tints(cells, colours.faded(fill) if style.faded else fill)
            yield variants.clipped(tints, geometry)


def _drawn(puzzle: Puzzle) -> tuple[Cell, ...]:
    """The cells of the template that the puzzle was made round, if it has one."""
    rows, (height, width) = (puzzle.recipe or {}).get("template"), puzzle.regions.shape
    if not isinstance(rows, list) or [len(str(row)) for row in rows] != [width] * height:
        return ()
    return cells_of(np.array([list(str(row)) for row in rows]) != ".")


def _rulings(units: Units) -> list[Sequence[Point]]:
    (height, width), (above, before) = units.geometry.shape, variants.overhang(units)
    return [
        *([(at, -above), (at, height + above)] for at in range(1, width)),
        *([(-before, at), (width + before, at)] for at in range(1, height)),
    ]


def _regions(units: Units, board: int, are_named: bool, pixels: int) -> Iterator[Item]:
    """Draw one board's borders, and its regions' names and counts."""
    regions, geometry = units.layouts[board], units.geometry
    width = 3 if pixels > 20 or _is_large(regions) else 2
    borders = Shapes(list(_borders(regions, geometry.joins)), INK, width / pixels)
    yield variants.clipped(borders, geometry)
    yield from _names(units, board, are_named, pixels)
    yield from variants.region_counts(units, regions, _name_size(pixels))


def _tags(units: Units, board: int, style: Style, pixels: int) -> Iterator[Item]:
    """Draw the regions' names again, each on a patch of paper."""
    for name in _names(units, board, style.names, pixels):
        left, right = name.x - 0.02, name.x + _LETTER * name.size * len(name.text) + 0.02
        top, bottom = name.y - 0.8 * name.size, name.y + 0.04
        yield Shapes([[(left, top), (right, top), (right, bottom), (left, bottom)]], PAPER)
        yield name


def _name_size(pixels: int) -> float:
    return max(0.27, 8 / pixels)


def _depths(regions: Grid) -> Grid:
    """How many rings of its own region lie round each cell, up to three."""
    depths = np.zeros(regions.shape, int)
    for ring in range(1, 4):
        padded = np.pad(regions, ring, constant_values=BLOCKED)
        around = np.lib.stride_tricks.sliding_window_view(padded, (2 * ring + 1,) * 2)
        depths += (around == regions[..., None, None]).all((2, 3))
    return depths


def _names(units: Units, board: int, are_named: bool, pixels: int) -> Iterator[Label]:
    """Name each piece of a region in one cell. A long name shrinks to stay in its region."""
    regions = units.layouts[board]
    pieces = named_pieces(regions, units.geometry.wrap)
    parts = Counter(regions[piece[0]] for piece in pieces)
    has_names = are_named or len(pieces) > len(parts)
    depths = _depths(regions) if has_names and _is_large(regions) else None
    for piece in pieces:
        region = regions.item(piece[0])
        if are_named or parts[region] > 1:
            row, column = piece[0] if depths is None else max(piece, key=depths.item)
            name, size = units.label(region, board), _name_size(pixels)
            size *= 1.4 if depths is not None and depths[row, column] else 1
            if len(name) > 2:
                cells = int(np.append(regions[row, column:] == region, False).argmin())
                size = min(size, (cells - 0.1) / (_LETTER * len(name)))
            yield Label(
                column + 0.09,
                row + 0.08 + 0.78 * size,
                name,
                size,
                INK,
                centred=False,
                is_name=True,
            )


def _borders(regions: Grid, joins: tuple[bool, bool]) -> Iterator[list[Point]]:
    """Each straight stretch of border, as one line. Over a joined edge, the board goes on."""
    for is_level, grid, (closes, goes_on) in (
        (True, regions, joins),
        (False, regions.T, joins[::-1]),
    ):
        grid = grid.take(range(-1, grid.shape[1] + 1), 1, mode="wrap") if goes_on else grid
        ends = (grid[-1:], grid[:1]) if closes else [np.full_like(grid[:1], -2)] * 2
        walls = np.diff(grid, axis=0, prepend=ends[0], append=ends[1]) != 0
        runs = np.argwhere(np.diff(walls, prepend=False, append=False)).reshape(-1, 2, 2)
        for (at, start), (_, stop) in (runs - (0, goes_on)).tolist():
            yield [(start, at), (stop, at)] if is_level else [(at, start), (at, stop)]


def _coordinates(rows: range, columns: range, overhang: Point, pixels: int) -> Iterator[Label]:
    size = (12 if pixels > 20 else 9) / pixels
    size *= 0.85 if columns.stop > 99 else 1  # Three digits must fit over a column.
    top, left = rows.start - overhang[0] - 8 / pixels, columns.start - overhang[1] - 13 / pixels
    for column in columns:
        yield Label(column + 0.5, top, str(column + 1), size, colours.NOTE)
    for row in rows:
        yield Label(left, row + 0.5 + 0.35 * size, str(row + 1), size, colours.NOTE)
