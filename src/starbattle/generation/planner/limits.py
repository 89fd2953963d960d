"""What limits the regions keep."""

from starbattle.generation.draft import Limits
from starbattle.generation.options import PRESETS
from starbattle.generation.request import Request
from starbattle.rules import CLASSIC

_SHAPING = {"min_region", "max_region", "style", "template", "rules"}
"""The options that take the place of a preset's sizes of region."""


def limits_of(request: Request, is_strict: bool = True) -> Limits:
    """The limits that nearly all published puzzles keep, as far as the options allow."""
    least, most = request.min_region, request.max_region
    if request.preset and not request.options & _SHAPING:
        least, most = PRESETS[request.preset].min_region, PRESETS[request.preset].max_region
    smallest, largest, spread = _usual_sizes(request)
    if (most or 0) > largest or (not is_strict and (request.template or request.is_variant)):
        largest, spread = request.cells, 100 * request.cells
    if request.template and not is_strict:
        least = least or 1
    roundness = 0
    if request.style == "round":
        mean = max(4, request.free[0] // max(request.free[1], 1))
        roundness = 78 if is_strict else 74
        if is_strict:
            margin = max(2, mean // 4)
            smallest, largest = mean - margin, mean + margin + 1
    return Limits(
        smallest=least or smallest,
        largest=min(most or largest, request.cells),
        spread=spread,
        symmetry=request.symmetry,
        least_roundness=roundness,
        most_compactness=(10 if is_strict else 25) if request.style == "winding" else 100,
        template=request.template,
        constraints=request.constraints,
        rules=request.rules or CLASSIC,
        twins=request.twins or 0,
        per_star=0 if least or request.style == "round" else 2,
        is_regionless=request.regionless,
    )


def _usual_sizes(request: Request) -> tuple[int, int, int]:
    """The fewest cells of a region, the most, and their spread. Tiny regions make dull puzzles."""
    mean, quota = -(-request.cells // max(request.regions, 1)), request.quota
    if request.rules and isinstance(request.rules.regions, tuple):
        return 2, 5 * mean, 95
    if request.cells > 144 and mean >= 6 * quota:
        # Uniqueness comes from small regions here, so others must take up the rest.
        return 2 * quota, 4 * mean, 95
    if quota == 1:  # A region needs only two cells, and published ones are often that small.
        return 2, 3 * mean, 65
    is_large_and_dense = mean >= 17 and mean < 5 * quota  # Published ones are the most even.
    return 2 * quota, 3 * mean, 33 if is_large_and_dense and not request.is_variant else 52
