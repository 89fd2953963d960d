"""The one source of randomness: SplitMix64, in integers, so that no library can change a puzzle."""

import hashlib

import numpy as np

from starbattle.compiled.bits import count, first_only, highest, lowest, plus, times, up_to
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array, Struct

# The constants of SplitMix64, as signed integers.
_STEP = 0x9E3779B97F4A7C15 - 2**64
_FIRST_MIX = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_MIX = 0x94D049BB133111EB - 2**64
_BITS = 31

ONE = 256
"""Fractions are stored as whole numbers of 256ths, so this value stands for 1."""


class Stream(Struct):
    state: int


@routine
def _folded(bits: int, shift: int) -> int:
    return bits ^ bits >> shift & up_to(63 - shift)


@routine
def _word(stream: Stream) -> int:
    """32 random bits."""
    stream.state = plus(stream.state, _STEP)
    mixed = _folded(times(_folded(stream.state, 30), _FIRST_MIX), 27)
    return _folded(times(mixed, _SECOND_MIX), 31) >> 32 & 0xFFFFFFFF


@routine
def below(stream: Stream, bound: int) -> int:
    """Draw a number below `bound`. It is exactly uniform if `bound` is a power of two up to 2³¹."""
    return _word(stream) * bound >> 32


@routine
def pick(stream: Stream, mask: int) -> int:
    """Draw one of the positions in a mask."""
    for _ in range(below(stream, count(mask))):
        mask ^= first_only(mask)
    return lowest(mask)


@routine
def tolerance(stream: Stream, temperature: int) -> int:
    """Draw how far uphill the next annealing move may go.

    The result exceeds `temperature` half of the time, twice that a quarter of the time, and so on.
    Between those points it is uniform.
    """
    bits = _word(stream) | 1
    halvings = 32 - highest(bits)
    return temperature * (halvings * ONE - (bits << halvings >> 24) % ONE) // ONE


@kernel
def _fill(stream: Stream, numbers: Array, bound: int) -> None:
    for index in range(numbers.size):
        numbers[index] = below(stream, bound)


class Chance:
    """A seeded source of random numbers.

    The same keys give the same numbers on every machine.
    """

    def __init__(self, *keys: int | str) -> None:
        spelt = (f"{key:x}" if isinstance(key, int) else f"'{key}'" for key in keys)
        digest = hashlib.sha256(" ".join(spelt).encode("utf-8", "surrogatepass")).digest()
        self._stream = Stream()
        self._stream.state = int.from_bytes(digest[:8], "big", signed=True)

    def numbers(self, count: int, bound: int = 2**_BITS) -> Array:
        numbers = np.empty(count, np.int64)
        _fill(self._stream, numbers, bound)
        return numbers

    def bits(self, count: int) -> int:
        words = self.numbers(-(-count // _BITS)).tolist()
        return int(sum(word << _BITS * place for place, word in enumerate(words)) % 2**count)

    def below(self, bound: int) -> int:
        """Draw an exactly uniform number below a bound of any size."""
        for _ in range(1000):  # Each draw succeeds at least half of the time.
            if (number := self.bits(bound.bit_length())) < bound:
                return number
        raise AssertionError("the random source is stuck")

    def some_below(self, bound: int, tries: int) -> Array:
        """Draw the numbers that `below` would, in so many tries. Half or more of those succeed."""
        bits = bound.bit_length()
        words = self.numbers(tries * -(-bits // _BITS)).reshape(tries, -1)
        words = words.astype(object) if bits > 2 * _BITS else words
        numbers: Array = sum(word << _BITS * at for at, word in enumerate(words.T)) % 2**bits
        return numbers[numbers < bound]

    def shuffled(self, items: Array) -> Array:
        """Return a copy of the array with each row in a random order."""
        keys = self.numbers(items.size).reshape(items.shape)
        return np.take_along_axis(items, np.argsort(keys, kind="stable"), -1)
