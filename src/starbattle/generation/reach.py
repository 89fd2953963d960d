"""The requests that are known to finish, as docs/setting.md lists them."""

import warnings

from starbattle.errors import UnchartedWarning
from starbattle.generation.impossible import refuse_if_impossible
from starbattle.generation.request import Request
from starbattle.vocabulary import is_dense

_COMMON_LESSONS = {
    *("full unit", "room in a line", "room in a region", "confinement", "squeeze", "counting"),
    *("crowding", "remainder", "what-if"),
}


def _known_reach(request: Request) -> str | None:
    """Say what is known to work, if the request lies beyond that."""
    size, stars, level, room = request.side, request.stars, request.level or 0, request.room
    dense, is_rated = is_dense(size, stars), bool(request.effort or request.technique)
    is_hard = is_rated or level > 2
    if request.strategy in ("cpsat", "backtrack") and size > (33 if dense else 25):
        return "reshaping by rivals is known to work up to size 25, or 33 on dense boards"
    if request.symmetry == "diagonal" and size > (33 if room == 1 else 14):
        return "a diagonal mirror is known to work up to size 14, or 33 at size 4K + 1"
    if request.is_even and (stars == 1 or size > 5 * stars or size > 17) and not request.is_variant:
        return "regions of one size are known to work with 2 to 4 stars, at the usual sizes"
    if level == 5 and (stars == 1 or size > (42 if request.is_large and room in (1, 2) else 17)):
        return (
            "level 5 is known to work with two stars or more, up to size 17; and from 31 to 42 at "
            "sizes 4K + 1 and 4K + 2"
        )
    if request.regionless and is_hard and size > 14:
        return "hard boards without regions are known to work up to size 14"
    is_rare = request.technique and request.technique not in _COMMON_LESSONS
    if request.constraints and (request.is_even or size > (33 if room == 1 else 25)):
        return (
            "constraints are known to work up to size 25, or 33 at size 4K + 1, and not with "
            "regions of one size"
        )
    if is_rare and size > (25 if dense else 14):
        return "this technique is known to work up to size 14, or 25 on dense boards"
    if stars <= 2 and is_hard and size > (20 if is_rated else 40):
        return "with one or two stars, levels are known to work up to size 40, and the rest to 20"
    has_more = request.is_variant or request.template or request.constraints
    if has_more and room != 1 and request.cells > (14**2 if is_hard and not dense else 30**2):
        return (
            "rules and templates are known to work at size 4K + 1, or up to 900 cells; or 196, "
            "if the board is hard and not dense"
        )
    return None


def check_reach(request: Request) -> None:
    """Refuse a request that is proved hopeless, and warn of one that is off the map."""
    refuse_if_impossible(request)
    if reach := _known_reach(request):
        advice = "may take many minutes and then give up; a time limit will bound it"
        warnings.warn(f"{reach}, so {request} {advice}", UnchartedWarning, stacklevel=3)
