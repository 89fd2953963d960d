"""The one solving path: apply the easiest technique that makes progress, again and again.

Ratings read the path's rounds, hints and explanations take its steps, and the generator asks where
it ends.
"""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, NamedTuple

from starbattle.errors import BudgetError
from starbattle.explaining.step import Step
from starbattle.propagation.engine import settle
from starbattle.propagation.phrases import agree, cells_named
from starbattle.propagation.position import Position
from starbattle.propagation.sentences import say
from starbattle.solvers.oracle import Oracle
from starbattle.support.forks import cached_property
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Cell

Cost = tuple[float, ...]
"""How hard a step is for a person. Costs are compared only within one level."""

ANY_COST: Cost = (math.inf,)
NO_COST: Cost = (-math.inf,)


class StepOrder(NamedTuple):
    """The numbers that choose among the steps above level 3.

    A step's weight says how much a reader must keep in mind. Each unit that it names weighs 1.
    """

    tile: float = 0.3
    """The weight of a tile."""
    repeat: int = 2
    """The weight of counting a unit or a tile of a cover once more."""
    assumption: int = 4
    link: int = 3
    """The weights of a what-if's assumption, and of each link of its chain."""
    reward: int = 1
    """What is taken off the weight for each doubling of the cells that the step leads to."""
    heaviest: int = 60
    """A step that weighs more than this is not shown."""
    covers_compared: int = 12
    what_ifs_compared: int = 4
    """How many candidates are worked out in full, to show the best."""
    searches: int = 2
    leftover: int = 3
    """After so many searches for plain steps, a step that the latest one has left over is shown
    if it costs no more than this above the step that it gave."""
    wider_limit: int = 4
    """Covers are also looked for under this multiple of their limit on weight. That favours
    covers with no room to spare, whose weights are more often whole numbers."""
    largest_multiple: int = 12
    """A cover is dropped if its weights need a larger multiple than this to become whole."""
    most_cases: int = 3
    """A cover with room to spare needs a clause for each way to waste it, and keeps this many."""


class Offer(NamedTuple):
    """A step that a technique could take."""

    cost: Cost
    step: Callable[[], Step]
    """Puts the step into words, and leaves the position as it is."""


Way = Callable[["Path", StepOrder, Cost], Offer | None]


class Round(NamedTuple):
    """All that one technique found in one position."""

    technique: "Technique"
    effort: int
    """What it would take to find that on an empty board."""
    open_cells: int


class Finder(ABC):
    """A way to find steps."""

    @abstractmethod
    def offer(self, path: "Path", order: StepOrder, under: Cost) -> Offer | None:
        """Find its easiest step, or a contradiction. It may skip any that cost `under` or more."""

    def leftover(self, path: "Path", order: StepOrder, under: Cost) -> Offer | None:
        """Do the same with no new search, from what it met at an earlier step of this path."""
        return None


@dataclass(frozen=True)
class Technique(Finder):
    """A way to decide cells. It may assume that the easier techniques have found all they can."""

    name: str
    level: int

    @property
    @abstractmethod
    def most_effort(self) -> int:
        """The most that `advance` returns."""

    @property
    def quick_propagator(self) -> int:
        """The quick propagator that decides the same cells, as a set; 0 if there is none."""
        return 0

    @abstractmethod
    def advance(self, path: "Path") -> int | None:
        """Mark every cell that it finds, and return the effort of that; None if it finds none.

        What it finds must not depend on how the board is turned.
        """


class Techniques(tuple[Technique, ...]):
    """Some techniques, the easiest first."""

    @cached_property
    def quick(self) -> int:
        """The set of quick propagators, which apply their techniques in one compiled call."""
        return sum(each.quick_propagator for each in self)

    @cached_property
    def slow(self) -> list[Technique]:
        return [each for each in self if not each.quick_propagator]

    @cached_property
    def by_level(self) -> list[list[Technique]]:
        return [list(some) for _, some in groupby(self, lambda each: each.level)]

    @cached_property
    def level(self) -> int:
        return max(each.level for each in self)

    def only(self, *names: str) -> "Techniques":
        return Techniques(each for each in self if each.name in names)

    def up_to(self, level: int) -> "Techniques":
        return Techniques(each for each in self if each.level <= level)


