"""The generator's work one call at a time, so that boards can be studied before they are unique."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.errors import InputError, NoSolutionError
from starbattle.generation import pipeline
from starbattle.generation.draft import Draft, Limits, cells_to_keep, reshapable
from starbattle.generation.impossible import refuse_if_impossible
from starbattle.generation.job import Job
from starbattle.generation.options import Seed, region_limits
from starbattle.generation.planner import Plan, attempts
from starbattle.generation.planner.goals import goal_of
from starbattle.generation.planner.hardening import climbing, easing
from starbattle.generation.planner.limits import limits_of
from starbattle.generation.planner.placing import fitting, growing, placing
from starbattle.generation.planner.reshaping import Method, ending_rivals, method_of, reshaping
from starbattle.generation.request import Request
from starbattle.generation.rival import Rival
from starbattle.generation.stages import Stage
from starbattle.generation.stages.stir import Stir
from starbattle.puzzle import Puzzle, has_classic_units, placed
from starbattle.regions import pieces, region_count
from starbattle.shapes import shape
from starbattle.solvers.oracle import Oracle, in_reading_order
from starbattle.support.arguments import one_of
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import BLOCKED, Cell, Record, Solution, cells_of

_ATTEMPTS = 20


def place(
    size: int, stars: int, *, seed: Seed | None = None, time_limit: float | None = None
) -> Solution:
    """Place stars as the generator does. For uniform placements, use `sample_placements`.

    Args:
        size: The cells along a side.
        stars: The stars in each row and column.
        seed: A number or any text. Without one, one is drawn.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> sb.place(5, 1, seed=1)
    ((0, 3), (1, 0), (2, 2), (3, 4), (4, 1))
    """
    request = Request.checked(size=size, stars=stars, seed=seed)
    draft, stage = _draft(request, "place", limits_of(request)), placing(request)
    if isinstance(stage, Stir):  # No solve needs a way in here.
        stage = replace(stage, kept=0)
    stage.run(draft, Job(Deadline(time_limit)))
    return draft.solution


def grow(
    placement: Iterable[Cell],
    *,
    seed: Seed | None = None,
    min_region: int | None = None,
    max_region: int | None = None,
    time_limit: float | None = None,
) -> Puzzle:
    """Grow connected regions round a placement. It is then a solution, but seldom the only one.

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
    draft = _draft(request, "grow", limits_of(request))
    draft.place(cells)
    growing(request).run(draft, Job(Deadline(time_limit)))
    return draft.puzzle()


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
        puzzle: A board that has a solution. Its rules and its twins stay as they are.
        seed: A number or any text. Without one, one is drawn.
        strategy, level: As for `generate`.
        keep: Cells that stay in their regions, as blocked cells do.
        keep_solution: Keep the solution that the board came with.
        min_region, max_region: Limits on the regions' sizes, in cells.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> board = sb.grow(sb.place(8, 1, seed=1), seed=1)
    >>> sb.solve(sb.reshape(board, seed=1, keep_solution=True)).solutions == (board.solution,)
    True
    """
    job, kept = Job(Deadline(time_limit)), cells_to_keep(reshapable(puzzle), keep)
    if keep_solution and not puzzle.solution:
        raise InputError("the board has no solution to keep: give one with Puzzle(solution=)")
    request, solution = _request(puzzle, seed, job, strategy, level, (min_region, max_region))
    goal = goal_of(request)
    stages = [
        _Load(puzzle, solution, kept),
        fitting(request),
        *reshaping(request, _gentle_method(request, keep_solution), goal.allowed),
        *climbing(request, goal, needs_rules=False, ease=easing(request, goal)),
    ]
    limits = replace(_widened(request, puzzle), keeps_solution=keep_solution)
    plan = Plan(limits, min(attempts(request, goal), _ATTEMPTS), stages)
    chance = Chance(request.seed, "reshape")
    draft = pipeline.follow([plan], request, chance, job, "reshaping this board")
    return pipeline.certified(draft.puzzle(), job)


def rivals(
    puzzle: Puzzle,
    *,
    seed: Seed | None = None,
    strategy: str = "cpsat",
    time_limit: float | None = None,
) -> Iterator[Rival]:
    """Reshape a board by ending one rival at a time, and yield each. The last `after` is unique.

    Args:
        puzzle: A board that has a solution. Its rules and its twins stay as they are.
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
    request, solution = _request(reshapable(puzzle), seed, job, strategy)
    draft, stage = _draft(request, "reshape", _widened(request, puzzle)), ending_rivals(request)
    draft.load(puzzle.regions, solution)
    return _rivals(draft, replace(stage, most=_ATTEMPTS * stage.most).ended(draft, job))


def _rivals(draft: Draft, ended: Iterator[Solution]) -> Iterator[Rival]:
    regions, before = draft.regions.copy(), draft.puzzle()
    for stars in ended:
        yield Rival(before, stars, cells_of(regions != draft.regions), after := draft.puzzle())
        regions, before = draft.regions.copy(), after


@dataclass(frozen=True)
class _Load(Stage):
    puzzle: Puzzle
    solution: Solution
    keep: list[Cell]

    def run(self, draft: Draft, job: Job) -> None:
        draft.load(self.puzzle.regions, self.solution, self.keep)


def _draft(request: Request, key: str, limits: Limits) -> Draft:
    return Draft(request.size, request.stars, limits, Chance(request.seed, key))


def _request(
    puzzle: Puzzle,
    seed: Seed | None,
    job: Job,
    strategy: str,
    level: int | None = None,
    limits: tuple[int | None, int | None] = (None, None),
) -> tuple[Request, Solution]:
    """Check the arguments for reshaping a board, and find a solution to reshape it round."""
    solution = puzzle.solution or (
        next(in_reading_order(puzzle, job.deadline), None)
        if puzzle.rules.constraints
        else Oracle(puzzle, job.deadline).find({})
    )
    if solution is None:
        raise NoSolutionError("the board has no solution to reshape it round; it can be repaired")
    regions = region_count(puzzle.regions)
    least, most = region_limits(int((puzzle.regions != BLOCKED).sum()), regions, *limits)
    options: Record = {"strategy": strategy, "level": level, "rules": puzzle.rules}
    # A variant's regions may be of any size.
    options["min_region"] = None if has_classic_units(puzzle) else 1
    request = Request.checked(puzzle.size, puzzle.stars, seed, **options)
    request = replace(request, min_region=least, max_region=most)
    if (puzzle.regions != BLOCKED).all() and len(pieces(puzzle.regions)) == regions:
        refuse_if_impossible(request)  # Its proofs are about whole boards of connected regions.
    return request, solution


def _gentle_method(request: Request, keeps_solution: bool) -> Method:
    """A schedule would leave nothing of a given board, and cutting nothing of its solution."""
    method = method_of(request)
    if method == "schedule" or (method == "recut" and keeps_solution):
        return "anneal" if request.strategy == "auto" else "rivals"
    return method


def _widened(request: Request, puzzle: Puzzle) -> Limits:
    """The planner's limits, widened to admit the board's sizes where the caller set none."""
    limits, sizes = limits_of(request), np.array(shape(puzzle).sizes)
    squares = 100**2 * len(sizes) * int(sizes @ sizes) // int(sizes.sum()) ** 2
    return Limits(
        smallest=request.min_region or min(limits.smallest, int(sizes.min())),
        largest=request.max_region or max(limits.largest, int(sizes.max())),
        spread=max(limits.spread, math.isqrt(squares - 100**2) + 2),
        rules=limits.rules,
    )
