"""The search for a short chain from a supposed star to a contradiction.

A link is all that one argument finds: either its stars, or its empty cells. A link that places
stars also clears the units that they fill, and so does the assumption.

A link that holds stays true as more cells are decided. So one list has every link found on the way
down, and each node tries only the links after its own: no set of links is met in two orders.
"""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

import numpy as np

from starbattle.compiled.bits import count
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.propagation.board import CHUNK, MOST_PROPAGATORS, TOUCH
from starbattle.propagation.boards import (
    AnyBoard,
    cell_of,
    commit,
    decide,
    forget,
    is_open,
    reason_of,
    rewind,
)
from starbattle.propagation.engine import RUNNING, sweep
from starbattle.propagation.position import Position
from starbattle.propagation.propagator import Finding, Propagator
from starbattle.propagation.propagators import CONTRADICTING, PROPAGATORS, full_unit
from starbattle.vocabulary import Cell

_FULL_UNIT = PROPAGATORS.index(full_unit.PROPAGATOR)
_DEEPEST, _MOST_LISTED, _MOST_CELLS = 8, 256, 4096
_NONE = -1
_UNUSED = 2**20
"""The price of a propagator that may not be used."""


class Link(Struct):
    propagator: int
    price: int
    is_star: int
    start: int
    stop: int
    """Where its cells are, in `Search.cells`."""


class Node(Struct):
    facts: int
    price: int
    """The price of the links that lead here."""
    link: int
    """The link that is being tried from here."""
    listed: int
    """How many links are listed, with those that were found here."""


class Search(Struct):
    prices: Annotated[Array, int, MOST_PROPAGATORS]
    """The price of a link by each propagator. Each unit past the second adds 1."""
    cheapest: int
    most_links: int
    listed: int
    end: int
    """The propagator that found the contradiction."""
    depth: int
    nodes: Annotated[Array, Node, _DEEPEST]
    links: Annotated[Array, Link, _MOST_LISTED]
    cells: Annotated[Array, int, _MOST_CELLS]


@routine
def _is_within(search: Search, link: Link, other: Link) -> bool:
    for cell in search.cells[link.start : link.stop]:
        is_shared = False
        for own in search.cells[other.start : other.stop]:
            is_shared |= own == cell
        if not is_shared:
            return False
    return link.is_star == other.is_star and link.price >= other.price


@routine
def _list(board: AnyBoard, search: Search, propagator: int, first: int, is_star: int) -> None:
    """List the facts that share the reason of the fact `first`, unless some link has them all."""
    if search.listed == _MOST_LISTED:
        return
    link, reason = search.links[search.listed], reason_of(board, first)
    link.start = link.stop = search.links[search.listed - 1].stop if search.listed else 0
    link.propagator, link.is_star = propagator, is_star
    link.price = search.prices[propagator] + max(0, count(reason[0]) + count(reason[1]) - 2)
    for fact in range(board.committed, board.found):
        is_alike = board.facts[fact].is_star == is_star and board.facts[fact].propagator != TOUCH
        if is_alike and reason_of(board, fact) == reason and link.stop < _MOST_CELLS:
            if fact < first:  # That fact has listed the link.
                return
            search.cells[link.stop] = cell_of(board, fact)
            link.stop += 1
    for other in range(search.listed):
        if _is_within(search, link, search.links[other]):
            return
    search.listed += 1


@routine
def _clear_full_units(board: AnyBoard) -> None:
    sweep(board, _FULL_UNIT)
    if not board.broken:
        commit(board)


@routine
def _explore(board: AnyBoard, search: Search, left: int) -> bool:
    """Look for a contradiction that costs no more than is `left`, and list the new links."""
    search.end = _FULL_UNIT
    if board.broken:
        return bool(search.prices[_FULL_UNIT] <= left)
    may_go_on = search.depth + 1 < search.most_links
    for propagator in RUNNING:
        price = search.prices[propagator]
        is_link = may_go_on and price + search.cheapest <= left
        if is_link or (price <= left and CONTRADICTING >> propagator & 1):
            sweep(board, propagator)
            if board.broken:
                search.end = propagator
                return True
            for fact in range(board.committed, board.found if is_link else 0):
                if board.facts[fact].propagator != TOUCH:
                    _list(board, search, propagator, fact, int(board.facts[fact].is_star))
            forget(board)
    return False


