"""Reshaping by logic: change borders until the rules solve the board."""

from dataclasses import asdict

from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.settings import Annealing, Plan
from starbattle.kernels.anneal import Annealer, anneal
from starbattle.position import Position


def _annealer(settings: Annealing) -> Annealer:
    annealer = Annealer.zeroed()
    for name, value in asdict(settings).items():
        setattr(annealer, name, value)
    return annealer


def _run(position: Position, draft: Draft, settings: Annealing, proposals: int, goal: int, job: Job) -> None:
    annealer = _annealer(settings)
    try:
        while annealer.proposed < proposals and position.facts < goal:
            anneal(position.board, draft.layout, annealer, proposals, goal)
            job.report(position.open_cells)
    finally:
        job.stats.proposals += int(annealer.proposed)
        job.stats.moves += int(annealer.accepted)


def reshape_by_logic(draft: Draft, plan: Plan, job: Job) -> None:
    position, cells = Position(draft.regions, draft.stars), draft.size**2
    _run(position, draft, plan.solving, plan.proposals, cells, job)
    if position.open_cells:
        raise BudgetError("logic stayed stuck")
    _run(position, draft, plan.polishing, plan.polish, cells + 1, job)
