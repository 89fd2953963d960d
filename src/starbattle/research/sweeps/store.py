"""A sweep's store: a line of JSON for each run.

A line has the row in plain JSON, for any program to read. Its key `_sweep` says which run it is and
what made it, and holds the parts of the row that plain JSON would change.
"""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import pandas as pd

import starbattle
from starbattle.batch.journal import LONGEST_LINE, Journal, OtherJobError, read_journal
from starbattle.errors import InputError
from starbattle.generation.request import GENERATOR
from starbattle.research.sweeps.identity import fingerprint
from starbattle.research.sweeps.runs import LAST_COLUMNS, Columns, Run
from starbattle.research.sweeps.table import Row, is_lower_bound, table_of
from starbattle.research.sweeps.values import UnstorableError, decode, encode
from starbattle.support.arguments import brief, check_path
from starbattle.vocabulary import Record

_OWN, _LINE_START = "_sweep", '{"size": '
_ADDRESS = re.compile(" at 0x[0-9a-fA-F]+")

_left_as: dict[Path, dict[str, str]] = {}
"""For each store, the fingerprints of the function and options when this process's last sweep
ended, and those that they had at its start. A function that has filled its own cache is the same
experiment; one whose cache was changed by anything else is not."""


class Store:
    """Keeps a sweep's rows, and serves them only to the experiment that made them."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        function: Callable[..., Any],
        runs: Sequence[Run],
        version: str | None,
    ) -> None:
        self._path, self._function, self._runs, self._version = path, function, runs, version
        self._names = _names_of(runs)
        self._fingerprints = self._taken()
        self._journal = Journal(path, _LINE_START)
        self._lines: dict[int, str] = {}
        self._is_in_order = self._is_read = False

    def outcomes(self) -> dict[int, Columns]:
        """Read the outcome of each run that succeeded, by the run's number."""
        numbers, order = {name: number for number, name in enumerate(self._names)}, list[int]()
        outcomes, taken_over = dict[int, Columns](), list[int]()

        def take(record: Record) -> None:
            if not order:
                earlier = _left_as.get(Path(self._path).resolve(), {})
                self._fingerprints = {
                    part: earlier.get(now, now) for part, now in self._fingerprints.items()
                }
            order.append(number := self._number_of(record, numbers))
            if self._version is not None and record[_OWN].pop("call", None):
                record[_OWN]["version"] = self._version
                taken_over.append(number)
            self._lines[number], outcomes[number] = json.dumps(record), _row(record).outcome

        self._journal.resume(take, "store this sweep in another file. load_sweep reads that one")
        self._is_in_order, self._is_read = order == sorted(self._lines) and not taken_over, True
        self.put_in_order()
        return {number: each for number, each in outcomes.items() if each["status"] == "ok"}

    def _number_of(self, record: Record, numbers: dict[str, int]) -> int:
        """Return the run that a stored row is of, after checking that this experiment made it."""
        own = record.get(_OWN, {})
        if "generator" not in own and "status" in record:
            raise OtherJobError(
                "holds the sweep of an older release, and does not say what made it"
            )
        if own.get("generator") != GENERATOR:
            raise OtherJobError("holds another sweep, made with another version of the generator")
        if (number := numbers.get(own["run"])) is None:
            raise OtherJobError("holds another sweep, with other puzzles, sizes, seeds or options")
        if own.get("version") not in (None, self._version):
            raise OtherJobError(f"holds another sweep, of version={own['version']!r}")
        is_same_release = record.get("starbattle", starbattle.__version__) == starbattle.__version__
        if self._version is None and not (is_same_release and own["call"] == self._call(number)):
            raise OtherJobError(
                "holds another sweep: the function, something that it reads, or a library has "
                "changed (if the results are the same, say so with version=)"
            )
        return number

    def add(self, number: int, outcome: Columns) -> None:
        """Store the outcome of one run. Refuse an outcome that could not be read back unchanged."""
        for name, value in outcome.items():
            _check_storable(name, value)
        run = self._runs[number]
        own: Record = {"run": self._names[number], "generator": GENERATOR}
        own |= {"call": self._call(number)} if self._version is None else {"version": self._version}
        row = run.label | outcome
        plain = {name: _plain(value) for name, value in row.items() if isinstance(name, str)}
        for part, columns in ("label", run.label), ("outcome", outcome):
            exact = _encoded(columns)
            if _OWN in row or exact != {name: plain.get(name) for name in columns}:
                own[part] = exact
        if run.fields:
            own["fields"] = _encoded(run.fields)
        line = json.dumps(plain | {_OWN: own})
        if len(line) >= LONGEST_LINE:
            raise InputError(f"a store takes rows of up to {LONGEST_LINE >> 20} MB: return less")
        self._journal.append(line)
        self._is_in_order &= number == len(self._lines) and number not in self._lines
        self._lines[number] = line

    def put_in_order(self) -> None:
        """Leave one line for each run. A run that was tried again has added a second."""
        if not self._is_in_order:
            self._journal.start_over()
            self._journal.append("\n".join(self._lines[at] for at in sorted(self._lines)))
            self._is_in_order = True

    def close(self) -> None:
        self._journal.close()
        if self._is_read:
            with suppress(InputError):
                ended = self._taken(boards=False)
                _left_as[Path(self._path).resolve()] = {
                    now: self._fingerprints[part] for part, now in ended.items()
                }

    def _parts(self, run: Run) -> Iterator[tuple[str, object]]:
        yield "the function", self._function
        yield from ((f"the option {name}", value) for name, value in run.options.items())
        yield "a puzzle", run.board

    def _taken(self, boards: bool = True) -> dict[int, str]:
        """Fingerprint each part of the calls, by its `id`. A `version` takes their place."""
        taken: dict[int, str] = {}
        for run in self._runs if self._version is None else ():
            for subject, value in self._parts(run):
                try:
                    if id(value) not in taken and (boards or value is not run.board):
                        taken[id(value)] = fingerprint(value)
                except UnstorableError as error:
                    raise InputError(
                        f"a store cannot tell whether {subject} has changed ({error}): "
                        "give version=, and change it whenever the experiment changes"
                    ) from None
        return taken

    def _call(self, number: int) -> str:
        parts = self._parts(self._runs[number])
        return _digest([self._fingerprints[id(value)] for _, value in parts])


