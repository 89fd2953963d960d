"""The table of techniques: the five levels of reasoning."""

from functools import cache

from starbattle.deduction.propagators import up_to_level
from starbattle.logic.covers.technique import Covers
from starbattle.logic.covers.words import FORMS
from starbattle.logic.direct import direct
from starbattle.logic.path import Techniques
from starbattle.logic.search import Search
from starbattle.logic.what_if import LongWhatIf, WhatIf


@cache
def techniques_for(stars: int) -> Techniques:
    """With more stars, all arguments are larger, so level 4 reaches further."""
    propagators = up_to_level(3)
    weight, rounds = (14, 1) if stars <= 2 else (20, 2)
    return Techniques(
        *direct(propagators),
        Covers("cover", 4, lightest=0, heaviest=weight),
        WhatIf(propagators, rounds),
        Covers("heavy cover", 5, lightest=weight + 1, heaviest=2 * weight),
        LongWhatIf(propagators, 3 * rounds),
        Search(),
    )


@cache
def technique_levels() -> dict[str, int]:
    """Each name that a rating may give, and each form of cover; the easiest first."""
    rated = (each for each in techniques_for(1).techniques if not isinstance(each, LongWhatIf))
    levels = {each.name: each.level for each in rated} | dict.fromkeys(FORMS, 4)
    return dict(sorted(levels.items(), key=lambda item: item[1]))
