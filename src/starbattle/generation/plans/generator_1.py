"""Generator 1. FROZEN: its recipes, the presets, `place` and `grow` never change.

The numbers come from timing many seeds on dense, loose and one-star boards.
"""

import math
from dataclasses import replace

from starbattle.deduction.propagators import propagator_set
from starbattle.generation.draft import Limits
from starbattle.generation.goals.level import Level
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.plans import Plan
from starbattle.generation.request import Request
from starbattle.generation.stages import Stage
from starbattle.generation.stages.anneal import Anneal, AnnealIfTooHard, Annealing
from starbattle.generation.stages.climb import Climb, Nudge
from starbattle.generation.stages.grow import Fit, Grow
from starbattle.generation.stages.place import Place
from starbattle.generation.stages.rivals import EndRivals, Eviction
from starbattle.logic.direct import Direct
from starbattle.logic.path import Techniques
from starbattle.logic.what_if import WhatIf
from starbattle.solvers.backtrack import UNLIMITED

_LEVELS = {
    1: ("full unit", "room in a line", "room in a region", "confinement"),
    2: ("squeeze", "counting"),
    3: ("crowding", "remainder", "finned count"),
}
_DIRECT = tuple(Direct(name, level, effort=0) for level in _LEVELS for name in _LEVELS[level])
_QUICK = propagator_set(*_LEVELS[1], *_LEVELS[2])

GROW = Grow(
    attempts=20,
    slowest=64,
    flood_steps=8,
    fit=Fit(ShapeCosts(border=100, misfit=512), steps=100, pressures=(0, 0, *[384] * 12)),
)
# Small regions decide their stars, so cells had better go from them to large ones.
_EVICTION = Eviction(_QUICK, ShapeCosts(100, unevenness=-1500, rounds_up=True), tries=4096)
_SOLVING = Annealing(
    _QUICK,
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


def takes(request: Request) -> bool:
    options = {"level", "strategy", "min_region", "max_region", "symmetry"}
    return request.options <= options and request.side <= 64


def keys(request: Request) -> list[str]:
    return []


def plans(request: Request) -> list[Plan]:
    size, stars, preset = request.side, request.stars, request.preset
    if preset and not request.options:
        return [_PRESETS[preset]]
    level = request.level or {None: 5, "easy": 2, "medium": 3, "hard": 4}[preset]
    goal, attempts = _level(stars, level, stuck_cells=size**2 // 8), max(8, 8000 // size**2)
    stages: list[Stage] = [placing(size), GROW]
    if request.strategy in ("auto", "logic"):
        stages.append(annealing(request))
    else:
        most = max(4 * size, size**2 // 3)
        stages.append(EndRivals(request.strategy, most, _EVICTION, spared_moves=4, remembered=32))
        stages.append(AnnealIfTooHard(goal.allowed, annealing(request)))
    if (request.level or 1) > 1 or level in (3, 4):
        nudge = Nudge(ShapeCosts(50, unevenness=300 * (level - 1), rounds_up=True), tries=4096)
        work = 1_500_000_000 if level == 5 else math.inf
        stages.append(Climb(goal, nudge, moves=3000, most_drop=3 * (level - 1), work=work))
        attempts = max(4, min(attempts // 4, 30))
    return [Plan(limits(request), attempts, stages)]


def limits(request: Request) -> Limits:
    """The limits that nearly all published puzzles keep. Tiny regions make dull puzzles."""
    size, stars = request.side, request.stars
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
    largest = min(request.max_region or largest, size**2)
    return Limits(request.min_region or 2 * stars, largest, spread, request.symmetry)


def placing(size: int) -> Place:
    propagators = propagator_set("full unit", "room in a line", "squeeze")
    branches = UNLIMITED if size <= 14 else 2 * size**2
    return Place(propagators, branches, restarts=20_000, from_any_corner=False)


def annealing(request: Request) -> Anneal:
    size = request.side
    solving = _SOLVING._replace(
        propagators=propagator_set(*_LEVELS[1]) if request.level == 1 else _QUICK,
        # Where no region may be small, a deduction is rare, and more heat would melt it away.
        temperature=600 if 4 * limits(request).smallest > 3 * size else 1900,
        shape_costs=ShapeCosts(border=600, unevenness=150),
        most_rechecked=30,
    )
    polishing = solving._replace(temperature=400, per_cell=2**20, corridor=1, most_rechecked=8)
    return Anneal(
        solving,
        passes=min(size**2 // 4, 4 * size),
        proposals=50 * size**2,
        endgame=size // 4,
        eviction=_EVICTION,
        polishing=polishing._replace(shape_costs=ShapeCosts(border=600, unevenness=200)),
        polish=10 * size**2,
    )


def _level(stars: int, level: int, stuck_cells: int) -> Level:
    what_if = WhatIf("what-if", 4, _DIRECT, rounds=max(1, 4 * stars - 7))
    return Level(level, Techniques([*_DIRECT, what_if]), stuck_cells, branches=2000)


_ANNEAL = Anneal(
    _SOLVING, passes=1, proposals=5000, endgame=0, eviction=_EVICTION, polishing=_SOLVING, polish=0
)
_EASY = placing(6), GROW, _ANNEAL
_NUDGE = Nudge(ShapeCosts(100, unevenness=600, rounds_up=True), tries=4096)
_MEDIUM = Climb(_level(stars=1, level=3, stuck_cells=16), _NUDGE, moves=1000, most_drop=6)
_HARD = replace(_MEDIUM, goal=_level(stars=2, level=4, stuck_cells=25))
_PRESETS = {
    "easy": Plan(Limits(smallest=3, largest=12, spread=55), 1000, _EASY),
    "medium": Plan(Limits(smallest=3, largest=18, spread=55), 1000, (*_EASY, _MEDIUM)),
    "hard": Plan(Limits(smallest=5, largest=22, spread=48), 1000, (*_EASY, _HARD)),
}
