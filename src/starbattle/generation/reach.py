"""The edge of the map in docs/performance.md: the requests that are known to finish."""

import warnings

from starbattle.errors import UnchartedWarning
from starbattle.generation.request import Request
from starbattle.vocabulary import is_dense

_LARGEST = {1: 64, 3: 57, 5: 36, 8: 42, 10: 50, 14: 64}
"""From so many stars on, the largest size that the default options reach within a minute."""


def _doubt(request: Request) -> str | None:
    size, stars, level = request.size, request.stars, request.level
    dense = is_dense(size, stars)
    largest = max(_LARGEST[max(known for known in _LARGEST if known <= stars)], 4 * stars + 4)
    if size > largest:
        return f"with this many stars, generation is known to finish up to size {largest}"
    if request.strategy in ("cpsat", "backtrack") and size > (25 if dense else 14):
        return "reshaping by rivals is practical up to size 14, or 25 on dense boards"
    if request.symmetry and size > 14:
        return "symmetric layouts are known to work up to size 14"
    least, most = request.min_region or 1, request.max_region or size**2
    if size in (least, most) or (stars == 1 and most - least < 4):
        return "regions of so nearly one size seldom make a unique puzzle"
    if level == 5 and (stars != 2 or not 9 <= size <= 14):
        return "level 5 is known to work with two stars, from size 9 to 14"
    if level and level != 2 and size > (49 if dense else 25):
        return f"level {level} is known to work up to size 25, or 49 on dense boards"
    return None


def warn_if_uncharted(request: Request) -> None:
    if doubt := _doubt(request):
        advice = "may take many minutes and then give up; a time limit will bound it"
        warnings.warn(f"{doubt}, so {request} {advice}", UnchartedWarning, stacklevel=3)
