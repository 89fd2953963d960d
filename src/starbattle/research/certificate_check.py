"""Check the Star Battle certificate in this folder: `python check.py`.

It exits with 0 only if the solutions obey the rules, the formula says just what puzzle.json does,
and the proof refutes the formula. It needs nothing but Python. README.txt describes the files.
"""

from __future__ import annotations

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations, count, product
from operator import add, mul
from pathlib import Path
from typing import Any

VERDICTS = "unsolvable", "unique", "multiple"
KEYS = {"format", "size", "stars", "regions", "rules", "solution", "marks", "recipe"}
RULES = {
    "rows",
    "columns",
    "regions",
    "diagonals",
    "areas",
    "twins",
    "wrap",
    "apart",
    "constraints",
}
MOST_CLAUSES = 1_000_000
REACH = {"none": 0, "side": 1, "king": 2, "knight": 5}
"""The squared distance up to which two stars are too near. Two in a line, 4, never is."""


def require(is_right: object, complaint: str) -> None:
    if not is_right:
        sys.exit(f"NOT VERIFIED: {complaint}")


class Puzzle:
    """The rules of a record. A cell is known by its variable: 1 and up, in reading order."""

    def __init__(self, record: dict[str, Any]) -> None:
        grid, rules, stars = record["regions"], record.get("rules", {}), record["stars"]
        height, width = len(grid), len(grid[0])
        require(record["size"] in ([height, width], height == width and height), "wrong size")
        require(set(record) <= KEYS | {"verdict", "rival", "values"}, "an unknown key")
        require(set(rules) <= RULES and None not in rules.values(), "an unknown rule")
        version = 3 + ("constraints" in rules) if rules else 1 if max(map(max, grid)) > 0 else 2
        self.own_rule = rules.get("constraints")
        require(not self.own_rule or self.own_rule["size"] == [height, width], "wrong size")
        require(record["format"] == version, "the format does not fit the puzzle")
        self.cells = {cell: n for n, cell in enumerate(product(range(height), range(width)), 1)}

        self.units: list[tuple[list[int], int]] = []
        """The cells that are counted together, and their stars, in the formula's order."""
        self.add({cell: cell[0] for cell in self.cells}, rules.get("rows", stars))
        self.add({cell: cell[1] for cell in self.cells}, rules.get("columns", stars))
        for layout in grid, *rules.get("twins", []):
            if not set((labels := self.read(layout)).values()) <= {-1, 0}:
                self.add(labels, rules.get("regions", stars))
        for area in rules.get("areas", []):
            require(set(area) == {"cells", "stars"}, "an unknown key")
            self.units.append((sorted(self.variables(area["cells"])), area["stars"]))
        diagonals = rules.get("diagonals")
        falling, rising = diagonals if isinstance(diagonals, list) else [diagonals] * 2
        for held, start, step in (falling, 0, 1), (rising, width - 1, -1):
            if held is not None:
                self.units.append(([self.cells[r, start + step * r] for r in range(height)], held))

        self.blocked = {self.cells[cell] for cell, label in self.read(grid).items() if label == -1}
        self.clauses = [[-cell] for cell in self.blocked]
        """The rules that need no counting: blocked cells, marks, and stars that are too near."""
        for cell, mark in self.read(record["marks"]).items() if "marks" in record else ():
            if sign := {"*": 1, "x": -1, ".": 0}[mark]:
                self.clauses.append([sign * self.cells[cell]])
        joins = {None: (0, 0), "columns": (0, 1), "both": (1, 1)}[rules.get("wrap")]
        for (r, c), down, across in product(self.cells, range(-2, 3), range(-2, 3)):
            row = (r + down) % height if joins[0] else r + down
            column = (c + across) % width if joins[1] else c + across
            distance = down**2 + across**2
            is_near = distance not in (0, 4) and distance <= REACH[rules.get("apart", "king")]
            if is_near and (row, column) in self.cells:
                self.clauses.append([-self.cells[r, c], -self.cells[row, column]])

    def read(self, rows: list[Any]) -> dict[Any, Any]:
        values = {(r, c): value for r, row in enumerate(rows) for c, value in enumerate(row)}
        require(values.keys() == self.cells.keys(), "a grid has the wrong shape")
        return values

    def variables(self, cells: list[list[int]]) -> set[int]:
        found = {self.cells[row, column] for row, column in cells}
        require(len(found) == len(cells), "a cell is listed twice")
        return found

    def add(self, labels: dict[Any, int], stars: Any) -> None:
        """Add a unit for each label but -1."""
        members = defaultdict(list)
        for cell, label in labels.items():
            members[label].append(self.cells[cell])
        members.pop(-1, None)
        counts = stars if isinstance(stars, list) else [stars] * len(members)
        require(list(members) == list(range(len(counts))), "the regions are not numbered in order")
        self.units += [(members[at], held) for at, held in enumerate(counts) if held is not None]

    def is_solved_by(self, stars: set[int]) -> bool:
        return all(len(stars.intersection(cells)) == held for cells, held in self.units) and all(
            any((abs(literal) in stars) == (literal > 0) for literal in clause)
            for clause in self.clauses
        )

    def keeps_own_rule(self, stars: set[int], values: list[int]) -> bool:
        """Whether the rule holds if its variables have these values. Propagation decides that."""
        rule, known = OwnRule(self.own_rule, count(len(self.cells) + 1)), Propagation()
        given = [*(cell in stars for cell in self.cells.values()), *values]
        for literals, value in zip(rule.variables, given, strict=True):
            for other, literal in literals.items():
                known.add({literal if other == value else -literal})
        for clause in rule.clauses:
            known.add(set(clause))
        return not known.is_refuted

    def formula(self, excluded: set[int] | None) -> list[list[int]]:
        """The clauses that say: these stars are a solution, and not the excluded one."""
        clauses, fresh = list(self.clauses), count(len(self.cells) + 1)
        for cells, stars in self.units:
            require(type(stars) is int and stars >= 0, "a count is not a whole number")
            clauses += exactly(stars, cells, fresh)
        if self.own_rule:
            clauses += OwnRule(self.own_rule, fresh).clauses
        if excluded is not None:
            counted = {cell for cells, _ in self.units for cell in cells}
            spare = set(self.cells.values()) - counted - self.blocked - excluded
            clauses.append([*(-star for star in excluded), *spare])
        return clauses


