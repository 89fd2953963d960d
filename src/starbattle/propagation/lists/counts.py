"""Counting units against units.

If some units lie within others and need all the stars that those take, the rest of the others is
empty. Only open cells count.
"""

from starbattle.compiled.jit import routine
from starbattle.propagation.board import INSIDE, OUTSIDE
from starbattle.propagation.lists.board import (
    any_stale,
    argue,
    cells_in,
    cite,
    contradict,
    find_empty,
    home,
    is_needy,
    is_open,
    is_stale,
    is_unclaimed,
    lies_in,
)
from starbattle.propagation.lists.flow import argue_queue, explore, graph_of, is_giver, share_out
from starbattle.propagation.lists.state import LINES, Graph, Lists


@routine
def sweep_full_units(board: Lists) -> None:
    for unit in range(board.unit_count):
        state = board.units[unit]
        if (state.need < 0 or (state.left and not state.need)) and is_stale(board, unit):
            argue(board, state.need, INSIDE, 0)
            cite(board, unit, False)
            for cell in cells_in(board, unit):
                find_empty(board, cell)
            if state.need < 0:
                contradict(board)


@routine
def _lies_within(board: Lists, inner: int, outer: int) -> bool:
    for cell in cells_in(board, inner):
        if is_open(board, cell) and not lies_in(board, cell, outer):
            return False
    return True


@routine
def _confine(board: Lists, inner: int, outer: int) -> None:
    small, large = board.units[inner], board.units[outer]
    if small.need < large.need or small.left > large.left:
        return
    if (small.need > large.need or small.left < large.left) and _lies_within(board, inner, outer):
        argue(board, small.need, INSIDE if inner > outer else OUTSIDE, 0)
        cite(board, inner, True)
        cite(board, outer, False)
        if small.need > large.need:
            contradict(board)
        for cell in cells_in(board, outer):
            if not lies_in(board, cell, inner):
                find_empty(board, cell)


@routine
def _an_open_cell(board: Lists, unit: int) -> int:
    """Find one in a unit that has some. The last one found is tried first."""
    state = board.units[unit]
    if not (
        state.start <= state.sample < state.stop and is_open(board, board.members[state.sample])
    ):
        state.sample = state.start
        while not is_open(board, board.members[state.sample]):
            state.sample += 1
    return int(board.members[state.sample])


@routine
def sweep_confined_units(board: Lists) -> None:
    """Count each unit against each other one that holds some open cell of it."""
    for inner in range(board.unit_count):
        if is_needy(board, inner) and board.units[inner].left:
            state = board.cell[_an_open_cell(board, inner)]
            skipped = LINES if inner < board.first[LINES] else 0
            for outer in board.homes[state.start + skipped : state.stop]:
                if outer != inner and (is_stale(board, inner) or is_stale(board, outer)):
                    _confine(board, inner, outer)
    board.work += board.unit_count // 4


@routine
def _has_idle_edge(board: Lists, graph: Graph, taker: int, is_outside: bool) -> bool:
    """Whether a taker has open cells in a unit that gives it no star; and, if `is_outside`, that
    was not met in this turn."""
    number = graph.last[taker]
    while number >= 0:
        edge = graph.edges[number]
        is_met = is_outside and board.nodes[edge.giver].seen == board.turn
        if edge.cells and not edge.stars and not is_met:
            return True
        number = edge.earlier
    return False


@routine
def _empty_the_rest(board: Lists, graph: Graph, met: int) -> bool:
    """Find that the takers in the queue are empty outside the givers that are in it. Returns
    whether they have open cells there."""
    has_any = False
    for unit in board.queue[:met]:
        if not is_giver(board, graph, unit) and _has_idle_edge(board, graph, unit, True):
            has_any = True
            for cell in cells_in(board, unit):
                if board.nodes[home(board, cell, graph.givers)].seen != board.turn:
                    find_empty(board, cell)
    return has_any


@routine
def _count(board: Lists, givers: int, takers: int) -> bool:
    """Find the cells that no way of sharing out can use. Returns whether every taker is filled.

    If no room is found from a taker, the givers that were met lie within the takers that were met,
    and fill them. A taker that shows nothing in this way is marked, and so is any that leads to it.
    """
    graph = graph_of(board, givers, takers)
    if not share_out(board, graph):
        contradict(board)
        return True
    are_filled, mark = True, board.turn + 1
    for taker in range(board.first[takers], board.first[takers + 1]):
        if board.nodes[taker].spare:
            are_filled &= not board.units[taker].left
        elif board.is_checking or not is_needy(board, taker):
            continue
        elif _has_idle_edge(board, graph, taker, False):
            end, met = explore(board, graph, taker, mark)
            if end < 0:
                argue_queue(board, graph, met)
            if end >= 0 or not _empty_the_rest(board, graph, met):
                board.nodes[taker].marked = mark
    return are_filled


@routine
def sweep_counts(board: Lists) -> None:
    """Count each board's regions against the rows, the columns, and other boards' regions."""
    for regions in range(LINES, board.families):
        for other in range(regions if any_stale(board, regions) else 0):
            # When the takers are filled, counting the other way only finds other reasons.
            if not _count(board, regions, other) or board.is_recording:
                _count(board, other, regions)


@routine
def _shut(board: Lists, graph: Graph, cell: int, step: int) -> bool:
    """Close a cell (`step` -1), or open it again (`step` 1). Returns whether that ends an edge.

    A cell that is closed for several reasons counts below 0.
    """
    was_open = is_open(board, cell)
    board.is_open[cell] += 2 * step
    if was_open == is_open(board, cell):
        return False
    edge = graph.edges[graph.edge_of[cell]]
    edge.cells += step
    return not edge.cells


@routine
def _suppose(board: Lists, graph: Graph, star: int, step: int) -> bool:
    """Close the cells that a star would clear (`step` -1), or open them again (`step` 1).

    Those are its neighbours, and the lines that it fills. Returns whether a region loses a line.
    """
    is_lost = _shut(board, graph, star, step)
    for near in board.cell[star].neighbours[: board.degree]:
        is_lost |= _shut(board, graph, near, step)
    for family in range(board.families):
        unit = home(board, star, family)
        if family < LINES and board.units[unit].need == (step < 0):
            for cell in cells_in(board, unit):
                is_lost |= _shut(board, graph, cell, step)
        board.units[unit].need += step
    return is_lost


@routine
def sweep_fins(board: Lists) -> None:
    """Find the cells where a star would leave no way to share out the other stars among lines.

    If it takes no line from any region, it is plain counting that would find that.
    """
    for regions in range(LINES, board.families):
        for lines in range(LINES if any_stale(board, regions) else 0):
            graph = graph_of(board, regions, lines)
            for cell in range(board.height * board.width):
                if is_unclaimed(board, cell) and not board.is_halted:
                    is_lost = _suppose(board, graph, cell, -1)
                    is_possible = not is_lost or share_out(board, graph)
                    _suppose(board, graph, cell, 1)
                    board.work += 4 + is_lost * board.unit_count
                    if not is_possible:
                        find_empty(board, cell)
