"""A proof of a puzzle's verdict that anyone can check, without trusting us."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import count, product
from pathlib import Path
from string import Template
from typing import Any

from starbattle.errors import FormatError, InputError, SolverError
from starbattle.formats.records import record_of
from starbattle.game import Game
from starbattle.puzzle import Puzzle, has_classic_units, units_of, without_rule
from starbattle.research.certificate_check import OwnRule, Values
from starbattle.research.structure import the_solution
from starbattle.solvers.cpsat.cnf import Formula, dimacs_cells
from starbattle.solvers.cpsat.constraints import add_givens
from starbattle.solvers.cpsat.exposed import Model
from starbattle.solvers.cpsat.model import build
from starbattle.solvers.oracle import Oracle
from starbattle.solvers.question import board_of, question
from starbattle.support.arguments import check_path
from starbattle.support.extras import extra
from starbattle.support.files import whole_file
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Cell, Solution, Verdict

FILES = "puzzle.json", "README.txt", "check.py", "uniqueness.cnf", "uniqueness.drat"

_CONTENTS = {
    "puzzle.json": re.compile(r'\{"format": .*, "verdict": .*\}\n'),
    "uniqueness.cnf": re.compile(r"p cnf [-0-9 \n]*"),
    "uniqueness.drat": re.compile(r"[-d0-9 \n]*"),
}
_CLAIMS = {
    Verdict.UNIQUE: "exactly one solution",
    Verdict.MULTIPLE: "more than one solution",
    Verdict.UNSOLVABLE: "no solution",
}
_OF_MODEL = """ under added constraints

The constraints were added to a model of the puzzle, and puzzle.json does not hold them, so check.py
refuses a formula that has them. Read their clauses, and check the proof with a DRAT checker. They
stand between parts 4 and 5 of the formula, and sums among them are counted as below. The model's
other variables follow those of the cells, and the counters' follow those."""

_PROPAGATIONS = 300_000
"""So many are made between two checks of the clock and of Ctrl-C."""


