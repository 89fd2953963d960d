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
def _link(board: Lists, givers: int, takers: int) -> None:
    """Make an edge from each needy unit of one family to each unit of another that it reaches."""
    edges, nodes = 0, board.nodes
    for taker in range(board.first[takers], board.first[takers + 1]):
        nodes[taker].last = -1
    for giver in range(board.first[givers], board.first[givers + 1]):
        nodes[giver].first, nodes[giver].last = edges, edges - 1
        if not is_needy(board, giver):
            continue
        for cell in cells_in(board, giver):
            if is_open(board, cell):
                taker = home(board, cell, takers)
                if nodes[taker].last < nodes[giver].first:
                    edge = board.edges[edges]
                    edge.giver, edge.taker, edge.stars, edge.cells = giver, taker, 0, 0
                    edge.earlier, nodes[taker].last = nodes[taker].last, edges
                    edges += 1
                board.edge_of[cell] = nodes[taker].last
                board.edges[nodes[taker].last].cells += 1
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
def _explore(board: Lists, start: int, takers: int, mark: int) -> tuple[int, int]:
    """Go from givers to the takers that they reach, and from takers to those that give to them.

    Returns the first taker that has room to spare or bears the `mark`, or -1; and how many units
    are in the queue.
    """
    board.turn += 1
    met, done = _meet(board, start, -1, 0), 0
    while done < met:
        board.work += 1
        unit, done = board.queue[done], done + 1
        node = board.nodes[unit]
        if not board.first[takers] <= unit < board.first[takers + 1]:
            for edge in range(node.first, node.last + 1):
                if board.edges[edge].cells:
                    met = _meet(board, board.edges[edge].taker, edge, met)
        elif node.spare or node.marked == mark:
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
def _pass_along(board: Lists, giver: int, taker: int, stars: int) -> int:
    """Move up to `stars` along the way that `_explore` has found. Returns how many would go."""
    stars = min(stars, board.nodes[taker].spare)
    for is_moving in False, True:
        unit = taker
        while unit != giver:
            edge = board.edges[board.nodes[unit].via]
            if is_moving:
                edge.stars += stars if unit == edge.taker else -stars
            elif unit != edge.taker:
                stars = min(stars, edge.stars)
            unit = edge.giver if unit == edge.taker else edge.taker
    board.nodes[taker].spare -= stars
    return stars


@routine
def _share_out(board: Lists, givers: int, takers: int) -> bool:
    """Share one family's stars out among the units of another, in any one way. It keeps as much
    as it can of the way in which the edges last did so.

    Returns False, and gives the reason, if that is impossible.
    """
    nodes, edges = board.nodes, board.edges
    for taker in range(board.first[takers], board.first[takers + 1]):
        nodes[taker].spare = max(board.units[taker].need, 0)
    for is_keeping in True, False:
        for giver in range(board.first[givers], board.first[givers + 1]):
            node = nodes[giver]
            if is_keeping:
                node.spare = board.units[giver].need if is_needy(board, giver) else 0
            for edge in edges[node.first : node.last + 1 if is_keeping or node.spare else 0]:
                stars = min(node.spare, nodes[edge.taker].spare) if edge.cells else 0
                stars = min(stars, edge.stars) if is_keeping else stars
                edge.stars = stars if is_keeping else edge.stars + stars
                nodes[edge.taker].spare -= stars
                node.spare -= stars
            while node.spare and not is_keeping:
                taker, met = _explore(board, giver, takers, -1)
                if taker < 0:
                    _argue_queue(board, met, givers, takers)
                    return False
                node.spare -= _pass_along(board, giver, taker, node.spare)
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
def _empty_the_rest(board: Lists, met: int, givers: int) -> bool:
    """Find that the units in the queue are empty outside the givers that are in it. Returns
    whether they have open cells there."""
    has_any = False
    for unit in board.queue[:met]:
        for cell in cells_in(board, unit):
            if board.nodes[home(board, cell, givers)].seen != board.turn:
                has_any |= is_open(board, cell)
                find_empty(board, cell)
    return has_any


@routine
def _count(board: Lists, givers: int, takers: int) -> bool:
    """Find the cells that no way of sharing out can use. Returns whether every taker is filled.

    If no room is found from a taker, the givers that were met lie within the takers that were met,
    and fill them. A taker that shows nothing in this way is marked, and so is any that leads to it.
    """
    _link(board, givers, takers)
    if not _share_out(board, givers, takers):
        contradict(board)
        return True
    are_filled, mark = True, board.turn + 1
    for taker in range(board.first[takers], board.first[takers + 1]):
        if board.nodes[taker].spare:
            are_filled &= not board.units[taker].left
        elif is_needy(board, taker) and _has_idle_cell(board, givers, taker):
            end, met = _explore(board, taker, takers, mark)
            if end < 0:
                _argue_queue(board, met, givers, takers)
            if end >= 0 or not _empty_the_rest(board, met, givers):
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
def _shut(board: Lists, cell: int, family: int, step: int) -> bool:
    """Close a cell (`step` -1), or open it again (`step` 1). Returns whether that ends an edge.

    A cell that is closed for several reasons counts below 0.
    """
    was_open = is_open(board, cell)
    board.is_open[cell] += 2 * step
    if was_open == is_open(board, cell):
        return False
    node, number = board.nodes[home(board, cell, family)], board.edge_of[cell]
    if node.last < node.first:
        return False
    board.edges[number].cells += step
    return not board.edges[number].cells


@routine
def _suppose(board: Lists, star: int, regions: int, step: int) -> bool:
    """Close the cells that a star would clear (`step` -1), or open them again (`step` 1).

    Those are its neighbours, and the lines that it fills. Returns whether a region loses a line.
    """
    is_lost = _shut(board, star, regions, step)
    for near in board.cell[star].neighbours[: board.degree]:
        is_lost |= _shut(board, near, regions, step)
    for family in range(board.families):
        unit = home(board, star, family)
        if family < LINES and board.units[unit].need == (step < 0):
            for cell in cells_in(board, unit):
                is_lost |= _shut(board, cell, regions, step)
        board.units[unit].need += step
    return is_lost


@routine
def sweep_fins(board: Lists) -> None:
    """Find the cells where a star would leave no way to share out the other stars among lines.

    If it takes no line from any region, it is plain counting that would find that.
    """
    for regions in range(LINES, board.families):
        for lines in range(LINES if any_stale(board, regions) else 0):
            _link(board, regions, lines)
            for cell in range(board.height * board.width):
                if is_unclaimed(board, cell) and not board.is_halted:
                    is_lost = _suppose(board, cell, regions, -1)
                    is_possible = not is_lost or _share_out(board, regions, lines)
                    _suppose(board, cell, regions, 1)
                    board.work += 4 + is_lost * board.unit_count
                    if not is_possible:
                        find_empty(board, cell)
