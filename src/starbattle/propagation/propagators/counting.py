"""The count for every set of regions and every set of lines, adjacent or not.

By Hall's theorem, once the stars are shared out in one way, a region can give a line a star
in some other way unless one of the two counts forbids it.
"""

from starbattle.compiled.bits import Mask, count, each
from starbattle.compiled.jit import routine
from starbattle.propagation.board import INSIDE, OUTSIDE, Board, Stale, contradict, survey
from starbattle.propagation.counts import (
    argue_count,
    compare,
    count_needs_recheck,
    share_out,
    shortage,
)
from starbattle.propagation.lists.counts import sweep_counts
from starbattle.propagation.propagator import Propagator


@routine
def _tie_lines(board: Board, axis: int) -> None:
    """Tie each line to the lines that its givers reach, and so on from those.

    A line's givers are the regions that give it stars. So each line is tied to the fewest lines
    whose stars all come from regions within them.
    """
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
def _match(board: Board, axis: int) -> None:
    matching = board.matching
    if not share_out(board, axis):
        contradict(board, shortage(board, axis))
    if board.broken or board.is_checking:
        return
    _tie_lines(board, axis)
    for region in range(board.size):
        home = 0
        for line in each(board.reach[axis, region]):
            home |= (matching.givers[line] >> region & 1) << line
        for line in each(board.reach[axis, region]):
            if home and not matching.tied[line] & home:
                _conclude(board, axis, matching.tied[line], home)


@routine
def _conclude(board: Board, axis: int, tied: Mask, home: Mask) -> None:
    """Find that the region which gives stars to the lines `home` has none in the lines `tied`.

    Either form of the count shows that, so the one with fewer lines is used.
    """
    matching = board.matching
    feeding = within = covering = 0
    for line in range(board.size):
        if matching.tied[line] & home:
            feeding |= 1 << line
            covering |= matching.givers[line]
        if tied & 1 << line:
            within |= matching.givers[line]
    if count(tied) <= count(feeding):
        compare(board, axis, tied, within, INSIDE)
    else:
        compare(board, axis, feeding, covering, OUTSIDE)


@routine
def _sweep(board: Board, stale: Stale) -> None:
    if survey(board, stale):
        for axis in range(2):
            _match(board, axis)


PROPAGATOR = Propagator(
    "counting",
    _sweep,
    sweep_counts,
    argue_count,
    "Count {regions} against {lines}.",
    count_needs_recheck,
)