def exactly(stars: int, cells: list[int], fresh: count[int]) -> list[list[int]]:
    if stars > len(cells):
        return [[]]
    if stars == 1 and len(cells) <= 16:
        return [cells, *([-one, -other] for one, other in combinations(cells, 2))]
    clauses: list[list[int]] = []
    before: list[int] = []  # Entry j says that more than j of the earlier cells hold stars.
    for cell in cells:
        now = [next(fresh) for _ in range(min(len(before), stars) + 1)]
        for j, reached in enumerate(now):
            already, one_short = before[j : j + 1], before[max(j - 1, 0) : j]
            clauses += [[-earlier, reached] for earlier in already]
            clauses.append([-cell, *(-earlier for earlier in one_short), reached])
            clauses.append([-reached, *already, cell])
            clauses += [[-reached, *already, earlier] for earlier in one_short]
        before = now
    enough = [[before[stars - 1]]] if stars else []
    return clauses + enough + [[-over] for over in before[stars:]]


Values = dict[Any, int]
"""For each value that something can have, a literal that is true if it has that value."""


class OwnRule:
    """The clauses of a rule of the author's own, which a record gives as CP-SAT's constraints."""

    def __init__(self, record: dict[str, Any], fresh: count[int]) -> None:
        self.fresh, self.true, (height, width) = fresh, next(fresh), record["size"]
        self.clauses = [[self.true]]
        self.variables = [{0: -cell, 1: cell} for cell in range(1, height * width + 1)]
        for domain in record["variables"]:
            spans = [
                range(low, high + 1) for low, high in zip(domain[::2], domain[1::2], strict=True)
            ]
            self.make_room(sum(span.stop - span.start for span in spans))
            self.variables.append({value: next(fresh) for span in spans for value in span})
            if domain == [0, 1]:
                self.variables[-1][0] = -self.variables[-1][1]
            self.clauses.append(list(self.variables[-1].values()))
        for constraint in record["constraints"]:
            (kind,) = constraint.keys() - {"enforcement_literal"}
            unless = [-self.literal(it) for it in constraint.get("enforcement_literal", [])]
            self.clauses += [clause + unless for clause in self.encode(kind, constraint[kind])]

    def make_room(self, clauses: int) -> None:
        if len(self.clauses) + clauses > MOST_CLAUSES:
            raise ValueError(f"they would take over {MOST_CLAUSES:,} clauses; narrow their domains")

    def literal(self, reference: int) -> int:
        """CP-SAT writes "variable v is 1" as v, and its negation as -v - 1."""
        return self.variables[max(reference, ~reference)].get(int(reference >= 0), -self.true)

    def fold(self, step: Callable[[Any, Any], Any], first: Values, *others: Values) -> Values:
        """The values that come of combining the first with each of the others in turn."""
        for other in others:
            self.make_room(len(first) * len(other))
            before, first = first, defaultdict(self.fresh.__next__)
            for (old, had), (value, has) in product(before.items(), other.items()):
                self.clauses.append([-had, -has, first[step(old, value)]])
        return first

    def sum(self, expression: dict[str, Any]) -> Values:
        pairs = zip(expression.get("vars", []), expression.get("coeffs", []), strict=True)
        terms = [
            {times * value: literal for value, literal in self.variables[variable].items()}
            for variable, times in pairs
            if times
        ]
        return self.fold(add, {expression.get("offset", 0): self.true}, *terms)

    def encode(self, kind: str, given: dict[str, Any]) -> list[list[int]]:
        literals = list(map(self.literal, given.get("literals", [])))
        parts = list(map(self.sum, given.get("exprs", [])))
        if kind in ("bool_or", "bool_and"):
            return [literals] if kind == "bool_or" else [[literal] for literal in literals]
        if kind in COUNTS:
            step, allowed = COUNTS[kind]
            terms = [{0: -literal, 1: literal} for literal in literals]
            return only(self.fold(step, {0: self.true}, *terms), allowed)
        if kind == "linear":
            ends, total = given.get("domain", []), self.sum(given)
            spans = list(zip(ends[::2], ends[1::2], strict=True))
            return only(total, [it for it in total if any(a <= it <= b for a, b in spans)])
        if kind in OPERATIONS:
            result = self.fold(OPERATIONS[kind], *parts)
            return self.compared(result, self.sum(given.get("target", {})), True)
        if kind == "all_diff":
            return [it for pair in combinations(parts, 2) for it in self.compared(*pair, False)]
        if kind == "element":
            index, target = (self.sum(given.get(f"linear_{it}", {})) for it in ("index", "target"))
            return only(index, range(len(parts))) + [
                [*clause, -index[at]]
                for at in sorted(index.keys() & range(len(parts)))
                for clause in self.compared(parts[at], target, True)
            ]
        if kind == "table":
            listed, length = given.get("values", []), len(parts)
            rows = {tuple(listed[at : at + length]) for at in range(0, len(listed), length)}
            moves = {(row[:at], row[at]): row[: at + 1] for row in rows for at in range(length)}
            ends = self.fold(lambda *move: moves.get(move), {(): self.true}, *parts)
            return only(ends, [None] if given.get("negated") else rows)
        if kind == "automaton":
            lists = (given.get(f"transition_{it}", []) for it in ("tail", "label", "head"))
            moves = {(tail, label): head for tail, label, head in zip(*lists, strict=True)}
            start = {given.get("starting_state", 0): self.true}
            ends = self.fold(lambda *move: moves.get(move), start, *parts)
            return only(ends, given.get("final_states", []))
        raise ValueError(f"{kind} is not put in clauses")

    def compared(self, one: Values, other: Values, are_equal: bool) -> list[list[int]]:
        return only(self.fold(lambda a, b: a == b, one, other), [are_equal])


