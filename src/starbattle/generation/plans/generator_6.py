"""Generator 6, which makes the variants. FROZEN: its recipes never change."""

import json
from dataclasses import replace

from starbattle.generation.draft import Limits
from starbattle.generation.goals.effort import Effort
from starbattle.generation.goals.level import Level
from starbattle.generation.goals.needed import Needed, Solved, added_rules
from starbattle.generation.goals.rated import Criterion, Rated
from starbattle.generation.goals.technique import Needs, Opens
from starbattle.generation.hopeless import refuse_hopeless_rules
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.plans import Plan
from starbattle.generation.plans.rater_3 import DIRECT, RATER, STEP_ORDER
from starbattle.generation.request import Request
from starbattle.generation.stages import Stage
from starbattle.generation.stages.anneal import Anneal, AnnealIfTooHard, Annealing
from starbattle.generation.stages.blocks import BlockAll, Unblock, reblock
from starbattle.generation.stages.climb import Climb, Nudge
from starbattle.generation.stages.grow import Fit, Grow
from starbattle.generation.stages.place import Place, PlaceByCpSat
from starbattle.generation.stages.rivals import EndRivals, Eviction
from starbattle.logic.path import Techniques
from starbattle.logic.what_if import WhatIf
from starbattle.rules import CLASSIC

_OPTIONS = {"rules", "twins", "level", "effort", "technique", "template", "regionless"}
_OPTIONS |= {"min_region", "max_region", "strategy"}

_QUICK = Techniques(DIRECT).up_to(2)
_SKETCH_EFFORTS = 25, 45, 80, 140, 220, 320
_FORMS = "tiling", "undercount", "overcount", "fish"
_EVICTION = Eviction(_QUICK.quick, ShapeCosts(100, unevenness=-1500, rounds_up=True), tries=4096)


def takes(request: Request) -> bool:
    return request.is_variant and request.options <= _OPTIONS


def keys(request: Request) -> list[str]:
    """The request as JSON. Strategies that find the same puzzle have one name."""
    asked = {name: request.given[name] for name in request.options}
    asked["strategy"] = "logic" if request.strategy in ("auto", "logic") else "rivals"
    return [json.dumps([request.preset, request.size, request.stars, asked], sort_keys=True)]


def plans(request: Request) -> list[Plan]:
    """Most requests need only the first plan. The second allows less even regions, and places the
    stars by CP-SAT, which is slower but does not get lost."""
    return [Planner(request, is_strict).plan() for is_strict in (True, False)]


