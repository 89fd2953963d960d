"""The choice of steps that generator 8 steers by. FROZEN: its recipes depend on it."""

from dataclasses import replace
from functools import partial

from starbattle.generation.plans.rater_3 import DIRECT, QUICK_RATER, STEP_ORDER
from starbattle.logic.covers.technique import Covers
from starbattle.logic.path import Techniques
from starbattle.logic.plain import Burden
from starbattle.logic.plain.finders import ShortWhatIfs, SimpleCovers, WhatIfsWithCovers
from starbattle.logic.tutor import Groups, Tutor
from starbattle.logic.what_if import LongWhatIf
from starbattle.vocabulary import Record

_BURDEN = Burden(tile=0.3, assumption=3, link=1, many_units=1, level_3=3, mixed=1.5, spare=1)
_PRICES = dict(zip(DIRECT, (2, 2, 2, 3, 3, 5, 4, 7, 8), strict=True))


def techniques(stars: int) -> Techniques:
    """The techniques of an explanation: those of a rating, and long what-ifs."""
    *others, search = QUICK_RATER.techniques(stars)
    long = LongWhatIf("long what-if", 5, DIRECT, rounds=3 if stars <= 2 else 6, is_thrifty=True)
    return Techniques([*others, long, search])


def _groups(stars: int, units: int) -> Groups:
    (covers,) = QUICK_RATER.techniques(stars).only("cover")
    assert isinstance(covers, Covers)
    plain: Record = {"prices": _PRICES, "burden": _BURDEN, "links": 4}
    simple = partial(SimpleCovers, compared=4, covers=covers, units=units, claims=10, **plain)
    short = partial(ShortWhatIfs, compared=4, limits=(40,), work=100_000_000, **plain)
    easy = {technique: price for technique, price in _PRICES.items() if price <= 5}
    heavier = replace(covers, tiers=(10, 14, 20, 40))
    return [
        [simple(), short(prices=easy, limits=(5, 8, 20))],
        [simple(claims=60), short()],
        [simple(claims=60, may_cross=True)],
        [WhatIfsWithCovers(compared=2, covers=heavier, units=units, rounds=2, **plain)],
        [simple(units=units + 4), short(links=7, limits=(18,), work=30_000_000)],
    ]


TUTOR = Tutor(STEP_ORDER._replace(wider_limits=(4,)), {1: _groups(1, 6), 3: _groups(3, 8)})
