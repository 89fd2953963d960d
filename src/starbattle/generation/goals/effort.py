"""The wish for an effort within a band."""

import math
from dataclasses import dataclass

from starbattle.generation.goals import Score
from starbattle.generation.goals.rated import Rounds, Trial
from starbattle.generation.options import Band
from starbattle.logic.rating import effort_of, work_of

_STEPS = 64
"""Heights count so many to each 1 of effort."""
_TOP = 128 * _STEPS
_UNSCALED = 1, 1


@dataclass
class Effort:
    band: Band
    size: int
    is_shared: bool
    """Whether no round may be over half of the work, so that it is hard in several places."""
    _scale: tuple[int, int] = _UNSCALED
    """The work above level 3 in the last rating, and in its sketch."""

    def score(self, sketch: Rounds) -> Score:
        """It aims at the middle of a narrow band, and a little way into a wide one."""
        least, most = self.band[0], math.inf if self.band[1] is None else self.band[1]
        inset = min((most - least) / 2, 0.6)
        hard = _hard_work(sketch)
        work = work_of(sketch) - hard + hard * self._scale[0] // self._scale[1]
        miss = abs(self._steps(work) - round(_STEPS * (least + inset)))
        lump = self._lump(sketch)
        effort = effort_of(work, self.size)
        doubt = inset / 2 if self._scale == _UNSCALED else inset / 8
        is_inside = least + doubt <= effort <= most - doubt
        return Score(_TOP - miss - lump, (is_inside or miss <= 4) and not lump, 0, effort)

    def holds(self, trial: Trial) -> bool:
        sketch, rated = trial.sketch, trial.rated
        if _hard_work(sketch) and _hard_work(rated) and not trial.is_too_hard:
            # A sketch that is far out for one layout is much less so for its neighbours.
            self._scale = max(_hard_work(rated), 2 * _hard_work(sketch) // 5), _hard_work(sketch)
        (least, most), effort = self.band, effort_of(work_of(rated), self.size)
        return least <= effort and (most is None or effort <= most) and not self._lump(rated)

    def _steps(self, work: int) -> int:
        """The effort, in integers."""
        return int((work + self.size**4) ** _STEPS // self.size ** (4 * _STEPS)).bit_length() - 1

    def _lump(self, rounds: Rounds) -> int:
        """By how much the hardest round outweighs all the others, up to a height of `_STEPS`."""
        total, hardest = work_of(rounds), max((work_of([each]) for each in rounds), default=0)
        return max(0, -(_STEPS * (total - 2 * hardest) // max(total, 1))) * self.is_shared


def _hard_work(rounds: Rounds) -> int:
    return work_of(each for each in rounds if each.technique.level > 3)
