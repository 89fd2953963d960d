"""The plans that may still change. A change to what one gives takes a new version."""

from dataclasses import replace

from starbattle.generation.goals.level import Level
from starbattle.generation.plans import released
from starbattle.generation.plans.parts import Plan
from starbattle.generation.request import Request
from starbattle.logic.ladder import ladder_for
from starbattle.logic.path import Ladder


def takes(request: Request) -> bool:
    """The requests whose level generator 1 judged otherwise than today's rater does."""
    return request.level == 5 or (request.level == 4 and request.stars >= 3)


def plan(request: Request) -> Plan:
    first, ladder = released.plan(request), ladder_for(request.stars)
    # The order does not change where a path ends, and what-ifs are quicker than covers.
    *direct, covers, what_if = ladder.up_to(4).techniques
    levels = (*map(ladder.up_to, (1, 2, 3)), Ladder(*direct, what_if, covers), None)
    goal = Level.among(levels[: request.level], request.size**2 // 8, branches=2000)
    climbing = first.climbing and replace(first.climbing, goal=goal)
    return replace(first, allowed=goal.allowed, climbing=climbing)
