"""A user's own rule in CP-SAT: from its function to data, and from that data to a model."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from ortools.sat.cp_model_pb2 import CpModelProto
from ortools.sat.python.cp_model import (
    INT_MAX,
    INT_MIN,
    BoundedLinearExpression,
    CpModel,
    IntVar,
    LiteralT,
)

from starbattle.errors import InputError, LimitError, TimeLimitError
from starbattle.own_rule import Constraints, OwnRule
from starbattle.solvers.cpsat.light import LightModel
from starbattle.solvers.cpsat.runner import Runner
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Cell, Record, size_named

_SECONDS = 5
"""The most that it may take to check one placement. Most rules take well under a millisecond."""
_SHORT = 0.02
"""In CP-SAT's deterministic seconds."""
_MOST_EXPANDED = 500_000
_PAIRWISE = "all_diff", "inverse", "reservoir", "no_overlap", "no_overlap_2d", "cumulative"
"""CP-SAT may write these out for each pair of their terms, as it does an automaton for each of its
steps. It hears no time limit meanwhile."""


class CellArray(list[list[IntVar]]):
    """A list of rows of variables that can also be sliced as an array is, as in `cells[:, 0]`."""

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, tuple | np.ndarray):
            return super().__getitem__(key)
        array = np.empty((len(self), len(self[0])), object)
        array[:] = self
        return array[key]


def cells_in(model: CpModel, shape: tuple[int, int]) -> CellArray:
    """The variables of the cells, which are a model's first."""
    rows = np.arange(shape[0] * shape[1]).reshape(shape).tolist()
    return CellArray(list(map(model.get_bool_var_from_proto_index, row)) for row in rows)


def _literal(model: CpModel, reference: int) -> LiteralT:
    variable = model.get_bool_var_from_proto_index(max(reference, ~reference))
    return variable if reference >= 0 else ~variable


def without_steering(model: CpModel) -> None:
    """Remove a caller's objective, hints and strategy, and turn assumptions into constraints.

    They would otherwise steer or narrow the search.
    """
    model.clear_objective()  # type: ignore[no-untyped-call]
    model.clear_hints()  # type: ignore[no-untyped-call]
    model.proto.search_strategy.clear()
    for reference in list(model.proto.assumptions):
        model.add_bool_or(_literal(model, reference))
    model.clear_assumptions()


def added_by(add: Constraints, name: str, shape: tuple[int, int]) -> Record:
    """Run a function on a model that has only the cells, and return what it has added."""
    first, second = (_run(add, name, shape) for _ in range(2))
    if first != second:
        raise InputError(
            f"the function {name} adds different constraints each time that it is called, so they "
            "are no fixed rule: make any random choice outside it"
        )
    cells, proto = shape[0] * shape[1], CpModelProto.FromString(first)
    domains = [list(variable.domain) for variable in proto.variables]
    if domains[:cells] != [[0, 1]] * cells:
        raise InputError(f"the function {name} changes the cells' variables: constrain them")
    constraints = list(map(_as_data, proto.constraints))
    if fault := _model_of(cells, domains[cells:], constraints).validate():
        raise InputError(f"CP-SAT refuses what the function {name} adds: {_brief(fault)}")
    for linear in (each["linear"] for each in constraints if "linear" in each):
        _close_ends(linear, domains)
    return {"variables": domains[cells:], "constraints": constraints}


def _run(add: Constraints, name: str, shape: tuple[int, int]) -> bytes:
    model = _model_of(shape[0] * shape[1], [], [])
    try:
        returned = add(model, cells_in(model, shape))
    except Exception as error:
        raise InputError(
            f"the function {name} raised {error!r} on a board of {size_named(shape)}"
        ) from error
    without_steering(model)
    parts = returned if isinstance(returned, list | tuple) else [returned]
    is_lost = any(isinstance(part, BoundedLinearExpression) for part in parts)
    if is_lost or (returned is not None and not len(model.proto.constraints)):
        raise InputError(f"the function {name} returns a constraint: pass each one to model.add")
    with TemporaryDirectory() as folder:  # From ortools 9.15 on, only a file gets the bytes.
        path = Path(folder, "rule.pb")
        model.export_to_file(str(path))
        return path.read_bytes()


def _as_data(value: Any) -> Any:
    """Convert a part of a protocol buffer to JSON's types, and leave out its names."""
    if isinstance(value, int):
        return value
    if not hasattr(value, "ListFields"):
        return list(map(_as_data, value))
    return {key.name: _as_data(part) for key, part in value.ListFields() if key.name != "name"}


def _close_ends(linear: Record, domains: list[list[int]]) -> None:
    """Replace the infinite ends of a sum's domain, which many readers of JSON would round."""
    terms = zip(linear.get("coeffs", ()), linear.get("vars", ()), strict=True)
    reach = sum(abs(times) * max(map(abs, domains[at])) for times, at in terms)
    if (domain := linear.get("domain")) and domain[0] == INT_MIN:
        domain[0] = min(-reach, domain[1])
    if domain and domain[-1] == INT_MAX:
        domain[-1] = max(reach, domain[-2])


