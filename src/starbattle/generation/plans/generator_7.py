"""Generator 7, for large boards and deep ones. FROZEN: its recipes never change."""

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
from starbattle.generation.stages.polish import Polish
from starbattle.generation.stages.rivals import Eviction
from starbattle.generation.stages.schedule.cooling import Schedule
from starbattle.generation.stages.schedule.state import Costs
from starbattle.generation.stages.stir import Stir
from starbattle.logic.path import Techniques
from starbattle.vocabulary import is_dense

_IN_LINES = propagator_set("full unit", "room in a line", "squeeze")
_NEARBY = _IN_LINES | propagator_set("room in a region")
_PLAIN = _NEARBY | propagator_set("confinement")
"""CP-SAT is slow to confirm counts across many regions, so scheduled boards do without them."""
_QUICK = _PLAIN | propagator_set("counting")

_OPENING_LINES = 2
"""So many lines along one edge keep their runs of stars, which gives the solving a way in."""
STIR = Stir(passes=200, kept=_OPENING_LINES)
GROW = Grow(
    attempts=20,
    slowest=64,
    flood_steps=8,
    fit=Fit(ShapeCosts(border=100, misfit=1280), steps=100, pressures=(0, 0, *[384] * 100)),
)
"""On a large board with few stars, the last stray star takes many walks to reach its region."""

_SKETCH_EFFORTS = {
    30: (10, 15, 30, 60, 130, 260),
    48: (50, 100, 130, 170),
    64: (40, 70, 100, 130),
}
"""Up to each size, what a sketch counts for a what-if of 0 rounds, 1 round, and so on.

On the smaller boards, a cheap cover can replace most short what-ifs, so only long ones count much.
"""


def takes(request: Request) -> bool:
    """Whether this version handles the request: a deep one, one past 64, or a plain one past 30.

    With one star, generator 5 is the quicker up to size 45.
    """
    if request.is_variant or request.preset:
        return False
    is_large = request.side > (45 if request.stars == 1 else 30)
    return request.is_deep or request.side > 64 or (is_large and not request.options)


def keys(request: Request) -> list[str]:
    asked = {name: request.given[name] for name in request.options}
    return [json.dumps([request.size, request.stars, asked], sort_keys=True)]


def plans(request: Request) -> list[Plan]:
    size = request.side
    stages: list[Stage]
    # With this much room, annealing on logic stalls in the last regions.
    if size > max(30, min(4 * request.stars + 3, 64)):
        stages = [STIR, GROW, _schedule(size, request.stars), _polish(request, _PLAIN)]
    else:
        place = Place(_IN_LINES, 2 * request.cells, restarts=20_000, from_any_corner=True)
        stages = [place if size <= 48 else STIR, GROW, _anneal(size), _polish(request, _QUICK)]
    if request.is_deep:
        stages.append(_climb(request))
    return [Plan(_limits(request), attempts=30, stages=stages)]


def _limits(request: Request) -> Limits:
    size, stars = request.side, request.stars
    is_loose = size >= 6 * stars
    largest = (4 if is_loose else 3) * size
    spread = 95 if is_loose else 33 if size < 5 * stars else 52
    if (request.max_region or 0) > largest:
        spread = 100 * size
    largest = min(request.max_region or largest, request.cells)
    return Limits(request.min_region or 2 * stars, largest, spread)


def _schedule(size: int, stars: int) -> Schedule:
    """Past 64, moves away from the violations would make new ones as fast as the old ones go."""
    costs = Costs(
        beside_one=500,
        beside_none=1000,
        per_turn=4,
        most_turns=20,
        border=30 if size > 64 else 50,
        unevenness=60,
        cramped=300,
        growth=520,
        decay=40,
        most_surcharge=13_000,
        surcharge_per_degree=16,
        reach=5,
        starred_end=250,
    )
    schedule = Schedule(
        _PLAIN,
        costs,
        passes=2500,
        hottest=300,
        coldest=38,
        cooling=55,
        moves=(14, 0 if size > 64 else 1),
        aiming_below=85,
        aimed=2000,
        reorderings=5,
        looks_ahead=True,
        leading=_OPENING_LINES,
    )
    if size <= 128:
        return schedule
    if is_dense(size, stars):  # Propagation takes far longer than a pass.
        return replace(schedule, passes=6000, check_every=12)
    if stars == 1:  # The last regions are wide, and yield soon or never.
        costs = costs._replace(reach=9, most_surcharge=26_000)
        return replace(schedule, costs=costs, passes=1500, reorderings=20)
    return replace(schedule, passes=20_000)


def _solving(propagators: int) -> Annealing:
    return Annealing(
        propagators,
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


def _anneal(size: int) -> Anneal:
    solving = _solving(_QUICK)
    return Anneal(
        solving,
        passes=4 * size,
        proposals=50 * size**2,
        endgame=size // 4,
        eviction=Eviction(_QUICK, ShapeCosts(100, unevenness=-1500, rounds_up=True), tries=4096),
        polishing=solving,
        polish=0,
    )


def _polish(request: Request, propagators: int) -> Polish:
    """A deep puzzle gets a long polish, since the climb roughens its regions again.

    The fewer the stars, the more one starred dead end adds to the tell, so the more it costs.
    """
    size = request.side
    starred_end, rounds, most_tell = 1500 * size // request.stars, (1, 30), 170
    if request.is_deep:
        starred_end, most_tell = (100, 140) if size <= 30 else (800, 125)
        rounds = size, size
    elif size > 64:
        # On a dense board, a round is slow and makes the regions no rounder.
        rounds, most_tell = (0 if is_dense(size, request.stars) else 8, 28), 180
    annealing = _solving(propagators)._replace(
        temperature=400,
        per_cell=2**20,
        shape_costs=ShapeCosts(border=600, unevenness=200, starred_end=starred_end),
        swaps=0,
        most_rechecked=16,
    )
    return Polish(annealing, 10 * request.cells, rounds, most_tell)


def _climb(request: Request) -> Climb:
    assert request.effort
    techniques = RATER.techniques(request.stars)
    criteria: list[Criterion] = [Effort(request.effort, RATER, request.cells, is_spread=True)]
    if request.level:
        criteria.append(Needs({"cover", "what-if"}, 4, request.cells // 8, 0))
    efforts = next(it for size, it in _SKETCH_EFFORTS.items() if request.side <= size)
    what_if = NearbyWhatIf("what-if", 4, _NEARBY, efforts, reach=5)
    # A finned count is slow to look for, and seldom found.
    direct = [each for each in techniques.up_to(3) if each.name != "finned count"]
    sketching = Techniques([*direct, what_if])
    allowed = techniques.up_to(request.level or 5)
    goal = Rated(
        criteria,
        allowed,
        sketching,
        branches=0,
        pause=3,
        sketching_share=math.inf,
        most_trials=5,
        most_correction=math.inf if request.side <= 30 else 64,
    )
    costs = ShapeCosts(100 + 10 * request.side, unevenness=600, rounds_up=True, starred_end=600)
    return Climb(
        goal,
        Nudge(costs, tries=4096, changes=max(1, request.side // 21)),
        moves=20_000,
        most_drop=4,
        patience=120 if request.side <= 48 else 250,
        follows_rescaling=True,
    )
