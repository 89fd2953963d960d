"""Reshaping under a rule of the user's own, of which annealing knows nothing.

The techniques solve as far as they can. Annealing takes what they have found as given, and makes
room for some more of the solve. So the rule gets the first chance at each part of the board.
"""

from contextlib import suppress
from dataclasses import dataclass

from starbattle.errors import BudgetError
from starbattle.explaining.path import Path, Techniques
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.stages import Stage
from starbattle.generation.stages.anneal import Anneal, Marks, anneal_until
from starbattle.generation.stages.ease import around
from starbattle.propagation.position import Position
from starbattle.vocabulary import Cell, grid_of

_PASSES = 20
_SMALL, _LEFT_OPEN = 150, 50
"""On a board of more cells, or for harder steps, the rule is slow to ask. Annealing alone then
decides all but so many cells."""
_LARGE = 300
"""With more cells, the end is too hard to anneal by parts, so only the decoy is left open."""


@dataclass(frozen=True)
class AnnealUnderRule(Stage):
    """Solve and anneal until a solve needs no help. Annealing may spoil steps that came before."""

    anneal: Anneal
    techniques: Techniques

    def run(self, draft: Draft, job: Job) -> None:
        position, solving, polish = draft.position(), self.anneal.solving, self.anneal.polish
        if draft.regions.size > _SMALL or self.techniques.level > 2:
            left = _LEFT_OPEN if draft.regions.size <= _LARGE else 0
            anneal_until(position, draft, solving, job, len(draft.decoy) + left)
            if polish:
                polish.run(position, draft, job)
            polish = None
        solving = solving._replace(swaps=0)  # Another solution might break a given mark.
        for done in range(_PASSES):
            stars, empty = given = self._solve(position, draft, job)
            is_given = grid_of([*stars, *empty], draft.size)
            if left := position.open_cells:
                is_open = position.open_grid()
                is_far = ~around(is_open, 1 + done // 4)
                with draft.pinning(is_given | is_far), suppress(BudgetError):
                    most_open = max(sum(map(is_open.item, draft.decoy)), left // 3)
                    anneal_until(position, draft, solving, job, most_open, given, passes=4)
            elif polish:
                position.restart(*draft.layouts)
                position.mark(*given)
                with draft.pinning(is_given):
                    polish.run(position, draft, job)
                polish = None
            else:
                return
        raise BudgetError("logic stayed stuck")

    def _solve(self, position: Position, draft: Draft, job: Job) -> Marks:
        """Solve as far as the techniques get. Returns the marks that annealing would not find."""
        position.restart(*draft.layouts)
        stars, empty = list[Cell](), list[Cell]()
        for taken in Path(position, self.techniques, job.deadline).slow_rounds():
            facts = position.board.cells - taken.open_cells
            stars += position.decided(True, facts)
            empty += position.decided(False, facts)
            job.report(position.open_cells)
        return stars, empty
