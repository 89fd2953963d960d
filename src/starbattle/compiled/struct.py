"""How kernels declare their state."""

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
        fields = []
        for name, annotation in cls.__annotations__.items():
            element, *shape = get_args(annotation)[1:] or [annotation]
            setattr(cls, name, _field(name, None if shape else element))
            if issubclass(element, Struct):
                element = element.dtype
            fields.append((name, np.int64 if element is int else element, *shape))
        cls.dtype = np.dtype(fields, align=True)
        offsets: Any = cls.dtype.fields
        cls._zeroed = offsets[unset][1] if unset else cls.dtype.itemsize

    def __init__(self, record: np.void | None = None) -> None:
        """A new struct, or a view of one that lies within another."""
        if record is None:
            if self._zeroed == self.dtype.itemsize:
                self.memory = np.zeros(self._zeroed, np.uint8)
            else:
                self.memory = np.empty(self.dtype.itemsize, np.uint8)
                self.memory[: self._zeroed] = 0
            record = np.ndarray(1, self.dtype, self.memory)[0]
        self._record = record


def _field(name: str, kind: type | None) -> property:
    convert: Any = np.asarray if kind is None else kind if issubclass(kind, Struct) else int

    def put(struct: Struct, value: int) -> None:
        struct._record[name] = value

    return property(lambda struct: convert(struct._record[name]), put)
