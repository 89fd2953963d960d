"""A batch of puzzles: those of one seed in order, skipping any that repeat an earlier one."""

import hashlib
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from starbattle.batch.mapping import check_workers, mapped
from starbattle.errors import BudgetError, StarBattleError
from starbattle.generation.job import Job, Progress, Statistics
from starbattle.generation.options import flag
from starbattle.generation.pipeline import make
from starbattle.generation.reach import check_reach
from starbattle.generation.request import Request
from starbattle.puzzle import Puzzle
from starbattle.support.arguments import whole
from starbattle.support.limits import Deadline
from starbattle.vocabulary import counted

_REPEATS = 1000
"""After this many repeats in a row, a size is taken to have run out of puzzles."""

Listener = Callable[[Progress], object]


class Batch:
    """Generates the puzzles of one request in order, and skips repeats.

    It remembers a 16-byte fingerprint of each puzzle, one of each answer if those must differ too,
    and nothing else that grows.
    """

    def __init__(self, request: Request, distinct_answers: bool = False) -> None:
        self.request = request
        self._seen: set[bytes] = set()
        self._answers: set[bytes] | None = set() if distinct_answers else None

    def __len__(self) -> int:
        return len(self._seen)

    def add(self, puzzle: Puzzle, index: int) -> None:
        """Count a puzzle that an earlier run made as part of the batch."""
        self._keep(puzzle, _fingerprint(puzzle))
        self.request = replace(self.request, index=index + 1)

    def repeats_answer(self, puzzle: Puzzle) -> bool:
        """Whether the answers must differ, and the batch has this puzzle's already."""
        return self._answers is not None and _digest(puzzle.solution) in self._answers

    def _keep(self, puzzle: Puzzle, fingerprint: bytes) -> None:
        self._seen.add(fingerprint)
        if self._answers is not None:
            self._answers.add(_digest(puzzle.solution))

    def up_to(
        self,
        count: int,
        time_limit: float | None,
        jobs: int,
        scheduler: str | None,
        listener: Listener | None = None,
    ) -> Generator[tuple[Puzzle, Statistics], None, None]:
        """Generate puzzles until the batch has `count` of them."""
        missing, first, repeats = count - len(self), self.request.index, 0
        if missing <= 0:
            return
        maker = partial(
            _make, self.request, time_limit, listener if jobs == 1 and not scheduler else None
        )
        with closing(
            mapped(maker, range(first, first + missing * _REPEATS), jobs, scheduler)
        ) as made:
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


def _make(
    request: Request, time_limit: float | None, listener: Listener | None, index: int
) -> tuple[Puzzle, Statistics, bytes]:
    job = Job(Deadline(time_limit), listener=listener)
    puzzle = make(replace(request, index=index), job)
    return puzzle, job.stats, _fingerprint(puzzle)


def _fingerprint(puzzle: Puzzle) -> bytes:
    return _digest(puzzle.canonical())


def _digest(value: object) -> bytes:
    return hashlib.sha256(repr(value).encode()).digest()[:16]


def generate_many(
    preset: str | None = None,
    *,
    count: int,
    distinct_answers: bool = False,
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
        distinct_answers: Skip a puzzle whose stars stand in the same cells as an earlier one's.
        jobs, scheduler: Spread the work over local cores, or over a Dask cluster.
        time_limit: Seconds for each puzzle.

    >>> import starbattle as sb
    >>> [puzzle.size for puzzle in sb.generate_many("easy", count=3, seed=1)]
    [6, 6, 6]
    """
    request, count = (
        Request.checked(preset=preset, index=0, generator=None, **options),
        whole("count", count),
    )
    check_workers(jobs, scheduler)
    Deadline(time_limit)
    check_reach(request)
    batch = Batch(request, flag("distinct_answers", distinct_answers))
    return (puzzle for puzzle, _ in batch.up_to(count, time_limit, jobs, scheduler))
