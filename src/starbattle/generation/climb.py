"""Reshaping towards a goal: a walk among unique layouts, which seldom goes far downhill."""

from starbattle.compiled.chance import Chance
from starbattle.deduction.position import Position
from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.layout import take_back_move
from starbattle.generation.moves import nudge
from starbattle.generation.plans.parts import Climbing


def climb(draft: Draft, climbing: Climbing, chance: Chance, job: Job) -> None:
    position, height = Position(draft.regions, draft.stars), 0
    for drop in chance.numbers(climbing.moves, climbing.most_drop + 1).tolist():
        if position.work > climbing.work or not nudge(
            draft.layout, climbing.strain, climbing.tries
        ):
            break
        job.stats.proposals += 1
        position.restart(draft.regions)
        score = climbing.goal.score(position, height - drop, job.deadline)
        if score is None:
            take_back_move(draft.layout)
            continue
        height = score.height
        job.stats.moves += 1
        job.report(score.open_cells)
        if score.is_met:
            return
    raise BudgetError("no layout met the goal")
