"""The table of propagators. A propagator's place here is its number."""

from starbattle.deduction.board import MOST_PROPAGATORS
from starbattle.deduction.propagators import (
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

# The numbers say when each propagator runs, the quickest first. Released plans depend on it.
RUN_ORDER = {
    full_unit.PROPAGATOR: 1,
    room_in_a_line.PROPAGATOR: 2,
    room_in_a_region.PROPAGATOR: 4,
    confinement.PROPAGATOR: 5,
    squeeze.PROPAGATOR: 3,
    counting.PROPAGATOR: 6,
    crowding.PROPAGATOR: 7,
    remainder.PROPAGATOR: 8,
    finned_count.PROPAGATOR: 9,
}
PROPAGATORS = tuple(RUN_ORDER)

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
"""The propagators that are quick enough to run after every move or branch. Released plans run
these six, so the set may only grow."""
