"""A position as lists. Cells are numbered in reading order, and units family by family.

As on the board of masks, propagators only *find* facts, and `commit` makes them count. A propagator
first `argue`s and `cite`s, and what it then finds has that reason.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from starbattle.compiled.bits import Mask
from starbattle.compiled.jit import inlined, kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.geometry import SPACINGS
from starbattle.propagation.board import GIVEN, INSIDE, TOUCH, Patch as Window
from starbattle.rules import MOST_AREAS, MOST_CELLS_IN_AREAS, MOST_TWINS
from starbattle.vocabulary import LARGEST

CELLS = LARGEST**2

LINES = 2
"""The first two families are the rows and the columns. The others are each board's regions."""

UNCOUNTED = 2**20
"""The need of a unit that is not counted, which no stars can use up."""

NO_REGION, SEVERAL = -1, -2

_FAMILIES = LINES + 1 + MOST_TWINS
_UNITS = LINES * LARGEST + (1 + MOST_TWINS) * (CELLS + 1) + 2 + MOST_AREAS
_MEMBERS = _FAMILIES * CELLS + 2 * LARGEST + MOST_CELLS_IN_AREAS
_DEGREE = max(len(spacing.moves) for spacing in SPACINGS.values())
_RECORDED = _CAPACITIES = 2**20

Small = Annotated[int, np.int32]


class UnitState(Struct):
    stars: Small
    need: Small
    left: Small
    """How many stars it takes in all, how many more it takes, and how many open cells it has."""
    start: Small
    stop: Small
    """Where its cells are, in `members`."""
    stale: Small
    """The propagators that have not looked since it changed."""
    conflicts: Small
    """How many contradictions it has had a part in."""
    sample: Small
    """A place in `members` at which it last had an open cell."""


class CellState(Struct):
    row: Annotated[int, np.int16]
    column: Annotated[int, np.int16]
    fact: Small
    """The number of the fact that was found about it; -1 if none was."""
    start: Small
    stop: Small
    """Where its units are, in `homes`: first one of each family, and then any others."""
    neighbours: Annotated[Array, np.int32, _DEGREE]
    """The cell that each move leads to. Off the board, that is one which is never open."""


class Fact(Struct):
    cell: Small
    row: Annotated[int, np.int16]
    column: Annotated[int, np.int16]
    is_star: Annotated[int, np.int8]
    propagator: Annotated[int, np.int8]
    reason: Small
    """Where its reason starts in `recorded`; -1 if it is not there."""
    region: Small
    """The one region that its reason cites; or `NO_REGION`, or `SEVERAL`."""
    needing: Mask
    covering: Mask
    """The units of its reason, by their numbers modulo 64."""


class Reason(Struct):
    """Some needing units must take `stars` more stars, and the covering ones give them room."""

    stars: int
    form: int
    family: int
    """The family of the regions that it counts, if it counts any."""
    region: int
    needing: Mask
    covering: Mask
    cited: int
    start: int
    """Where it starts in `recorded`; -1 if it is not there."""
    units: Annotated[Array, np.int32, 2 * CELLS]
    """The needing units, and the complements of the covering ones."""


class Patch(Struct):
    """Some open cells, and the workspace that measures their room."""

    size: int
    packed: int
    cells: Annotated[Array, np.int32, CELLS]
    places: Annotated[Array, np.int32, CELLS + 1]
    """Where each cell of the board is in `cells`."""
    free: Annotated[Array, np.int32, CELLS + 1]
    """For each cell of the board, 1 if it is in the patch, less 1 for each star that bars it."""
    taken: Annotated[Array, np.int32, CELLS]
    packing: Annotated[Array, np.int32, CELLS]
    witness: Annotated[Array, np.int32, CELLS]
    dropped: Annotated[Array, np.int32, CELLS]
    displaced: Annotated[Array, np.int32, CELLS + 1]
    window: Window
    top: int
    left: int
    """The patch as masks, where they can hold it, and the cell at their row 0 and column 0."""


class Edge(Struct):
    """The open `cells` that a unit shares with one of another family, and the `stars` it gives."""

    giver: Small
    taker: Small
    stars: Small
    cells: Small
    earlier: Small
    """The taker's previous edge; -1 if this is its first."""


