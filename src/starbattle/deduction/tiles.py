"""Showing that room is short. A tile's cells are all neighbours, so it holds one star at most."""

from collections.abc import Collection, Iterator, Sequence

from starbattle.deduction.phrases import (
    agree,
    are_empty,
    are_stars,
    capital,
    cells_named,
    needs,
    tiles_named,
    units_named,
)
from starbattle.deduction.position import Position
from starbattle.deduction.propagator import Argument, Finding
from starbattle.geometry import Geometry, Tile, largest
from starbattle.vocabulary import Cell, Grid, cell_name, cells_of, counted

_EFFORT = 200
_AT_A_GLANCE = 2
"""Up to this many stars, a reader can see whether they fit without being shown tiles."""


def argue_room(position: Position, finding: Finding) -> Argument:
    units = finding.units
    together = agree(units, "", " together")
    premise = f"{capital(units_named(units))}{together} {needs(position, units, finding.need)}"
    whose, cells = agree(units, "its", "their"), position.open_in(units)
    return short_of_room(position.geometry, premise, whose, cells, finding)


def short_of_room(
    geometry: Geometry, premise: str, whose: str, group: Grid, finding: Finding, where: str = ""
) -> Argument:
    """Finish an argument whose premise says how many stars some open cells must take.

    If the cells are only part of their unit, `where` has the words that say which part.
    """
    cells, need, subject = cells_of(group), finding.need, f"{whose} open cells{where}"
    if not finding.cells:
        rest, tiles = _too_few(geometry, subject, where, cells, need)
        return Argument(f"{premise}, but {rest}.", finding, cells, tiles)
    finding = finding.only(set(finding.stars or finding.empty))
    cut, plain = _plainest_cut(geometry, cells, finding)
    tiles = ()
    if finding.stars and len(cells) == need:
        text = f" and {_left(cells, where)}, so {are_stars(finding.stars)}."
    elif need == 1:
        text = f", and {_a_star_at(finding)} would {geometry.spacing.touch} all of {subject}. "
        text += f"So {are_empty(finding.empty)}."
    elif plain.cells:
        finding, tiles = plain, tuple(cut)
        text = f". {capital(subject)} fit in {_named(geometry, tiles)}. Each must hold one, "
        if finding.stars:
            text += f"so {are_stars(finding.stars)}."
        else:
            text += f"and {_a_star_at(finding)} would leave a tile with none, {_so_empty(finding)}."
    elif finding.stars:
        finding = finding.only({finding.stars[0]})
        rest, tiles = _too_few(
            geometry, subject, where, [c for c in cells if c not in finding.stars], need
        )
        text = f". Without {cells_named(finding.stars)}, {rest}. So {are_stars(finding.stars)}."
    elif need <= _AT_A_GLANCE:
        text = f". {capital(_a_star_at(finding))} would leave no room for them in {subject}, "
        text += f"{_so_empty(finding)}."
    else:
        cell = finding.empty[0]
        finding, others = finding.only({cell}), need - (cell in cells)
        left = [c for c in cells if c != cell and c not in geometry.neighbours(cell)]
        rest, tiles = _too_few(geometry, subject, where, left, others)
        still = f", {others} would still be needed, but" if others < need else ","
        text = f". With a star at {cell_name(cell)}{still} {rest}. So {are_empty([cell])}."
    return Argument(premise + text, finding, cells, tiles)


def _a_star_at(finding: Finding) -> str:
    return f"a star at {cells_named(finding.empty, 'or')}"


def _so_empty(finding: Finding) -> str:
    return f"so {agree(finding.empty, 'that cell is', 'those cells are')} empty"


def _left(cells: Sequence[Cell], where: str) -> str:
    few = {0: "no open cell is", 1: "only one open cell is"}
    return few.get(len(cells), f"only {len(cells)} open cells are") + f" left{where}"


def _too_few(
    geometry: Geometry, subject: str, where: str, cells: Sequence[Cell], need: int
) -> tuple[str, tuple[Tile, ...]]:
    if len(cells) < need:
        return _left(cells, where), ()
    if tiles := tuple(next(_cuts(geometry, cells, need - 1), ())):
        return f"{subject} fit in only {_named(geometry, tiles)}", tiles
    return f"{subject} have no room for {need} stars that do not {geometry.spacing.touch}", ()


def _named(geometry: Geometry, tiles: Sequence[Tile]) -> str:
    return f"{counted(len(tiles), 'tile')}{geometry.spacing.tile}: {tiles_named(tiles)}"


def _plainest_cut(
    geometry: Geometry, cells: Sequence[Cell], finding: Finding
) -> tuple[list[Tile], Finding]:
    """Cut the cells into one tile for each star, so as to explain the most cells of the finding.

    Returns the tiles, and the part of the finding that they explain.
    """

    def is_plain(cell: Cell, tile: Tile) -> bool:
        if finding.stars:
            return tile == (cell,)
        return geometry.neighbours(cell).issuperset(tile)

    cuts = (
        (tiles, finding.only({c for c in finding.cells for tile in tiles if is_plain(c, tile)}))
        for tiles in _cuts(geometry, cells, finding.need)
    )
    return max(cuts, key=lambda cut: len(cut[1].cells), default=([], finding.only(set())))


def _cuts(geometry: Geometry, cells: Collection[Cell], most: int) -> Iterator[list[Tile]]:
    """Yield some ways to cut the cells into at most `most` tiles, starting from either end."""
    rows, columns = zip(*cells, strict=True)
    along = int(max(columns) - min(columns) > max(rows) - min(rows))
    for step in 1, -1:
        ordered = sorted(cells, key=lambda cell: (cell[along] * step, cell[1 - along]))
        waiting: list[tuple[list[Cell], list[Tile]]] = [(ordered, [])]
        for _ in range(_EFFORT):
            if not waiting:
                break
            left, tiles = waiting.pop()
            if not left:
                yield sorted(tiles)
            elif len(tiles) < most:
                for tile in _tiles_of_first(geometry, left, 1 - along):
                    waiting.append(([cell for cell in left if cell not in tile], [*tiles, tile]))


def _tiles_of_first(geometry: Geometry, cells: list[Cell], across: int) -> list[Tile]:
    """The largest tiles of these cells that hold the first, from one side of it to the other."""
    is_left = set(cells).__contains__
    tiles = (tuple(filter(is_left, tile)) for tile in geometry.tiles_holding(cells[0]))
    return sorted(largest(tiles), key=lambda tile: min(cell[across] for cell in tile))
