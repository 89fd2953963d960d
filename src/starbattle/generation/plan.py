"""Choosing the numbers that steer the generator.

Weights are in 256ths of an open cell. They come from timing many seeds on dense, loose and
one-star boards, and the optimum is broad. Any change here raises `Request.generator`.
"""

import math
from dataclasses import replace

from starbattle.generation.presets import PRESET_PLANS
from starbattle.generation.request import Request
from starbattle.generation.settings import Annealing, Hardening, Plan, Reasoning, Shape
from starbattle.kernels import codes
from starbattle.logic.levels import what_if_rounds
from starbattle.vocabulary import is_dense

_SYMMETRIES = {None: codes.ASYMMETRIC, "half-turn": codes.HALF_TURN, "diagonal": codes.DIAGONAL}
_PRESET_LEVELS = {"medium": 3, "hard": 4}

_SOLVING = Annealing(
    rules=codes.LEVEL_2,
    temperature=1900,
    per_cell=256,
    region_slope=1300,
    line_slope=250,
    tension=600,
    evenness=150,
    focus=140,
    corridor=2,
    swaps=2,
    thrift=30,
)
_COLD_SOLVING = replace(_SOLVING, temperature=600)
_POLISHING = replace(_SOLVING, temperature=400, per_cell=2**20, evenness=200, corridor=1, thrift=8)


def plan_for(request: Request) -> Plan:
    size, stars, preset = request.size, request.stars, request.preset
    if preset and request == Request(size, stars, request.seed, request.index, preset):
        return PRESET_PLANS[preset]
    level = request.level or _PRESET_LEVELS.get(preset or "")
    levels: tuple[Reasoning, ...] = (
        (codes.LEVEL_1, None),
        (codes.LEVEL_2, None),
        (codes.LEVEL_3, None),
        (codes.LEVEL_3, what_if_rounds(stars)),
    )
    hardest = level or (2 if preset else 5)
    rules = codes.LEVEL_1 if level == 1 else codes.LEVEL_2
    shape = _shape(request)
    # Where no region may be small, a deduction is rare, and the usual heat would melt it away.
    is_even = 4 * shape.smallest > 3 * size
    attempts = max(8, 8000 // size**2)
    return Plan(
        attempts=max(4, min(attempts // 4, 30)) if level and level > 1 else attempts,
        shape=shape,
        strategy="logic" if request.strategy == "auto" else request.strategy,
        rivals=max(4 * size, size**2 // 3),
        solving=replace(_COLD_SOLVING if is_even else _SOLVING, rules=rules),
        spells=min(size**2 // 4, 4 * size),
        proposals=50 * size**2,
        endgame=size // 4,
        polishing=replace(_POLISHING, rules=rules),
        polish=10 * size**2,
        allowed=levels[hardest - 1] if hardest < 5 else None,
        hardening=_hardening(size, levels[: level - 1]) if level and level > 1 else None,
    )


def _hardening(size: int, easier: tuple[Reasoning, ...]) -> Hardening:
    return Hardening(
        easier=easier,
        stuck_cells=size**2 // 8,
        moves=3000,
        leeway=3 * len(easier),
        tension=50,
        evenness=300 * len(easier),
        work=1_500_000_000 if len(easier) == 4 else math.inf,
    )


def _shape(request: Request) -> Shape:
    """The limits that nearly all published puzzles keep. Tiny regions make dull puzzles."""
    size, stars = request.size, request.stars
    loose = size > 12 and size >= 6 * stars
    largest = (4 if loose else 3) * size
    spread = (
        95 if loose else 65 if stars == 1 else 33 if size >= 17 and is_dense(size, stars) else 52
    )
    if (request.max_region or 0) > largest:
        spread = 100 * size
    return Shape(
        smallest=request.min_region or 2 * stars,
        largest=min(request.max_region or largest, size**2),
        spread=spread,
        symmetry=_SYMMETRIES[request.symmetry],
        tension=100,
    )
