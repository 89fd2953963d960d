"""Counting the solutions of a great many boards."""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from starbattle.compiled.struct import Array
from starbattle.errors import InputError
from starbattle.game import Game, a_game
from starbattle.puzzle import Puzzle, stacked
from starbattle.solvers.backtrack import UNLIMITED
from starbattle.solvers.counter import MOST_LABELS, SolutionCounter, renumbered
from starbattle.solvers.counting import count_in_time
from starbattle.solvers.question import OpenModel
from starbattle.support.arguments import brief, job_count, whole
from starbattle.support.limits import Deadline
from starbattle.support.progress import is_watched, meter
from starbattle.vocabulary import BLOCKED, LARGEST, counted

_CELLS_AT_ONCE, _PARTS_A_JOB, _POLL = 2**19, 4, 0.1

Board = Puzzle | Game | OpenModel


class Task(NamedTuple):
    places: Array
    """Where some boards stand in the input."""
    example: Board
    work: Callable[[int, Deadline], Any]
    """Counts their solutions, up to a cap."""


def _alone(place: int, board: Board) -> Task:
    return Task(np.array([place]), board, partial(count_in_time, board))


def count_many(
    boards: Iterable[Any],
    stars: int | None = None,
    limit: int | None = None,
    jobs: int = 1,
    *,
    time_limit: float | None = None,
) -> Array:
    """Count the solutions of each of many boards, far quicker than `count` does one by one.

    Returns an array with an integer for each board. Those below `limit` are exact.

    Args:
        boards: Puzzles, or anything else that `count` takes; or an array of shape (M, N, N) with
            the regions of M boards. An iterator is read as it goes, so it may be very long.
        stars: The number of stars, for boards that are given as regions.
        limit: Stop at this many solutions. With 2, the counts are verdicts: 0 is unsolvable, 1
            unique and 2 multiple.
        jobs: How many cores to use. Boards with a rule of your own take one.
        time_limit: Seconds for the whole call, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> sb.count_many(sb.sample_layouts(6, count=8, seed=1), limit=2).tolist()
    [0, 2, 1, 0, 2, 0, 0, 2]
    """
    stars = None if stars is None else whole("stars", stars, 1, LARGEST)
    cap = UNLIMITED if limit is None else min(whole("limit", limit, 1), UNLIMITED)
    deadline, jobs = Deadline(time_limit), job_count(jobs)
    if isinstance(boards, str | bytes | Board) or not isinstance(boards, Iterable):
        raise InputError(f"boards are a list of puzzles, or an array, not {brief(boards)}")
    parts = 1 if jobs == 1 else jobs * _PARTS_A_JOB
    is_array = isinstance(boards, np.ndarray) and boards.dtype != object
    tasks = (_of_array if is_array else _of_boards)(boards, stars, parts)
    places, counts = [np.zeros(0, int)], [np.zeros(0, np.int64)]
    with (
        meter("counting", None, is_watched()) as shown,
        closing(_done(tasks, cap, deadline, jobs)) as results,
    ):
        for some, found in results:
            places.append(some)
            counts.append(np.atleast_1d(found))
            shown.done += len(some)
    return np.concatenate(counts)[np.concatenate(places).argsort(kind="stable")]


def _done(
    tasks: Iterator[Task], cap: int, deadline: Deadline, jobs: int
) -> Generator[tuple[Array, Any], None, None]:
    """Yield each task's places and counts. Kernels release the GIL, so threads share the work."""
    waiting: deque[tuple[Array, Future[Any]]] = deque()

    def first_done() -> tuple[Array, Any]:
        places, working = waiting.popleft()
        while not wait([working], _POLL).done:
            deadline.check()
        return places, working.result()

    with ThreadPoolExecutor(jobs, "starbattle") as helpers, Deadline.of_block() as shared:
        for places, example, work in tasks:
            deadline.check()
            # Only the main thread can stop CP-SAT at Ctrl-C.
            if (
                jobs == 1
                or isinstance(example, OpenModel)
                or a_game(example).puzzle.rules.constraints
            ):
                yield places, work(cap, deadline)
            else:
                waiting.append((places, helpers.submit(work, cap, shared)))
            if len(waiting) > 2 * jobs * _PARTS_A_JOB:
                yield first_done()
        while waiting:
            yield first_done()


def _of_array(boards: Any, stars: int | None, parts: int) -> Iterator[Task]:
    if boards.ndim != 3 and boards.size:
        raise InputError(f"an array of boards has the shape (M, N, N), not {boards.shape}")
    if not boards.size:
        return
    step = max(1, _CELLS_AT_ONCE // boards[0].size)
    for first in range(0, len(boards), step):
        some = boards[first : first + step]
        if some.dtype.kind in "iu" and some.min() >= BLOCKED and some.max() < MOST_LABELS:
            layouts = renumbered(some.reshape(len(some), -1))
            places = first + np.arange(len(some))
            yield from _of_layouts(layouts, places, lambda at: _board(boards[at], at, stars), parts)
        else:
            yield from _of_boards(some, stars, parts, first)


def _of_boards(boards: Any, stars: int | None, parts: int, first: int = 0) -> Iterator[Task]:
    kinds, cells = defaultdict[Any, dict[int, Puzzle]](dict), 0

    def gathered() -> Iterator[Task]:
        for like in kinds.values():
            layouts, places = stacked(like.values()), np.fromiter(like, int)
            yield from _of_layouts(layouts, places, like.__getitem__, parts)
        kinds.clear()

    for at, given in enumerate(boards, first):
        board = _board(given, at, stars)
        if not isinstance(board, Puzzle):
            yield _alone(at, board)
            continue
        size, rules = board.size, board.rules
        kinds[size, board.stars, rules][at] = board
        cells += size * size if isinstance(size, int) else size[0] * size[1]
        if cells >= _CELLS_AT_ONCE:
            yield from gathered()
            cells = 0
    yield from gathered()


def _board(given: Any, place: int, stars: int | None) -> Any:
    try:
        if not isinstance(given, Board):
            return Puzzle(given, stars)
        own = stars and (given if isinstance(given, Puzzle) else given.puzzle).stars
        if own != stars:
            raise InputError(f"it has {counted(own or 0, 'star')}, but stars= says {stars}")
    except InputError as error:
        raise InputError(f"board {place}: {error}") from None
    return given


def _of_layouts(
    layouts: Array, places: Array, board_at: Callable[[int], Puzzle], parts: int
) -> Iterator[Task]:
    """Share out layouts of one size and rules. A counter takes those with equally many regions."""
    highest = layouts.max(1)
    for each in np.unique(highest).tolist():
        like = np.flatnonzero(highest == each)
        example = board_at(int(places[like[0]]))
        if 0 < each < MOST_LABELS:
            for part in np.array_split(like, min(parts, len(like))):
                yield Task(places[part], example, partial(_together, example, layouts[part]))
        else:
            yield from (_alone(at, board_at(at)) for at in places[like].tolist())


def _together(example: Puzzle, layouts: Array, cap: int, deadline: Deadline) -> Array:
    return SolutionCounter(example, deadline).solutions(layouts, cap)
