"""A sweep's store: a line of JSON for each run.

A line has the row in plain JSON, for any program to read. The key `_sweep`, which older stores
lack, holds the fingerprint of the call. If plain JSON would change the outcome, that key also holds
the outcome with its types.
"""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from starbattle.batch.journal import LONGEST_LINE, Journal, OtherJobError
from starbattle.errors import InputError
from starbattle.research.sweeps.identity import fingerprint
from starbattle.research.sweeps.runs import Columns, Run
from starbattle.research.sweeps.values import UnstorableError, decode, encode
from starbattle.support.arguments import brief
from starbattle.vocabulary import Record

_OWN = "_sweep"
_ADDRESS = re.compile(" at 0x[0-9a-fA-F]+")


class Store:
    def __init__(
        self,
        path: str | os.PathLike[str],
        function: Callable[..., Any],
        name: str,
        runs: Sequence[Run],
    ) -> None:
        self._path, self._name, self._runs = path, name, runs
        self._calls = _fingerprints(function, runs)
        self._journal = Journal(path, '{"size": ')

    def outcomes(self) -> list[Columns]:
        """Read the stored outcomes, which are those of the sweep's first runs."""
        try:
            return list(self._outcomes())
        except OtherJobError as error:
            raise InputError(f"{self._path} {error}; store this sweep in another file") from None
        except UnstorableError as error:
            raise InputError(f"{self._path} holds {error}") from None

    def add(self, number: int, outcome: Columns) -> None:
        """Store the outcome of one run. Refuse an outcome that could not be read back unchanged."""
        for name, value in outcome.items():
            _check_storable(name, value)
        own, exact = {"call": self._calls[number]}, encode(outcome)
        row = self._runs[number].label | outcome
        plain = {name: _plain(value) for name, value in row.items() if isinstance(name, str)}
        if _OWN in row or exact != {name: plain.get(name) for name in outcome}:
            own["outcome"] = exact
        line = json.dumps(plain | {_OWN: own})
        if len(line) >= LONGEST_LINE:
            raise InputError(f"a store takes rows of up to {LONGEST_LINE >> 20} MB: return less")
        self._journal.append(line)

    def close(self) -> None:
        self._journal.close()

    def _outcomes(self) -> Iterator[Columns]:
        for number, row in enumerate(self._journal.records()):
            if number == len(self._runs):
                raise OtherJobError("holds another sweep")
            run, own = self._runs[number], row.pop(_OWN, None)
            try:
                is_same = own["call"] == self._calls[number] if own else self._matches(row, run)
                if not is_same:
                    raise OtherJobError("holds another sweep")
                outcome = dict(decode(own["outcome"])) if own and "outcome" in own else row
            except (OtherJobError, UnstorableError):
                raise
            except Exception:
                raise OtherJobError("holds a damaged row") from None
            label = run.label
            yield {name: value for name, value in outcome.items() if name not in label}

    def _matches(self, row: Record, run: Run) -> bool:
        """Whether an older row, which has no fingerprint, belongs to this run.

        The row's columns are compared, ignoring the memory addresses of objects.
        """
        label = run.about | run.options | {"function": self._name}
        given, stored = [_plain(value) for value in label.values()], list(map(row.get, label))
        return given == stored or len({_text(given), _text(stored)}) == 1


def _text(data: Any) -> str:
    return _ADDRESS.sub("", json.dumps(data))


def _plain(value: object) -> Any:
    """Convert a value to the nearest thing in JSON, or to None if there is none."""
    with suppress(TypeError, ValueError, RecursionError):
        return json.loads(
            json.dumps(value, default=lambda x: x.tolist() if hasattr(x, "tolist") else repr(x))
        )
    return None


def _fingerprints(function: Callable[..., Any], runs: Sequence[Run]) -> list[str]:
    """Fingerprint every call in advance, because a run may change its arguments."""
    known: dict[int, str] = {}

    def of(value: object, subject: str) -> str:
        try:
            return known.get(id(value)) or known.setdefault(id(value), fingerprint(value))
        except UnstorableError as error:
            raise InputError(f"a store would not know {subject} again: it has {error}") from None

    return [
        fingerprint(
            [
                of(function, "the function"),
                run.about,
                {name: of(value, f"the option {name}") for name, value in run.options.items()},
            ]
        )
        for run in runs
    ]


def _check_storable(name: object, value: object) -> None:
    try:
        encode([name, value])
    except (UnstorableError, RecursionError) as error:
        what = error if isinstance(error, UnstorableError) else "a value that holds itself"
        raise InputError(
            f"the column {brief(name)} has {what}, which a store cannot give back: "
            "return plain data, or sweep without a store"
        ) from None
