"""Fingerprints, by which a store recognises a function or an option in another process.

Data is hashed by value, by joblib. A pickle holds only the name of a function, a class or a module,
so each of the user's own is replaced by its code and all that it reads. One from an installed
library is known by its name and the library's version.
"""

import ast
import inspect
import re
import site
import sys
import sysconfig
import warnings
from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property  # noqa: TID251  Users' classes have this one.
from importlib.util import find_spec
from pathlib import Path
from types import CellType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from joblib.hashing import NumpyHasher

from starbattle.research.sweeps.values import UnstorableError

_BY_NAME = "globals", "eval", "exec", "__import__", "import_module", "__subclasses__"
"""With these, code can reach what its text does not name."""


def fingerprint(value: object) -> str:
    """Hash a value, in a way that is the same in every process.

    Raises `UnstorableError` if it holds something whose state cannot be read, such as a lock.
    """
    try:
        return str(_Hasher({}).hash(value))[:16]
    except Exception as error:  # An object's own way of pickling may raise anything.
        raise UnstorableError(str(error)) from None


class _Hasher(NumpyHasher):  # type: ignore[misc]
    def __init__(self, met: dict[int, tuple[int, object]]) -> None:
        super().__init__("sha256")
        self._met = met
        """Each function, class and module so far, with its turn. They may refer to each other."""

    def save(self, value: Any) -> None:
        if isinstance(value, FunctionType | type | ModuleType):
            turn, _ = self._met.get(id(value), (None, None))
            self._met.setdefault(id(value), (len(self._met), value))
            super().save(("code", _described(value) if turn is None else turn))
        elif isinstance(value, set | frozenset):  # Their order changes from process to process.
            items = sorted(_Hasher(dict(self._met)).hash(item) for item in value)
            super().save(("set", type(value), items))
        else:
            super().save(_parts(value) or value)

    def memoize(self, value: Any) -> None:
        if not isinstance(value, tuple):  # It does not matter if two equal ones are one object.
            super().memoize(value)


def _parts(value: Any) -> tuple[Any, ...] | None:
    """Take apart a value of which a pickle would lose something, or which has no pickle."""
    if type(value) in (dict, OrderedDict, defaultdict, MappingProxyType):
        return "in order", getattr(value, "default_factory", None), *value.items()
    if inspect.isroutine(value) and hasattr(value, "__self__"):
        home, name = type(value.__self__).__module__, getattr(value, "__name__", "")
        if _library(home) and getattr(sys.modules.get(home), name, None) is value:
            return "function", _library(home), name  # Such as `random.shuffle`.
    if isinstance(value, MethodType):
        return "method", value.__func__, value.__self__
    if isinstance(value, property):
        return "property", value.fget, value.fset
    if isinstance(value, cached_property):
        return "property", value.func
    if isinstance(value, CellType):
        with suppress(ValueError):  # It has no value yet.
            return "cell", value.cell_contents
        return ("cell",)
    if isinstance(value, CodeType):  # Its file and its lines differ from one kernel to the next.
        arguments = value.co_argcount, value.co_kwonlyargcount, value.co_varnames
        body = value.co_code, value.co_exceptiontable, value.co_consts, value.co_names
        return "compiled", arguments, body
    if _is_wrapper(value):
        return "wrapper", type(value), value.__wrapped__
    return None


def _is_wrapper(value: object) -> bool:
    """Whether this is a library's wrapper round a function, such as `functools.cache` makes."""
    if not (callable(value) or isinstance(value, classmethod)):
        return False
    return hasattr(value, "__wrapped__") and bool(_library(type(value).__module__))


def _described(code: FunctionType | type | ModuleType) -> tuple[Any, ...]:
    if isinstance(code, ModuleType):
        return code.__name__, _library(code.__name__) or _members(code)
    if isinstance(code, type):
        library = _library(code.__module__)
        return code.__qualname__, library or (type(code), code.__bases__, _members(code))
    if library := _library(code.__globals__.get("__name__")):
        # A library's decorator holds the user's function, and its own settings.
        return code.__code__.co_qualname, code.__qualname__, library, code.__closure__
    # The source alone would not do: its file may have been edited since the function was defined.
    text = _source(code)
    source = "" if code.__name__ == "<lambda>" else text  # A lambda shares its line.
    held = code.__defaults__, code.__kwdefaults__, code.__closure__, vars(code)
    return source, code.__code__, held, _globals(code, text), _imports(code, source)


