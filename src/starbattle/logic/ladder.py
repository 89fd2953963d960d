"""The table of techniques: the five levels of reasoning."""

from functools import cache

from starbattle.deduction.rules import up_to_level
from starbattle.logic.covers.technique import Covers
from starbattle.logic.direct import direct
from starbattle.logic.path import Ladder
from starbattle.logic.search import Search
from starbattle.logic.what_if import LongWhatIf, WhatIf


@cache
def ladder_for(stars: int) -> Ladder:
    """With more stars, all arguments are larger, so level 4 reaches further."""
    rules = up_to_level(3)
    weight, rounds = (14, 1) if stars <= 2 else (20, 2)
    return Ladder(
        *direct(rules),
        Covers("cover", 4, lightest=0, heaviest=weight),
        WhatIf(rules, rounds),
        Covers("heavy cover", 5, lightest=weight + 1, heaviest=2 * weight),
        LongWhatIf(rules, 3 * rounds),
        Search(),
    )
