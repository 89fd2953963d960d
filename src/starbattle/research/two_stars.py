"""The number of placements of two stars, in very little memory.

Give each column a weight, and let P be the sum, over all ways to fill the rows with no stars
touching, of the product of the stars' weights. The placements are the terms in which every weight
is squared. Any other term has some weight to the power 0 or 1, so the second difference of P in
every weight, at -1, 0 and 1, leaves the placements alone, each 2 ** N times.
"""

import numpy as np

from starbattle.compiled.jit import kernel
from starbattle.compiled.struct import Array
from starbattle.solvers.rows import row_patterns
from starbattle.support.limits import Deadline

LARGEST_SIZE = 18
"""Up to this size, the number of ways to fill half a board fits in 63 bits."""

_AT_ONCE = 128
_LIMB = 21


def count_by_differences(size: int, deadline: Deadline) -> int:
    patterns = row_patterns(size, 2)
    masks, pairs = patterns @ (1 << np.arange(size)), patterns.nonzero()[1].reshape(-1, 2)
    fits, total = (masks | masks << 1 | masks >> 1)[:, None] & masks == 0, 0
    for used in range(1, 2**size):  # The columns whose weight is not 0.
        deadline.check()
        if used > (mirrored := int(f"{used:0{size}b}"[::-1], 2)):
            continue
        kept, columns = masks & ~used == 0, used.bit_count()
        places = np.cumsum(used >> np.arange(size) & 1) - 1
        sums = _sum_over_signs(size, columns, places[pairs[kept]], fits[np.ix_(kept, kept)])
        total += sums * (-2) ** (size - columns) * (1 if used == mirrored else 2)
    return total >> size


def _sum_over_signs(size: int, columns: int, pairs: Array, fits: Array) -> int:
    """Sum P over all ways to give these columns weights of 1 or -1.

    Negating every weight changes nothing, so only half of the ways are computed.
    """
    choices, total = 2 ** (columns - 1), 0
    work, sums = np.empty((3, len(pairs), min(choices, _AT_ONCE)), np.int64), np.zeros(5, np.int64)
    for first in range(0, choices, _AT_ONCE):
        _evaluate(size, first, np.ascontiguousarray(pairs), np.ascontiguousarray(fits), work, sums)
        total += sum(part << _LIMB * place for place, part in enumerate(sums.tolist()))
    return 2 * total


@kernel
def _evaluate(size: int, first: int, pairs: Array, fits: Array, work: Array, sums: Array) -> None:
    """Sum P, in limbs, for some choices of signs. Both halves of the board are filled alike."""
    signs, before, ways = work[0], work[1], work[2]
    patterns, choices = signs.shape
    for pattern in range(patterns):
        for at in range(choices):
            is_odd = (first + at >> pairs[pattern, 0] ^ first + at >> pairs[pattern, 1]) & 1
            ways[pattern, at] = signs[pattern, at] = -1 if is_odd else 1
    for _ in range(size // 2):
        before, ways = ways, before
        for pattern in range(patterns):
            row = ways[pattern]
            for at in range(choices):
                row[at] = 0
            for above in range(patterns):
                source = before[above]
                for at in range(choices if fits[pattern, above] else 0):
                    row[at] += source[at]
            for at in range(choices):
                row[at] *= signs[pattern, at]
    # The halves share their last row, whose sign they would otherwise count twice.
    other, limb = ways if size % 2 else before, (1 << _LIMB) - 1
    for place in range(5):
        sums[place] = 0
    for pattern in range(patterns):
        for at in range(choices):
            x, y = ways[pattern, at] * signs[pattern, at], other[pattern, at]
            for i, x_part in enumerate((x & limb, x >> _LIMB & limb, x >> 2 * _LIMB)):
                for j, y_part in enumerate((y & limb, y >> _LIMB & limb, y >> 2 * _LIMB)):
                    sums[i + j] += x_part * y_part
