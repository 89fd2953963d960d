"""The model, opened up for callers to change, and the uniqueness check for any model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel, IntVar

from starbattle.errors import InputError
from starbattle.game import Game
from starbattle.puzzle import Puzzle, geometry_of
from starbattle.solvers.cpsat.cnf import dimacs, dimacs_cells
from starbattle.solvers.cpsat.constraints import add_givens
from starbattle.solvers.cpsat.model import build, formulations_for
from starbattle.solvers.cpsat.rule_model import CellArray, cells_in
from starbattle.solvers.cpsat.runner import Runner
from starbattle.solvers.cpsat.solver import each_solution
from starbattle.solvers.question import FORMULATIONS, OpenModel, question
from starbattle.solvers.result import Result, Stats, first_two
from starbattle.support.arguments import brief, one_of, whole
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Cell, Verdict, cell_name, size_named


@dataclass(frozen=True)
class Uniqueness:
    """The result of `check_unique`: whether a model has one solution, several or none."""

    verdict: Verdict
    """`unique`, `multiple` or `unsolvable`; or `unknown`, if the time limit ran out."""
    solutions: tuple[tuple[int, ...], ...]
    """Up to two solutions. Each holds the variables' values, in the order in which they were
    given."""
    stats: Stats = field(compare=False)
    """The time and the search that the check took."""


@shows_progress("solving")
def check_unique(
    model: CpModel,
    variables: Iterable[Any],
    *,
    lp: bool = False,
    workers: int = 1,
    time_limit: float | None = None,
) -> Uniqueness:
    """Decide whether any CP-SAT model has exactly one solution.

    It solves a copy of the model, excludes that solution, and solves again.

    Args:
        model: An ortools `CpModel`. Its objective is ignored.
        variables: Two solutions count as different only if they differ on these.
        lp: Add the linear relaxation.
        workers: The number of threads that CP-SAT uses.
        time_limit: Seconds, after which the verdict is `unknown`.

    >>> import starbattle as sb
    >>> from ortools.sat.python.cp_model import CpModel
    >>> model = CpModel()
    >>> x, y = model.new_int_var(0, 9, "x"), model.new_int_var(0, 9, "y")
    >>> _ = model.add(3 * x + 5 * y == 13)
    >>> sb.check_unique(model, [x, y]).solutions
    ((1, 2),)
    """
    if not isinstance(model, CpModel):
        raise InputError(f"expected an ortools CpModel, not {type(model).__name__}")
    return _check(
        model, _own_variables(model, variables), "lp" if lp else "plain", workers, time_limit
    )


def _check(
    model: CpModel, own: Sequence[Any], formulation: str, workers: int, time_limit: float | None
) -> Uniqueness:
    runner = Runner(Deadline(time_limit), whole("workers", workers, 1, 1024), formulation)
    model = model.clone()
    model.clear_objective()  # type: ignore[no-untyped-call]
    verdict, solutions = first_two(each_solution(_AnyModel(model, own, runner)))
    seconds = round(runner.deadline.elapsed, 6)
    return Uniqueness(
        verdict, solutions, Stats(seconds, runner.branches, runner.conflicts, formulation)
    )


def _own_variables(model: CpModel, variables: Iterable[Any]) -> list[Any]:
    """Check that the variables belong to the model, and list them.

    CP-SAT knows a variable by its number alone, so it would not notice one from another model.
    """
    listed = list(variables)
    if not listed or not all(isinstance(getattr(each, "index", None), int) for each in listed):
        raise InputError("variables must be a flat list of the model's variables, and not empty")
    homes = {}
    for variable in listed:
        home = (variable if variable.index >= 0 else variable.negated()).model_proto
        homes[id(home)] = home, variable
    for home, variable in homes.values():
        if home is not model.proto and not _is_copy(model.proto, home):
            raise InputError(f"the variable {brief(str(variable))} belongs to another model")
    return listed


def _is_copy(model: Any, original: Any) -> bool:
    """Whether `model` is a clone of `original`, perhaps extended, and so shares its variables."""
    parts = (model.variables, original.variables), (model.constraints, original.constraints)
    return all(
        0 < len(theirs) <= len(ours)
        and all(str(a) == str(b) for a, b in zip(ours, theirs, strict=False))
        for ours, theirs in parts
    )


class _AnyModel(NamedTuple):
    """A model whose solutions are the values of some of its variables."""

    model: CpModel
    variables: Sequence[Any]
    runner: Runner

    def solve(self) -> tuple[int, ...] | None:
        solver = self.runner.run(self.model, self.runner.formulation)
        return tuple(map(solver.value, self.variables)) if solver else None

    def exclude(self, solution: tuple[int, ...]) -> None:
        differences = [self.model.new_bool_var("") for _ in solution]
        for variable, value, differs in zip(self.variables, solution, differences, strict=True):
            self.model.add(variable != value).only_enforce_if(differs)
        self.model.add_bool_or(differences)


@dataclass(frozen=True, eq=False)
class Model(OpenModel):
    """A puzzle's CP-SAT model. Add constraints on `cells[row][column]` to `model`, then `solve`.

    `count`, `solutions`, `shares`, `backbone` and `prove` take it in the place of a puzzle.
    """

    puzzle: Puzzle
    """The puzzle that the model describes."""
    formulation: str
    """The name of the formulation in which the model was built."""
    model: CpModel
    """The ortools model, to which constraints can be added."""
    cells: CellArray
    """The Boolean variables, row by row. Each is true if its cell holds a star. They can be sliced
    as an array is, so `cells[:, 0]` is the first column."""
    own_constraints: int = field(default=0, repr=False)
    """How many of the model's first constraints state the rules of the puzzle."""

    @property
    def variables(self) -> list[IntVar]:
        """The variables of `cells` as one list, in reading order."""
        return [cell for row in self.cells for cell in row]

    @property
    def dimacs_cells(self) -> dict[int, Cell]:
        """The cell of each variable in `to("dimacs")`. The variables not listed are helpers."""
        return dimacs_cells(self.puzzle)

    @shows_progress("solving")
    def solve(self, *, workers: int = 1, time_limit: float | None = None) -> Result:
        """Decide whether the model, with all that was added, has one solution, several or none."""
        found = _check(self.model, self.variables, self.formulation, workers, time_limit)
        solutions = tuple(
            tuple(compress(geometry_of(self.puzzle).cells, values)) for values in found.solutions
        )
        return Result(found.verdict, solutions, found.stats, self.puzzle)

    def to(self, format: str) -> str:
        """Write the model as text, in the format `cpsat` (its protocol buffer) or `dimacs`."""
        return export_model(self.model, format)


