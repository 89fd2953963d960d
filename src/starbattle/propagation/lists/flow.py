"""Sharing the stars of one family's units out among those of another, as a flow."""

import numpy as np

from starbattle.compiled.jit import inlined, routine
from starbattle.propagation.board import INSIDE, OUTSIDE
from starbattle.propagation.lists.board import argue, cells_in, cite, home, is_needy
from starbattle.propagation.lists.state import LINES, Graph, Lists

_BLOCK = 64
"""So many cells are compared at once."""


@inlined
def graph_of(board: Lists, givers: int, takers: int) -> Graph:
    """The graph of two families, brought up to date."""
    graph: Graph = board.graphs[min(takers, LINES) if givers == LINES else LINES]
    _update(board, graph, givers, takers)
    return graph


@routine
def _update(board: Lists, graph: Graph, givers: int, takers: int) -> None:
    if (graph.givers, graph.takers, graph.layouts) != (givers, takers, board.layouts):
        graph.givers, graph.takers, graph.layouts = givers, takers, board.layouts
        _link(board, graph)
    area = board.height * board.width
    for start in range(0, area, _BLOCK):
        differences = 0
        for cell in range(start, start + _BLOCK):
            differences |= board.is_open[np.uint32(cell)] ^ graph.is_open[np.uint32(cell)]
        for cell in range(start, min(start + _BLOCK, area) if differences else 0):
            graph.edges[graph.edge_of[cell]].cells += board.is_open[cell] - graph.is_open[cell]
            graph.is_open[cell] = board.is_open[cell]
    board.work += area // 16


@routine
def _link(board: Lists, graph: Graph) -> None:
    """Make an edge from each giver to each taker with which it shares a cell."""
    edges = 0
    for taker in range(board.first[graph.takers], board.first[graph.takers + 1]):
        graph.last[taker] = -1
    for giver in range(board.first[graph.givers], board.first[graph.givers + 1]):
        graph.first[giver] = edges
        for cell in cells_in(board, giver):
            taker = home(board, cell, graph.takers)
            if graph.last[taker] < graph.first[giver]:
                edge = graph.edges[edges]
                edge.giver, edge.taker, edge.stars, edge.cells = giver, taker, 0, 0
                edge.earlier, graph.last[taker] = graph.last[taker], edges
                edges += 1
            graph.edge_of[cell], graph.is_open[cell] = graph.last[taker], board.is_open[cell]
            graph.edges[graph.last[taker]].cells += board.is_open[cell]
        graph.last[giver] = edges - 1
    board.work += board.height * board.width // 4


@routine
def is_giver(board: Lists, graph: Graph, unit: int) -> bool:
    return bool(board.first[graph.givers] <= unit < board.first[graph.givers + 1])


@routine
def _meet(board: Lists, unit: int, via: int, met: int) -> int:
    """Queue a unit unless it has been met in this turn. Returns how many have been."""
    node = board.nodes[unit]
    if node.seen == board.turn:
        return met
    node.seen, node.via, board.queue[met] = board.turn, via, unit
    return met + 1


@routine
def explore(board: Lists, graph: Graph, start: int, mark: int) -> tuple[int, int]:
    """Go from givers to the takers that they reach, and from takers to those that give to them.

    Returns the first taker that has room to spare or bears the `mark`, or -1; and how many units
    are in the queue.
    """
    board.turn += 1
    met, done = _meet(board, start, -1, 0), 0
    while done < met:
        board.work += 1
        unit, done = board.queue[done], done + 1
        if is_giver(board, graph, unit):
            for edge in range(graph.first[unit], graph.last[unit] + 1):
                if graph.edges[edge].cells:
                    met = _meet(board, graph.edges[edge].taker, edge, met)
        elif board.nodes[unit].spare or board.nodes[unit].marked == mark:
            return int(unit), met
        else:
            edge = graph.last[unit]
            while edge >= 0:
                if graph.edges[edge].stars:
                    met = _meet(board, graph.edges[edge].giver, edge, met)
                edge = graph.edges[edge].earlier
    return -1, met


@routine
def argue_queue(board: Lists, graph: Graph, met: int) -> None:
    """Give the reason that the givers in the queue lie within the takers there."""
    argue(
        board,
        0,
        INSIDE if graph.givers > graph.takers else OUTSIDE,
        max(graph.givers, graph.takers),
    )
    for unit in board.queue[:met]:
        cite(board, unit, is_giver(board, graph, unit))
        board.reason.stars += board.units[unit].need if is_giver(board, graph, unit) else 0


@routine
def _pass_along(board: Lists, graph: Graph, giver: int, taker: int) -> None:
    """Move as many stars as will go along the way that `explore` has found."""
    stars = min(board.nodes[giver].spare, board.nodes[taker].spare)
    for is_moving in False, True:
        unit = taker
        while unit != giver:
            edge = graph.edges[board.nodes[unit].via]
            if is_moving:
                edge.stars += stars if unit == edge.taker else -stars
            elif unit != edge.taker:
                stars = min(stars, edge.stars)
            unit = edge.giver if unit == edge.taker else edge.taker
    board.nodes[giver].spare -= stars
    board.nodes[taker].spare -= stars


@routine
def share_out(board: Lists, graph: Graph) -> bool:
    """Share the givers' stars out among the takers, keeping what it can of the last way to do so.

    Returns False, and gives the reason, if that is impossible.
    """
    nodes, givers = board.nodes, range(board.first[graph.givers], board.first[graph.givers + 1])
    for taker in range(board.first[graph.takers], board.first[graph.takers + 1]):
        nodes[taker].spare = max(board.units[taker].need, 0)
    for giver in givers:
        left = board.units[giver].need if is_needy(board, giver) else 0
        for edge in graph.edges[graph.first[giver] : graph.last[giver] + 1]:
            if edge.stars:
                edge.stars = min(edge.stars, left, nodes[edge.taker].spare) if edge.cells else 0
                nodes[edge.taker].spare -= edge.stars
                left -= edge.stars
        nodes[giver].spare = left
    for giver in givers:
        while nodes[giver].spare:
            taker, met = explore(board, graph, giver, -1)
            if taker < 0:
                argue_queue(board, graph, met)
                return False
            _pass_along(board, graph, giver, taker)
    return True
