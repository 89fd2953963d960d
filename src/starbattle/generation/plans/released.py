"""The plans of generator 1. FROZEN: its recipes give the same puzzles in every release.

So they name every rule and number that they use. New work adds rules, moves and options that they
do not name. The weights come from timing many seeds on dense, loose and one-star boards.
"""

import math
from dataclasses import replace
from functools import cache

from starbattle.deduction.propagators import propagator_set
from starbattle.generation.energy import Annealing
from starbattle.generation.goals.level import Level
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.plans.parts import Climbing, Growth, Limits, Placing, Plan, Rivals
from starbattle.generation.request import Request
from starbattle.logic.direct import direct
from starbattle.logic.path import Techniques
from starbattle.logic.what_if import WhatIf
from starbattle.solvers.backtrack import UNLIMITED
from starbattle.solvers.symmetry import ASYMMETRIC, DIAGONAL, HALF_TURN

_LEVEL_1 = propagator_set("full unit", "room in a line", "room in a region", "confinement")
_LEVEL_2 = _LEVEL_1 | propagator_set("squeeze", "counting")
_LEVEL_3 = _LEVEL_2 | propagator_set("crowding", "remainder", "finned count")
_SYMMETRIES = {None: ASYMMETRIC, "half-turn": HALF_TURN, "diagonal": DIAGONAL}
PRESET_LEVELS = {"easy": 2, "medium": 3, "hard": 4}

_SOLVING = Annealing(
    propagators=_LEVEL_2,
    temperature=1200,
    per_cell=256,
    region_slope=1300,
    line_slope=250,
    shape_costs=ShapeCosts(border=600),
    focus=140,
    corridor=2,
    swaps=2,
    most_rechecked=0,
)
_EASY = Plan(
    attempts=1000,
    limits=Limits(smallest=3, largest=12, spread=55, symmetry=ASYMMETRIC),
    bends=(0, 0, 1, 3),
    placing=Placing(
        propagator_set("full unit", "room in a line", "squeeze"), UNLIMITED, restarts=20_000
    ),
    growth=Growth(
        sowings=20,
        slowest=64,
        flood_steps=8,
        walk_steps=100,
        pressures=(0, 0, *[384] * 12),
        shape_costs=ShapeCosts(border=100, misfit=512),
    ),
    strategy="logic",
    # Small regions decide their stars, so cells had better go from them to large ones.
    rivals=Rivals(
        most=0,
        propagators=_LEVEL_2,
        shape_costs=ShapeCosts(border=100, unevenness=-1500, rounds_up=True),
        tries=4096,
        spared_moves=4,
        remembered=32,
    ),
    solving=_SOLVING,
    passes=1,
    proposals=5000,
    endgame=0,
    polishing=_SOLVING,
    polish=0,
    allowed=None,
    climbing=None,
)


@cache
def _ladders(stars: int) -> tuple[Techniques | None, ...]:
    """What each level allows."""
    plain = (Techniques(*direct(propagators)) for propagators in (_LEVEL_1, _LEVEL_2, _LEVEL_3))
    return (
        *plain,
        Techniques(*direct(_LEVEL_3), WhatIf(_LEVEL_3, rounds=max(1, 4 * stars - 7))),
        None,
    )


def _goal(stars: int, level: int, stuck_cells: int) -> Level:
    return Level.among(_ladders(stars)[:level], stuck_cells, branches=2000)


def _preset(stars: int, level: int, stuck_cells: int, limits: Limits) -> Plan:
    goal, shape_costs = (
        _goal(stars, level, stuck_cells),
        ShapeCosts(100, unevenness=600, rounds_up=True),
    )
    climbing = Climbing(goal, moves=1000, most_drop=6, shape_costs=shape_costs, tries=4096)
    return replace(_EASY, limits=limits, allowed=goal.allowed, climbing=climbing)


_PRESETS = {
    "easy": _EASY,
    "medium": _preset(1, 3, 16, replace(_EASY.limits, largest=18)),
    "hard": _preset(2, 4, 25, Limits(smallest=5, largest=22, spread=48, symmetry=ASYMMETRIC)),
}


def takes(request: Request) -> bool:
    known = {"level", "strategy", "min_region", "max_region", "symmetry"}
    return request.options <= known


def plan(request: Request) -> Plan:
    size, stars, preset = request.size, request.stars, request.preset
    if preset and not request.options:
        return _PRESETS[preset]
    level = request.level or PRESET_LEVELS.get(preset or "", 5)
    climbs = level > 1 if request.level else level in (3, 4)
    limits, attempts = _limits(request), max(8, 8000 // size**2)
    solving = _SOLVING._replace(
        propagators=_LEVEL_1 if level == 1 else _LEVEL_2,
        # Where no region may be small, a deduction is rare, and more heat would melt it away.
        temperature=600 if 4 * limits.smallest > 3 * size else 1900,
        shape_costs=ShapeCosts(border=600, unevenness=150),
        most_rechecked=30,
    )
    return replace(
        _EASY,
        attempts=max(4, min(attempts // 4, 30)) if climbs else attempts,
        limits=limits,
        placing=_EASY.placing._replace(branches=UNLIMITED if size <= 14 else 2 * size**2),
        strategy="logic" if request.strategy == "auto" else request.strategy,
        rivals=_EASY.rivals._replace(most=max(4 * size, size**2 // 3)),
        solving=solving,
        passes=min(size**2 // 4, 4 * size),
        proposals=50 * size**2,
        endgame=size // 4,
        polishing=solving._replace(
            temperature=400,
            per_cell=2**20,
            shape_costs=ShapeCosts(600, 200),
            corridor=1,
            most_rechecked=8,
        ),
        polish=10 * size**2,
        allowed=_ladders(stars)[level - 1],
        climbing=Climbing(
            _goal(stars, level, stuck_cells=size**2 // 8),
            moves=3000,
            most_drop=3 * (level - 1),
            shape_costs=ShapeCosts(border=50, unevenness=300 * (level - 1), rounds_up=True),
            tries=4096,
            work=1_500_000_000 if level == 5 else math.inf,
        )
        if climbs
        else None,
    )


def _limits(request: Request) -> Limits:
    """The limits that nearly all published puzzles keep. Tiny regions make dull puzzles."""
    size, stars = request.size, request.stars
    is_loose = size > 12 and size >= 6 * stars
    largest = (4 if is_loose else 3) * size
    if (request.max_region or 0) > largest:
        spread = 100 * size  # No limit: the caller wants a very large region.
    elif is_loose:
        spread = 95  # Uniqueness comes from small regions here, so others must take up the rest.
    elif stars == 1:
        spread = 65  # A region needs only two cells, and published ones are often that small.
    else:
        spread = 33 if size >= 17 and size < 5 * stars else 52  # Large dense ones are most even.
    return Limits(
        smallest=request.min_region or 2 * stars,
        largest=min(request.max_region or largest, size**2),
        spread=spread,
        symmetry=_SYMMETRIES[request.symmetry],
    )