def build_model(puzzle: Puzzle | Game, formulation: str = "auto") -> Model:
    """Build a new CP-SAT model of a puzzle, to which constraints can be added.

    Args:
        puzzle: A puzzle; or a game, whose marks are givens.
        formulation: `plain`, `ladder`, `clumps`, `probing` or `lp`. `auto` chooses by the board.

    >>> import starbattle as sb
    >>> board = sb.Puzzle(["AABB", "AABB", "CCDD", "CCDD"])
    >>> built = sb.build_model(board)
    >>> _ = built.model.add(built.cells[0][1] == 1)
    >>> built.solve().verdict
    'unique'
    """
    puzzle, givens = question(puzzle)
    if one_of("formulation", formulation, FORMULATIONS) == "auto":
        formulation = formulations_for(puzzle)[0]
    model, cells = build(puzzle, formulation, Deadline())
    own_constraints = len(model.proto.constraints)
    add_givens(model, cells, givens)
    return Model(puzzle, formulation, model, cells_in(model, puzzle.regions.shape), own_constraints)


def benchmark(game: Game, format: str) -> str:
    """Write a game's plain model, with comments that name the puzzle and each cell's variable."""
    puzzle, is_dimacs = game.puzzle, format == "dimacs"
    about = f"Star Battle, {size_named(puzzle.size)}, fingerprint {puzzle.fingerprint}"
    comments = [
        about,
        "These variables are true where a cell holds a star. Any others are helpers.",
    ]
    for number, cell in dimacs_cells(puzzle).items():
        comments.append(f"{cell_name(cell)} {number if is_dimacs else number - 1}")
    lines = [f"{'c' if is_dimacs else '#'} {comment}" for comment in comments]
    return "\n".join([*lines, build_model(game, "plain").to(format).rstrip()])


def export_model(model: CpModel, format: str) -> str:
    """Write any CP-SAT model as text.

    Args:
        model: An ortools `CpModel`.
        format: `cpsat`; or `dimacs`, if the model is all Boolean clauses and counts.

    >>> import starbattle as sb
    >>> puzzle = sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"])
    >>> sb.export_model(sb.build_model(puzzle).model, "dimacs")[:5]
    'p cnf'
    """
    return (
        str(model.proto)
        if one_of("format", format, ("cpsat", "dimacs")) == "cpsat"
        else dimacs(model)
    )
