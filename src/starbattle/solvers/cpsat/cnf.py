"""A Boolean CP-SAT model as clauses. Variable number v of the model is v + 1 in DIMACS."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice
from typing import Any

from ortools.sat.python.cp_model import CpModel

from starbattle.errors import FormatError
from starbattle.puzzle import Puzzle, geometry_of
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Cell

Clause = list[int]

_CHUNK = 100_000
_MOST_PAIRED = 16
"""Among more literals than this, a counter takes fewer clauses than their pairs do."""


class Formula:
    def __init__(
        self, model: CpModel, deadline: Deadline, constraints: Iterable[Any] | None = None
    ) -> None:
        """Encode a model.

        If `constraints` are given, they are encoded instead of the model's own.
        """
        self._deadline = deadline
        self.variables = len(model.proto.variables)
        self._literals, self._count_of_clauses = array("i"), 0
        """The clauses, each ended by 0. As lists, the millions of a large board would take
        gigabytes, and seconds to collect, in which no time limit is heard."""
        for number, variable in enumerate(model.proto.variables, 1):
            domain = list(variable.domain)
            if domain not in ([0, 1], [0, 0], [1, 1]):
                raise FormatError("DIMACS holds only Boolean variables")
            if domain != [0, 1]:
                self.add([[number if domain[0] else -number]])
        self.add([literal] for literal in _literals(model.proto.assumptions))
        for constraint in model.proto.constraints if constraints is None else constraints:
            deadline.check()
            unless = [-literal for literal in _literals(constraint.enforcement_literal)]
            self.add(clause + unless for clause in self._clauses_of(constraint))

    def add(self, clauses: Iterable[Clause]) -> None:
        for clause in clauses:
            self._literals.extend(clause)
            self._literals.append(0)
            self._count_of_clauses += 1

    def __iter__(self) -> Iterator[Clause]:
        """Yield the clauses, for as long as the deadline allows."""
        clause: Clause = []
        for start in range(0, len(self._literals), _CHUNK):
            self._deadline.check()
            for literal in self._literals[start : start + _CHUNK]:
                if literal:
                    clause.append(literal)
                else:
                    yield clause
                    clause = []

    def _clauses_of(self, constraint: Any) -> list[Clause]:
        if _is(constraint, "bool_or"):
            return [_literals(constraint.bool_or.literals)]
        if _is(constraint, "bool_and"):
            return [[literal] for literal in _literals(constraint.bool_and.literals)]
        if _is(constraint, "at_most_one"):
            return self._count(_literals(constraint.at_most_one.literals), 0, 1)
        if _is(constraint, "exactly_one"):
            return self._count(_literals(constraint.exactly_one.literals), 1, 1)
        if _is(constraint, "linear"):
            signs, domain = list(constraint.linear.coeffs), list(constraint.linear.domain)
            if set(signs) <= {1, -1} and domain:
                terms = zip(signs, _literals(constraint.linear.vars), strict=True)
                literals = [sign * literal for sign, literal in terms]
                bounds = [bound + signs.count(-1) for bound in domain]
                return self._count(literals, bounds[0], bounds[-1]) + self._gaps(literals, bounds)
        raise FormatError("DIMACS holds only clauses, and sums whose coefficients are 1 or -1")

    def _count(self, literals: Sequence[int], least: int, most: int) -> list[Clause]:
        """Encode that from `least` to `most` literals are true.

        At most one of a few is encoded by pairs, and anything else by bounds on a counter.
        """
        if least > min(most, len(literals)) or most < 0:
            return [[]]
        if most == 1 and len(literals) <= _MOST_PAIRED:
            pairs = [[-a, -b] for a, b in combinations(literals, 2)]
            return [*pairs, list(literals)] if least == 1 else pairs
        reached = self._counter(literals, most + 1)
        enough = [[reached[least - 1]]] if least > 0 else []
        return enough + [[-over] for over in reached[most:]]

    def _gaps(self, literals: Sequence[int], bounds: list[int]) -> list[Clause]:
        """Forbid the counts between the intervals of a domain, such as `!=` makes.

        A count that passes the end of one interval must reach the start of the next.
        """
        clauses = []
        for end, start in zip(bounds[1:-1:2], bounds[2::2], strict=True):
            if end < len(literals) and start > 0:
                reached = self._counter(literals, start)
                clauses.append(([-reached[end]] if end >= 0 else []) + reached[start - 1 : start])
        return clauses

    def _counter(self, literals: Sequence[int], highest: int) -> list[int]:
        """Define a variable for each i and j: at least j of the first i literals are true.

        Returns the variables for the whole list of literals. The literals determine every variable,
        so no solution appears twice.
        """
        before: list[int] = []
        for literal in literals:
            self._deadline.check()
            now = [self.variables + 1 + place for place in range(min(len(before) + 1, highest))]
            self.variables += len(now)
            clauses: list[Clause] = []
            for place, reached in enumerate(now):
                # A slice is empty where its count is always reached (0) or never is (above i - 1).
                already, one_short = before[place : place + 1], before[max(place - 1, 0) : place]
                clauses += [[-earlier, reached] for earlier in already]
                clauses.append([-literal, *(-earlier for earlier in one_short), reached])
                clauses.append([-reached, *already, literal])
                clauses += [[-reached, *already, earlier] for earlier in one_short]
            self.add(clauses)
            before = now
        return before

    def __str__(self) -> str:
        lines = (" ".join(map(str, [*clause, "0\n"])) for clause in self)
        parts = iter(lambda: "".join(islice(lines, _CHUNK)), "")
        return "".join([f"p cnf {self.variables} {self._count_of_clauses}\n", *parts])


def dimacs(model: CpModel) -> str:
    return str(Formula(model, Deadline()))


def dimacs_cells(puzzle: Puzzle) -> dict[int, Cell]:
    """The cells are a model's first variables, in reading order."""
    return dict(enumerate(geometry_of(puzzle).cells, 1))


def _literals(references: Any) -> list[int]:
    """Convert CP-SAT's literals to DIMACS. CP-SAT writes variable v as v, and not v as -v - 1."""
    return [reference + 1 if reference >= 0 else reference for reference in references]


def _is(constraint: Any, kind: str) -> bool:
    """Whether a constraint is of this kind. From ortools 9.15 on, it is not a protobuf message."""
    if hasattr(constraint, "HasField"):
        return bool(constraint.HasField(kind))
    return bool(getattr(constraint, f"has_{kind}")())
