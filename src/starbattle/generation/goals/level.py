"""The goal of a level: its techniques solve the puzzle, and each easier level gets stuck."""

from dataclasses import dataclass

from starbattle.deduction.position import Position
from starbattle.errors import BudgetError
from starbattle.generation.goals import Score
from starbattle.logic.path import Ladder, Path
from starbattle.solvers.backtrack import Backtracker
from starbattle.support.limits import Deadline


@dataclass(frozen=True)
class Level:
    """A layout's height is the sum of the cells that each easier level leaves open."""

    easier: tuple[Ladder, ...]
    allowed: Ladder | None
    """None allows search."""
    stuck_cells: int
    """How many cells the last easier level should leave open, so that the hard step matters."""
    branches: int
    """A layout that search does not show unique within so many is thrown out."""
    lastly: Ladder | None = None
    """This must get stuck too. It is slow, so it gets only the layouts that stop all the others."""

    def score(self, position: Position, floor: int, deadline: Deadline) -> Score | None:
        height = stuck = 0
        for number, ladder in enumerate(self.easier):
            # No later level leaves more cells open than this one.
            least = -((height - floor) // (len(self.easier) - number))
            stuck = Path(position, ladder, deadline).finish(enough=least - 1)
            if stuck < least or (stuck and number == 1 and not self._is_unique(position, deadline)):
                return None
            height += stuck
        if stuck and self.allowed and Path(position, self.allowed, deadline).finish():
            return None
        if self.lastly and stuck >= self.stuck_cells:
            stuck = Path(position, self.lastly, deadline).finish()
        return Score(height, stuck >= self.stuck_cells, stuck)

    def _is_unique(self, position: Position, deadline: Deadline) -> bool:
        """Search throws out an ambiguous layout much sooner than the rules above level 2 do."""
        facts, backtracker = position.facts, Backtracker(position, self.easier[1].quick_rules)
        try:
            return not backtracker.advance(deadline, self.branches, by=2)
        except BudgetError:
            return False
        finally:
            position.rewind(facts)
