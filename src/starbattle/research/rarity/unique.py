"""Drawing unique layouts at random."""

import math
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from starbattle.batch.mapping import check_workers, mapped_in_time
from starbattle.compiled.chance import Chance
from starbattle.compiled.struct import Array
from starbattle.errors import BudgetError, SolverError
from starbattle.generation.options import Seed, a_seed
from starbattle.puzzle import Puzzle
from starbattle.research.rarity.runs import Plan, plan_for
from starbattle.research.rarity.space import Space, a_space
from starbattle.research.rarity.splitting import descend
from starbattle.research.rarity.walker import TIMES_APART, warmed_up
from starbattle.rules import Rules
from starbattle.solvers.counter import SolutionCounter
from starbattle.solvers.result import first_two
from starbattle.support.arguments import whole
from starbattle.support.limits import Deadline, clock
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Size

_CALIBRATION, _HEADROOM = 8, 2
_DRAWS_A_RUN, _RUNS_A_LAYOUT = 1024, 200


@shows_progress("choosing a method")
def sample_unique(
    size: Size,
    stars: int = 1,
    *,
    count: int = 1,
    rules: Rules | None = None,
    min_region: int = 1,
    seed: Seed | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    time_limit: float | None = None,
) -> Iterator[Puzzle]:
    """Draw puzzles at random, close to uniformly from all unique layouts. CP-SAT proves each.

    Raises `BudgetError` if unique layouts are too rare to reach.

    Args:
        size: Cells a side, up to 64; or a rectangle's `(rows, columns)`.
        stars: The stars in each row, column and region.
        count: How many puzzles to draw.
        rules: The `Rules` of a variant. Its areas and twins stay as they are given.
        min_region: Only layouts in which every region has at least this many cells.
        seed: A number or any text. By default, a random seed is used.
        jobs, scheduler: Spread the work over local cores, or over a Dask cluster.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> [sb.count(each) == 1 for each in sb.sample_unique(6, count=2, seed=1)]
    [True, True]
    """
    space, deadline = a_space(size, stars, rules, min_region), Deadline(time_limit)
    count, seed = whole("count", count), a_seed(seed)
    check_workers(jobs, scheduler)
    plan = plan_for(space, seed, deadline)
    task = partial(_split if plan.ladder else _sift, space, plan, seed)

    def puzzles() -> Iterator[Puzzle]:
        numbers = range(_RUNS_A_LAYOUT * (count + _CALIBRATION))
        with closing(mapped_in_time(task, numbers, jobs, scheduler, deadline)) as runs:
            finds = _thinned(_fruitful(runs), seed) if plan.ladder else _fruitful(runs)
            layouts = (layout for find in finds for layout in find.layouts)
            for _ in range(count):
                yield _next_proved(space, layouts, deadline)

    return puzzles()


class _Find(NamedTuple):
    """The unique layouts of one run, and the run's estimate of their share."""

    layouts: list[Array]
    share: float


def _sift(space: Space, plan: Plan, seed: Seed, number: int, deadline: Deadline) -> _Find:
    chance, correlation_time = Chance(seed, "unique", number), plan.mixing.autocorrelation_time
    walker = warmed_up(space, correlation_time, chance, deadline)
    layouts = walker.roam(_DRAWS_A_RUN, TIMES_APART * correlation_time).layouts
    unique = layouts[SolutionCounter(space.example(), deadline).solutions(layouts, 2) == 1]
    return _Find(list(unique), len(unique) / len(layouts))


def _split(space: Space, plan: Plan, seed: Seed, number: int, deadline: Deadline) -> _Find:
    """Keep one layout of a population, whose members are too alike to count as several."""
    assert plan.ladder
    chance, correlation_time = Chance(seed, "unique", number), plan.mixing.autocorrelation_time
    descent = descend(space, correlation_time, plan.ladder, chance, deadline)
    return _Find([] if descent.layout is None else [descent.layout], descent.unique)


def _fruitful(runs: Iterator[_Find]) -> Iterator[_Find]:
    """Yield the runs that found a layout, until too many in a row have not."""
    while find := next((run for run in islice(runs, _RUNS_A_LAYOUT) if run.layouts), None):
        yield find


def _thinned(finds: Iterator[_Find], seed: Seed) -> Iterator[_Find]:
    """Keep each run's layout with a chance in proportion to the run's estimate.

    That makes the layouts uniform, but for the few runs whose chance would be above 1. The first
    runs set the scale.
    """
    first, chance = list(islice(finds, _CALIBRATION)), Chance(seed, "thinning")
    shares = [find.share for find in first]
    scale = max([_HEADROOM * math.fsum(shares) / _CALIBRATION, *shares])
    yield from (it for it in chain(first, finds) if chance.bits(31) / 2**31 * scale < it.share)


@shows_progress("sampling")
def _next_proved(space: Space, layouts: Iterator[Array], deadline: Deadline) -> Puzzle:
    with clock.loading():
        from starbattle.solvers.guide import guided_cpsat

    if (layout := next(layouts, None)) is None:
        raise BudgetError("unique layouts are too rare here to be sampled, if there are any")
    board = space.puzzle(layout)
    verdict, solutions = first_two(guided_cpsat(board, deadline).solutions({}))
    deadline.check()
    if verdict != "unique":
        raise SolverError(f"backtracking found a layout unique, and CP-SAT says {verdict}")
    return board.with_regions(board.regions, solution=solutions[0])
