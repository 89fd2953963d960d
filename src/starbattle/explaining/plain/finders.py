"""Three ways to find a plain step above level 3."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import Generic, TypeVar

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

T = TypeVar("T")
_Suggested = dict[Count, dict[Cell, None]]
"""Counts that are worth a try, each with the cells that it may show to be empty."""

_LEEWAY = 2
"""A chain whose price is this much above a step in hand may still win, by leading to more."""
_WORDING = 2
"""A chain seldom weighs less than its price and this, once it has been put into words."""
_ENOUGH = 6
"""With so many chains in hand, no dearer ones are sought."""


@dataclass(frozen=True, eq=False)
class _Plain(Finder, Generic[T]):
    """It searches for leads, and works out the best. Those left over can serve later steps."""

    prices: Mapping[Direct, int]
    """The techniques that a chain may use, and about what a link of each one weighs."""
    burden: Burden
    links: int
    """The most links of a what-if, with its contradiction."""
    compared: int
    """How many what-ifs are put into words, to show the best."""

    def offer(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        for leads in self._searches(path, order, under):
            path.memory[self] = leads
            if offer := self.leftover(path, order, under):
                return offer
        return None

    @abstractmethod
    def _searches(self, path: Path, order: StepOrder, under: Cost) -> Iterator[T]:
        """Yield the leads of each search. The next is made only if these give no step."""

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


@dataclass(frozen=True, eq=False)
class ShortWhatIfs(_Plain[list[Outline]]):
    """What-ifs from a search at every open cell."""

    limits: tuple[int, ...]
    """Limits on a chain's price. Each is tried only if those before it gave nothing."""
    work: int
    """The most that one search may spend."""

    def _searches(self, path: Path, order: StepOrder, under: Cost) -> Iterator[list[Outline]]:
        prices = {technique.propagator: price for technique, price in self.prices.items()}
        finder = ChainFinder(path.position, prices, self.links)
        stop = path.position.work + self.work
        for limit in self.limits:
            yield self._outlines(path, finder, min(limit, under[0] + _LEEWAY), stop)
            if limit > under[0]:
                return

    def leftover(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        is_open, best = path.position.open_grid(), None
        outlines = [it for it in path.memory.get(self, ()) if is_open[it.star]]
        guesses = [path.cost(order, it.price + _WORDING, (), [it.star]) for it in outlines]
        chain, left = ShortChain(path, [*self.prices]), self.compared
        for guess, outline in sorted(zip(guesses, outlines, strict=True), key=itemgetter(0)):
            if not left or guess >= under:
                break
            if offer := self._lightest(path, order, [chain.outlined(outline)]):
                best, left = _cheapest([best, offer]), left - 1
                under = min(under, offer.cost)
        return best

    def _outlines(self, path: Path, finder: ChainFinder, most: float, stop: int) -> list[Outline]:
        """The cheapest chain against each cell."""
        found: list[Outline] = []
        with suppress(BudgetError):
            for cell in cells_of(path.position.open_grid()):
                path.check()
                if path.position.work < stop and (outline := finder.cheapest(cell, int(most))):
                    found.append(outline)
                    most = min([most, *sorted(it.price for it in found)[_ENOUGH:]])
        return found


@dataclass(frozen=True, eq=False)
class SimpleCovers(_Plain[_Suggested]):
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

    def leftover(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        position, covers, pairs = path.position, [], list[tuple[Count, Cell]]()
        is_open, open_units = position.open_grid(), set(position.open_units())
        for count, suspects in path.memory.get(self, {}).items():
            path.deadline.check()
            if not open_units.issuperset(count.needing + count.covering):
                continue
            cells = filter(is_open.item, suspects)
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

    def _searches(self, path: Path, order: StepOrder, under: Cost) -> Iterator[_Suggested]:
        if not self.covers.applies(path):
            return
        relaxation, found = self.covers.relaxed(path), _Suggested()
        suggested = suggestions(relaxation, self.covers.tiers, order, self.claims)
        with suppress(BudgetError):
            for claim, weights in suggested:
                if weights is None:
                    continue
                cells = [relaxation.cells[claim[0]]] if claim and not claim[1] else []
                for count in rounded(relaxation.units, weights, self.units):
                    found.setdefault(count, {}).update(dict.fromkeys(cells))
        yield found

    def _against(self, chain: ShortChain, count: Count, cell: Cell) -> list[Step]:
        with chain.supposing(cell):
            return chain.short_of_room(count, self.may_cross)


@dataclass(frozen=True, eq=False)
class WhatIfsWithCovers(_Plain[list[Cell]]):
    """What-ifs that take a few easy links, and end in a cover that has too little room."""

    covers: Covers
    units: int
    rounds: int
    """The most rounds of easy links."""

    def leftover(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        suspects, is_open = path.memory.get(self, []), path.position.open_grid()
        cells = (suspects.pop() for _ in range(len(suspects)))
        chains = (self._against(path, cell) for cell in cells if is_open[cell])
        return self._lightest(path, order, chains)

    def _searches(self, path: Path, order: StepOrder, under: Cost) -> Iterator[list[Cell]]:
        """The cells that some cover may empty, by its tier. Such a chain adds up to a cover."""
        if self.covers.applies(path):
            relaxation, seen = self.covers.relaxed(path), set[Claim | None]([None])
            for tier in self.covers.tiers[-2:]:
                shown, in_doubt = relaxation.sifted(tier + MARGIN)
                claims = sorted(filter(None, {*shown, *in_doubt} - seen), reverse=True)
                seen.update(claims)
                yield [relaxation.cells[cell] for cell, is_star in claims if not is_star]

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
