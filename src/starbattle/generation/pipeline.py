"""Generation: place stars, grow regions, reshape them until one solution is left, certify."""

from starbattle.errors import BudgetError, SolverError
from starbattle.generation.anneal import reshape_by_logic
from starbattle.generation.chance import Chance
from starbattle.generation.draft import Draft
from starbattle.generation.grow import grow
from starbattle.generation.harden import harden
from starbattle.generation.job import Job
from starbattle.generation.place import place
from starbattle.generation.plan import plan_for
from starbattle.generation.request import Request
from starbattle.generation.rivals import FINDERS, ending_rivals
from starbattle.generation.settings import Plan
from starbattle.puzzle import Puzzle
from starbattle.solvers.cpsat.solver import CpSat


def make(request: Request, job: Job) -> Puzzle:
    plan, chance = plan_for(request), Chance(request.seed, request.index)
    for _ in range(plan.attempts):
        try:
            draft = _attempt(request, plan, chance, job)
        except BudgetError as error:
            job.stats.restarts += 1
            why = error
        else:
            with job.phase("certify"):
                return certified(draft.puzzle(request.recipe), job)
    raise BudgetError(f"no puzzle was found in {plan.attempts} attempts: {why}")


def _attempt(request: Request, plan: Plan, chance: Chance, job: Job) -> Draft:
    with job.phase("place"):
        solution = place(request.size, request.stars, plan.shape.symmetry, chance, job.deadline)
    with job.phase("grow"):
        for _ in range(20):
            if draft := grow(request.size, solution, plan.shape, chance, job.deadline):
                break
        else:
            raise BudgetError("no regions")
    with job.phase("reshape"):
        if plan.strategy == "logic":
            reshape_by_logic(draft, plan, job)
        else:
            for _ in ending_rivals(draft, FINDERS[plan.strategy], chance, job):
                pass
    if plan.hardening:
        with job.phase("harden"):
            harden(draft, plan.hardening, chance, job)
    return draft


def certified(puzzle: Puzzle, job: Job) -> Puzzle:
    """The puzzle, once CP-SAT has admitted its solution and proved that there is no other."""
    assert puzzle.solution
    job.stats.solver_calls += 2
    if CpSat(puzzle, job.deadline).find({}, excluding=[puzzle.solution]):
        raise SolverError(f"CP-SAT found a second solution of {puzzle!r}")
    return puzzle
