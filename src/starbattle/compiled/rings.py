"""The ring of eight cells round a cell, which shows whether its region can do without it."""

from starbattle.compiled.jit import routine

RING = (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)
"""The moves to those cells, clockwise. The even ones lead over the cell's sides."""


@routine
def is_one_arc(ring: int) -> bool:
    """Whether, of the cells whose bits are set, those at the sides are joined up in an open arc."""
    ring |= ring << len(RING)
    ends = ring & ~(ring >> 1 & ring >> 2) & 0b01010101
    return ends != 0 and not ends & ends - 1
