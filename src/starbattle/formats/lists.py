"""The formats that list every cell on one line: line, task, bare letters and Krazydad's."""

import re
from collections.abc import Mapping, Sequence
from math import isqrt
from string import ascii_uppercase
from typing import Any

from starbattle.errors import FormatError, InputError
from starbattle.formats.transcript import Transcript, in_rows, number, square_size, unified
from starbattle.formats.walls import refuse_blocked, to_digits
from starbattle.game import Game
from starbattle.vocabulary import LARGEST, SMALLEST

LINE = re.compile(r"([0-9]{1,9})[xX]([0-9]{1,9})\.(\S*)(\s+(#|//).*)?")
KRAZYDAD = re.compile(
    r'([0-9.]{1,9})"? *[,;\t] *"?([0-9.]{1,9})"? *[,;\t] *"?([0-9.]{1,9})"? *[,;\t] *'
    r'"?([A-Za-z]{16,})"?(?: *[,;\t] *"?([01]*).*|\s*#.*)?'
)
_TASK = re.compile(r"[0-9][0-9.Ee+]{0,20}(?: *[,;] *[0-9][0-9.Ee+]{0,20}){15,}")
_LETTERS = re.compile(r"[A-Za-z0-9]{16,}")


def read_line(text: str) -> Transcript:
    size, stars, letters = re.split(r"[xX.]", text.split()[0], maxsplit=2)
    return Transcript(unified(in_rows(letters, square_size(size, size))), int(stars))


def write_line(game: Game) -> str:
    puzzle = game.puzzle
    refuse_blocked(puzzle.regions, "line")
    if puzzle.size > len(ascii_uppercase):
        raise FormatError(f"line has letters for 26 regions, not {puzzle.size}")
    return f"{puzzle.size}x{puzzle.stars}.{to_digits(puzzle.regions.ravel(), ascii_uppercase)}"


def cells_listed(text: str) -> list[str]:
    """The cells of a task or of a bare string of letters. Any other text has none."""
    if _TASK.fullmatch(text):
        return re.split(" *[,;] *", text)
    return list(text) if _LETTERS.fullmatch(text) else []


def is_board(cells: Sequence[str]) -> bool:
    """Are these N² cells with N labels?"""
    size = isqrt(len(cells))
    if size**2 != len(cells) or not SMALLEST <= size <= LARGEST:
        return False
    return len({label for row in unified(in_rows(cells)) for label in row}) == size


def is_long_list(text: str) -> bool:
    """Is this too long for a row of a grid, and so a board by itself, or a damaged one?"""
    cells = cells_listed(text)
    return len(cells) > LARGEST + 2 and 4 * len(set(cells)) < len(cells)


def read_list(text: str) -> Transcript:
    return Transcript(unified(in_rows(cells_listed(text))))


def write_task(game: Game) -> str:
    refuse_blocked(game.puzzle.regions, "task")
    return ",".join(map(str, game.puzzle.regions.ravel() + 1))


def read_krazydad_row(text: str) -> Transcript:
    return _krazydad(*KRAZYDAD.findall(text)[0])


def read_krazydad_record(record: Mapping[str, Any]) -> Transcript | None:
    """None if this is not one of Krazydad's records."""
    for wrapper, *keys in (
        ("puzzle_data", "width", "height", "stars", "puzz", "solved"),
        ("puzz_data", "gw", "gh", "stars", "layout", "answer"),
    ):
        if isinstance(data := record.get(wrapper), Mapping):
            return _krazydad(*(data.get(key) for key in keys))
    return None


def _krazydad(width: Any, height: Any, stars: Any, letters: Any, answer: Any) -> Transcript:
    size = square_size(width, height)
    if not isinstance(letters, str):
        raise InputError("the record has no letters for its regions")
    cells = [divmod(cell, size) for cell, sign in enumerate(str(answer)) if sign == "1"]
    quota = None if stars is None else number("the stars", stars)
    return Transcript(unified(in_rows(letters.strip(), size)), quota, solution=cells or None)
