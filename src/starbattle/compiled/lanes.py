"""Sixteen floats that are added, multiplied and compared at once. Each is in its own lane.

The lanes never mix, and each operation is rounded alike on every machine. So a lane's result does
not depend on what the others hold. With plain loops in their place, rating a hard 14/3 takes 3.4
times as long, and a 17/4 2.5 times.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from starbattle.compiled.struct import Array

WIDTH = 16

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)


class Lanes(Protocol):
    """The value as compiled code sees it. A number beside it stands for that in every lane."""

    def __add__(self, other: "Lanes | float") -> "Lanes": ...

    def __sub__(self, other: "Lanes | float") -> "Lanes": ...

    def __mul__(self, other: "Lanes | float") -> "Lanes": ...


class _Type(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("lanes")


@register_model(_Type)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_LANES = _Type()


def _vector(context: Any, code: Any, kind: Any, value: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(code, value, kind, types.float32)
    first = code.insert_element(_VECTOR(None), number, _INDEX(0))
    return code.shuffle_vector(first, first, ir.VectorType(_INDEX, WIDTH)(None))


def _operation(emit: Callable[[Any, Any, Any], Any]) -> Any:
    def typed(context: Any, one: Any, other: Any) -> Any:
        def lower(context: Any, code: Any, signature: Any, args: Any) -> Any:
            pairs = zip(signature.args, args, strict=True)
            return emit(code, *(_vector(context, code, *pair) for pair in pairs))

        return _LANES(one, other), lower

    return intrinsic(typed)


def _add_operator(symbol: Callable[..., Any], instruction: str) -> None:
    operation = _operation(lambda code, one, other: getattr(code, instruction)(one, other))

    def typed(one: Any, other: Any) -> Any:
        def call(one: Any, other: Any) -> Any:
            return operation(one, other)

        return call if one == _LANES else None

    overload(symbol)(typed)


_add_operator(operator.add, "fadd")
_add_operator(operator.sub, "fsub")
_add_operator(operator.mul, "fmul")

_Binary = Callable[[Lanes | float, Lanes | float], Lanes]
larger: _Binary = _operation(lambda code, a, b: code.select(code.fcmp_ordered(">", a, b), a, b))
smaller: _Binary = _operation(lambda code, a, b: code.select(code.fcmp_ordered("<", a, b), a, b))
spread: Callable[[float], Lanes]
"""Put a number in every lane."""


def _address(context: Any, code: Any, signature: Any, args: Any) -> Any:
    rows = context.make_array(signature.args[0])(context, code, args[0]).data
    return code.gep(code.bitcast(rows, _VECTOR.as_pointer()), [args[1]], source_etype=_VECTOR)


def _spread(context: Any, number: Any) -> Any:
    return _LANES(number), lambda context, code, _, args: _vector(context, code, number, args[0])


def _load(context: Any, rows: Any, row: Any) -> Any:
    def lower(context: Any, code: Any, signature: Any, args: Any) -> Any:
        return code.load(_address(context, code, signature, args), align=4, typ=_VECTOR)

    return _LANES(rows, types.int64), lower


def _store(context: Any, rows: Any, row: Any, value: Any) -> Any:
    def lower(context: Any, code: Any, signature: Any, args: Any) -> Any:
        code.store(args[2], _address(context, code, signature, args), align=4)
        return context.get_dummy_value()

    return types.none(rows, types.int64, value), lower


spread = intrinsic(_spread)
load: Callable[[Array, int], Lanes] = intrinsic(_load)
store: Callable[[Array, int, Lanes], None] = intrinsic(_store)
"""Read and write one row of an array that `rows` made."""


def rows(count: int) -> Array:
    """Make rows of zeros, each of which lies within one line of the processor's cache."""
    memory = np.zeros((count + 1) * WIDTH, np.float32)
    start = -memory.ctypes.data // memory.itemsize % WIDTH
    return memory[start : start + count * WIDTH].reshape(count, WIDTH)
