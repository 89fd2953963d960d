"""Making a puzzle need a rule of the user's own: keep a rival that only that rule ends."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import numpy as np

from starbattle.errors import BudgetError
from starbattle.explaining.path import Path, Techniques
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.stages import Stage
from starbattle.generation.stages.ease import around
from starbattle.propagation.engine import position_for
from starbattle.propagation.position import Position
from starbattle.puzzle import without_rule
from starbattle.solvers.backtrack import Backtracker
from starbattle.solvers.symmetry import ASYMMETRIC
from starbattle.solvers.trades import distance
from starbattle.vocabulary import BLOCKED, Cell, Solution, cells_of, grid_of

_STEPS, _BRANCHES = 60, 100
_REACH = 2
"""No star may come this near to the decoy's cells, or it might be too near one of its stars."""
_PATIENCE = 4
"""A decoy should differ in four cells, and may differ in one more after each so many steps."""


@dataclass(frozen=True)
class PinDecoy(Stage):
    """Walk among the solutions that the regions allow, until a step breaks the rule.

    The cells in which that *decoy* differs from the solution then stay in their regions.
    """

    techniques: Techniques | None
    """They must tell the solution from the decoy. None allows search."""

    def run(self, draft: Draft, job: Job) -> None:
        tried = {frozenset[Cell]()}
        for step, (solution, decoy) in zip(range(_STEPS), _walk(draft, job, tried), strict=False):
            differing = frozenset(solution) ^ set(decoy or solution)
            if len(differing) <= 4 + step // _PATIENCE and differing not in tried:
                tried.add(differing)
                draft.place(solution)
                if self._decide(differing, draft, job):
                    for board in draft.boards:
                        board.pin([*differing, *map(draft.image, differing)])
                        board.measure()
                    draft.decoy = differing
                    draft.bar_swaps(around(grid_of(differing, draft.size), _REACH))
                    return
        raise BudgetError("no second solution was found that only the constraints rule out")

    def _decide(self, cells: frozenset[Cell], draft: Draft, job: Job) -> bool:
        position, stars = draft.position(), set(draft.solution)
        position.mark(sorted(stars - cells), sorted(set(position.geometry.cells) - stars - cells))
        return not (self.techniques and Path(position, self.techniques, job.deadline).finish())


def _walk(
    draft: Draft, job: Job, tried: Container[frozenset[Cell]]
) -> Iterator[tuple[Solution, Solution]]:
    """Yield a solution after each step, with the nearest decoy so far, or with ().

    Both move, but never apart, unless their difference has been `tried`. A step changes a star or a
    cell that the rule mentions, or any cell, or one in which the two differ.
    """
    position, rule = position_for(without_rule(draft.puzzle(solved=False))), draft.units().own_rule
    assert rule
    anywhere = cells_of(draft.regions != BLOCKED)
    mentioned = [cell for cell in anywhere if cell in rule.scope] or anywhere
    is_fixed = isinstance(draft.limits.rules.regions, tuple)  # Its regions hold set numbers.
    solution: Solution = draft.solution
    decoy: Solution = ()
    for step in count():
        job.report()
        starred = [star for star in solution if star in rule.scope] or mentioned
        start, cells = solution, (starred, anywhere, mentioned, anywhere)[step % 4]
        if decoy and step % 3:
            start, cells = (solution, decoy)[step % 3 - 1], sorted(set(decoy) ^ set(solution))
        cell = cells[draft.chance.below(len(cells))]
        symmetry = draft.solution_symmetry if start == solution and step % 5 else ASYMMETRIC
        if other := _nearby(
            position, start, {cell, draft.image(cell)} if symmetry else {cell}, symmetry, job
        ):
            gap, may_move = (
                distance(solution, decoy),
                not is_fixed and symmetry == draft.solution_symmetry,
            )
            if not rule.is_kept_by(other):
                decoy = other if distance(solution, other) <= gap else decoy
            elif may_move and (not decoy or distance(other, decoy) <= gap):
                solution = other
        yield solution, decoy
        if frozenset(solution) ^ set(decoy) in tried:
            decoy = ()


def _nearby(
    position: Position, solution: Solution, cells: set[Cell], symmetry: int, job: Job
) -> Solution | None:
    """Find a solution that differs in a cell and any image of it, and keeps the far stars."""
    is_star = grid_of(solution, position.regions.shape)
    distances = np.min([abs(np.indices(is_star.shape).T - cell).sum(2).T for cell in cells], 0)
    order = np.lexsort((-distances.ravel(), ~is_star.ravel()))
    position.rewind(0)
    search = Backtracker(position, order=order, symmetry=symmetry)
    with suppress(BudgetError):
        is_possible = all(position.decide(cell, not is_star[cell]) for cell in sorted(cells))
        if is_possible and search.advance(job.deadline, len(solution) + _BRANCHES):
            return position.decided(True)
    return None
