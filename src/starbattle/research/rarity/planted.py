"""A placement that is planted under a walk, and how near it is to being the only solution.

Two scores are kept up to date, move by move. The *surplus* is the number of stars too many in the
regions: at 0 the placement is a solution. The *near rivals* are the other solutions that a trade of
a few stars leads to.
"""

from typing import Annotated

import numpy as np

from starbattle.compiled.bits import count, lowest
from starbattle.compiled.chance import below
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.research.rarity.walk import CELLS, MOST_REGIONS, Walk

CODE_BITS = 48
"""Each unit has a random code of this many bits. A trade leaves every count alone if the codes of
the cells that it takes add up to those of the cells that it puts."""
MOST_TRADED, MOST_NEIGHBOURS = 6, 16
_MOVABLE = 63
"""Sets of stars are masks, so only this many stars are traded."""
_ENTRIES, _MOST_STEPS = 2**19, 2**22


class _Link(Struct):
    """One star of a trade. It stays in its row, and takes the column of a partner."""

    star: int
    partner: int
    head: int
    """The star with which this cycle of partners began."""
    taken: int
    """The stars of the trade so far."""
    evicted: int
    """Those, and the stars that their new cells are next to."""
    put: int


class Planted(Struct):
    width: int
    quota: int
    """The stars that a region takes."""
    traded: int
    """The most stars in a trade."""
    degree: int
    neighbours: Annotated[Array, np.int16, (CELLS, MOST_NEIGHBOURS)]
    cell_codes: Annotated[Array, int, CELLS]
    """For each cell, the sum of the codes of its diagonals, areas and twins' regions."""
    region_codes: Annotated[Array, int, MOST_REGIONS]

    is_star: Annotated[Array, np.int8, CELLS + 1]
    held: Annotated[Array, int, MOST_REGIONS]
    surplus: int

    trades: int
    rivals: int
    balances: Annotated[Array, int, _ENTRIES]
    """For each trade, the region codes of the cells that it puts, less those that it takes."""
    shelf: int
    lengths: Annotated[Array, int, CELLS]
    entries: Annotated[Array, np.int32, _ENTRIES]
    """The trades that each cell is in: `lengths[cell]` of them, from `cell * shelf` on."""

    star_count: int
    stars: Annotated[Array, int, CELLS]
    evicts: Annotated[Array, int, CELLS + 1]
    """The stars that are next to each cell."""
    links: Annotated[Array, _Link, MOST_TRADED]


@routine
def _are_neighbours(planted: Planted, one: int, other: int) -> bool:
    is_near = one == other
    for move in range(planted.degree):
        is_near |= planted.neighbours[one, move] == other
    return is_near


@routine
def _list_trade(planted: Planted, length: int) -> None:
    """List the trade in `links`, if it keeps every rule but the regions', and there is room."""
    fixed = 0
    for link in planted.links[:length]:
        for cell, sign in (link.put, 1), (planted.stars[link.star], -1):
            if planted.lengths[cell] == planted.shelf:
                return
            fixed += sign * planted.cell_codes[cell]
    if fixed:
        return
    for link in planted.links[:length]:
        for cell in link.put, planted.stars[link.star]:
            planted.entries[cell * planted.shelf + planted.lengths[cell]] = planted.trades
            planted.lengths[cell] += 1
    planted.trades += 1


@routine
def _list_trades_from(planted: Planted, first: int, stars: int, steps: int) -> None:
    """List the trades whose earliest star is `first`, by a search of up to `steps` steps."""
    depth, link = 0, planted.links[0]
    link.star = link.head = first
    link.taken = link.evicted = 1 << first
    link.partner = first - 1
    for _ in range(steps):
        link = planted.links[depth]
        link.partner += 1
        if link.partner == stars:
            if not depth:
                return
            depth -= 1
            continue
        if link.taken >> link.partner & 1 and link.partner != link.head:
            continue
        cell, column = planted.stars[link.star], planted.stars[link.partner] % planted.width
        link.put = cell - cell % planted.width + column
        evicted = link.evicted | 1 << link.partner | planted.evicts[link.put]
        is_barred = evicted < 0 or lowest(evicted) < first or count(evicted) > planted.traded
        if is_barred or planted.is_star[link.put]:
            continue
        for earlier in planted.links[:depth]:
            is_barred |= _are_neighbours(planted, earlier.put, link.put)
        if is_barred:
            continue
        if link.partner == link.head and evicted == link.taken:
            _list_trade(planted, depth + 1)
            continue
        depth += 1
        after = planted.links[depth]
        if link.partner == link.head:
            after.star = after.head = lowest(evicted & ~link.taken)
        else:
            after.star, after.head = link.partner, link.head
        after.taken, after.evicted = link.taken | 1 << after.star, evicted
        after.partner = first - 1


