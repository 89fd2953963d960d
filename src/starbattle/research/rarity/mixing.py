"""Whether the walk has forgotten where it started, and how long that takes."""

import math
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.compiled.struct import Array
from starbattle.errors import BudgetError
from starbattle.research.rarity.space import STARTS, Space
from starbattle.research.rarity.walker import Walker
from starbattle.support.limits import Deadline

_STOPS = 256
_HIGHEST_R_HAT, _LEAST_ESS = 1.05, 100
_MOST_STEPS, _MOST_SWEEPS = 2**29, 2**20
"""A chain's longest round, which takes most of a minute on a large board."""


@dataclass(frozen=True)
class Mixing:
    """How well the walk mixed, in four chains that started far apart.

    Each figure is the worst over five measures of a layout: the sizes of the largest region and of
    the top left one, the number of smallest regions, and the walls in each direction.
    """

    r_hat: float
    """Gelman and Rubin's split R-hat: 1 if the chains agree, and here never above 1.05."""
    ess: float
    """The effective sample size of the chains' last round; here never below 100."""
    autocorrelation_time: int
    """The steps of that round, divided by `ess`: how many it takes to get an independent layout."""

    def __str__(self) -> str:
        return (
            f"R-hat {self.r_hat:.3f}, effective sample size {self.ess:.0f}, "
            f"autocorrelation time {self.autocorrelation_time:,} steps"
        )


def mixing_of(space: Space, chance: Chance, deadline: Deadline) -> Mixing:
    """Walk in rounds, each twice as long as the last, until the chains agree."""
    chains = [Walker(space, chance, deadline, start) for start in range(STARTS)]
    stride = space.area // 4
    while stride * _STOPS <= min(_MOST_STEPS, _MOST_SWEEPS * space.area):
        measures = [_measures(space, chain.roam(_STOPS, stride).layouts) for chain in chains]
        r_hats, sizes = zip(*map(diagnose, np.stack(measures, 1)), strict=True)
        r_hat, ess = max(r_hats), min(sizes)
        if r_hat <= _HIGHEST_R_HAT and ess >= _LEAST_ESS:
            return Mixing(r_hat, ess, math.ceil(STARTS * _STOPS * stride / ess))
        stride *= 2
    raise BudgetError(
        f"the walk cannot move freely among these layouts: after {stride * _STOPS:,} steps, chains "
        f"from different starts still disagree (R-hat {r_hat:.2f}); give a lower min_region"
    )


def _measures(space: Space, layouts: Array) -> Array:
    sizes = np.array([np.bincount(layout) for layout in layouts])
    grids = layouts.reshape(-1, *space.geometry.shape)
    walls = (np.count_nonzero(np.diff(grids, axis=axis), (1, 2)) for axis in (1, 2))
    first = sizes[np.arange(len(sizes)), layouts[:, 0]]
    return np.array([sizes.max(1), first, (sizes == space.min_region).sum(1), *walls], np.int64)


def diagnose(chains: Array) -> tuple[float, float]:
    """The split R-hat and the effective sample size of some rows of whole numbers.

    These are as in Gelman and others, *Bayesian Data Analysis*, third edition, 11.4 and 11.5. The
    sums are of integers, so that every machine gets the same result.
    """
    halves = chains.reshape(2 * len(chains), -1)
    count, length = halves.shape
    sums = halves.sum(1).tolist()
    squared_sums = sum(total * total for total in sums)
    within = (length * int((halves * halves).sum()) - squared_sums) / (halves.size * (length - 1))
    between = (count * squared_sums - sum(sums) ** 2) / (halves.size * length * (count - 1))
    if not within:
        return (math.inf, 1.0) if between else (1.0, float(halves.size))
    variance = within * (length - 1) / length + between

    def correlation(lag: int) -> float:
        changes = halves[:, lag:] - halves[:, : length - lag]
        return 1 - int((changes * changes).sum()) / changes.size / (2 * variance)

    pairs = (correlation(lag) + correlation(lag + 1) for lag in range(0, length - 1, 2))
    positive = list(takewhile(lambda pair: pair > 0, pairs))
    time = 2 * math.fsum(positive) - 1
    return math.sqrt(variance / within), halves.size / max(time, 1)
