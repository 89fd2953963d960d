"""Three ways to find a plain step above level 3."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

from starbattle.errors import BudgetError
from starbattle.explaining.chain import what_if
from starbattle.explaining.covers.relaxation import Claim, Relaxation
from starbattle.explaining.covers.technique import MARGIN, Covers, suggestions
from starbattle.explaining.direct import Direct
from starbattle.explaining.path import Cost, Finder, Offer, Path, StepOrder
from starbattle.explaining.plain import Burden
from starbattle.explaining.plain.chains import ShortChain
from starbattle.explaining.plain.counts import Count, rounded, tiled, tiled_round, told
from starbattle.explaining.step import Step
from starbattle.propagation.chains import ChainFinder, Outline
from starbattle.vocabulary import Cell, cells_of

_LEEWAY = 4
"""A chain whose price is this much above a step in hand may still win, by leading to more."""


@dataclass(frozen=True)
class _Plain(Finder):
    prices: Mapping[Direct, int]
    """The techniques that a chain may use, and about what a link of each one weighs."""
    burden: Burden
    links: int
    """The most links of a what-if, with its contradiction."""
    compared: int
    """How many what-ifs are put into words, to show the best."""

    def _lightest(self, path: Path, order: StepOrder, chains: Iterable[list[Step]]) -> Offer | None:
        """Offer the cheapest of the first few chains that are short enough."""
        offers, short = [], (chain for chain in chains if 0 < len(chain) <= self.links + 1)
        with suppress(BudgetError):  # What was found until then still stands.
            for chain in islice(short, self.compared):
                cost = path.cost(order, self.burden.of_chain(chain), (), chain[0].stars)
                offers.append(Offer(cost, partial(what_if, path.position, chain, "what-if", 4)))
        return _cheapest(offers)


def _cheapest(offers: Iterable[Offer | None]) -> Offer | None:
    return min(filter(None, offers), key=lambda offer: offer.cost, default=None)


@dataclass(frozen=True)
class ShortWhatIfs(_Plain):
    """What-ifs from a search at every open cell."""

    limits: tuple[int, ...]
    """Limits on a chain's price. Each is tried only if those before it gave nothing."""
    work: int
    """The most that one search may spend."""

    def offer(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        prices = {technique.propagator: price for technique, price in self.prices.items()}
        finder = ChainFinder(path.position, prices, self.links)
        stop = path.position.work + self.work
        for limit in self.limits:
            found = self._outlines(path, finder, min(limit, under[0] + _LEEWAY), stop)
            found.sort(key=lambda outline: path.cost(order, outline.price, (), [outline.star]))
            chains = map(ShortChain(path, [*self.prices]).outlined, found)
            if (offer := self._lightest(path, order, chains)) or limit > under[0]:
                return offer
        return None

    def _outlines(self, path: Path, finder: ChainFinder, most: float, stop: int) -> list[Outline]:
        """The cheapest chain against each cell. Once there are enough, it seeks no dearer ones."""
        found: list[Outline] = []
        with suppress(BudgetError):
            for cell in cells_of(path.position.open_grid()):
                path.check()
                if path.position.work < stop and (outline := finder.cheapest(cell, int(most))):
                    found.append(outline)
                    most = min([most, *sorted(it.price for it in found)[2 * self.compared :]])
        return found


@dataclass(frozen=True)
class SimpleCovers(_Plain):
    """Covers that count everything once. The linear program suggests which units to compare.

    If no count can be completed as the board stands, one may be told as a what-if: with a star in
    some cell, it has too little room.
    """

    covers: Covers
    units: int
    """The most units of a cover."""
    claims: int
    """For how many of the cells that the program can decide it is asked for covers."""
    may_cross: bool = False
    """Whether the needing units may share an open cell. That is plain, but hard to follow."""

    def offer(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        position, covers, pairs = path.position, [], list[tuple[Count, Cell]]()
        for count, cells in self._suggested(path, order).items():
            path.deadline.check()
            covers.append(tight := tiled(position, count, 0, self.may_cross))
            pairs += ((count, it) for it in cells if not (tight and it in tight.emptied))
        pairs.sort(key=lambda it: path.cost(order, sum(map(len, it[0])), (), [it[1]]))
        roomy = filter(None, (tiled_round(position, *pair) for pair in pairs))
        offers = []
        for cover in filter(None, [*covers, *islice(roomy, self.compared)]):
            if cover.stars or cover.empty or cover.spare < 0:
                step = told(position, cover)
                weight = self.burden.of_link(step) + self.burden.spare * max(0, cover.spare)
                cost = path.cost(order, weight, step.stars, step.empty)
                offers.append(Offer(cost, partial(told, position, cover)))
        chains = (self._against(ShortChain(path, [*self.prices]), *pair) for pair in pairs)
        return _cheapest(offers) or self._lightest(path, order, chains)

    def _suggested(self, path: Path, order: StepOrder) -> dict[Count, dict[Cell, None]]:
        """Counts that are worth a try, each with the cells that it may show to be empty."""
        if not self.covers.applies(path):
            return {}
        relaxation, found = self.covers.relaxed(path), dict[Count, dict[Cell, None]]()
        suggested = suggestions(relaxation, self.covers.tiers, order, self.claims)
        with suppress(BudgetError):
            for claim, weights in suggested:
                if weights is None:
                    continue
                cells = [relaxation.cells[claim[0]]] if claim and not claim[1] else []
                for count in rounded(relaxation.units, weights, self.units):
                    found.setdefault(count, {}).update(dict.fromkeys(cells))
        return found

    def _against(self, chain: ShortChain, count: Count, cell: Cell) -> list[Step]:
        with chain.supposing(cell):
            return chain.short_of_room(count, self.may_cross)


@dataclass(frozen=True)
class WhatIfsWithCovers(_Plain):
    """What-ifs that take a few easy links, and end in a cover that has too little room."""

    covers: Covers
    units: int
    rounds: int
    """The most rounds of easy links."""

    def offer(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        return self._lightest(path, order, (self._against(path, it) for it in self._suspects(path)))

    def _suspects(self, path: Path) -> Iterator[Cell]:
        """The cells that some cover may empty, by its tier. Such a chain adds up to a cover."""
        if self.covers.applies(path):
            relaxation, seen = self.covers.relaxed(path), set[Claim | None]([None])
            for tier in self.covers.tiers[-2:]:
                shown, in_doubt = relaxation.sifted(tier + MARGIN)
                claims = {*shown, *in_doubt} - seen
                seen |= claims
                empty = (cell for cell, is_star in sorted(filter(None, claims)) if not is_star)
                yield from map(relaxation.cells.__getitem__, empty)

    def _against(self, path: Path, cell: Cell) -> list[Step]:
        """A short chain against a cell. If the most rounds give no cover, fewer give none."""
        found = []
        for rounds in range(self.rounds, 0, -1):
            chain = ShortChain(path, [*self.prices])
            with chain.supposing(cell):
                for _ in range(rounds):
                    chain.play_round()
                if not (counts := list(self._lacking(path))):
                    break
                lightest = dict.fromkeys(count for some in reversed(counts) for count in some)
                chains = filter(None, (chain.short_of_room(it, may_cross=True) for it in lightest))
                found += [it for it in islice(chains, 2) if len(it) <= self.links + 1]
        return min(found, key=self.burden.of_chain, default=[])

    def _lacking(self, path: Path) -> Iterator[Sequence[Count]]:
        """For each tier that has a cover with too little room, the counts that this suggests."""
        if not self.covers.applies(path):
            return
        relaxation = Relaxation(path.position, self.covers.tile_weight, path.check)
        for tier in reversed(self.covers.tiers):
            if not (found := next(relaxation.decided(tier + MARGIN, []), None)):
                return
            yield list(rounded(relaxation.units, found[1], self.units))
