"""Values as JSON, and back again with their types.

A value that JSON can hold is written as it is. Anything else is `{"$": [kind, parts]}`. Reading
runs no code that the file names: it makes the kinds in `_KINDS`, and fills in the fields of data
classes. A pickle would run any code that a shared store names, and released stores are in this
form.
"""

import dataclasses
import datetime
import importlib
import json
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import reduce
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pandas as pd

import starbattle
from starbattle.batch.journal import OtherJobError
from starbattle.errors import InputError
from starbattle.own_rule import OwnRule, own_rule
from starbattle.puzzle import Puzzle, given_labels, units_of
from starbattle.regions import labelled
from starbattle.research.findings import Found
from starbattle.solvers.result import Count

_TAG = "$"
_LONGEST_DECIMAL = 2000
"""The longest integer that is written in decimal, in bits. Python may be set to refuse a number of
over 640 decimal digits."""
_FACTORIES = {"int": int, "float": float, "list": list, "set": set, "dict": dict}


class UnstorableError(InputError):
    """A value cannot be stored. The message names the kind of value."""


def refuse(value: object) -> NoReturn:
    raise UnstorableError(f"a value of type {type(value).__name__}")


class _Kind(NamedTuple):
    type: type
    parts: Callable[[Any], Any]
    make: Callable[[Any], Any]


def _pairs(mapping: Any) -> list[Any]:
    return [list(pair) for pair in mapping.items()]


def _array_parts(array: Any) -> list[Any]:
    items = array.ravel().tolist()
    if array.dtype.names or any(isinstance(item, np.longdouble) for item in items[:1]):
        raise UnstorableError(f"an array of {array.dtype}")
    return [array.dtype.str, list(array.shape), items]


def _array(parts: Any) -> Any:
    dtype, shape, items = parts
    return np.fromiter(items, dtype).reshape(shape)


def _defaultdict_parts(mapping: defaultdict[Any, Any]) -> list[Any]:
    names = [name for name, factory in _FACTORIES.items() if factory is mapping.default_factory]
    return [names[0] if names else refuse(mapping), _pairs(mapping)]


def _puzzle_parts(puzzle: Puzzle) -> dict[str, Any]:
    known: dict[str, Any] = {"solution": puzzle.solution and list(map(list, puzzle.solution))}
    known |= {name: getattr(puzzle, name) for name in ("stars", "recipe", "fields")}
    layouts = (layout.tolist() for layout in units_of(puzzle).layouts)
    regions, *twins = map(labelled, layouts, given_labels(puzzle))
    if rules := puzzle.rules.to_record():
        known["rules"] = rules | {"twins": twins}
    return {"regions": regions, **known}


def _datetime_parts(moment: datetime.datetime) -> str:
    is_offset = isinstance(moment.tzinfo, datetime.timezone | None)
    return moment.isoformat() if is_offset else refuse(moment.tzinfo)


_KINDS = {
    "int": _Kind(int, hex, lambda digits: int(digits, 16)),
    "dict": _Kind(dict, _pairs, dict),
    "tuple": _Kind(tuple, list, tuple),
    "set": _Kind(set, list, set),
    "frozenset": _Kind(frozenset, list, frozenset),
    "bytes": _Kind(bytes, bytes.hex, bytes.fromhex),
    "complex": _Kind(complex, repr, complex),
    "range": _Kind(range, lambda r: [r.start, r.stop, r.step], lambda parts: range(*parts)),
    "Counter": _Kind(Counter, _pairs, lambda pairs: Counter(dict(pairs))),
    "OrderedDict": _Kind(OrderedDict, _pairs, OrderedDict),
    "defaultdict": _Kind(
        defaultdict, _defaultdict_parts, lambda parts: defaultdict(_FACTORIES[parts[0]], parts[1])
    ),
    "deque": _Kind(deque, lambda items: [list(items), items.maxlen], lambda parts: deque(*parts)),
    "namespace": _Kind(SimpleNamespace, vars, lambda parts: SimpleNamespace(**parts)),
    "Fraction": _Kind(Fraction, lambda f: [*f.as_integer_ratio()], lambda parts: Fraction(*parts)),
    "Decimal": _Kind(Decimal, str, Decimal),
    "Path": _Kind(type(Path()), str, Path),
    "date": _Kind(datetime.date, datetime.date.isoformat, datetime.date.fromisoformat),
    "datetime": _Kind(datetime.datetime, _datetime_parts, datetime.datetime.fromisoformat),
    "timedelta": _Kind(
        datetime.timedelta,
        lambda span: [span.days, span.seconds, span.microseconds],
        lambda parts: datetime.timedelta(*parts),
    ),
    "NA": _Kind(type(pd.NA), lambda _: None, lambda _: pd.NA),
    "array": _Kind(np.ndarray, _array_parts, _array),
    "scalar": _Kind(np.generic, lambda x: _array_parts(np.array(x)), lambda x: _array(x)[()]),
    "Count": _Kind(Count, lambda count: [int(count), count.exact], lambda parts: Count(*parts)),
    "constraints": _Kind(OwnRule, lambda rule: rule.given, own_rule),
    "Puzzle": _Kind(Puzzle, _puzzle_parts, lambda parts: Puzzle(**parts)),
}
_NAMES = {kind.type: name for name, kind in _KINDS.items()}


