"""A position while it is being solved: which cells are open, and what decided the others.

Propagators only *find* facts. `commit` makes the found facts part of the position, so every
propagator in a round sees the same board, whatever order they run in. `rewind` takes facts back.
"""

from typing import Annotated, NamedTuple

import numpy as np

from starbattle.compiled.bits import Mask, each, up_to, widened
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.vocabulary import WORD

ROW, COLUMN, REGION = range(3)
INSIDE, OUTSIDE = range(2)
"""The two forms of a count: it concludes about cells inside its lines, or outside them."""
TOUCH, GIVEN = -1, -2
"""These stand in for a propagator's number in a fact: the cell touches a star, or it was decided
from outside."""
MOST_PROPAGATORS = 12

SIDE = WORD
CELLS = SIDE * SIDE
PADDED = SIDE + 4
"""Arrays of lines end in zeros, so the lines just outside the board (-1 too) read as empty."""
CHUNK = 2_000_000
"""A long kernel returns after this much `work`, which takes some hundredths of a second."""


class Reason(NamedTuple):
    """The argument for a fact, or for a contradiction."""

    axis: int
    """Whether `lines` are rows or columns."""
    lines: Mask
    regions: Mask
    stars: int
    """How many more stars the cells under discussion must take."""
    form: int
    """Which of its arguments the propagator used, if it has several."""


class Stale(NamedTuple):
    """The units that have changed since a propagator last looked."""

    rows: Mask
    columns: Mask
    regions: Mask


class Change(NamedTuple):
    """Describes how one fact is affected when an open cell moves to another region."""

    is_own: bool
    """Whether the moved cell is the one that the fact decides."""
    is_within: bool
    """Whether the moved cell lies in the fact's lines."""
    left: bool
    joined: bool
    """Whether the cell has left one of the fact's regions, and whether it has joined one."""


class Fact(Struct):
    """A decided cell and its `Reason`."""

    row: Annotated[int, np.int8]
    column: Annotated[int, np.int8]
    is_star: Annotated[int, np.int8]
    propagator: Annotated[int, np.int8]
    axis: Annotated[int, np.int8]
    stars: Annotated[int, np.int16]
    form: Annotated[int, np.int8]
    lines: Mask
    regions: Mask


