"""The edge of the map in docs/performance.md: the requests that are known to finish."""

import warnings

from starbattle.errors import UnchartedWarning
from starbattle.generation.request import Request

_LARGEST = {
    1: 64,
    2: 48,
    3: 40,
    4: 40,
    5: 40,
    6: 40,
    7: 40,
    8: 44,
    9: 46,
    10: 48,
    11: 52,
    12: 56,
    13: 58,
    14: 62,
}
"""For each number of stars, the largest size that the default options reach. Beyond 14 it is 64."""


def _doubt(request: Request) -> str | None:
    size, stars, level = request.size, request.stars, request.level
    if size > _LARGEST.get(stars, 64):
        return f"with this many stars, generation is known to finish up to size {_LARGEST[stars]}"
    if request.strategy in ("cpsat", "backtrack") and size > (25 if size < 5 * stars else 14):
        return "reshaping by rivals is practical up to size 14, or 25 on dense boards"
    if request.symmetry and size > 17:
        return "symmetric layouts are known to work up to size 17"
    if level == 5 and (stars > 2 or not 8 <= size <= 14):
        return "level 5 is known to work with one or two stars, from size 8 to 14"
    if level and level != 2 and size > 25:
        return f"level {level} is known to work up to size 25"
    return None


def warn_if_uncharted(request: Request) -> None:
    if doubt := _doubt(request):
        advice = "may take many minutes and then give up; a time limit will bound it"
        warnings.warn(f"{doubt}, so {request} {advice}", UnchartedWarning, stacklevel=3)
