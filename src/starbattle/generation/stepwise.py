"""The generator's stages, one at a time, so that boards can be studied before they are unique."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.errors import BudgetError, InputError, NoSolutionError
from starbattle.generation import grow as growing, pipeline, place as placing
from starbattle.generation.draft import Draft, cells_to_keep, with_regions
from starbattle.generation.impossible import refuse_if_impossible
from starbattle.generation.job import Job
from starbattle.generation.options import Seed, region_limits
from starbattle.generation.plans import released
from starbattle.generation.plans.parts import Plan
from starbattle.generation.plans.versions import plan_for
from starbattle.generation.request import Request
from starbattle.generation.results import Rival
from starbattle.generation.rivals import ending_rivals
from starbattle.puzzle import Puzzle, placed
from starbattle.regions import pieces
from starbattle.shapes import shape
from starbattle.solvers.oracle import Oracle
from starbattle.support.arguments import one_of
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import BLOCKED, Cell, Solution, cells_of

_ATTEMPTS = 20


def place(
    size: int, stars: int, *, seed: Seed | None = None, time_limit: float | None = None
) -> Solution:
    """A placement of stars, as the generator makes them. Not uniform: see `sample_placements`.

    Args:
        size: Cells a side.
        stars: In each row and column.
        seed: A number or any text. Without one, one is drawn.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> sb.place(5, 1, seed=1)
    ((0, 3), (1, 1), (2, 4), (3, 2), (4, 0))
    """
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
    """Connected regions round a placement, which is then a solution, and seldom the only one.

    Args:
        placement: The cells of the stars.
        seed: A number or any text. Without one, one is drawn.
        min_region, max_region: Limits on the regions' sizes, in cells.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> stars = sb.place(8, 1, seed=1)
    >>> sb.grow(stars, seed=1).solution == stars
    True
    """
    blank = placed(placement)
    size, stars, cells = blank.size, blank.stars, blank.solution or ()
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
    keep: Iterable[Cell] = (),
    keep_solution: bool = False,
    min_region: int | None = None,
    max_region: int | None = None,
    time_limit: float | None = None,
) -> Puzzle:
    """Move borders until one solution is left, and certify that. `repair` moves fewer cells.

    Args:
        puzzle: A board that has a solution.
        seed: A number or any text. Without one, one is drawn.
        strategy, level: As for `generate`.
        keep: Cells that stay in their regions, as blocked cells do.
        keep_solution: Leave the solution that the board came with.
        min_region, max_region: Limits on the regions' sizes, in cells.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> board = sb.grow(sb.place(8, 1, seed=1), seed=1)
    >>> sb.solve(sb.reshape(board, seed=1, keep_solution=True)).solutions == (board.solution,)
    True
    """
    job, kept = Job(Deadline(time_limit)), cells_to_keep(with_regions(puzzle), keep)
    if keep_solution and not puzzle.solution:
        raise InputError("the board has no solution to keep: give one with Puzzle(solution=)")
    plan, chance, solution = _start(puzzle, seed, job, strategy, level, (min_region, max_region))
    if keep_solution:
        solving, polishing = (each._replace(swaps=0) for each in (plan.solving, plan.polishing))
        plan = replace(plan, solving=solving, polishing=polishing, recutting=None)

    def start(plan: Plan) -> Draft:
        draft = Draft.of(puzzle.regions, solution, plan, chance, kept)
        if not growing.fit(draft, plan.growth, job.deadline):
            raise BudgetError("the regions would not take the allowed sizes")
        return draft

    plan = replace(plan, attempts=min(plan.attempts, _ATTEMPTS))
    draft = pipeline.finished(start, plan, chance, job, "reshaping this board")
    return pipeline.certified(draft.puzzle(), job)


def rivals(
    puzzle: Puzzle,
    *,
    seed: Seed | None = None,
    strategy: str = "cpsat",
    time_limit: float | None = None,
) -> Iterator[Rival]:
    """Reshape a board rival by rival. The last `after` has no rival left.

    Args:
        puzzle: A board that has a solution.
        seed: A number or any text. Without one, one is drawn.
        strategy: `cpsat` or `backtrack`, which find the same rivals.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> board = sb.grow(sb.place(8, 1, seed=1), seed=1)
    >>> *_, last = sb.rivals(board, seed=1)
    >>> sb.solve(last.after).verdict
    'unique'
    """
    job = Job(Deadline(time_limit))
    strategy = one_of("strategy", strategy, ("cpsat", "backtrack"))
    plan, chance, solution = _start(with_regions(puzzle), seed, job, strategy)
    draft = Draft.of(puzzle.regions, solution, plan, chance)
    regions, before = draft.regions.copy(), draft.puzzle()
    plan = replace(plan, rivals=plan.rivals._replace(most=_ATTEMPTS * plan.rivals.most))
    for stars in ending_rivals(draft, plan, chance, job):
        yield Rival(before, stars, cells_of(regions != draft.regions), after := draft.puzzle())
        regions, before = draft.regions.copy(), after


def _start(
    puzzle: Puzzle,
    seed: Seed | None,
    job: Job,
    strategy: str,
    level: int | None = None,
    limits: tuple[int | None, int | None] = (None, None),
) -> tuple[Plan, Chance, Solution]:
    """The generator's plan, with its own limits on sizes widened to admit the board as it is."""
    solution = puzzle.solution or Oracle(puzzle, job.deadline).find({})
    if solution is None:
        raise NoSolutionError("the board has no solution to reshape it round; it can be repaired")
    least, most = region_limits(int((puzzle.regions != BLOCKED).sum()), puzzle.size, *limits)
    request = Request.checked(puzzle.size, puzzle.stars, seed, strategy=strategy, level=level)
    request = replace(request, min_region=least, max_region=most)
    if (puzzle.regions != BLOCKED).all() and len(pieces(puzzle.regions)) == puzzle.size:
        refuse_if_impossible(request)  # Its proofs are about whole boards of connected regions.
    plan, sizes = plan_for(request), np.array(shape(puzzle).sizes)
    squares = 100**2 * puzzle.size * int(sizes @ sizes) // int(sizes.sum()) ** 2
    wider = replace(
        plan.limits,
        smallest=request.min_region or min(plan.limits.smallest, int(sizes.min())),
        largest=request.max_region or max(plan.limits.largest, int(sizes.max())),
        spread=max(plan.limits.spread, math.isqrt(squares - 100**2) + 2),
    )
    # A schedule would leave nothing of the board.
    return replace(plan, limits=wider, scheduling=None), Chance(request.seed, "reshape"), solution
