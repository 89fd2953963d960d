"""Wishes beyond uniqueness. A goal scores a layout, and `climb` follows the score."""

from typing import NamedTuple, Protocol

from starbattle.deduction.position import Position
from starbattle.support.limits import Deadline


class Score(NamedTuple):
    height: int
    """Higher is nearer to the goal."""
    is_met: bool
    open_cells: int
    effort: float | None = None
    """These two are for showing progress."""


class Goal(Protocol):
    def fresh(self) -> "Goal":
        """The goal for one climb, on which it may learn."""

    def score(self, position: Position, floor: int, deadline: Deadline) -> Score | None:
        """None if the layout is lower than `floor`, or is not unique, or will not do at all."""
