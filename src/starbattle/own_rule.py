"""A user's own rule: some words, and the constraints that a function adds to a CP-SAT model."""

import hashlib
import inspect
import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any

from starbattle.errors import InputError
from starbattle.regions import as_text
from starbattle.support.arguments import brief, whole
from starbattle.support.forks import cached_property
from starbattle.support.limits import clock
from starbattle.vocabulary import LARGEST, Cell, Record, listed, size_named

Constraints = Callable[[Any, Any], object]
"""`add(model, cells)` adds a further rule to a CP-SAT model, over `cells[row][column]`."""

_KEYS = "words", "size", "variables", "constraints"
_MOST = {"words": 1000, "variables": 100_000, "constraints": 100_000}
_MOST_CHARACTERS, _MOST_SHOWN = 4_000_000, 1000
_REFERENCES = {"vars", "literals", "enforcement_literal", "active_literals"}
_REFERENCES |= {"f_direct", "f_inverse"}
"""The fields of a constraint that list variables. CP-SAT writes "not v" as -v - 1."""
_SECTION = re.compile(
    r"^\s*(?:(?:Args|Arguments|Parameters|Returns):?\s*$|:param|>>>)", re.MULTILINE
)
"""Where a docstring turns from the player to the programmer."""
_MOST_REMEMBERED = 1_000_000
"""The stars, in all, of the placements whose verdicts are kept."""


class RuleFunction:
    """A rule as its author gave it. It becomes data once the size of the board is known."""

    def __init__(self, add: Constraints) -> None:
        self.given, self.words = add, _words(add)
        self._by_shape: dict[tuple[int, int], OwnRule] = {}

    def on(self, shape: tuple[int, int]) -> "OwnRule":
        if shape not in self._by_shape:
            added = _models().added_by(self.given, _name(self.given), shape)
            self._by_shape[shape] = _read({"words": self.words, "size": shape} | added)
        return self._by_shape[shape]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, OwnRule):
            return self.words == other.words and self.on(other.shape) == other
        return isinstance(other, RuleFunction) and self.given == other.given

    def __hash__(self) -> int:
        return hash(self.words)

    def __reduce__(self) -> tuple[Any, ...]:
        return own_rule, (self.given,)

    def __repr__(self) -> str:
        return _name(self.given)


class OwnRule:
    """A rule for boards of one shape, as data.

    The cells are its first variables, in reading order. `variables` has the domain of each further
    one, and `constraints` are those of CP-SAT's protocol buffer.
    """

    def __init__(self, text: str) -> None:
        self._text, record = text, json.loads(text)
        self.words: str = record["words"]
        self.shape: tuple[int, int] = tuple(record["size"])
        self.variables: list[list[int]] = record["variables"]
        self.constraints: list[Record] = record["constraints"]
        self._verdicts: dict[frozenset[Cell], bool] = {}

    @property
    def given(self) -> Record:
        return dict(json.loads(self._text))

    def on(self, shape: tuple[int, int]) -> "OwnRule":
        if shape != self.shape:
            raise InputError(
                f"the constraints were made for a board of {size_named(self.shape)}, and this one "
                f"is {size_named(shape)}: give their function again"
            )
        return self

    @cached_property
    def model(self) -> Any:
        return _models().RuleModel(self)

    @cached_property
    def scope(self) -> frozenset[Cell]:
        """The cells that the rule mentions."""
        height, width = self.shape
        numbers = {max(it, ~it) for some in references(self.constraints) for it in some}
        return frozenset(divmod(it, width) for it in numbers if it < height * width)

    def is_kept_by(self, stars: Collection[Cell]) -> bool:
        """Whether the rule holds if these are all the stars."""
        mentioned = self.scope.intersection(stars)
        if (verdict := self._verdicts.get(mentioned)) is None:
            if len(self._verdicts) * len(mentioned) > _MOST_REMEMBERED:
                self._verdicts.clear()
            verdict = self._verdicts[mentioned] = self.model.allows(mentioned)
        return bool(verdict)

    def __eq__(self, other: object) -> bool:
        return self._text == other._text if isinstance(other, OwnRule) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.words)

    def __reduce__(self) -> tuple[Any, ...]:
        return own_rule, (self.given,)

    def __repr__(self) -> str:
        if len(self._text) <= _MOST_SHOWN:
            return repr(self.given)
        digest = hashlib.sha256(self._text.encode()).hexdigest()[:12]
        return f"<{self.words!r}: {len(self.constraints):,} constraints, digest {digest}>"


