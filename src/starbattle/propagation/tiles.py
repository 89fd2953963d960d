"""Showing that room is short. A tile's cells are all neighbours, so it holds one star at most."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from starbattle.geometry import Geometry, Tile, largest
from starbattle.propagation.position import Position
from starbattle.propagation.propagator import Argument, Finding
from starbattle.propagation.sentences import are_empty, are_stars, needs, say
from starbattle.vocabulary import Cell, Grid, Unit, cells_of

_EFFORT = 200
_AT_A_GLANCE = 2
"""Up to this many stars, a reader can see whether they fit without being shown tiles."""


def argue_room(position: Position, finding: Finding) -> Argument:
    units = finding.units
    premise = needs(position, units, finding.need, "need together" if units[1:] else "needs")
    return short_of_room(position.geometry, premise, units, position.open_in(units), finding)


def short_of_room(
    geometry: Geometry,
    premise: str,
    units: Sequence[Unit],
    group: Grid,
    finding: Finding,
    where: str = "",
) -> Argument:
    """Finish an argument whose premise says how many stars some open cells must take.

    If the cells are only part of their `units`, `where` has the words that say which part.
    """
    cells, need = cells_of(group), finding.need
    subject = say("open cells", units=units, where=where)

    def told(sentence: str, part: Finding, tiles: Sequence[Tile] = (), **more: object) -> Argument:
        marks = {"stars": are_stars(part.stars)} if part.stars else {}
        marks |= {"empty": are_empty(part.empty)} if part.empty else {}
        fields = {"premise": premise, "subject": subject, "touch": geometry.spacing.touch} | marks
        text = say(sentence, cells=part.cells, tiles=tiles, **fields, **more)
        return Argument(text, part, cells, tuple(tiles))

    def lacking(
        sentence: str, part: Finding, left: Sequence[Cell], stars: int, subject: str = subject
    ) -> Argument:
        """Tell that the cells which are `left` have no room for these stars."""
        tiles = [] if len(left) < stars else next(cuts(geometry, left, stars - 1), [])
        if tiles:
            lack = say("few tiles", subject=subject, tiles=named(tiles))
        elif len(left) < stars:
            lack = _left(left, where)
        else:
            lack = say("no packing", subject=subject, count=stars, touch=geometry.spacing.touch)
        return told(sentence, part, tiles, lack=lack, count=stars)

    if not finding.cells:
        return lacking("no room", finding, cells, need)
    finding = finding.only(set(finding.stars or finding.empty))
    if finding.stars and len(cells) == need:
        return told("last cells", finding, left=_left(cells, where))
    if need == 1:
        return told("touches all", finding)
    tiles, shown = _plainest_cut(geometry, cells, finding)
    if shown.stars:
        return told("tile is a star", shown, tiles)
    if shown.empty:
        touched = [tile for tile in tiles if not geometry.touching(tile).isdisjoint(shown.empty)]
        return told("tile is touched", shown, tiles, touched=touched)
    cell = finding.cells[0]
    left = [other for other in cells if other != cell]
    if finding.stars:
        return lacking("cell is needed", finding.only({cell}), left, need)
    if need <= _AT_A_GLANCE:
        return told("cell is in the way", finding, units=units, where=where)
    left = [other for other in left if other not in geometry.neighbours(cell)]
    sentence = "star inside" if cell in cells else "star outside"
    untouched = say("untouched", subject=subject, touch=geometry.spacing.touch)
    return lacking(sentence, finding.only({cell}), left, need - (cell in cells), untouched)


def _left(cells: Sequence[Cell], where: str) -> str:
    sentence = ("none left", "one left", "few left")[min(len(cells), 2)]
    return say(sentence, count=len(cells), where=where)


def named(tiles: Sequence[Tile]) -> str:
    """Count and name some tiles."""
    return say("tiles" if tiles[1:] else "one tile", tiles=tiles) if tiles else ""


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

    shown = (
        (tiles, finding.only({c for c in finding.cells for tile in tiles if is_plain(c, tile)}))
        for tiles in cuts(geometry, cells, finding.need)
    )
    return max(shown, key=lambda cut: len(cut[1].cells), default=([], finding.only(set())))


def cuts(geometry: Geometry, cells: Collection[Cell], most: int) -> Iterator[list[Tile]]:
    """Yield some ways to cut the cells into at most `most` tiles, starting from either end.

    A cell that is given twice goes in two tiles.
    """
    rows, columns = zip(*cells, strict=True)
    along = int(max(columns) - min(columns) > max(rows) - min(rows))
    for step in 1, -1:
        ordered = sorted(cells, key=lambda cell: (cell[along] * step, cell[1 - along]))
        bits = dict.fromkeys(ordered, 0)
        for at, cell in enumerate(ordered):
            bits[cell] |= 1 << at
        near = [
            sum([bits[it] for it in geometry.neighbours(cell) if it in bits]) for cell in ordered
        ]
        waiting: list[tuple[int, list[Tile]]] = [((1 << len(ordered)) - 1, [])]
        for _ in range(_EFFORT):
            if not waiting:
                break
            left, tiles = waiting.pop()
            if not left:
                yield sorted(tiles)
            elif len(tiles) + _fewest_tiles(left, near) <= most:
                first = ordered[(left & -left).bit_length() - 1]
                others = frozenset(
                    it for it in geometry.neighbours(first) if bits.get(it, 0) & left
                )
                for tile in _tiles_of_first(geometry, first, others, 1 - along):
                    copies = (bits[cell] & left for cell in tile)
                    waiting.append((left - sum(it & -it for it in copies), [*tiles, tile]))


def _fewest_tiles(left: int, near: list[int]) -> int:
    """A lower bound on the tiles that hold the cells of a mask. Cells apart share no tile."""
    tiles = 0
    while left:
        first = left & -left
        left &= ~(first | near[first.bit_length() - 1])
        tiles += 1
    return tiles


@lru_cache(4096)
def _tiles_of_first(
    geometry: Geometry, first: Cell, others: frozenset[Cell], across: int
) -> list[Tile]:
    """The largest tiles of a cell and some neighbours, from one side of it to the other."""
    is_left = (others | {first}).__contains__
    tiles = (tuple(filter(is_left, tile)) for tile in geometry.tiles_holding(first))
    return sorted(largest(tiles), key=lambda tile: min(cell[across] for cell in tile))
