"""Counting units against units.

If some units lie within others and need all the stars that those take, the rest of the others is
empty. Only open cells count.
"""

from starbattle.compiled.jit import routine
from starbattle.propagation.board import INSIDE, OUTSIDE
from starbattle.propagation.lists.board import (
    LINES,
    Lists,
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
def sweep_confined_units(board: Lists) -> None:
    """Count each unit against each other one that holds its first open cell."""
    for inner in range(board.unit_count):
        if not is_needy(board, inner):
            continue
        for cell in cells_in(board, inner):
            if is_open(board, cell):
                skipped = LINES if inner < board.first[LINES] else 0
                for outer in board.homes[board.cell[cell].start + skipped : board.cell[cell].stop]:
                    if outer != inner and (is_stale(board, inner) or is_stale(board, outer)):
                        _confine(board, inner, outer)
                break
    board.work += board.unit_count // 4


@routine
def _link(board: Lists, givers: int, takers: int) -> None:
    """Make an edge from each needy unit of one family to each unit of another that it reaches."""
    edges, nodes = 0, board.nodes
    for taker in range(board.first[takers], board.first[takers + 1]):
        nodes[taker].last, nodes[taker].spare = -1, max(board.units[taker].need, 0)
    for giver in range(board.first[givers], board.first[givers + 1]):
        nodes[giver].first, nodes[giver].last = edges, edges - 1
        if not is_needy(board, giver):
            continue
        for cell in cells_in(board, giver):
            if is_open(board, cell):
                taker = home(board, cell, takers)
                if nodes[taker].last < nodes[giver].first:
                    edge = board.edges[edges]
                    edge.giver, edge.taker, edge.stars = giver, taker, 0
                    edge.earlier, nodes[taker].last = nodes[taker].last, edges
                    edges += 1
        nodes[giver].last = edges - 1
    board.work += board.height * board.width // 4


@routine
def _meet(board: Lists, unit: int, via: int, met: int) -> int:
    """Queue a unit unless it has been met in this turn. Returns how many have been."""
    node = board.nodes[unit]
    if node.seen == board.turn:
        return met
    node.seen, node.via, board.queue[met] = board.turn, via, unit
    return met + 1


@routine
def _explore(board: Lists, start: int, takers: int) -> tuple[int, int]:
    """Go from givers to the takers that they reach, and from takers to those that give to them.

    Returns the first taker that has room to spare, or -1; and how many units are in the queue.
    """
    board.turn += 1
    met, done = _meet(board, start, -1, 0), 0
    while done < met:
        board.work += 1
        unit, done = board.queue[done], done + 1
        node = board.nodes[unit]
        if not board.first[takers] <= unit < board.first[takers + 1]:
            for edge in range(node.first, node.last + 1):
                met = _meet(board, board.edges[edge].taker, edge, met)
        elif node.spare:
            return int(unit), met
        else:
            edge = node.last
            while edge >= 0:
                if board.edges[edge].stars:
                    met = _meet(board, board.edges[edge].giver, edge, met)
                edge = board.edges[edge].earlier
    return -1, met


@routine
def _argue_queue(board: Lists, met: int, givers: int, takers: int) -> None:
    """Give the reason that the givers in the queue lie within the takers there."""
    argue(board, 0, INSIDE if givers > takers else OUTSIDE, max(givers, takers))
    for unit in board.queue[:met]:
        is_giver = board.first[givers] <= unit < board.first[givers + 1]
        cite(board, unit, is_giver)
        board.reason.stars += board.units[unit].need if is_giver else 0


@routine
def _share_out(board: Lists, givers: int, takers: int) -> bool:
    """Share one family's stars out among the units of another, in any one way.

    Returns False, and gives the reason, if that is impossible.
    """
    _link(board, givers, takers)
    nodes, edges = board.nodes, board.edges
    for giver in range(board.first[givers], board.first[givers + 1]):
        stars = board.units[giver].need if is_needy(board, giver) else 0
        for edge in edges[nodes[giver].first : nodes[giver].last + 1]:
            edge.stars = min(stars, nodes[edge.taker].spare)
            nodes[edge.taker].spare -= edge.stars
            stars -= edge.stars
        for _ in range(stars):
            unit, met = _explore(board, giver, takers)
            if unit < 0:
                _argue_queue(board, met, givers, takers)
                return False
            nodes[unit].spare -= 1
            while unit != giver:
                edge = edges[nodes[unit].via]
                edge.stars += 1 if unit == edge.taker else -1
                unit = edge.giver if unit == edge.taker else edge.taker
    return True


@routine
def _has_idle_cell(board: Lists, givers: int, taker: int) -> bool:
    """Whether a taker has an open cell in a unit that gives it no star."""
    board.turn += 1
    edge = board.nodes[taker].last
    while edge >= 0:
        if board.edges[edge].stars:
            board.nodes[board.edges[edge].giver].seen = board.turn
        edge = board.edges[edge].earlier
    for cell in cells_in(board, taker):
        if is_open(board, cell) and board.nodes[home(board, cell, givers)].seen != board.turn:
            return True
    return False


@routine
def _empty_the_rest(board: Lists, met: int, givers: int) -> None:
    """Find that the units in the queue are empty outside the givers that are in it."""
    for unit in board.queue[:met]:
        for cell in cells_in(board, unit):
            if board.nodes[home(board, cell, givers)].seen != board.turn:
                find_empty(board, cell)


@routine
def _count(board: Lists, givers: int, takers: int) -> bool:
    """Find the cells that no way of sharing out can use. Returns whether every taker is filled.

    If no room is found from a taker, the givers that were met lie within the takers that were met,
    and fill them.
    """
    if not _share_out(board, givers, takers):
        contradict(board)
        return True
    are_filled = True
    for taker in range(board.first[takers], board.first[takers + 1]):
        if board.nodes[taker].spare:
            are_filled &= not board.units[taker].left
        elif is_needy(board, taker) and _has_idle_cell(board, givers, taker):
            roomy, met = _explore(board, taker, takers)
            if roomy < 0:
                _argue_queue(board, met, givers, takers)
                _empty_the_rest(board, met, givers)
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
def _suppose(board: Lists, star: int, step: int) -> None:
    """Close the cells that a star would clear (`step` -1), or open them again (`step` 1).

    Those are its neighbours, and the lines that it fills. While closed, they count below 0.
    """
    state = board.cell[star]
    board.cell[star].is_open += 2 * step
    for near in state.neighbours[: board.degree]:
        board.cell[near].is_open += 2 * step
    for family in range(board.families):
        unit = home(board, star, family)
        if family < LINES and board.units[unit].need == (step < 0):
            for cell in cells_in(board, unit):
                board.cell[cell].is_open += 2 * step
        board.units[unit].need += step


@routine
def sweep_fins(board: Lists) -> None:
    """Find the cells where a star would leave no way to share out the other stars among lines."""
    for regions in range(LINES, board.families):
        for lines in range(LINES if any_stale(board, regions) else 0):
            for cell in range(board.height * board.width):
                if is_unclaimed(board, cell) and not board.is_halted:
                    _suppose(board, cell, -1)
                    is_possible = _share_out(board, regions, lines)
                    _suppose(board, cell, 1)
                    if not is_possible:
                        find_empty(board, cell)
