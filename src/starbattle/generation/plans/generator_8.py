"""Generator 8, for lessons and plain puzzles. FROZEN: its recipes never change.

It plans as generator 5 does, or generator 6 for a variant, and climbs towards a goal of its own.
"""

import json
import math
from collections.abc import Callable
from dataclasses import replace

from starbattle.generation.goals.rated import Rated
from starbattle.generation.goals.taught import Brief, Lesson, Only, Taught
from starbattle.generation.goals.technique import Opens
from starbattle.generation.plans import Plan, generator_5, generator_6, tutor_1
from starbattle.generation.plans.rater_3 import DIRECT, QUICK_RATER, RATER
from starbattle.generation.request import Request
from starbattle.logic.path import Techniques
from starbattle.logic.what_if import WhatIf

_OWN_OPTIONS = {"technique", "plain", "allow"}
_FORMS = "tiling", "undercount", "overcount", "fish"


def takes(request: Request) -> bool:
    earlier = generator_6 if request.is_variant else generator_5
    is_known = earlier.takes(replace(request, plain=False, allow=None, technique="cover"))
    return is_known and bool(request.options & _OWN_OPTIONS)


def keys(request: Request) -> list[str]:
    """The request as JSON. Strategies that find the same puzzle have one name."""
    asked = {name: request.given[name] for name in request.options}
    asked["strategy"] = "logic" if request.strategy in ("auto", "logic") else "rivals"
    return [json.dumps([8, request.preset, request.size, request.stars, asked], sort_keys=True)]


def plans(request: Request) -> list[Plan]:
    """Some options can rule out what else makes a good puzzle, so a lenient plan comes second.

    That one also settles for showing a technique once. On some boards another step always comes
    before it, so the last plan need not show it, unless it is a form of cover, which a rating
    cannot tell.
    """
    planner = _Variants if request.is_variant else _Classic
    plans = [planner(request, is_strict).plan() for is_strict in (True, False)]
    if request.technique not in (None, *_FORMS):
        last = planner(request, is_strict=False, must_show=False).plan()
        plans.append(replace(last, attempts=4 * last.attempts))
    return [replace(plan, attempts=max(plan.attempts, 20)) for plan in plans]


class _Teaching:
    """Gives a planner its goal."""

    request: Request
    is_strict: bool
    level: int | None
    _rated: Callable[[Techniques], Rated]

    def __init__(self, request: Request, is_strict: bool, must_show: bool = True) -> None:
        self._must_show = must_show
        super().__init__(request, is_strict)  # type: ignore[call-arg]

    def _goal(self) -> Rated:
        if self.request.allow is not None:  # A preset then gives only the size and the stars.
            self.level = self.request.level
        goal = self._rated(RATER.techniques(self.request.stars))
        return _taught(goal, self.request, self.is_strict, self._must_show)


class _Classic(_Teaching, generator_5.Planner):
    pass


class _Variants(_Teaching, generator_6.Planner):
    pass


def _taught(goal: Rated, request: Request, is_strict: bool, must_show: bool) -> Taught:
    """Turn the goal of an earlier version into one that also judges the explanation."""
    techniques = _rated_by(request, goal.techniques, is_strict)
    lesson = _lesson(request, techniques, is_strict, must_show)
    criteria = [each for each in goal.criteria if not isinstance(each, Opens)]
    if lesson.opens and not request.effort:
        criteria.append(Brief())
    # Where the allowed covers or what-ifs may do the work, few ratings do without the easier ones.
    top, is_loose = techniques[-1].level, lesson.enough and lesson.enough[-1].level > 3
    criteria.append(Only(lesson.allowed if lesson.allowed and not is_loose else _names(techniques)))
    sketching = Techniques(it for it in goal.sketching if it in techniques or 3 < it.level <= top)
    if request.allow is not None and "what-if" in _allowed(request):
        what_ifs = _restricted(sketching, _allowed(request)).only("what-if")
        sketching = Techniques([*sketching.up_to(3), *what_ifs, *sketching.only("search")])
    goal = replace(
        goal,
        criteria=criteria,
        techniques=QUICK_RATER.techniques(request.stars).only(*_names(techniques)),
        sketching=sketching,
        pause=1 if request.technique or lesson.allowed else goal.pause,
        sketching_share=math.inf,  # A trial's work depends on the threads, so it may not steer.
    )
    return Taught(**vars(goal), lesson=lesson)


def _names(techniques: Techniques) -> set[str]:
    return {each.name for each in techniques}


def _level_of_lesson(request: Request) -> int:
    return RATER.counted_as(request.technique, request.stars).level if request.technique else 0


def _allowed(request: Request) -> set[str]:
    first = _names(RATER.techniques(request.stars).up_to(1))
    return first.union(request.allow or (), filter(None, [request.technique]))


def _rated_by(request: Request, usual: Techniques, is_strict: bool) -> Techniques:
    """The rater's techniques, up to the hardest that the puzzle may need."""
    every = RATER.techniques(request.stars)
    if request.allow is not None:
        last = max(every.index(RATER.counted_as(it, request.stars)) for it in _allowed(request))
        return Techniques(every[: last + 1]).up_to(request.level or 5)
    if request.plain and is_strict and 5 not in (request.level, _level_of_lesson(request)):
        return usual.up_to(4)  # Few puzzles of level 5 are plain.
    return usual


def _lesson(request: Request, techniques: Techniques, is_strict: bool, must_show: bool) -> Lesson:
    every, name = RATER.techniques(request.stars), request.technique
    level, top = _level_of_lesson(request), techniques[-1].level
    allowed, enough = (_names(techniques), techniques) if top <= 3 else (None, None)
    if request.allow is not None:
        allowed = _allowed(request)
        chains = WhatIf("what-if", 4, DIRECT, rounds=4)  # As long as those that a hint may show.
        means = Techniques(chains if each.name == chains.name else each for each in every)
        enough = _restricted(means, allowed) if top > 3 else None
    shown = {name} - {"full unit"} if name else set()  # That is part of the step that fills a unit.
    if name == "cover" and not (is_strict and request.stars > 1):
        shown.update(_FORMS)
    return Lesson(
        tutor_1.TUTOR,
        tutor_1.techniques(request.stars),
        is_plain=request.plain,
        shown=frozenset(shown),
        opens=level == 4 and name != "what-if",
        easier=every.up_to(min(level - 1, 3)),
        least_shown=int(bool(shown) and must_show and level < 5),
        allowed=allowed,
        enough=enough,
        patience=(1500 if top <= 3 else 300 if top == 4 and shown else 20) if is_strict else -1,
    )


def _restricted(techniques: Techniques, names: set[str]) -> Techniques:
    """The techniques of these names. A what-if may use no others in its links."""
    return Techniques(
        replace(each, by=tuple(it for it in each.by if it.name in names))
        if isinstance(each, WhatIf)
        else each
        for each in techniques.only(*names)
    )
