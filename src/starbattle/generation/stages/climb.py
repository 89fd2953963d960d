"""Climbing towards a goal: a walk among unique layouts, which seldom goes far downhill."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.goals import Goal
from starbattle.generation.job import Job
from starbattle.generation.layout import ShapeCosts
from starbattle.generation.moves import nudge
from starbattle.generation.stages import Stage


@dataclass(frozen=True)
class Nudge:
    """The usual move of a climb: one random change of a border that costs little in shape."""

    shape_costs: ShapeCosts
    tries: int
    changes: int = 1
    """On a large board most changes make no difference, so one move may hold several."""

    def __call__(self, draft: Draft, job: Job) -> bool:
        layout = draft.any_board().layout
        made = [nudge(layout, self.shape_costs, self.tries) for _ in range(self.changes)]
        return any(made)


@dataclass(frozen=True)
class Climb(Stage):
    """Make moves, and keep those that the goal accepts, until the goal is met."""

    phase = "harden"

    goal: Goal
    move: Callable[[Draft, Job], bool]
    """Changes the regions and keeps the solution. Returns False if no move can be found."""
    moves: int
    most_drop: int
    """The most height that a move may give up."""
    work: float = math.inf
    patience: float = math.inf
    """The climb also gives up after this much work, or this many moves with no new best height."""
    follows_rescaling: bool = False
    """Whether it forgets its best height when a goal scales its heights down, as `Effort` may."""

    def run(self, draft: Draft, job: Job) -> None:
        position, goal = draft.position(), self.goal.fresh()
        height = highest = stalled = 0
        for drop in draft.chance.numbers(self.moves, self.most_drop + 1).tolist():
            before = [board.regions.copy() for board in draft.boards]
            if position.work > self.work or stalled > self.patience or not self.move(draft, job):
                break
            job.stats.proposals += 1
            stalled += 1
            position.restart(*draft.layouts)
            score = goal.score(position, height - drop, job.deadline)
            if score is None:
                draft.restore(*before)
                continue
            is_rescaled = self.follows_rescaling and score.height < height - drop
            height = score.height
            if height > highest or is_rescaled:
                highest, stalled = height, 0
            job.stats.moves += 1
            job.report(score.open_cells, score.effort)
            if score.is_met:
                return
        raise BudgetError("no layout met the goal")
