"""A batch of puzzles: those of one seed in order, skipping any that repeat an earlier one."""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import fields, replace
from functools import partial
from typing import Any

from starbattle.batch.mapping import check_workers, mapped
from starbattle.errors import BudgetError, InputError, StarBattleError
from starbattle.generation.impossible import refuse_if_impossible
from starbattle.generation.job import Job, Progress, Statistics
from starbattle.generation.options import flag
from starbattle.generation.pipeline import make
from starbattle.generation.reach import check_reach
from starbattle.generation.request import Request
from starbattle.puzzle import Puzzle
from starbattle.support.arguments import whole
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import counted

_REPEATS = 1000
"""After this many repeats in a row, a size is taken to have run out of puzzles."""

Listener = Callable[[Progress], object]
Made = tuple[Puzzle, Statistics, str]
"""A puzzle, with its statistics and its fingerprint."""
Maker = Callable[[Request], Made]
Candidates = Generator[Made | StarBattleError, None, None]


class Batch:
    """Generates the puzzles of one request in order, and skips repeats.

    It remembers the fingerprint of each puzzle, one of each answer if those must differ too,
    and nothing else that grows.
    """

    def __init__(self, request: Request, distinct_answers: bool = False) -> None:
        self.request = request
        self._seen: set[str] = set()
        self._answers: set[str | None] | None = set() if distinct_answers else None

    def __len__(self) -> int:
        return len(self._seen)

    def request_at(self, index: int) -> Request:
        return replace(self.request, index=index)

    def is_next(self, index: int) -> bool:
        """Whether the batch's next puzzle may have this index. Repeats leave gaps."""
        return index >= self.request.index if len(self) else index == 0

    def add(self, puzzle: Puzzle, index: int) -> None:
        """Count a puzzle that an earlier run made as part of the batch."""
        self._keep(puzzle, puzzle.fingerprint)
        self.request = replace(self.request, index=index + 1)

    def repeats_answer(self, puzzle: Puzzle) -> bool:
        """Whether the answers must differ, and the batch has this puzzle's already."""
        return self._answers is not None and puzzle.solution_fingerprint in self._answers

    def _keep(self, puzzle: Puzzle, fingerprint: str) -> None:
        self._seen.add(fingerprint)
        if self._answers is not None:
            self._answers.add(puzzle.solution_fingerprint)

    def up_to(
        self,
        count: int,
        time_limit: float | None,
        jobs: int,
        scheduler: str | None,
        listener: Listener | None = None,
    ) -> Generator[tuple[Puzzle, Statistics], None, None]:
        """Generate puzzles until the batch has `count` of them."""
        if count <= len(self):
            return
        maker = partial(_make, time_limit, listener if jobs == 1 and not scheduler else None)
        repeats = 0
        with closing(self._candidates(count, maker, jobs, scheduler)) as made:
            for result in made:
                if isinstance(result, StarBattleError):
                    raise result
                puzzle, stats, fingerprint = result
                is_repeat = fingerprint in self._seen or self.repeats_answer(puzzle)
                repeats = repeats + 1 if is_repeat else 0
                if not repeats:
                    self._keep(puzzle, fingerprint)
                    yield puzzle, stats
                if len(self) == count:
                    return
                if repeats == _REPEATS:
                    break
        lacking, how = "puzzles", "were all rotations, reflections or copies of those"
        if self._answers is not None:
            lacking, how = "answers", "puzzles all repeated an earlier answer or layout"
        raise BudgetError(
            f"{self.request} has run out of {lacking}: after "
            f"{counted(len(self), 'different one')}, the next {_REPEATS:,} {how}"
        )

    def _candidates(self, count: int, maker: Maker, jobs: int, scheduler: str | None) -> Candidates:
        first = self.request.index
        indices = range(first, first + (count - len(self)) * _REPEATS)
        yield from mapped(maker, map(self.request_at, indices), jobs, scheduler)


class Ramp(Batch):
    """A batch whose efforts rise. The band is cut into as many equal parts as there are puzzles.

    An index, modulo that number, gives the part. So a repeat is replaced from its own part.
    """

    def __init__(self, request: Request, distinct_answers: bool, count: int) -> None:
        if not request.effort or request.effort[1] is None:
            raise InputError("a ramp needs a band of effort with both its ends, such as 2.5 to 7")
        super().__init__(request, distinct_answers)
        self._count, self._band = max(count, 1), (request.effort[0], request.effort[1])
        for place in 0, self._count - 1:
            refuse_if_impossible(self.request_at(place))

    def request_at(self, index: int) -> Request:
        """An effort has two decimals. So have the ends of the parts, which neighbours share."""
        low, high = math.ceil(round(100 * self._band[0], 6)), int(round(100 * self._band[1], 6))
        place = index % self._count
        least, most = ((low + (high - low) * at // self._count) / 100 for at in (place, place + 1))
        return replace(self.request, index=index, effort=(least, most))

    def is_next(self, index: int) -> bool:
        return index % self._count == len(self)

    def _candidates(self, count: int, maker: Maker, jobs: int, scheduler: str | None) -> Candidates:
        places = range(len(self), count)
        with closing(mapped(maker, map(self.request_at, places), jobs, scheduler)) as made:
            for place, result in zip(places, made, strict=True):
                yield result
                for again in range(1, _REPEATS):
                    if len(self) > place:
                        break
                    yield maker(self.request_at(place + again * count))


def a_batch(request: Request, count: int, distinct_answers: bool, ramp: bool) -> Batch:
    return Ramp(request, distinct_answers, count) if ramp else Batch(request, distinct_answers)


def _make(time_limit: float | None, listener: Listener | None, request: Request) -> Made:
    job = Job(Deadline(time_limit), listener=listener)
    puzzle = make(request, job)
    return puzzle, job.stats, puzzle.fingerprint


def generate_many(
    preset: str | None = None,
    *,
    count: int,
    distinct_answers: bool = False,
    ramp: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    time_limit: float | None = None,
    **options: Any,
) -> Iterator[Puzzle]:
    """Generate a series of puzzles, no two of them alike under rotation or reflection.

    A seed gives the same puzzles in the same order, however many workers make them.

    Args:
        preset, options: As for `generate`.
        count: How many puzzles to generate.
        distinct_answers: Skip a puzzle whose answer is an earlier one's, even turned or mirrored.
        ramp: Spread the efforts evenly over the band of `effort`, rising.
        jobs, scheduler: Spread the work over local cores, or over a Dask cluster.
        time_limit: Seconds for each puzzle.

    >>> import starbattle as sb
    >>> [puzzle.size for puzzle in sb.generate_many("easy", count=3, seed=1)]
    [6, 6, 6]
    """
    if unknown := options.keys() - {field.name for field in fields(Request)}:
        raise TypeError(f"generate_many() got an unexpected keyword argument {min(unknown)!r}")
    request, count = (
        Request.checked(preset=preset, index=0, **options),
        whole("count", count),
    )
    check_workers(jobs, scheduler)
    Deadline(time_limit)
    check_reach(request)
    batch = a_batch(request, count, flag("distinct_answers", distinct_answers), flag("ramp", ramp))
    return _with_progress(batch.up_to(count, time_limit, jobs, scheduler), count)


def _with_progress(
    made: Generator[tuple[Puzzle, Statistics], None, None], count: int
) -> Iterator[Puzzle]:
    """Show progress only while the caller waits for a puzzle: it may never ask for the next."""
    with closing(made):
        for number in range(1, count + 1):
            yield shows_progress(f"generating {number} of {count}")(made.__next__)()[0]
