"""The criterion that a puzzle needs a technique."""

from collections.abc import Collection
from dataclasses import dataclass

from starbattle.explaining.path import Round
from starbattle.generation.goals import Score
from starbattle.generation.goals.rated import Rounds, Trial


@dataclass(frozen=True)
class Needs:
    """One of these techniques is the easiest left, at some point that matters."""

    names: Collection[str]
    level: int
    stuck_cells: int
    """How many cells must then be open."""
    least_effort: int
    """Above level 3, a sketch's round of this effort suggests that the technique is needed."""

    def score(self, sketch: Rounds) -> Score:
        """Add height for each level on the way, by the open cells at which it is first needed."""
        harder = (
            [each for each in sketch if each.technique.level >= level]
            for level in range(2, min(self.level, 4) + 1)
        )
        hopeful = [each for each in sketch if self._gives_hope(each)]
        stuck = [rounds[0].open_cells if rounds else 0 for rounds in (*harder, hopeful)]
        height = sum(16 * min(cells, 2 * self.stuck_cells) // self.stuck_cells for cells in stuck)
        if self.level > 3 and not hopeful:
            height += max(each.effort for each in sketch) // 8
        if hopeful:
            height += self.least_effort // 8
        return Score(height, stuck[-1] >= self.stuck_cells, stuck[-1])

    def holds(self, trial: Trial) -> bool:
        return any(
            each.technique.name in self.names and each.open_cells >= self.stuck_cells
            for each in trial.rated
        )

    def _gives_hope(self, each: Round) -> bool:
        if self.level <= 3:
            return each.technique.name in self.names
        return each.technique.level > 3 and each.effort >= self.least_effort
