"""What-ifs: suppose a star, and follow the easier techniques to a contradiction."""

from collections.abc import Sequence
from dataclasses import dataclass

from starbattle.explaining.chain import Chain, what_if
from starbattle.explaining.direct import Direct
from starbattle.explaining.path import ANY_COST, Cost, Offer, Path, StepOrder, Technique
from starbattle.explaining.step import Step
from starbattle.propagation.propagators import propagator_set
from starbattle.propagation.supposing import refuted
from starbattle.support.forks import cached_property
from starbattle.vocabulary import Cell


@dataclass(frozen=True)
class WhatIf(Technique):
    by: tuple[Direct, ...]
    """The techniques that a chain may use."""
    rounds: int
    """The most rounds of them between the assumption and the contradiction."""
    efforts: tuple[int, ...] = ()
    """The effort of a what-if that takes 0 rounds, 1 round, and so on. Only ratings need it."""

    @property
    def most_effort(self) -> int:
        return max(self.efforts, default=0)

    @cached_property
    def _choices(self) -> dict[int, Sequence[Direct]]:
        """The sets of propagators to try. A chain of quick ones is easier than any other."""
        quick = [each for each in self.by if each.quick_propagator]
        return {propagator_set(*(each.name for each in by)): by for by in (quick, self.by)}

    def _soonest(
        self, path: Path, choices: int = 2
    ) -> tuple[tuple[Cell, ...], int, Sequence[Direct]]:
        """Find the cells with the easiest what-ifs, and the rounds and techniques of those."""
        for propagators in list(self._choices)[:choices]:
            cells, rounds = refuted(path.position, propagators, self.rounds, path.check)
            if cells:
                break
        return cells, rounds, self._choices[propagators]

    def advance(self, path: Path) -> int | None:
        cells, rounds, _ = self._soonest(path)
        path.position.mark(empty=cells)
        if not cells:
            return None
        return self.efforts[rounds] if self.efforts else 0

    def offer(self, path: Path, order: StepOrder, under: Cost) -> Offer | None:
        if under[0] <= order.assumption + order.link:
            return None
        # A chain that needs level 3 takes long to find, and seldom beats a step that is in hand.
        cells, _, by = self._soonest(path, 1 if under < ANY_COST else 2)
        chains = [Chain(path, by).against(cell) for cell in cells[: order.what_ifs_compared]]
        chain = min(chains, key=lambda chain: _weight(chain, order), default=None)
        if chain is None or (weight := _weight(chain, order)) > order.heaviest:
            return None
        cost = path.cost(order, weight, (), chain[0].stars)
        return Offer(cost, lambda: what_if(path.position, chain, self.name, self.level))


class LongWhatIf(WhatIf):
    """A what-if that ratings pass over. It is easier to read than a search, but not to find."""

    def advance(self, path: Path) -> None:
        return None


def _weight(chain: list[Step], order: StepOrder) -> float:
    links = (order.link + len(link.units) + order.tile * len(link.tiles) for link in chain[1:])
    return order.assumption + sum(links)
