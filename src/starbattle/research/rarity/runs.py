"""The independent runs that an estimate is made of, and the pilot that plans them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.errors import ImpossibleError
from starbattle.generation.options import Seed
from starbattle.research.rarity.mixing import Mixing, mixing_of
from starbattle.research.rarity.space import Space
from starbattle.research.rarity.splitting import Ladder, descend, ladder_for
from starbattle.research.rarity.walker import WARM_UP, warmed_up
from starbattle.rules import CLASSIC
from starbattle.solvers.counter import SolutionCounter
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline

_ENOUGH = 32
"""A share is common enough for plain sampling if the pilot meets this many such layouts. At the
most draws that is one in 4,000, where the two methods cost about the same."""
_RARELY_SOLVABLE = 200
"""Splitting gives the solvable share for little more work. It is used below one in this many: above
that, layouts have too many solutions to count."""
_BATCH, _MOST_DRAWS, _MOST_STEPS = 256, 2**17, 2**25


class Tally(NamedTuple):
    """Some uniform layouts, and how many of them were solvable and unique.

    They are a sweep apart: as many steps as the board has cells. Whether a layout is unique changes
    about that soon, though its shape takes longer.
    """

    draws: int = 0
    solvable: int = 0
    unique: int = 0


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))


class Plan(NamedTuple):
    """What the pilot found out, which says how every run is made."""

    mixing: Mixing
    pilot: Tally
    ladder: Ladder | None
    """The levels for splitting; None if plain sampling is to do it all."""

    def splits(self, share: str) -> bool:
        """Whether a share, `solvable` or `unique`, is measured by splitting."""
        is_rare = share == "unique" or self.pilot.solvable * _RARELY_SOLVABLE < self.pilot.draws
        return self.ladder is not None and is_rare

    def draws(self, space: Space) -> int:
        """How many layouts a run draws plainly: enough for the rarest share that needs them."""
        if self.splits("solvable"):
            return 0
        rarest = self.pilot.solvable if self.splits("unique") else self.pilot.unique
        warm_up = WARM_UP * self.mixing.autocorrelation_time // space.area
        return max(self.pilot.draws * _ENOUGH // max(rarest, _ENOUGH), warm_up)


class Run(NamedTuple):
    """One run's estimates of the two shares, and what they came from."""

    solvable: float
    unique: float
    tally: Tally
    bounds: list[float]
    """Those of the run's `Descent`, if it made one."""


def plan_for(space: Space, seed: Seed, deadline: Deadline) -> Plan:
    *_, plan = draft_plans(space, seed, deadline)
    return plan


def draft_plans(space: Space, seed: Seed, deadline: Deadline) -> Iterator[Plan]:
    """Run the pilot, and yield what it knows as it goes. The last plan is the one to follow."""
    if space.rules != CLASSIC and Oracle(space.regionless(), deadline).find({}) is None:
        raise ImpossibleError(
            "no placement of stars obeys these rules, so no layout has a solution"
        )
    chance, pilot = Chance(seed, "pilot"), Tally()
    mixing = mixing_of(space, chance, deadline)
    correlation_time = mixing.autocorrelation_time
    most = min(_MOST_DRAWS, _MOST_STEPS // space.area)
    for batch in _tallies(space, correlation_time, most, chance, deadline):
        pilot = total([pilot, batch])
        yield Plan(mixing, pilot, None)
        if pilot.unique >= _ENOUGH:
            return
    # With a list of counts, what a region takes changes as the regions change places.
    ladder = ladder_for(space, correlation_time, chance, deadline) if space.quota else None
    # Under some rules, trades are not the likely rivals, and plain sampling does better.
    if ladder and (
        not pilot.unique or descend(space, correlation_time, ladder, chance, deadline).unique
    ):
        yield Plan(mixing, pilot, ladder)


def _tallies(
    space: Space, correlation_time: int, draws: int, chance: Chance, deadline: Deadline
) -> Iterable[Tally]:
    walker = warmed_up(space, correlation_time, chance, deadline)
    counter = SolutionCounter(space.example(), deadline)
    for done in range(0, draws, _BATCH):
        trail = walker.roam(min(_BATCH, draws - done), space.area)
        counts = counter.solutions(trail.layouts, 2)
        yield Tally(len(counts), int(np.sum(counts > 0)), int(np.sum(counts == 1)))


def run(space: Space, plan: Plan, seed: Seed, number: int, deadline: Deadline) -> Run:
    chance, correlation_time = Chance(seed, "run", number), plan.mixing.autocorrelation_time
    tally = total(_tallies(space, correlation_time, plan.draws(space), chance, deadline))
    if plan.ladder is None:
        return Run(tally.solvable / tally.draws, tally.unique / tally.draws, tally, [])
    descent = descend(
        space, correlation_time, plan.ladder, chance, deadline, plan.splits("solvable")
    )
    solvable = tally.solvable / tally.draws if tally.draws else descent.solvable
    return Run(solvable, descent.unique, tally, descent.bounds)