def only(values: Values, allowed: Iterable[Any]) -> list[list[int]]:
    kept = set(allowed)
    return [[-literal] for value, literal in values.items() if value not in kept]


def quotient(dividend: int, divisor: int) -> int | None:
    """CP-SAT rounds towards 0."""
    sign = 1 if dividend * divisor > 0 else -1
    return sign * (abs(dividend) // abs(divisor)) if divisor else None


COUNTS: dict[str, tuple[Callable[[int, int], int], list[int]]] = {
    "at_most_one": (lambda a, b: min(a + b, 2), [0, 1]),
    "exactly_one": (lambda a, b: min(a + b, 2), [1]),
    "bool_xor": (lambda a, b: a ^ b, [1]),
}
OPERATIONS: dict[str, Callable[[int, int], Any]] = {
    "lin_max": max,
    "int_prod": mul,
    "int_div": quotient,
    "int_mod": lambda a, b: a - b * (quotient(a, b) or 0),
}


class Propagation:
    """Clauses, and the literals that they force. Each clause watches its first two literals."""

    def __init__(self) -> None:
        self.true: set[int] = set()
        self.is_refuted = False
        self.watching: dict[int, list[list[int]]] = defaultdict(list)
        self.kept: dict[frozenset[int], list[list[int]]] = defaultdict(list)

    def fails(self, literals: list[int]) -> bool:
        """Make the literals true, and append those that follow. True if some clause fails."""
        true, watching = self.true, self.watching
        true.update(literals)
        for literal in literals:
            clauses, watching[-literal] = watching[-literal], []
            for at, clause in enumerate(clauses):
                if not clause:  # It has been deleted.
                    continue
                if clause[0] == -literal:
                    clause[0], clause[1] = clause[1], clause[0]
                for other in range(2, 0 if clause[0] in true else len(clause)):
                    if -clause[other] not in true:
                        clause[1], clause[other] = clause[other], clause[1]
                        break
                watching[clause[1]].append(clause)
                if clause[1] == -literal and clause[0] not in true:
                    if -clause[0] in true:
                        watching[-literal] += clauses[at + 1 :]
                        return True
                    true.add(clause[0])
                    literals.append(clause[0])
        return False

    def implies(self, clause: set[int]) -> bool:
        if self.is_refuted or any(it in self.true or -it in clause for it in clause):
            return True
        supposed = [-literal for literal in clause if -literal not in self.true]
        is_implied = self.fails(supposed)
        self.true.difference_update(supposed)
        return is_implied

    def add(self, clause: set[int]) -> None:
        if self.is_refuted or clause & self.true:
            return
        left = [literal for literal in clause if -literal not in self.true]
        if len(left) < 2:
            self.is_refuted = not left or self.fails(left)
            return
        self.kept[frozenset(clause)].append(left)
        for literal in left[:2]:
            self.watching[literal].append(left)

    def delete(self, clause: set[int]) -> None:
        if copies := self.kept[frozenset(clause)]:
            copies.pop().clear()


def clause_in(line: str) -> set[int]:
    *literals, end = map(int, line.split())
    require(end == 0 and 0 not in literals, "a line is not one clause")
    return set(literals)


def check_proof(clauses: list[set[int]], steps: list[str]) -> None:
    """Check that each step follows by unit propagation, and that the last is the empty clause."""
    require(steps[-1:] == ["0"], "the proof does not end in the empty clause")
    known = Propagation()
    for clause in clauses:
        known.add(clause)
    for number, step in enumerate(steps, 1):
        if step.startswith("d "):
            known.delete(clause_in(step[2:]))
        else:
            require(known.implies(clause_in(step)), f"step {number} of the proof does not follow")
            known.add(clause_in(step))


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "a key is given twice")
    return dict(pairs)


