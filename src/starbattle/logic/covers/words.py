"""A cover as a step that a solver can check on the board."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from starbattle.deduction.phrases import (
    agree,
    are_stars,
    capital,
    cells_named,
    tiles_named,
    units_named,
)
from starbattle.logic.covers.cover import Cover, Waste
from starbattle.logic.step import CONTRADICTION, Step
from starbattle.vocabulary import Cell, counted, listed

T = TypeVar("T")

_FORMS = {
    ("region", "row"): "undercount",
    ("region", "column"): "undercount",
    ("row", "region"): "overcount",
    ("column", "region"): "overcount",
    ("row", "column"): "fish",
    ("column", "row"): "fish",
}
"""The names that human solvers give to covers, by the kinds of the needing and the covering
units."""
_TILING = "tiling"
FORMS = _TILING, *dict.fromkeys(_FORMS.values())


def form_of(cover: Cover) -> str:
    needing, covering = ({unit.kind for unit in side} for side in (cover.needing, cover.covering))
    if not covering:
        return _TILING
    return _FORMS.get(("+".join(needing), "+".join(covering)), "cover")


def count_of(cover: Cover, lemma: int | None = None) -> str:
    """Word the part of the argument that is about units alone.

    With `lemma`, cite the lemma of that number and do not name the units again.
    """
    if lemma:
        need = counted(cover.need, "star")
        return f"The units of lemma {lemma} need {need}, of which its cover can take {cover.taken}."
    text = f"{capital(_weighted(cover.needing, units_named))} "
    text += f"{agree(list(cover.needing), 'needs', 'need')} {counted(cover.need, 'star')}"
    if cover.covering:
        text += f", of which {_weighted(cover.covering, units_named)} can take {cover.taken}"
    return text + "."


def step_of(cover: Cover, level: int) -> Step:
    means = [units_named(cover.covering)] if cover.covering else []
    if cover.tiles:
        means.append(f"{cover.spacing.tile} tiles".removeprefix(" of").strip())
    return Step(
        form_of(cover) if cover.spare >= 0 else CONTRADICTION,
        level,
        " ".join([count_of(cover), _covered(cover), *_concluded(cover)]),
        cover.stars,
        cover.emptied,
        units=(*cover.needing, *cover.covering),
        cells=tuple(cover.cells),
        pointer=f"Cover {units_named(cover.needing)} with {', and with '.join(means)}.",
        tiles=tuple(cover.tiles),
        covering=tuple(cover.covering),
    )


def _weighted(times: Mapping[T, int], named: Callable[[list[T]], str]) -> str:
    """Name things together with their weights, as in `row 2 plus region A (twice)`."""
    parts = []
    for often in sorted(set(times.values())):
        some = [thing for thing in times if times[thing] == often]
        word = agree(some, "", "each ") + ("twice" if often == 2 else f"{often} times")
        parts.append(f"{named(some)} ({word})" if often > 1 else named(some))
    return " plus ".join(parts)


def _covered(cover: Cover) -> str:
    tiles, room = sum(cover.tiles.values()), cover.need + cover.spare
    their = "their" if len(cover.needing) > 1 else "its"
    more, other = ("more ", "other ") if cover.covering else ("", "")
    if max(cover.cells.values()) > 1:
        cells = "Covering each open cell as often as it is counted takes "
        cells += counted(tiles, more + "tile") if tiles else "nothing more"
    elif not tiles:
        cells = f"All {their} open cells lie there"
    else:
        cells = f"{capital(their)} {other}open cells fit in {counted(tiles, 'tile')}"
    if tiles:
        cells += f"{cover.spacing.tile}: {_weighted(cover.tiles, tiles_named)}"
    if cover.spare > 0:
        return f"{cells}. That is room for {room}, with {cover.spare} to spare."
    return f"{cells}. That is room for {'only' if cover.spare else 'just'} {room}."


def _concluded(cover: Cover) -> Iterator[str]:
    if cover.stars:
        which = "A tile that counts for more than that" if cover.spare else "Each tile"
        yield f"{which} must hold a star, so {are_stars(cover.stars)}."
    cases = defaultdict[str, list[Cell]](list)
    for waste, cells in cover.empty.items():
        cases[_wasted(cover, waste)] += cells
    if cases:
        clauses = (f"at {cells_named(cells, 'or')} would {how}" for how, cells in cases.items())
        yield f"A star {'; one '.join(clauses)}."
        those = agree(cover.emptied, f"{cells_named(cover.emptied)} is", "those cells are")
        yield f"So {those} empty."


def _wasted(cover: Cover, waste: Waste) -> str:
    kinds = {unit.kind for unit in cover.needing}
    inside = f"the {kinds.pop() if len(kinds) == 1 else 'unit'}s that need it"
    inside = units_named(cover.needing) if len(cover.needing) <= 2 else inside
    if not cover.spare:
        if waste.emptied:
            return f"{cover.spacing.touch} all of a tile"
        return (
            "be covered more often than needed"
            if waste.is_needed
            else f"use up room outside {inside}"
        )
    ways = {}
    if waste.surplus:
        way = (
            "being covered more often than needed"
            if waste.is_needed
            else f"using room outside {inside}"
        )
        ways[way] = waste.surplus
    if waste.emptied:
        tiles = f"{agree(waste.emptied, 'tile', 'tiles')} {tiles_named(waste.emptied)}"
        ways[f"{cover.spacing.touch}ing all of {tiles}"] = sum(
            cover.tiles[tile] for tile in waste.emptied
        )
    return "waste " + listed(f"{room} by {way}" for way, room in ways.items())
