"""Sets of up to 64 positions, held in one integer.

Every mask is a signed 64-bit integer, because numba turns a mix of signed and unsigned into
floats. Position 63 is the sign, so masks move right with `down`, never with `>>`.
"""

from collections.abc import Callable
from typing import Any, cast

from numba import types
from numba.extending import intrinsic

from starbattle.kernels.jit import routine

Mask = int

_EVEN = 0x5555555555555555


def _instruction(emit: Callable[..., Any]) -> Callable[[Mask], int]:
    """A function of one mask that compiles to the instructions which `emit` writes."""

    def typed(context: Any, mask: Any) -> Any:
        return types.int64(types.int64), lambda context, code, _, args: emit(code, args[0])

    return cast(Callable[[Mask], int], intrinsic(typed))


def _zeros(count: Callable[..., Any], mask: Any) -> Any:
    return count(mask, mask.type.__class__(1)(0))


def _from_lowest(code: Any, mask: Any) -> Any:
    return code.sub(code.shl(mask.type(2), code.and_(mask, mask.type(63))), mask.type(1))


count = _instruction(lambda code, mask: code.ctpop(mask))
"""How many positions the mask holds."""

lowest = _instruction(lambda code, mask: _zeros(code.cttz, mask))
"""The lowest position; 64 for an empty mask."""

highest = _instruction(lambda code, mask: code.sub(mask.type(63), _zeros(code.ctlz, mask)))
"""The highest position; -1 for an empty mask."""

down = _instruction(lambda code, mask: code.lshr(mask, mask.type(1)))
"""Every position, one lower."""

up_to = _instruction(_from_lowest)
"""Positions from 0 to the given one, inclusive."""

mirrored = _instruction(lambda code, mask: code.bitreverse(mask))
"""Position 63 - p for every position p."""


@routine
def between(first: int, last: int) -> Mask:
    """Positions from `first` to `last`, inclusive."""
    return up_to(last) & -(1 << first)


@routine
def widened(mask: Mask) -> Mask:
    """The positions and their neighbours."""
    return mask | mask << 1 | down(mask)


@routine
def alternate(mask: Mask) -> Mask:
    """The first, third, fifth... position of each run: the most that fit with no two adjacent."""
    starts = mask & ~(mask << 1)
    # Adding a run's first bit carries through the run and clears it.
    even_runs = mask & ~(mask + (starts & _EVEN))
    return even_runs & _EVEN | mask & ~even_runs & ~_EVEN
