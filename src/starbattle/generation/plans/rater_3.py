"""Rater 3, and the order of hints that was released with it. FROZEN: generators steer by them."""

from dataclasses import replace

from starbattle.logic.covers.technique import Covers
from starbattle.logic.direct import Direct
from starbattle.logic.path import StepOrder, Technique, Techniques
from starbattle.logic.rater import Rater
from starbattle.logic.search import Search
from starbattle.logic.what_if import WhatIf

DIRECT = tuple(
    Direct(name, level, effort)
    for level, effort, names in (
        (1, 0, ["full unit"]),
        (1, 1, ["room in a line", "room in a region", "confinement"]),
        (2, 4, ["squeeze", "counting"]),
        (3, 12, ["crowding", "remainder", "finned count"]),
    )
    for name in names
)


def _with(tiers: tuple[int, ...], heavy: tuple[int, ...], what_ifs: tuple[int, ...]) -> Techniques:
    cover = Covers("cover", 4, tiers, effort=5, tile_weight=0.3, most_cells=640)
    what_if = WhatIf("what-if", 4, DIRECT, rounds=len(what_ifs) - 1, efforts=what_ifs)
    heavy_cover = Covers("heavy cover", 5, heavy, effort=5, tile_weight=0.3, most_cells=640)
    return Techniques([*DIRECT, cover, what_if, heavy_cover, Search("search", 5, effort=400)])


RATER = Rater(
    version=3,
    by_stars={
        1: _with(tiers=(3, 5, 7, 10, 14), heavy=(20, 28), what_ifs=(50, 100)),
        3: _with(tiers=(3, 5, 7, 10, 14, 20), heavy=(28, 40), what_ifs=(50, 100, 150)),
    },
    exponent=2,
)


def _quickened(technique: Technique) -> Technique:
    if isinstance(technique, Covers):
        return replace(technique, is_screened=True)
    return replace(technique, is_thrifty=True) if isinstance(technique, WhatIf) else technique


QUICK_RATER = replace(
    RATER, by_stars={stars: Techniques(map(_quickened, it)) for stars, it in RATER.by_stars.items()}
)
"""It gives the same ratings much sooner. Its count of work depends on the number of threads."""

STEP_ORDER = StepOrder(
    tile=0.3,
    repeat=2,
    assumption=4,
    link=3,
    reward=1,
    heaviest=60,
    covers_compared=12,
    what_ifs_compared=4,
    wider_limits=(2, 4, 32),
    largest_multiple=12,
    most_cases=3,
)
