"""A proof of uniqueness that anyone can check with a DRAT checker, without trusting us."""

import os
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from starbattle.errors import FormatError, SolverError
from starbattle.game import Game
from starbattle.puzzle import Puzzle, is_classic, units_of
from starbattle.research.structure import the_solution
from starbattle.solvers.cpsat.cnf import Clause, Formula, dimacs_cells
from starbattle.solvers.cpsat.exposed import Model
from starbattle.solvers.cpsat.model import build
from starbattle.solvers.cpsat.solver import add_givens
from starbattle.solvers.question import board_of, question
from starbattle.support.arguments import check_path
from starbattle.support.extras import extra
from starbattle.support.files import whole_file
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Cell

FILES = "puzzle.json", "README.txt", "uniqueness.cnf", "uniqueness.drat"

_OF_MODEL = """ under added constraints

The constraints were added to a model of the puzzle, and puzzle.json does not hold them. Their
clauses stand between parts 4 and 5 of the formula, and sums among them are counted as below. The
model's other variables follow those of the cells, and the counters' follow those."""

_CHUNK = 50_000
"""Between two checks of the clock and of Ctrl-C, this many clauses are loaded, or twenty times as
many propagations are made."""


@dataclass(frozen=True)
class Certificate:
    """A proof that a puzzle has only one solution, which any DRAT checker can verify."""

    puzzle: Puzzle
    """The puzzle, with its solution."""
    cnf: str = field(repr=False)
    """A DIMACS formula that is satisfiable exactly if there is another solution."""
    drat: str = field(repr=False)
    """A DRAT proof that the formula is unsatisfiable."""
    marks: tuple[str, ...] | None = None
    """The marks that were taken as givens, if the proof is about a `Game`."""
    is_of_model: bool = False
    """Whether the proof is about a `Model`, so that the formula includes its added constraints."""

    @property
    def dimacs_cells(self) -> dict[int, Cell]:
        """The cell of each variable in `cnf`. The variables not listed are helpers."""
        return dimacs_cells(self.puzzle)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write `uniqueness.cnf`, `uniqueness.drat`, `puzzle.json` and a README on the encoding."""
        check_path(folder)
        Path(folder).mkdir(parents=True, exist_ok=True)
        template = Template(files(__package__).joinpath("certificate.txt").read_text("ascii"))
        readme = template.substitute(of_model=_OF_MODEL if self.is_of_model else "")
        if not is_classic(self.puzzle):
            readme += files(__package__).joinpath("certificate_variant.txt").read_text("ascii")
        texts = Game(self.puzzle, self.marks).to("json") + "\n", readme, self.cnf, self.drat
        with ExitStack() as stack:  # No file is replaced until all are written.
            for name, text in zip(FILES, texts, strict=True):
                file = stack.enter_context(whole_file(Path(folder, name)))
                file.write(text.encode())
                file.flush()


@shows_progress("proving")
def prove(puzzle: Puzzle | Game | Model, *, time_limit: float | None = None) -> Certificate:
    """Prove that a puzzle is unique, and return the certificate. It needs the `proof` extra.

    Raises `NotUniqueError` if the puzzle is not unique, and `FormatError` if a `Model` has added
    constraints that are not clauses or counts of Boolean variables.

    Args:
        puzzle: A puzzle; a game, whose marks are givens; or a `Model`.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> sb.prove(sb.generate("easy", seed=1)).cnf.startswith("p cnf")
    True
    """
    deadline, (board, givens) = Deadline(time_limit), question(board_of(puzzle))
    plain, cells = build(board, "plain", deadline)
    add_givens(plain, cells, dict(sorted(givens.items())))
    added = (
        list(puzzle.model.proto.constraints)[puzzle.own_constraints :]
        if isinstance(puzzle, Model)
        else []
    )
    try:
        model = puzzle.model if isinstance(puzzle, Model) else plain
        formula = Formula(model, deadline, [*plain.proto.constraints, *added])
    except FormatError as error:
        raise FormatError(f"a certificate cannot encode the added constraints: {error}") from None
    solution = the_solution(puzzle, deadline)
    variables = {cell: variable for variable, cell in dimacs_cells(board).items()}
    stars = [variables[cell] for cell in solution]
    more = [variables[cell] for cell in units_of(board).uncounted() if cell not in solution]
    formula.clauses.append([*(-star for star in stars), *more])
    proof = _refutation(formula.clauses, stars, deadline)
    solved = Puzzle(
        board.regions, board.stars, rules=board.rules, solution=solution, recipe=board.recipe
    )
    marks = puzzle.marks if isinstance(puzzle, Game) else None
    return Certificate(solved, str(formula), proof, marks, isinstance(puzzle, Model))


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
            # With `expect_interrupt`, python-sat leaves the handler of Ctrl-C alone.
            answer = solver.solve_limited(expect_interrupt=True)
        if answer:
            raise SolverError("the formula has a second solution, which search did not find")
        steps = solver.get_proof()
    if steps[-1:] != ["0"]:
        raise SolverError("python-sat gave a proof that is cut off, so there is no certificate")
    return "\n".join([*steps, ""])


def _load(solver: Any, clauses: list[Clause], deadline: Deadline) -> bool:
    """Add clauses to the solver. Returns False if they contradict each other with no search."""
    for start in range(0, len(clauses), _CHUNK):
        deadline.check()
        if not all(solver.add_clause(clause, False) for clause in clauses[start : start + _CHUNK]):
            return False
    return True
