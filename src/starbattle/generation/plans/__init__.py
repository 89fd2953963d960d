"""Plans, and the generator versions that choose them.

Version N is the module `generator_N`, with the functions of `Version`. Versions 2 to 4 were in no
release.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, Protocol

from starbattle.errors import InputError
from starbattle.generation.draft import Draft, Limits
from starbattle.generation.job import Job
from starbattle.generation.request import Request
from starbattle.generation.stages import Stage
from starbattle.logic.rater import Rater
from starbattle.support.limits import clock


@dataclass(frozen=True)
class Plan:
    """Everything besides the seed that decides which puzzle comes out."""

    limits: Limits
    attempts: int
    """How many times the stages may be started, each time on an empty draft."""
    stages: Sequence[Stage]
    diagnosis: Callable[[Draft, Job], None] | None = None
    """Called once the first attempt has failed, to raise `ImpossibleError` if all would."""


class Version(Protocol):
    RATER: Rater
    """Only a version that takes an `effort` or a `technique` needs one."""

    def takes(self, request: Request) -> bool:
        """Whether this version handles the request."""

    def keys(self, request: Request) -> Sequence[str]:
        """The text to mix into the seed, so that different requests give unrelated puzzles."""

    def plans(self, request: Request) -> Sequence[Plan]:
        """The plans to try, in order."""


@cache
def _versions() -> dict[int, Any]:
    names = (each.name for each in iter_modules(__path__) if each.name.startswith("generator_"))
    with clock.loading():
        return {int(name.split("_")[1]): import_module(f".{name}", __name__) for name in names}


def newest_generator() -> int:
    return max(_versions())


def versioned(request: Request) -> Request:
    return replace(request, generator=_number(request))


def version_of(request: Request) -> Version:
    version: Version = _versions()[_number(request)]
    return version


def _number(request: Request) -> int:
    """A new request gets the newest version that takes it. A stored one keeps its own."""
    fitting = [number for number, version in _versions().items() if version.takes(request)]
    if request.generator not in (None, *fitting):
        raise InputError(
            f"this release cannot replay such a recipe of generator {request.generator}"
        )
    return request.generator or max(fitting)
