"""The criteria that a puzzle needs a technique, and that a form of cover opens its hard part."""

from collections.abc import Collection
from dataclasses import dataclass

from starbattle.generation.goals import Score
from starbattle.generation.goals.rated import Rounds, Trial
from starbattle.logic.path import Path, Round, StepOrder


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


@dataclass
class Opens:
    """The first step of the explanation that is above level 3 is this form of cover."""

    form: str
    order: StepOrder
    _tried: frozenset[bytes] = frozenset()
    """The open cells of earlier trials. With the same ones, the step is nearly always the same."""

    def score(self, sketch: Rounds) -> Score:
        """The fewer the hard rounds, the clearer the lesson, and the quicker a trial."""
        return Score(4 * max(0, 8 - sum(each.technique.level > 3 for each in sketch)), True)

    def holds(self, trial: Trial) -> bool:
        path = trial.start()
        is_stuck = Path(path.position, path.techniques.up_to(3), path.deadline).finish()
        cells = path.position.open_grid().tobytes()
        if not is_stuck or cells in self._tried:
            return False
        self._tried |= {cells}
        step = Path(path.position, path.techniques.up_to(4), path.deadline).step(self.order)
        return step is not None and step.technique == self.form
