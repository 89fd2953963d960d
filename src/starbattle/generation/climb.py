"""Reshaping towards a goal: a walk among unique layouts, which seldom goes far downhill."""

from starbattle.compiled.chance import Chance
from starbattle.deduction.position import Position
from starbattle.errors import BudgetError
from starbattle.generation.blocks import reblock
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.layout import take_back_move
from starbattle.generation.moves import nudge
from starbattle.generation.plans.parts import Climbing, Plan


def climb(draft: Draft, climbing: Climbing, plan: Plan, chance: Chance, job: Job) -> None:
    position, goal = Position(draft.regions, draft.stars), climbing.goal.fresh()
    height = highest = stalled = 0
    for drop in chance.numbers(climbing.moves, climbing.most_drop + 1).tolist():
        if position.work > climbing.work or stalled > climbing.patience:
            break
        before = draft.regions.copy()
        if plan.limits.regionless:
            reblock(draft, plan, chance, job)
        elif not nudge(draft.layout, climbing.shape_costs, climbing.tries):
            break
        job.stats.proposals += 1
        stalled += 1
        position.restart(draft.regions)
        score = goal.score(position, height - drop, job.deadline)
        if score is None:
            take_back_move(draft.layout)
            draft.regions[:] = before
            continue
        height = score.height
        if height > highest:
            highest, stalled = height, 0
        job.stats.moves += 1
        job.report(score.open_cells, score.effort)
        if score.is_met:
            return
    raise BudgetError("no layout met the goal")
