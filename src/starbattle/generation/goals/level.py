"""The goal of a level: its techniques solve the puzzle, and each easier level gets stuck."""

from dataclasses import dataclass
from functools import cache

from starbattle.explaining.path import Path, Techniques
from starbattle.explaining.techniques import RATER
from starbattle.generation.goals import Goal, Score, is_unique
from starbattle.propagation.position import Position
from starbattle.propagation.propagators import QUICK
from starbattle.support.limits import Deadline

_MOST_SEARCHED = 1000
"""Among more open cells than this, a search gets lost."""


@cache
def _up_to(level: int, stars: int, has_own_rule: bool) -> Techniques:
    return RATER.techniques(stars, has_own_rule).up_to(level)


@dataclass(frozen=True)
class Level(Goal):
    """A layout's height is the sum of the cells that each easier level leaves open."""

    allowed: Techniques | None
    """The techniques that must solve the puzzle; None if search may."""
    level: int = 1
    """The least level that the puzzle must need."""
    stuck_cells: int = 0
    """How many cells the level below must leave open, so that the hard step matters."""

    def score(self, position: Position, floor: int, deadline: Deadline) -> Score | None:
        # A rule of the user's own is slow to ask, so first try to do without it.
        if position.own_rule and not self._may_reach(floor, position, deadline):
            return None
        height = stuck = 0
        for level in range(1, self.level):
            techniques = _up_to(level, position.stars, bool(position.own_rule))
            # No later level leaves more cells open than this one.
            least = -((height - floor) // (self.level - level))
            stuck = Path(position, techniques, deadline).finish(enough=least - 1)
            if stuck < least:
                return None
            # Search throws out an ambiguous layout much sooner than the higher levels do.
            if (
                level == 2
                and 0 < stuck <= _MOST_SEARCHED
                and not is_unique(position, QUICK, deadline)
            ):
                return None
            height += stuck
        if self.allowed is None:
            is_solved = is_unique(position, QUICK, deadline)
        else:
            is_solved = not Path(position, self.allowed, deadline).finish()
        return (
            Score(height, self.level == 1 or stuck >= self.stuck_cells, stuck)
            if is_solved
            else None
        )

    def _may_reach(self, floor: int, position: Position, deadline: Deadline) -> bool:
        usual = (_up_to(level, position.stars, False) for level in range(1, self.level))
        height = sum(Path(position, techniques, deadline).finish() for techniques in usual)
        may_reach = height >= floor and is_unique(position, QUICK, deadline)
        position.rewind(0)
        return may_reach
