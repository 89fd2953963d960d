"""Fingerprints, by which a store recognises a function or an option in another process."""

import dis
import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from starbattle.research.sweeps.values import UnstorableError, attributes, encode, refuse

_STORES = {"STORE_ATTR", "STORE_DEREF", "STORE_GLOBAL", "STORE_SUBSCR", "DELETE_SUBSCR"}
_CHANGING_METHODS = {
    *("add", "append", "clear", "discard", "extend", "insert"),
    *("pop", "popitem", "remove", "setdefault", "update"),
}


def fingerprint(value: object) -> str:
    """Hash a value, in a way that is the same in every process.

    Raises `UnstorableError` if the value has no state that can be read, such as a lock.
    """
    try:
        text = json.dumps(_described(value, ()))
    except RecursionError:
        raise UnstorableError("a value that holds itself") from None
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _described(value: object, within: tuple[object, ...], is_captured: bool = False) -> Any:
    def otherwise(part: Any) -> Any:
        if any(part is outer for outer in within):
            return "itself"
        # Only the type counts here, because the state of a log, a progress bar or an iterator keeps
        # changing.
        if is_captured and not callable(part):
            return type(part).__name__
        inner = (*within, part)
        settings, captured = _contents(part)
        known = {}
        for name in sorted(captured):
            with suppress(UnstorableError):
                known[name] = _described(captured[name], inner, is_captured=True)
        return {"object": _described(settings, inner), "captured": known}

    return encode(value, otherwise)


def _contents(value: Any) -> tuple[Any, dict[str, Any]]:
    """Return the parts that define a value and, for a function, the values that it has captured."""
    if isinstance(value, partial):
        return [value.func, value.args, sorted(value.keywords.items())], {}
    if isinstance(value, FunctionType):
        code = value.__code__ if value.__name__ == "<lambda>" else None
        return [value.__name__, code], _unchanged(_captured(value), value)
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names, value.co_varnames], {}
    if isinstance(value, MethodType):
        owner, method = value.__self__, value.__func__
        if isinstance(owner, type) or not isinstance(method, FunctionType):
            return [owner, method], {}
        held = _unchanged(attributes(owner), method)
        return [type(owner), method], held or ({} if attributes(owner) else {"self": owner})
    if isinstance(value, ModuleType) or (callable(value) and hasattr(value, "__name__")):
        bound = [getattr(value, name, None) for name in ("__self__", "__wrapped__")]
        return [value.__name__, *bound], {}
    if callable(value) and isinstance(value.__call__, MethodType):
        return value.__call__, {}
    try:
        state = value.__reduce_ex__(4)
    except Exception:
        refuse(value)
    return [list(part) if isinstance(part, Iterator) else part for part in state], {}


def _captured(function: FunctionType) -> dict[str, Any]:
    """Collect a function's defaults and closure.

    A lambda has no name to identify it, so the globals that it reads count too.
    """
    code = function.__code__
    names = reversed(code.co_varnames[: code.co_argcount])
    values = dict(zip(names, reversed(function.__defaults__ or ()), strict=False))
    values |= function.__kwdefaults__ or {}
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has no value yet.
            values[name] = cell.cell_contents
    if function.__name__ == "<lambda>":
        read = {each.argval for each in _instructions(code) if each.opname == "LOAD_GLOBAL"}
        values |= {name: function.__globals__[name] for name in read & set(function.__globals__)}
    return values


def _unchanged(values: dict[str, Any], function: FunctionType) -> dict[str, Any]:
    """Leave out the values that the function changes: a tally or a cache is not a setting.

    In `seen[key] = 1` or `seen.add(key)`, the change starts at the same place in the source as the
    name of what is changed.
    """
    instructions = list(_instructions(function.__code__))
    changes = {_start(each) for each in instructions if _is_change(each)}
    changed = [each.argval for each in instructions if _start(each) in changes]
    return {name: value for name, value in values.items() if name not in changed}


def _is_change(instruction: dis.Instruction) -> bool:
    if instruction.opname in ("LOAD_ATTR", "LOAD_METHOD"):
        return instruction.argval in _CHANGING_METHODS
    return instruction.opname in _STORES


def _start(instruction: dis.Instruction) -> object:
    place = instruction.positions
    return place and (place.lineno, place.col_offset)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)