class Graph(Struct):
    """The edges between the units of two families, and one way to share out stars along them.

    It is kept from one count to the next, and mended, for as long as the regions stay the same.
    """

    givers: int
    takers: int
    layouts: int
    """The families, and the board's `layouts` when the edges were made."""
    edges: Annotated[Array, Edge, CELLS]
    first: Annotated[Array, np.int32, _UNITS]
    last: Annotated[Array, np.int32, _UNITS]
    """A giver's edges run from `first` to `last`. A taker's run back from `last`."""
    edge_of: Annotated[Array, np.int32, CELLS]
    is_open: Annotated[Array, np.int8, CELLS]
    """The cells that the edges count."""


class Node(Struct):
    """What a count keeps about one unit."""

    seen: int
    """The last `turn` in which it was met."""
    marked: int
    """The last `turn` in which it was marked: as part of a band, or as leading to nothing new."""
    spare: Small
    via: Small
    fewest: Small
    most: Small
    first: Small
    stop: Small
    table: Small
    """A region's lines, and where its entries in `capacities` start."""


class Lists(Struct):
    height: int
    width: int
    joins: Annotated[Array, int, LINES]
    """Whether the last row is beside the first, and whether the last column is."""
    is_king: int
    """Whether stars keep apart as in the classic game, for which room has quicker methods."""
    degree: int
    loose: Annotated[Array, int, _DEGREE]
    """For each move, the other moves whose cells are no neighbours of its own."""
    families: int
    first: Annotated[Array, int, _FAMILIES + 1]
    """Each family's first unit. The last entry is the first of the diagonals and areas."""
    diagonals: int
    unit_count: int
    cells: int
    """How many cells are not blocked: the number of facts in a solved position."""
    committed: int
    found: int
    broken: int
    is_checking: int
    contradiction: int
    """Where its reason starts in `recorded`."""
    propagator: int
    work: int
    layouts: int
    """Counts the changes to the regions."""
    turn: int
    """Numbers the searches of a graph, so that their marks need no clearing."""
    is_halted: int
    """Set by another thread, to have the sweeps return at once. Their results are then void."""
    is_recording: int
    recorded_size: int
    reason: Reason
    patch: Patch
    is_open: Annotated[Array, np.int8, CELLS + 1]
    cell: Annotated[Array, CellState, CELLS + 1]
    facts: Annotated[Array, Fact, CELLS]
    queue: Annotated[Array, np.int32, 2 * CELLS + 2]
    graphs: Annotated[Array, Graph, LINES + 1]
    """The first board's regions against the rows, and the columns; and one for any other pair."""
    members: Annotated[Array, np.int32, _MEMBERS]
    homes: Annotated[Array, np.int32, _MEMBERS]
    units: Annotated[Array, UnitState, _UNITS]
    nodes: Annotated[Array, Node, _UNITS]
    capacities: Annotated[Array, np.int16, (_CAPACITIES, 2)]
    """The most stars that a region can put inside a band of its lines, and outside it."""
    recorded: Annotated[Array, np.int32, _RECORDED]
    """The reasons of the facts found, each its stars, form, family, number of units, and units."""


@routine
def home(board: Lists, cell: int, family: int) -> int:
    return int(board.homes[board.cell[cell].start + family])


@routine
def lies_in(board: Lists, cell: int, unit: int) -> bool:
    for slot in range(board.cell[cell].start, board.cell[cell].stop):
        if board.homes[slot] == unit:
            return True
    return False


@inlined
def cells_in(board: Lists, unit: int) -> Sequence[int]:
    cells: Any = board.members[board.units[unit].start : board.units[unit].stop]
    return cells  # type: ignore[no-any-return]


@routine
def is_counted(board: Lists, unit: int) -> bool:
    return bool(board.units[unit].stars != UNCOUNTED)


@routine
def is_needy(board: Lists, unit: int) -> bool:
    return is_counted(board, unit) and board.units[unit].need > 0


@routine
def is_stale(board: Lists, unit: int) -> bool:
    return bool(board.units[unit].stale >> board.propagator & 1)


