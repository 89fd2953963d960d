"""Generator 7, which makes large boards. Once it is released, its recipes never change."""

import json
import math
from dataclasses import replace

from starbattle.deduction.propagators import propagator_set
from starbattle.generation.draft import Limits
from starbattle.generation.goals.effort import Effort
from starbattle.generation.goals.rated import Criterion, Rated
from starbattle.generation.goals.sketching import NearbyWhatIf
from starbattle.generation.goals.technique import Needs
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.plans import Plan
from starbattle.generation.plans.rater_3 import QUICK_RATER as RATER
from starbattle.generation.request import Request
from starbattle.generation.stages import Stage
from starbattle.generation.stages.anneal import Anneal, Annealing
from starbattle.generation.stages.climb import Climb, Nudge
from starbattle.generation.stages.grow import Fit, Grow
from starbattle.generation.stages.place import Place
from starbattle.generation.stages.rivals import Eviction
from starbattle.generation.stages.schedule.cooling import Schedule
from starbattle.generation.stages.schedule.state import Costs
from starbattle.generation.stages.stir import Stir
from starbattle.logic.path import Techniques
import os
from starbattle.generation.stages.polish import Polish
X = dict(moves=(14,3), cool=55, kept=2, rounds=(5,40), tell=125, su=60, mr=16, cor=2, reach=5, ends=100, nends=600, polish=5, nudges=1, drop=4, border=10, period=40, pt=400, sends=250, sb=30, dends=6000, dpolish=10, wide=0)
X.update(eval(os.environ.get("X", "{}")))

_NEARBY = propagator_set("full unit", "room in a line", "room in a region", "squeeze")
_PLAIN = _NEARBY | propagator_set("confinement")
"""CP-SAT is slow to confirm counts across many regions, so large boards do without them."""
_QUICK = _PLAIN | propagator_set("counting")

STIR = Stir(passes=200, kept=X["kept"])
GROW = Grow(
    attempts=20,
    slowest=64,
    flood_steps=8,
    fit=Fit(ShapeCosts(border=100, misfit=1280), steps=100, pressures=(0, 0, *[384] * 12)),
)
_SCHEDULE = Schedule(
    _PLAIN,
    Costs(
        beside_one=500,
        beside_none=1000,
        per_turn=4,
        most_turns=20,
        border=X['sb'],
        unevenness=X["su"],
        cramped=300,
        growth=520,
        decay=40,
        most_surcharge=13000,
        surcharge_per_degree=16,
        reach=5,
        starred_end=X["sends"],
    ),
    passes=2500,
    hottest=300,
    coldest=38,
    cooling=X["cool"],
    moves=X["moves"],
    aiming_below=85,
    aimed=2000,
    reorderings=5,
    looks_ahead=True, leading=X["kept"],
)


def takes(request: Request) -> bool:
    if request.is_variant or request.preset:
        return False
    return _is_deep(request) or request.side > 64 or (not request.options and request.side > 30)


def _is_deep(request: Request) -> bool:
    if not request.effort or not request.options <= {"effort", "level"}:
        return False
    return request.side >= 17 and request.stars >= 3 and request.level in (None, 4) and request.effort[0] >= 8


def _is_scheduled(request: Request) -> bool:
    return request.side > max(30, min(4 * request.stars + 3, 64))


def keys(request: Request) -> list[str]:
    asked = {name: request.given[name] for name in request.options}
    return [json.dumps([request.size, request.stars, asked], sort_keys=True)]


def plans(request: Request) -> list[Plan]:
    stages: list[Stage] = [STIR, GROW, _SCHEDULE]
    if not _is_scheduled(request):
        lines = propagator_set("full unit", "room in a line", "squeeze")
        stages = [Place(lines, 2 * request.cells, restarts=20_000, from_any_corner=True) if request.side <= 48 else STIR, GROW]
    if _is_deep(request):
        stages += [*_anneal(request), _climb(request)]
    else:
        stages += _anneal(request)
    return [Plan(_limits(request), attempts=12, stages=stages)]


def _limits(request: Request) -> Limits:
    size, stars = request.side, request.stars
    is_loose = size >= 6 * stars
    largest, spread = (4 if is_loose else 3) * size, 95 if is_loose else 33 if size < 5 * stars else 52
    if (request.max_region or 0) > largest:
        spread = 100 * size
    largest = min(request.max_region or largest, size**2)
    return Limits(request.min_region or 2 * stars, largest, spread)


def _anneal(request: Request) -> Anneal:
    size = request.side
    solving = Annealing(
        _PLAIN if _is_scheduled(request) else _QUICK,
        temperature=1900,
        per_cell=256,
        region_slope=1300,
        line_slope=250,
        shape_costs=ShapeCosts(border=600, unevenness=150),
        focus=140,
        corridor=2,
        swaps=2,
        most_rechecked=30,
    )
    polishing = solving._replace(
        temperature=X["pt"],
        per_cell=2**20,
        shape_costs=ShapeCosts(600, unevenness=200, starred_end=X["ends"] if request.effort else X["dends"] * size // (4 * request.stars)),
        corridor=X["cor"],
        most_rechecked=X["mr"],
    )
    eviction = Eviction(_QUICK, ShapeCosts(100, unevenness=-1500, rounds_up=True), tries=4096)
    polish = Polish(polishing._replace(swaps=0), 10 * size**2, (X["polish"]*size//10,)*2 if request.effort else X["rounds"], X["tell"])
    return [polish] if _is_scheduled(request) else [Anneal(solving, 4 * size, 50 * size**2, size // 4, eviction, polishing, 0), polish]


def _climb(request: Request) -> Climb:
    assert request.effort
    size, every = request.side, RATER.techniques(request.stars)
    criteria: list[Criterion] = [Effort(request.effort, RATER, request.cells, is_spread=True)]
    if request.level:
        criteria.append(Needs({"cover", "what-if"}, 4, request.cells // 8, 0))
    efforts = (25, 45, 80, 140, 220) if request.cells <= 900 else (50, 100, 150)
    what_if = NearbyWhatIf("what-if", 4, _QUICK if X["wide"] else _NEARBY, efforts, X["reach"])
    sketching = Techniques([*every.up_to(3), what_if])
    goal = Rated(criteria, every.up_to(request.level or 5), sketching, 2000, 3, math.inf)
    costs = ShapeCosts(100 + X["border"] * size, 600, rounds_up=True, starred_end=X["nends"])
    move = Nudge(costs, tries=4096)
    return Climb(goal, move, moves=20_000, most_drop=X["drop"], patience=200)
