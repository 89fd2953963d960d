"""Reshaping by logic: change borders until the rules solve the board."""

from starbattle.errors import BudgetError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.rivals import end_rival
from starbattle.generation.settings import Annealing, Plan
from starbattle.kernels.anneal import Annealer, anneal
from starbattle.position import Position
from starbattle.solvers.backtrack import Backtracker


def reshape_by_logic(draft: Draft, plan: Plan, job: Job) -> None:
    position, cells = Position(draft.regions, draft.stars), draft.size**2
    for _ in range(plan.spells):
        before = position.open_cells
        _anneal(position, draft, plan.solving, plan.proposals, cells, job)
        if not position.open_cells:
            _anneal(position, draft, plan.polishing, plan.polish, cells + 1, job)
            return
        if before <= position.open_cells <= plan.endgame:
            _end_a_rival(position, draft, job)
    raise BudgetError("logic stayed stuck")


def _anneal(
    position: Position, draft: Draft, settings: Annealing, proposals: int, goal: int, job: Job
) -> None:
    annealer = Annealer()
    for name, value in vars(settings).items():
        setattr(annealer, name, value)
    try:
        while annealer.proposed < proposals and position.facts < goal:
            anneal(position.board, draft.layout, annealer, proposals, goal)
            job.report(position.open_cells)
    finally:
        job.stats.proposals += annealer.proposed
        job.stats.moves += annealer.accepted


def _end_a_rival(position: Position, draft: Draft, job: Job) -> None:
    """The last ambiguity may need a move that costs more deductions than annealing would accept."""
    job.stats.solver_calls += 1
    solutions = Backtracker(position).solutions(job.deadline)
    if rival := next((other for other in solutions if other != draft.solution), None):
        end_rival(draft, rival, job)
    position.restart(draft.regions)
