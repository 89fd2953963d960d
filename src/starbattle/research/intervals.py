"""Confidence intervals, for a share and for a mean."""

import math
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

_MOST_FREEDOM = 500


def wilson(share: Any, trials: Any, confidence: float = 0.95) -> tuple[Any, Any]:
    """Wilson's interval round the share of some independent trials, or round each of a column."""
    pull = NormalDist().inv_cdf((1 + confidence) / 2) ** 2 / trials
    centre, margin = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((centre + sign * margin) / (1 + pull) for sign in (-1, 1))
    return np.clip(low, 0, share), np.clip(high, share, 1)


def skewed_reach(reach: Any, skewness: Any, runs: Any) -> Any:
    """Stretch the reach of Student's interval, in standard errors, on the side of a long tail.

    A sample that lacks the tail's rare values has both too low a mean and too small a spread. This
    inverts the cubic that removes that effect: Hall, "On the removal of skewness by
    transformation", 1992.
    """
    pull = abs(skewness) / np.sqrt(runs)
    return np.maximum(reach, 3 * (1 - np.cbrt(1 - pull * (reach + pull / 6))) / pull)


@lru_cache(2 * _MOST_FREEDOM)
def student(freedom: int, confidence: float = 0.95) -> float:
    """How many standard errors Student's interval reaches to each side, to six decimals."""
    if freedom > _MOST_FREEDOM:  # From here on, it nears its limit as one over the freedom.
        limit = NormalDist().inv_cdf((1 + confidence) / 2)
        excess = student(_MOST_FREEDOM, confidence) - limit
        return round(limit + excess * _MOST_FREEDOM / freedom, 6)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if _within(middle, freedom) < confidence else (low, middle)
    return round(math.sqrt(freedom) * math.tan(low), 6)


def _within(angle: float, freedom: int) -> float:
    """The chance that |t| is below √freedom · tan(angle): Abramowitz and Stegun, 26.7.3 and 4."""
    is_odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine if is_odd else 1.0, 0.0
    for power in range(is_odd, freedom - 1, 2):
        series += term
        term *= cosine * cosine * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if is_odd else series
