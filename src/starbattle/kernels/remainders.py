"""Counting with remainders: bands against parts of regions, and regions that crowd each other."""

from starbattle.kernels.bits import Mask, between, each, highest, lowest, widened
from starbattle.kernels.board import Board, Reason, contradict, find_in_region
from starbattle.kernels.codes import CROWDING, INSIDE, OUTSIDE, REGION, REMAINDER, ROW
from starbattle.kernels.jit import kernel, routine
from starbattle.kernels.room import gather, room, squeeze


@routine
def capacity(board: Board, region: int, axis: int, lines: Mask) -> int:
    """The most stars that a region can still put in these lines."""
    need = board.need[REGION, region]
    gather(board, 1 << region, axis, lines)
    return min(need, room(board.group, need))


@routine
def _measure(board: Board, axis: int, region: int) -> None:
    """Fill `board.capacity` for every band that cuts this region."""
    lines = board.reach[axis, region]
    for first in range(lowest(lines), highest(lines) + 1):
        for last in range(first, highest(lines) + 1):
            band = between(first, last)
            board.capacity[region, first, last, INSIDE] = capacity(board, region, axis, band)
            board.capacity[region, first, last, OUTSIDE] = capacity(board, region, axis, ~band)


@routine
def _share(board: Board, axis: int, region: int, first: int, last: int) -> tuple[int, int]:
    """The fewest and the most stars that a region can put in a band that it reaches."""
    lines = board.reach[axis, region]
    parts = board.capacity[region, max(first, lowest(lines)), min(last, highest(lines))]
    return board.need[REGION, region] - parts[OUTSIDE], int(parts[INSIDE])


@routine
def _count_band(board: Board, axis: int, first: int, last: int, need: int) -> None:
    """What the other regions cannot put in a band, one must; what they must put in, it cannot."""
    band = between(first, last)
    fewest = most = present = 0
    for region in range(board.size):
        if board.reach[axis, region] & band:
            low, high = _share(board, axis, region, first, last)
            fewest += low
            most += high
            present |= 1 << region
    board.work += board.size // 4
    if not fewest <= need <= most:
        contradict(
            board, Reason(REMAINDER, axis, band, 0, need, INSIDE if most < need else OUTSIDE)
        )
        return
    for region in each(present):
        low, high = _share(board, axis, region, first, last)
        own = board.need[REGION, region]
        for form in (INSIDE, OUTSIDE):
            # The count says something only if it asks more of a part than the region's shape does.
            if form == INSIDE:
                part, stars, known = band, need - (most - high), low
            else:
                part, stars, known = ~band, own - (need - (fewest - low)), own - high
            if stars > known:
                reason = Reason(REMAINDER, axis, band, 1 << region, stars, form)
                if stars == own:
                    find_in_region(board, region, axis, ~part, reason)
                gather(board, 1 << region, axis, part)
                squeeze(board, stars, reason)


@routine
def remainders(board: Board, axis: int) -> None:
    """Count every band of adjacent lines, narrowest first. Call `survey` first."""
    for region in range(board.size):
        _measure(board, axis, region)
    for width in range(1, board.size):
        need = 0
        for last in range(board.size):
            first = last - width + 1
            need += board.need[axis, last] - (board.need[axis, first - 1] if first > 0 else 0)
            # A band that ends in a finished line says no more than the band without that line.
            if first >= 0 and board.open[axis, first] and board.open[axis, last]:
                _count_band(board, axis, first, last, need)


@routine
def _touch(board: Board, one: int, other: int) -> bool:
    """Does an open cell of one region touch an open cell of the other?"""
    for row in each(board.reach[ROW, one] & widened(board.reach[ROW, other])):
        near = 0
        for line in range(row - 1, row + 2):
            near |= board.open[ROW, line] & board.region_rows[other, line]
        if board.open[ROW, row] & board.region_rows[one, row] & widened(near):
            return True
    return False


@routine
def crowded_pairs(board: Board, changed: Mask) -> None:
    """Two regions that touch must keep room for the stars of both. Call `survey` first."""
    for one in range(board.size):
        for other in range(one):
            pair = 1 << one | 1 << other
            need = board.need[REGION, one] + board.need[REGION, other]
            if pair & changed and need > 0 and _touch(board, one, other):
                gather(board, pair, ROW, -1)
                squeeze(board, need, Reason(CROWDING, ROW, 0, pair, need, 0))


@kernel
def most_stars(board: Board, region: int, axis: int, lines: Mask) -> int:
    """`capacity`, for Python."""
    return capacity(board, region, axis, lines)
