"""The goal that a puzzle's explanation is plain, shows a technique, and keeps to those allowed."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from starbattle.errors import BudgetError
from starbattle.explaining.path import Path, Techniques
from starbattle.explaining.step import CONTRADICTION, Step
from starbattle.explaining.techniques import DIRECT, RATER, TUTOR
from starbattle.generation.goals import Score
from starbattle.generation.goals.rated import Rated, Rounds, Trial
from starbattle.propagation.engine import position_for
from starbattle.propagation.position import Position
from starbattle.puzzle import Puzzle
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline
from starbattle.vocabulary import OWN_RULE

_SHOWN, _STRAY, _MOST_STRAYS = 24, 12, 6
"""The height of each showing of the technique, and what a step by another one takes off."""
_REAL_TRY = 10
"""The patience that it takes to explain a layout, where one that is known takes 1."""


@dataclass(frozen=True)
class Only:
    """The criterion that a rating needs no other techniques of levels 1 to 3 than these."""

    names: Collection[str]

    def score(self, sketch: Rounds) -> Score:
        strays = self._strays(sketch)
        return Score(_STRAY * max(0, 2 * _MOST_STRAYS - strays), not strays)

    def holds(self, trial: Trial) -> bool:
        return not self._strays(trial.rated)

    def _strays(self, rounds: Rounds) -> int:
        names = {*self.names, OWN_RULE}
        return sum(it.technique.level <= 3 and it.technique.name not in names for it in rounds)


class Brief:
    """Prefers few rounds above level 3. The lesson is then clearer, and quicker to explain."""

    def score(self, sketch: Rounds) -> Score:
        return Score(6 * min(6, max(0, 9 - sum(it.technique.level > 3 for it in sketch))), True)

    def holds(self, trial: Trial) -> bool:
        return True


@dataclass(frozen=True)
class Late:
    """Prefers a layout whose first round above level 3 comes with few cells open."""

    most_open: int

    def score(self, sketch: Rounds) -> Score:
        first = next((it.open_cells for it in sketch if it.technique.level > 3), 2 * self.most_open)
        over = max(0, first - self.most_open)
        return Score(max(0, 40 - 40 * over // self.most_open), 8 * over <= self.most_open)

    def holds(self, trial: Trial) -> bool:
        return True


@dataclass(frozen=True)
class Lesson:
    """What is asked of an explanation."""

    is_plain: bool
    shown: frozenset[str]
    """The technique that it should show twice, by any of these names. With none, it need not."""
    opens: bool
    """Whether it must be the first step above level 3."""
    easier: Techniques
    """Those of the levels below it."""
    least_shown: int
    """How often is enough, once `patience` has run out."""
    allowed: Collection[str] | None
    """The techniques that it should keep to; None if any will do."""
    enough: Techniques | None
    """Once `patience` has run out, it may stray if these solve the puzzle."""
    patience: int
    """How many good enough layouts are passed over in the hope of a better one."""


class _Merit(NamedTuple):
    shown: int
    """How often an explanation shows the technique, up to twice."""
    strays: int
    """How many of its steps use a technique that is not allowed."""

    @property
    def height(self) -> int:
        return _SHOWN * self.shown + _STRAY * max(0, _MOST_STRAYS - self.strays)


@dataclass
class Taught(Rated):
    """The criteria are met, and the explanation is as the lesson asks.

    Only a layout that looks like meeting the criteria is explained. Each merit of its explanation
    then adds to its height, so the climb keeps what it has gained.
    """

    lesson: Lesson = field(kw_only=True)
    _passed_over: Counter[bytes] = field(default_factory=Counter)
    """What has been spent of the patience, on each set of open cells. All attempts share it."""
    _merits: dict[bytes, _Merit] = field(default_factory=dict)
    """By the open cells at which the lesson begins. With the same ones, it seldom differs."""

    def fresh(self) -> Self:
        return replace(super().fresh(), _merits={})

    def score(self, position: Position, floor: int, deadline: Deadline) -> Score | None:
        score = super().score(position, floor - _Merit(2, 0).height, deadline)
        return score if score and (score.height >= floor or score.is_met) else None

    def _tried(self, position: Position, sketch: Rounds, deadline: Deadline) -> Score | None:
        """Explain first where the first hard step tells whether a rating is worth its time."""
        score = (
            self._total(sketch) if self.lesson.opens else super()._tried(position, sketch, deadline)
        )
        if not (score and score.is_met):
            return score
        merit, is_met = self._judged(position, deadline)
        if is_met and self.lesson.opens:
            score = super()._tried(position, sketch, deadline)
            if not (score and score.is_met):
                return None
        return score._replace(height=score.height + merit.height, is_met=is_met)

    def _judged(self, position: Position, deadline: Deadline) -> tuple[_Merit, bool]:
        lesson = self.lesson
        position.rewind(0)
        Path(position, lesson.easier, deadline).finish()
        cells, is_late = position.open_grid().tobytes(), self._passed_over.total() > lesson.patience
        known = self._merits.get(cells) if lesson.easier else None
        if known and not (is_late and known.shown >= lesson.least_shown):
            self._passed_over[cells] += known.shown >= lesson.least_shown
            return known, False
        shown, strays = merit = self._merits[cells] = _merit(lesson, position.puzzle(), deadline)
        if not strays and (shown == 2 or not lesson.shown):
            return merit, True
        if shown < lesson.least_shown:
            return merit, False
        self._passed_over[cells] += _REAL_TRY
        return merit, is_late and (not strays or _solves(lesson.enough, position, deadline))


def _merit(lesson: Lesson, puzzle: Puzzle, deadline: Deadline) -> _Merit:
    """Explain a layout, as far as matters. Easier techniques come to the same position in any
    order, so their steps are skipped, unless the lesson is about them.

    A layout's neighbours share its hard steps, so one that is not plain ends a plain climb.
    """
    position = position_for(puzzle)  # A draft numbers its regions otherwise, and that breaks ties.
    techniques = RATER.techniques(puzzle.stars, position.own_rule)
    path = Path(position, techniques, deadline, Oracle(puzzle, deadline))
    easy, steps, shown, strays = path.techniques.up_to(1), TUTOR.steps(path), 0, 0
    if lesson.opens and lesson.allowed is None:
        skipped = path.with_techniques(lesson.easier)
    else:
        skipped = path.with_techniques(Techniques(() if easy.only(*lesson.shown) else easy))
    while skipped.finish() and (step := next(steps, None)):
        if lesson.is_plain and not step.plain:
            raise BudgetError("the explanation had a step that is not plain")
        shown = min(2, shown + bool(lesson.shown & _names(step)))
        strays += not _keeps_to(lesson, step)
        if lesson.opens and step.level > 3 and shown < lesson.least_shown:
            break
        if shown == 2 and not (lesson.is_plain or lesson.allowed):
            break
    return _Merit(shown, strays)


def _solves(techniques: Techniques | None, position: Position, deadline: Deadline) -> bool:
    position.rewind(0)
    oracle = Oracle(position.puzzle(), deadline)
    if techniques and position.own_rule:
        techniques = RATER.with_own_rule(techniques)
    return techniques is not None and not Path(position, techniques, deadline, oracle).finish()


def _names(step: Step) -> set[str]:
    """A step's technique, and the name under which a rating knows it if that is another."""
    is_heavy = step.weights and step.level == 5
    return {step.technique, "heavy cover"} if is_heavy else {step.technique}


def _keeps_to(lesson: Lesson, step: Step) -> bool:
    """Whether a step uses only the allowed techniques. With covers, it may use any form of cover.

    A contradiction does not name its technique, so all those of its level must be allowed.
    """
    if (allowed := lesson.allowed) is None or step.technique == OWN_RULE:
        return True
    if step.chain:
        return "what-if" in allowed and all(_keeps_to(lesson, link) for link in step.chain[1:])
    if step.weights:
        name = "cover" if step.level < 5 else "heavy cover"
        return name in allowed or (step.level < 5 and step.technique in allowed)
    if step.technique == CONTRADICTION:
        return all(each.name in allowed for each in DIRECT if each.level == step.level)
    return step.technique in allowed