class Patch(Struct):
    """Some open cells, row by row, and the workspace that measures their room."""

    top: int
    bottom: int
    rows: Annotated[Array, int, PADDED]
    thinned: Annotated[Array, int, PADDED]
    packing: Annotated[Array, int, PADDED]
    stars: Annotated[Array, int, PADDED]
    empty: Annotated[Array, int, PADDED]
    """The cells in and round the patch that may yet prove to be stars, and to be empty."""
    seen: Annotated[Array, int, (PADDED, 2)]
    forks: Annotated[Array, int, (CELLS // 4, 5)]


class Matching(Struct):
    """The workspace that shares the regions' stars out among the lines."""

    given: Annotated[Array, np.int8, (SIDE, SIDE)]
    givers: Annotated[Array, int, SIDE]
    wanted: Annotated[Array, int, SIDE]
    giver_of: Annotated[Array, int, SIDE]
    line_of: Annotated[Array, int, SIDE]
    tied: Annotated[Array, int, SIDE]
    owed: Annotated[Array, int, SIDE]
    """The stars of each region that have been taken back, to be shared out again."""
    stuck_lines: Mask
    stuck_regions: Mask


class Board(Struct, unset="region_rows"):
    size: int
    stars: int
    regions: int
    """How many regions there are. With none, the open cells lie in region 0, which is not a
    unit."""
    region_of: Annotated[Array, int, (SIDE, SIDE)]
    """The region of each cell; -1 for a blocked cell."""
    extent: Annotated[Array, int, SIDE]
    """The rows in which each region has cells."""

    open: Annotated[Array, int, (2, PADDED)]
    """The undecided cells of each row and of each column."""
    unclaimed: Annotated[Array, int, PADDED]
    """The open cells of each row about which no fact has been found."""
    need: Annotated[Array, int, (3, PADDED)]
    """How many more stars each row, column and region takes."""
    left: Annotated[Array, int, SIDE]
    """How many open cells each region has."""
    stale: Annotated[Array, int, (3, MOST_PROPAGATORS)]
    """The rows, columns and regions that have changed since each propagator last looked."""
    propagator: int
    """The number of the propagator that is looking."""

    cells: int
    """How many cells are not blocked: the number of facts in a solved position."""
    committed: int
    found: int
    broken: int
    """Whether a propagator has found a contradiction."""
    is_checking: int
    """Whether only a contradiction is wanted, so that a propagator need find no facts."""
    contradiction: Fact
    work: int
    """A count that grows with the time spent, so that callers can limit time without a clock."""

    reach: Annotated[Array, int, (2, SIDE)]
    """The rows, and the columns, in which each region has open cells; see `survey`."""
    true_reach: Annotated[Array, int, SIDE]
    """Holds the real `reach` while a propagator tries out a changed one."""
    present: Annotated[Array, int, (2, SIDE)]
    """`reach` the other way round, for that propagator: the regions in each row and column."""
    patch: Patch
    matching: Matching

    region_rows: Annotated[Array, int, (SIDE, PADDED)]
    """Each region's cells, row by row."""
    facts: Annotated[Array, Fact, CELLS]
    measured: Annotated[Array, int, (2, SIDE, SIDE + 1)]
    """What each region's `capacity` was worked out for: its open cells by row, then its need."""
    capacity: Annotated[Array, np.int8, (2, SIDE, SIDE, SIDE, 2)]
    """The most stars that each region can put inside, and outside, a band from line to line.
    The first index is the axis."""


@routine
def _note(fact: Fact, propagator: int, reason: Reason) -> None:
    fact.propagator = propagator
    fact.axis, fact.lines, fact.regions, fact.stars, fact.form = reason


@routine
def _claim(board: Board, row: int, column: int, is_star: bool, reason: Reason) -> None:
    fact = board.facts[board.found]
    fact.row, fact.column, fact.is_star = row, column, is_star
    _note(fact, board.propagator, reason)
    board.found += 1
    board.unclaimed[row] &= ~(1 << column)


@routine
def find_empty(board: Board, axis: int, line: int, cells: Mask, reason: Reason) -> None:
    """Find that these cells of a line are empty. The first fact about a cell stands.

    If a later fact disagrees, its propagator reports the contradiction once the first is committed.
    """
    for position in each(cells & board.open[axis, line]):
        row, column = (line, position) if axis == ROW else (position, line)
        if board.unclaimed[row] & 1 << column:
            _claim(board, row, column, False, reason)


@routine
def find_stars(board: Board, axis: int, line: int, cells: Mask, reason: Reason) -> None:
    """Find that these cells of a line are stars, and so that their neighbours are empty."""
    for position in each(cells):
        row, column = (line, position) if axis == ROW else (position, line)
        if board.unclaimed[row] & 1 << column:
            _claim(board, row, column, True, reason)
            propagator, board.propagator = board.propagator, TOUCH
            for near in range(row - 1, row + 2):
                find_empty(board, ROW, near, widened(1 << column), Reason(ROW, 0, 0, 0, 0))
            board.propagator = propagator


@routine
def find_in_region(board: Board, region: int, axis: int, lines: Mask, reason: Reason) -> None:
    """Find that a region is empty within these rows or columns."""
    rows, columns = (lines, -1) if axis == ROW else (-1, lines)
    for row in each(board.extent[region] & rows):
        find_empty(board, ROW, row, board.region_rows[region, row] & columns, reason)


@routine
def contradict(board: Board, reason: Reason) -> None:
    if not board.broken:
        board.broken = 1
        _note(board.contradiction, board.propagator, reason)


@routine
def decide(board: Board, row: int, column: int, is_star: bool) -> None:
    """Decide an open cell without an argument: for a player's mark, an assumption or a branch."""
    board.propagator, given = GIVEN, Reason(ROW, 0, 0, 0, 0)
    if is_star:
        find_stars(board, ROW, row, 1 << column, given)
    else:
        find_empty(board, ROW, row, 1 << column, given)
    commit(board)


@routine
def _flip(board: Board, first: int, stop: int, step: int) -> None:
    """Close the cells of these facts (`step` -1) or open them again (`step` 1)."""
    rows = columns = regions = 0
    for index in range(first, stop):
        fact = board.facts[index]
        row, column = fact.row, fact.column
        region = board.region_of[row, column]
        board.open[ROW, row] ^= 1 << column
        board.open[COLUMN, column] ^= 1 << row
        board.left[region] += step
        if fact.is_star:
            board.need[ROW, row] += step
            board.need[COLUMN, column] += step
            board.need[REGION, region] += step
        rows |= 1 << row
        columns |= 1 << column
        regions |= 1 << region
    for propagator in range(MOST_PROPAGATORS):
        board.stale[ROW, propagator] |= rows
        board.stale[COLUMN, propagator] |= columns
        board.stale[REGION, propagator] |= regions if board.regions else 0
    board.work += stop - first


@routine
def commit(board: Board) -> None:
    """Make the facts found so far part of the position."""
    _flip(board, board.committed, board.found, -1)
    board.committed = board.found


@routine
def rewind(board: Board, facts: int, stale: Mask) -> None:
    """Keep only the first `facts` facts.

    Pass 0 for `stale` if no propagator had more to find at that point, and otherwise -1.
    """
    _flip(board, facts, board.committed, 1)
    board.committed, board.broken = facts, 0
    forget(board)
    for propagator in range(MOST_PROPAGATORS):
        board.stale[ROW, propagator] = board.stale[COLUMN, propagator] = stale & up_to(
            board.size - 1
        )
        board.stale[REGION, propagator] = stale & up_to(board.regions - 1) if board.regions else 0


@routine
def forget(board: Board) -> None:
    """Drop the facts that have been found and not committed, and leave what is stale as it is."""
    board.found = board.committed
    for row in range(board.size):
        board.unclaimed[row] = board.open[ROW, row]


@routine
def survey(board: Board, stale: Stale) -> bool:
    """Bring `board.reach` up to date.

    Returns False if no region has changed, in which case no count has changed either.
    """
    for region in range(board.regions if stale.regions else 0):
        rows = columns = 0
        for row in each(board.extent[region] if board.left[region] else 0):
            cells = board.open[ROW, row] & board.region_rows[region, row]
            rows |= (cells != 0) << row
            columns |= cells
        board.reach[ROW, region], board.reach[COLUMN, region] = rows, columns
    return stale.regions != 0


@kernel
def set_up(board: Board) -> None:
    """Start on the puzzle in `size`, `stars`, `regions` and `region_of`, with nothing decided."""
    board.cells = board.committed = 0
    for unit in range(board.size):
        board.open[ROW, unit] = board.open[COLUMN, unit] = board.extent[unit] = board.left[unit] = 0
        for kind in range(3):
            board.need[kind, unit] = board.stars
        for row in range(board.size):
            board.region_rows[unit, row] = 0
    for row in range(board.size):
        for column in range(board.size):
            region = board.region_of[row, column]
            if region >= 0:
                board.region_rows[region, row] |= 1 << column
                board.extent[region] |= 1 << row
                board.left[region] += 1
                board.cells += 1
                board.open[ROW, row] |= 1 << column
                board.open[COLUMN, column] |= 1 << row
    rewind(board, 0, -1)