@dataclass(frozen=True)
class Certificate:
    """A proof of a puzzle's `verdict`, which anyone can verify without this library."""

    puzzle: Puzzle
    """The puzzle, with a solution if it has any."""
    cnf: str = field(repr=False)
    """A DIMACS formula that is satisfiable exactly if there is a solution besides that one."""
    drat: str = field(repr=False)
    """A DRAT proof that the formula is unsatisfiable; empty if there is a `rival`."""
    marks: tuple[str, ...] | None = None
    """The marks that were taken as givens, if the proof is about a `Game`."""
    is_of_model: bool = False
    """Whether the proof is about a `Model`, so that the formula includes its added constraints."""
    rival: Solution | None = field(default=None, repr=False)
    """A second solution, if the puzzle has one."""
    values: tuple[tuple[int, ...], ...] = field(default=(), repr=False)
    """Under a rule of your own: the values that its variables have in each of those solutions."""

    @property
    def verdict(self) -> Verdict:
        """What is proved: `unique`, `multiple` or `unsolvable`."""
        if self.puzzle.solution is None:
            return Verdict.UNSOLVABLE
        return Verdict.UNIQUE if self.rival is None else Verdict.MULTIPLE

    @property
    def dimacs_cells(self) -> dict[int, Cell]:
        """The cell of each variable in `cnf`. The variables not listed are helpers."""
        return dimacs_cells(self.puzzle)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the puzzle, the formula, the proof, a README, and `check.py` to verify them.

        They may replace an earlier certificate. Any other file in their way raises `InputError`.
        """
        check_free(folder)
        Path(folder).mkdir(parents=True, exist_ok=True)
        has_rule = bool(self.puzzle.rules.constraints) and not self.is_of_model
        readme = _readme(
            self.verdict, self.is_of_model, not has_classic_units(self.puzzle), has_rule
        )
        record = record_of(Game(self.puzzle, self.marks)) | {"verdict": self.verdict}
        if self.rival is not None:
            record["rival"] = self.rival
        if has_rule:
            record["values"] = self.values
        checker = _packaged("certificate_check.py")
        texts = json.dumps(record) + "\n", readme, checker, self.cnf, self.drat
        with ExitStack() as stack:  # No file is replaced until all are written.
            for name, text in zip(FILES, texts, strict=True):
                file = stack.enter_context(whole_file(Path(folder, name)))
                file.write(text.encode())
                file.flush()


def check_free(folder: str | os.PathLike[str]) -> None:
    """Refuse a folder in which a certificate would replace anything but an earlier one.

    That is known by its README and its checker, both unedited, and by its record's verdict.
    """
    check_path(folder)
    paths = (Path(folder, name) for name in FILES)
    found = {path.name: path for path in paths if os.path.lexists(path)}
    kinds = list(product((False, True), repeat=3))
    readmes = (_readme(verdict, *kind) for verdict in _CLAIMS for kind in kinds)
    own = {"README.txt": list(readmes), "check.py": [_packaged("certificate_check.py")]}
    for name, path in found.items():
        text = path.read_text("ascii", "replace") if path.is_file() else ""
        if name in own:
            is_own = text in own[name]
        else:
            is_own = not own.keys().isdisjoint(found) and bool(_CONTENTS[name].fullmatch(text))
        if not is_own:
            raise InputError(
                f"{path} is not part of a certificate, and would be lost: choose another folder"
            )


def _readme(verdict: Verdict, is_of_model: bool, is_variant: bool, has_rule: bool) -> str:
    claim = _CLAIMS[verdict] + (_OF_MODEL if is_of_model else "")
    readme = Template(_packaged("certificate.txt")).substitute(claim=claim)
    parts = {"certificate_variant.txt": is_variant, "certificate_rule.txt": has_rule}
    return "".join([readme, *map(_packaged, filter(parts.get, parts))])


def _packaged(name: str) -> str:
    return files(__package__).joinpath(name).read_text("ascii")


@shows_progress("proving")
def prove(
    puzzle: Puzzle | Game | Model, *, any_verdict: bool = False, time_limit: float | None = None
) -> Certificate:
    """Prove that a puzzle is unique, and return the certificate. It needs the `proof` extra.

    Raises `NotUniqueError` if the puzzle is not unique, and `FormatError` if a rule of your own,
    or what was added to a `Model`, cannot be put in clauses.

    Args:
        puzzle: A puzzle; a game, whose marks are givens; or a `Model`.
        any_verdict: If the puzzle has several solutions or none, prove that instead of raising.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> sb.prove(sb.generate("easy", seed=1)).cnf.startswith("p cnf")
    True
    """
    deadline, (board, _) = Deadline(time_limit), question(board_of(puzzle))
    try:
        formula, rule_variables = _formula(puzzle, deadline)
    except ValueError as error:
        raise FormatError(f"a certificate cannot encode the added constraints: {error}") from None
    found = (
        Oracle(puzzle, deadline).decide({})[1] if any_verdict else (the_solution(puzzle, deadline),)
    )
    variables = {cell: variable for variable, cell in dimacs_cells(board).items()}
    boards = [[it if cell in stars else -it for cell, it in variables.items()] for stars in found]
    values = tuple(
        tuple(next(value for value in own if own[value] in true) for own in rule_variables)
        for true in _admitted(formula, boards, deadline)
    )
    solution, rival = (*found, None, None)[:2]
    if solution is not None:
        more = [variables[cell] for cell in units_of(board).uncounted() if cell not in solution]
        formula.add([[*(-variables[star] for star in solution), *more]])
    proof = _refutation(formula, deadline) if rival is None else ""
    solved = Puzzle(
        board.regions, board.stars, rules=board.rules, solution=solution, recipe=board.recipe
    )
    marks = puzzle.marks if isinstance(puzzle, Game) else None
    return Certificate(
        solved,
        str(formula),
        proof,
        marks,
        isinstance(puzzle, Model),
        rival,
        values if board.rules.constraints else (),
    )


def _formula(subject: Puzzle | Game | Model, deadline: Deadline) -> tuple[Formula, list[Values]]:
    """The clauses of the rules, and the literals of the variables of a rule of the user's own."""
    board, givens = question(board_of(subject))
    if isinstance(subject, Model):
        plain, _ = build(board, "plain", deadline)
        added = list(subject.model.proto.constraints)[subject.own_constraints :]
        return Formula(subject.model, deadline, [*plain.proto.constraints, *added]), []
    plain, cells = build(without_rule(board), "plain", deadline)
    add_givens(plain, cells, dict(sorted(givens.items())))
    formula = Formula(plain, deadline)
    if not (rule := units_of(board).own_rule):
        return formula, []
    encoded = OwnRule(rule.given, count(formula.variables + 1))
    formula.add(encoded.clauses)
    formula.variables = max(abs(literal) for clause in encoded.clauses for literal in clause)
    return formula, encoded.variables[board.regions.size :]


def _admitted(formula: Formula, boards: list[list[int]], deadline: Deadline) -> Iterator[set[int]]:
    """Check that the formula admits each solution, and yield the literals that are then true."""
    with extra("pysat.solvers", "proof").Solver("glucose42") as rules:
        _load(rules, formula)
        for board in boards:
            if not _is_satisfiable(rules, deadline, board):
                raise SolverError("the formula of the rules rejects a solution")
            yield set(rules.get_model())


def _refutation(formula: Formula, deadline: Deadline) -> str:
    solvers = extra("pysat.solvers", "proof")
    with solvers.Solver("glucose42", with_proof=True) as solver:
        if not _load(solver, formula):
            return "0\n"  # Unit propagation alone refutes the formula.
        if _is_satisfiable(solver, deadline, []):
            raise SolverError("the formula has a solution that search did not find")
        steps = solver.get_proof()
    if steps[-1:] != ["0"]:
        raise SolverError("python-sat gave a proof that is cut off, so there is no certificate")
    return "\n".join([*steps, ""])


def _load(solver: Any, formula: Formula) -> bool:
    """Add clauses to the solver. Returns False if they contradict each other with no search."""
    return all(solver.add_clause(clause, False) for clause in formula)


def _is_satisfiable(solver: Any, deadline: Deadline, assumed: list[int]) -> bool:
    answer = None
    while answer is None:
        deadline.check()
        solver.prop_budget(_PROPAGATIONS)
        # With `expect_interrupt`, python-sat leaves the handler of Ctrl-C alone.
        answer = solver.solve_limited(assumed, expect_interrupt=True)
    return bool(answer)
