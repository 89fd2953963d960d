"""Hitting sets: a few items that include one of each of some groups."""

from collections.abc import Collection, Iterable

from ortools.sat.python import cp_model

from starbattle.solvers.cpsat.light import LightModel
from starbattle.solvers.cpsat.runner import Runner
from starbattle.support.limits import Deadline


def hitting_set(
    items: int, groups: Iterable[Collection[int]], most: int, deadline: Deadline, is_first: bool
) -> set[int] | None:
    """Find a hitting set of at most `most` items. Returns None if it is proved that there is none.

    With `is_first`, it returns the first such set in order, which no version of CP-SAT can change.
    """
    model = LightModel()
    taken = [model.new_bool_var("") for _ in range(items)]
    model.add(sum(taken) <= most)
    for group in groups:
        model.add_bool_or([taken[item] for item in group])
    if is_first:
        model.add_decision_strategy(taken, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
    solver = Runner(deadline).run(model, "lp")
    return {item for item in range(items) if solver.value(taken[item])} if solver else None
