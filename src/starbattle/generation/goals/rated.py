"""The goal of wishes about a puzzle's whole solving path.

Rating a hard puzzle takes a hundred times as long as sketching its path with what-ifs in the place
of covers. So a sketch steers, and a layout is rated only when its sketch promises every wish.
"""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

from starbattle.deduction.position import Position
from starbattle.deduction.propagators import QUICK
from starbattle.generation.goals import Score
from starbattle.generation.goals.level import is_unique
from starbattle.logic.path import Path, Round, Techniques
from starbattle.logic.search import Search
from starbattle.logic.what_if import WhatIf
from starbattle.puzzle import Puzzle
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline

Rounds = Sequence[Round]

_SKETCHING = 4
"""After a trial, the next is due when sketches have taken so many times its work."""


class Sketch(WhatIf):
    """What-ifs by the quick rules, at about the effort of the covers that would do their work."""

    EFFORTS = 25, 45, 80, 140, 220, 320
    """By their rounds."""

    def __init__(self, rounds: int) -> None:
        super().__init__(QUICK, rounds)

    def effort(self, rounds: int) -> int:
        return self.EFFORTS[rounds]


@dataclass
class Trial:
    """A layout whose sketch has solved it, so that it is unique."""

    position: Position
    sketch: Rounds
    allowed: Techniques
    deadline: Deadline
    is_too_hard: bool = False

    def start(self) -> Path:
        """A path from the empty board."""
        self.position.rewind(0)
        puzzle = Puzzle(self.position.regions, self.position.stars)
        return Path(self.position, self.allowed, self.deadline, Oracle(puzzle, self.deadline))

    @cached_property
    def rated(self) -> Rounds:
        """The rounds of its rating, as far as they are allowed."""
        rounds = list(self.start().rounds())
        self.is_too_hard = self.position.open_cells > 0
        return rounds


class Wish(Protocol):
    def score(self, sketch: Rounds) -> Score:
        """Here, `is_met` means that a trial is worth its time."""

    def holds(self, trial: Trial) -> bool: ...


@dataclass
class Rated:
    wishes: Sequence[Wish]
    """They are tried in this order, until one fails."""
    allowed: Techniques
    """A part of the rater's ladder, from its first technique on, that must solve the puzzle."""
    sketching: Techniques
    branches: int
    """If a sketch may search, a layout that is not shown unique within so many is thrown out."""
    pause: int
    """The fewest layouts from one trial to the next, as neighbours rate much alike."""
    _untried: int = 0
    _due: float = math.inf
    """The work at which to try a layout whatever its sketch says, as that may be misleading."""

    @property
    def may_search(self) -> bool:
        return isinstance(self.sketching.techniques[-1], Search)

    def fresh(self) -> "Rated":
        return replace(self, wishes=[copy(wish) for wish in self.wishes])

    def score(self, position: Position, floor: int, deadline: Deadline) -> Score | None:
        sketch = self._sketch(Path(position, self.sketching, deadline))
        if position.open_cells or (score := self._total(sketch)).height < floor:
            return None
        self._untried += 1
        if self._untried < self.pause or not (score.is_met or position.work > self._due):
            return score._replace(is_met=False)
        work, trial = position.work, Trial(position, sketch, self.allowed, deadline)
        is_met = all(wish.holds(trial) for wish in self.wishes) and bool(trial.rated)
        self._untried, self._due = 0, position.work + _SKETCHING * (position.work - work)
        return None if trial.is_too_hard else self._total(sketch)._replace(is_met=is_met)

    def _sketch(self, path: Path) -> Rounds:
        rounds, position = list(path.rounds()), path.position
        if position.open_cells and self.may_search and is_unique(path, self.branches):
            path.oracle = Oracle(Puzzle(position.regions, position.stars), path.deadline)
            rounds += path.rounds()
        return rounds

    def _total(self, sketch: Rounds) -> Score:
        heights, promises, open_cells, efforts = zip(
            *(wish.score(sketch) for wish in self.wishes), strict=True
        )
        effort = next((effort for effort in efforts if effort is not None), None)
        return Score(sum(heights), all(promises), max(open_cells), effort)