def _library(module: str | None) -> tuple[str, str] | None:
    """Return the name and version of an installed module, or None if it is the user's own."""
    if not module or module == "__main__":
        return None
    package = sys.modules.get(module.partition(".")[0])
    spec = getattr(package, "__spec__", None)
    if spec is None or not _is_installed(spec.origin or [*spec.submodule_search_locations, ""][0]):
        return None
    return module, str(vars(package).get("__version__"))


@cache
def _is_installed(origin: str) -> bool:
    folders = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    own = str(Path(__file__).parents[2])
    return origin in ("built-in", "frozen") or any(
        Path(origin).resolve().is_relative_to(Path(folder).resolve()) for folder in (*folders, own)
    )


def _members(owner: type | ModuleType) -> dict[str, Any]:
    """List what a class or a module defines, without Python's own bookkeeping."""
    return {
        name: value
        for name, value in sorted(vars(owner).items())
        if isinstance(value, FunctionType) or not re.fullmatch(r"__\w+__|_abc_impl|@.*", name)
        if not name.startswith("__annotate")  # From Python 3.14, annotations are a function.
    }


def _source(function: FunctionType) -> str:
    """Return the lines that hold a function, or "" if they are not known."""
    with suppress(OSError, SyntaxError):
        return inspect.getsource(function.__code__)
    return ""


def _names(code: CodeType) -> Iterator[tuple[str, bool]]:
    """Yield each global, attribute or module that some code names, and whether a local hides it."""
    for name in code.co_names:
        yield name, name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _globals(function: FunctionType, source: str) -> dict[str, Any]:
    """Collect the globals that a function reads, and what it takes from the user's modules.

    Neither `it.size`, `size=` nor `"size"` reads a global `size`. pandas reads it for `"@size"`.
    """
    named = dict(sorted(_names(function.__code__), reverse=True))
    bare = set(re.findall(r"""(?<![.\w"'])\w++(?!=[^=}!:])""", source))
    attributes = set(re.findall(r"\.(\w+)", source)) - bare - {"import_module", "__subclasses__"}
    names = {name for name, is_hidden in named.items() if not is_hidden} - attributes
    if lookup := next((name for name in _BY_NAME if name in names), None):
        raise UnstorableError(f"{function.__name__} uses {lookup}, and so may reach anything")
    names |= set(re.findall(r"@(\w+)", source)) if {"query", "eval"} & named.keys() else set()
    read = {name: function.__globals__[name] for name in sorted(names & set(function.__globals__))}
    for name, value in read.items():
        is_own = isinstance(value, ModuleType) and not _library(value.__name__)
        if is_own and source and not re.search(rf"\b{name}\b(?!\.)", source):
            read[name] = {it: getattr(value, it) for it in sorted(named) if hasattr(value, it)}
    return read


def _imports(function: FunctionType, source: str) -> dict[str, Any]:
    """Collect what a function imports when it runs."""
    # A dataclass writes its special methods itself, and they import nothing.
    if not source and not function.__name__.startswith(("<lambda>", "__")):
        for name, _ in _names(function.__code__):
            package = name.partition(".")[0]
            is_known = not package or package in function.__globals__ or package == "__main__"
            spec = None if is_known else find_spec(package)
            if spec and spec.origin and not _is_installed(spec.origin):
                raise UnstorableError(f"{function.__name__} has no source, and may import {name}")
    imported: dict[str, Any] = {}
    with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        for node in ast.walk(ast.parse(f"if True:\n{source}" if source[:1].isspace() else source)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                with suppress(ImportError):
                    exec(ast.unparse(node), dict(function.__globals__), imported)
    return imported
