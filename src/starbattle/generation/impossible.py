"""Requests that are well formed, and that a count or a bound proves no puzzle can meet."""

from starbattle.errors import ImpossibleError
from starbattle.generation.request import Request
from starbattle.support.limits import clock
from starbattle.vocabulary import BLOCKED

_NO_EQUAL_PUZZLE = {(7, 1): 158_753_814}
"""The boards on which `census(equal=True)` finds no unique layout, and how many it counts."""


def refuse_if_impossible(request: Request) -> None:
    layouts = None if request.is_variant else _NO_EQUAL_PUZZLE.get((request.side, request.stars))
    if layouts and _has_equal_regions(request) and not request.constraints:
        raise ImpossibleError(
            f"no puzzle of size {request.size} has regions all of one size: a census of all "
            f"{layouts:,} such layouts finds none that is unique. Allow other sizes of region"
        )
    if request.effort or request.technique or request.allow is not None:
        _refuse_what_no_rating_gives(request)


def _refuse_what_no_rating_gives(request: Request) -> None:
    with clock.loading():  # The command's help needs no numba.
        from starbattle.explaining.techniques import RATER

    cells, stars = request.cells, request.stars
    name, level, template = request.technique, request.level or 5, request.template
    if name and (its := RATER.counted_as(name, stars).level) > level:
        raise ImpossibleError(f"{name} is of level {its}, so no puzzle of level {level} needs it")
    if request.plain and name == "search":
        raise ImpossibleError("a search is not a plain step, so no plain puzzle can show it")
    if request.allow is not None:
        named = {RATER.counted_as(it, stars).level for it in (*request.allow, name) if it}
        if request.level and request.level not in (1, *named):
            raise ImpossibleError(
                f"a puzzle of level {level} needs a technique of that level, and none is allowed"
            )
        level = min(level, max(named, default=1))
    if not request.effort:
        return
    most_open = int((template.grid != BLOCKED).sum()) if template else cells
    fewest_open = (request.total or 1) if request.regionless else most_open
    if request.rules:  # A unit that takes no star may clear any number of cells for nothing.
        fewest_open = 0
    lowest, highest = RATER.effort_bounds(cells, stars, level, fewest_open, most_open)
    least, most = request.effort
    if least > highest or (most is not None and most < lowest):
        bound = f"above {highest:g}" if least > highest else f"below {lowest:g}"
        raise ImpossibleError(
            f"there is no puzzle of {request}: no such board can have an effort {bound}"
        )


def _has_equal_regions(request: Request) -> bool:
    """Whether the request allows only regions of one size that fill the board."""
    size, (cells, regions) = request.side, request.free
    drawn = request.template.regions if request.template else []
    return (
        size in (request.min_region, request.max_region)
        and cells == size * regions
        and all(len(region) == size for region in drawn)
    )
