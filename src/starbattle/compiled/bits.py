"""Sets of up to 64 positions, held in one integer.

Every mask is a signed 64-bit integer, because numba turns a mix of signed and unsigned into
floats. Position 63 is the sign, so masks move right with `down`, never with `>>`; and numba
assumes that signed sums never overflow, so masks are added with `plus`, never with `+` or `-`.
"""

from collections.abc import Callable, Iterator
from typing import Any, cast

from numba import types
from numba.core import cgutils, imputils
from numba.extending import intrinsic, lower_builtin, models, register_model

from starbattle.compiled.jit import routine

Mask = int

_EVEN = 0x5555555555555555


def _instruction(emit: Callable[..., Any]) -> Callable[[int], int]:
    """Make a function of one integer that compiles to the instructions which `emit` writes."""

    def typed(context: Any, mask: Any) -> Any:
        return types.int64(types.int64), lambda context, code, _, args: emit(code, args[0])

    return cast(Callable[[int], int], intrinsic(typed))


def _operation(name: str) -> Callable[[int, int], int]:
    """Make an instruction on two integers, without numba's assumption that it never overflows."""

    def typed(context: Any, one: Any, other: Any) -> Any:
        signature = types.int64(types.int64, types.int64)
        return signature, lambda context, code, _, args: getattr(code, name)(*args)

    return cast(Callable[[int, int], int], intrinsic(typed))


def _zeros(count: Callable[..., Any], mask: Any) -> Any:
    return count(mask, cgutils.false_bit)


def _from_lowest(code: Any, mask: Any) -> Any:
    return code.sub(code.shl(mask.type(2), code.and_(mask, mask.type(63))), mask.type(1))


plus, times = _operation("add"), _operation("mul")
"""The sum and the product, modulo 2⁶⁴."""

count = _instruction(lambda code, mask: code.ctpop(mask))
"""How many positions the mask holds."""

lowest = _instruction(lambda code, mask: _zeros(code.cttz, mask))
"""The lowest position; 64 for an empty mask."""

highest = _instruction(lambda code, mask: code.sub(mask.type(63), _zeros(code.ctlz, mask)))
"""The highest position; -1 for an empty mask."""

first_only = _instruction(lambda code, mask: code.and_(mask, code.neg(mask)))
"""The mask of the lowest position."""

down = _instruction(lambda code, mask: code.lshr(mask, mask.type(1)))
"""The mask with every position moved one lower."""

up_to = _instruction(_from_lowest)
"""Positions from 0 to the given one, inclusive."""

mirrored = _instruction(lambda code, mask: code.bitreverse(mask))
"""The mask reversed, so that position p becomes 63 - p."""


class _Positions(types.SimpleIteratorType):  # type: ignore[misc]
    """The type of `each(mask)`: a pointer to the positions that are still to come."""

    def __init__(self) -> None:
        super().__init__("positions", types.int64)


register_model(_Positions)(
    lambda manager, _: models.PointerModel(manager, types.CPointer(types.int64))
)


def _each(context: Any, mask: Any) -> Any:
    def start(context: Any, code: Any, _: Any, args: Any) -> Any:
        return cgutils.alloca_once_value(code, args[0])

    return _Positions()(types.int64), start


def _next_position(context: Any, code: Any, _: Any, args: Any, result: Any) -> None:
    mask = code.load(args[0])
    result.set_valid(cgutils.is_true(code, mask))
    result.yield_(_zeros(code.cttz, mask))
    code.store(code.and_(mask, code.sub(mask, mask.type(1))), args[0])


lower_builtin("iternext", _Positions)(
    imputils.iternext_impl(imputils.RefType.UNTRACKED)(_next_position)
)

each = cast(Callable[[Mask], Iterator[int]], intrinsic(_each))
"""The positions in a mask, from the lowest, for a `for` loop."""


@routine
def between(first: int, last: int) -> Mask:
    """Positions from `first` to `last`, inclusive."""
    return up_to(last) & -1 << first


@routine
def widened(mask: Mask) -> Mask:
    """The positions and their neighbours."""
    return mask | mask << 1 | down(mask)


@routine
def alternate(mask: Mask) -> Mask:
    """Keep the first, third, fifth... position of each run: the most that can be kept apart."""
    starts = mask & ~(mask << 1)
    # Adding a run's first bit carries through the run and clears it.
    even_runs = mask & ~plus(mask, starts & _EVEN)
    return even_runs & _EVEN | mask & ~even_runs & ~_EVEN