def load_sweep(path: str | os.PathLike[str]) -> pd.DataFrame:
    """Read the table in a sweep's store, without its function. The file is not changed.

    It reads the stores of every release, and that of a sweep which is still running. A value of a
    class that this program has not imported comes back as a dictionary of its fields.

    Args:
        path: A file that `sweep` was given as its `store`.

    >>> import starbattle as sb
    >>> _ = sb.sweep(sb.place, sizes=[5], stars=[1], seeds=[1, 2], store="placements.jsonl")
    >>> list(sb.load_sweep("placements.jsonl").seed)
    [1, 2]
    """
    check_path(path)
    rows: dict[object, Row] = {}

    def take(record: Record) -> None:
        rows[record.get(_OWN, {}).get("run", len(rows))] = _row(record, needs_classes=False)

    read_journal(Path(path), _LINE_START, take, "it is not the store of a sweep")
    return table_of(list(rows.values()), ())


def _row(record: Record, needs_classes: bool = True) -> Row:
    """Rebuild a row from its line, in which the label's columns come first."""
    own = record.get(_OWN, {})
    plain = {name: value for name, value in record.items() if name != _OWN}
    label = dict(takewhile(lambda column: column[0] not in LAST_COLUMNS, plain.items()))
    outcome = {name: value for name, value in plain.items() if name not in label}
    if "status" not in outcome:
        raise OtherJobError("holds something else")
    return Row(
        dict(decode(own["label"], needs_classes=False)) if "label" in own else label,
        dict(decode(own.get("fields", {}), needs_classes=False)),
        dict(decode(own["outcome"], needs_classes)) if "outcome" in own else outcome,
    )


def _names_of(runs: Iterable[Run]) -> list[str]:
    """Name each run by its label, and by how many before it look the same."""
    seen, names = Counter[str](), []
    for run in runs:
        seen[label := _digest(_encoded(run.label))] += 1
        names.append(f"{label}-{seen[label]}")
    return names


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]


def _shown(value: object) -> str:
    return _ADDRESS.sub("", repr(value))


def _encoded(columns: Columns) -> Any:
    """Encode some columns. What `decode` could not rebuild, such as a function, becomes text."""
    try:
        return encode(columns, _shown)
    except (UnstorableError, RecursionError):
        return {str(name): _shown(value) for name, value in columns.items()}


def _plain(value: Any) -> Any:
    """Convert a value to the nearest thing in JSON, or to None if there is none."""
    if is_lower_bound(value):
        return value.to_record()
    with suppress(TypeError, ValueError, RecursionError):
        return json.loads(
            json.dumps(value, default=lambda x: x.tolist() if hasattr(x, "tolist") else repr(x))
        )
    return None


def _check_storable(name: object, value: object) -> None:
    try:
        encode([name, value])
    except (UnstorableError, RecursionError) as error:
        what = error if isinstance(error, UnstorableError) else "a value that holds itself"
        raise InputError(
            f"the column {brief(name)} has {what}, which a store cannot give back: "
            "return plain data, or sweep without a store"
        ) from None
