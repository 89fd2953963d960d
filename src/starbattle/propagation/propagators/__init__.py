"""The table of propagators. A propagator's place here is its number."""

from starbattle.propagation.board import MOST_PROPAGATORS
from starbattle.propagation.propagators import (
    confinement,
    counting,
    crowding,
    finned_count,
    full_unit,
    remainder,
    room_in_a_line,
    room_in_a_region,
    squeeze,
)

PROPAGATORS = (  # They run in this order, the quickest first.
    full_unit.PROPAGATOR,
    room_in_a_line.PROPAGATOR,
    squeeze.PROPAGATOR,
    room_in_a_region.PROPAGATOR,
    confinement.PROPAGATOR,
    counting.PROPAGATOR,
    crowding.PROPAGATOR,
    remainder.PROPAGATOR,
    finned_count.PROPAGATOR,
)

assert len(PROPAGATORS) <= MOST_PROPAGATORS, "make room on the board for more"
BY_NAME = {each.name: each for each in PROPAGATORS}
CONTRADICTING = sum(each.can_contradict << at for at, each in enumerate(PROPAGATORS))
"""The set of propagators that can find a contradiction."""


def propagator_set(*names: str) -> int:
    """These propagators as one mask, which is how kernels take them."""
    return sum(1 << PROPAGATORS.index(BY_NAME[name]) for name in names)


QUICK = propagator_set(
    "full unit", "room in a line", "room in a region", "confinement", "squeeze", "counting"
)
"""The propagators that are quick enough to run after every move or branch."""