def own_rule(given: Any) -> OwnRule | RuleFunction | None:
    """Accept a function, a rule's record, or what this has returned before."""
    if given is None or isinstance(given, OwnRule | RuleFunction):
        return given
    if isinstance(given, Mapping):
        return _read(given)
    if not callable(given):
        raise InputError(f"constraints is a function add(model, cells), not {brief(given)}")
    return RuleFunction(given)


def _models() -> Any:
    """Import the code that puts a rule to CP-SAT, which lies far above this."""
    with clock.loading():
        from starbattle.solvers.cpsat import rule_model
    return rule_model


def _read(record: Mapping[str, Any]) -> OwnRule:
    if record.keys() != set(_KEYS):
        raise InputError(f"the record of the constraints must have the keys {listed(_KEYS)}")
    for key, most in _MOST.items():
        part, kind = record[key], "characters" if key == "words" else key
        if not isinstance(part, str if key == "words" else list):
            raise InputError(f"the rule's {key} are damaged: {brief(part)}")
        if len(part) > most:
            raise InputError(f"a rule may have {most:,} {kind} at most, not {len(part):,}")
    try:
        text = json.dumps([record[key] for key in _KEYS], separators=(",", ":"))
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the rule's constraints are damaged: {error}") from None
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"a rule may take {_MOST_CHARACTERS // 10**6} MB of JSON at most")
    return _validated(text)


@lru_cache(16)
def _validated(text: str) -> OwnRule:
    """The puzzles of a batch share one rule, and all that is known about it."""
    words, size, variables, constraints = json.loads(text)
    if not (words.strip() and isinstance(size, list) and len(size) == 2):
        raise InputError("the rule must have some words, and a size of [rows, columns]")
    height, width = (whole("the rule's size", side, 1, LARGEST) for side in size)
    parts = _models().validated(height * width, variables, constraints)
    record = {"words": as_text(" ".join(words.split())), "size": size} | parts
    return OwnRule(json.dumps(record, separators=(",", ":")))


def _docstring(add: Constraints) -> str:
    """That of a function, of the one behind a `partial`, or of a callable object."""
    has_its_own = "__doc__" in getattr(add, "__dict__", ())
    if isinstance(add, partial) and not has_its_own:  # From Python 3.14, it is also a routine.
        return _docstring(add.func)
    if has_its_own or inspect.isroutine(add):
        return inspect.getdoc(add) or ""
    texts = type(add).__call__.__doc__, type(add).__doc__
    return next((it for it in texts if it and not it.startswith(f"{_name(add)}(")), "")


def _name(add: Constraints) -> str:
    add = add.func if isinstance(add, partial) else add
    return str(getattr(add, "__name__", type(add).__name__))


def _words(add: Constraints) -> str:
    if words := as_text(" ".join(_SECTION.split(_docstring(add))[0].split())):
        return f"{words}." if words[-1].isalnum() else words
    name = _name(add).replace("_", " ").strip()
    if name == "<lambda>":
        return "The stars keep one more rule, which has no description."
    return f'The stars keep the rule "{name}".'


def references(data: Any) -> Iterator[list[int]]:
    """Yield each list of variables within some constraints."""
    if isinstance(data, dict):
        for key, part in data.items():
            yield from [part] if key in _REFERENCES else references(part)
    elif isinstance(data, list) and data and isinstance(data[0], dict):
        for part in data:
            yield from references(part)
