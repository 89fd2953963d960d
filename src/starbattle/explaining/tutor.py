"""Choosing the step that a person is shown. Hints and explanations take their steps from here."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from starbattle.errors import BudgetError
from starbattle.explaining.path import (
    ANY_COST,
    Cost,
    Finder,
    Offer,
    Path,
    StepOrder,
    Techniques,
    made,
)
from starbattle.explaining.plain import is_plain
from starbattle.explaining.step import CONTRADICTION, Step
from starbattle.explaining.what_if import WhatIf
from starbattle.explaining.wording import concluded
from starbattle.vocabulary import Cell

Groups = Sequence[Sequence[Finder]]
"""A step comes from the first group that has one."""


@dataclass(frozen=True)
class Tutor:
    """Everything, besides a path's techniques, that decides which steps explain a puzzle."""

    order: StepOrder
    by_stars: Mapping[int, Groups]
    """For boards with at least that number of stars: the finders that are tried after
    level 3, and before the path's own harder techniques."""

    def step(self, path: Path) -> Step | None:
        """Take the easiest step."""
        position, levels = path.position, path.techniques.by_level
        offer = path.cheapest((it for it in levels if it[0].level <= 3), self.order)
        step = offer.step() if offer else None
        if step is None and position.open_cells and path.techniques.level > 3:
            if offer := self._found(path):
                step = _levelled(path, offer.step())
            elif offer := path.cheapest((it for it in levels if it[0].level > 3), self.order):
                step = offer.step()
        if step is None:
            return None
        return made(position, concluded(replace(step, plain=is_plain(step, position.stars))))

    def _found(self, path: Path) -> Offer | None:
        """Ask the finders. After the first few steps, their leftovers are tried before a search."""
        stars = max(least for least in self.by_stars if least <= path.position.stars)
        searched: list[tuple[Sequence[Finder], Cost]] = path.memory.setdefault(Tutor, [])
        groups = self.by_stars[stars]
        # The last group's steps are not plain.
        if len(searched) >= self.order.searches and searched[-1][0] is not groups[-1]:
            finders, cost = searched[-1]
            under = (cost[0] + self.order.leftover,) if finders is groups[0] else ANY_COST
            if offer := path.best((it.leftover for it in finders), self.order, under):
                return offer
        for finders in groups:
            if offer := path.cheapest([finders], self.order):
                searched.append((finders, offer.cost))
                return offer
        return None

    def steps(self, path: Path) -> Iterator[Step]:
        """Take every step. One that places stars also clears the units that they fill."""
        clearing = Path(path.position, path.techniques.only("full unit"), path.deadline)
        while step := self.step(path):
            after = clearing.step(self.order) if step.stars else None
            if after and after.technique != CONTRADICTION:
                empty = tuple(sorted(step.empty + after.empty))
                step, after = replace(step, text=f"{step.text} {after.text}", empty=empty), None
            yield from filter(None, [step, after])
            if (after or step).technique == CONTRADICTION:
                return


def _levelled(path: Path, step: Step) -> Step:
    """Give a step level 5 if a rating's level 4 would never come to its marks, by any way.

    So the hardest step of an explanation has the puzzle's level.
    """
    wanted = {*step.stars, *step.empty}
    known: set[Cell] = path.memory.setdefault(_levelled, set())
    position, facts = path.position, path.position.facts
    if not wanted <= known:
        rating = path.with_techniques(_soonest(path.techniques.up_to(4)))
        with suppress(BudgetError):
            for _ in chain(rating.slow_rounds(), [None]):
                known.update(position.decided(True, facts), position.decided(False, facts))
                if wanted <= known:
                    break
        position.rewind(facts)
    if wanted <= known:
        return step
    return replace(step, level=5, technique="long what-if" if step.chain else step.technique)


def _soonest(techniques: Techniques) -> Techniques:
    """The same techniques, after a part of one that does much of their work in far less time."""
    quick = (
        replace(each, by=tuple(it for it in each.by if it.quick_propagator))
        for each in techniques
        if isinstance(each, WhatIf)
    )
    return Techniques([*quick, *techniques])
