"""Goals: what a puzzle should be, besides unique. A goal scores layouts, and `Climb` follows it."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Self

from starbattle.errors import BudgetError
from starbattle.propagation.position import Position
from starbattle.solvers.backtrack import Backtracker
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Verdict

_BRANCHES = 2000


class Score(NamedTuple):
    height: int
    """Higher is nearer to the goal. A climb starts at 0, so a height should not be negative."""
    is_met: bool
    open_cells: int = 0
    effort: float | None = None
    """These last two are only shown as progress."""


class Goal(ABC):
    @abstractmethod
    def score(self, position: Position, floor: int, deadline: Deadline) -> Score | None:
        """Score a layout, which is given as a position with no cell decided.

        Return None to have the move undone: if the height is below `floor`, or if the layout is
        not unique. A move may let in a second solution, and only the goal checks for that.
        """

    def fresh(self) -> Self:
        """The goal for a new climb. One that learns as it goes returns a copy."""
        return self


def is_unique(position: Position, propagators: int, deadline: Deadline) -> bool:
    """Whether backtracking shows, within `_BRANCHES`, that there is no second solution."""
    if position.own_rule:  # It may be all that ends thousands of solutions.
        return Oracle(position.puzzle(), deadline).decide(position.marks())[0] == Verdict.UNIQUE
    facts, backtracker = position.facts, Backtracker(position, propagators)
    try:
        return not backtracker.advance(deadline, _BRANCHES, by=2)
    except BudgetError:
        return False
    finally:
        position.rewind(facts)
