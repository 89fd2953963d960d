"""Climbing towards a goal: a walk among unique layouts, which seldom goes far downhill."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.goals import Goal
from starbattle.generation.job import Job
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.moves import nudge
from starbattle.generation.stages import Stage
from starbattle.generation.stages.ease import Ease

_MOST_MOVES = 20_000

Move = Callable[[Draft, Job], bool]
"""Changes the regions and keeps the solution. Returns False if no move can be found."""


@dataclass(frozen=True)
class Nudge:
    """The usual move of a climb: one random change of a border that costs little in shape."""

    shape_costs: ShapeCosts
    changes: int = 1
    """On a large board most changes make no difference, so one move may hold several."""

    def __call__(self, draft: Draft, job: Job) -> bool:
        layout = draft.any_board().layout
        made = [nudge(layout, self.shape_costs) for _ in range(self.changes)]
        return any(made)


@dataclass(frozen=True)
class Shake:
    """The move of a climb on a large board, where scoring is slow and few single changes matter:
    many changes at once, after which the solve is eased wherever they have spoilt it."""

    nudge: Nudge
    ease: Ease

    def __call__(self, draft: Draft, job: Job) -> bool:
        is_moved = self.nudge(draft, job)
        with suppress(BudgetError):  # The goal will refuse such a layout.
            self.ease.run(draft, job)
        return is_moved


@dataclass(frozen=True)
class Climb(Stage):
    """Make moves, and keep those that the goal accepts, until the goal is met."""

    phase = "harden"

    goal: Goal
    moves: Sequence[Move]
    """Each kind is made until no more can be found, and then the next takes over."""
    most_drop: int
    """The most height that a move may give up."""
    patience: int
    """The climb gives up after this many moves with no new best height, or `_MOST_MOVES` in all."""

    def run(self, draft: Draft, job: Job) -> None:
        position, goal, moves = draft.position(), self.goal.fresh(), list(self.moves)
        height = highest = stalled = 0
        for number, drop in enumerate(draft.chance.numbers(_MOST_MOVES, self.most_drop + 1)):
            before = draft.snapshot()
            # The first layout may be right as it is.
            while number and moves and stalled <= self.patience and not moves[0](draft, job):
                draft.restore(before)
                del moves[0]
            if number and (stalled > self.patience or not moves):
                break
            job.stats.proposals += 1
            stalled += 1
            position.restart(*draft.layouts)
            score = goal.score(position, height - int(drop), job.deadline)
            if score is None:
                draft.restore(before)
                continue
            is_rescaled = score.height < height - drop  # As `Effort` may, after a trial.
            height = score.height
            if height > highest or is_rescaled:
                highest, stalled = height, 0
            job.stats.moves += 1
            job.report(score.open_cells, score.effort)
            if score.is_met:
                return
        raise BudgetError("no layout met the goal")
