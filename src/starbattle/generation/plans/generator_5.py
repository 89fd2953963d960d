"""Generator 5. FROZEN: its recipes give the same puzzles in every release."""

import json
from dataclasses import replace

from starbattle.deduction.propagators import propagator_set
from starbattle.generation.draft import Limits
from starbattle.generation.goals.effort import Effort
from starbattle.generation.goals.level import Level
from starbattle.generation.goals.rated import Criterion, Rated
from starbattle.generation.goals.technique import Needs, Opens
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.plans import Plan
from starbattle.generation.plans.rater_3 import DIRECT, RATER, STEP_ORDER
from starbattle.generation.request import Request
from starbattle.generation.stages import Stage
from starbattle.generation.stages.anneal import Anneal, AnnealIfTooHard, Annealing, Relay
from starbattle.generation.stages.blocks import BlockAll, Unblock, reblock
from starbattle.generation.stages.climb import Climb, Nudge
from starbattle.generation.stages.grow import Fit, Grow
from starbattle.generation.stages.place import Place, PlaceByCpSat
from starbattle.generation.stages.recut import Cutting, Recut
from starbattle.generation.stages.rivals import EndRivals, Eviction
from starbattle.generation.stages.schedule.cooling import Schedule
from starbattle.generation.stages.schedule.state import Costs
from starbattle.logic.path import Techniques
from starbattle.logic.what_if import WhatIf
from starbattle.solvers.backtrack import UNLIMITED

_OPTIONS = {"level", "strategy", "min_region", "max_region", "symmetry", "effort", "technique"}
_OPTIONS |= {"template", "style", "regionless", "constraints"}
_QUICK = Techniques(DIRECT).quick
_SKETCH_EFFORTS = 25, 45, 80, 140, 220, 320
"""By its rounds, a quick what-if counts as about the covers that would do its work."""
_RELAY = 200, 160, 125, 100, 80, 64, 50, 40, 32, 25, 20, 15, 10, 5
_SCHEDULE = Schedule(
    _QUICK,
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
    moves=(20, 4),
    aiming_below=72,
    aimed=3000,
)


def takes(request: Request) -> bool:
    """Whether this version handles the request. A preset with no options stays with generator 1."""
    is_preset = request.preset and not request.options
    return request.options <= _OPTIONS and not is_preset and request.side <= 64


def keys(request: Request) -> list[str]:
    """The request as JSON. Strategies that find the same puzzle have one name."""
    asked = {name: request.given[name] for name in request.options}
    asked["strategy"] = "logic" if request.strategy in ("auto", "logic") else "rivals"
    return [json.dumps([request.preset, request.size, request.stars, asked], sort_keys=True)]


def plans(request: Request) -> list[Plan]:
    """Some options can rule out what else makes a good puzzle, so a lenient plan comes second."""
    planners = [Planner(request, is_strict=True)]
    if request.options & {"template", "effort", "style"}:
        planners.append(Planner(request, is_strict=False))
    if not (request.template and request.strategy == "auto" and planners[0].suits_rivals):
        return [planner.plan() for planner in planners]
    # What is drawn may be too hard for annealing to solve its way round.
    found = []
    for planner in planners:
        plan = planner.plan()
        by_rivals = Planner(replace(request, strategy="backtrack"), planner.is_strict).plan()
        found += [replace(plan, attempts=min(plan.attempts, 10)), by_rivals]
    return found


