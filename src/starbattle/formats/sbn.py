"""StarBattleLab's short codes."""

import re
from string import ascii_lowercase, ascii_uppercase, digits
from urllib.parse import unquote

import numpy as np

from starbattle.errors import FormatError, InputError
from starbattle.formats.tables import looks_like_a_row
from starbattle.formats.transcript import Transcript
from starbattle.formats.walls import (
    from_digits,
    packed,
    regions_within,
    to_digits,
    unpacked,
    walls_of,
)
from starbattle.game import Game

_CODE = re.compile(r"(old:)?([5-9A-P])\2([1-9])([We])([\w-]*)(~.*)?", re.ASCII)
_SHARED = re.compile(r"[?&]sbn=([^&#\s]*)")

_BASE_64 = digits + ascii_uppercase + ascii_lowercase + "-_"
_MARKS = ".x*?"
_LEAD = 2
"""The site puts two zeros before the marks. Its older code, and starbattle 1.0, did not."""
_EITHER = (
    "the marks are read as StarBattleLab now writes them; "
    "for a code from starbattle 1.0, put old: before it"
)


def recognises(line: str) -> bool:
    """Whether a line is a StarBattleLab code or link.

    A row of a small grid can start as a code does, but is shorter.
    """
    code = _CODE.fullmatch(line)
    is_code = code and (len(line) > int(code[2], 36) or not looks_like_a_row(line))
    return bool(is_code or _SHARED.search(line))


def read(line: str) -> Transcript:
    link = _SHARED.search(line)
    code = _CODE.fullmatch(unquote(link[1]).rstrip(".)") if link else line)
    if not code:
        raise InputError("what follows sbn= in the link is not a StarBattleLab code")
    size, values = int(code[2], 36), from_digits(code[5], _BASE_64)
    walls = size * (size - 1)
    of_walls = -(-2 * walls // 6)
    leads = [0] if code[1] else [_LEAD, 0]
    has_marks = code[4] == "e"
    lengths = {lead: of_walls + (-(-(size**2 + lead) // 3) if has_marks else 0) for lead in leads}
    if len(values) not in lengths.values():
        length = lengths[leads[0]]
        fault = "is cut off" if len(values) < length else "is too long"
        raise InputError(
            f"the code {fault}: size {size} needs {length + 4} characters, not {len(values) + 4}"
        )
    upright, level = unpacked(values[:of_walls], 2, 6)[-2 * walls :].reshape(2, size, size - 1)
    board = Transcript(regions_within(upright, level.T), int(code[3]))
    marks = unpacked(values[of_walls:], 4, 3)
    if marks.any():
        layouts = [
            cells.reshape(size, size)
            for lead in leads
            if lengths[lead] == len(values)
            and (cells := marks[lead : lead + size**2]).sum() == marks.sum()
        ]
        if not layouts:
            raise InputError("the code has marks outside the board")
        board.marks = [to_digits(row, _MARKS) for row in layouts[0]]
        board.remark = _EITHER if len(layouts) > 1 else ""
    return board


def write(game: Game) -> str:
    size, stars = len(game.puzzle.regions), game.puzzle.stars
    if not 5 <= size <= 25 or stars > 9:
        raise FormatError("sbn holds sizes from 5 to 25, with up to 9 stars")
    upright, level = walls_of(game.puzzle.regions, "sbn")
    values = packed(np.stack([upright, level.T]), 2, 6, pad_front=True)
    marks = from_digits("".join(game.marks), _MARKS)
    if marks.any():
        values += packed(np.pad(marks, (_LEAD, 0)), 4, 3)
    return f"{_BASE_64[size] * 2}{stars}{'e' if marks.any() else 'W'}{to_digits(values, _BASE_64)}"
