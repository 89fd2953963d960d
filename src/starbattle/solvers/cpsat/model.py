"""Building the model of a puzzle, in the formulation that suits its board."""

from collections import OrderedDict
from collections.abc import Collection
from itertools import pairwise

from ortools.sat.python.cp_model import CpModel

from starbattle.limits import Deadline
from starbattle.puzzle import Puzzle
from starbattle.solvers.cpsat import constraints
from starbattle.solvers.cpsat.clumps import count_clumps
from starbattle.solvers.cpsat.constraints import Cells
from starbattle.solvers.cpsat.ladder import add_ladder
from starbattle.vocabulary import cells_of

_KEPT_FRAMES = 4
_frames: OrderedDict[tuple[int, int, bool], tuple[CpModel, Cells]] = OrderedDict()


def formulations_for(puzzle: Puzzle) -> tuple[str, ...]:
    """The formulations worth trying on a board, the most promising first.

    Boards with many stars are hard for lack of room, which the ladder and the clumps see. Loose
    ones are hard for counts across many units, which the LP sees. Most others need neither.
    """
    if puzzle.stars > 3 or puzzle.size < 4 * puzzle.stars:
        return "clumps", "lp"
    return ("plain", "lp", "clumps") if puzzle.stars == 3 else ("plain", "lp")


def build(
    puzzle: Puzzle, formulation: str, deadline: Deadline, ignored: Collection[int] = ()
) -> tuple[CpModel, Cells]:
    """A new model of the puzzle, without the counts of the `ignored` regions; and its cells.

    `clumps` adds to `ladder`, which adds to `plain`. `lp` is `plain`, solved with other parameters.
    """
    frame, cells = _frame(puzzle.size, puzzle.stars, formulation in ("ladder", "clumps"), deadline)
    model, regions = frame.clone(), puzzle.regions
    for number in sorted(set(range(puzzle.size)).difference(ignored)):
        region = cells_of(regions == number)
        constraints.count_region(model, cells, region, puzzle.stars)
        if formulation == "clumps":
            count_clumps(model, cells, region, puzzle.stars)
    constraints.leave_blocked_cells_empty(model, cells, regions)
    return model, cells


def _frame(size: int, stars: int, ladder: bool, deadline: Deadline) -> tuple[CpModel, Cells]:
    """All of the model that does not depend on the regions. Copying it is far quicker than
    building it, and a copy understands the variables of its original."""
    if kept := _frames.get((size, stars, ladder)):
        return kept
    model = CpModel()
    cells = constraints.place_stars(model, size)
    constraints.count_lines(model, cells, stars)
    constraints.keep_stars_apart(model, cells)
    if ladder:
        for one, other in *pairwise(cells), *pairwise(constraints.columns(cells)):
            deadline.check()
            add_ladder(model, one, other, stars)
    _frames[size, stars, ladder] = model, cells
    if len(_frames) > _KEPT_FRAMES:
        _frames.popitem(last=False)
    return model, cells
