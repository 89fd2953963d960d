"""Counting whole regions against whole lines.

If some regions lie within some lines and need all the stars that those lines take, the rest of
the lines is empty (`INSIDE`). If some lines lie within some regions and need all their stars, the
rest of the regions is empty (`OUTSIDE`). Only open cells count. Call `survey` first.
"""

from starbattle.kernels.bits import Mask, count, each, lowest
from starbattle.kernels.board import Board, Reason, contradict, find_in_region
from starbattle.kernels.codes import CONFINED, INSIDE, MATCHING, OUTSIDE, REGION
from starbattle.kernels.jit import routine


@routine
def _total_need(board: Board, kind: int, units: Mask) -> int:
    total = 0
    for unit in each(units):
        total += board.need[kind, unit]
    return total


@routine
def _compare(board: Board, rule: int, axis: int, lines: Mask, regions: Mask, form: int) -> None:
    """Draw the conclusion, if any, from regions within lines or from lines within regions."""
    of_lines, of_regions = _total_need(board, axis, lines), _total_need(board, REGION, regions)
    inner, outer = (of_regions, of_lines) if form == INSIDE else (of_lines, of_regions)
    reason = Reason(rule, axis, lines, regions, inner, form)
    if inner > outer:
        contradict(board, reason)
    elif inner == outer:
        emptied_regions, emptied_lines = (~regions, lines) if form == INSIDE else (regions, ~lines)
        for region in range(board.size):
            if emptied_regions & 1 << region and board.reach[axis, region] & emptied_lines:
                find_in_region(board, region, axis, emptied_lines, reason)


@routine
def confined(board: Board, axis: int) -> None:
    """The count for one region and one line."""
    reached = shared = 0
    for region in range(board.size):
        shared |= reached & board.reach[axis, region]
        reached |= board.reach[axis, region]
    for region in range(board.size):
        lines = board.reach[axis, region]
        if count(lines) == 1:
            _compare(board, CONFINED, axis, lines, 1 << region, INSIDE)
        for line in each(lines & ~shared):
            _compare(board, CONFINED, axis, 1 << line, 1 << region, OUTSIDE)
    board.work += board.size


@routine
def _give(board: Board, region: int, line: int, stars: int) -> None:
    matching = board.matching
    if matching.givers[line] & 1 << region:
        stars += matching.given[line, region]
    matching.given[line, region] = stars
    matching.givers[line] = matching.givers[line] & ~(1 << region) | (stars > 0) << region


@routine
def _place(board: Board, axis: int, source: int, stars: int) -> int:
    """Share out up to `stars` of a region's stars, moving others' along if need be.

    Returns how many found a line.
    """
    matching = board.matching
    waiting = regions = 1 << source
    lines, end = 0, -1
    while waiting and end < 0:
        region = lowest(waiting)
        waiting ^= 1 << region
        fresh = board.reach[axis, region] & ~lines
        lines |= fresh
        for line in each(fresh):
            matching.giver_of[line] = region
            if matching.wanted[line] > 0:
                end = line
                break
            others = matching.givers[line] & ~regions
            regions |= others
            waiting |= others
            for other in each(others):
                matching.line_of[other] = line
    if end < 0:
        matching.stuck_lines, matching.stuck_regions = lines, regions
        return 0
    region = matching.giver_of[end]
    stars = min(stars, matching.wanted[end]) if region == source else 1
    matching.wanted[end] -= stars
    _give(board, region, end, stars)
    while region != source:
        line = matching.line_of[region]
        _give(board, region, line, -stars)
        region = matching.giver_of[line]
        _give(board, region, line, stars)
    return stars


@routine
def _tie_lines(board: Board, axis: int) -> None:
    """For each line, the fewest lines around it whose stars all come from regions within them."""
    matching = board.matching
    for line in range(board.size):
        tied = 1 << line
        for giver in each(matching.givers[line]):
            tied |= board.reach[axis, giver]
        matching.tied[line] = tied
    for via in range(board.size):
        onward = matching.tied[via]
        for line in range(board.size):
            matching.tied[line] |= onward if matching.tied[line] & 1 << via else 0


@routine
def share_out(board: Board, axis: int) -> bool:
    """Share the regions' stars out among the lines that they reach, in any one way.

    If there is none, `matching.stuck_regions` need more than `matching.stuck_lines` take.
    """
    matching = board.matching
    board.work += 4 * board.size
    for line in range(board.size):
        matching.givers[line], matching.wanted[line] = 0, board.need[axis, line]
    for region in range(board.size):
        stars = board.need[REGION, region]
        while stars > 0:
            placed = _place(board, axis, region, stars)
            if not placed:
                return False
            stars -= placed
    return True


@routine
def shortage(board: Board, rule: int, axis: int) -> Reason:
    """Why `share_out` failed."""
    regions = board.matching.stuck_regions
    need = _total_need(board, REGION, regions)
    return Reason(rule, axis, board.matching.stuck_lines, regions, need, INSIDE)


@routine
def matched(board: Board, axis: int) -> None:
    """The count for every set of regions and every set of lines, adjacent or not.

    By Hall's theorem, once the stars are shared out in one way, a region can give a line a star
    in some other way unless one of the two counts forbids it.
    """
    matching = board.matching
    if not share_out(board, axis):
        contradict(board, shortage(board, MATCHING, axis))
        return
    _tie_lines(board, axis)
    for region in range(board.size):
        home = 0
        for line in each(board.reach[axis, region]):
            home |= (matching.givers[line] >> region & 1) << line
        for line in each(board.reach[axis, region]):
            if home and not matching.tied[line] & home:
                _argue(board, axis, matching.tied[line], home)


@routine
def _argue(board: Board, axis: int, tied: Mask, home: Mask) -> None:
    """The region that serves the lines `home` has no star in `tied`: use the shorter argument."""
    matching = board.matching
    feeding = within = covering = 0
    for line in range(board.size):
        if matching.tied[line] & home:
            feeding |= 1 << line
            covering |= matching.givers[line]
        if tied & 1 << line:
            within |= matching.givers[line]
    if count(tied) <= count(feeding):
        _compare(board, MATCHING, axis, tied, within, INSIDE)
    else:
        _compare(board, MATCHING, axis, feeding, covering, OUTSIDE)
