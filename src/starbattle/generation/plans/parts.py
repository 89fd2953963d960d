"""The shape of a plan: everything, besides the seed, that decides which puzzle comes out."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from starbattle.generation.energy import Annealing
from starbattle.generation.goals import Goal
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.schedule.state import Costs
from starbattle.generation.template import Template
from starbattle.logic.path import Techniques
from starbattle.solvers.question import Constraints


@dataclass(frozen=True)
class Limits:
    """What every layout on the way must keep."""

    smallest: int
    largest: int
    spread: int
    """The most that region sizes may deviate from their mean, in per cent (root mean square)."""
    symmetry: int
    compactness: tuple[int | None, int | None] = None, None
    """The least and the most, from 0 if all regions are trees to 100 if all are equal squares."""
    template: Template | None = None
    constraints: Constraints | None = None
    regionless: bool = False


class Placing(NamedTuple):
    propagators: int
    branches: int
    restarts: int
    """A large search that goes wrong early stays wrong for long, so it starts again."""
    turns: bool = False
    """Whether to start from a random corner. From a fixed one, the stars lean towards it."""


class Growth(NamedTuple):
    sowings: int
    slowest: int
    """The least speed, in 256ths, at which a region floods the board."""
    flood_steps: int
    walk_steps: int
    """For each cell."""
    pressures: tuple[int, ...]
    """One for each walk. Where stars are far apart, a border seldom reaches them by chance."""
    shape_costs: ShapeCosts


class Rivals(NamedTuple):
    most: int
    """How many may be ended before the attempt is given up."""
    propagators: int
    shape_costs: ShapeCosts
    tries: int
    spared_moves: int
    remembered: int


class Scheduling(NamedTuple):
    costs: Costs
    passes: int
    hottest: int
    coldest: int
    cooling: int
    """Each pass takes one part in so many off the temperature."""
    aiming_below: int
    aimed: int
    """Below that temperature, each pass aims so many moves at each trouble."""


class Recutting(NamedTuple):
    cuts: int
    few: tuple[int, int]
    """Two regions are merged; three, and then four, once there are no more solutions than these."""
    most_listed: int
    sample: int
    """A sample that leaves fewer solutions than this is widened."""
    steps: int
    temperature: int
    shape_costs: ShapeCosts
    most_rise: int
    """How much energy a cut may add. Each doubling of the solutions is 256."""


@dataclass(frozen=True)
class Climbing:
    goal: Goal
    moves: int
    most_drop: int
    """How much height a move may give up."""
    shape_costs: ShapeCosts
    tries: int
    work: float = math.inf
    """The work after which the attempt is given up: what-ifs on a large board are slow."""
    patience: float = math.inf
    """It is also given up after so many moves that reach no new height."""


@dataclass(frozen=True)
class Plan:
    attempts: int
    limits: Limits
    bends: tuple[int, int, int, int]
    """See `Layout.bends`."""
    placing: Placing
    growth: Growth
    strategy: str
    rivals: Rivals
    solving: Annealing
    passes: int
    proposals: int
    """Annealing is given up after so many passes of so many proposed moves."""
    endgame: int
    """A pass that makes no progress, with at most this many cells open, is followed by a rival."""
    polishing: Annealing
    polish: int
    """How many moves are proposed afterwards, to shorten borders and even out sizes."""
    allowed: Techniques | None
    """What must solve the puzzle. None allows search."""
    climbing: Climbing | None
    recutting: Recutting | None = None
    """If there is one, it takes the place of the strategy."""
    scheduling: Scheduling | None = None
    """If there is one, it comes before annealing on logic, which is then left only to polish."""
    relay: tuple[int, ...] = ()
    """If rivals need a head start: how many cells logic leaves open for them, time after time."""
    keys: tuple[str, ...] = ()
    """What is mixed into the seed."""
    fallback: "Plan | None" = None
    """What to try once the attempts are used up."""
