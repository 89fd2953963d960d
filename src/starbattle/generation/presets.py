"""The plans of the presets. FROZEN: a preset and a seed give the same puzzle in every release.

So these name their rules and numbers themselves, and share none with the plans that get tuned.
With no thrift, a result depends on what the rules can deduce and not on how they are run.
"""

from dataclasses import replace

from starbattle.generation.settings import Annealing, Hardening, Plan, Shape
from starbattle.kernels import codes

_FIRST = codes.rule_set(codes.FULL, codes.LINE_ROOM, codes.REGION_ROOM, codes.CONFINED)
_SECOND = _FIRST | codes.rule_set(codes.SQUEEZE, codes.MATCHING)
_THIRD = _SECOND | codes.rule_set(codes.CROWDING, codes.REMAINDER, codes.FINNED)

_SOLVING = Annealing(
    rules=_SECOND,
    temperature=1200,
    per_cell=256,
    region_slope=1300,
    line_slope=250,
    tension=600,
    evenness=0,
    focus=140,
    corridor=2,
    swaps=2,
    thrift=0,
)

_EASY = Plan(
    attempts=1000,
    shape=Shape(smallest=3, largest=12, spread=55, symmetry=codes.ASYMMETRIC, tension=100),
    strategy="logic",
    rivals=0,
    solving=_SOLVING,
    spells=1,
    proposals=5000,
    endgame=0,
    polishing=_SOLVING,
    polish=0,
    allowed=(_SECOND, None),
    hardening=None,
)

_HARDENING = Hardening(
    easier=((_FIRST, None), (_SECOND, None)),
    stuck_cells=16,
    moves=1000,
    leeway=6,
    tension=100,
    evenness=600,
)

_MEDIUM = replace(
    _EASY, shape=replace(_EASY.shape, largest=18), allowed=(_THIRD, None), hardening=_HARDENING
)

_HARD = replace(
    _EASY,
    shape=replace(_EASY.shape, smallest=5, largest=22, spread=48),
    allowed=(_THIRD, 1),
    hardening=replace(_HARDENING, easier=(*_HARDENING.easier, (_THIRD, None)), stuck_cells=25),
)

PRESET_PLANS = {"easy": _EASY, "medium": _MEDIUM, "hard": _HARD}
