"""The criterion of an effort within a band."""

import math
from dataclasses import dataclass

from starbattle.explaining.techniques import RATER
from starbattle.generation.goals import Score
from starbattle.generation.goals.rated import Rounds, Trial
from starbattle.generation.options import Band

_STEPS = 64
"""The height of an effort of 1."""
_TOP = 128 * _STEPS
_UNSCALED = 1, 1


@dataclass
class Effort:
    band: Band
    cells: int
    is_spread: bool
    """Whether no round may be over half of the work, so that the puzzle is hard throughout."""
    is_sketch_close: bool = False
    """Whether the sketches are nearly ratings, so that any within the band is worth a trial."""
    _scale: tuple[int, int] = _UNSCALED
    """The work above level 3 in the last rating, and in its sketch."""

    def score(self, sketch: Rounds) -> Score:
        """Aim at the middle of a narrow band, and a little way into a wide one."""
        least, most = self.band[0], math.inf if self.band[1] is None else self.band[1]
        inset = min((most - least) / 2, 0.6)
        hard = self._hard_work(sketch)
        work = RATER.work(sketch) - hard + hard * self._scale[0] // self._scale[1]
        miss = abs(self._steps(work) - round(_STEPS * (least + inset)))
        excess = self._excess(sketch)
        effort = RATER.effort(work, self.cells)
        margin = 0 if self.is_sketch_close else inset / (2 if self._scale == _UNSCALED else 8)
        is_inside = least + margin <= effort <= most - margin
        return Score(_TOP - miss - excess, (is_inside or miss <= 4) and not excess, 0, effort)

    def holds(self, trial: Trial) -> bool:
        rated = trial.rated
        sketched, hard = self._hard_work(trial.sketch), self._hard_work(rated)
        if sketched and hard and not trial.is_too_hard:
            # A sketch that is far out for one layout is much less so for its neighbours.
            self._scale = max(hard, 2 * sketched // 5), sketched
        (least, most), effort = self.band, RATER.effort(RATER.work(rated), self.cells)
        return least <= effort and (most is None or effort <= most) and not self._excess(rated)

    def _steps(self, work: int) -> int:
        """Turn work into effort, in steps, by integers alone."""
        unit = RATER.unit_work(self.cells)
        return int((work + unit) ** _STEPS // unit**_STEPS).bit_length() - 1

    def _excess(self, rounds: Rounds) -> int:
        """By how much the hardest round outweighs all the others, up to a height of `_STEPS`."""
        if not self.is_spread:
            return 0
        works = [RATER.work([each]) for each in rounds]
        total, hardest = sum(works), max(works, default=0)
        return max(0, -(_STEPS * (total - 2 * hardest) // max(total, 1)))

    def _hard_work(self, rounds: Rounds) -> int:
        return RATER.work(each for each in rounds if each.technique.level > 3)
