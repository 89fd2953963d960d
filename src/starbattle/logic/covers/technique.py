"""Covers on the solving path, the lightest first."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from starbattle.errors import BudgetError
from starbattle.logic.covers.cover import Cover, cover_of, whole_weights
from starbattle.logic.covers.relaxation import Claim, Relaxation
from starbattle.logic.covers.words import step_of
from starbattle.logic.path import READABLE, Cost, Offer, Path, Technique
from starbattle.logic.step import Step
from starbattle.vocabulary import Grid

TIERS = 3, 5, 7, 10, 14, 20, 28, 40
"""A round is all that the covers of the lowest useful tier of weight decide."""

_MARGIN = 0.0371
"""Weights are simple fractions, so none lies just this far above a tier for rounding to tip."""
_MOST_CELLS = 640
"""The time grows with the fourth power of the open cells, and is some seconds at this many."""
_WORKED_OUT, _EFFORT = 12, 5


class _Proof(NamedTuple):
    tier: int
    claim: Claim | None
    weights: Grid


class Covers(Technique):
    def __init__(self, name: str, level: int, lightest: int, heaviest: int) -> None:
        self.name, self.level = name, level
        self._tiers = [tier for tier in TIERS if lightest <= tier <= heaviest]
        self.most_effort = _EFFORT * max(self._tiers)

    def advance(self, path: Path) -> int | None:
        if path.position.open_cells > _MOST_CELLS:
            return None
        relaxation, tiers = _relaxed(path), self._tiers
        # Where the search starts changes only its time, and the last round's tier is a good guess.
        start = min(path.memory.get((self, "tier"), 2) + 1, len(tiers) - 1)
        for some in tiers[: start + 1], tiers[start + 1 :]:
            if proofs := list(_proofs(relaxation, some)):
                tier = proofs[-1].tier
                claims = [proof.claim for proof in proofs if proof.tier == tier]
                if None in claims:
                    return None
                path.memory[self, "tier"] = tiers.index(tier)
                for cell, is_star in filter(None, claims):
                    path.position.decide(relaxation.cells[cell], is_star)
                return _EFFORT * tier
        return None

    def offer(self, path: Path, under: Cost) -> Offer | None:
        if not 0 < path.position.open_cells <= _MOST_CELLS:
            return None
        relaxation, found, decidable = _relaxed(path), {}, set()
        with suppress(BudgetError):  # What was found until then still stands.
            for claim, weights in _suggestions(relaxation, self._tiers):
                # In whole numbers a cover is heavier, and may decide what is beyond this level.
                decidable.update([relaxation.cells[claim[0]]] if claim else [])
                if (whole := whole_weights(weights)) is not None:
                    found[whole.tobytes()] = whole
        tenths = np.rint(10 * relaxation.prices).astype(int)
        lightest = sorted(found.values(), key=lambda whole: np.abs(whole) @ tenths)
        covers = (cover_of(relaxation, whole, decidable) for whole in lightest[:_WORKED_OUT])
        offers = [
            (path.cost(c.weight, c.stars, c.emptied), c)
            for c in covers
            if c.weight <= READABLE and (c.stars or c.empty or c.spare < 0)
        ]
        if not offers:
            return None
        cost, cover = min(offers, key=lambda offer: offer[0])

        def step() -> Step:
            told = step_of(cover, self.level)
            path.memory.setdefault(Cover, {})[told.text] = cover
            return told

        return Offer(cost, step)


def _relaxed(path: Path) -> Relaxation:
    return Relaxation(path.position, path.check, path.memory.setdefault(Relaxation, []))


def _proofs(relaxation: Relaxation, tiers: Sequence[int]) -> Iterator[_Proof]:
    """What each tier decides, from the highest down. Only the first need try every cell."""
    claims = None
    for tier in reversed(tiers):
        found = []
        for claim, weights in relaxation.decided(tier + _MARGIN, claims):
            found.append(claim)
            yield _Proof(tier, claim, weights)
        if not found:
            return
        claims = None if None in found else list(filter(None, found))


def _suggestions(
    relaxation: Relaxation, tiers: Sequence[int]
) -> Iterator[tuple[Claim | None, Grid]]:
    """Weights for all that can be decided. The lightest are often fractions, and a higher limit
    favours covers with nothing to spare, which are more often whole."""
    claims = set()
    for proof in _proofs(relaxation, tiers):
        claims.add(proof.claim)
        yield proof.claim, proof.weights
    for times in (2, 4, 32) if any(claims) else ():
        yield from relaxation.decided(times * tiers[-1], list(filter(None, claims)))
