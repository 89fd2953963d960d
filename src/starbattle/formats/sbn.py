"""StarBattleLab's short codes."""

import re
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from starbattle.errors import FormatError, InputError
from starbattle.formats.board import Board
from starbattle.formats.walls import (
    from_digits,
    packed,
    regions_within,
    to_digits,
    unpacked,
    walls_of,
)
from starbattle.game import Game
from starbattle.vocabulary import Grid

CODE = re.compile(r"([5-9A-P])\1([1-9])([We])([\w-]*)(~.*)?", re.ASCII)

_BASE_64 = digits + ascii_uppercase + ascii_lowercase + "-_"
_MARKS = ".x*?"


def read(code: re.Match[str]) -> Board:
    size, has_marks, values = int(code[1], 36), code[3] == "e", from_digits(code[4], _BASE_64)
    walls = size * (size - 1)
    of_walls = -(-2 * walls // 6)
    length = of_walls + has_marks * -(-size * size // 3)
    if len(values) != length:
        fault = "is cut off" if len(values) < length else "is too long"
        raise InputError(
            f"the code {fault}: size {size} needs {length + 4} characters, not {len(values) + 4}"
        )
    upright, level = unpacked(values[:of_walls], 2, 6)[-2 * walls :].reshape(2, size, size - 1)
    marks = _marks(unpacked(values[of_walls:], 4, 3), size) if has_marks else None
    return Board(regions_within(upright, level.T), int(code[2]), marks)


def _marks(values: Grid, size: int) -> list[str]:
    if values[size * size :].any():
        raise InputError("the marks run past the last cell, so they are not in the usual places")
    return [to_digits(row, _MARKS) for row in values[: size * size].reshape(size, size)]


def write(game: Game) -> str:
    size, stars = game.puzzle.size, game.puzzle.stars
    if not 5 <= size <= 25 or stars > 9:
        raise FormatError("sbn holds sizes from 5 to 25, with up to 9 stars")
    upright, level = walls_of(game.puzzle.regions, "sbn")
    values = packed(np.stack([upright, level.T]), 2, 6, pad_front=True)
    marks = from_digits("".join(game.marks), _MARKS)
    if marks.any():
        values += packed(marks, 4, 3)
    return f"{_BASE_64[size] * 2}{stars}{'e' if marks.any() else 'W'}{to_digits(values, _BASE_64)}"
