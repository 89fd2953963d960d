"""What limits the regions keep."""

import numpy as np

from starbattle.canonical import turns_under
from starbattle.generation.draft import Limits, blank
from starbattle.generation.options import PRESETS
from starbattle.generation.planner.reshaping import looks_published, method_of
from starbattle.generation.request import Request
from starbattle.puzzle import units_of
from starbattle.regions import mirrored, orientations
from starbattle.rules import CLASSIC
from starbattle.vocabulary import grid_of, shape_of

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
    roundness, margin = _look(request, is_strict)
    if margin:
        mean = max(4, request.free[0] // max(request.free[1], 1))
        cells = max(2, mean * margin // 100)
        smallest, largest = mean - cells, mean + cells + 1
    is_winding = request.style == "winding" and method_of(request) != "schedule"
    return Limits(
        smallest=least or smallest,
        largest=min(most or largest, request.cells),
        spread=spread,
        symmetry=request.symmetry,
        is_solution_symmetric=is_strict or _are_rules_symmetric(request),
        least_roundness=roundness,
        most_compactness=(10 if is_strict else 25) if is_winding else 100,
        template=request.template,
        rules=request.all_rules,
        twins=request.twins or 0,
        per_star=0 if least or request.style == "round" else 2,
        is_regionless=request.regionless,
    )


def _look(request: Request, is_strict: bool) -> tuple[int, int]:
    """The least roundness, and how far sizes may be from their mean, in per cent; 0 is no limit.

    Even sizes hide the stars best, since a small region is thick with them.
    """
    is_scheduled = method_of(request) == "schedule"  # That rounds regions as far as it can.
    if request.style == "round" and not is_scheduled:
        return (78, 25) if is_strict else (74, 0)
    if not (is_strict and looks_published(request)):
        return 0, 0
    if request.room == 2:
        return (0, 30) if is_scheduled else (63, 25)
    return 73, 18


def _are_rules_symmetric(request: Request) -> bool:
    """Whether the image of a solution is always one too, so that a unique one is symmetric."""
    rules, symmetry = request.rules or CLASSIC, request.symmetry
    if not (symmetry and (request.rules or request.constraints)):
        return True
    shape = shape_of(request.size)
    if isinstance(rules.regions, tuple):
        return False
    if request.constraints:
        cells = np.arange(request.cells).reshape(shape)
        turns = (orientations(cells)[at] for at in turns_under(request.constraints))
        if not any(np.array_equal(turn, mirrored(cells, symmetry)) for turn in turns):
            return False
    units = units_of(blank(np.ones(shape, bool), request.stars, rules))
    quotas = [(grid_of(cells, shape), stars) for _, (cells, stars) in units.quotas()]
    own, images = (
        {(mirrored(cells, each).tobytes(), stars) for cells, stars in quotas}
        for each in (None, symmetry)
    )
    return own == images and (symmetry, rules.wrap) != ("diagonal", "columns")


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
