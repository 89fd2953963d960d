"""Multilevel splitting: reaching unique layouts that are too rare to meet by chance.

A walker is a uniform layout and a uniform placement. A population of them is led through ever
smaller sets, called levels: first the surplus of stars is brought down to 0, and then the near
rivals are. The share that passes from each level to the next is measured, and the product of those
shares is an unbiased estimate of the last level's size.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.compiled.struct import Array
from starbattle.research.rarity.placements import resampled, weighted_placements
from starbattle.research.rarity.space import Space
from starbattle.research.rarity.walker import ANY, Limits, warmed_up
from starbattle.solvers.counter import SolutionCounter
from starbattle.support.limits import Deadline

_PILOT_WALKERS, _WALKERS_A_LEVEL, _MOST_WALKERS = 128, 16, 512
"""Every level adds to a run's variance, and every walker takes from it."""
_STOPS, _TIMES_A_LEVEL = 32, 2
"""At each level a walker makes this many stops, in this many autocorrelation times."""
_CLOSE_STOPS, _RARE_SURPLUS = 512, 4
"""A lower surplus is reached seldom, and left within a few steps, so the stops are closer there."""
_SOLVED_STOPS, _COUNTED_STOPS = 8, 2
"""Search is slow, so it looks for a second solution at fewer stops, and counts at fewer still."""
_LEVELS_A_LOOK = 4
"""The last level gets one more round of stops for so many levels of near rivals."""
_PASSING = 0.1
"""The share of walkers that a level should let through."""
_PLACEMENTS, _TRIALS, _ALIKE = (2**9, 2**11, 2**13, 2**15), 6, 0.98
_ALWAYS_COUNTED, _ROULETTE = 16, 2**20


class Ladder(NamedTuple):
    """The levels, and what it takes to fill the first."""

    placements: int
    """How many placements are drawn to choose the walkers' from."""
    limits: Sequence[int]
    """The highest surplus at each level, down to 0; and then the most near rivals, down to 0."""


class Descent(NamedTuple):
    """What a population found on its way down. Each figure is an unbiased estimate."""

    solvable: float
    unique: float
    bounds: list[float]
    """For each level, how many of its walkers there are for each layout. That is more than
    `unique`, and until the surplus is 0 it is more than `solvable`."""
    layout: Array | None
    """One of the unique layouts that were reached, drawn at random."""


class _Stops(NamedTuple):
    layouts: Array
    scores: Array
    placements: Array
    """The number of the placement that each stop had."""
    made: int
    """How many stops there were, with those that are not listed."""


class _Population:
    def __init__(
        self,
        space: Space,
        correlation_time: int,
        placements: tuple[Array, Array],
        walkers: int,
        chance: Chance,
        deadline: Deadline,
    ) -> None:
        self._correlation_time, self._chance = correlation_time, chance
        self._stars, weights = placements
        self._walker = warmed_up(space, correlation_time, chance, deadline)
        self._layouts = self._walker.roam(walkers, correlation_time).layouts
        self._planted = resampled(weights, walkers, chance)
        self.limits = Limits()
        self.mass = math.fsum(weights) / len(weights)
        """The estimate of how many walkers the present level has, for each layout."""

    def roam(self, stops: int = _STOPS, times: int = _TIMES_A_LEVEL, limit: int = ANY) -> _Stops:
        """Let each walker roam within the present level, and list the stops within a `limit`."""
        kept, last, stride = [], None, times * self._correlation_time // stops + 1
        for layout, planted in zip(self._layouts, self._planted.tolist(), strict=True):
            self._walker.jump(layout)
            if planted != last:
                self._walker.plant(self._stars[planted], lists_trades=not self.limits.surplus)
                last = planted
            layouts, scores = self._walker.roam(stops, stride, self.limits)
            passed = np.flatnonzero(scores <= limit)
            kept.append((layouts[passed], scores[passed], np.full(len(passed), planted)))
        layouts, scores, placements = map(np.concatenate, zip(*kept, strict=True))
        return _Stops(layouts, scores, placements, stops * len(self._layouts))

    def narrow(self, stops: _Stops, limit: int) -> None:
        """Go on to the next level, from the stops at which the score was at most `limit`."""
        passed = stops.scores <= limit
        self.mass *= int(passed.sum()) / stops.made
        if self.mass:
            chosen = resampled(passed, len(self._layouts), self._chance)
            self._layouts, self._planted = stops.layouts[chosen], stops.placements[chosen]
        self.limits = Limits(limit) if self.limits.surplus else Limits(0, limit)
        if self.mass and self.limits == Limits(0):
            self._part()

    def _part(self) -> None:
        """Let the stars of each walker move, so that the copies of one come to differ.

        By now few placements are left, and some are far likelier to be unique than others.
        """
        stars = self._stars[self._planted]
        for layout, is_star in zip(self._layouts, stars, strict=True):
            self._walker.jump(layout)
            self._walker.plant(is_star, lists_trades=False)
            steps = _TIMES_A_LEVEL * self._correlation_time
            layout[:] = self._walker.roam(1, steps, Limits(0, swaps=True)).layouts[0]
            is_star[:] = self._walker.is_star
        self._stars, planted = np.unique(stars, return_inverse=True, axis=0)
        order = planted.argsort(kind="stable")
        self._layouts, self._planted = self._layouts[order], planted[order]


