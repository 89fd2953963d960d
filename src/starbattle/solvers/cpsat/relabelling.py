"""The layouts within a few moves of a board, as a model that learns which of them to rule out."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from ortools.sat.python import cp_model

from starbattle.puzzle import Puzzle, units_of
from starbattle.regions import pieces
from starbattle.solvers.cpsat import constraints
from starbattle.solvers.cpsat.runner import Runner
from starbattle.support.limits import Deadline
from starbattle.vocabulary import BLOCKED, Cell, Grid, Solution, cells_of


class Relabelling:
    """A model in which each cell gets a region, and some placement solves the resulting board."""

    def __init__(self, puzzle: Puzzle, keep: Collection[Cell], moves: int) -> None:
        self._puzzle, regions, units = puzzle, puzzle.regions, units_of(puzzle)
        model, self._stars = constraints.place_stars(units)
        self._model = model
        self._units, self._sides, own = units, units.geometry.sides, units.families[2]
        self._quotas = own.counts
        for unit, quota in units.quotas():
            if units.family_of(unit) is not own:
                constraints.count_unit(model, self._stars, quota)
        constraints.keep_stars_apart(model, self._stars, units.geometry)
        constraints.leave_blocked_cells_empty(model, self._stars, regions)
        self._joins = [self._reach(region, keep, moves) for region in range(len(own.counts))]
        """For each region, the cells that could be in it, and whether they are."""
        self._moved = {
            cell: ~self._joins[regions[cell]][cell] for cell in cells_of(regions != BLOCKED)
        }
        for cell in self._moved:
            model.add_exactly_one(joins[cell] for joins in self._joins if cell in joins)
        model.add(sum(self._moved.values()) <= moves)
        for joins, stars in zip(self._joins, self._quotas, strict=True):
            if not stars:  # No star keeps such a region from vanishing.
                model.add_bool_or(joins.values())
            if stars is not None:
                held = [self._both(self._stars[r][c], joins[r, c]) for r, c in joins]
                constraints.count_stars(model, held, stars)

    def _reach(
        self, region: int, keep: Collection[Cell], moves: int
    ) -> dict[Cell, cp_model.IntVar]:
        """Make a Boolean for each cell that could belong to the region after the moves.

        A connected region that is too large to give up all its cells can only grow from its edge.
        """
        regions, wrap = self._puzzle.regions, self._puzzle.rules.wrap
        own, free = set(cells_of(regions == region)), set(cells_of(regions != BLOCKED)) - set(keep)
        alone = np.where(regions == region, 0, BLOCKED)
        is_rooted = len(own) >= moves and len(pieces(alone, wrap)) == 1
        joins = {
            cell: self._model.new_bool_var("") for cell in sorted(own if is_rooted else own | free)
        }
        ring = own
        # A cell can join only if a cell of the ring inside it belongs too.
        for _ in range(moves if is_rooted else 0):
            inner = [joins[cell] for cell in sorted(ring)]
            ring = {near for cell in ring for near in self._sides(cell)} & free - set(joins)
            for cell in sorted(ring):
                joins[cell] = self._model.new_bool_var("")
                self._model.add_bool_or([~joins[cell], *inner])
        for cell in sorted(set(joins) - own) if is_rooted else ():
            beside = [joins[near] for near in self._sides(cell) if near in joins]
            self._model.add_bool_or([~joins[cell], *beside])
        return joins

    def _both(self, one: cp_model.IntVar, other: cp_model.IntVar) -> cp_model.IntVar:
        both = self._model.new_bool_var("")
        self._model.add_bool_and([one, other]).only_enforce_if(both)
        self._model.add_bool_or([~one, ~other, both])
        return both

    def allow_no_second(self, placement: Solution) -> None:
        """Rule out a placement as a second solution.

        Either it is the solution, or it leaves some region short of stars. Where the regions do not
        count every star, it may give one too many instead.
        """
        model, quotas = self._model, self._quotas
        is_it, is_short = model.new_bool_var(""), [model.new_bool_var("") for _ in self._joins]
        model.add_bool_and([self._stars[r][c] for r, c in placement]).only_enforce_if(is_it)
        if None in quotas:
            others = set(self._moved).difference(placement)
            model.add_bool_and([~self._stars[r][c] for r, c in sorted(others)]).only_enforce_if(
                is_it
            )
        for joins, short, quota in zip(self._joins, is_short, quotas, strict=True):
            held = [joins[star] for star in placement if star in joins]
            if quota is None:
                model.add_bool_or(~short)
            elif None in quotas:
                model.add(cp_model.LinearExpr.sum(held) != quota).only_enforce_if(short)
            elif quota == 1:
                model.add_bool_and([~star for star in held]).only_enforce_if(short)
            else:
                model.add(sum(held) < quota).only_enforce_if(short)
        model.add_bool_or([is_it, *is_short])
        if self._units.are_met_by(placement):
            model.add_bool_or([is_it, *(self._moved[star] for star in placement)])

    def allow_no_split(self, region: int, parts: Sequence[Sequence[Cell]]) -> None:
        """Rule out one way of splitting a region.

        If the region has a cell in each of the `parts`, it must also hold a cell next to one of the
        smaller parts.
        """
        joins, (_, *others) = self._joins[region], sorted(parts, key=len, reverse=True)
        inside = {cell for part in others for cell in part}
        round_them = {near for cell in inside for near in self._sides(cell)} - inside
        bridges = [joins[cell] for cell in sorted(round_them) if cell in joins]
        self._model.add_bool_or([*(~joins[self._anchor(region, part)] for part in parts), *bridges])

    def allow_not(self, regions: Grid) -> None:
        """Rule out one layout."""
        self._model.add_bool_or([~self._joins[regions[cell]][cell] for cell in self._moved])

    def _anchor(self, region: int, part: Iterable[Cell]) -> Cell:
        """Choose a cell to stand for a piece. One of the region's original cells rules out more."""
        return min(part, key=lambda cell: self._puzzle.regions[cell] != region)

    def fix_order(self) -> None:
        """From now on give the first layout in order, which no version of CP-SAT can change."""
        order = [*self._moved.values(), *(each for joins in self._joins for each in joins.values())]
        self._model.add_decision_strategy(order, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)

    def layout(self, deadline: Deadline) -> Grid | None:
        """Find a layout that is still allowed. Returns None if it is proved that none is left."""
        if not (solver := Runner(deadline).run(self._model)):
            return None
        regions = self._puzzle.regions.copy()
        for region, joins in enumerate(self._joins):
            for cell, is_in in joins.items():
                if solver.value(is_in):
                    regions[cell] = region
        return regions
