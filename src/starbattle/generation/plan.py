"""Every number that steers the generator, and how a request chooses them.

Weights are in 256ths of an open cell. They were found by timing many seeds on dense, loose and
one-star boards; halving or doubling any one of them changes the times by less than a half.
"""

from dataclasses import replace

from starbattle.generation.presets import PRESET_PLANS
from starbattle.generation.request import Request
from starbattle.generation.settings import Annealing, Hardening, Plan, Shape
from starbattle.kernels import codes
from starbattle.logic.levels import what_if_rounds

_SYMMETRIES = {None: codes.ASYMMETRIC, "half-turn": codes.HALF_TURN, "diagonal": codes.DIAGONAL}

_SOLVING = Annealing(
    rules=codes.LEVEL_2,
    temperature=1900,
    per_cell=256,
    region_slope=1300,
    line_slope=250,
    tension=600,
    evenness=0,
    focus=140,
    corridor=2,
    swaps=2,
    thrift=30,
)
_POLISHING = replace(_SOLVING, temperature=400, per_cell=2**20, evenness=200, corridor=1, thrift=8)


def plan_for(request: Request) -> Plan:
    size, stars = request.size, request.stars
    if request.preset:
        plan = PRESET_PLANS[request.preset]
        if request == Request(size, stars, request.seed, request.index, request.preset):
            return plan
    level = request.level or (plan.level if request.preset else None)
    rules = codes.LEVEL_1 if level == 1 else codes.LEVEL_2
    return Plan(
        shape=_shape(request),
        strategy="logic" if request.strategy == "auto" else request.strategy,
        solving=replace(_SOLVING, rules=rules),
        polishing=replace(_POLISHING, rules=rules),
        proposals=_proposals(size),
        polish=10 * size**2,
        attempts=200,
        level=level,
        hardening=_hardening(size, stars, level) if level and level > 1 else None,
    )


def _proposals(size: int) -> int:
    return 4 * size**4


def _hardening(size: int, stars: int, level: int) -> Hardening:
    ladder = (
        (codes.LEVEL_1, None),
        (codes.LEVEL_2, None),
        (codes.LEVEL_3, None),
        (codes.LEVEL_3, what_if_rounds(stars)),
    )
    return Hardening(
        easier=ladder[: level - 1],
        allowed=ladder[level - 1] if level < 5 else None,
        stuck_cells=size**2 // 8,
        moves=3000,
        temperature=2,
        tension=150,
    )


def _shape(request: Request) -> Shape:
    """The limits that nearly all published puzzles keep. Tiny regions make dull puzzles."""
    size, stars = request.size, request.stars
    loose = size > 12 and size >= 6 * stars
    largest = (4 if loose else 3) * size
    spread = 95 if loose else 60 if stars == 1 else 31 if 17 <= size < 5 * stars else 50
    if (request.max_region or 0) > largest:
        spread = 100 * size
    return Shape(
        smallest=request.min_region or 2 * stars,
        largest=min(request.max_region or largest, size**2),
        spread=spread,
        symmetry=_SYMMETRIES[request.symmetry],
        tension=100,
    )
