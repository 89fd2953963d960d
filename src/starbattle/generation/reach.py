"""The edge of the map in docs/performance.md: the requests that are known to finish."""

import warnings

from starbattle.errors import UnchartedWarning
from starbattle.generation.impossible import refuse_if_impossible
from starbattle.generation.request import Request
from starbattle.vocabulary import is_dense

_TO_ORDER = {"effort", "technique", "template", "constraints", "plain", "allow"}
_HARDER = {"level", "effort", "technique", "plain", "allow", "regionless", "strategy"}
_WHEN_TIGHT = {"level", "effort", "style", "symmetry", "template", "twins"}
"""The options that work at any size N = 4K + 1."""


def _known_reach(request: Request) -> str | None:
    """Say how far the map reaches, if the request lies beyond it."""
    size, stars, level = request.side, request.stars, request.level
    is_usual = level != 5 and request.symmetry != "diagonal" and request.options <= _WHEN_TIGHT
    if (request.room == 1 and is_usual) or (request.is_deep and size <= 64):
        return None
    if request.is_variant:
        if request.cells <= (14**2 if request.options & _HARDER else 30**2):
            return None
        return "variants are known to work up to 900 cells, or 196 with a level or a strategy"
    dense = is_dense(size, stars)
    if request.strategy in ("cpsat", "backtrack") and size > (33 if dense else 25):
        return "reshaping by rivals is known to work up to size 25, or 33 on dense boards"
    if request.symmetry and size > (21 if request.symmetry == "half-turn" else 14):
        return "a half turn is known to work up to size 21, and a diagonal up to 14"
    if request.is_even and (stars == 1 or size > 5 * stars or size > 17):
        return "regions of one size are known to work with 2 to 4 stars, at the usual sizes"
    if level == 5 and (stars == 1 or size > 17):
        return "level 5 is known to work with two stars or more, up to size 17"
    if request.regionless and size > (33 if request.room == 1 else 14):
        return "boards without regions are known to work up to size 14, or 33 at size 4K + 1"
    if request.options & _TO_ORDER and size > (25 if dense else 14):
        return "these options are known to work up to size 14, or 25 on dense boards"
    if level == 3 and stars == 1 and size > 25:
        return "with one star, level 3 is known to work up to size 25"
    if level == 4 and size > max(40, min(64, 4 * stars + 5)):
        return "level 4 is known to work up to size 40, or 64 where the size is at most 4K + 5"
    return None


def check_reach(request: Request) -> None:
    """Refuse a request that is proved hopeless, and warn of one that is off the map."""
    refuse_if_impossible(request)
    if reach := _known_reach(request):
        advice = "may take many minutes and then give up; a time limit will bound it"
        warnings.warn(f"{reach}, so {request} {advice}", UnchartedWarning, stacklevel=3)