class Path:
    """A position, and the techniques that may be used on it.

    Only search needs the `oracle`. `work` bounds what a technique may spend on finding one step.
    """

    def __init__(
        self,
        position: Position,
        techniques: Techniques,
        deadline: Deadline,
        oracle: Oracle | None = None,
        work: float = math.inf,
    ) -> None:
        self.position, self.techniques = position, techniques
        self.deadline, self.oracle = deadline, oracle
        position.deadline = deadline
        self._work, self._most_work = work, math.inf
        self.memory: dict[object, Any] = {}
        """What each technique has learnt, and may use again further along."""

    def with_techniques(self, techniques: Techniques) -> "Path":
        """Another path on the same position, with no oracle, that may spend as much as one step."""
        other = Path(self.position, techniques, self.deadline)
        other._most_work = self.position.work + self._work
        return other

    def check(self) -> None:
        self.deadline.check()
        if self.position.work > self._most_work:
            raise BudgetError("no step was found within the budget")

    def cost(
        self, order: StepOrder, weight: float, stars: Sequence[Cell], empty: Sequence[Cell]
    ) -> Cost:
        """The cost of a step above level 3: its weight, less a reward for the cells that it and
        the quick techniques after it decide. A step that leads nowhere needs another after it."""
        position, facts = self.position, self.position.facts
        position.mark(stars, empty)
        decided = 0 if settle(position, self.techniques.quick) else position.open_cells
        decided += position.facts - facts
        position.rewind(facts)
        return round(weight - order.reward * decided.bit_length(), 1), -decided

    def _round(self, techniques: Iterable[Technique]) -> Round | None:
        self.deadline.check()
        open_cells = self.position.open_cells
        for technique in techniques:
            if not self.position.is_broken and (effort := technique.advance(self)) is not None:
                return Round(technique, effort, open_cells)
        return None

    def rounds(self) -> Iterator[Round]:
        while self.position.open_cells and (taken := self._round(self.techniques)):
            yield taken

    def finish(self, enough: int = 0) -> int:
        """Reach the position where `rounds` would end, more quickly, and return its open cells.

        It stops early once no more than `enough` cells are open.
        """
        deque(self.slow_rounds(enough), 0)
        return self.position.open_cells

    def slow_rounds(self, enough: int = 0) -> Iterator[Round]:
        """Do as `finish` does, and yield each round that is not of a quick technique."""
        position, techniques = self.position, self.techniques
        while settle(position, techniques.quick) and position.open_cells > max(enough, 0):
            if not (taken := self._round(techniques.slow)):
                break
            yield taken

    def step(self, order: StepOrder) -> Step | None:
        """Take the cheapest step of the lowest level that has any."""
        offer = self.cheapest(self.techniques.by_level, order)
        return made(self.position, offer.step()) if offer else None

    def cheapest(self, groups: Iterable[Iterable[Finder]], order: StepOrder) -> Offer | None:
        """Find the cheapest step of the first group that has any. The position stays as it is."""
        self.deadline.check()
        offers = (self.best((it.offer for it in finders), order) for finders in groups)
        return next(filter(None, offers), None)

    def best(self, ways: Iterable[Way], order: StepOrder, under: Cost = ANY_COST) -> Offer | None:
        best = None
        for way in ways:
            self._most_work = self.position.work + self._work
            with suppress(BudgetError):
                if (offer := way(self, order, under)) and offer.cost < under:
                    best, under = offer, offer.cost
        return best


def made(position: Position, step: Step) -> Step:
    """Make a step's marks, and return it with the cells that its stars clear."""
    before = position.facts
    position.mark(step.stars, step.empty)
    empty, text = position.decided(False, before), step.text
    if len(empty) > len(step.empty):
        stars = cells_named(step.stars) if step.empty else agree(step.stars, "it", "them")
        around = position.geometry.spacing.around.format(stars)
        text += " " + say("cleared", around=around)
    return replace(step, text=text, empty=empty)
