"""A proof of uniqueness that anyone can check with a DRAT checker, without trusting us."""

import os
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from starbattle.errors import SolverError
from starbattle.game import Game
from starbattle.puzzle import Puzzle
from starbattle.research.structure import the_solution
from starbattle.solvers.cpsat.cnf import Clause, Formula
from starbattle.solvers.cpsat.model import build
from starbattle.solvers.cpsat.solver import add_givens, exclude
from starbattle.solvers.question import question
from starbattle.support.extras import extra
from starbattle.support.files import whole_file
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress

FILES = "puzzle.json", "README.txt", "uniqueness.cnf", "uniqueness.drat"

_CHUNK = 50_000
"""So many clauses are loaded, and twenty times as many propagations made, between two looks at
the clock and at Ctrl-C."""


@dataclass(frozen=True)
class Certificate:
    """A puzzle with its solution, a formula saying that there is another, and its refutation."""

    puzzle: Puzzle
    cnf: str = field(repr=False)
    drat: str = field(repr=False)
    marks: tuple[str, ...] | None = None
    """The givens, if it is a game that has just one solution."""

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write `uniqueness.cnf`, `uniqueness.drat`, `puzzle.json` and a README on the encoding."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        readme = files(__package__).joinpath("certificate.txt").read_text("ascii")
        texts = Game(self.puzzle, self.marks).to("json") + "\n", readme, self.cnf, self.drat
        for name, text in zip(FILES, texts, strict=True):
            with whole_file(Path(folder, name)) as file:
                file.write(text.encode())


@shows_progress("proving")
def prove(puzzle: Puzzle | Game, *, time_limit: float | None = None) -> Certificate:
    """A certificate of uniqueness. Raises `NotUniqueError` if the puzzle is not unique."""
    deadline = Deadline(time_limit)
    solution = the_solution(puzzle, deadline)
    marks = puzzle.marks if isinstance(puzzle, Game) else None
    puzzle, givens = question(puzzle)
    model, cells = build(puzzle, "plain", deadline)
    add_givens(model, cells, dict(sorted(givens.items())))
    exclude(model, cells, solution)
    formula = Formula(model, deadline)
    stars = [row * puzzle.size + column + 1 for row, column in solution]
    proof = _refutation(formula.clauses, stars, deadline)
    solved = Puzzle(puzzle.regions, puzzle.stars, solution=solution, recipe=puzzle.recipe)
    return Certificate(solved, str(formula), proof, marks)


def _refutation(clauses: list[Clause], stars: list[int], deadline: Deadline) -> str:
    solvers = extra("pysat.solvers", "proof")
    with solvers.Solver("glucose42") as rules:
        _load(rules, clauses[:-1], deadline)
        if not rules.solve(stars):
            raise SolverError("the formula of the rules rejects the solution")
    with solvers.Solver("glucose42", with_proof=True) as solver:
        if not _load(solver, clauses, deadline):
            return "0\n"  # Unit propagation alone refutes the formula.
        answer = None
        while answer is None:
            deadline.check()
            solver.prop_budget(20 * _CHUNK)
            # With `expect_interrupt` it leaves the handler of Ctrl-C alone.
            answer = solver.solve_limited(expect_interrupt=True)
        if answer:
            raise SolverError("the formula has a second solution, which search did not find")
        steps = solver.get_proof()
    if steps[-1:] != ["0"]:
        raise SolverError("python-sat gave a proof that is cut off, so there is no certificate")
    return "\n".join([*steps, ""])


def _load(solver: Any, clauses: list[Clause], deadline: Deadline) -> bool:
    """False if the clauses contradict each other with no search."""
    for start in range(0, len(clauses), _CHUNK):
        deadline.check()
        if not all(solver.add_clause(clause, False) for clause in clauses[start : start + _CHUNK]):
            return False
    return True
