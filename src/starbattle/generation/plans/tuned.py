"""The plans that may still change. A change to what one gives takes a new version."""

from dataclasses import replace

from starbattle.generation.goals.level import Level
from starbattle.generation.plans import released
from starbattle.generation.plans.parts import Plan
from starbattle.generation.request import Request
from starbattle.logic.ladder import ladder_for


def applies(request: Request) -> bool:
    return request.level == 5 and request.stars >= 4 and request.size <= 25


def plan(request: Request) -> Plan:
    """Level 5 must stop all of today's level 4."""
    first = released.plan(request)
    assert first.climbing
    assert isinstance(first.climbing.goal, Level)
    goal = replace(first.climbing.goal, lastly=ladder_for(request.stars).up_to(4))
    return replace(first, climbing=replace(first.climbing, goal=goal))
