"""The table of techniques, with their levels and efforts, and the choice of hints."""

from dataclasses import replace
from functools import partial

from starbattle.explaining.covers.technique import Covers
from starbattle.explaining.covers.words import FORMS
from starbattle.explaining.direct import Direct
from starbattle.explaining.own_rule.technique import ByOwnRule
from starbattle.explaining.path import StepOrder, Techniques
from starbattle.explaining.plain import MOST_LINKS, Burden, most_units
from starbattle.explaining.plain.finders import ShortWhatIfs, SimpleCovers, WhatIfsWithCovers
from starbattle.explaining.rater import Rater
from starbattle.explaining.search import Search
from starbattle.explaining.step import SEARCH
from starbattle.explaining.tutor import Groups, Tutor
from starbattle.explaining.what_if import LongWhatIf, WhatIf
from starbattle.vocabulary import LARGEST, OWN_RULE, Record

DIRECT = (
    Direct("full unit", level=1, effort=0),
    Direct("room in a line", level=1, effort=1),
    Direct("room in a region", level=1, effort=1),
    Direct("confinement", level=1, effort=1),
    Direct("squeeze", level=2, effort=4),
    Direct("counting", level=2, effort=4),
    Direct("crowding", level=3, effort=12),
    Direct("remainder", level=3, effort=12),
    Direct("finned count", level=3, effort=12),
)


def _techniques(tiers: tuple[int, ...], heavy_tiers: tuple[int, ...], rounds: int) -> Techniques:
    efforts = tuple(50 * (1 + taken) for taken in range(rounds + 1))
    covers = partial(Covers, effort=5, tile_weight=0.3, most_cells=640)
    harder = (
        covers("cover", 4, tiers),
        WhatIf("what-if", 4, DIRECT, rounds, efforts),
        covers("heavy cover", 5, heavy_tiers),
        LongWhatIf("long what-if", 5, DIRECT, 3 * rounds),
        Search(SEARCH, 5, effort=400),
    )
    return Techniques(DIRECT + harder)


RATER = Rater(
    version=3,  # Raise it whenever a level or an effort changes.
    by_stars={
        1: _techniques(tiers=(3, 5, 7, 10, 14), heavy_tiers=(20, 28), rounds=1),
        # With more stars all arguments are larger, so level 4 reaches further.
        3: _techniques(tiers=(3, 5, 7, 10, 14, 20), heavy_tiers=(28, 40), rounds=2),
    },
    by_own_rule=(
        ByOwnRule(OWN_RULE, level=1, effort=1, units=0, most_open=300),
        ByOwnRule(OWN_RULE, level=2, effort=4, units=0, most_open=LARGEST**2),
        ByOwnRule(OWN_RULE, level=2, effort=4, units=1, most_open=300),
        ByOwnRule(OWN_RULE, level=3, effort=12, units=2, most_open=300),
        ByOwnRule(OWN_RULE, level=4, effort=60, units=1, most_open=LARGEST**2),
        ByOwnRule(OWN_RULE, level=4, effort=60, units=3, most_open=100),
        ByOwnRule(OWN_RULE, level=5, effort=200, units=4, most_open=64),
    ),
    exponent=2,
)

BURDEN = Burden(tile=0.3, assumption=3, link=1, many_units=1, level_3=3, mixed=1.5, spare=1)
_PRICES = dict(zip(DIRECT, (2, 2, 2, 3, 3, 5, 4, 7, 8), strict=True))
"""About what a link by each technique weighs, before it has been put into words."""


def _finders(stars: int) -> Groups:
    """Plain steps come first, and then larger ones that still count nothing twice."""
    (covers,) = RATER.techniques(stars).only("cover")
    assert isinstance(covers, Covers)
    units = most_units(stars)
    plain: Record = {"prices": _PRICES, "burden": BURDEN, "links": MOST_LINKS}
    simple = partial(SimpleCovers, compared=4, covers=covers, units=units, claims=8, **plain)
    short = partial(ShortWhatIfs, compared=2, limits=(40,), work=100_000_000, **plain)
    easy = {technique: price for technique, price in _PRICES.items() if price <= 5}
    heavier = replace(covers, tiers=(10, 14, 20, 40))
    return [
        [simple(), short(prices=easy, limits=(5, 8, 20))],
        [short()],
        [simple(claims=60, may_cross=True)],
        [WhatIfsWithCovers(compared=1, covers=heavier, units=units, rounds=2, **plain)],
        [simple(units=units + 4), short(links=7, limits=(18,), work=30_000_000)],
    ]


TUTOR = Tutor(StepOrder(), {stars: _finders(stars) for stars in RATER.by_stars})

_RATED = {each.name: each.level for each in RATER.techniques(1) if not isinstance(each, LongWhatIf)}
TECHNIQUE_NAMES = sorted([*_RATED, *FORMS], key=lambda name: _RATED.get(name, _RATED["cover"]))
"""Each name that a rating may give, and each form of cover, the easiest first."""
