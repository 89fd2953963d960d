"""Generation: place stars, grow regions, reshape them until one solution is left, certify."""

from collections import deque
from collections.abc import Callable

from starbattle.compiled.chance import Chance
from starbattle.deduction.position import Position
from starbattle.errors import BudgetError, ImpossibleError, SolverError, TimeLimitError
from starbattle.generation.anneal import reshape_by_logic
from starbattle.generation.blocks import all_blocked, unblock
from starbattle.generation.climb import climb
from starbattle.generation.draft import Draft
from starbattle.generation.grow import grow
from starbattle.generation.job import Job
from starbattle.generation.place import place
from starbattle.generation.plans.parts import Plan
from starbattle.generation.plans.versions import plan_for, versioned
from starbattle.generation.recut import reshape_by_counting
from starbattle.generation.relay import reshape_in_relay
from starbattle.generation.request import Request
from starbattle.generation.rivals import ending_rivals
from starbattle.generation.schedule.cooling import reshape_by_schedule
from starbattle.logic.path import Path
from starbattle.puzzle import Puzzle
from starbattle.solvers.cpsat.solver import CpSat
from starbattle.solvers.question import Constraints


def make(request: Request, job: Job) -> Puzzle:
    request = versioned(request)
    plan = plan_for(request)
    chance = Chance(request.seed, request.index, *plan.keys)

    def start(plan: Plan) -> Draft:
        with job.phase("place"):
            solution = place(request.size, request.stars, plan, chance, job.deadline)
        with job.phase("grow"):
            if plan.limits.regionless:
                return all_blocked(request.size, solution, plan, chance)
            return grow(request.size, solution, plan, chance, job.deadline)

    draft = finished(start, plan, chance, job, str(request))
    return certified(draft.puzzle(request.recipe), job, request.constraints)


def finished(
    start: Callable[[Plan], Draft], first: Plan, chance: Chance, job: Job, subject: str
) -> Draft:
    """Start a draft and reshape it, again and again: by a plan, and then by its fallbacks."""
    plan: Plan | None = first
    attempts = 0
    while plan:
        for _ in range(plan.attempts):
            try:
                draft = start(plan)
                reshape(draft, plan, chance, job)
            except BudgetError as error:
                job.stats.restarts += 1
                attempts, why = attempts + 1, error
            except ImpossibleError:
                if not plan.fallback:
                    raise
                break
            except TimeLimitError as error:
                raise TimeLimitError(f"{error}{job.efforts_seen}") from None
            else:
                return draft
        plan = plan.fallback
    raise BudgetError(
        f"gave up on {subject} after {attempts} attempts; in the last, {why}{job.efforts_seen}. "
        "Try another seed or strategy, or ask for less"
    )


def reshape(draft: Draft, plan: Plan, chance: Chance, job: Job) -> None:
    """Make the draft unique, at the plan's level. Raises `BudgetError` if that does not work."""
    with job.phase("reshape"):
        if plan.limits.regionless:
            unblock(draft, plan, chance, job)
        elif plan.recutting:
            reshape_by_counting(draft, plan.recutting, chance, job)
        elif plan.strategy == "logic":
            if plan.scheduling:
                reshape_by_schedule(draft, plan.scheduling, plan.solving.propagators, chance, job)
            reshape_by_logic(draft, plan, job)
        elif plan.relay:
            reshape_in_relay(draft, plan, chance, job)
        else:
            deque(ending_rivals(draft, plan, chance, job), 0)
        is_annealed = plan.strategy == "logic" and not plan.recutting
        if not is_annealed and _is_too_hard(draft, plan, job):
            reshape_by_logic(draft, plan, job)
    if plan.climbing:
        with job.phase("harden"):
            climb(draft, plan.climbing, plan, chance, job)


def _is_too_hard(draft: Draft, plan: Plan, job: Job) -> bool:
    position = Position(draft.regions, draft.stars)
    return plan.allowed is not None and Path(position, plan.allowed, job.deadline).finish() > 0


def certified(puzzle: Puzzle, job: Job, constraints: Constraints | None = None) -> Puzzle:
    """The puzzle, once CP-SAT has admitted its solution and proved that there is no other."""
    with job.phase("certify"):
        job.stats.solver_calls += 2
        solution, solver = puzzle.solution, CpSat(puzzle, job.deadline, constraints=constraints)
        if not solution or solver.find({}, excluding=[solution]):
            raise SolverError(f"CP-SAT does not agree that this is unique: {puzzle!r}")
    return puzzle
