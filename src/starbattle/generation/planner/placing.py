"""How to place the stars, and grow the first regions round them."""

import math

from starbattle.generation.layout import ShapeCosts
from starbattle.generation.planner.reshaping import looks_published, method_of
from starbattle.generation.request import Request
from starbattle.generation.stages import Stage
from starbattle.generation.stages.blocks import BlockAll
from starbattle.generation.stages.grow import Fit, Grow
from starbattle.generation.stages.place import Place, PlaceByCpSat, PlaceNearBreach
from starbattle.generation.stages.schedule.cooling import OPENING_LINES
from starbattle.generation.stages.stir import Stir


def placing(request: Request, is_strict: bool = True) -> Stage:
    """Search where that is quick. CP-SAT is slower, but a drawing or a rule does not mislead it.
    On a large board both get lost."""
    refills = 0 < (request.room or 0) <= max(3, request.side // 16)
    if method_of(request) == "schedule":
        return Stir(OPENING_LINES, refills)
    has_counts = request.template or request.rules or request.constraints
    has_pattern = request.room is not None and request.symmetry != "diagonal"
    is_lost = request.side > (24 if has_counts else 40)
    if has_pattern and is_lost and (is_strict or not has_counts):
        # A variant's rules and boards are each needed only if some stars are left free to move.
        most_swaps = 8 if request.is_variant or request.constraints else 3
        return Stir(0, refills, most_swaps if request.room == 1 else math.inf)
    if request.constraints:
        return PlaceNearBreach()
    if request.template:
        return PlaceByCpSat()
    if request.rules:
        return Place(restarts=200) if is_strict and request.total else PlaceByCpSat()
    return Place()


def _is_round(request: Request) -> bool:
    return request.style == "round" or looks_published(request)


def growing(request: Request) -> Stage:
    if request.regionless:
        return BlockAll()
    return Grow(slowest=250 if _is_round(request) else 64, fit=fitting(request))


def fitting(request: Request) -> Fit:
    """The more regions there are, the rarer each one's misfit must be for all to fit at once. On a
    large board with few stars, the last stray star takes many walks to reach its region."""
    border = 250 if _is_round(request) else 0 if request.style else 100
    if request.is_large or request.regions > 64:
        return Fit(ShapeCosts(border, misfit=1280), walks=100)
    return Fit(ShapeCosts(border, misfit=512), walks=14)
