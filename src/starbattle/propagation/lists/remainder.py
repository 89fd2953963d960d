"""Counting with remainders: a band against the parts of one board's regions in and outside it.

A band is some adjacent lines; or a diagonal, an area, or a region of another board.
"""

from typing import NamedTuple

from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.propagation.board import INSIDE, OUTSIDE
from starbattle.propagation.lists.board import (
    LINES,
    UNCOUNTED,
    Lists,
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
from starbattle.propagation.lists.room import clear, include, keep_room, room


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
def _gather(board: Lists, region: int, is_inside: bool) -> None:
    """Make the patch a region's open cells inside the band of this turn, or outside it."""
    clear(board)
    for cell in cells_in(board, region):
        if (board.in_band[cell] == board.turn) == is_inside:
            include(board, cell)


@routine
def _capacity(board: Lists, region: int, is_inside: bool) -> int:
    need = board.units[region].need
    _gather(board, region, is_inside)
    return int(min(need, room(board, need, need)))


@kernel
def most_stars(board: Lists, region: int, band: Array, is_inside: bool) -> int:
    """The most stars that a region can still put in the units of a band, or outside them."""
    board.turn += 1
    for unit in band:
        for cell in cells_in(board, unit):
            board.in_band[cell] = board.turn
    return _capacity(board, region, is_inside)


@routine
def _regions_in(board: Lists, family: int, band: Band) -> int:
    """Mark the band's cells, and queue the regions that have open ones. Returns their number."""
    board.turn += 1
    met = 0
    for place in range(band.width):
        for cell in cells_in(board, _unit(band, place)):
            board.in_band[cell] = board.turn
            region = home(board, cell, family)
            if is_open(board, cell) and board.nodes[region].seen != board.turn:
                board.nodes[region].seen, board.queue[met] = board.turn, region
                met += 1
    return met


@routine
def _argue_band(board: Lists, stars: int, form: int, family: int, band: Band) -> None:
    argue(board, stars, form, family)
    for place in range(band.width):
        cite(board, _unit(band, place), form == OUTSIDE)


@routine
def _count_band(board: Lists, family: int, band: Band, need: int) -> None:
    """A region must supply the stars that the others cannot put in the band. It must also leave
    room for the stars that the others have to put there."""
    regions, fewest, most = board.queue[: _regions_in(board, family, band)], 0, 0
    for region in regions:
        node = board.nodes[region]
        node.fewest, node.most = 0, UNCOUNTED
        if is_counted(board, region):
            node.fewest = board.units[region].need - _capacity(board, region, False)
            node.most = _capacity(board, region, True)
        fewest += node.fewest
        most += node.most
    if not fewest <= need <= most:
        _argue_band(board, need, INSIDE if most < need else OUTSIDE, family, band)
        contradict(board)
        return
    for region in regions:
        node, own = board.nodes[region], board.units[region].need
        for form in range(2 if is_counted(board, region) else 0):
            stars, known = need - (most - node.most), node.fewest
            if form == OUTSIDE:
                stars, known = own - (need - (fewest - node.fewest)), own - node.most
            if stars > known:
                _argue_band(board, stars, form, family, band)
                cite(board, region, form == INSIDE)
                for cell in cells_in(board, region):
                    if stars == own and (board.in_band[cell] == board.turn) != (form == INSIDE):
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
                _count_bands(board, family, start, stop, stop - start - 1, board.joins[axis] > 0)
            _count_bands(board, family, board.first[LINES], board.first[family], 1, False)
            _count_bands(board, family, board.first[family + 1], board.unit_count, 1, False)
