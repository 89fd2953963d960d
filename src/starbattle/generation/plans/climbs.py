"""The goals of the plans that may still change: a level, an effort, a technique."""

from dataclasses import replace

from starbattle.generation.goals.effort import Effort
from starbattle.generation.goals.level import Level
from starbattle.generation.goals.rated import Rated, Sketch, Wish
from starbattle.generation.goals.technique import Needs, Opens
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.plans import released
from starbattle.generation.plans.parts import Climbing, Plan
from starbattle.generation.request import Request
from starbattle.logic.covers.words import FORMS
from starbattle.logic.path import Techniques
from starbattle.logic.search import Search
from starbattle.logic.techniques import technique_levels, techniques_for

_BRANCHES = 2000


def with_goal(plan: Plan, request: Request, is_fussy: bool) -> Plan:
    level = request.level or released.PRESET_LEVELS.get(request.preset or "")
    if request.effort or request.technique or level == 5 or (request.regionless and level):
        return _with_wishes(plan, request, is_fussy)
    if not (level and plan.climbing):
        return plan
    techniques = techniques_for(request.stars)
    # The order does not change where a path ends, and what-ifs are quicker than covers.
    *direct, covers, what_if = techniques.up_to(4).techniques
    levels = (*map(techniques.up_to, (1, 2, 3)), Techniques(*direct, what_if, covers))
    goal = Level.among(levels[:level], _stuck_cells(request), _BRANCHES)
    return replace(plan, allowed=goal.allowed, climbing=replace(plan.climbing, goal=goal))


def _stuck_cells(request: Request) -> int:
    return request.size**2 // 8


def _with_wishes(plan: Plan, request: Request, is_fussy: bool) -> Plan:
    allowed = _allowed(request)
    top = allowed.techniques[-1].level
    needs_top = 5 in (request.level, technique_levels().get(request.technique or ""))
    sketching = [*allowed.up_to(3).techniques]
    sketching += [Sketch(_depth(request) + needs_top)] * (top > 3)
    sketching += [Search()] * (top == 5 and (needs_top or not is_fussy))
    pause = 1 if top < 4 else request.size // 2
    goal = Rated(_wishes(request, is_fussy), allowed, Techniques(*sketching), _BRANCHES, pause)
    # Even regions make hard puzzles, and small ones easy puzzles.
    is_easy = request.technique in FORMS or top < 3 or (request.effort or (9,))[0] < 2
    border = 0 if request.style == "winding" else 100 + 10 * request.size
    shape_costs = ShapeCosts(border, unevenness=0 if is_easy else 600, rounds_up=True)
    is_lesson = request.technique and not request.effort
    return replace(
        plan,
        attempts=40 if is_lesson else 6 if request.effort else 12,
        solving=plan.solving._replace(propagators=allowed.quick_propagators),
        polishing=plan.polishing._replace(propagators=allowed.quick_propagators),
        polish=max(plan.polish, plan.polish and 5 * request.size**3),
        allowed=None if goal.may_search else goal.sketching,
        climbing=Climbing(
            goal,
            moves=20_000,
            most_drop=4 if request.effort and request.size > 14 else 8,
            shape_costs=shape_costs,
            tries=4096,
            patience=15 * request.size if is_lesson else min(600, 80_000 // request.size**2),
        ),
    )


def _allowed(request: Request) -> Techniques:
    techniques = techniques_for(request.stars)
    if request.level or request.effort:
        return techniques.up_to(request.level or 5)
    # A lesson needs nothing that comes after it.
    names = [each.name for each in techniques.techniques]
    last = max(names.index(_rated_as(request.technique)), names.index("room in a region"))
    return Techniques(*techniques.techniques[: last + 1])


def _rated_as(technique: str | None) -> str:
    return "cover" if technique in FORMS else str(technique)


def _depth(request: Request) -> int:
    """With so many rounds, a sketch solves about what level 4 does."""
    return 3 if request.stars <= 2 else 4


def _wishes(request: Request, is_fussy: bool) -> list[Wish]:
    name, level, depth = request.technique, request.level, _depth(request)
    signs = {
        "what-if": Sketch.EFFORTS[depth],
        "heavy cover": Sketch.EFFORTS[depth + 1],
        "search": Sketch.EFFORTS[-1] + 1,
    }
    stuck = _stuck_cells(request) if is_fussy else 1
    wishes: list[Wish] = [Effort(request.effort, request.size, is_fussy)] if request.effort else []
    if name:
        wishes += [Opens(name)] * (name in FORMS)
        wishes.append(Needs({_rated_as(name)}, technique_levels()[name], stuck, signs.get(name, 0)))
    if level:
        names = {name for name, its in technique_levels().items() if its == level}
        sign = signs["heavy cover" if request.stars <= 2 else "search"]
        wishes.append(Needs(names, level, stuck, sign * (level == 5)))
    return wishes
