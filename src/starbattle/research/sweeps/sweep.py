"""Running a sweep."""

import logging
import os
import platform
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from copy import copy
from functools import cache, partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from starbattle.batch.mapping import mapped
from starbattle.errors import InputError, StarBattleError, TimeLimitError
from starbattle.game import Game
from starbattle.puzzle import Puzzle
from starbattle.research.sweeps.runs import LAST_COLUMNS, PACKAGES, Columns, Run, runs_of
from starbattle.research.sweeps.store import Store
from starbattle.research.sweeps.table import table_of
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
) -> pd.DataFrame:
    """Call a function for every combination of some values, and return a table with a row for each.

    A row's `status` is `ok`, `failed` or `timeout`, and `error` says why.

    Args:
        function: What to call. It returns a mapping of columns, or one result for a `value` column.
        sizes, stars, seeds: The call is `function(size=, stars=, seed=)`.
        puzzles: In the place of sizes and stars: the call is `function(puzzle)`, with `seed=` only
            if there are seeds. The table has each puzzle's place in the list, and its `fields`.
        options: Further keyword arguments, each with its values.
        time_limit: Seconds for one run. It applies to every starbattle call that the run makes.
        jobs, scheduler: Spread the runs over local cores, or over a Dask cluster.
        store: A file that takes rows as they arrive, and from which the same sweep resumes.
            The table is the same with it as without; a value that it cannot keep is refused.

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
    with ExitStack() as stack:
        stored = stack.enter_context(closing(Store(store, function, name, runs))) if store else None
        outcomes = stored.outcomes() if stored else []
        if outcomes:
            note = "%s already holds %s; delete it if %s has changed"
            logging.getLogger("starbattle").warning(
                note, store, counted(len(outcomes), "run"), name
            )
        shown = stack.enter_context(meter("sweeping", len(runs), is_watched()))
        results = mapped(
            partial(_run, function, time_limit), runs[len(outcomes) :], jobs, scheduler
        )
        for result in stack.enter_context(closing(results)):
            outcome = _failure(result) if isinstance(result, StarBattleError) else result
            outcome["function"] = name
            if stored:
                stored.add(len(outcomes), outcome)
            outcomes.append(outcome)
            shown.done = len(outcomes)
    return table_of(runs, labels, outcomes)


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
    return {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}
