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
def _find_lines(board: Lists, region: int, axis: int, are_open: bool) -> int:
    """Note the lines of a region's cells, or of its open ones. Returns the side of its table."""
    table = board.nodes[region].tables[axis]
    table.first, table.stop = board.first[axis + 1], 0
    for cell in cells_in(board, region):
        if is_open(board, cell) or not are_open:
            line = home(board, cell, axis)
            table.first, table.stop = min(table.first, line), max(table.stop, line + 1)
    table.stop = max(table.first, table.stop)
    return int(table.stop - table.first + 1)


@routine
def _allot(board: Lists) -> None:
    """Give each region its tables, as far as there is space."""
    used, board.allotted = 0, board.layouts
    for region in range(board.first[LINES], board.first[board.families]):
        board.nodes[region].left = -1
        for axis in range(LINES):
            entries = _find_lines(board, region, axis, False) ** 2
            fits = used + entries <= len(board.capacities)
            board.nodes[region].tables[axis].start = used if fits else -1
            used += entries if fits else 0


@routine
def _note_change(board: Lists, family: int, region: int) -> bool:
    """Say whether a region has changed since it was last asked."""
    node, unit = board.nodes[region], board.units[region]
    is_changed = node.left != unit.left or node.need != unit.need
    board.turn += 1
    for cell in cells_in(board, region):
        if is_open(board, cell):
            is_changed |= board.measured[board.cell[cell].start + family] != node.measured
            board.measured[board.cell[cell].start + family] = board.turn
    node.measured, node.left, node.need = board.turn, unit.left, unit.need
    return bool(is_changed)


@routine
def _tabulate(board: Lists, region: int, axis: int) -> None:
    """Work out a region's capacities for the bands of its own lines.

    Most bands cut a region just as many others do.
    """
    span, table = _find_lines(board, region, axis, True), board.nodes[region].tables[axis]
    for first in range(0 if table.start < 0 or board.is_halted else span):
        for stop in range(first, span):
            _mark(board, Band(table.first + first, stop - first, 0, board.unit_count))
            parts = board.capacities[table.start + first * span + stop]
            parts[INSIDE] = _capacity(board, region, True)
            parts[OUTSIDE] = _capacity(board, region, False)


@routine
def _capacities(board: Lists, region: int, band: Band) -> tuple[int, int]:
    """A region's capacity inside a band, and outside it."""
    table = board.nodes[region].tables[int(band.first >= board.first[1])]
    if band.first >= board.first[LINES] or table.start < 0:
        _mark(board, band)
        return _capacity(board, region, True), _capacity(board, region, False)
    span, is_wrapped = table.stop - table.first + 1, band.first + band.width > band.stop
    first = min(max(band.first - table.first, 0), span - 1)
    stop = min(max(_unit(band, band.width - 1) + 1 - table.first, 0), span - 1)
    parts = board.capacities[table.start + min(first, stop) * span + max(first, stop)]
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
    present = fewest = most = widest = 0
    for region in range(board.first[family], board.first[family + 1]):
        if not board.units[region].left:
            continue
        node, (inside, outside) = board.nodes[region], _capacities(board, region, band)
        if inside == _ABSENT:
            continue
        node.fewest, node.most = 0, UNCOUNTED
        if is_counted(board, region):
            node.fewest, node.most = board.units[region].need - max(0, outside), inside
        board.queue[present], present = region, present + 1
        fewest += node.fewest
        most += node.most
        widest = max(widest, node.most - node.fewest)
    board.work += (board.first[family + 1] - board.first[family]) // 4
    if not fewest <= need <= most:
        _argue_band(board, need, INSIDE if most < need else OUTSIDE, family, band)
        contradict(board)
        return
    if widest <= min(most - need, need - fewest):  # No region's choice can upset the count.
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
    if board.allotted != board.layouts:
        _allot(board)
    for family in range(LINES, board.families):
        if any_stale(board, family):
            for region in range(board.first[family], board.first[family + 1]):
                for axis in range(LINES if _note_change(board, family, region) else 0):
                    _tabulate(board, region, axis)
            for axis in range(LINES):
                start, stop = board.first[axis], board.first[axis + 1]
                _count_bands(board, family, start, stop, stop - start - 1, board.joins[axis] > 0)
            _count_bands(board, family, board.first[LINES], board.first[family], 1, False)
            _count_bands(board, family, board.first[family + 1], board.unit_count, 1, False)