def check(folder: Path) -> str:
    record = json.loads((folder / "puzzle.json").read_bytes(), object_pairs_hook=without_repeats)
    puzzle = Puzzle(record)
    solutions = [puzzle.variables(record[key]) for key in ("solution", "rival") if key in record]
    require(all(map(puzzle.is_solved_by, solutions)), "a solution breaks the rules")
    if puzzle.own_rule:
        pairs = zip(solutions, record["values"], strict=True)
        require(all(puzzle.keeps_own_rule(*pair) for pair in pairs), "a solution breaks the rule")
    verdict = VERDICTS[len(set(map(frozenset, solutions)))]
    require(record["verdict"] == verdict, "the solutions do not fit the verdict")

    header, *lines = (folder / "uniqueness.cnf").read_text().splitlines()
    clauses = list(map(clause_in, lines))
    wanted = puzzle.formula(solutions[0] if solutions else None)
    is_same = set(map(frozenset, clauses)) == set(map(frozenset, wanted))
    require(is_same, "the formula is not that of puzzle.json")
    variables = max(len(puzzle.cells), *(abs(literal) for it in clauses for literal in it))
    require(header == f"p cnf {variables} {len(clauses)}", "the formula's first line is wrong")
    if verdict != "multiple":
        check_proof(clauses, (folder / "uniqueness.drat").read_text().splitlines())
    return f"{verdict}, given the marks in puzzle.json" if "marks" in record else verdict


if __name__ == "__main__":
    try:
        print(f"VERIFIED: {check(Path(__file__).parent)}")
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        require(False, f"a file is missing or damaged: {type(error).__name__}: {error}")
