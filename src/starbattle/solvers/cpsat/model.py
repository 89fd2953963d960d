"""Building the model of a puzzle, in the formulation that suits its board."""

from collections import OrderedDict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, IntVar

from starbattle.geometry import Tile
from starbattle.puzzle import Puzzle, units_of
from starbattle.solvers.cpsat import constraints
from starbattle.solvers.cpsat.constraints import Cells
from starbattle.solvers.cpsat.ladder import add_ladder
from starbattle.solvers.cpsat.strips import has_blocks, strips
from starbattle.solvers.cpsat.tiles import TileCounts
from starbattle.support.limits import Deadline
from starbattle.units import Units
from starbattle.vocabulary import KINDS, Grid, Unit, is_dense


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
_frames: OrderedDict[tuple[object, ...], _Frame] = OrderedDict()


def formulations_for(puzzle: Puzzle) -> tuple[str, ...]:
    """The formulations worth trying on a board, the most promising first.

    Boards with many stars are hard for lack of room, which the tiles and the ladder see. Loose
    ones are hard for counts across many units, which the LP sees. On large ones, search gets lost
    far from the few cells that can be decided next, which probing finds. Most need none of these.
    """
    size, stars = most_crowded(puzzle)
    if (stars < 3 and size >= 4 * stars) or not has_blocks(units_of(puzzle)):
        return "plain", "lp"
    if size > max(LARGE, 4 * stars + 3):
        return "probing", "clumps", "lp"
    return "clumps", "ladder" if is_dense(size, stars) else "plain", "lp"


def most_crowded(puzzle: Puzzle) -> tuple[int, int]:
    """The length of a row and the most stars in one; or of a column, if they have less room."""
    rows, columns = units_of(puzzle).families[:2]
    lines = [(len(columns.counts), rows.counts), (len(rows.counts), columns.counts)]
    options = [(length, max(filter(None, counts), default=0)) for length, counts in lines]
    return max(options, key=lambda option: (option[1] / option[0], option))


def build(
    puzzle: Puzzle,
    formulation: str,
    deadline: Deadline,
    ignored: Collection[Unit] = (),
    guide: Sequence[Grid] = (),
) -> tuple[CpModel, Cells]:
    """Build a puzzle's model, without the counts of the `ignored` units. Also returns its cells.

    `ladder` and `clumps` each add to `plain`. `lp` is `plain`, and `probing` is `clumps`, each
    solved with other parameters. Each grid of a `guide` marks parts of regions to count tiles in.
    """
    kind = {"lp": "plain", "probing": "clumps"}.get(formulation, formulation)
    frame = _frame(units := units_of(puzzle), kind, deadline)
    model, cells = frame.model.clone(), frame.cells
    tiles = TileCounts(model, cells, frame.holds)
    for unit, quota in units.quotas(KINDS[2:]):
        deadline.check()
        if unit not in ignored:
            constraints.count_unit(model, cells, quota)
            if kind == "clumps" and has_blocks(units):
                tiles.count_region(*quota)
                parts = (frozenset(filter(grid.item, quota.cells)) for grid in guide)
                for part in filter(None, dict.fromkeys(parts)):
                    deadline.check()
                    tiles.count_part(quota.cells, part, quota.stars)
    constraints.leave_blocked_cells_empty(model, cells, puzzle.regions)
    return model, cells


def _frame(units: Units, formulation: str, deadline: Deadline) -> _Frame:
    counts = (family.counts for family in units.families[:2])
    key = units.geometry, *counts, units.own_rule, formulation
    if kept := _frames.get(key):
        return kept
    model, cells = constraints.place_stars(units)
    for _, line in units.quotas(KINDS[:2]):
        deadline.check()
        constraints.count_unit(model, cells, line)
    constraints.keep_stars_apart(model, cells, units.geometry)
    deadline.check()
    tiles = TileCounts(model, cells, {})
    if formulation == "clumps":
        tiles.count_strips(strips(units))
    for strip in strips(units) if formulation == "ladder" else ():
        deadline.check()
        one, other = ([cells[row][column] for row, column in line] for line in strip[:2])
        add_ladder(model, one, other, strip.stars)
    frame = _frames[key] = _Frame(model, cells, tiles.holds)
    if len(_frames) > _KEPT_FRAMES:
        _frames.popitem(last=False)
    return frame
