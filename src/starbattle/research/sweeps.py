"""Experiments: one function, run over sizes, stars, options and seeds, into a tidy table."""

import json
import logging
import os
import platform
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import cache, partial
from importlib.metadata import version
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from starbattle.batch.journal import Journal, OtherJobError
from starbattle.batch.mapping import mapped
from starbattle.errors import InputError, StarBattleError, TimeLimitError
from starbattle.support.limits import Deadline
from starbattle.support.progress import is_watched, meter
from starbattle.vocabulary import Record, counted

_PACKAGES = "starbattle", "ortools", "numpy", "numba"
_OURS = "status", "error", "seconds", "function", "python", *_PACKAGES


def sweep(
    function: Callable[..., Any],
    *,
    sizes: Iterable[int],
    stars: Iterable[int],
    seeds: Iterable[int | str],
    options: Mapping[str, Iterable[Any]] | None = None,
    time_limit: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    store: str | os.PathLike[str] | None = None,
) -> pd.DataFrame:
    """Call `function(size=, stars=, seed=, **option)` for every combination: a row for each.

    It returns a mapping of columns, or one `value`. `status` is `ok`, `failed` or `timeout`, and
    `error` says why. `time_limit` is for one run, and binds every starbattle call that it makes.
    With `store`, rows go to that file as they arrive, and the same sweep resumes from it.
    """
    Deadline(time_limit)
    axes = {"size": sizes, "stars": stars, **(options or {}), "seed": seeds}
    runs = [
        dict(zip(axes, values, strict=True)) for values in product(*map(_values, axes.values()))
    ]
    name = getattr(function, "__name__", type(function).__name__)
    with ExitStack() as stack:
        journal = stack.enter_context(closing(Journal(store, '{"size": '))) if store else None
        try:
            rows = list(_stored(journal, runs, name)) if journal else []
        except OtherJobError as error:
            raise InputError(f"{store} {error}; store this sweep in another file") from None
        if rows:
            note = "%s already holds %s; delete it if %s has changed"
            logging.getLogger("starbattle").warning(note, store, counted(len(rows), "run"), name)
        shown = stack.enter_context(meter("sweeping", len(runs), is_watched()))
        todo = runs[len(rows) :]
        results = stack.enter_context(
            closing(mapped(partial(_run, function, time_limit), todo, jobs, scheduler))
        )
        for run, result in zip(todo, results, strict=True):
            row = (
                run
                | (_failure(result) if isinstance(result, StarBattleError) else result)
                | {"function": name}
            )
            if journal:
                line = _as_json(row)
                journal.append(line)
                row = json.loads(line)
            rows.append(row)
            shown.done = len(rows)
    first = dict.fromkeys(
        [*axes, *(column for row in rows for column in row if column not in _OURS)]
    )
    return pd.DataFrame(rows, columns=[*first, *_OURS])


def _values(axis: Any) -> list[Any]:
    values = [axis] if isinstance(axis, str) or not isinstance(axis, Iterable) else axis
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def _run(function: Callable[..., Any], time_limit: float | None, run: Record) -> Record:
    deadline = Deadline(time_limit)
    try:
        with deadline.imposed():
            result = function(**run)
        deadline.check()  # A call that ran out of time may have answered `unknown` and not raised.
        columns = dict(result) if isinstance(result, Mapping) else {"value": result}
        outcome = {
            f"own_{key}" if key in _OURS else key: value
            for key, value in columns.items()
            if key not in run
        } | {"status": "ok"}
    except Exception as error:
        outcome = _failure(error)
    return {"seconds": round(deadline.elapsed, 6)} | outcome | _versions()


def _failure(error: Exception) -> Record:
    status = "timeout" if isinstance(error, TimeLimitError) else "failed"
    return {"status": status, "error": f"{type(error).__name__}: {error}"}


@cache
def _versions() -> Record:
    return {"python": platform.python_version()} | {name: version(name) for name in _PACKAGES}


def _as_json(row: Record) -> str:
    return json.dumps(
        row, default=lambda value: value.tolist() if hasattr(value, "tolist") else repr(value)
    )


def _stored(journal: Journal, runs: list[Record], name: str) -> Iterator[Record]:
    for number, row in enumerate(journal.records()):
        expected = (
            json.loads(_as_json(runs[number] | {"function": name})) if number < len(runs) else None
        )
        if expected is None or any(row.get(key) != value for key, value in expected.items()):
            raise OtherJobError("holds another sweep")
        yield row
