"""Deciding cells by tallies. What is learnt in one position is carried on to later ones."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from starbattle.deduction.phrases import units_named
from starbattle.deduction.position import Position
from starbattle.logic.path import ANY_COST, Cost, Offer, Path, Technique
from starbattle.logic.step import Step
from starbattle.logic.tallies.claims import Claim, Claims, cells_claimed
from starbattle.logic.tallies.ledger import Ledger
from starbattle.logic.tallies.proof import prove
from starbattle.logic.tallies.steps import TALLIES, Teller
from starbattle.rules import region_count
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Unit

_MOST_TALLIES = 3000
"""Compact regions give fewer, up to size 25. Scattered ones give more, and would take minutes."""


class Reckoner:
    """For use where levels 1 to 3 are stuck. Between calls, the position may only gain marks."""

    def __init__(self, position: Position, rounds: int, deadline: Deadline) -> None:
        self._position, self._deadline = position, deadline
        self.rounds = rounds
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
        """Argue for one cell, or show a contradiction. Short what-ifs come first."""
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
            step,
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


class Tallies(Technique):
    """With up to three stars, marks alone hold nearly all that published puzzles need. Beyond size
    25 there are too many tallies to try."""

    name, level = TALLIES, 4

    def __init__(self, rounds: int) -> None:
        self._rounds = rounds

    def _reckoner(self, path: Path) -> Reckoner:
        position = path.position
        applies = position.stars >= 4 and position.size <= 25 and region_count(position.regions) > 0
        fresh = Reckoner(position, self._rounds * applies, cast(Deadline, path))
        return cast(Reckoner, path.memory.setdefault(self, fresh))

    def advance(self, path: Path) -> float | None:
        return 5 * (1 + self._rounds) if self._reckoner(path).advance() else None

    def offer(self, path: Path, under: Cost) -> Offer | None:
        step = self._reckoner(path).take() if under == ANY_COST else None
        return Offer((0,), lambda: step) if step else None
