"""A position as lists. Cells are numbered in reading order, and units family by family."""

from typing import Annotated

import numpy as np

from starbattle.compiled.bits import Mask
from starbattle.compiled.struct import Array, Struct
from starbattle.geometry import SPACINGS
from starbattle.propagation.board import Patch as Window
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
RECORDED, _CAPACITIES = 2**20, 2**22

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


class Table(Struct):
    """A region's capacities for the bands of its rows, or of its columns."""

    first: Small
    stop: Small
    """The lines of its open cells."""
    start: Small
    """Where its entries are in `capacities`; -1 if there was no space."""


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
    measured: int
    need: Small
    left: Small
    """The `turn` in which a region's tables were filled, and its `UnitState` at the time."""
    tables: Annotated[Array, Table, LINES]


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
    allotted: int
    """The `layouts` for which the space in `capacities` was shared out."""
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
    measured: Annotated[Array, int, _MEMBERS]
    """For each place in `homes`: the latest `Node.measured` of its unit at which it was open."""
    queue: Annotated[Array, np.int32, 2 * CELLS + 2]
    graphs: Annotated[Array, Graph, LINES + 1]
    """The first board's regions against the rows, and the columns; and one for any other pair."""
    members: Annotated[Array, np.int32, _MEMBERS]
    homes: Annotated[Array, np.int32, _MEMBERS]
    units: Annotated[Array, UnitState, _UNITS]
    nodes: Annotated[Array, Node, _UNITS]
    capacities: Annotated[Array, np.int16, (_CAPACITIES, 2)]
    """The most stars that a region can put inside a band of its lines, and outside it."""
    recorded: Annotated[Array, np.int32, RECORDED]
    """The reasons of the facts found, each its stars, form, family, number of units, and units."""
