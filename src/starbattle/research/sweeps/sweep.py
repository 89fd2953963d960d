"""Running a sweep."""

import logging
import os
import platform
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from copy import copy
from functools import cache, partial
from importlib import metadata
from typing import Any

import numpy as np
import pandas as pd

from starbattle import __version__
from starbattle.batch.mapping import mapped
from starbattle.errors import InputError, StarBattleError, TimeLimitError
from starbattle.game import Game
from starbattle.puzzle import Puzzle
from starbattle.research.sweeps.runs import LAST_COLUMNS, LIBRARIES, Columns, Run, runs_of
from starbattle.research.sweeps.store import Store
from starbattle.research.sweeps.table import Row, table_of
from starbattle.support.arguments import brief
from starbattle.support.limits import Deadline
from starbattle.support.names import renamed
from starbattle.support.progress import is_watched, meter
from starbattle.vocabulary import Record, counted


def sweep(
    function: Callable[..., Any],
    *,
    sizes: Iterable[int] | None = None,
    stars: Iterable[int] | None = None,
    seeds: Iterable[int | str] | None = None,
    puzzles: Iterable[Puzzle | Game] | None = None,
    options: Mapping[str, Iterable[Any]] | None = None,
    time_limit: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    store: str | os.PathLike[str] | None = None,
    version: str | None = None,
) -> pd.DataFrame:
    """Call a function for every combination of some values, and return a table with a row for each.

    A row's `status` is `ok`, `failed` or `timeout`, and `error` says why.

    Args:
        function: What to call. It returns a mapping of columns, or one result for a `value` column.
            A `Rating`, a `Shape` or a `Count` there also gives a plain column for each field.
        sizes, stars, seeds: The call is `function(size=, stars=, seed=)`.
        puzzles: In the place of sizes and stars: the call is `function(puzzle)`, with `seed=` only
            if there are seeds. The table has each puzzle's place in the list, and its `fields`.
        options: Further keyword arguments, each with its values.
        time_limit: Seconds for one run. It applies to every starbattle call that the run makes.
        jobs, scheduler: Spread the runs over local cores, or over a Dask cluster.
        store: A file that takes rows as they arrive, and from which the same sweep resumes.
            The table is the same with it as without; a value that it cannot keep is refused.
            So is a store that was made by other code, other values or another generator.
        version: Your word that the store is of this same experiment, whatever you have edited.
            Rows that are stored under one version are served to that version alone.

    >>> import starbattle as sb
    >>> boards = sb.sample_layouts(4, count=3, seed=1)
    >>> list(sb.sweep(lambda board: sb.solve(board).verdict, puzzles=boards).status)
    ['ok', 'ok', 'ok']
    """
    Deadline(time_limit)
    if not callable(function):
        raise InputError(f"a sweep needs a function to call, not {brief(function)}")
    runs, labels = runs_of(sizes, stars, seeds, puzzles, options)
    name = getattr(function, "__name__", type(function).__name__)
    if not (version is None or isinstance(version, str | int)):
        raise InputError(f'a version is text, such as "2", not {brief(version)}')
    with ExitStack() as stack:
        stored = (
            Store(store, function, runs, None if version is None else str(version))
            if store
            else None
        )
        outcomes = stack.enter_context(closing(stored)).outcomes() if stored else {}
        if outcomes:
            note = f"{store} already holds {counted(len(outcomes), 'run')} of this sweep"
            logging.getLogger("starbattle").warning("%s", note)
        shown = stack.enter_context(meter("sweeping", len(runs), is_watched()))
        left = [number for number in range(len(runs)) if number not in outcomes]
        results = mapped(
            partial(_run, function, time_limit), (runs[at] for at in left), jobs, scheduler
        )
        for number, result in zip(left, stack.enter_context(closing(results)), strict=True):
            outcome = _failure(result) if isinstance(result, StarBattleError) else result
            outcomes[number] = outcome | {"function": name}
            if stored:
                stored.add(number, outcomes[number])
            shown.done = len(outcomes)
        if stored:
            stored.put_in_order()
    return table_of([Row(it.label, it.fields, outcomes[at]) for at, it in enumerate(runs)], labels)


def _run(function: Callable[..., Any], time_limit: float | None, run: Run) -> Columns:
    deadline = Deadline(time_limit)
    try:
        with deadline.imposed():
            result = function(run.board, **run.options) if run.board else function(**run.options)
        deadline.check()  # A call that ran out of time may have answered `unknown` and not raised.
        columns = result if isinstance(result, Mapping) else {"value": result}
        columns = {name: _snapshot(value) for name, value in columns.items()}
        outcome = renamed(columns, "own_", {*run.label, *LAST_COLUMNS}) | {"status": "ok"}
    except Exception as error:
        outcome = _failure(error)
    return {"seconds": round(deadline.elapsed, 6)} | outcome | _versions()


def _snapshot(value: Any) -> Any:
    """Copy a collection, because the function may fill the same one again in its next run."""
    return copy(value) if isinstance(value, list | dict | set | np.ndarray) else value


def _failure(error: Exception) -> Columns:
    status = "timeout" if isinstance(error, TimeLimitError) else "failed"
    return {"status": status, "error": f"{type(error).__name__}: {error}"}


@cache
def _versions() -> Record:
    # An editable install's metadata keeps the version that was first installed.
    running = {"python": platform.python_version(), "starbattle": __version__}
    return running | {name: metadata.version(name) for name in LIBRARIES}
