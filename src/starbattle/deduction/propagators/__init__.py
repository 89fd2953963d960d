"""The table of propagators. A propagator's place here is its number."""

from starbattle.deduction.board import MOST_PROPAGATORS
from starbattle.deduction.propagator import Propagator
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
"""The easiest first."""

assert len(PROPAGATORS) <= MOST_PROPAGATORS, "make room on the board for more"
_NUMBERS = {propagator.name: number for number, propagator in enumerate(PROPAGATORS)}


def propagator_set(*names: str) -> int:
    """These propagators, as kernels take them."""
    return sum(1 << _NUMBERS[name] for name in names)


def propagators_in(propagators: int) -> list[Propagator]:
    return [
        propagator for number, propagator in enumerate(PROPAGATORS) if propagators >> number & 1
    ]


def up_to_level(level: int) -> int:
    return propagator_set(
        *(propagator.name for propagator in PROPAGATORS if propagator.level <= level)
    )


QUICK = up_to_level(2)
"""The propagators that are quick enough to run after every move or branch."""
