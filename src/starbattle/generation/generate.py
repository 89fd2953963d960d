"""Generating one puzzle."""

from collections.abc import Callable, Mapping
from typing import Any

from starbattle.generation.job import Job, Progress, Statistics
from starbattle.generation.pipeline import make
from starbattle.generation.reach import warn_if_uncharted
from starbattle.generation.request import Request, Seed
from starbattle.puzzle import Puzzle
from starbattle.support.limits import Deadline
from starbattle.support.progress import is_watched, meter


def generate(
    preset: str | None = None,
    *,
    size: int | None = None,
    stars: int | None = None,
    seed: Seed | None = None,
    level: int | None = None,
    strategy: str = "auto",
    min_region: int | None = None,
    max_region: int | None = None,
    symmetry: str | None = None,
    time_limit: float | None = None,
    progress: bool | Callable[[Progress], object] | None = None,
    stats: Statistics | None = None,
) -> Puzzle:
    """A puzzle that CP-SAT has proved unique. The same arguments give the same puzzle.

    Give a preset (`easy`, `medium`, `hard`) or a size and stars. `level` asks for exactly that
    rating. `strategy` is `auto`, `logic`, `backtrack` or `cpsat`. `min_region` and `max_region`
    are in cells; `symmetry` is `half-turn` or `diagonal`.

    After a second, progress is shown if there is a terminal or a notebook to show it in.
    `progress` turns that on or off, or is a function that is called with each `Progress`.
    """
    request = Request.checked(
        preset=preset,
        size=size,
        stars=stars,
        seed=seed,
        level=level,
        strategy=strategy,
        min_region=min_region,
        max_region=max_region,
        symmetry=symmetry,
    )
    warn_if_uncharted(request)
    if callable(progress):
        return make(request, Job(Deadline(time_limit), stats, progress))
    with meter("generating", 1, is_watched() if progress is None else progress) as shown:
        return make(
            request,
            Job(Deadline(time_limit), stats, lambda now: setattr(shown, "status", str(now))),
        )


def regenerate(recipe: Mapping[str, Any] | None, *, time_limit: float | None = None) -> Puzzle:
    """The puzzle that a recipe was recorded for. Refuses a recipe that it cannot replay."""
    return make(Request.from_recipe(recipe), Job(Deadline(time_limit)))