def _enough_placements(space: Space, chance: Chance, deadline: Deadline) -> int:
    """How many placements must be drawn, for their weights to add up to much the same each time."""
    for draws in _PLACEMENTS[:-1]:
        trials = (weighted_placements(space, draws, chance, deadline) for _ in range(_TRIALS))
        if effective_size([math.fsum(weights) for _, weights in trials]) > _ALIKE * _TRIALS:
            return draws
    return _PLACEMENTS[-1]


def ladder_for(
    space: Space, correlation_time: int, chance: Chance, deadline: Deadline
) -> Ladder | None:
    """Choose the levels, in a trial whose figures are not used. None if no placement is found.

    Levels that were chosen along the way would bias a run's estimate.
    """
    draws = _enough_placements(space, chance, deadline)
    placements = weighted_placements(space, draws, chance, deadline)
    if not placements[1].any():
        return None
    population, limits = (
        _Population(space, correlation_time, placements, _PILOT_WALKERS, chance, deadline),
        [],
    )
    while population.mass and population.limits.rivals:
        trail, (surplus, rivals, _) = population.roam(), population.limits
        reached = int(np.sort(trail.scores)[int(_PASSING * len(trail.scores))])
        limits.append(min(reached, (surplus or rivals) - 1))
        population.narrow(trail, limits[-1])
    return Ladder(draws, limits + [0] * (2 - limits.count(0)))


def descend(
    space: Space,
    correlation_time: int,
    ladder: Ladder,
    chance: Chance,
    deadline: Deadline,
    measures_solvable: bool = False,
) -> Descent:
    placements = weighted_placements(space, ladder.placements, chance, deadline)
    walkers = min(_WALKERS_A_LEVEL * len(ladder.limits), _MOST_WALKERS)
    counter = SolutionCounter(space.example(), deadline)
    population = _Population(space, correlation_time, placements, walkers, chance, deadline)
    solvable, bounds = 0.0, []
    for limit in ladder.limits:
        if population.mass:
            if measures_solvable and population.limits == Limits(0, ANY):
                trail = population.roam()
                layouts = trail.layouts[:: _STOPS // _COUNTED_STOPS]
                solvable = population.mass * _mean_reciprocal(counter, layouts, chance)
            else:
                is_rare = population.limits.surplus and limit < _RARE_SURPLUS
                trail = population.roam(_CLOSE_STOPS if is_rare else _STOPS, limit=limit)
            population.narrow(trail, limit)
        bounds.append(population.mass)
    if not population.mass:
        return Descent(solvable, 0.0, bounds, None)
    # The more levels of near rivals there were, the more far ones are left, and the fewer pass.
    times = _TIMES_A_LEVEL * (1 + (len(ladder.limits) - ladder.limits.index(0)) // _LEVELS_A_LOOK)
    layouts = population.roam(_SOLVED_STOPS * times // _TIMES_A_LEVEL, times).layouts
    unique = layouts[counter.solutions(layouts, 2) == 1]
    layout = unique[chance.below(len(unique))] if len(unique) else None
    return Descent(solvable, population.mass * len(unique) / len(layouts), bounds, layout)


def _mean_reciprocal(counter: SolutionCounter, layouts: Array, chance: Chance) -> float:
    """Estimate the mean of one over the number of solutions.

    A layout is a walker once for each of its solutions, so this turns walkers into layouts. A long
    count is mostly given up, and counts for more when it is not: that is Russian roulette.
    """
    caps = _ALWAYS_COUNTED * _ROULETTE // (chance.numbers(len(layouts), _ROULETTE) + 1)
    counts = counter.solutions(layouts, caps + 1)
    return math.fsum(1 / counts[counts <= caps].clip(max=_ALWAYS_COUNTED)) / len(layouts)


def effective_size(weights: Sequence[float]) -> float:
    """Kish's effective sample size: how many equal weights these are worth."""
    largest = max(weights, default=0)
    scaled = [weight / largest for weight in weights if weight]
    total = math.fsum(scaled)
    return total * total / math.fsum(weight * weight for weight in scaled) if scaled else 0
