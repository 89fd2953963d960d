"""The goal of a level: its techniques solve the puzzle, and each easier level gets stuck."""

from collections.abc import Sequence
from dataclasses import dataclass

from starbattle.deduction.position import Position
from starbattle.errors import BudgetError
from starbattle.generation.goals import Score
from starbattle.logic.path import Path, Techniques
from starbattle.solvers.backtrack import Backtracker
from starbattle.support.limits import Deadline


@dataclass(frozen=True)
class Level:
    """A layout's height is the sum of the cells that each easier level leaves open."""

    easier: tuple[Techniques, ...]
    allowed: Techniques | None
    """None allows search."""
    stuck_cells: int
    """How many cells the last easier level should leave open, so that the hard step matters."""
    branches: int
    """A layout that search does not show unique within so many is thrown out."""

    @classmethod
    def among(cls, levels: Sequence[Techniques | None], stuck_cells: int, branches: int) -> "Level":
        """The last of these, which run from level 1."""
        return cls(tuple(filter(None, levels[:-1])), levels[-1], stuck_cells, branches)

    def fresh(self) -> "Level":
        return self

    def score(self, position: Position, floor: int, deadline: Deadline) -> Score | None:
        height = stuck = 0
        for level, techniques in enumerate(self.easier, 1):
            # No later level leaves more cells open than this one.
            least = -((height - floor) // (len(self.easier) + 1 - level))
            path = Path(position, techniques, deadline)
            stuck = path.finish(enough=least - 1)
            if stuck < least or (stuck and level == 2 and not is_unique(path, self.branches)):
                return None
            height += stuck
        if stuck and self.allowed and Path(position, self.allowed, deadline).finish():
            return None
        return Score(height, stuck >= self.stuck_cells, stuck)


def is_unique(path: Path, branches: int) -> bool:
    """Search throws out an ambiguous layout much sooner than the rules above level 2 do."""
    facts, backtracker = (
        path.position.facts,
        Backtracker(path.position, path.techniques.quick_propagators),
    )
    try:
        return not backtracker.advance(path.deadline, branches, by=2)
    except BudgetError:
        return False
    finally:
        path.position.rewind(facts)
