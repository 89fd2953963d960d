"""Covers on the solving path, the lightest first."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from starbattle.errors import BudgetError
from starbattle.explaining.covers.cover import Cover, cover_of, whole_weights
from starbattle.explaining.covers.relaxation import Claim, Relaxation, Sifted
from starbattle.explaining.covers.screening import Points, Screened
from starbattle.explaining.covers.words import count_of, step_of, weighed
from starbattle.explaining.path import Cost, Offer, Path, StepOrder, Technique
from starbattle.explaining.step import Step
from starbattle.vocabulary import Grid

MARGIN = 0.0371
"""Added to each tier. Weights are simple fractions, so none is close enough to the sum for
rounding to decide on which side it falls."""


_FEW = 10
"""How many claims get their covers worked out. More do not make explanations shorter."""


@dataclass(frozen=True)
class Covers(Technique):
    tiers: tuple[int, ...]
    """Limits on a cover's weight. A round is all that the lowest useful tier decides."""
    effort: int
    """The effort of a round is this times its tier."""
    tile_weight: float
    """What a tile adds to that weight. A unit adds 1."""
    most_cells: int
    """With more open cells it finds nothing, as its time grows with their fourth power."""

    @property
    def most_effort(self) -> int:
        return self.effort * max(self.tiers)

    def applies(self, path: Path) -> bool:
        return path.position.open_cells <= self.most_cells and bool(path.position.open_units())

    def relaxed(self, path: Path) -> Relaxation:
        points = path.memory.setdefault((Points, self.tile_weight), Points())
        return Screened(path.position, self.tile_weight, path.check, points)

    def advance(self, path: Path) -> int | None:
        if not self.applies(path):
            return None
        relaxation, tiers = self.relaxed(path), self.tiers
        # The first tier tried changes only the work done, and the last round's is a good guess.
        start = min(path.memory.get((self, "tier"), 2) + 1, len(tiers) - 1)
        for some in tiers[: start + 1], tiers[start + 1 :]:
            tier, claims = _lowest_useful(relaxation, some)
            if None in claims:
                return None
            if claims:
                path.memory[self, "tier"] = tiers.index(tier)
                for cell, is_star in filter(None, claims):
                    path.position.decide(relaxation.cells[cell], is_star)
                return self.effort * tier
        return None

    def offer(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        if not self.applies(path):
            return None
        relaxation, found, decidable = self.relaxed(path), {}, set()
        with suppress(BudgetError):  # What was found until then still stands.
            for claim, weights in suggestions(relaxation, self.tiers, order):
                # In whole numbers a cover is heavier, and may decide what is beyond this level.
                decidable.update([relaxation.cells[claim[0]]] if claim else [])
                whole = None if weights is None else whole_weights(weights, order.largest_multiple)
                if whole is not None:
                    found[whole.tobytes()] = whole
        tenths, units = np.rint(10 * relaxation.prices).astype(int), len(relaxation.units)
        lightest = sorted(found.values(), key=lambda whole: np.abs(whole) @ tenths)
        covers = (
            cover_of(relaxation, whole, decidable, order.most_cases)
            for whole in lightest[: order.covers_compared]
            if np.abs(whole[:units]).sum() <= order.heaviest
        )
        offers = [
            (path.cost(order, each.weight(order), each.stars, each.emptied), each)
            for each in covers
            if each.weight(order) <= order.heaviest and (each.stars or each.empty or each.spare < 0)
        ]
        if not offers:
            return None
        cost, cover = min(offers, key=lambda offer: offer[0])

        def step() -> Step:
            told = step_of(cover, self.level, weighed(cover), plain=False)
            path.memory.setdefault(Cover, {})[count_of(cover), told.tiles] = cover
            return told

        return Offer(cost, step)


def _sifted(relaxation: Relaxation, tiers: Sequence[int]) -> dict[int, Sifted]:
    """Sift the claims of each tier that may decide anything. Only the highest tries every cell."""
    left, sifted = None, {}
    for tier in reversed(tiers):
        shown, in_doubt = found = relaxation.sifted(tier + MARGIN, left)
        if not (shown or in_doubt):
            break
        sifted[tier], left = found, None if None in shown else [*filter(None, shown), *in_doubt]
    return dict(reversed(sifted.items()))


def _lowest_useful(relaxation: Relaxation, tiers: Sequence[int]) -> tuple[int, list[Claim | None]]:
    """Find the lowest tier that decides anything, and what it decides."""
    for tier, (shown, in_doubt) in _sifted(relaxation, tiers).items():
        if in_doubt:
            shown += [claim for claim, _ in relaxation.decided(tier + MARGIN, in_doubt)]
        if shown:
            return tier, shown
    return 0, []


def suggestions(
    relaxation: Relaxation, tiers: Sequence[int], order: StepOrder, most: int = _FEW
) -> Iterator[tuple[Claim | None, Grid | None]]:
    """Yield covers for the few claims of the lowest tiers.

    Each claim that is known to be within the tiers also comes, with a cover or without.
    """
    sifted, lowest = _sifted(relaxation, tiers), dict[Claim, int]()
    for tier, (shown, in_doubt) in sifted.items():
        yield from ((claim, None) for claim in shown)
        lowest |= {it: tier for it in [*filter(None, shown), *in_doubt] if it not in lowest}
    few = list(lowest)[:most]
    # The simplex method goes most quickly from a wide limit to a narrow one.
    widest = order.wider_limit * tiers[-1]
    yield from ((None, weights) for _, weights in relaxation.decided(widest, few))
    for tier in reversed(sifted):
        yield from relaxation.decided(tier + MARGIN, [it for it in few if lowest[it] <= tier])