@kernel
def plant(planted: Planted, walk: Walk, is_star: Array) -> None:
    """Plant a placement, with no trades listed, and work out its surplus."""
    planted.held[: walk.regions] = planted.evicts[: walk.area] = 0
    planted.surplus = planted.trades = planted.rivals = planted.star_count = 0
    for cell in range(walk.area):
        planted.is_star[cell] = is_star[cell]
        if is_star[cell]:
            _hold(planted, walk.labels[cell], 1)
            for near in planted.neighbours[cell, : planted.degree]:
                planted.evicts[near] |= 1 << min(planted.star_count, _MOVABLE)
            planted.stars[planted.star_count] = cell
            planted.star_count += 1


@kernel
def list_trades(planted: Planted, walk: Walk, traded: int) -> int:
    """List trades of up to `traded` stars, and say how many there are.

    The list need not be complete: a unique layout has no near rival, whichever trades are on it.
    """
    planted.traded, planted.shelf = traded, _ENTRIES // walk.area
    planted.lengths[: walk.area] = planted.trades = 0
    stars = min(planted.star_count, _MOVABLE)
    for first in range(stars):
        _list_trades_from(planted, first, stars, _MOST_STEPS // stars)
    return planted.trades


@kernel
def count_rivals(planted: Planted, walk: Walk) -> None:
    """Work out the balances of the listed trades, and the rivals among them."""
    planted.balances[: planted.trades] = planted.rivals = 0
    for cell in range(walk.area):
        code, start = planted.region_codes[walk.labels[cell]], cell * planted.shelf
        for trade in planted.entries[start : start + planted.lengths[cell]]:
            planted.balances[trade] += -code if planted.is_star[cell] else code
    for balance in planted.balances[: planted.trades]:
        planted.rivals += not balance


@routine
def _hold(planted: Planted, region: int, stars: int) -> None:
    planted.surplus -= max(planted.held[region] - planted.quota, 0)
    planted.held[region] += stars
    planted.surplus += max(planted.held[region] - planted.quota, 0)


@routine
def _shift(planted: Planted, walk: Walk, star: int, cell: int) -> None:
    _hold(planted, walk.labels[planted.stars[star]], -1)
    _hold(planted, walk.labels[cell], 1)
    planted.is_star[planted.stars[star]], planted.is_star[cell] = 0, 1
    planted.stars[star] = cell


@routine
def try_swap(planted: Planted, walk: Walk) -> None:
    """Let two stars swap columns, if they are then still a solution. No trades may be listed."""
    one, other = below(walk.stream, planted.star_count), below(walk.stream, planted.star_count)
    first, second = planted.stars[one], planted.stars[other]
    across = second % planted.width - first % planted.width
    codes, third, fourth = planted.cell_codes, first + across, second - across
    is_barred = codes[first] + codes[second] != codes[third] + codes[fourth]
    if is_barred or planted.is_star[third] or planted.is_star[fourth]:
        return
    _shift(planted, walk, one, third)
    _shift(planted, walk, other, fourth)
    for cell in third, fourth:
        for near in planted.neighbours[cell, : planted.degree]:
            is_barred |= planted.is_star[near] > 0
    if is_barred or planted.surplus:
        _shift(planted, walk, one, first)
        _shift(planted, walk, other, second)


@routine
def score_surplus(planted: Planted, walk: Walk, sign: int) -> None:
    """Bring `surplus` to what it would be after the proposed move; with a `sign` of -1, back."""
    for index in range(walk.moved):
        cell = walk.cells[index]
        if planted.is_star[cell]:
            _hold(planted, walk.labels[cell], -sign)
            _hold(planted, walk.takers[index], sign)


@routine
def score_rivals(planted: Planted, walk: Walk, sign: int) -> None:
    """Do the same for `rivals`."""
    rivals = planted.rivals
    for index in range(walk.moved if planted.trades else 0):
        cell, codes = walk.cells[index], planted.region_codes
        change = codes[walk.takers[index]] - codes[walk.labels[cell]]
        change *= -sign if planted.is_star[cell] else sign
        start = cell * planted.shelf
        for trade in planted.entries[start : start + planted.lengths[cell]]:
            before = planted.balances[trade]
            planted.balances[trade] = before + change
            rivals += (before == -change) - (before == 0)
    planted.rivals = rivals
