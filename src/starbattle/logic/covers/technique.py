"""Covers on the solving path, the lightest first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from starbattle.errors import BudgetError
from starbattle.logic.covers.cover import Cover, cover_of, whole_weights
from starbattle.logic.covers.relaxation import TILE_WEIGHT, Claim, Relaxation
from starbattle.logic.covers.words import count_of, step_of
from starbattle.logic.path import READABLE, Cost, Offer, Path, Technique
from starbattle.logic.step import Step
from starbattle.vocabulary import Grid

TIERS = 3, 5, 7, 10, 14, 20, 28, 40
"""A round is all that the covers of the lowest useful tier of weight decide."""

_MARGIN = 0.0371
"""No cover weighs just this much more than a tier, so rounding cannot move one across."""
_MOST_CELLS = 640
"""The time grows with the fourth power of the open cells, and is some seconds at this many."""
_WORKED_OUT, _EFFORT = 12, 5

_Proofs = dict[Claim | None, Grid]


class Covers(Technique):
    def __init__(self, name: str, level: int, lightest: int, heaviest: int) -> None:
        self.name, self.level = name, level
        self._tiers = [tier for tier in TIERS if lightest <= tier <= heaviest]

    def _by_tier(
        self, relaxation: Relaxation, tiers: Sequence[int]
    ) -> Iterator[tuple[int, _Proofs]]:
        """What each tier decides, from the highest down. Only the first need try every cell."""
        claims = None
        for tier in reversed(tiers):
            proofs: _Proofs = {}
            try:
                proofs.update(relaxation.decided(tier + _MARGIN, claims))
            finally:  # What was found before the budget ran out still stands.
                if proofs:
                    yield tier, proofs
            if not proofs:
                return
            claims = None if None in proofs else list(filter(None, proofs))

    def _suggestions(self, relaxation: Relaxation) -> Iterator[Grid]:
        """Weights for all that can be decided. The lightest are often fractions, and a higher limit
        favours covers with nothing to spare, which are more often whole."""
        claims: list[Claim] = []
        for _, proofs in self._by_tier(relaxation, self._tiers):
            claims = claims or list(filter(None, proofs))
            yield from proofs.values()
        for times in (2, 4, 32) if claims else ():
            yield from (
                weights for _, weights in relaxation.decided(times * self._tiers[-1], claims)
            )

    def advance(self, path: Path) -> float | None:
        if path.position.open_cells > _MOST_CELLS:
            return None
        relaxation, tiers = _relaxed(path), self._tiers
        # Where the search starts changes only its time, and the last round's tier is a good guess.
        start = min(path.memory.get((self, "tier"), 2) + 1, len(tiers) - 1)
        for some in tiers[: start + 1], tiers[start + 1 :]:
            if found := list(self._by_tier(relaxation, some)):
                tier, proofs = found[-1]
                if None in proofs:
                    return None
                path.memory[self, "tier"] = tiers.index(tier)
                for cell, is_star in sorted(filter(None, proofs), key=lambda claim: claim[1]):
                    path.position.decide(relaxation.cells[cell], is_star)
                return _EFFORT * tier
        return None

    def offer(self, path: Path, under: Cost) -> Offer | None:
        if not 0 < path.position.open_cells <= _MOST_CELLS:
            return None
        relaxation, found = _relaxed(path), {}
        with suppress(BudgetError):
            for weights in self._suggestions(relaxation):
                if (whole := whole_weights(weights)) is not None:
                    found[whole.tobytes()] = whole
        prices = np.where(np.arange(len(relaxation.totals)) < len(relaxation.units), 1, TILE_WEIGHT)
        lightest = sorted(found.values(), key=lambda whole: np.abs(whole) @ prices)
        covers = (cover_of(relaxation, whole) for whole in lightest[:_WORKED_OUT])
        offers = [
            (path.cost(c.weight, c.stars, c.emptied), c) for c in covers if c.weight <= READABLE
        ]
        if not offers:
            return None
        cost, cover = min(offers, key=lambda offer: offer[0])

        def step() -> Step:
            told = step_of(cover, self.level)
            path.memory.setdefault(Covers, {})[told.text] = cover
            return told

        return Offer(cost, step)


def _relaxed(path: Path) -> Relaxation:
    return Relaxation(path.position, path.check, path.memory.setdefault(Relaxation, []))


def with_lemmas(steps: Sequence[Step], path: Path) -> Iterator[Step]:
    """The steps of a path, with each count that several covers share shown once, and then cited."""
    known: dict[str, Cover] = path.memory.get(Covers, {})
    covers = [next((known[t] for t in known if step.text.startswith(t)), None) for step in steps]
    keys = [c and c.covering and (*c.needing.items(), None, *c.covering.items()) for c in covers]
    uses, numbers = Counter(filter(None, keys)), dict[object, int]()
    for step, cover, key in zip(steps, covers, keys, strict=True):
        if not (cover and key and uses[key] > 1):
            yield step
        elif key in numbers:
            yield replace(
                step, text=step.text.replace(count_of(cover), count_of(cover, numbers[key]))
            )
        else:
            numbers[key] = len(numbers) + 1
            text = f"Lemma {numbers[key]}. {count_of(cover)}"
            lemma = Step("count", step.level, text, units=step.units, covering=step.covering)
            yield replace(
                step, text=step.text.replace(count_of(cover) + " ", text + "\n"), lemmas=(lemma,)
            )