@routine
def _make(board: AnyBoard, search: Search, link: Link) -> None:
    for cell in search.cells[link.start : link.stop]:
        if is_open(board, cell):
            decide(board, cell, link.is_star > 0)


@routine
def _may_end(board: AnyBoard, search: Search, node: Node, left: int) -> bool:
    """Whether a contradiction comes in time if all the links of each round are taken at once."""
    for link in search.links[node.link + 1 : search.listed]:
        _make(board, search, link)
    for done in range(search.depth + 2, search.most_links + 1):
        _clear_full_units(board)
        for propagator in RUNNING:
            is_useful = done < search.most_links or CONTRADICTING >> propagator & 1
            if is_useful and search.prices[propagator] <= left and not board.broken:
                sweep(board, propagator)
        if board.broken or board.found == board.committed:
            break
        commit(board)
    return bool(board.broken)


@routine
def _next_link(board: AnyBoard, search: Search, node: Node, most: int) -> bool:
    """Go back to a node, and make the marks of its next link. False if it has no more."""
    rewind(board, node.facts, 0)
    search.listed = node.listed
    while board.committed == node.facts and node.link + 1 < node.listed:
        node.link += 1
        link = search.links[node.link]
        if node.price + link.price + search.cheapest <= most:
            _make(board, search, link)
    if board.committed > node.facts and search.links[node.link].is_star:
        _clear_full_units(board)
    return bool(board.committed > node.facts)


@kernel
def _find_chain(board: AnyBoard, search: Search, star: int, most: int) -> int:
    """Find a chain that costs at most `most`, and return its price. It is left in `search`."""
    start, stop, node = board.committed, board.work + CHUNK, search.nodes[0]
    rewind(board, start, 0)
    decide(board, star, True)
    _clear_full_units(board)
    search.depth = search.listed = node.price = 0
    node.link, price = -1, _NONE
    while search.depth >= 0 and board.work < stop:
        node = search.nodes[search.depth]
        node.facts = board.committed
        if _explore(board, search, most - node.price):
            price = node.price + search.prices[search.end]
            break
        is_last = search.depth + 1 == search.most_links or board.broken
        if not is_last and search.listed > node.link + 2:
            is_last = not _may_end(board, search, node, most - node.price - search.cheapest)
        node.listed = 0 if is_last else search.listed
        while search.depth >= 0 and not _next_link(board, search, search.nodes[search.depth], most):
            search.depth -= 1
        if search.depth >= 0:
            node, below = search.nodes[search.depth], search.nodes[search.depth + 1]
            below.link, below.price = node.link, node.price + search.links[node.link].price
            search.depth += 1
    rewind(board, start, 0)
    return price


class Outline(NamedTuple):
    """A chain as the search finds it: what each link marks, but not yet why."""

    price: int
    star: Cell
    links: list[Finding]
    end: Propagator


class ChainFinder:
    """Finds chains in a position about which the propagators have no more to say."""

    def __init__(self, position: Position, prices: Mapping[Propagator, int], links: int) -> None:
        assert links < _DEEPEST
        self._position, self._search = position, Search()
        self._search.prices[: len(PROPAGATORS)] = [prices.get(it, _UNUSED) for it in PROPAGATORS]
        self._search.cheapest, self._search.most_links = min(prices.values()), links

    def cheapest(self, star: Cell, most: int) -> Outline | None:
        """The cheapest chain that refutes a star in this cell, if one costs at most `most`."""
        found, number = None, star[0] * self._position.geometry.width + star[1]
        while (price := self._position.run(_find_chain, self._search, number, most)) != _NONE:
            found, most = self._outline(price, star), price - 1
        return found

    def _outline(self, price: int, star: Cell) -> Outline:
        search, links = self._search, []
        for link in search.links[search.nodes["link"][: search.depth]]:
            numbers = np.sort(search.cells[link["start"] : link["stop"]]).tolist()
            cells = tuple(divmod(number, self._position.geometry.width) for number in numbers)
            stars, empty = (cells, ()) if link["is_star"] else ((), cells)
            links.append(
                Finding(PROPAGATORS[link["propagator"]], (), (), 0, True, None, stars, empty)
            )
        return Outline(price, star, links, PROPAGATORS[search.end])
