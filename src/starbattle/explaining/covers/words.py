"""A cover as a step that a solver can check on the board."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from starbattle.explaining.covers.cover import Cover, Waste
from starbattle.explaining.step import CONTRADICTION, Step
from starbattle.explaining.wording import lettered
from starbattle.propagation.phrases import capital, tiles_named, units_named
from starbattle.propagation.sentences import are_stars, say
from starbattle.vocabulary import Cell, listed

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


def step_of(cover: Cover, level: int, sentences: Iterable[str], plain: bool) -> Step:
    return Step(
        form_of(cover) if cover.spare >= 0 else CONTRADICTION,
        level,
        lettered(" ".join(sentences), cover.tiles),
        cover.stars,
        cover.emptied,
        units=(*cover.needing, *cover.covering),
        cells=tuple(cover.cells),
        pointer=say(f"cover with {cover.means}", needing=cover.needing, covering=cover.covering),
        tiles=tuple(cover.tiles),
        covering=tuple(cover.covering),
        weights=(*cover.needing.values(), *cover.covering.values(), *cover.tiles.values()),
        plain=plain,
    )


def weighed(cover: Cover) -> Iterator[str]:
    """Tell any cover, by adding up its weights and the room that a star would waste."""
    yield count_of(cover)
    tiles, room = sum(cover.tiles.values()), cover.need + cover.spare
    yield say(
        "covered" if tiles else "covered already",
        count=tiles,
        more="more " if cover.covering else "",
        tiles=_weighted(cover.tiles, tiles_named),
    )
    sentence = "spare" if cover.spare > 0 else "too little" if cover.spare else "no spare"
    yield say(sentence, count=room, spare=cover.spare)
    if cover.stars:
        yield say("heavy tiles" if cover.spare else "every tile", stars=are_stars(cover.stars))
    cases = defaultdict[str, list[Cell]](list)
    for waste, cells in cover.empty.items():
        cases[listed(_ways(cover, waste))] += cells
    yield from (say("waste", cells=cells, ways=ways) for ways, cells in cases.items())
    if cases:
        yield say("wasteful", cells=cover.emptied)


def count_of(cover: Cover, lemma: int | None = None) -> str:
    """Word the part of a weighed cover that is about units alone.

    With `lemma`, cite the lemma of that number and do not name the units again.
    """
    return say(
        "cited" if lemma else "count against" if cover.covering else "count",
        number=lemma,
        needing=capital(_weighted(cover.needing, units_named)),
        units=cover.needing,
        stars=say("stars", count=cover.need),
        covering=_weighted(cover.covering, units_named),
        taken=cover.taken,
    )


def _weighted(times: Mapping[T, int], named: Callable[[list[T]], str]) -> str:
    """Name things together with their weights, as in `row 2 plus region A (twice)`."""
    parts = []
    for often in sorted(set(times.values())):
        some = [thing for thing in times if times[thing] == often]
        sentence = ("once", "twice", "times")[min(often, 3) - 1]
        parts.append(say(sentence, names=named(some), things=some, count=often))
    return " plus ".join(parts)


def _ways(cover: Cover, waste: Waste) -> Iterator[str]:
    if waste.surplus:
        yield say("waste inside" if waste.is_needed else "waste outside", count=waste.surplus)
    if waste.emptied:
        room, touch = sum(cover.tiles[it] for it in waste.emptied), cover.geometry.spacing.touch
        yield say("waste tiles", count=room, touch=touch, tiles=waste.emptied)
