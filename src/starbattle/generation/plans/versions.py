"""The table of generator versions."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from starbattle.errors import InputError
from starbattle.generation.plans import released, tuned
from starbattle.generation.plans.parts import Plan
from starbattle.generation.request import Request


class _Version(NamedTuple):
    takes: Callable[[Request], bool]
    plan: Callable[[Request], Plan]


_VERSIONS = {1: _Version(released.takes, released.plan), 5: _Version(tuned.takes, tuned.plan)}
"""Generators 2 to 4 were in no release."""


def versioned(request: Request) -> Request:
    """A new request goes to the newest version that takes it. A stored one keeps its own."""
    fitting = [number for number, version in _VERSIONS.items() if version.takes(request)]
    if request.generator not in (None, *fitting):
        raise InputError(
            f"this release cannot replay such a recipe of generator {request.generator}"
        )
    return replace(request, generator=request.generator or max(fitting))


def plan_for(request: Request) -> Plan:
    return _VERSIONS[versioned(request).generator or 1].plan(request)