def validated(cells: int, variables: list[Any], constraints: list[Any]) -> Record:
    """Return a rule's data in its one spelling. Raises `InputError` if it is damaged."""
    try:
        model = _model_of(cells, variables, constraints)
        proto = CpModelProto(constraints=constraints)
    except (TypeError, ValueError) as error:
        raise InputError(f"the rule's constraints are damaged: {_brief(str(error))}") from None
    if fault := model.validate() or next(filter(None, map(_fault, constraints)), ""):
        raise InputError(f"the rule's constraints are damaged: {_brief(fault)}")
    if (size := sum(map(_expanded, constraints))) > _MOST_EXPANDED:
        raise InputError(
            f"a rule's automata and pairwise constraints may have {_MOST_EXPANDED:,} parts at most "
            f"when they are written out, not {size:,}"
        )
    return {"variables": variables, "constraints": list(map(_as_data, proto.constraints))}


def _fault(constraint: Record) -> str:
    """Find what CP-SAT would pass over, or would read in a way of its earlier versions."""
    kinds = constraint.keys() - {"enforcement_literal"}
    if len(kinds) != 1 or kinds & {"name", "dummy_constraint"} or None in constraint.values():
        return "each constraint must be of one kind"
    (kind,) = kinds
    if kind in ("element", "table", "automaton") and not constraint[kind].get("exprs"):
        return f'each {kind} must list its "exprs"'
    return ""


def _expanded(constraint: Record) -> int:
    if automaton := constraint.get("automaton"):
        return len(automaton["exprs"]) * len(automaton.get("transition_tail") or ())
    parts = (part for kind in _PAIRWISE for part in constraint.get(kind, {}).values())
    return max((len(part) ** 2 for part in parts if isinstance(part, list)), default=0)


def _brief(fault: str) -> str:
    return " ".join(fault.split())[:200]


def _model_of(cells: int, variables: list[Any], constraints: list[Any]) -> CpModel:
    domains: Any = [{"domain": domain} for domain in [[0, 1]] * cells + variables]
    message, model = CpModelProto(variables=domains, constraints=constraints), LightModel()
    proto: Any = model.proto
    if isinstance(proto, CpModelProto):  # Before ortools 9.15.
        proto.CopyFrom(message)
    elif not proto.parse_text_format(str(message)):
        raise ValueError("CP-SAT cannot read them")
    return model.clone()  # A clone lists its variables afresh.


def fix(model: CpModel, values: Iterable[tuple[int, tuple[int, int]]]) -> None:
    """Give Booleans, by their numbers, new bounds. That is far quicker than a copy of the model."""
    variables = model.proto.variables
    for number, (least, most) in values:
        domain = variables[number].domain
        domain[0], domain[1] = least, most


FALSE, TRUE, FREE = (0, 0), (1, 1), (0, 1)


class RuleModel:
    """The model of the cells and a rule, with nothing of Star Battle in it."""

    def __init__(self, rule: OwnRule) -> None:
        self._width, self._cells = rule.shape[1], rule.shape[0] * rule.shape[1]
        self._model = _model_of(self._cells, rule.variables, rule.constraints)
        self._spare: list[CpModel] = []
        """Copies in which no cell has a star. Each is used by one thread at a time."""

    def copy(self) -> CpModel:
        return self._model.clone()

    def allows(self, stars: Collection[Cell]) -> bool:
        """Whether the rule holds if these are all the stars."""
        with self._borrowed(dict.fromkeys(stars, TRUE)) as model:
            try:
                return Runner(Deadline(_SECONDS)).run(model, is_brief=True) is not None
            except TimeLimitError as error:
                raise TimeLimitError(f"{error} in checking some stars against the rule") from None

    def forbids(self, stars: Collection[Cell], free: Collection[Cell]) -> bool:
        """Whether a short search proves that the rule fails, whatever the `free` cells hold."""
        changes = dict.fromkeys(free, FREE) | dict.fromkeys(stars, TRUE)
        with self._borrowed(changes) as model, suppress(LimitError):
            return Runner(Deadline(1)).run(model, budget=_SHORT) is None
        return False

    @contextmanager
    def _borrowed(self, cells: Mapping[Cell, tuple[int, int]]) -> Iterator[CpModel]:
        """Lend a copy with these changes. One that is left half changed is never used again."""
        changes = {row * self._width + column: it for (row, column), it in cells.items()}
        try:
            model = self._spare.pop()
        except IndexError:
            fix(model := self.copy(), ((number, FALSE) for number in range(self._cells)))
        fix(model, changes.items())
        yield model
        fix(model, ((number, FALSE) for number in changes))
        self._spare.append(model)
