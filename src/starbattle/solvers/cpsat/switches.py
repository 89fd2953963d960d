"""A model in which each unit's count can be switched on and off, to see which a deduction needs."""

from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np
from ortools.sat.python.cp_model import LinearExpr

from starbattle.solvers.cpsat.constraints import place_stars
from starbattle.solvers.cpsat.rule_model import FALSE, FREE, TRUE, fix
from starbattle.solvers.cpsat.runner import Runner
from starbattle.support.limits import Deadline
from starbattle.units import Units
from starbattle.vocabulary import Grid, Unit, cells_of


class Switches:
    """The spacing, any rule of the user's own, and a switch for each of some units.

    Only the `is_free` cells may vary. The others are as `stars` has them. A *literal* is the number
    of a cell, for a star there; or `~number`, for none.
    """

    def __init__(
        self, units: Units, switched: Sequence[Unit], is_free: Grid, stars: Grid, deadline: Deadline
    ) -> None:
        model, cells = place_stars(units)
        self._model, self._runner, self._area = model, Runner(deadline), is_free.size
        fix(model, ((at, FALSE) for at in np.flatnonzero(~is_free & ~stars).tolist()))
        fix(model, ((at, TRUE) for at in np.flatnonzero(~is_free & stars).tolist()))
        free = set(cells_of(is_free))
        for tile in sorted({tuple(filter(free.__contains__, it)) for it in units.geometry.tiles}):
            if len(tile) > 1:
                model.add_at_most_one([cells[row][column] for row, column in tile])
        self._switches = []
        for unit in switched:
            inside, switch = units.inside([unit]), model.new_bool_var("")
            need = units.counts[unit] - int((inside & stars & ~is_free).sum())
            total = LinearExpr.sum([cells[r][c] for r, c in cells_of(inside & is_free)])
            model.add_linear_constraint(total, need, need).only_enforce_if(switch)
            self._switches.append(switch.index)
        self._true = model.new_constant(1).index
        self._clause = model.proto.constraints[model.add_bool_or([]).index].bool_or

    def find(
        self, on: Collection[int], any_of: Sequence[int] = (), all_of: Collection[int] = ()
    ) -> Grid | None:
        """Find stars that keep the units that are `on`, and make some literals true.

        They keep other units too, and more literals `any_of`, where that takes little search.
        """
        self._clause.literals.clear()
        self._clause.literals.extend(any_of or [self._true])
        wishes = {max(it, ~it): int(it >= 0) for it in [*any_of[::-1], *self._switches]}
        self._model.clear_hints()  # type: ignore[no-untyped-call]
        self._model.proto.solution_hint.vars.extend(list(wishes))
        self._model.proto.solution_hint.values.extend(list(wishes.values()))
        fixed = [*all_of, *(self._switches[unit] for unit in on)]
        fix(self._model, ((max(it, ~it), TRUE if it >= 0 else FALSE) for it in fixed))
        solver = self._runner.run(self._model, is_brief=True)
        fix(self._model, ((max(it, ~it), FREE) for it in fixed))
        if solver is None:
            return None
        return np.fromiter(islice(solver.response_proto.solution, self._area), bool, self._area)
