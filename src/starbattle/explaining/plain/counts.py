"""Covers that count everything once: some units against others, with tiles for the rest."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from starbattle.explaining.covers.cover import Cover, conclusions
from starbattle.explaining.covers.words import step_of
from starbattle.explaining.step import Step
from starbattle.geometry import Tile
from starbattle.propagation.position import Position
from starbattle.propagation.sentences import are_empty, are_stars, needs, say
from starbattle.propagation.tiles import cuts, named
from starbattle.vocabulary import Cell, Grid, Unit, cells_of, listed

_CUTS = 6
"""How many ways to cut the cells into tiles are compared."""
_ROUNDINGS = 3
_NEAR, _CASES = 3, 2
"""A cover with more than enough room has at most so many tiles round a cell that it empties, and
so many sentences about such cells."""


class Count(NamedTuple):
    """The two sides of a cover."""

    needing: tuple[Unit, ...]
    covering: tuple[Unit, ...]


def rounded(units: tuple[Unit, ...], weights: Grid, most_units: int) -> Iterator[Count]:
    """Turn a cover's weights into counts: take once each unit that has much weight."""
    own = [it for it in zip(weights[: len(units)].round(3).tolist(), units, strict=True) if it[0]]
    for least in sorted({abs(weight) for weight, _ in own})[:_ROUNDINGS]:
        sides = [tuple(unit for weight, unit in own if sign * weight >= least) for sign in (-1, 1)]
        if sum(map(len, sides)) <= most_units:
            yield Count(*sides)


def tiled(position: Position, count: Count, spare: int, may_cross: bool) -> Cover | None:
    """Complete a count with tiles, if so few will do that no more room than this is to spare.

    Unless they `may_cross`, the needing units must share no open cell.
    """
    needed, covered = _counted(position, count)
    most = position.need(*count.needing) - position.need(*count.covering) + spare
    if not 1 <= needed.max() <= 1 + may_cross or most < 0:
        return None
    bare = [*cells_of(needed > covered), *cells_of(needed > covered + 1)]
    found = islice(cuts(position.geometry, bare, most), _CUTS) if bare else [[]]
    covers = (
        _cover(position, count, (needed, covered), tiles)
        for tiles in found
        if len(set(tiles)) == len(tiles)
    )
    return max(covers, key=lambda it: (-it.spare, len(it.stars), len(it.emptied)), default=None)


def tiled_round(position: Position, count: Count, cell: Cell) -> Cover | None:
    """Complete a count with tiles, so that a star in one cell would leave it too little room.

    The cells round that one get a few tiles of their own, which such a star would leave empty.
    """
    geometry, (needed, covered) = position.geometry, _counted(position, count)
    bare, around = cells_of(needed > covered), {cell, *geometry.neighbours(cell)}
    near, far = ([it for it in bare if (it in around) == is_near] for is_near in (True, False))
    need, taken = (position.need(*side) for side in count)
    most = need - needed.item(cell) - (taken - covered.item(cell)) - 1
    if needed.max() != 1 or most < 0:
        return None
    rest = next(cuts(geometry, far, most), None) if far else []
    for tiles in range(1, _NEAR + 1) if rest is not None else ():
        for own in islice(cuts(geometry, near, tiles), _CUTS) if near else [[]]:
            if (
                cell
                in (
                    cover := _cover(position, count, (needed, covered), [*(rest or ()), *own])
                ).emptied
            ):
                return cover
    return None


def _counted(position: Position, count: Count) -> list[Grid]:
    """For each side of a count, how many of its units hold each open cell."""
    units, is_open = position.units, position.open_grid()
    totals = [np.zeros(is_open.shape, int) for _ in count]
    for total, side in zip(totals, count, strict=True):
        for unit in side:
            total += units.grid(unit)
        total *= is_open
    return totals


