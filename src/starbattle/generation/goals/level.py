"""The goal of a level: its techniques solve the puzzle, and each easier level gets stuck."""

from dataclasses import dataclass
from functools import cached_property

from starbattle.deduction.position import Position
from starbattle.generation.goals import Goal, Score, is_unique
from starbattle.logic.path import Path, Techniques
from starbattle.support.limits import Deadline


@dataclass(frozen=True)
class Level(Goal):
    """A layout's height is the sum of the cells that each easier level leaves open."""

    level: int
    techniques: Techniques
    """Those of levels 1 to 4. Level 5 may search."""
    stuck_cells: int
    """How many cells the level below must leave open, so that the hard step matters."""
    branches: int
    """A layout that search does not show unique within this many branches is thrown out."""

    @cached_property
    def allowed(self) -> Techniques | None:
        """The techniques that must solve the puzzle; None if search may."""
        return self.techniques.up_to(self.level) if self.level < 5 else None

    @cached_property
    def _easier(self) -> list[Techniques]:
        return [self.techniques.up_to(level) for level in range(1, self.level)]

    def score(self, position: Position, floor: int, deadline: Deadline) -> Score | None:
        height = stuck = 0
        for level, techniques in enumerate(self._easier, 1):
            # No later level leaves more cells open than this one.
            least = -((height - floor) // (self.level - level))
            stuck = Path(position, techniques, deadline).finish(enough=least - 1)
            if stuck < least:
                return None
            # Search throws out an ambiguous layout much sooner than the higher levels do.
            is_due = level == 2 and stuck
            if is_due and not is_unique(position, techniques.quick, self.branches, deadline):
                return None
            height += stuck
        if stuck and self.allowed and Path(position, self.allowed, deadline).finish():
            return None
        return Score(height, stuck >= self.stuck_cells, stuck)