class Planner:
    """Chooses the limits and the stages for one request."""

    def __init__(self, request: Request, is_strict: bool) -> None:
        self.request, self.is_strict = request, is_strict
        self.rules, self.cells = request.rules or CLASSIC, request.cells
        self.level = request.level
        if not request.options & {"level", "effort", "technique", "regionless"}:
            self.level = {"easy": 2, "medium": 3, "hard": 4}.get(request.preset or "")
        self.goal = self._goal()

    def plan(self) -> Plan:
        stages = [self.place(), *self._reshaping(), *self._climb(is_new=True)]
        diagnosis = refuse_hopeless_rules if self.is_strict else None
        return Plan(self.limits(), self.attempts(), stages, diagnosis)

    def attempts(self) -> int:
        if isinstance(self.goal, Rated):
            return max(4, 1000 // self.cells)
        return max(30, 5000 // self.cells)

    def stages(self) -> list[Stage]:
        """The stages that make any grown board unique, whether or not it needs its rules."""
        return [*self._reshaping(), *self._climb(is_new=False)]

    def limits(self) -> Limits:
        request, counts = self.request, self.rules.regions
        cells, regions = request.free
        mean = -(-cells // max(regions, 1))
        quota = counts if isinstance(counts, int) else request.stars
        is_loose = self.cells > 144 and mean >= 6 * quota
        largest = (4 if is_loose else 3) * mean
        spread = 95 if is_loose else 65 if quota == 1 else 52
        if isinstance(counts, tuple):
            quota, largest, spread = 1, 5 * mean, 95
        if not self.is_strict or (request.max_region or 0) > largest:
            largest, spread = self.cells, 100 * self.cells
        return Limits(
            smallest=request.min_region or 2 * quota,
            largest=min(request.max_region or largest, self.cells),
            spread=spread,
            template=request.template,
            rules=self.rules,
            twins=request.twins or 0,
            per_star=0 if request.min_region else 2,
            is_regionless=request.regionless,
        )

    def place(self) -> Stage:
        if self.request.template or self.request.total is None or not self.is_strict:
            return PlaceByCpSat()
        return Place(_QUICK.quick, branches=2 * self.cells, restarts=200, from_any_corner=True)

    def _reshaping(self) -> list[Stage]:
        if self.request.regionless:
            return [BlockAll(), Unblock()]
        if self.request.strategy in ("auto", "logic"):
            return [self.grow(), self.anneal()]
        return [self.grow(), self.rivals(), AnnealIfTooHard(self.goal.allowed, self.anneal())]

    def grow(self) -> Grow:
        # The more regions there are, the rarer each one's misfit must be for all to fit at once.
        misfit = 512 if self.request.free[1] <= 64 else 1280
        fit = Fit(ShapeCosts(border=100, misfit=misfit), steps=100, pressures=(0, 0, *[384] * 12))
        return Grow(attempts=20, slowest=64, flood_steps=8, fit=fit)

    def anneal(self) -> Anneal:
        allowed = self.goal.allowed or _QUICK
        solving = Annealing(
            allowed.quick,
            temperature=1900,
            per_cell=256,
            region_slope=1300,
            line_slope=250,
            shape_costs=ShapeCosts(border=600, unevenness=150, cramped=2000),
            focus=140,
            corridor=2,
            swaps=4,
            most_rechecked=30,
        )
        polishing = solving._replace(
            temperature=400,
            per_cell=2**20,
            shape_costs=ShapeCosts(border=600, unevenness=200, cramped=12_000),
            corridor=1,
            most_rechecked=8,
        )
        return Anneal(
            solving,
            passes=20,
            proposals=50 * self.cells,
            endgame=self.request.side // 2,
            eviction=_EVICTION,
            polishing=polishing,
            polish=20 * self.cells,
        )

    def rivals(self) -> EndRivals:
        return EndRivals(
            self.request.strategy, self.cells, _EVICTION, spared_moves=4, remembered=32
        )

    def _climb(self, is_new: bool) -> list[Stage]:
        request, goal = self.request, self.goal
        patience = 80 if isinstance(goal, Solved) else 400
        border = 50 if isinstance(goal, Level) else 100
        nudge = Nudge(ShapeCosts(border, unevenness=300, rounds_up=True), tries=4096)
        climb = Climb(goal, reblock if request.regionless else nudge, 20_000, 8, patience=patience)
        if is_new and (request.twins or self.rules.twins or added_rules(self.rules)):
            return [replace(climb, goal=Needed(goal, bonus=9))]
        return [] if isinstance(goal, Solved) else [climb]

    def _goal(self) -> Solved | Level | Rated:
        request, level, every = self.request, self.level, RATER.techniques(self.request.stars)
        if request.effort or request.technique or level == 5 or (level and request.regionless):
            return self._rated(every)
        if level == 1 or (level == 2 and not request.level):
            return Solved(every.up_to(level), _QUICK.quick, branches=2000)
        if not level:
            by_logic = request.strategy in ("auto", "logic") and not request.regionless
            return Solved(every.up_to(2) if by_logic else None, _QUICK.quick, branches=2000)
        # The order does not change where a path ends, and what-ifs are quicker than covers.
        *direct, covers, what_if = every.up_to(4)
        return Level(level, Techniques([*direct, what_if, covers]), self.cells // 8, branches=2000)

    def _rated(self, every: Techniques) -> Rated:
        request, level, stuck = self.request, self.level, self.cells // 8 if self.is_strict else 1
        allowed, depth = every.up_to(level or 5), 3 if request.stars <= 2 else 4
        efforts = {"what-if": _SKETCH_EFFORTS[depth], "heavy cover": _SKETCH_EFFORTS[depth + 1]}
        efforts["search"] = _SKETCH_EFFORTS[-1] + 1
        criteria: list[Criterion] = []
        if request.effort:
            criteria.append(Effort(request.effort, RATER, self.cells, is_spread=self.is_strict))
        if request.technique in _FORMS:
            criteria.append(Opens(request.technique, STEP_ORDER))
        if request.technique:
            needed = RATER.counted_as(request.technique, request.stars)
            criteria.append(Needs({needed.name}, needed.level, stuck, efforts.get(needed.name, 0)))
            if not (level or request.effort):
                allowed = Techniques(every[: max(every.index(needed), 2) + 1])
                level = needed.level
        if self.level:
            names = {each.name for each in every if each.level == level}
            criteria.append(
                Needs(names, self.level, stuck, efforts["heavy cover"] if level == 5 else 0)
            )
        sketching = [*allowed.up_to(3)]
        if allowed[-1].level > 3:
            rounds = depth + 1 if level == 5 else depth
            sketching.append(WhatIf("what-if", 4, DIRECT[: len(_QUICK)], rounds, _SKETCH_EFFORTS))
        if level == 5:
            sketching.append(every[-1])
        pause = 1 if allowed[-1].level < 4 else request.side // 2
        return Rated(criteria, allowed, Techniques(sketching), 2000, pause, sketching_share=4)
