"""The planner, which turns any request into stages.

It asks four questions, each in its own module: what `limits` the regions keep, how to start
(`placing`), how to make the board unique (`reshaping`), and what `goals` to meet by `hardening`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from starbattle.explaining.covers.words import FORMS
from starbattle.generation.draft import Draft, Limits
from starbattle.generation.goals.level import Level
from starbattle.generation.goals.rated import Rated
from starbattle.generation.hopeless import refuse_hopeless_rules
from starbattle.generation.job import Job
from starbattle.generation.planner.goals import goal_of
from starbattle.generation.planner.hardening import climbing, easing
from starbattle.generation.planner.limits import limits_of
from starbattle.generation.planner.placing import growing, placing
from starbattle.generation.planner.reshaping import method_of, reshaping, suits_rivals
from starbattle.generation.request import Request
from starbattle.generation.stages import Stage
from starbattle.generation.stages.decoy import PinDecoy


@dataclass(frozen=True)
class Plan:
    """Everything besides the seed that decides which puzzle comes out."""

    limits: Limits
    attempts: int
    """How many times the stages may be started, each time on an empty draft."""
    stages: Sequence[Stage]
    diagnosis: Callable[[Draft, Job], None] | None = None
    """Called once the first attempt has failed, to raise `ImpossibleError` if all would."""


def plans(request: Request) -> Iterator[Plan]:
    """Yield the plans to try, in order. Most requests need only the first.

    Some options can rule out what else makes a good puzzle, so a lenient plan comes second. It
    still gives all that was asked for.
    """
    for is_strict in True, False:
        plan = _plan(request, is_strict)
        if request.template and request.strategy == "auto" and suits_rivals(request):
            # What is drawn may be too hard for annealing to solve its way round.
            yield replace(plan, attempts=min(plan.attempts, 10))
            plan = _plan(replace(request, strategy="backtrack"), is_strict)
        yield plan
    # On some boards another step always comes before the technique, so the last plan only needs it.
    # A rating cannot tell whether a form of cover is needed.
    if request.technique not in (None, *FORMS):
        last = _plan(request, is_strict=False, must_show=False)
        yield replace(last, attempts=4 * last.attempts)


def _plan(request: Request, is_strict: bool, must_show: bool = True) -> Plan:
    goal, method = goal_of(request, is_strict, must_show), method_of(request)
    ease = easing(request, goal)
    stages = [
        placing(request, is_strict),
        growing(request),
        *([PinDecoy(goal.allowed)] if request.constraints and not request.regionless else []),
        *reshaping(request, method, goal.allowed, ease),
        *climbing(request, goal, needs_rules=True, ease=ease),
    ]
    has_rules = request.is_variant or request.constraints
    diagnosis = refuse_hopeless_rules if is_strict and has_rules else None
    return Plan(limits_of(request, is_strict), attempts(request, goal), stages, diagnosis)


def attempts(request: Request, goal: Level | Rated) -> int:
    """How often to start afresh before giving up. The slower an attempt is, the fewer."""
    if method_of(request) == "recut":
        return 8
    if request.technique:
        return 8 if request.is_large else max(40, 4000 // request.cells)
    if isinstance(goal, Rated):
        return 40 if request.is_deep else 20 if request.plain else 10
    return max(100 if request.constraints else 20, 8000 // request.cells)
