"""The choice of steps that generator 8 steers by. Once that is released, this never changes."""

from dataclasses import replace

from starbattle.generation.plans.rater_3 import DIRECT, QUICK_RATER, STEP_ORDER
from starbattle.logic.covers.technique import Covers
from starbattle.logic.path import Techniques
from starbattle.logic.plain import Burden
from starbattle.logic.plain.finders import ShortWhatIfs, SimpleCovers, WhatIfsWithCovers
from starbattle.logic.tutor import Groups, Tutor
from starbattle.logic.what_if import LongWhatIf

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
    plain, longer = (_PRICES, _BURDEN, 4, 4), (_PRICES, _BURDEN, 7, 4)
    return [
        [SimpleCovers(*plain, covers, units, 10), ShortWhatIfs(*plain, (5, 8, 12), 30_000_000)],
        [SimpleCovers(*plain, covers, units, 60), ShortWhatIfs(*plain, (18, 40), 100_000_000)],
        [SimpleCovers(*plain, covers, units, 60, may_cross=True)],
        [WhatIfsWithCovers(*plain, replace(covers, tiers=(7, 10, 14, 20, 40)), units, rounds=2)],
        [SimpleCovers(*longer, covers, units + 4, 10), ShortWhatIfs(*longer, (14, 20), 30_000_000)],
    ]


TUTOR = Tutor(STEP_ORDER._replace(wider_limits=(4,)), {1: _groups(1, 6), 3: _groups(3, 8)})
