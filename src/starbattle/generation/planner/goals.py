"""What a puzzle should be besides unique, and how to climb towards that."""

from dataclasses import replace

from starbattle.explaining.covers.words import FORMS
from starbattle.explaining.path import Techniques
from starbattle.explaining.techniques import DIRECT, RATER
from starbattle.explaining.what_if import WhatIf
from starbattle.generation.goals.effort import Effort
from starbattle.generation.goals.level import Level
from starbattle.generation.goals.needed import Needed, added_rules
from starbattle.generation.goals.rated import Criterion, Rated
from starbattle.generation.goals.sketching import NearbyWhatIf, RememberedWhatIf
from starbattle.generation.goals.technique import Needs
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.options import PRESETS
from starbattle.generation.planner.lessons import taught
from starbattle.generation.planner.reshaping import annealing, method_of
from starbattle.generation.request import Request
from starbattle.generation.stages.blocks import reblock
from starbattle.generation.stages.climb import Climb, Nudge, Shake
from starbattle.generation.stages.ease import Ease
from starbattle.generation.stages.spoil import Spoil
from starbattle.propagation.propagators import propagator_set

_SKETCH_EFFORTS = 25, 45, 80, 140, 220, 320
"""By its rounds, a quick what-if counts as about the covers that would do its work."""
_DEEP_EFFORTS = 10, 15, 30, 60, 130, 260
"""The same for deep puzzles. A cheap cover can replace most short what-ifs there."""
_LONG = int(__import__("os").environ.get("L", 24))
_USUAL_EFFORT = 7
"""What a large board is eased to, if only a level or a technique is asked for."""
_OWN_LEVEL = {"level", "effort", "technique", "allow", "constraints", "regionless"}
"""The options that take the place of a preset's level."""


