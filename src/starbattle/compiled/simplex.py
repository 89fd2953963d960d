"""The simplex method, for asking many small questions of one linear program.

The program bounds some variables, and some sums of them. Both are *quantities*, numbered with the
variables first. As many quantities as there are variables are *held*, and fix all the others.
Only the four basic operations are used, in a fixed order, so every machine takes the same steps.
"""

from typing import NamedTuple

import numpy as np

from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array

REACHED, BLOCKED, PAUSED, DRIFTED = range(4)
"""The outcomes of `push`. After `DRIFTED`, rounding has spoilt the program, and it is of no more
use."""
NEAR = 1e-5
"""A quantity that comes this near to its goal has reached it."""

_NOISE = 1e-11


class Program(NamedTuple):
    starts: Array
    terms: Array
    """The variables of quantity q are `terms[starts[q] : starts[q + 1]]`."""
    sums_of: Array
    """For each variable, the quantities that it is part of, and then -1."""
    lower: Array
    upper: Array
    value: Array
    held: Array
    rates: Array
    """How fast each variable changes with each held quantity."""
    norms: Array
    """The sum of the squares of each column of `rates`."""
    slope: Array
    """How fast the quantity last pushed changes with each held quantity. If the push was blocked,
    this shows which bounds blocked it."""
    pivot: Array
    motion: Array
    """Two workspaces."""
    least: Array
    most: Array
    """The range in which each variable has been seen."""
    work: Array
    least_pivot: float
    """A rate below this is taken for rounding error. Pivoting on such a rate would spoil the
    program."""


def program(members: Array, least_pivot: float) -> Program:
    """Make a program whose sums are the rows of a Boolean matrix. All its quantities start at 0."""
    count = members.shape[1]
    members = np.vstack([np.eye(count, dtype=bool), members])
    quantities, variables = np.nonzero(members)
    sums_of = np.full((count, members.sum(0).max() + 1), -1)
    sums_of[variables, members.cumsum(0, np.int8)[members] - 1] = quantities
    starts = np.searchsorted(quantities, np.arange(len(members) + 1))
    lower, upper, value, motion = np.zeros((4, len(members)))
    slope, pivot, least, most = np.zeros((4, count))
    held, rates, work = np.arange(count), np.eye(count), np.zeros(1, int)
    terms = np.ascontiguousarray(variables)
    return Program(
        starts,
        terms,
        sums_of,
        lower,
        upper,
        value,
        held,
        rates,
        np.ones(count),
        slope,
        pivot,
        motion,
        least,
        most,
        work,
        least_pivot,
    )


@routine
def _rates_of(lp: Program, quantity: int, rates: Array) -> None:
    for place in range(len(rates)):
        rates[place] = 0
    for term in range(lp.starts[quantity], lp.starts[quantity + 1]):
        row = lp.rates[lp.terms[term]]
        for place in range(len(rates)):
            rates[place] += row[place]


@routine
def _steepest(lp: Program, sign: int) -> int:
    """Choose the held quantity whose move helps most. Returns its place, or -1 if none helps."""
    best, steepest = -1, 0.0
    for place in range(len(lp.held)):
        slope, quantity = sign * lp.slope[place], lp.held[place]
        if abs(slope) > lp.least_pivot and slope * slope > steepest * lp.norms[place]:
            bound = lp.upper[quantity] if slope > 0 else lp.lower[quantity]
            if lp.value[quantity] != bound:
                best, steepest = place, slope * slope / max(lp.norms[place], lp.least_pivot)
    return best


@routine
def _move(lp: Program, place: int, way: float, far: float) -> int:
    """Move a held quantity by at most `far`. Returns the quantity that stops it sooner, or -1."""
    for quantity in range(len(lp.motion)):
        lp.motion[quantity] = 0
    for variable in range(len(lp.held)):
        rate = way * lp.rates[variable, place]
        if abs(rate) > _NOISE:
            for quantity in lp.sums_of[variable]:
                if quantity < 0:
                    break
                lp.motion[quantity] += rate
    for other in range(len(lp.held)):  # Rounding must not move these.
        lp.motion[lp.held[other]] = way if other == place else 0
    stopper, bound = -1, 0.0
    for quantity in range(len(lp.motion)):
        rate = lp.motion[quantity]
        end, low, high = lp.value[quantity] + far * rate, lp.lower[quantity], lp.upper[quantity]
        if ((end < low) | (end > high)) and abs(rate) > lp.least_pivot:
            limit = high if rate > 0 else low
            distance = max(0.0, (limit - lp.value[quantity]) / rate)
            if distance < far:
                stopper, bound, far = quantity, limit, distance
    for quantity in range(len(lp.motion)):
        lp.value[quantity] += far * lp.motion[quantity]
    if stopper >= 0:
        lp.value[stopper] = bound
    return stopper


@routine
def _hold(lp: Program, place: int, quantity: int) -> None:
    """Pivot: hold `quantity` instead of the one that is held at `place`."""
    pivot, size = lp.pivot, len(lp.held)
    _rates_of(lp, quantity, pivot)
    lp.held[place] = quantity
    norms, norm = lp.norms, 0.0
    for variable in range(size):
        row = lp.rates[variable]
        factor = row[place] / pivot[place] if abs(row[place]) > _NOISE else 0.0
        if factor:
            for other in range(size):
                before = row[other]
                after = row[other] = before - factor * pivot[other]
                norms[other] += after * after - before * before
            lp.work[0] += size
        row[place] = factor
        norm += factor * factor
    norms[place] = norm


@kernel
def push(lp: Program, quantity: int, sign: int, goal: float, steps: int) -> int:
    """Raise (`sign` 1) or lower (-1) a quantity to a goal, within the bounds of all the others."""
    outcome = _push(lp, quantity, sign, goal, steps)
    for each in range(len(lp.held), len(lp.value)):
        error = lp.value[each]
        for term in range(lp.starts[each], lp.starts[each + 1]):
            error -= lp.value[lp.terms[term]]
        if not abs(error) < NEAR:
            return DRIFTED
    return outcome


@routine
def _push(lp: Program, quantity: int, sign: int, goal: float, steps: int) -> int:
    for _ in range(steps):
        gap = sign * (goal - lp.value[quantity])
        if gap < _NOISE:
            return REACHED
        _rates_of(lp, quantity, lp.slope)
        place = _steepest(lp, sign)
        if place < 0:
            return REACHED if gap < NEAR else BLOCKED
        slope = sign * lp.slope[place]
        stopper = _move(lp, place, 1.0 if slope > 0 else -1.0, gap / abs(slope))
        if stopper >= 0 and stopper != lp.held[place]:
            _hold(lp, place, stopper)
        for variable in range(len(lp.held)):
            lp.least[variable] = min(lp.least[variable], lp.value[variable])
            lp.most[variable] = max(lp.most[variable], lp.value[variable])
        lp.work[0] += 8 * len(lp.motion)
    return PAUSED
