"""The edge of the map in docs/performance.md: the requests that are known to finish."""

import warnings

from starbattle.errors import UnchartedWarning
from starbattle.generation.impossible import refuse_if_impossible
from starbattle.generation.request import Request
from starbattle.vocabulary import is_dense

_TO_ORDER = {"effort", "technique", "style", "template", "regionless", "constraints"}
_TO_ORDER |= {"plain", "allow"}
_HARDER = {"level", "effort", "technique", "plain", "allow", "regionless", "strategy"}
_VARIANTS = (
    "variants are known to work up to 625 cells, or 196 with a level, an effort or a strategy"
)


def _known_reach(request: Request) -> str | None:
    """Say how far the map reaches, if the request lies beyond it."""
    size, stars, level = request.side, request.stars, request.level
    if request.is_variant:
        is_known = request.cells <= (14**2 if request.options & _HARDER else 25**2)
        return None if is_known else _VARIANTS
    dense = is_dense(size, stars)
    if request.is_deep:
        return None
    if request.strategy in ("cpsat", "backtrack") and size > (33 if dense else 25):
        return "reshaping by rivals is known to work up to size 25, or 33 on dense boards"
    if request.symmetry and size > (21 if request.symmetry == "half-turn" else 14):
        return "a half turn is known to work up to size 21, and a diagonal up to 14"
    if request.is_even and (stars == 1 or size > 5 * stars or size > 17):
        return "regions of one size are known to work with 2 to 4 stars, at the usual sizes"
    if level == 5 and (stars == 1 or size > 17):
        return "level 5 is known to work with two stars or more, up to size 17"
    if request.options & _TO_ORDER and size > (25 if dense else 14):
        return "these options are known to work up to size 14, or 25 on dense boards"
    if level == 3 and stars == 1 and size > 25:
        return "with one star, level 3 is known to work up to size 25"
    if level == 4 and size > max(40, 4 * stars + 5):
        return "level 4 is known to work up to size 40, or where the size is at most 4K + 5"
    return None


def check_reach(request: Request) -> None:
    """Refuse a request that is proved hopeless, and warn of one that is off the map."""
    refuse_if_impossible(request)
    if reach := _known_reach(request):
        advice = "may take many minutes and then give up; a time limit will bound it"
        warnings.warn(f"{reach}, so {request} {advice}", UnchartedWarning, stacklevel=3)