def goal_of(request: Request, is_strict: bool = True, must_show: bool = True) -> Level | Rated:
    preset = None if request.options & _OWN_LEVEL else PRESETS.get(request.preset or "")
    level, every = preset.level if preset else request.level, RATER.techniques(request.stars)
    if request.is_deep:
        return _deep(request, every)
    if request.is_rated:
        goal = _rated(request, level or (2 if preset else None), every, is_strict)
        return taught(goal, request, is_strict, must_show) if request.is_taught else goal
    if level is None:
        is_by_logic = method_of(request) in ("anneal", "schedule")
        return Level(every.up_to(2) if is_by_logic or preset else None)
    # Covers would solve a few more layouts, but take longer to try than further moves do.
    allowed = Techniques(each for each in every.up_to(level) if each.name != "cover")
    allowed = _thrifty(request, allowed) if request.is_large else allowed
    return Level(allowed, stuck_cells=request.cells // (4 if preset else 8), level=level)


def _rated(request: Request, level: int | None, every: Techniques, is_strict: bool) -> Rated:
    needed = RATER.counted_as(request.technique, request.stars) if request.technique else None
    allowed = every.up_to(level or 5)
    if needed and not (level or request.effort):
        # A lesson allows nothing after its technique, but always room in a line or a region.
        allowed = Techniques(every[: max(every.index(needed), 2) + 1])
    depth = 3 if request.stars <= 2 else 4  # With that many rounds, a sketch is like level 4.
    efforts = {"what-if": _SKETCH_EFFORTS[depth], "heavy cover": _SKETCH_EFFORTS[depth + 1]}
    efforts["search"] = _SKETCH_EFFORTS[-1] + 1
    if request.is_large:  # Covers come too late there to do a what-if's work.
        del efforts["what-if"]
    stuck = request.cells // 8 if is_strict else 1
    if request.needs_covers:
        stuck = min(stuck, 160)
    criteria: list[Criterion] = []
    if request.effort:
        criteria.append(Effort(request.effort, request.cells, is_strict, request.is_large))
    if needed:
        criteria.append(Needs({needed.name}, needed.level, stuck, efforts.get(needed.name, 0)))
    if level:
        effort = efforts["heavy cover" if request.stars <= 2 else "search"] if level == 5 else 0
        names = {each.name for each in every if each.level == level}
        criteria.append(Needs(names, level, stuck, effort))
    top, needs_top = allowed[-1].level, 5 in (level, needed and needed.level)
    sketching = [*allowed.up_to(3)]
    if top > 3:
        rounds = depth + 1 if needs_top else depth
        quick = tuple(each for each in DIRECT if each.quick_propagator)
        sketching.append(WhatIf("what-if", 4, quick, rounds, _SKETCH_EFFORTS))
    if request.is_large:
        return Rated(criteria, allowed, _thrifty(request, allowed), pause=1)
    if top == 5 and (needs_top or not is_strict):
        sketching.append(every[-1])
    return Rated(criteria, allowed, Techniques(sketching), 1 if top < 4 else request.side // 2)


def _is_eased(request: Request) -> bool:
    """Whether grown regions are nearly unique, so that hard puzzles are best made by `Ease`."""
    is_tight = request.room is not None and request.room <= 1
    return is_tight and request.is_large and method_of(request) == "anneal"


def _spoiling(request: Request, goal: Level | Rated) -> Spoil | None:
    """The move that takes a large board most of the way to its goal; None if that is near."""
    techniques, least = goal.allowed, (request.effort or (_USUAL_EFFORT,))[0]
    if not (request.is_large and techniques and techniques[-1].level > 2 and least > 4):
        return None
    quick = techniques.quick & ~propagator_set("counting")
    import os
    costs = ShapeCosts(border=int(os.environ.get("B", 100)), unevenness=100, starred_end=600)
    step = request.cells // max(8, 2 ** (int(least) - 4))
    if techniques[-1].level > 3:
        every = RATER.techniques(request.stars)
        if request.needs_covers:
            return Spoil(costs, quick, every.up_to(3), every.only("what-if")[0], 40)
        if _needs_top(request):
            return Spoil(costs, quick, every.up_to(4), techniques[-1], max(step, 1400))
        return Spoil(costs, quick, every.up_to(3), techniques[-1], step)
    technique = RATER.counted_as(request.technique or "crowding", request.stars)
    return Spoil(costs, quick, Techniques(DIRECT[: DIRECT.index(technique)]), technique, step)


def _thrifty(request: Request, techniques: Techniques) -> Techniques:
    """Those that a rating of a large board mostly uses, in a fraction of its time.

    Covers come only once few cells are open, and a what-if seldom needs a count. Those of two
    rounds are slow, and only efforts from about 9 need them.
    """
    quick = tuple(each for each in DIRECT if each.quick_propagator and each.name != "counting")
    if request.needs_covers:
        return techniques
    (rated,) = RATER.techniques(request.stars).only("what-if")
    assert isinstance(rated, WhatIf)
    is_slow = (request.effort or (0,))[0] > (8.2 if _is_eased(request) else 6)
    rounds = _LONG if techniques[-1].level == 5 and _needs_top(request) else rated.rounds if is_slow else 1
    efforts = *rated.efforts, *[techniques[-1].most_effort] * _LONG
    what_if = RememberedWhatIf(rated.name, rated.level, quick, rounds, efforts)
    return Techniques([*techniques.up_to(3), *[what_if] * (rated in techniques)])


def _needs_top(request: Request) -> bool:
    return request.level == 5 or request.technique in ("heavy cover", "search")


def easing(request: Request, goal: Level | Rated) -> Ease | None:
    """The stage that leaves a board as hard as the goal allows; None if annealing will do."""
    techniques = goal.allowed
    if not (_is_eased(request) and techniques and techniques[-1].level > 2):
        return None
    least, most = request.effort or (_USUAL_EFFORT + 5 * _needs_top(request), None)
    most_open = request.cells // 4 if request.is_taught and not request.effort else request.cells
    if request.needs_covers:
        most_open = min(request.cells // 2, 600)
    solving = annealing(request, techniques.quick & ~propagator_set("counting")).solving
    return Ease(solving, techniques, least + 1.5 if most is None else most, most_open)


def _deep(request: Request, every: Techniques) -> Rated:
    """On a hard board of a published size, even a sketch must be thrifty, and trials must be few."""
    assert request.effort
    criteria: list[Criterion] = [Effort(request.effort, request.cells, is_spread=True)]
    if request.level:
        criteria.append(Needs({"cover", "what-if"}, 4, request.cells // 8, 0))
    nearby = propagator_set("full unit", "room in a line", "squeeze", "room in a region")
    # A finned count is slow to look for, and seldom found.
    direct = [each for each in DIRECT if each.name != "finned count"]
    return Rated(
        criteria,
        every.up_to(request.level or 5),
        Techniques([*direct, NearbyWhatIf("what-if", 4, nearby, _DEEP_EFFORTS, reach=5)]),
        pause=3,
        most_trials=5,
    )


def climbing(request: Request, goal: Level | Rated, needs_rules: bool) -> list[Climb]:
    """The climb towards a goal; none if every reshaped board meets it.

    With `needs_rules`, a variant must also need each of its rules and boards.
    """
    climb = _rated_climb(request, goal) if isinstance(goal, Rated) else _level_climb(request, goal)
    (nudge,) = climb.moves
    assert isinstance(nudge, Nudge)
    if request.regionless:
        climb = replace(climb, moves=[reblock])
    elif ease := easing(request, goal):
        shake = Shake(replace(nudge, changes=request.cells // 100), ease)
        climb = replace(climb, moves=[shake], patience=8)
    elif spoil := _spoiling(request, goal):
        climb = replace(climb, moves=[spoil, nudge])
    rules = request.rules
    if needs_rules and (request.twins or (rules and (rules.twins or added_rules(rules)))):
        patience = 400 if isinstance(goal, Rated) or goal.level > 1 else 80
        return [replace(climb, goal=Needed(goal), most_drop=8, patience=patience)]
    return [] if isinstance(goal, Level) and goal.level == 1 else [climb]


def _level_climb(request: Request, goal: Level) -> Climb:
    """Even regions make hard puzzles, and small ones make easy puzzles."""
    below = max(1, goal.level - 1)
    nudge = Nudge(ShapeCosts(border=50, unevenness=300 if request.is_variant else 300 * below))
    return Climb(goal, [nudge], most_drop=4 * below, patience=100 + request.cells)


def _rated_climb(request: Request, goal: Rated) -> Climb:
    size = request.side
    is_easy = goal.techniques[-1].level < 3 or (request.effort or (2,))[0] < 2
    costs = ShapeCosts(
        border=0 if request.style == "winding" else 100 + 10 * size,
        unevenness=0 if is_easy or request.technique in FORMS else 600,
    )
    most_drop = 4 if request.effort and size > 14 else 8
    if request.is_deep or request.is_large:
        nudge = Nudge(costs._replace(starred_end=600), changes=max(1, size // 21))
        return Climb(goal, [nudge], most_drop, patience=120 if size <= 48 else 250)
    is_lesson = request.technique and not request.effort
    patience = 15 * size if is_lesson else min(600, 80_000 // request.cells)
    return Climb(goal, [Nudge(costs)], most_drop, patience)
