"""The one solving path: a position, and the easiest technique that moves it on, again and again.

Ratings read its rounds, hints and explanations its steps, and the generator where it ends.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from starbattle.deduction.engine import settle
from starbattle.deduction.phrases import agree
from starbattle.deduction.position import Position
from starbattle.errors import BudgetError
from starbattle.logic.step import Step
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Cell

Cost = tuple[float, ...]
"""How hard a step is for a person. Costs are compared only within one level."""

ANY_COST: Cost = (math.inf,)
NO_COST: Cost = (-math.inf,)
READABLE = 60
"""A step that weighs more than this is not shown."""


class Offer(NamedTuple):
    cost: Cost
    step: Callable[[], Step]
    """Puts it into words, and leaves the position as it is."""


class Round(NamedTuple):
    """All that one technique found in one position."""

    technique: "Technique"
    effort: int
    """What it takes to find that on an empty board."""
    open_cells: int


class Technique(ABC):
    """A way to decide cells, which may take it that the easier ones have nothing to say."""

    name: str
    level: int
    most_effort: int
    """The most that `advance` returns."""
    quick_propagators = 0
    """Those of the engine's quick rules that do the same."""

    @abstractmethod
    def advance(self, path: "Path") -> int | None:
        """Mark all that it finds, whatever the board's orientation. Returns the effort of that."""

    @abstractmethod
    def offer(self, path: "Path", under: Cost) -> Offer | None:
        """Its easiest step, or a contradiction. It need not look for any that costs more."""


class Techniques:
    """Some techniques, the easiest first."""

    def __init__(self, *techniques: Technique) -> None:
        self.techniques = techniques
        self.quick_propagators = sum(technique.quick_propagators for technique in techniques)
        self.slow = tuple(technique for technique in techniques if not technique.quick_propagators)

    def up_to(self, level: int) -> "Techniques":
        return Techniques(*(each for each in self.techniques if each.level <= level))


class Path:
    """Only search needs the `oracle`. A technique may spend so much `work` on finding a step."""

    def __init__(
        self,
        position: Position,
        techniques: Techniques,
        deadline: Deadline,
        oracle: Oracle | None = None,
        work: float = math.inf,
    ) -> None:
        self.position, self.techniques, self.deadline, self.oracle = (
            position,
            techniques,
            deadline,
            oracle,
        )
        self._work, self._most_work = work, math.inf
        self.memory: dict[object, Any] = {}
        """What each technique has learnt, and may use again further along."""

    def check(self) -> None:
        self.deadline.check()
        if self.position.work > self._most_work:
            raise BudgetError("no step was found within the budget")

    def cost(self, weight: float, stars: Sequence[Cell], empty: Sequence[Cell]) -> Cost:
        """Above level 3: a step's weight, less 1 for each doubling of the cells that it decides,
        together with the quick rules after it. One that leads nowhere must be followed by more."""
        position, facts = self.position, self.position.facts
        position.mark(stars, empty)
        decided = (
            position.open_cells if not settle(position, self.techniques.quick_propagators) else 0
        )
        decided += position.facts - facts
        position.rewind(facts)
        return round(weight - decided.bit_length(), 1), -decided

    def _round(self, techniques: tuple[Technique, ...]) -> Round | None:
        self.deadline.check()
        open_cells = self.position.open_cells
        for technique in techniques:
            if not self.position.is_broken and (effort := technique.advance(self)) is not None:
                return Round(technique, effort, open_cells)
        return None

    def rounds(self) -> Iterator[Round]:
        while self.position.open_cells and (taken := self._round(self.techniques.techniques)):
            yield taken

    def finish(self, enough: int = 0) -> int:
        """Go where `rounds` does, but sooner, or until `enough` cells are open. Returns those."""
        position, techniques = self.position, self.techniques
        while settle(position, techniques.quick_propagators) and position.open_cells > max(
            enough, 0
        ):
            if not self._round(techniques.slow):
                break
        return position.open_cells

    def step(self) -> Step | None:
        """Take the cheapest step of the lowest level that has any."""
        self.deadline.check()
        for _, techniques in groupby(self.techniques.techniques, lambda each: each.level):
            best = None
            for technique in techniques:
                self._most_work = self.position.work + self._work
                with suppress(BudgetError):
                    under = best.cost if best else ANY_COST
                    if (offer := technique.offer(self, under)) and offer.cost < under:
                        best = offer
            if best:
                return made(self.position, best.step())
        return None


def made(position: Position, step: Step) -> Step:
    """Make a step's marks, and return it with the cells that its stars clear."""
    before = position.facts
    position.mark(step.stars, step.empty)
    empty, text = position.decided(False, before), step.text
    if len(empty) > len(step.empty):
        text += f" The cells around {agree(step.stars, 'it', 'them')} are empty."
    return replace(step, text=text, empty=empty)
