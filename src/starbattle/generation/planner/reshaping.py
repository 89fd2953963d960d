"""How to make a grown board unique. The numbers come from timing many seeds of each kind."""

from dataclasses import replace
from typing import Literal

from starbattle.explaining.path import Techniques
from starbattle.explaining.techniques import DIRECT, RATER
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.request import Request
from starbattle.generation.stages import Stage
from starbattle.generation.stages.anneal import Anneal, Annealing, Polish, Relay
from starbattle.generation.stages.blocks import BlockForLogic, Unblock
from starbattle.generation.stages.ease import Ease
from starbattle.generation.stages.recut import Recut
from starbattle.generation.stages.rivals import EndRivals
from starbattle.generation.stages.schedule.cooling import Schedule
from starbattle.generation.stages.schedule.state import Costs
from starbattle.generation.stages.under_rule import AnnealUnderRule
from starbattle.propagation.propagators import QUICK, propagator_set
from starbattle.vocabulary import WORD, is_dense

Method = Literal["anneal", "schedule", "rivals", "relay", "recut", "unblock"]


def method_of(request: Request) -> Method:
    size, stars = request.side, request.stars
    if request.regionless:
        return "unblock"
    is_plain = not (request.symmetry or request.is_variant or request.constraints)
    if request.is_even and is_plain and not request.is_large:
        return "recut"
    if request.strategy in ("cpsat", "backtrack"):
        return "rivals" if size <= (33 if is_dense(size, stars) else 14) else "relay"
    # With this much room, annealing on logic stalls in the last regions.
    is_roomy = request.is_large and size >= 4 * stars + 2
    is_free = not request.options & {"template", "rules", "twins", "constraints"}
    is_free &= request.symmetry != "diagonal"
    return "schedule" if is_roomy and is_free else "anneal"


def looks_published(request: Request) -> bool:
    """Whether regions are compact and even by default. With more room, such ones are not unique."""
    is_tight = request.room is not None and request.room <= 2 and request.side >= 17
    is_free = not request.options & {"template", "style", "min_region", "max_region"}
    return is_tight and is_free and method_of(request) in ("anneal", "schedule")


def is_eased(request: Request) -> bool:
    """Whether grown regions are nearly unique, so that hard puzzles are best made by `Ease`."""
    is_tight = request.room is not None and request.room <= 1
    return is_tight and request.is_large and method_of(request) == "anneal"


def suits_rivals(request: Request) -> bool:
    """Whether ending the rivals one by one is quick."""
    return request.side <= (25 if is_dense(request.side, request.stars) else 14)


def reshaping(
    request: Request, method: Method, allowed: Techniques | None, ease: Ease | None = None
) -> list[Stage]:
    """The stages that leave a board which the `allowed` techniques solve. None allows search."""
    propagators = allowed.quick if allowed else QUICK
    if request.is_large and request.allow is not None and not (request.level or request.effort):
        # An explanation would not keep to some techniques of a level through hundreds of steps.
        propagators = Techniques(DIRECT).up_to(1).quick
    if method == "schedule" or request.side > WORD:
        # CP-SAT is slow to confirm counts across many regions, and there they seldom help.
        propagators &= ~propagator_set("counting")
    if method == "schedule" and request.side > max(WORD, 16 * request.stars):
        # With so few stars, squeezes take half of the time and hardly ever help.
        propagators &= ~propagator_set("squeeze")
    anneal = annealing(request, propagators)
    simplify: list[Stage] = [replace(anneal, unless_solved_by=allowed)] if allowed else []
    if request.constraints and method == "anneal":
        easy = RATER.techniques(request.stars, request.constraints).up_to(2)
        return [ease or AnnealUnderRule(anneal, allowed or easy)]
    if request.constraints and allowed:
        simplify = [AnnealUnderRule(replace(anneal, polish=None), allowed)]
    match method:
        case "anneal":
            return [ease or anneal]
        case "schedule":
            return [_schedule(request, propagators), anneal]
        case "rivals":
            return [ending_rivals(request), *simplify]
        case "relay":
            few = replace(ending_rivals(request), most=100, unevenness=-300)
            return [Relay(anneal.solving, few), *simplify]
        case "recut":
            return [Recut(), *simplify]
        case "unblock":
            by_logic = [BlockForLogic(propagators)] if request.side > 20 else []
            exactly = [] if is_blocked_by_logic(request) else [Unblock(request.strategy)]
            return [*by_logic, *exactly]


