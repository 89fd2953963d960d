"""What a puzzle should be besides unique."""

from dataclasses import replace

from starbattle.explaining.covers.words import FORMS
from starbattle.explaining.path import Techniques
from starbattle.explaining.step import SEARCH
from starbattle.explaining.techniques import DIRECT, RATER
from starbattle.explaining.what_if import WhatIf
from starbattle.generation.goals.effort import Effort
from starbattle.generation.goals.level import Level
from starbattle.generation.goals.rated import Criterion, Rated
from starbattle.generation.goals.sketching import DeepeningWhatIf, NearbyWhatIf, RememberedWhatIf
from starbattle.generation.goals.technique import Needs
from starbattle.generation.options import PRESETS
from starbattle.generation.planner.lessons import taught
from starbattle.generation.planner.reshaping import is_eased, method_of
from starbattle.generation.request import Request
from starbattle.propagation.propagators import propagator_set
from starbattle.vocabulary import OWN_RULE

_SKETCH_EFFORTS = 25, 45, 80, 140, 220, 320
"""By its rounds, a quick what-if counts as about the covers that would do its work."""
_DEEP_EFFORTS = 10, 15, 30, 60, 130, 260
"""The same for deep puzzles. A cheap cover can replace most short what-ifs there."""
_LONG = 24
"""The most rounds of a long what-if."""
_COVER_STUCK = 160
"""On a large board, a cover cannot come while an eighth of the cells are open."""
_OWN_LEVEL = {"level", "effort", "technique", "allow", "regionless"}
"""The options that take the place of a preset's level."""


def goal_of(request: Request, is_strict: bool = True, must_show: bool = True) -> Level | Rated:
    goal, with_rule = _goal(request, is_strict, must_show), RATER.with_own_rule
    if not request.constraints:
        return goal
    if isinstance(goal, Level):
        return replace(goal, allowed=goal.allowed and with_rule(goal.allowed))
    # The rule is slow to ask, so a sketch leaves it until all else but search is stuck.
    own = with_rule(goal.sketching).up_to(2).only(OWN_RULE)
    sketching = Techniques(sorted([*goal.sketching, *own], key=lambda each: each.name == SEARCH))
    return replace(goal, techniques=with_rule(goal.techniques), sketching=sketching)


def _goal(request: Request, is_strict: bool, must_show: bool) -> Level | Rated:
    preset = None if request.options & _OWN_LEVEL else PRESETS.get(request.preset or "")
    level, every = preset.level if preset else request.level, RATER.techniques(request.stars)
    if request.is_deep:
        return _deep(request, every)
    if request.is_rated:
        goal = _rated(request, level or (2 if preset else None), every, is_strict)
        return taught(goal, request, is_strict, must_show) if request.is_taught else goal
    if level is None:
        is_by_logic = method_of(request) in ("anneal", "schedule")
        top = 4 if request.constraints and not is_strict else 2  # Some rules have no easy steps.
        return Level(every.up_to(top) if is_by_logic or preset else None)
    # Covers would solve a few more layouts, but take longer to try than further moves do.
    allowed = Techniques(each for each in every.up_to(level) if each.name != "cover")
    allowed = _thrifty(request, allowed) if request.is_large else allowed
    return Level(allowed, stuck_cells=request.cells // (4 if preset else 8), level=level)


def needs_covers(request: Request) -> bool:
    """Whether the technique is a cover, which comes only once few cells are open."""
    return request.technique in ("cover", "heavy cover", *FORMS)


def needs_level_5(request: Request) -> bool:
    return request.level == 5 or request.technique in ("heavy cover", "search")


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
    if needs_covers(request):
        stuck = min(stuck, _COVER_STUCK)
    criteria: list[Criterion] = []
    if request.effort:
        criteria.append(Effort(request.effort, request.cells, is_strict, request.is_large))
    if needed:
        criteria.append(Needs({needed.name}, needed.level, stuck, efforts.get(needed.name, 0)))
    if level:
        effort = efforts["heavy cover" if request.stars <= 2 else "search"] if level == 5 else 0
        names = {each.name for each in every if each.level == level}
        criteria.append(Needs(names, level, stuck, effort))
    if request.is_large:
        return Rated(criteria, allowed, _thrifty(request, allowed), pause=1)
    top, needs_top = allowed.level, needs_level_5(request)
    sketching = [*allowed.up_to(3)]
    if top > 3:
        rounds = depth + 1 if needs_top else depth
        quick = tuple(each for each in DIRECT if each.quick_propagator)
        kind = DeepeningWhatIf if needs_top and not request.effort else WhatIf
        sketching.append(kind("what-if", 4, quick, rounds, _SKETCH_EFFORTS))
    if top == 5 and (needs_top or not is_strict):
        sketching.append(every[-1])
    return Rated(criteria, allowed, Techniques(sketching), 1 if top < 4 else request.side // 2)


def _thrifty(request: Request, techniques: Techniques) -> Techniques:
    """Those that a rating of a large board mostly uses, in a fraction of its time.

    Covers come only once few cells are open, and a what-if seldom needs a count. Those of two
    rounds are slow, and only high efforts need them. Long ones stand in for level 5.
    """
    if needs_covers(request) or not techniques.only("what-if"):
        return techniques
    (rated,) = techniques.only("what-if")
    assert isinstance(rated, WhatIf)
    is_high = (request.effort or (0,))[0] > (8.2 if is_eased(request) else 6)
    rounds = _LONG if needs_level_5(request) else rated.rounds if is_high else 1
    efforts = *rated.efforts, *[techniques[-1].most_effort] * _LONG
    quick = tuple(each for each in DIRECT if each.quick_propagator and each.name != "counting")
    return Techniques([*DIRECT, RememberedWhatIf(rated.name, rated.level, quick, rounds, efforts)])


def _deep(request: Request, every: Techniques) -> Rated:
    """On a hard board of size 17 or more, even a sketch must be thrifty, and trials must be few."""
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
