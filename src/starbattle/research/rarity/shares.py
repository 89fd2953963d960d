"""From runs to a share and its interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from starbattle.research.intervals import student, wilson
from starbattle.research.rarity.runs import Plan, Run, total
from starbattle.research.rarity.space import Space
from starbattle.research.rarity.splitting import effective_size
from starbattle.research.rarity.walker import TIMES_APART

_AGREEING = 20
"""Runs agree if they are worth this many equal ones. Where a few runs make up the whole mean, their
spread says little about the runs that have not been seen."""
_TAIL = 0.025


@dataclass(frozen=True)
class EstimatedShare:
    """An estimated share of all layouts, with a 95% confidence interval."""

    value: float
    """The estimate. If no layout was drawn in time, it is 0, and the interval is from 0 to 1."""
    low: float
    """The lower end of the interval."""
    high: float
    """The upper end of the interval."""
    method: str
    """How the share was measured: `sampling`, or `splitting` if it is too rare for that."""

    def __str__(self) -> str:
        if (self.low, self.high) == (0, 1):
            return "unknown"
        digits = next((n for n in range(3, 9) if f"{self.low:.{n}g}" != f"{self.high:.{n}g}"), 9)
        return f"{self.value:.{digits}g} ({self.low:.{digits}g} to {self.high:.{digits}g})"


def agree(values: Sequence[float]) -> bool:
    return effective_size(values) >= _AGREEING


def interval(values: Sequence[float]) -> tuple[float, float]:
    """Student's interval for the mean of runs that agree, with their spread in proportion to it.

    That reaches further up than down, as it should: runs that missed a high value also vary less.
    """
    mean, runs = math.fsum(values) / len(values), len(values)
    errors = [value / mean - 1 for value in values]
    variance = math.fsum(error * error for error in errors) / (runs - 1)
    reach = student(runs - 1) * math.sqrt(variance / runs)
    return mean / (1 + reach), mean / (1 - reach)


def share_of(space: Space, plan: Plan, name: str, runs: Sequence[Run]) -> EstimatedShare:
    """Work out the share that is `solvable`, or that is `unique`."""
    values, tally = [getattr(run, name) for run in runs], total(run.tally for run in runs)
    if agree(values):
        value, (low, high) = math.fsum(values) / len(values), interval(values)
        if not plan.splits(name):  # Runs that happen to be alike are no surer than their draws.
            least, most = wilson(value, tally.draws)
            low, high = min(low, least), max(high, most)
    else:
        tally = total([tally, plan.pilot])
        value = getattr(tally, name) / tally.draws
        independent = tally.draws * space.area / (TIMES_APART * plan.mixing.autocorrelation_time)
        low, high = wilson(value, min(independent, tally.draws))
        if plan.splits(name) and runs:
            if any(values):
                value = math.fsum(values) / len(values)
                # By Markov's inequality, an unbiased estimate is seldom many times too high.
                low = value * _TAIL
            high = min(high, *(interval(it)[1] for it in _larger(name, plan, runs) if agree(it)), 1)
    value, method = min(value, 1.0), "splitting" if plan.splits(name) else "sampling"
    return EstimatedShare(value, float(min(low, value)), float(min(max(high, value), 1)), method)


def _larger(name: str, plan: Plan, runs: Sequence[Run]) -> list[Sequence[float]]:
    """The runs' estimates of each figure that is known to be at least this share."""
    levels: list[Sequence[float]] = list(zip(*(run.bounds for run in runs), strict=True))
    if name == "solvable" and plan.ladder:
        return levels[: plan.ladder.limits.index(0) + 1]
    return [*levels, [run.solvable for run in runs]]
