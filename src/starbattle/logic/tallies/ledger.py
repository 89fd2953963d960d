"""What is known about the cells and parts of one position, in the order in which it was found."""

from collections.abc import Iterable

import numpy as np

from starbattle.logic.tallies import propagation as kernels
from starbattle.logic.tallies.claims import Claim, Claims
from starbattle.logic.tallies.propagation import HARMLESS, IMPLIED, OPEN, REFUTED, UNKNOWN, UNTRIED
from starbattle.logic.tallies.rules import Group, Rulebook, Sum
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Grid


class Ledger:
    """Claims go by their numbers. Between calls, the rules have said all that they can."""

    def __init__(self, claims: Claims, deadline: Deadline) -> None:
        self.claims = claims
        self._book = book = Rulebook(self.claims, deadline)
        self._deadline, self._progress, count = deadline, kernels.Progress(), len(self.claims)
        self._known = kernels.Known(
            trail=np.zeros(count, np.int64),
            since=np.full(count, UNKNOWN),
            reason=np.zeros(count, np.int64),
            spare=book.spare.copy(),
            settled=book.spare.copy(),
            stale=np.zeros(len(book.rules), bool),
            witness=np.zeros(len(book.arrays.claim), np.int64),
        )
        self._state = book.arrays, self._known, self._progress
        self.rewind(0)
        for claim in self.claims.evident:
            self.grant(claim)

    @property
    def trail(self) -> list[int]:
        """The claims that hold."""
        trail: list[int] = self._known.trail[: self._progress.committed].tolist()
        return trail

    @property
    def broken(self) -> Sum | Group | None:
        """The rule that has found a contradiction, if one has."""
        return None if self._progress.broken < 0 else self._book.rules[self._progress.broken]

    def since(self, claim: int) -> int:
        """The place of a claim in the trail; more than any place, if it is not there."""
        return int(self._known.since[claim])

    def reason(self, claim: int) -> Sum | Group | None:
        """The rule that found a claim, if one did."""
        rule = self._known.reason[claim]
        return None if rule < 0 else self._book.rules[rule]

    def source(self, claim: int) -> int:
        """The claim itself, or the stronger one with which it came."""
        while self._known.reason[claim] == IMPLIED:
            claim = int(self._known.trail[self.since(claim) - 1])
        return claim

    def grant(self, claim: int) -> None:
        """Take a claim to hold, and follow it. After a contradiction, this does nothing."""
        if not self.broken:
            kernels.grant(*self._state, claim)

    def recall(self, claims: Iterable[Claim]) -> None:
        """Grant what was shown in an earlier position, unless this one makes it plain."""
        for number in map(self.claims.number, claims):
            if number is not None:
                self.grant(number)

    def rewind(self, length: int) -> None:
        """Keep only so many claims of the trail, and what follows from them."""
        known, progress = self._known, self._progress
        known.since[known.trail[length : progress.found]] = UNKNOWN
        known.spare[:], known.stale[:] = self._book.spare, True
        progress.committed, progress.found, progress.broken = 0, length, -1
        kernels.grant(*self._state, -1)

    def learn(self, limits: Iterable[int]) -> list[Claim]:
        """Suppose each open claim alone, grant the opposites of those that fail, and return them.

        A what-if may take the first of these numbers of rounds within which any fails.
        """
        is_known = self._known.since != UNKNOWN
        came = np.where(is_known | is_known[np.arange(len(is_known)) ^ 1], HARMLESS, OPEN)
        for rounds in limits:
            if REFUTED not in came:
                came[came == OPEN] = UNTRIED
                self._try(came, rounds)
        learnt = (np.flatnonzero(came == REFUTED) ^ 1).tolist()
        for claim in learnt:
            self.grant(claim)
        return [self.claims[claim] for claim in learnt]

    def _try(self, came: Grid, rounds: int) -> None:
        position, progress = self.claims.position, self._progress
        while UNTRIED in came:
            self._deadline.check()
            progress.work = 0
            kernels.try_claims(*self._state, rounds, came)
            position.board.work += progress.work // 4  # A board's unit of work is that much longer.

    def marks(self) -> list[int]:
        """The claims about single cells that hold."""
        return [claim for claim in self.trail if self.claims.tally_of[claim].is_cell]
