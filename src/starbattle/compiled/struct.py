"""How kernels declare their state."""

from typing import Any, ClassVar, get_args

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


class Struct:
    """A record in zeroed memory, declared like a dataclass, that kernels get as one pointer.

    A field is an `int`, another struct, or `Annotated[Array, element, shape]`.
    """

    dtype: ClassVar[np.dtype[Any]]

    def __init_subclass__(cls) -> None:
        fields = []
        for name, annotation in cls.__annotations__.items():
            element, *shape = get_args(annotation)[1:] or [annotation]
            setattr(cls, name, _field(name, None if shape else element))
            if issubclass(element, Struct):
                element = element.dtype
            fields.append((name, np.int64 if element is int else element, *shape))
        cls.dtype = np.dtype(fields, align=True)

    def __init__(self, record: np.void | None = None) -> None:
        """A new struct, or a view of one that lies within another."""
        if record is None:
            self.memory = np.zeros(self.dtype.itemsize, np.uint8)
            record = self.memory.view(self.dtype)[0]
        self._record = record


def _field(name: str, kind: type | None) -> property:
    convert: Any = np.asarray if kind is None else kind if issubclass(kind, Struct) else int

    def put(struct: Struct, value: int) -> None:
        struct._record[name] = value

    return property(lambda struct: convert(struct._record[name]), put)
