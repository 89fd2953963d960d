"""Strips: two adjacent lines, whose stars all stand in different positions along them."""

from collections.abc import Iterator
from typing import NamedTuple

from starbattle.units import Units
from starbattle.vocabulary import Cell


class Strip(NamedTuple):
    one: list[Cell]
    other: list[Cell]
    stars: int
    line: int


def has_blocks(units: Units) -> bool:
    """Whether a 2 by 2 block holds one star at most."""
    return (1, 1) in units.geometry.spacing.moves


def strips(units: Units) -> Iterator[Strip]:
    """Each two adjacent rows that are counted, and then columns; over a joined edge too."""
    shape, joins = units.geometry.shape, units.geometry.joins
    for axis, (_, _, _, counts, _) in enumerate(units.families[:2] if has_blocks(units) else ()):
        for line in range(len(counts) - 1 + joins[axis]):
            pair = line, (line + 1) % len(counts)
            first, second = (counts[each] for each in pair)
            if first is not None and second is not None:
                one, other = (
                    [(at, each) if axis else (each, at) for at in range(shape[1 - axis])]
                    for each in pair
                )
                yield Strip(one, other, first + second, line)
