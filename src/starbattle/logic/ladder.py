"""The table of techniques: the five levels of reasoning."""

from functools import cache

from starbattle.deduction.rules import up_to_level
from starbattle.logic.direct import direct
from starbattle.logic.path import Ladder
from starbattle.logic.search import Search
from starbattle.logic.tallies.reckoner import Tallies
from starbattle.logic.what_if import LongWhatIf, WhatIf


@cache
def ladder_for(stars: int) -> Ladder:
    rules = up_to_level(3)
    rounds = max(1, 4 * stars - 7)  # More stars make for longer chains.
    return Ladder(
        *direct(rules),
        WhatIf(rules, rounds),
        Tallies(2 * rounds),
        LongWhatIf(rules),
        Search(effort=200 * rounds),
    )