def is_blocked_by_logic(request: Request) -> bool:
    """Whether a board without regions is too large to prove that each blocked cell is needed."""
    is_easy = request.level in (1, 2) or not (request.is_rated or request.strategy != "auto")
    return request.side > 36 and is_easy and not request.constraints


def ending_rivals(request: Request) -> EndRivals:
    most = max(4 * request.side, request.cells // 3) * (1 + (request.twins or 0))
    return EndRivals("cpsat" if request.constraints else request.strategy, most)


def annealing(request: Request, propagators: int = QUICK) -> Anneal:
    # With few stars or more rules, tiny regions are the cheap way to uniqueness, and they are dull.
    has_few = request.quota <= 2 or request.is_variant
    avoids_tiny = has_few and not (request.min_region or request.preset or request.is_large)
    is_winding = request.style == "winding"
    solving = Annealing(
        propagators,
        # Where no region may be small, a deduction is rare, and more heat would melt it away.
        temperature=600 if 4 * (request.min_region or 0) > 3 * request.side else 1900,
        shape_costs=ShapeCosts(
            border=0 if is_winding else 600,
            unevenness=150,
            cramped=2000 if avoids_tiny and not is_winding else 0,
        ),
        swaps=4 if request.is_variant else 2,
    )
    if is_winding:
        return Anneal(solving)
    if request.is_large or request.is_deep or looks_published(request):
        return Anneal(solving, _hiding_stars(request, solving))
    return Anneal(solving, _smoothing(request, solving, avoids_tiny))


def _smoothing(request: Request, solving: Annealing, avoids_tiny: bool) -> Polish:
    """A climb towards an effort or a technique roughens the regions, so it gets smoother ones."""
    is_round = request.style == "round"
    annealing = solving.polishing(
        ShapeCosts(600, unevenness=200, cramped=12_000 if avoids_tiny else 0),
        temperature=250 if is_round else 400,
    )._replace(corridor=1, most_rechecked=8)
    per_cell = (200 if is_round else 10) * (2 if avoids_tiny else 1)
    if request.is_rated:
        per_cell = max(per_cell, 5 * request.side)
    return Polish(annealing, per_cell * request.cells)


def _hiding_stars(request: Request, solving: Annealing) -> Polish:
    """Smooth the regions, and move stars out of dead ends until the tell is low enough.

    The fewer the stars, the more one starred dead end adds to the tell, so the more it costs.
    """
    size = request.side
    starred_end, rounds, most_tell = 1500 * size // request.stars, (1, 30), 170
    if request.room is not None and request.room < 2:
        starred_end, rounds, most_tell = 2000, (2, 6), 100
    elif request.is_deep:
        starred_end, rounds, most_tell = 100, (size, size), 140
    elif request.room == 2 or request.style:
        starred_end, rounds, most_tell = 2000, (10, 10), 130
    elif size > 64:
        rounds, most_tell = (8, 28) if size <= 128 else (4, 10), 180
    costs = ShapeCosts(600, unevenness=200, starred_end=starred_end)
    # With much room, stars must stay in dead ends, and more heat leaves empty ones among them.
    annealing = solving.polishing(
        costs, 400 if size > 6 * request.stars and not request.style else 250
    )
    return Polish(annealing, 10 * request.cells, rounds, most_tell)


def _schedule(request: Request, propagators: int) -> Schedule:
    size, room = request.side, request.room or 0
    border = (220 if room == 2 else 110) if size <= 64 or room <= 4 else 30
    border = {None: border, "round": border + 100, "winding": 0}[request.style]
    # Past 64, moves away from the violations would make new ones as fast as the old ones go.
    schedule = Schedule(propagators, Costs(border), cold_moves=int(size <= 64))
    if size <= 128:
        return schedule
    schedule = replace(schedule, check_every=12)  # Propagation takes far longer than a pass.
    if request.stars > 3:
        return replace(schedule, passes=6000 if is_dense(size, request.stars) else 20_000)
    # The last regions are wide. With one star, they yield soon or never.
    costs = schedule.costs._replace(reach=9, most_surcharge=26_000)
    passes, reorderings = (1000, 60) if request.stars == 1 else (10_000, 20)
    return replace(schedule, costs=costs, passes=passes, reorderings=reorderings)
