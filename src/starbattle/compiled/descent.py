"""Gradient descent, for asking of many variables whether each can take a given value.

A system bounds some sums of variables that are not negative. A question fixes one variable.
Descent, with Nesterov's momentum, then shrinks the squares of what the sums are out by. It ends at
a point within all the bounds, or with weights on the sums that show there is none. Either is
checked before it counts. A question that lies too near the edge is left in doubt.

With the simplex method alone, rating a hard 14/3 takes 2.6 times as long, and a 17/4 four times.
"""

from typing import NamedTuple

import numpy as np

from starbattle.compiled import lanes
from starbattle.compiled.jit import inlined, kernel, routine
from starbattle.compiled.lanes import WIDTH, Lanes, larger, load, smaller, spread, store
from starbattle.compiled.struct import Array

POSSIBLE, IMPOSSIBLE, IN_DOUBT = range(3)

_BETWEEN_CHECKS, _BETWEEN_PROOFS = 8, 64
"""The steps between two checks of the points, and of the weights."""
_INSET, _HALVING = 0.2, 100
"""Descent aims this share of the slack inside the bounds, so that it gets within them in finite
time. The share shrinks as a question goes on, and is half as much after so many steps."""
_STEP = 1.5
"""How much longer a step is than one that is sure to be stable. Few variables move at once."""
_MARGIN = 1e-5
"""A check must pass by this much, which is more than rounding can account for."""
_CHUNK = 5_000_000


class Fours(NamedTuple):
    """Lists of rows, in fours. A short four is filled up with a last row that holds zeros."""

    starts: Array
    fours: Array


