"""Building the model of a puzzle, in the formulation that suits its board."""

from collections import OrderedDict
from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, IntVar, LiteralT

from starbattle.puzzle import Puzzle
from starbattle.rules import region_count
from starbattle.solvers.cpsat import constraints
from starbattle.solvers.cpsat.constraints import Cells
from starbattle.solvers.cpsat.ladder import add_ladder
from starbattle.solvers.cpsat.tiles import Tile, TileCounts
from starbattle.solvers.question import Constraints
from starbattle.support.limits import Deadline
from starbattle.vocabulary import cells_of, is_dense


class _Frame(NamedTuple):
    """The part of a model that does not depend on the regions.

    Copying a frame is far quicker than building one, and a copy can use the variables of its
    original.
    """

    model: CpModel
    cells: Cells
    holds: Mapping[Tile, IntVar]


LARGE = 25
"""Above this size, search needs help to find where to begin."""

_KEPT_FRAMES = 6
_frames: OrderedDict[tuple[int, int, str], _Frame] = OrderedDict()


def formulations_for(puzzle: Puzzle) -> tuple[str, ...]:
    """The formulations worth trying on a board, the most promising first.

    Boards with many stars are hard for lack of room, which the tiles and the ladder see. Loose
    ones are hard for counts across many units, which the LP sees. On large ones, search gets lost
    far from the few cells that can be decided next, which probing finds. Most need none of these.
    """
    if puzzle.stars < 3 and puzzle.size >= 4 * puzzle.stars:
        return "plain", "lp"
    if puzzle.size > max(LARGE, 4 * puzzle.stars + 3):
        return "probing", "clumps", "lp"
    return "clumps", "ladder" if is_dense(puzzle.size, puzzle.stars) else "plain", "lp"


def build(
    puzzle: Puzzle, formulation: str, deadline: Deadline, ignored: Collection[int] = ()
) -> tuple[CpModel, Cells]:
    """Build a puzzle's model, without the counts of the `ignored` regions. Also returns its cells.

    `ladder` and `clumps` each add to `plain`. `lp` is `plain`, and `probing` is `clumps`, each
    solved with other parameters.
    """
    kind = {"lp": "plain", "probing": "clumps"}.get(formulation, formulation)
    frame, regions = _frame(puzzle.size, puzzle.stars, kind, deadline), puzzle.regions
    model, cells = frame.model.clone(), frame.cells
    tiles = TileCounts(model, cells, frame.holds)
    for number in sorted(set(range(region_count(regions))).difference(ignored)):
        region = cells_of(regions == number)
        constraints.count_region(model, cells, region, puzzle.stars)
        if kind == "clumps":
            tiles.count_region(region, puzzle.stars)
    constraints.leave_blocked_cells_empty(model, cells, regions)
    return model, cells


def own_cells(model: CpModel, cells: Cells) -> Cells:
    """Turn a frame's cells into variables of its copy, for callers who add constraints to that."""
    return [[model.get_bool_var_from_proto_index(cell.index) for cell in row] for row in cells]


def constrain(model: CpModel, cells: Cells, add: Constraints) -> None:
    """Let a caller add constraints."""
    add(model, own_cells(model, cells))
    without_steering(model)


def without_steering(model: CpModel) -> None:
    """Remove a caller's objective, hints and strategy, and turn assumptions into constraints.

    They would otherwise steer or narrow the search.
    """
    model.clear_objective()  # type: ignore[no-untyped-call]
    model.clear_hints()  # type: ignore[no-untyped-call]
    model.proto.search_strategy.clear()
    model.add_bool_and([_literal(model, index) for index in model.proto.assumptions])
    model.clear_assumptions()


def _literal(model: CpModel, index: int) -> LiteralT:
    variable = model.get_bool_var_from_proto_index(max(index, ~index))
    return variable if index >= 0 else ~variable


def _frame(size: int, stars: int, formulation: str, deadline: Deadline) -> _Frame:
    if kept := _frames.get((size, stars, formulation)):
        return kept
    model = CpModel()
    cells = constraints.place_stars(model, size)
    constraints.count_lines(model, cells, stars)
    constraints.keep_stars_apart(model, cells)
    tiles = TileCounts(model, cells, {})
    if formulation == "clumps":
        tiles.count_strips(stars)
    if formulation == "ladder":
        for one, other in *pairwise(cells), *pairwise(constraints.columns(cells)):
            deadline.check()
            add_ladder(model, one, other, stars)
    frame = _frames[size, stars, formulation] = _Frame(model, cells, tiles.holds)
    if len(_frames) > _KEPT_FRAMES:
        _frames.popitem(last=False)
    return frame
