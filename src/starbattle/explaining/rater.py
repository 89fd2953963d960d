"""A rater: the techniques that a rating uses, and the scale on which their efforts add up."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from starbattle.explaining.path import Round, Technique, Techniques
from starbattle.explaining.step import SEARCH


@dataclass(frozen=True)
class Rater:
    """Everything that decides a puzzle's level and effort."""

    version: int
    by_stars: Mapping[int, Techniques]
    """The techniques for boards with at least that number of stars."""
    by_own_rule: tuple[Technique, ...]
    """Under a rule of the user's own, each of these comes last in its level, but for search."""
    exponent: int
    """A round's effort is weighted by its open cells to this power. Among more open cells there
    are more places to look, and more to see in each."""

    def techniques(self, stars: int, own_rule: object = None) -> Techniques:
        usual = self.by_stars[max(least for least in self.by_stars if least <= stars)]
        return self.with_own_rule(usual) if own_rule else usual

    def with_own_rule(self, usual: Techniques) -> Techniques:
        """Add those by a user's own rule that a rating comes to as soon, and those of level 1."""
        top = usual[-1]
        is_whole = top.level in (1, 5) or self.techniques(1).up_to(top.level)[-1].name == top.name
        own = (each for each in self.by_own_rule if each.level < top.level + is_whole)
        return Techniques(
            sorted([*usual, *own], key=lambda each: (each.level, each.name == SEARCH))
        )

    def counted_as(self, name: str, stars: int) -> Technique:
        """Find a technique by its name. A rating counts each form of cover as a cover."""
        by_name = {each.name: each for each in self.techniques(stars)}
        return by_name.get(name, by_name["cover"])

    def work(self, rounds: Iterable[Round]) -> int:
        weighted: Iterable[int] = (each.effort * each.open_cells**self.exponent for each in rounds)
        return sum(weighted)

    def unit_work(self, cells: int) -> int:
        """The work of one round of effort 1 on an empty board of this many cells."""
        return int(cells**self.exponent)

    def effort(self, work: int, cells: int) -> float:
        """A rating's effort, which rises by 1 each time that the work doubles."""
        return round(math.log2(1 + work / self.unit_work(cells)), 2)

    def effort_bounds(
        self, cells: int, stars: int, level: int, fewest_open: int, most_open: int
    ) -> tuple[float, float]:
        """Bounds on the effort of any puzzle of at most this level, with this many open cells.

        Only a full unit costs nothing, and an empty board has none, so the first round costs at
        least 1. Every round decides a cell, so at worst the dearest technique decides each alone.
        """
        dearest = max(each.most_effort for each in self.techniques(stars).up_to(level))
        most = sum(dearest * left**self.exponent for left in range(most_open + 1))
        return self.effort(fewest_open**self.exponent, cells), self.effort(most, cells)