def _lists(members: Array) -> Fours:
    owners, rows = np.nonzero(members)
    starts = np.r_[0, np.cumsum(-(-np.bincount(owners, minlength=len(members)) // 4))]
    fours = np.full((starts[-1], 4), members.shape[1], np.uint16)
    fours.flat[4 * starts[owners] + np.arange(len(rows)) - np.searchsorted(owners, owners)] = rows
    return Fours(starts.astype(np.uint16), fours)


class System(NamedTuple):
    terms: Fours
    sums: Fours
    """The variables of each sum, and the sums that each variable is part of."""
    totals: Array
    over: Array
    under: Array
    """How far a sum may be over its total, and under it, as multiples of the slack."""
    pulls: Array
    steps: Array
    """How hard each sum pulls on its variables, and how far each variable gives."""
    most: Array
    """The most that its sums allow each variable to be, with a slack of up to 1."""


def system(members: Array, totals: Array, over: Array, is_equation: Array) -> System:
    """Make a system whose sums are the rows of a Boolean matrix."""
    sums, variables = np.nonzero(members)
    most, under = np.full(members.shape[1], 2.0**20), np.where(is_equation, over, 2**20)
    np.minimum.at(most, variables, (totals + over)[sums])
    pulls, steps = 1 / members.sum(1), _STEP / members.sum(0).clip(1)
    numbers = (each.astype(np.float32) for each in (totals, over, under, pulls, steps, most))
    return System(_lists(members), _lists(members.T), *numbers)


class Questions(NamedTuple):
    variables: Array
    value: float
    """Each variable is asked to be at least this; or, if this is 0, to be 0."""
    points: Array
    """For each question, where descent starts, and then where it ended."""
    slacks: Array
    """The slack that each such point needs."""
    answers: Array
    steps: Array
    """How many steps each question has taken."""


def questions(variables: Array, value: float, points: Array) -> Questions:
    answers, steps = np.zeros((2, len(variables)), int)
    slacks = np.zeros(len(variables))
    return Questions(variables.copy(), float(value), points, slacks, answers, steps)


class Workspace(NamedTuple):
    point: Array
    ahead: Array
    """Where momentum would carry the point."""
    weights: Array
    """What each sum is out by, times its pull."""
    notes: Array
    """The rows that are named below."""
    question: Array
    """The question in each lane, or -1; and then the next question."""


_AIM, _RUN, _MOMENTUM, _UPHILL, _NEEDED = _NOTES = range(5)
"""The slack that a lane aims at; its steps since momentum last led uphill; that momentum; whether
the last step led uphill; and the slack that its point needs."""


def workspace(of: System) -> Workspace:
    counts = len(of.steps) + 1, len(of.steps) + 1, len(of.totals) + 1, len(_NOTES)
    point, ahead, weights, notes = map(lanes.rows, counts)
    return Workspace(point, ahead, weights, notes, np.array([-1] * WIDTH + [0]))


@inlined
def _added(rows: Array, lists: Fours, number: int) -> Lanes:
    total, fours = spread(0), lists.fours
    for at in range(lists.starts[number], lists.starts[number + 1]):
        one = load(rows, fours[at, 0]) + load(rows, fours[at, 1])
        total = total + (one + (load(rows, fours[at, 2]) + load(rows, fours[at, 3])))
    return total


@inlined
def _fix(space: Workspace, asked: Questions, lane: int) -> None:
    fixed = asked.variables[space.question[lane]]
    if space.point[fixed, lane] <= asked.value or not asked.value:
        space.point[fixed, lane] = space.ahead[fixed, lane] = asked.value


@routine
def _step(of: System, space: Workspace, asked: Questions) -> None:
    notes = space.notes
    for lane in range(WIDTH):
        run = 0 if notes[_UPHILL, lane] > 0 else notes[_RUN, lane]
        notes[_MOMENTUM, lane], notes[_RUN, lane] = run / (run + 3), run + 1
    aim, momentum, uphill = load(notes, _AIM), load(notes, _MOMENTUM), spread(0)
    for each in range(len(of.totals)):
        out = _added(space.ahead, of.terms, each) - of.totals[each]
        allowed = smaller(larger(out, aim * -of.under[each]), aim * of.over[each])
        store(space.weights, each, (out - allowed) * of.pulls[each])
    for variable in range(len(of.steps)):
        slope, ahead = _added(space.weights, of.sums, variable), load(space.ahead, variable)
        point = larger(ahead - slope * of.steps[variable], 0)
        move = point - load(space.point, variable)
        uphill = uphill + (ahead - point) * move
        store(space.point, variable, point)
        store(space.ahead, variable, point + move * momentum)
    store(notes, _UPHILL, uphill)
    for lane in range(WIDTH):
        if space.question[lane] >= 0:
            _fix(space, asked, lane)


@routine
def _measure(of: System, space: Workspace) -> None:
    """Work out the slack that each point needs."""
    needed = spread(0)
    for each in range(len(of.totals)):
        out = _added(space.point, of.terms, each) - of.totals[each]
        needed = larger(needed, larger(out * (1 / of.over[each]), out * (-1 / of.under[each])))
    store(space.notes, _NEEDED, needed + _MARGIN)


@routine
def _is_refuted(of: System, space: Workspace, asked: Questions, lane: int, slack: float) -> bool:
    """Whether a lane's weights show that there is no point. This is in double precision.

    The weighted sums can be no more than their bounds allow, and no less than the variables'
    bounds do. There is no point if the least exceeds the most.
    """
    least = most = 0.0
    for each in range(len(of.totals)):
        weight = float(np.float64(space.weights[each, lane]))
        spare = slack * (of.over[each] if weight > 0 else of.under[each]) + _MARGIN
        most += weight * of.totals[each] + abs(weight) * spare
    fixed = asked.variables[space.question[lane]]
    for variable in range(len(of.steps)):
        slope = 0.0
        for at in range(of.sums.starts[variable], of.sums.starts[variable + 1]):
            for place in range(4):
                slope += space.weights[of.sums.fours[at, place], lane]
        lower = asked.value if variable == fixed else 0.0
        upper = of.most[variable] if variable != fixed or asked.value else 0.0
        least += min(slope * lower, slope * upper)
    return least > most


@routine
def _ask(space: Workspace, asked: Questions, lane: int) -> None:
    """Put the next question in a lane."""
    question = space.question[lane] = space.question[WIDTH]
    space.question[WIDTH] += 1
    space.notes[_RUN, lane] = 0
    for variable, value in enumerate(asked.points[question]):
        space.point[variable, lane] = space.ahead[variable, lane] = value
    _fix(space, asked, lane)


@routine
def _answer(space: Workspace, asked: Questions, lane: int, answer: int) -> None:
    question, space.question[lane] = space.question[lane], -1
    asked.answers[question], asked.slacks[question] = answer, space.notes[_NEEDED, lane]
    for variable in range(asked.points.shape[1]):
        asked.points[question, variable] = space.point[variable, lane]


@kernel
def descend(of: System, space: Workspace, asked: Questions, slack: float, steps: int) -> bool:
    """Work on the questions for a while, for at most `steps` each. True once all are done."""
    for _ in range(1 + _CHUNK // (_BETWEEN_CHECKS * len(of.terms.fours))):
        is_busy = False
        for lane in range(WIDTH):
            if space.question[lane] < 0 and space.question[WIDTH] < len(asked.variables):
                _ask(space, asked, lane)
            question = space.question[lane]
            if question >= 0:
                inset = _INSET * _HALVING / (_HALVING + asked.steps[question])
                space.notes[_AIM, lane], is_busy = slack * (1 - inset), True
                asked.steps[question] += _BETWEEN_CHECKS
        if not is_busy:
            return True
        for _ in range(_BETWEEN_CHECKS):
            _step(of, space, asked)
        _measure(of, space)
        for lane in range(WIDTH):
            if space.question[lane] < 0:
                continue
            taken = asked.steps[space.question[lane]]
            is_due = taken > _BETWEEN_PROOFS and not taken % _BETWEEN_PROOFS
            if space.notes[_NEEDED, lane] < slack:
                _answer(space, asked, lane, POSSIBLE)
            elif is_due and _is_refuted(of, space, asked, lane, slack):
                _answer(space, asked, lane, IMPOSSIBLE)
            elif taken >= steps:
                _answer(space, asked, lane, IN_DOUBT)
    return False