def _cover(
    position: Position, count: Count, counted: tuple[Grid, Grid], tiles: list[Tile]
) -> Cover:
    geometry, (needed, covered) = position.geometry, counted
    (need, taken), once = (position.need(*side) for side in count), Counter(sorted(tiles))
    surpluses = dict.fromkeys(cells_of(position.open_grid()), 0)
    surpluses |= {it: covered.item(it) - needed.item(it) for it in cells_of(covered > needed)}
    cells, spare = {it: needed.item(it) for it in cells_of(needed)}, taken + len(tiles) - need
    stars, empty = conclusions(geometry, once, spare, surpluses, cells)
    cleared = {near for star in stars for near in geometry.neighbours(star)}
    empty = {
        waste: some for waste in empty if (some := [it for it in empty[waste] if it not in cleared])
    }
    cases = sorted(empty, key=lambda waste: -len(empty[waste]))[: _CASES if spare else None]
    needing, covering = (dict.fromkeys(side, 1) for side in count)
    empty = {waste: empty[waste] for waste in cases}
    return Cover(needing, covering, once, need, taken, cells, tuple(stars), empty, geometry)


def told(position: Position, cover: Cover) -> Step:
    return step_of(cover, 4, _sentences(position, cover), plain=True)


def _sentences(position: Position, cover: Cover) -> Iterator[str]:
    """Tell a cover in a solver's order: what is needed, what room there is, and what follows."""
    sides = {"needing": cover.needing, "covering": cover.covering}
    tell = partial(say, touch=cover.geometry.spacing.touch, **sides)
    premise = needs(position, [*cover.needing], cover.need)
    if shared := [cell for cell, units in cover.cells.items() if units > 1]:
        premise = tell("crossing", premise=premise, cells=shared)
    yield tell(
        f"in {cover.means}",
        premise=premise,
        taken=cover.taken,
        tiles=named([*cover.tiles]),
    )
    verdict = ("just enough", "more than enough", "too little")[np.sign(cover.spare)]
    yield tell(verdict, count=_room(cover, 0, 0))
    yield from _losses(cover, tell) if cover.spare > 0 else _consequences(cover, tell)


def _room(cover: Cover, lost_in_units: int, lost_tiles: int) -> str:
    """Write the room that a cover has left, as a sum if it has both units and tiles."""
    taken, tiles = cover.taken - lost_in_units, len(cover.tiles) - lost_tiles
    added = say("sum", taken=taken, tiles=tiles, count=taken + tiles)
    return added if cover.covering and cover.tiles else str(taken + tiles)


def _consequences(cover: Cover, tell: Callable[..., str]) -> Iterator[str]:
    """What follows from a cover that has just enough room."""
    if cover.stars:
        yield tell("lone cells", stars=are_stars(cover.stars))
    cases: dict[str, list[Cell]] = {"outside": [], "covered twice": [], "tile is emptied": []}
    for waste, cells in cover.empty.items():
        covered = "covered twice" if waste.is_needed else "outside"
        cases[covered if waste.surplus else "tile is emptied"] += cells
    touched = {waste.emptied[0] for waste in cover.empty if not waste.surplus}
    for case, cells in cases.items():
        if cells:
            yield tell(case, cells=cells, empty=are_empty(cells), touched=touched)


def _losses(cover: Cover, tell: Callable[..., str]) -> Iterator[str]:
    """Where a star would cost a cover more room than it can do without."""
    for (surplus, is_needed, emptied), cells in cover.empty.items():
        way = (
            "lost inside" if is_needed else "lost outside" if cover.taken > surplus else "lost all"
        )
        ways = [tell(way, count=cover.taken - surplus)] if surplus else []
        ways += [tell("lost tiles", tiles=emptied)] if emptied else []
        yield tell(
            "loss",
            cells=cells,
            ways=listed(ways),
            count=_room(cover, surplus, len(emptied)),
            need=cover.need,
        )
    yield tell("losers", empty=are_empty(cover.emptied))
