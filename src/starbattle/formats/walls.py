"""Regions as the walls between cells, which is how links and short codes hold them."""

from collections.abc import Iterable

import numpy as np

from starbattle.errors import FormatError, InputError
from starbattle.regions import pieces, rooms, walls
from starbattle.support.arguments import brief
from starbattle.vocabulary import BLOCKED, Grid


def walls_of(regions: Grid, format: str) -> tuple[Grid, Grid]:
    """Return the walls between regions, or raise `FormatError` if walls cannot show the board."""
    refuse_blocked(regions, format)
    if len(pieces(regions)) != len(regions):
        raise FormatError(f"{format} cannot hold a split region; json and grid can")
    return walls(regions)


def regions_within(upright: Grid, level: Grid) -> list[list[int]]:
    if not (upright.any() or level.any()):
        raise InputError("the board is blank: it has no walls between regions")
    return rooms(upright, level)


def refuse_blocked(regions: Grid, format: str) -> None:
    if (regions == BLOCKED).any():
        raise FormatError(f"{format} cannot hold blocked cells; json and grid can")


def to_digits(values: Iterable[int], alphabet: str) -> str:
    return "".join(alphabet[value] for value in values)


def from_digits(code: str, alphabet: str) -> Grid:
    for strange in sorted(set(code) - set(alphabet)):
        raise InputError(f"the code cannot hold the character {brief(strange)}")
    return np.array([alphabet.index(digit) for digit in code], int)


def packed(values: Grid, base: int, per_digit: int, pad_front: bool = False) -> list[int]:
    """Pack `per_digit` values below `base` into each digit, the most significant first."""
    padding = -values.size % per_digit
    padded = np.pad(values.ravel().astype(int), (padding, 0) if pad_front else (0, padding))
    return list(padded.reshape(-1, per_digit) @ base ** np.arange(per_digit)[::-1])


def unpacked(digits: Grid, base: int, per_digit: int) -> Grid:
    values: Grid = (digits[:, None] // base ** np.arange(per_digit)[::-1] % base).ravel()
    return values