@routine
def any_stale(board: Lists, family: int) -> bool:
    for unit in range(board.first[family], board.first[family + 1]):
        if is_stale(board, unit):
            return True
    return False


@routine
def argue(board: Lists, stars: int, form: int, family: int) -> None:
    """Start a new reason."""
    reason = board.reason
    reason.stars, reason.form, reason.family = stars, form, family
    reason.needing = reason.covering = reason.cited = 0
    reason.start, reason.region = -1, NO_REGION


@routine
def cite(board: Lists, unit: int, is_needing: bool) -> None:
    reason = board.reason
    reason.units[reason.cited] = unit if is_needing else ~unit
    reason.cited += 1
    if board.first[LINES] <= unit < board.first[board.families]:
        reason.region = unit if reason.region == NO_REGION else SEVERAL
    if is_needing:
        reason.needing |= 1 << (unit & 63)
    else:
        reason.covering |= 1 << (unit & 63)


@routine
def _recorded(board: Lists) -> int:
    """Record the reason, if that is wanted and there is room, and return where it starts."""
    reason, start = board.reason, board.recorded_size
    if board.is_recording and reason.start < 0 and start + 4 + reason.cited <= _RECORDED:
        for place, value in enumerate((reason.stars, reason.form, reason.family, reason.cited)):
            board.recorded[start + place] = value
        for place in range(reason.cited):
            board.recorded[start + 4 + place] = reason.units[place]
        reason.start, board.recorded_size = start, start + 4 + reason.cited
    return int(reason.start)


@routine
def is_unclaimed(board: Lists, cell: int) -> bool:
    return bool(board.is_open[cell] and board.cell[cell].fact < 0)


@routine
def _claim(board: Lists, cell: int, is_star: bool, propagator: int) -> None:
    fact, is_argued = board.facts[board.found], propagator >= 0
    fact.cell, fact.is_star, fact.propagator = cell, is_star, propagator
    fact.row, fact.column = board.cell[cell].row, board.cell[cell].column
    fact.region = board.reason.region if is_argued else NO_REGION
    fact.needing = board.reason.needing if is_argued else 0
    fact.covering = board.reason.covering if is_argued else 0
    fact.reason = _recorded(board) if is_argued else -1
    board.cell[cell].fact = board.found
    board.found += 1


@routine
def find_empty(board: Lists, cell: int) -> None:
    """Find that a cell is empty, if it is open. Of several reasons, the shortest is recorded."""
    if is_unclaimed(board, cell):
        _claim(board, cell, False, board.propagator)
    elif board.is_recording and board.is_open[cell]:
        fact = board.facts[board.cell[cell].fact]
        if fact.reason >= 0 and not fact.is_star:
            is_shorter = board.reason.cited < board.recorded[fact.reason + 3]
            if is_shorter and _recorded(board) >= 0:
                fact.reason = board.reason.start


@routine
def find_star(board: Lists, cell: int) -> None:
    """Find that a cell is a star, and so that its neighbours are empty."""
    if is_unclaimed(board, cell):
        _claim(board, cell, True, board.propagator)
        for near in board.cell[cell].neighbours[: board.degree]:
            if is_unclaimed(board, near):
                _claim(board, near, False, TOUCH)


@routine
def contradict(board: Lists) -> None:
    if not board.broken:
        board.broken, board.recorded_size, board.reason.start = 1, 0, -1
        board.contradiction = _recorded(board)
        for unit in board.reason.units[: board.reason.cited]:
            board.units[max(unit, ~unit)].conflicts += 1


@routine
def is_open(board: Lists, cell: int) -> bool:
    return bool(board.is_open[cell] > 0)


@routine
def decide(board: Lists, cell: int, is_star: bool) -> None:
    """Decide an open cell without an argument."""
    board.propagator = GIVEN
    if is_star:
        find_star(board, cell)
    else:
        find_empty(board, cell)
    commit(board)


@routine
def _flip(board: Lists, first: int, stop: int, step: int) -> None:
    """Close the cells of these facts (`step` -1) or open them again (`step` 1)."""
    for index in range(first, stop):
        fact = board.facts[index]
        state = board.cell[fact.cell]
        board.is_open[fact.cell], state.fact = step > 0, -1
        for slot in range(state.start, state.stop):
            unit = board.units[board.homes[slot]]
            unit.left += step
            unit.need += step if fact.is_star else 0
            unit.stale = -1
    board.work += stop - first


