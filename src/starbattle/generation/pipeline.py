"""Making a puzzle: run the stages of a plan on a draft, and have CP-SAT certify the result."""

from collections.abc import Iterable

from starbattle.compiled.chance import Chance
from starbattle.errors import (
    BudgetError,
    ImpossibleError,
    SolverError,
    StarBattleError,
    TimeLimitError,
)
from starbattle.generation.draft import Draft
from starbattle.generation.hopeless import refuse_hopeless_constraints
from starbattle.generation.job import Job
from starbattle.generation.planner import Plan, plans
from starbattle.generation.request import Request
from starbattle.puzzle import Puzzle
from starbattle.solvers.guide import guided_cpsat


def make(request: Request, job: Job) -> Puzzle:
    if request.constraints:
        with job.phase("place"):
            refuse_hopeless_constraints(request, job)
    chance = Chance(request.seed, request.index, request.key)
    draft = follow(plans(request), request, chance, job, str(request))
    return certified(draft.puzzle(request.recipe), job)


def follow(plans: Iterable[Plan], request: Request, chance: Chance, job: Job, task: str) -> Draft:
    """Return the first draft that gets through every stage of one of the plans."""
    failures, why = 0, StarBattleError()
    for plan in plans:
        for attempt in range(plan.attempts):
            draft = Draft(request.size, request.stars, plan.limits, chance)
            try:
                for stage in plan.stages:
                    with job.phase(stage.phase):
                        stage.run(draft, job)
                return draft
            except BudgetError as error:
                job.stats.restarts += 1
                failures, why = failures + 1, error
                if plan.diagnosis and not attempt:
                    plan.diagnosis(draft, job)
            except ImpossibleError as error:  # A later plan may ask for less.
                why = error
                break
            except TimeLimitError as error:
                raise TimeLimitError(f"{error}{job.efforts_seen}") from None
    if isinstance(why, ImpossibleError):
        raise why
    raise BudgetError(
        f"gave up on {task} after {failures} attempts; in the last, {why}{job.efforts_seen}. "
        "Try another seed or strategy, or ask for less"
    )


def certified(puzzle: Puzzle, job: Job) -> Puzzle:
    """Return the puzzle, once CP-SAT has admitted its solution and proved it the only one."""
    with job.phase("certify"):
        job.stats.solver_calls += 2
        solver = guided_cpsat(puzzle, job.deadline, above=32)
        if not puzzle.solution or solver.find({}, excluding=[puzzle.solution]):
            raise SolverError(
                f"the last stage left a board that CP-SAT finds not unique: {puzzle!r}"
            )
    return puzzle
