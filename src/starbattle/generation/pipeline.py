"""Generation: place stars, grow regions, reshape them until one solution is left, certify."""

from collections import deque

from starbattle.compiled.chance import Chance
from starbattle.deduction.position import Position
from starbattle.errors import BudgetError, SolverError
from starbattle.generation.anneal import reshape_by_logic
from starbattle.generation.climb import climb
from starbattle.generation.draft import Draft
from starbattle.generation.grow import grow
from starbattle.generation.job import Job
from starbattle.generation.place import place
from starbattle.generation.plans.parts import Plan
from starbattle.generation.plans.versions import plan_for, versioned
from starbattle.generation.request import Request
from starbattle.generation.rivals import ending_rivals
from starbattle.logic.path import Path
from starbattle.puzzle import Puzzle
from starbattle.solvers.cpsat.solver import CpSat


def make(request: Request, job: Job) -> Puzzle:
    request = versioned(request)
    plan, chance = plan_for(request), Chance(request.seed, request.index)
    for _ in range(plan.attempts):
        with job.phase("place"):
            solution = place(request.size, request.stars, plan, chance, job.deadline)
        try:
            with job.phase("grow"):
                draft = grow(request.size, solution, plan, chance, job.deadline)
            reshape(draft, plan, chance, job)
        except BudgetError as error:
            job.stats.restarts += 1
            why = error
        else:
            return certified(draft.puzzle(request.recipe), job)
    raise BudgetError(
        f"gave up on {request} after {plan.attempts} attempts; in the last, {why}. "
        "Try another size, level or strategy, or looser limits on the shape"
    )


def reshape(draft: Draft, plan: Plan, chance: Chance, job: Job) -> None:
    """Make the draft unique, at the plan's level. Raises `BudgetError` if that does not work."""
    with job.phase("reshape"):
        if plan.strategy != "logic":
            deque(ending_rivals(draft, plan, chance, job), 0)
        if plan.strategy == "logic" or _is_too_hard(draft, plan, job):
            reshape_by_logic(draft, plan, job)
    if plan.climbing:
        with job.phase("harden"):
            climb(draft, plan.climbing, chance, job)


def _is_too_hard(draft: Draft, plan: Plan, job: Job) -> bool:
    position = Position(draft.regions, draft.stars)
    return plan.allowed is not None and Path(position, plan.allowed, job.deadline).finish() > 0


def certified(puzzle: Puzzle, job: Job) -> Puzzle:
    """The puzzle, once CP-SAT has admitted its solution and proved that there is no other."""
    with job.phase("certify"):
        job.stats.solver_calls += 2
        solution = puzzle.solution
        if not solution or CpSat(puzzle, job.deadline).find({}, excluding=[solution]):
            raise SolverError(f"CP-SAT does not agree that this is unique: {puzzle!r}")
    return puzzle
