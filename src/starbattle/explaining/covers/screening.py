"""Settling most claims by gradient descent, which leaves few for the simplex method.

Both answer the same questions of the same program, so a rating does not depend on which does. Only
the simplex method gives weights that are simple enough to show.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from starbattle.compiled import descent
from starbattle.compiled.lanes import WIDTH
from starbattle.explaining.covers.relaxation import Claim, Relaxation, Sifted
from starbattle.propagation.position import Position
from starbattle.support.threads import side_by_side, thread_count
from starbattle.vocabulary import Grid

_STEPS_PER_CELL = 6
"""After so many steps, the simplex method is the quicker way to settle a claim."""


@dataclass
class Points:
    """For each claim, where descent last ended. The next position's answer is seldom far off."""

    places: Grid = field(default_factory=lambda: np.zeros(0, int))
    shares: Grid = field(default_factory=lambda: np.zeros((2, 0, 0), np.float32))
    """By whether the claim is of a star, its cell, and the cell that holds the share."""

    def keep(self, places: Grid) -> None:
        """Go on to a position with these open cells."""
        kept = np.flatnonzero(np.isin(self.places, places))
        if len(kept) < len(places):
            self.shares = np.zeros((2, len(places), len(places)), np.float32)
        elif len(kept) < len(self.places):
            self.shares = self.shares.take(kept, 1).take(kept, 2)
        self.places = places


class Screened(Relaxation):
    def __init__(
        self, position: Position, tile_weight: float, check: Callable[[], None], points: Points
    ) -> None:
        super().__init__(position, tile_weight, check)
        points.keep(self._places)
        self._shares = points.shares
        self._slacks = np.full((2, len(self.cells)), np.inf)
        """The slack under which each claim has been seen to fail."""
        self._system = descent.system(self.members, self.totals, self.prices, self._is_unit)

    def sifted(self, weight: float, claims: Iterable[Claim] | None = None) -> Sifted:
        slack, waiting = 1 / weight, np.full(self._slacks.shape, claims is None)
        for cell, is_star in claims or ():
            waiting[int(is_star), cell] = True
        answers = np.full(waiting.shape, descent.POSSIBLE)
        for stars in 0, 1:
            if stars:  # Most cells have no share in one of the points that have been found.
                found = self._slacks[0] < slack
                waiting[1] &= ~(self._shares[0, found] == 0).any(0)
            cells = np.flatnonzero(waiting[stars] & (self._slacks[stars] >= slack))
            answers[stars, cells] = self._answers(cells, stars, slack)
        shown, in_doubt = (
            [(cell, bool(is_star)) for is_star, cell in np.argwhere(answers == it).tolist()]
            for it in (descent.IMPOSSIBLE, descent.IN_DOUBT)
        )
        # With no point at all, the position may be a contradiction, which is no claim.
        if not (self._slacks < slack).any():
            return Sifted([], shown + in_doubt)
        return Sifted([*shown], in_doubt)

    def decided(
        self, weight: float, claims: Iterable[Claim] | None = None
    ) -> Iterator[tuple[Claim | None, Grid]]:
        if claims is None:
            shown, in_doubt = self.sifted(weight)
            claims = [*filter(None, shown), *in_doubt]
        return super().decided(weight, claims) if claims else iter(())

    def _answers(self, cells: Grid, is_star: int, slack: float) -> Grid:
        """Ask whether each cell can hold no star, or a whole one."""
        shares, steps = self._shares[is_star], _STEPS_PER_CELL * len(self.cells)
        parts = min(thread_count(), -(-len(cells) // (2 * WIDTH)))
        questions = [
            descent.questions(cells[part::parts], 1 - is_star, shares[cells[part::parts]])
            for part in range(parts)
        ]
        busy = [(descent.workspace(self._system), asked) for asked in questions]
        while busy:
            self._check()
            done = side_by_side(lambda it: descent.descend(self._system, *it, slack, steps), busy)
            busy = [it for it, is_done in zip(busy, done, strict=True) if not is_done]
        answers = np.empty(len(self.cells), int)
        for asked in questions:
            shares[asked.variables], answers[asked.variables] = asked.points, asked.answers
            self._slacks[is_star, asked.variables] = asked.slacks
            self._position.spend(int(asked.steps.sum()) * len(self.cells) // 16)
        return answers[cells]
