"""The goal of meeting criteria about a puzzle's whole solving path, such as its effort.

Rating a hard puzzle takes a hundred times as long as a sketch of its path, which uses quick
what-ifs in the place of covers. So the sketch steers the climb, and a layout is put on trial, and
rated, only when its sketch looks like meeting every criterion.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Protocol, Self

from starbattle.errors import BudgetError
from starbattle.explaining.path import Path, Round, Techniques
from starbattle.explaining.search import Search
from starbattle.generation.goals import Goal, Score, is_unique
from starbattle.propagation.position import Position
from starbattle.solvers.oracle import Oracle
from starbattle.support.forks import cached_property
from starbattle.support.limits import Deadline

Rounds = Sequence[Round]


@dataclass
class Trial:
    """A layout whose sketch has solved it, so that it is unique."""

    position: Position
    sketch: Rounds
    techniques: Techniques
    deadline: Deadline
    is_too_hard: bool = False

    @cached_property
    def rated(self) -> Rounds:
        """The rounds of the layout's rating, as far as the techniques get."""
        self.position.rewind(0)
        oracle = Oracle(self.position.puzzle(), self.deadline)
        rounds = list(Path(self.position, self.techniques, self.deadline, oracle).rounds())
        self.is_too_hard = self.position.open_cells > 0
        return rounds


class Criterion(Protocol):
    def score(self, sketch: Rounds) -> Score:
        """Score a layout by its sketch. Here, `is_met` means that a trial is worth its time."""

    def holds(self, trial: Trial) -> bool:
        """Whether the layout truly meets the criterion."""


@dataclass
class Rated(Goal):
    """A layout's height is the sum of the heights that the criteria give its sketch."""

    criteria: Sequence[Criterion]
    """A trial checks them in this order, until one fails."""
    techniques: Techniques
    """The rater's techniques, from the first to the hardest that the puzzle may need."""
    sketching: Techniques
    pause: int
    """The fewest layouts from one trial to the next, as neighbours rate much alike."""
    most_trials: int | None = None
    """If given, the climb gives up once so many trials have failed, or one has proved too hard.
    Where trials are slow, a fresh start is quicker than a way out."""
    _untried: int = 0
    _trials: int = 0

    @property
    def allowed(self) -> Techniques | None:
        """The techniques that must solve a layout for it to be scored; None if search may."""
        return None if isinstance(self.sketching[-1], Search) else self.sketching

    def fresh(self) -> Self:
        return replace(self, criteria=[copy(each) for each in self.criteria])

    def score(self, position: Position, floor: int, deadline: Deadline) -> Score | None:
        sketch = self._sketch(position, deadline)
        if position.open_cells or (score := self._total(sketch)).height < floor:
            return None
        self._untried += 1
        if self._untried < self.pause or not score.is_met:
            return score._replace(is_met=False)
        return self._tried(position, sketch, deadline)

    def _tried(self, position: Position, sketch: Rounds, deadline: Deadline) -> Score | None:
        trial = Trial(position, sketch, self.techniques, deadline)
        is_met = all(each.holds(trial) for each in self.criteria) and bool(trial.rated)
        self._trials += 1
        is_spent = self._trials == self.most_trials and not is_met
        if is_spent or (self.most_trials and trial.is_too_hard):
            raise BudgetError("the sketches misled the climb")
        self._untried = 0
        return None if trial.is_too_hard else self._total(sketch)._replace(is_met=is_met)

    def _sketch(self, position: Position, deadline: Deadline) -> Rounds:
        path = Path(position, self.sketching, deadline)
        rounds = list(path.rounds())
        needs_search = position.open_cells and self.allowed is None
        if needs_search and is_unique(position, self.sketching.quick, deadline):
            path.oracle = Oracle(position.puzzle(), deadline)
            rounds += path.rounds()
        return rounds

    def _total(self, sketch: Rounds) -> Score:
        scores = [each.score(sketch) for each in self.criteria]
        heights, are_met, open_cells, efforts = zip(*scores, strict=True)
        effort = next((effort for effort in efforts if effort is not None), None)
        return Score(sum(heights), all(are_met), max(open_cells), effort)
