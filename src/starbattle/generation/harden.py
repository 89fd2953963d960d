"""Reshaping towards a level: a walk among unique layouts, towards those that easier rules fail."""

from itertools import islice

from starbattle.errors import BudgetError
from starbattle.generation.chance import Chance
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.settings import Hardening
from starbattle.kernels.layout import take_back_move
from starbattle.kernels.nudge import nudge
from starbattle.limits import Deadline
from starbattle.logic.levels import solve_with
from starbattle.position import Position
from starbattle.solvers.backtrack import Backtracker

GREED = -100


def harden(draft: Draft, settings: Hardening, chance: Chance, job: Job) -> None:
    position = Position(draft.regions, draft.stars)
    height = 0
    for leeway in chance.numbers(settings.moves, settings.temperature + 1).tolist():
        if not nudge(draft.layout, settings.tension, GREED):
            break
        job.stats.proposals += 1
        position.restart(draft.regions)
        stuck = _judge(position, settings, height - leeway, job.deadline)
        if stuck is None:
            take_back_move(draft.layout)
            continue
        job.stats.moves += 1
        job.report(stuck[-1])
        height = sum(stuck)
        if stuck[-1] >= settings.stuck_cells:
            return
    raise BudgetError("the level was not reached")


def _judge(position: Position, settings: Hardening, floor: int, deadline: Deadline) -> list[int] | None:
    stuck: list[int] = []
    for number, (rules, rounds) in enumerate(settings.easier):
        stuck.append(solve_with(position, rules, rounds, deadline))
        if sum(stuck) + stuck[-1] * (len(settings.easier) - len(stuck)) < floor:
            return None
        if stuck[-1] and number == 1 and not _is_unique(position, deadline):
            return None
    if stuck[-1] and settings.allowed and solve_with(position, *settings.allowed, deadline):
        return None
    return stuck


def _is_unique(position: Position, deadline: Deadline) -> bool:
    facts, backtracker = position.facts, Backtracker(position)
    try:
        return backtracker.advance(deadline, 2000) and not backtracker.advance(deadline, 2000)
    except BudgetError:
        return False
    finally:
        position.rewind(facts)
