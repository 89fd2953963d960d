"""Counting with remainders: a band against the parts of one board's regions in and outside it.

A band is some adjacent lines; or a diagonal, an area, or a region of another board.
"""

from typing import NamedTuple

from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.propagation.board import INSIDE, OUTSIDE
from starbattle.propagation.lists.board import (
    any_stale,
    argue,
    cells_in,
    cite,
    contradict,
    find_empty,
    home,
    is_counted,
    is_open,
)
from starbattle.propagation.lists.packing import clear, include
from starbattle.propagation.lists.room import keep_room, room
from starbattle.propagation.lists.state import LINES, UNCOUNTED, Lists

_ABSENT = -1


class Band(NamedTuple):
    """`width` units from `first` on. They go round from `stop` to `start`, over a joined edge."""

    first: int
    width: int
    start: int
    stop: int


@routine
def _unit(band: Band, place: int) -> int:
    unit = band.first + place
    return unit if unit < band.stop else unit - band.stop + band.start


@routine
def _mark(board: Lists, band: Band) -> None:
    board.turn += 1
    for place in range(band.width):
        board.nodes[_unit(band, place)].marked = board.turn


@routine
def _is_inside(board: Lists, cell: int) -> bool:
    """Whether a cell is in one of the units that were last marked."""
    is_inside = False
    for slot in range(board.cell[cell].start, board.cell[cell].stop):
        is_inside |= board.nodes[board.homes[slot]].marked == board.turn
    return is_inside


@routine
def _gather(board: Lists, region: int, is_inside: bool) -> None:
    """Make the patch a region's open cells inside the marked units, or outside them."""
    clear(board)
    for cell in cells_in(board, region):
        if is_open(board, cell) and _is_inside(board, cell) == is_inside:
            include(board, cell)


@routine
def _capacity(board: Lists, region: int, is_inside: bool) -> int:
    """The most stars that a region can put there; `_ABSENT` if it has no open cell there."""
    _gather(board, region, is_inside)
    if not board.patch.size:
        return _ABSENT
    return room(board, board.units[region].need) if is_counted(board, region) else 0


@kernel
def most_stars(board: Lists, region: int, band: Array, is_inside: bool) -> int:
    """The most stars that a region can still put in the units of a band, or outside them."""
    board.turn += 1
    for unit in band:
        board.nodes[unit].marked = board.turn
    return max(0, _capacity(board, region, is_inside))


@routine
def _tabulate(board: Lists, family: int, axis: int) -> None:
    """Work out each region's capacities for the bands of its own lines, as far as there is space.

    Most bands cut a region just as many others do.
    """
    used = 0
    for region in range(board.first[family], board.first[family + 1]):
        node = board.nodes[region]
        node.first, node.stop = board.first[axis + 1], 0
        for cell in cells_in(board, region):
            if is_open(board, cell):
                line = home(board, cell, axis)
                node.first, node.stop = min(node.first, line), max(node.stop, line + 1)
        node.stop = max(node.first, node.stop)
        span = node.stop - node.first + 1
        node.table = used if used + span * span <= len(board.capacities) else -1
        for first in range(0 if node.table < 0 or board.is_halted else span):
            for stop in range(first, span):
                _mark(board, Band(node.first + first, stop - first, 0, board.unit_count))
                parts = board.capacities[used + first * span + stop]
                parts[INSIDE] = _capacity(board, region, True)
                parts[OUTSIDE] = _capacity(board, region, False)
        used += 0 if node.table < 0 else span * span


@routine
def _capacities(board: Lists, region: int, band: Band) -> tuple[int, int]:
    """A region's capacity inside a band, and outside it."""
    node = board.nodes[region]
    if band.first >= board.first[LINES] or node.table < 0:
        _mark(board, band)
        return _capacity(board, region, True), _capacity(board, region, False)
    span, is_wrapped = node.stop - node.first + 1, band.first + band.width > band.stop
    first = min(max(band.first - node.first, 0), span - 1)
    stop = min(max(_unit(band, band.width - 1) + 1 - node.first, 0), span - 1)
    parts = board.capacities[node.table + min(first, stop) * span + max(first, stop)]
    inside, outside = int(parts[INSIDE]), int(parts[OUTSIDE])
    return (outside, inside) if is_wrapped else (inside, outside)


@routine
def _argue_band(board: Lists, stars: int, form: int, family: int, band: Band) -> None:
    argue(board, stars, form, family)
    for place in range(band.width):
        cite(board, _unit(band, place), form == OUTSIDE)


@routine
def _count_band(board: Lists, family: int, band: Band, need: int) -> None:
    """A region must supply the stars that the others cannot put in the band. It must also leave
    room for the stars that the others have to put there."""
    present = fewest = most = 0
    for region in range(board.first[family], board.first[family + 1]):
        node, (inside, outside) = board.nodes[region], _capacities(board, region, band)
        if inside == _ABSENT:
            continue
        node.fewest, node.most = 0, UNCOUNTED
        if is_counted(board, region):
            node.fewest, node.most = board.units[region].need - max(0, outside), inside
        board.queue[present], present = region, present + 1
        fewest += node.fewest
        most += node.most
    board.work += (board.first[family + 1] - board.first[family]) // 4
    if not fewest <= need <= most:
        _argue_band(board, need, INSIDE if most < need else OUTSIDE, family, band)
        contradict(board)
        return
    for region in board.queue[:present]:
        node, own = board.nodes[region], board.units[region].need
        for form in range(2 if is_counted(board, region) else 0):
            stars, known = need - (most - node.most), node.fewest
            if form == OUTSIDE:
                stars, known = own - (need - (fewest - node.fewest)), own - node.most
            if stars > known:
                _argue_band(board, stars, form, family, band)
                cite(board, region, form == INSIDE)
                _mark(board, band)
                for cell in cells_in(board, region):
                    if stars == own and _is_inside(board, cell) != (form == INSIDE):
                        find_empty(board, cell)
                _gather(board, region, form == INSIDE)
                keep_room(board, stars)


@routine
def _count_bands(
    board: Lists, family: int, start: int, stop: int, widest: int, is_joined: bool
) -> None:
    """Count the bands of these units, narrowest first."""
    for width in range(1, widest + 1):
        for first in range(start, stop if is_joined else stop - width + 1):
            if board.is_halted:
                return
            band, need = Band(first, width, start, stop), 0
            for place in range(width):
                need += board.units[_unit(band, place)].need
            last = _unit(band, width - 1)
            # A band that ends in a finished line says no more than the band without that line.
            if need < UNCOUNTED // 2 and board.units[first].left and board.units[last].left:
                _count_band(board, family, band, need)


@routine
def sweep_remainders(board: Lists) -> None:
    for family in range(LINES, board.families):
        if any_stale(board, family):
            for axis in range(LINES):
                start, stop = board.first[axis], board.first[axis + 1]
                _tabulate(board, family, axis)
                _count_bands(board, family, start, stop, stop - start - 1, board.joins[axis] > 0)
            _count_bands(board, family, board.first[LINES], board.first[family], 1, False)
            _count_bands(board, family, board.first[family + 1], board.unit_count, 1, False)
