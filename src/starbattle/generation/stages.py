"""The generator's stages, one at a time, so that boards can be studied before they are unique."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from starbattle import rules
from starbattle.compiled.chance import Chance
from starbattle.errors import BudgetError, InputError, NoSolutionError
from starbattle.generation import grow as growing, pipeline, place as placing
from starbattle.generation.draft import Draft, with_regions
from starbattle.generation.job import Job
from starbattle.generation.plans import released
from starbattle.generation.plans.parts import Plan
from starbattle.generation.plans.versions import plan_for
from starbattle.generation.request import Request, Seed
from starbattle.generation.results import Rival
from starbattle.generation.rivals import ending_rivals
from starbattle.puzzle import Puzzle
from starbattle.solvers.oracle import Oracle
from starbattle.support.arguments import board_cell, one_of
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import BLOCKED, LARGEST, Cell, Solution, cells_of

_ATTEMPTS = 20


def place(
    size: int, stars: int, *, seed: Seed | None = None, time_limit: float | None = None
) -> Solution:
    """A placement of stars, as the generator makes them. Not uniform: see `sample_placements`."""
    request = Request.checked(size=size, stars=stars, seed=seed)
    return placing.place(
        request.size,
        request.stars,
        released.plan(request),
        Chance(request.seed, "place"),
        Deadline(time_limit),
    )


def grow(
    placement: Iterable[Cell],
    *,
    seed: Seed | None = None,
    min_region: int | None = None,
    max_region: int | None = None,
    time_limit: float | None = None,
) -> Puzzle:
    """Connected regions round a placement, which is then a solution, and seldom the only one."""
    cells = tuple(sorted({board_cell(cell, LARGEST) for cell in placement}))
    size = cells[-1][0] + 1 if cells else 0
    stars = len(cells) // max(size, 1)
    lines = [sorted(line) for line in zip(*cells, strict=True)]
    if not stars or lines != [sorted(list(range(size)) * stars)] * 2 or rules.touching(cells):
        raise InputError(
            "a placement has equally many stars in every row and column, none touching"
        )
    request = Request.checked(
        size=size, stars=stars, seed=seed, min_region=min_region, max_region=max_region
    )
    plan, chance = released.plan(request), Chance(request.seed, "grow")
    return growing.grow(size, cells, plan, chance, Deadline(time_limit)).puzzle()


@shows_progress("reshaping")
def reshape(
    puzzle: Puzzle,
    *,
    seed: Seed | None = None,
    strategy: str = "auto",
    level: int | None = None,
    time_limit: float | None = None,
) -> Puzzle:
    """Move borders until one solution is left, and certify that. `repair` moves fewer cells."""
    job = Job(Deadline(time_limit))
    plan, chance, solution = _start(puzzle, seed, strategy, level, job.deadline)
    for _ in range(min(plan.attempts, _ATTEMPTS)):
        draft = Draft.of(puzzle.regions, solution, plan, chance)
        try:
            pipeline.reshape(draft, plan, chance, job)
        except BudgetError as error:
            why = error
        else:
            return pipeline.certified(draft.puzzle(), job)
    raise BudgetError(f"this board could not be reshaped: {why}")


def rivals(
    puzzle: Puzzle,
    *,
    seed: Seed | None = None,
    strategy: str = "cpsat",
    time_limit: float | None = None,
) -> Iterator[Rival]:
    """Reshape a board rival by rival. The last `after` has no rival left."""
    job = Job(Deadline(time_limit))
    plan, chance, solution = _start(
        puzzle, seed, one_of("strategy", strategy, ("cpsat", "backtrack")), None, job.deadline
    )
    draft = Draft.of(puzzle.regions, solution, plan, chance)
    regions, before = draft.regions.copy(), draft.puzzle()
    plan = replace(plan, rivals=plan.rivals._replace(most=_ATTEMPTS * plan.rivals.most))
    for stars in ending_rivals(draft, plan, chance, job):
        yield Rival(before, stars, cells_of(regions != draft.regions), after := draft.puzzle())
        regions, before = draft.regions.copy(), after


def _start(
    puzzle: Puzzle, seed: Seed | None, strategy: str, level: int | None, deadline: Deadline
) -> tuple[Plan, Chance, Solution]:
    """The generator's plan, with limits on sizes widened to admit the board as it is."""
    if (with_regions(puzzle).regions == BLOCKED).any():
        raise InputError("a board with blocked cells cannot be reshaped; it can be repaired")
    solution = puzzle.solution or Oracle(puzzle, deadline).find({})
    if solution is None:
        raise NoSolutionError("the board has no solution to reshape it round; it can be repaired")
    request = Request.checked(
        size=puzzle.size, stars=puzzle.stars, seed=seed, strategy=strategy, level=level
    )
    plan, sizes = plan_for(request), np.bincount(puzzle.regions.ravel())
    shape = replace(
        plan.shape,
        smallest=min(plan.shape.smallest, int(sizes.min())),
        largest=max(plan.shape.largest, int(sizes.max())),
        spread=max(
            plan.shape.spread,
            math.isqrt(100**2 * int(sizes @ sizes) // puzzle.size**3 - 100**2) + 2,
        ),
    )
    return replace(plan, shape=shape), Chance(request.seed, "reshape"), solution