class Planner:
    """Chooses the limits and the stages for one request."""

    def __init__(self, request: Request, is_strict: bool) -> None:
        self.request, self.is_strict = request, is_strict
        size, stars = self.size, self.stars = request.side, request.stars
        self.level = request.level
        if not request.options & {"level", "effort", "technique", "constraints", "regionless"}:
            self.level = {"easy": 2, "medium": 3, "hard": 4}.get(request.preset or "")
        self.is_dense = size < 5 * stars
        self.suits_rivals = size <= (25 if self.is_dense else 14)
        self.method = self._method()
        self.goal = self._goal()

    def _method(self) -> str:
        request, size, stars = self.request, self.size, self.stars
        if request.regionless:
            return "unblock"
        if request.constraints:
            return "rivals"
        if request.is_even and not request.symmetry:
            return "recut"
        if request.strategy in ("cpsat", "backtrack"):
            return "rivals" if size <= (33 if self.is_dense else 14) else "relay"
        # With this much room, annealing on logic stalls in the last regions.
        is_roomy = stars > 1 and size > max(30, 4 * stars + 5)
        is_shaped = request.options & {"template", "symmetry", "style"}
        return "schedule" if is_roomy and not is_shaped else "anneal"

    def plan(self) -> Plan:
        return Plan(self.limits(), self.attempts(), [self.place(), *self.stages()])

    def attempts(self) -> int:
        attempts = max(8, 8000 // self.size**2)
        if isinstance(self.goal, Rated):
            attempts = 6 if self.request.effort else 40 if self.request.technique else 12
        elif self.climb():
            attempts = max(4, min(attempts // 4, 30))
        return {"recut": 8, "schedule": 60}.get(self.method, attempts)

    def stages(self) -> list[Stage]:
        """The stages that follow the placing of the stars."""
        return [*self._reshaping(), climb] if (climb := self.climb()) else self._reshaping()

    def _reshaping(self) -> list[Stage]:
        if self.method == "unblock":
            return [BlockAll(), Unblock()]
        grow, anneal = self.grow(), self.anneal()
        simplify = AnnealIfTooHard(self.goal.allowed if self.goal else None, anneal)
        match self.method:
            case "anneal":
                return [grow, anneal]
            case "schedule":
                return [grow, replace(_SCHEDULE, propagators=anneal.solving.propagators), anneal]
            case "recut":
                return [grow, self.recut(), simplify]
            case "relay":
                return [grow, Relay(_RELAY, anneal, self.rivals()), simplify]
        return [grow, self.rivals(), simplify]

    def limits(self) -> Limits:
        request, size, stars = self.request, self.size, self.stars
        is_loose = size > 12 and size >= 6 * stars
        smallest, largest = 2 * stars, (4 if is_loose else 3) * size
        spread = 95 if is_loose else 65 if stars == 1 else 52
        if size >= 17 and self.is_dense:
            spread = 33
        if request.template and not self.is_strict:
            smallest, largest, spread = 1, size**2, 100 * size
        if (request.max_region or 0) > largest:
            spread = 100 * size
        largest = min(request.max_region or largest, size**2)
        compactness: tuple[int | None, int | None] = None, None
        if request.style == "winding":
            compactness = None, 10 if self.is_strict else 25
        elif request.style == "round":
            # Small regions cannot be as compact as large ones and still decide their stars.
            mean = max(4, request.free[0] // max(request.free[1], 1))
            compactness = (95 if self.is_strict else 90) - 330 // mean, None
            if self.is_strict:
                margin = max(2, mean // 4)
                smallest, largest = mean - margin, request.max_region or mean + margin + 1
        given = request.symmetry, compactness, request.template, request.constraints
        return Limits(request.min_region or smallest, largest, spread, *given)

    def place(self) -> Stage:
        if self.request.template or self.request.constraints:
            return PlaceByCpSat()
        propagators = propagator_set("full unit", "room in a line", "squeeze")
        branches = UNLIMITED if self.size <= 14 else 2 * self.size**2
        return Place(propagators, branches, restarts=20_000, from_any_corner=True)

    def grow(self) -> Grow:
        by_style = {None: (64, 100), "round": (250, 250), "winding": (64, 0)}
        slowest, border = by_style[self.request.style]
        fit = Fit(ShapeCosts(border, misfit=512), steps=100, pressures=(0, 0, *[384] * 12))
        return Grow(attempts=20, slowest=slowest, flood_steps=8, fit=fit)

    def anneal(self) -> Anneal:
        request, size, style = self.request, self.size, self.request.style
        propagators = self.goal.allowed.quick if self.goal and self.goal.allowed else _QUICK
        if self.method == "schedule":  # CP-SAT is slow to confirm counts across many regions.
            propagators &= ~propagator_set("counting")
        # With few stars, tiny regions are the cheap way to uniqueness, and they make dull puzzles.
        avoids_tiny = self.stars <= 2 and not request.min_region
        costs = ShapeCosts(border=600, unevenness=150, cramped=2000 if avoids_tiny else 0)
        solving = Annealing(
            propagators,
            temperature=600 if 4 * (request.min_region or 0) > 3 * size else 1900,
            per_cell=256,
            region_slope=1300,
            line_slope=250,
            shape_costs=ShapeCosts(border=0, unevenness=150) if style == "winding" else costs,
            focus=140,
            corridor=2,
            swaps=2,
            most_rechecked=30,
        )
        polishing = solving._replace(
            temperature=250 if style == "round" else 400,
            per_cell=2**20,
            shape_costs=ShapeCosts(600, unevenness=200, cramped=12_000 if avoids_tiny else 0),
            corridor=1,
            most_rechecked=8,
        )
        polish = {None: 10, "round": 200, "winding": 0}[style] * size**2 * (2 if avoids_tiny else 1)
        if polish and isinstance(self.goal, Rated):
            polish = max(polish, 5 * size**3)
        return Anneal(
            solving,
            passes=min(size**2 // 4, 4 * size),
            proposals=50 * size**2,
            endgame=size // 4,
            eviction=self.rivals().eviction,
            polishing=polishing,
            polish=polish,
        )

    def rivals(self) -> EndRivals:
        most, unevenness = max(4 * self.size, self.size**2 // 3), -1500
        if self.method == "relay":
            most, unevenness = 100, -300
        eviction = Eviction(_QUICK, ShapeCosts(100, unevenness, rounds_up=True), tries=4096)
        solver = "cpsat" if self.request.constraints else self.request.strategy
        return EndRivals(solver, most, eviction, spared_moves=4, remembered=32)

    def recut(self) -> Recut:
        steps, costs = 50_000 * max(1, self.stars - 1) ** 2, ShapeCosts(border=0, misfit=200)
        cutting = Cutting(steps, temperature=200, shape_costs=costs, most_rise=100)
        return Recut(_QUICK, cutting, cuts=400, few=(300, 30), most_listed=10_000, sample=300)

    def climb(self) -> Climb | None:
        request, size, goal = self.request, self.size, self.goal
        if isinstance(goal, Rated):
            # Even regions make hard puzzles, and small ones make easy puzzles.
            is_easy = goal.techniques[-1].level < 3 or (request.effort or (2,))[0] < 2
            unevenness = 0 if is_easy or self._is_form_of_cover() else 600
            border = 0 if request.style == "winding" else 100 + 10 * size
            nudge = Nudge(ShapeCosts(border, unevenness, rounds_up=True), tries=4096)
            is_lesson = request.technique and not request.effort
            return Climb(
                goal,
                reblock if request.regionless else nudge,
                moves=20_000,
                most_drop=4 if request.effort and size > 14 else 8,
                patience=15 * size if is_lesson else min(600, 80_000 // size**2),
            )
        if goal is None or goal.level <= (1 if request.level else 2):  # `easy` may be level 1.
            return None
        nudge = Nudge(ShapeCosts(50, 300 * (goal.level - 1), rounds_up=True), tries=4096)
        return Climb(goal, nudge, moves=3000, most_drop=3 * (goal.level - 1))

    def _goal(self) -> Level | Rated | None:
        request, level, techniques = self.request, self.level, RATER.techniques(self.stars)
        if request.effort or request.technique or level == 5 or (level and request.regionless):
            return self._rated(techniques)
        if not level:
            return None
        # The order does not change where a path ends, and what-ifs are quicker than covers.
        *direct, covers, what_if = techniques.up_to(4)
        reordered = Techniques([*direct, what_if, covers])
        return Level(level, reordered, stuck_cells=self.size**2 // 8, branches=2000)

    def _rated(self, every: Techniques) -> Rated:
        request, level, is_strict = self.request, self.level, self.is_strict
        needed = RATER.counted_as(request.technique, self.stars) if request.technique else None
        allowed = every.up_to(level or 5)
        if needed and not (level or request.effort):
            # A lesson allows nothing after its technique, but always room in a line or a region.
            allowed = Techniques(every[: max(every.index(needed), 2) + 1])
        depth = 3 if self.stars <= 2 else 4  # With that many rounds, a sketch is like level 4.
        efforts = {"what-if": _SKETCH_EFFORTS[depth], "heavy cover": _SKETCH_EFFORTS[depth + 1]}
        efforts["search"] = _SKETCH_EFFORTS[-1] + 1
        stuck = self.size**2 // 8 if is_strict else 1
        criteria: list[Criterion] = []
        if request.effort:
            criteria.append(Effort(request.effort, RATER, self.size**2, is_spread=is_strict))
        if self._is_form_of_cover():
            criteria.append(Opens(str(request.technique), STEP_ORDER))
        if needed:
            criteria.append(Needs({needed.name}, needed.level, stuck, efforts.get(needed.name, 0)))
        if level:
            effort = efforts["heavy cover" if self.stars <= 2 else "search"] if level == 5 else 0
            names = {each.name for each in every if each.level == level}
            criteria.append(Needs(names, level, stuck, effort))
        top, needs_top = allowed[-1].level, 5 in (level, needed and needed.level)
        sketching = [*allowed.up_to(3)]
        if top > 3:
            quick = tuple(each for each in DIRECT if each.level <= 2)
            rounds = depth + 1 if needs_top else depth
            sketching.append(WhatIf("what-if", 4, quick, rounds, _SKETCH_EFFORTS))
        if top == 5 and (needs_top or not is_strict):
            sketching.append(every[-1])
        pause = 1 if top < 4 else self.size // 2
        return Rated(criteria, allowed, Techniques(sketching), 2000, pause, sketching_share=4)

    def _is_form_of_cover(self) -> bool:
        return self.request.technique in ("tiling", "undercount", "overcount", "fish")
