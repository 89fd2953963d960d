"""Deciding cells by tallies. What is learnt in one position is carried on to later ones."""

from collections.abc import Sequence
from dataclasses import replace

from starbattle.kernels.codes import LEVEL_3
from starbattle.limits import Deadline
from starbattle.logic.direct import made
from starbattle.logic.levels import solve_with, soonest_refuted, tally_rounds, what_if_rounds
from starbattle.logic.phrases import units_named
from starbattle.logic.step import Step
from starbattle.logic.tallies.claims import Claim, Claims, cells_claimed
from starbattle.logic.tallies.ledger import Ledger
from starbattle.logic.tallies.proof import prove
from starbattle.logic.tallies.steps import Teller
from starbattle.position import Position
from starbattle.vocabulary import Unit

_MOST_TALLIES = 3000
"""Compact regions give fewer, up to size 25. Scattered ones give more, and would take minutes."""


class Reckoner:
    """For use where levels 1 to 3 are stuck. Between calls, the position may only gain marks."""

    def __init__(self, position: Position, deadline: Deadline) -> None:
        self._position, self._deadline = position, deadline
        self.rounds = tally_rounds(position.size, position.board.stars)
        self._learnt: list[Claim] = []
        self._lemmas: dict[Claim, int] = {}

    def advance(self) -> bool:
        """Mark all the cells that tallies decide first. False if none, or on a contradiction."""
        ledger = self._reckon([self.rounds])
        if ledger is None or ledger.broken:
            return False
        marks = [ledger.claims[number] for number in ledger.marks()]
        return self._position.mark(cells_claimed(marks, True), cells_claimed(marks, False))

    def take(self) -> Step | None:
        """Mark one cell and argue for it, or show a contradiction. Short what-ifs come first."""
        ledger = self._reckon([self.rounds // 4, self.rounds // 2, self.rounds])
        if ledger is None:
            return None
        teller = Teller(ledger.claims, self._lemmas)
        goal = None if ledger.broken else ledger.marks()[0]
        if goal is not None and goal in teller.sources:
            step = teller.remind(goal)
        else:
            step = teller.tell(prove(ledger, goal, teller.sources, self._deadline))
        if goal is None:
            return step
        home = Unit("region", int(self._position.regions[(step.stars or step.empty)[0]]))
        and_see = f", and see what becomes of {units_named(step.units)}" if step.units else ""
        return replace(
            made(self._position, step),
            units=tuple(dict.fromkeys([home, *step.units])),
            pointer=f"Keep count of how many stars {home} and its neighbours can have in each band "
            f"of rows or columns{and_see}.",
        )

    def _reckon(self, limits: Sequence[int]) -> Ledger | None:
        """A ledger that decides a cell or is broken, if what-ifs of these lengths lead to one."""
        if not (self.rounds and self._position.open_cells):
            return None
        claims = Claims(self._position)
        if len(claims.tallies) > _MOST_TALLIES:
            return None
        ledger = Ledger(claims, self._deadline)
        carried = [*self._lemmas, *self._learnt]
        if any(map(claims.is_false, carried)):
            # There is no solution. What was learnt from such a claim could not be shown again.
            carried, self._learnt = [*self._lemmas], []
        ledger.recall(carried)
        for _ in range(len(claims) + 1):
            if ledger.broken or ledger.marks():
                return ledger
            if not (learnt := ledger.learn(limits)):
                break
            self._learnt += learnt
        return None


def solve_with_tallies(position: Position, deadline: Deadline) -> int:
    """Deduce all that level 4 gives. Returns the open cells.

    The order does not change where it ends, and tallies get further than stars in the same time.
    """
    reckoner, rounds = Reckoner(position, deadline), what_if_rounds(position.board.stars)
    while solve_with(position, LEVEL_3, None, deadline) and not position.board.broken:
        if not reckoner.advance():
            cells, _, _ = soonest_refuted(position, LEVEL_3, rounds, deadline)
            if not cells:
                break
            position.mark(empty=cells)
    return position.open_cells
