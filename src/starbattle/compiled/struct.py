"""How kernels declare their state."""

import struct
from typing import Any, ClassVar, get_args

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


class Struct:
    """A record in zeroed memory, declared like a dataclass, that kernels get as one pointer.

    A field is an `int`, another struct, or `Annotated[Array, element, shape]`. A class's keyword
    `unset` names the first of some last fields that are not zeroed. They are large, and are
    written before they are read.
    """

    dtype: ClassVar[np.dtype[Any]]
    _zeroed: ClassVar[int]

    def __init_subclass__(cls, unset: str | None = None) -> None:
        kinds = {name: get_args(it)[1:] or (it,) for name, it in cls.__annotations__.items()}
        fields = [(name, _dtype_of(kind), *shape) for name, (kind, *shape) in kinds.items()]
        cls.dtype = np.dtype(fields, align=True)
        offsets: Any = cls.dtype.fields
        cls._zeroed = offsets[unset][1] if unset else cls.dtype.itemsize
        for name, (kind, *shape) in kinds.items():
            is_view = shape or issubclass(kind, Struct)
            setattr(cls, name, (_view if is_view else _number)(kind, *offsets[name]))

    def __init__(self, memory: Array | None = None) -> None:
        """A new struct, or a view of one that lies within another."""
        if memory is None and self._zeroed == self.dtype.itemsize:
            memory = np.zeros(self._zeroed, np.uint8)
        elif memory is None:
            memory = np.empty(self.dtype.itemsize, np.uint8)
            memory[: self._zeroed] = 0
        self.memory, self._bytes, self._views = memory, memory.data, dict[int, Any]()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.memory,)


def _dtype_of(kind: Any) -> Any:
    return kind.dtype if issubclass(kind, Struct) else np.int64 if kind is int else kind


def _number(_: type, dtype: Any, offset: int) -> property:
    form = struct.Struct(dtype.char)
    read, write = form.unpack_from, form.pack_into
    return property(
        lambda own: read(own._bytes, offset)[0],
        lambda own, value: write(own._bytes, offset, int(value)),
    )


def _view(kind: Any, dtype: Any, offset: int) -> property:
    def get(own: Struct) -> Any:
        if (view := own._views.get(offset)) is None:
            view = own._views[offset] = (
                np.ndarray(dtype.shape, dtype.base, own.memory, offset)
                if dtype.shape
                else kind(own.memory[offset : offset + dtype.itemsize])
            )
        return view

    return property(get)
