"""The random numbers that follow from a seed."""

import hashlib

import numpy as np

from starbattle.kernels.chance import Stream, fill
from starbattle.vocabulary import Grid

_BITS = 31


class Chance:
    """The same keys give the same numbers on every machine, for good."""

    def __init__(self, *keys: int | str) -> None:
        spelt = (f"{key:x}" if isinstance(key, int) else f"'{key}'" for key in keys)
        digest = hashlib.sha256(" ".join(spelt).encode("utf-8", "surrogatepass")).digest()
        self._stream = Stream()
        self._stream.state = int.from_bytes(digest[:8], "big", signed=True)

    def numbers(self, count: int, bound: int = 2**_BITS) -> Grid:
        numbers = np.empty(count, np.int64)
        fill(self._stream, numbers, bound)
        return numbers

    def bits(self, count: int) -> int:
        words = self.numbers(-(-count // _BITS)).tolist()
        return int(sum(word << _BITS * place for place, word in enumerate(words)) % 2**count)

    def below(self, bound: int) -> int:
        """An exactly uniform number below a bound of any size."""
        for _ in range(1000):  # Each draw succeeds at least half of the time.
            if (number := self.bits(bound.bit_length())) < bound:
                return number
        raise AssertionError("the random source is stuck")

    def shuffled(self, items: Grid) -> Grid:
        """The array, with each row in a random order."""
        keys = self.numbers(items.size).reshape(items.shape)
        return np.take_along_axis(items, np.argsort(keys, kind="stable"), -1)