@routine
def commit(board: Lists) -> None:
    _flip(board, board.committed, board.found, -1)
    board.committed = board.found


@routine
def forget(board: Lists) -> None:
    """Drop the facts that have been found and not committed."""
    for index in range(board.committed, board.found):
        board.cell[board.facts[index].cell].fact = -1
    board.found = board.committed


@routine
def rewind(board: Lists, facts: int, stale: Mask) -> None:
    """Keep only the first `facts` facts. `stale` is as for the board of masks."""
    forget(board)
    _flip(board, facts, board.committed, 1)
    board.committed = board.found = facts
    board.broken = board.recorded_size = 0
    for unit in range(board.unit_count):
        board.units[unit].stale = stale


@routine
def reopen(board: Lists, facts: int) -> None:
    """Rewind a settled board. Only units in or beside the cells that open can have more to say."""
    stop = board.committed
    is_far = (stop - facts) * board.degree > board.height * board.width
    rewind(board, facts, -1 if is_far else 0)
    for index in range(facts, facts if is_far else stop):
        cell = board.facts[index].cell
        for move in range(-1, board.degree):
            state = board.cell[cell if move < 0 else board.cell[cell].neighbours[move]]
            for slot in range(state.start, state.stop):
                board.units[board.homes[slot]].stale = -1


@routine
def list_members(board: Lists, family: int) -> None:
    """Work out the cells of a family's units from the cells' homes."""
    area, units = board.height * board.width, board.units
    for unit in range(board.first[family], board.first[family + 1]):
        units[unit].stop = 0
    for cell in range(area):
        units[home(board, cell, family)].stop += 1
    start = family * area
    for unit in range(board.first[family], board.first[family + 1]):
        size, units[unit].start = units[unit].stop, start
        units[unit].stop = start
        start += size
    for cell in range(area):
        state = units[home(board, cell, family)]
        board.members[state.stop] = cell
        state.stop += 1


@routine
def _move_member(board: Lists, cell: int, giver: int, taker: int) -> None:
    """Keep each unit's cells in reading order, while those of the units between close up."""
    members, units, step = board.members, board.units, 1 if taker > giver else -1
    source, target = np.int64(units[giver].start), np.int64(units[taker].start)
    while members[source] != cell:
        source += 1
    while target < units[taker].stop and members[target] < cell:
        target += 1
    target -= step > 0
    for place in range(source, target):
        members[np.uint32(place)] = members[np.uint32(place + 1)]
    for place in range(source, target, -1):
        members[np.uint32(place)] = members[np.uint32(place - 1)]
    members[target] = cell
    for unit in range(min(giver, taker), max(giver, taker)):
        units[unit].stop -= step
        units[unit + 1].start -= step


@routine
def move_cell(board: Lists, cell: int, family: int, region: int) -> None:
    """Give a cell that is not a star to another region of a family."""
    slot, taker = board.cell[cell].start + family, board.first[family] + region
    giver, board.homes[slot] = np.int64(board.homes[slot]), taker
    _move_member(board, cell, giver, taker)
    board.layouts += 1
    for unit, step in ((giver, -1), (taker, 1)):
        if is_open(board, cell):
            board.units[unit].left += step
            board.units[unit].stale = -1


@kernel
def set_up(board: Lists) -> None:
    """Start on the cells' homes, with nothing decided. The cells that are open are not blocked."""
    board.committed = board.found = board.cells = 0
    board.layouts += 1
    for family in range(board.families):
        list_members(board, family)
    for cell in range(board.height * board.width):
        board.cell[cell].fact = -1
        board.cells += board.is_open[cell]
    for unit in range(board.unit_count):
        state = board.units[unit]
        state.need, state.left, state.conflicts = state.stars, 0, 0
        for cell in cells_in(board, unit):
            state.left += board.is_open[cell]
    argue(board, 0, INSIDE, 0)
    rewind(board, 0, -1)
