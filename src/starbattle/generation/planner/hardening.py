"""How to make a board as hard as its goal asks."""

from dataclasses import replace

from starbattle.explaining.covers.words import FORMS
from starbattle.explaining.path import Techniques
from starbattle.explaining.techniques import DIRECT, RATER
from starbattle.generation.goals.level import Level
from starbattle.generation.goals.needed import Needed, added_rules
from starbattle.generation.goals.rated import Rated
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.planner.goals import needs_covers, needs_level_5
from starbattle.generation.planner.reshaping import annealing, is_blocked_by_logic, is_eased
from starbattle.generation.request import Request
from starbattle.generation.stages.blocks import reblock
from starbattle.generation.stages.climb import Climb, Move, Nudge, Shake
from starbattle.generation.stages.ease import Ease
from starbattle.generation.stages.roam import Roam
from starbattle.generation.stages.spoil import Spoil
from starbattle.propagation.propagators import propagator_set

_USUAL_EFFORT = 7
"""What a large board is made for, if only a level or a technique is asked for."""
_COVERED = 600
"""With many more open cells, no cover is looked for."""
_LEVEL_3 = [each.name for each in DIRECT if each.level == 3]


def easing(request: Request, goal: Level | Rated) -> Ease | None:
    """The stage that leaves a board as hard as the goal allows; None if annealing will do."""
    techniques = goal.allowed
    if not (is_eased(request) and techniques and techniques.level > 2):
        return None
    solving = annealing(request, techniques.quick & ~propagator_set("counting")).solving
    solving = solving._replace(shape_costs=solving.shape_costs._replace(starred_end=1500), swaps=0)
    least, most = request.effort or (_USUAL_EFFORT + 5 * needs_level_5(request), None)
    most_open = request.cells
    if request.is_taught and not request.effort:  # Among many open cells, hard steps take long.
        most_open = max(request.cells // 4, 2 * _COVERED)
    if needs_covers(request):
        most_open = min(request.cells // 2, _COVERED)
    return Ease(solving, techniques, least + 1.5 if most is None else most, most_open)


def climbing(
    request: Request, goal: Level | Rated, needs_rules: bool, ease: Ease | None = None
) -> list[Climb]:
    """The climb towards a goal; none if every reshaped board meets it.

    With `needs_rules`, a variant must also need each of its rules and boards.
    """
    nudge, most_drop, patience = (
        _rated_climb(request, goal) if isinstance(goal, Rated) else _level_climb(request, goal)
    )
    moves: list[Move] = [*_spoiling(request, goal), *_roaming(request, goal, nudge), nudge]
    if request.regionless:
        moves = [] if is_blocked_by_logic(request) else [reblock]
    elif ease:
        moves, patience = [Shake(replace(nudge, changes=request.cells // 100), ease)], 8
    # Where there are regions, a decoy has made sure that the constraints are needed.
    rules = request.all_rules if request.regionless else request.rules
    is_easiest = isinstance(goal, Level) and goal.level == 1
    if needs_rules and (request.twins or (rules and (rules.twins or added_rules(rules)))):
        return [Climb(Needed(goal), moves, most_drop=8, patience=80 if is_easiest else 400)]
    return [] if is_easiest else [Climb(goal, moves, most_drop, patience)]


def _roaming(request: Request, goal: Level | Rated, nudge: Nudge) -> list[Move]:
    is_usual = not (request.is_large or request.is_variant or request.constraints)
    if not (is_usual and isinstance(goal, Level) and goal.level in (2, 3)):
        return []
    easier, allowed = (
        propagator_set(*(each.name for each in DIRECT if each.level <= level))
        for level in (goal.level - 1, goal.level)
    )
    return [Roam(nudge.shape_costs, easier, allowed, max(1, goal.stuck_cells))]


def _spoiling(request: Request, goal: Level | Rated) -> list[Spoil]:
    """The move that takes a large board most of the way to its goal, unless that is near."""
    techniques, least = goal.allowed, (request.effort or (_USUAL_EFFORT,))[0]
    if not (request.is_large and techniques and techniques.level > 2 and least > 4):
        return []
    if request.constraints:  # It would not see past the decoy.
        return []
    costs = ShapeCosts(border=200, unevenness=100, starred_end=600)
    quick = techniques.quick & ~propagator_set("counting")
    # An effort of one more takes twice as many hard places.
    step = max(16, request.cells // max(8, 2 ** (int(least) - 4)))
    spoil = Spoil(costs, quick, Techniques(DIRECT), techniques[-1], step, request.cells)
    if needs_covers(request):  # A cover can do the work of most short what-ifs.
        (what_if,) = RATER.techniques(request.stars).only("what-if")
        return [replace(spoil, technique=what_if, step=40, most_open=_COVERED)]
    if needs_level_5(request):
        return [replace(spoil, step=step // 2, least_rounds=3)]
    if techniques.level == 3:
        wanted = request.technique if request.technique in _LEVEL_3 else _LEVEL_3[0]
        at = [each.name for each in DIRECT].index(wanted)
        return [replace(spoil, easier=Techniques(DIRECT[:at]), technique=DIRECT[at])]
    return [spoil]


def _level_climb(request: Request, goal: Level) -> tuple[Nudge, int, int]:
    """The nudge, the most drop and the patience. Even regions make hard puzzles, and small ones
    make easy puzzles."""
    below = max(1, goal.level - 1)
    costs = ShapeCosts(border=50, unevenness=300 if request.is_variant else 300 * below)
    return Nudge(costs), 4 * below, 100 + request.cells


def _rated_climb(request: Request, goal: Rated) -> tuple[Nudge, int, int]:
    size = request.side
    is_easy = goal.techniques.level < 3 or (request.effort or (2,))[0] < 2
    costs = ShapeCosts(
        border=0 if request.style == "winding" else 100 + 10 * size,
        unevenness=0 if is_easy or request.technique in FORMS else 600,
    )
    most_drop = 4 if request.effort and size > 14 else 8
    if request.is_deep or request.is_large:
        nudge = Nudge(costs._replace(starred_end=600), changes=max(1, size // 21))
        return nudge, most_drop, 120 if size <= 48 else 250
    is_lesson = request.technique and not request.effort
    return Nudge(costs), most_drop, 15 * size if is_lesson else min(600, 80_000 // request.cells)
