"""The plans that may still change. A change to what one gives takes a new version.

Each starts as generator 1's plan for the board, and each option then adds a limit or a goal.
"""

import json
from dataclasses import replace
from functools import reduce

from starbattle.deduction.propagators import propagator_set
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.plans import released
from starbattle.generation.plans.climbs import with_goal
from starbattle.generation.plans.parts import Plan, Recutting, Scheduling
from starbattle.generation.reach import needs_schedule, suits_rivals
from starbattle.generation.request import Request
from starbattle.generation.schedule.state import Costs
from starbattle.vocabulary import is_dense

_RECUTTING = Recutting(
    cuts=400,
    few=(300, 30),
    most_listed=10_000,
    sample=300,
    steps=50_000,
    temperature=200,
    shape_costs=ShapeCosts(border=0, misfit=200),
    most_rise=100,
)
_SCHEDULING = Scheduling(
    Costs(
        beside_one=500,
        beside_none=800,
        per_turn=20,
        most_turns=20,
        border=50,
        unevenness=100,
        cramped=300,
        growth=90,
        decay=10,
        most_surcharge=8000,
        surcharge_per_degree=70,
    ),
    passes=1500,
    hottest=240,
    coldest=52,
    cooling=300,
    aiming_below=72,
    aimed=3000,
)
_RELAY = 200, 160, 125, 100, 80, 64, 50, 40, 32, 25, 20, 15, 10, 5


def takes(request: Request) -> bool:
    """All but a preset by itself, whose puzzles never change."""
    return bool(request.options) or not request.preset


def plan(request: Request) -> Plan:
    """Some options can rule out what else makes a good puzzle, so later plans let that go."""
    plans = [_plan(request, is_fussy=True)]
    if request.options & {"template", "effort", "style"}:
        plans.append(_plan(request, is_fussy=False))
    if (
        request.template
        and request.strategy == "auto"
        and suits_rivals(request.size, request.stars)
    ):
        # What is drawn may be too hard for annealing to solve its way round.
        plans = [
            each
            for one in plans
            for each in (replace(one, attempts=min(one.attempts, 10)), _by_rivals(one))
        ]
    return reduce(lambda later, first: replace(first, fallback=later), reversed(plans))


def _by_rivals(plan: Plan) -> Plan:
    return replace(plan, strategy="backtrack") if plan.strategy == "logic" else plan


def _plan(request: Request, is_fussy: bool) -> Plan:
    key = _key(request)
    if request.options & {"effort", "technique", "constraints", "regionless"}:
        request = replace(request, preset=None)  # It would imply a level.
    made = released.plan(request)
    made = replace(made, placing=made.placing._replace(turns=True), keys=(key,))
    for add in _with_room, _with_template, _with_style, with_goal, _with_method:
        made = add(made, request, is_fussy)
    return made


def _key(request: Request) -> str:
    """Different requests give unrelated puzzles. Strategies that mean the same have one key."""
    asked = {name: request.given[name] for name in request.options}
    asked["strategy"] = "logic" if request.strategy in ("auto", "logic") else "rivals"
    return json.dumps([request.preset, request.size, request.stars, asked], sort_keys=True)


def _with_room(plan: Plan, request: Request, is_fussy: bool) -> Plan:
    """With few stars, tiny regions are the cheap way to uniqueness, and they make dull puzzles."""
    if request.stars > 2 or request.min_region:
        return plan
    solving, polishing = (
        each._replace(shape_costs=each.shape_costs._replace(cramped=cost))
        for each, cost in ((plan.solving, 2000), (plan.polishing, 12_000))
    )
    return replace(plan, solving=solving, polishing=polishing, polish=2 * plan.polish)


def _with_template(plan: Plan, request: Request, is_fussy: bool) -> Plan:
    if not request.template:
        return plan
    limits = replace(plan.limits, template=request.template)
    if not is_fussy:
        limits = replace(
            limits,
            smallest=request.min_region or 1,
            largest=request.max_region or request.size**2,
            spread=100 * request.size,
        )
    return replace(plan, limits=limits)


def _with_style(plan: Plan, request: Request, is_fussy: bool) -> Plan:
    """Small regions cannot be as compact as large ones and still decide their stars."""
    (cells, regions), limits = request.free, plan.limits
    mean = max(4, cells // max(regions, 1))
    if request.style == "winding":
        return replace(
            plan,
            limits=replace(limits, compactness=(None, 10 if is_fussy else 25)),
            growth=plan.growth._replace(shape_costs=plan.growth.shape_costs._replace(border=0)),
            solving=plan.solving._replace(shape_costs=ShapeCosts(border=0, unevenness=150)),
            polish=0,
        )
    if request.style != "round":
        return plan
    margin = max(2, mean // 4)
    limits = replace(limits, compactness=(95 - 330 // mean - 5 * (not is_fussy), None))
    if is_fussy:
        limits = replace(
            limits,
            smallest=request.min_region or mean - margin,
            largest=request.max_region or mean + margin + 1,
        )
    return replace(
        plan,
        limits=limits,
        growth=plan.growth._replace(slowest=250, shape_costs=ShapeCosts(border=250, misfit=512)),
        polishing=plan.polishing._replace(temperature=250),
        polish=20 * plan.polish,
    )


def _with_method(plan: Plan, request: Request, is_fussy: bool) -> Plan:
    """Annealing on logic does for most requests. These need something else."""
    limits = replace(plan.limits, constraints=request.constraints, regionless=request.regionless)
    if request.constraints or request.regionless:
        return replace(plan, limits=limits, strategy="cpsat", allowed=None)
    if request.is_even and not request.symmetry:
        steps = _RECUTTING.steps * max(1, request.stars - 1) ** 2
        return replace(plan, attempts=8, recutting=_RECUTTING._replace(steps=steps))
    size, stars = request.size, request.stars
    if plan.strategy != "logic":
        if suits_rivals(size, stars) or (is_dense(size, stars) and size <= 33):
            return plan
        shape_costs = plan.rivals.shape_costs._replace(unevenness=-300)
        return replace(
            plan, relay=_RELAY, rivals=plan.rivals._replace(most=100, shape_costs=shape_costs)
        )
    if needs_schedule(size, stars) and not request.options & {"template", "symmetry", "style"}:
        # CP-SAT is slow to confirm what counts across many regions have shown.
        propagators = plan.solving.propagators & ~propagator_set("counting")
        return replace(
            plan,
            attempts=60,
            scheduling=_SCHEDULING,
            solving=plan.solving._replace(propagators=propagators),
            polishing=plan.polishing._replace(propagators=propagators),
        )
    return plan
