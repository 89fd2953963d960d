"""Experiments: one function, run over puzzles or over sizes and seeds, into a tidy table."""

import hashlib
import json
import logging
import os
import platform
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from functools import cache, partial
from importlib.metadata import version
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from starbattle.batch.journal import Journal, OtherJobError
from starbattle.batch.mapping import mapped
from starbattle.errors import InputError, StarBattleError, TimeLimitError
from starbattle.game import Game, a_game
from starbattle.puzzle import Puzzle
from starbattle.support.arguments import brief
from starbattle.support.limits import Deadline
from starbattle.support.progress import is_watched, meter
from starbattle.vocabulary import Record, counted

_PACKAGES = "starbattle", "ortools", "numpy", "numba"
_OURS = "status", "error", "seconds", "function", "python", *_PACKAGES


class _Run(NamedTuple):
    label: Record
    """The first columns of its row, by which a store knows it."""
    options: Record
    board: Puzzle | Game | None = None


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
    """Call a function for every combination of some values: a table with a row for each.

    A row's `status` is `ok`, `failed` or `timeout`, and `error` says why.

    Args:
        function: Returns a mapping of columns, or one `value`.
        sizes, stars, seeds: The call is `function(size=, stars=, seed=)`.
        puzzles: In the place of sizes and stars: the call is `function(puzzle)`, with `seed=` only
            if there are seeds. The table has each puzzle's place in the list, and its `fields`.
        options: Further keyword arguments, each with its values.
        time_limit: Seconds for one run. It binds every starbattle call that the run makes.
        jobs, scheduler: Spread the runs over local cores, or over a Dask cluster.
        store: A file that takes rows as they arrive, and from which the same sweep resumes.

    >>> import starbattle as sb
    >>> boards = sb.sample_layouts(4, count=3, seed=1)
    >>> list(sb.sweep(lambda board: sb.solve(board).verdict, puzzles=boards).status)
    ['ok', 'ok', 'ok']
    """
    Deadline(time_limit)
    axes: Record = {**(options or {})} | ({} if seeds is None else {"seed": seeds})
    if puzzles is None and all(axis is not None for axis in (sizes, stars, seeds)):
        axes = {"size": sizes, "stars": stars} | axes
        runs, labels = [_Run(each, each) for each in _combinations(axes)], list(axes)
    elif puzzles is not None and sizes is stars is None:
        runs, labels = list(_over(puzzles, axes)), ["size", "stars", "puzzle", "digest", *axes]
    else:
        raise InputError("a sweep takes sizes, stars and seeds; or puzzles, and no sizes or stars")
    rows = _rows(function, runs, time_limit, jobs, scheduler, store)
    first = dict.fromkeys([*labels, *(name for row in rows for name in row if name not in _OURS)])
    table = pd.DataFrame(rows, columns=[*first, *_OURS])
    fields = pd.DataFrame([a_game(run.board).puzzle.fields if run.board else {} for run in runs])
    for place, name in enumerate(fields.columns, len(labels)):
        table.insert(place, f"record_{name}" if name in table else name, fields[name])
    return table


def _combinations(axes: Mapping[str, Any]) -> list[Record]:
    return [dict(zip(axes, each, strict=True)) for each in product(*map(_values, axes.values()))]


def _over(puzzles: Iterable[Puzzle | Game], axes: Mapping[str, Any]) -> Iterator[_Run]:
    if isinstance(puzzles, str) or not isinstance(puzzles, Iterable):
        raise InputError(f"puzzles must be a list, such as load_all gives, not {brief(puzzles)}")
    combinations = _combinations(axes)
    for place, board in enumerate(puzzles):
        game = a_game(board)
        label = {"size": game.puzzle.size, "stars": game.puzzle.stars, "puzzle": place}
        content = json.dumps([game.puzzle.regions.tolist(), game.marks]).encode()
        digest = {"digest": hashlib.sha256(content).hexdigest()[:12]}
        yield from (_Run(label | digest | options, options, board) for options in combinations)


def _rows(
    function: Callable[..., Any],
    runs: list[_Run],
    time_limit: float | None,
    jobs: int,
    scheduler: str | None,
    store: str | os.PathLike[str] | None,
) -> list[Record]:
    name = getattr(function, "__name__", type(function).__name__)
    with ExitStack() as stack:
        journal = stack.enter_context(closing(Journal(store, '{"size": '))) if store else None
        try:
            rows = list(_stored(journal, [run.label for run in runs], name)) if journal else []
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
            outcome = _failure(result) if isinstance(result, StarBattleError) else result
            row = run.label | outcome | {"function": name}
            if journal:
                line = _as_json(row)
                journal.append(line)
                row = json.loads(line)
            rows.append(row)
            shown.done = len(rows)
    return rows


def _values(axis: Any) -> list[Any]:
    values = [axis] if isinstance(axis, str) or not isinstance(axis, Iterable) else axis
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def _run(function: Callable[..., Any], time_limit: float | None, run: _Run) -> Record:
    deadline = Deadline(time_limit)
    try:
        with deadline.imposed():
            result = function(run.board, **run.options) if run.board else function(**run.options)
        deadline.check()  # A call that ran out of time may have answered `unknown` and not raised.
        columns = dict(result) if isinstance(result, Mapping) else {"value": result}
        outcome = {
            f"own_{key}" if key in _OURS or key in run.label else key: value
            for key, value in columns.items()
            if key not in run.options and key not in ("size", "stars")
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