def encode(value: Any, otherwise: Callable[[Any], Any] = refuse) -> Any:
    """Convert a value to data for `json.dumps`.

    Any part that `decode` could not rebuild is passed to `otherwise`, whose result takes its place.
    """
    kind: type = np.generic if isinstance(value, np.generic) else type(value)
    if value is None or kind in (bool, float, str):
        return value
    if kind is int and value.bit_length() <= _LONGEST_DECIMAL:
        return value
    if kind is list:
        return [encode(item, otherwise) for item in value]
    if kind is dict and all(type(key) is str and key != _TAG for key in value):
        return {key: encode(item, otherwise) for key, item in value.items()}
    if name := _NAMES.get(kind):
        parts = encode(_KINDS[name].parts(value), otherwise)
        if kind in (set, frozenset):  # Their order changes from one process to the next.
            parts.sort(key=json.dumps)
        return {_TAG: [name, parts]}
    if _is_data_class(kind) and _class(name := f"{_home(kind)}:{kind.__qualname__}") is kind:
        return {_TAG: [name, encode(_fields(value), otherwise)]}
    return otherwise(value)


def decode(data: Any, needs_classes: bool = True) -> Any:
    """Rebuild a value that `encode` converted. Damaged data can raise any error.

    A class that is not imported raises `OtherJobError`; or, unless it `needs_classes`, gives its
    items or its fields as plain data.
    """
    if isinstance(data, list):
        return [decode(item, needs_classes) for item in data]
    if not isinstance(data, dict):
        return data
    if _TAG not in data:
        return {key: decode(item, needs_classes) for key, item in data.items()}
    name, encoded = data[_TAG]
    parts = decode(encoded, needs_classes)
    if name in _KINDS:
        return _KINDS[name].make(parts)
    if _is_data_class(kind := _class(name)):
        return _filled(kind, parts)
    if needs_classes:
        raise OtherJobError(f"holds a value of type {name}, which this program has not imported")
    match parts:
        case [None, dict(fields)]:
            return fields
        case [list(items), dict()]:
            return tuple(items)
    return parts


def _home(kind: type) -> str:
    """Name the module of a class. A public one may move within the package, but not out of it."""
    is_ours = kind.__module__.startswith("starbattle.")
    return "starbattle" if is_ours and kind.__name__ in dir(starbattle) else kind.__module__


def _class(name: str) -> Any:
    """Find the class of this name, or None. Only starbattle's own modules are imported for it."""
    module, _, path = name.partition(":")
    if module.startswith("starbattle.") and "__" not in module:
        with suppress(ImportError):
            importlib.import_module(module)
    return reduce(
        lambda owner, part: getattr(owner, part, None), path.split("."), sys.modules.get(module)
    )


def _is_data_class(kind: Any) -> bool:
    """Whether it is a dataclass, an enum, a named tuple, or one of our tuples of findings."""
    return isinstance(kind, type) and (
        dataclasses.is_dataclass(kind)
        or issubclass(kind, Enum | Found)
        or (issubclass(kind, tuple) and hasattr(kind, "_fields"))
    )


def _attributes(value: Any) -> dict[str, Any]:
    """What an object holds, in its dictionary and in its slots."""
    state: Any = object.__getstate__(value)
    own, slots = state if isinstance(state, tuple) else (state, None)
    return {**(own or {}), **(slots or {})}


def _fields(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    return [list(value) if isinstance(value, tuple) else None, _attributes(value)]


def _filled(kind: Any, parts: Any) -> Any:
    if issubclass(kind, Enum):
        return kind(parts)
    items, fields = parts
    value = object.__new__(kind) if items is None else tuple.__new__(kind, items)
    for name, field in fields.items():
        object.__setattr__(value, name, field)
    return value
