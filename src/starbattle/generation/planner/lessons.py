"""The goal of a request that is about the explanation: `technique`, `allow` or `plain`."""

from dataclasses import replace

from starbattle.explaining.covers.words import FORMS
from starbattle.explaining.path import Techniques
from starbattle.explaining.plain import MOST_LINKS
from starbattle.explaining.techniques import DIRECT, RATER
from starbattle.explaining.what_if import WhatIf
from starbattle.generation.goals.rated import Rated
from starbattle.generation.goals.taught import Brief, Late, Lesson, Only, Taught
from starbattle.generation.request import Request


def taught(goal: Rated, request: Request, is_strict: bool, must_show: bool) -> Taught:
    """Turn a goal about the rating into one that also judges the explanation."""
    techniques = _rated_by(request, goal.techniques, is_strict)
    lesson, criteria = _lesson(request, techniques, is_strict, must_show), [*goal.criteria]
    if lesson.opens and not request.effort:
        criteria.append(Brief())
        if request.technique == "fish" and is_strict and not request.is_large:
            criteria.append(Late(2 * request.cells // 5))  # Among more, one is ten times as rare.
    # Where the allowed covers or what-ifs may do the work, few ratings do without the easier ones.
    top, is_loose = techniques.level, lesson.enough and lesson.enough.level > 3
    criteria.append(Only(lesson.allowed if lesson.allowed and not is_loose else _names(techniques)))
    sketching = Techniques(it for it in goal.sketching if it in techniques or 3 < it.level <= top)
    if request.allow is not None and "what-if" in _allowed(request):
        what_ifs = _restricted(sketching, _allowed(request)).only("what-if")
        sketching = Techniques([*sketching.up_to(3), *what_ifs, *sketching.only("search")])
    pause = 1 if request.technique or lesson.allowed else goal.pause
    return Taught(criteria, techniques, sketching, pause, lesson=lesson)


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
    level, top = _level_of_lesson(request), techniques.level
    allowed, enough = (_names(techniques), techniques) if top <= 3 else (None, None)
    if request.allow is not None:
        allowed = _allowed(request)
        chains = WhatIf("what-if", 4, DIRECT, rounds=MOST_LINKS)
        means = Techniques(chains if each.name == chains.name else each for each in every)
        enough = _restricted(means, allowed) if top > 3 else None
    shown = {name} - {"full unit"} if name else set()  # That is part of the step that fills a unit.
    if name == "cover" and not (is_strict and request.stars > 1):
        shown.update(FORMS)
    patience = 1500 if top <= 3 else 300 if top == 4 and shown else 20
    # A large board takes long to explain, and so do its hard steps above all.
    is_patient = is_strict and not (request.is_large and top > 3)
    return Lesson(
        is_plain=request.plain,
        shown=frozenset(shown),
        opens=level == 4 and name != "what-if",
        easier=every.up_to(min(level - 1, 3)),
        least_shown=int(bool(shown) and must_show and level < 5),
        allowed=allowed,
        enough=enough,
        patience=patience * 400 // max(400, request.cells) if is_patient else -1,
    )


def _restricted(techniques: Techniques, names: set[str]) -> Techniques:
    """The techniques of these names. A what-if may use no others in its links."""
    return Techniques(
        replace(each, by=tuple(it for it in each.by if it.name in names))
        if isinstance(each, WhatIf)
        else each
        for each in techniques.only(*names)
    )
