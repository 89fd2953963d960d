"""The formats that list every cell on one line: line, task, bare letters and Krazydad's."""

import re
from collections.abc import Mapping
from math import isqrt
from string import ascii_uppercase
from typing import Any

from starbattle.errors import FormatError, InputError
from starbattle.formats.answers import SIGNS
from starbattle.formats.squares import judged, resemble_regions
from starbattle.formats.tables import cells_in
from starbattle.formats.transcript import (
    NoBoard,
    Transcript,
    in_rows,
    number,
    own_fields,
    side_of,
    square_size,
    unified,
)
from starbattle.formats.walls import refuse_blocked, to_digits
from starbattle.game import Game
from starbattle.vocabulary import LARGEST, SMALLEST

LINE = re.compile(r"([0-9]{1,9})[xX]([0-9]{1,9})\.([^\s,;]*)(\s+(#|//).*)?")
KRAZYDAD = re.compile(
    r'([0-9.]{1,9})"? *[,;\t] *"?([0-9.]{1,9})"? *[,;\t] *"?([0-9.]{1,9})"? *[,;\t] *'
    r'"?([A-Za-z]{16,})"?(?: *[,;\t] *"?([01]*).*|\s*#.*)?'
)
_TASK = re.compile(r"[0-9][0-9.Ee+]{0,20}(?: *[,;] *[0-9][0-9.Ee+]{0,20}){15,}+")
_LETTERS = re.compile(r"[A-Za-z0-9#@*]{16,}")
_SIGNS = re.compile(r"[^\s,;|/=~-]{16,}")
"""Matches a string of any signs, except those with which people draw a ruled line."""
_STARRED = re.compile(r"([1-9]) ?[*★][ :]*(?=[A-Za-z0-9,; |/]*$)")
"""Matches a leading number of stars, as in `2*1,1,2`."""


def read_line(text: str) -> Transcript:
    size, stars, letters = re.split(r"[xX.]", text.split()[0], maxsplit=2)
    return Transcript(unified(in_rows(letters, square_size(size, size))), int(stars))


def write_line(game: Game) -> str:
    puzzle = game.puzzle
    refuse_blocked(puzzle.regions, "line")
    if len(puzzle.regions) > len(ascii_uppercase):
        raise FormatError(f"line has letters for 26 regions, not {puzzle.size}")
    return f"{puzzle.size}x{puzzle.stars}.{to_digits(puzzle.regions.ravel(), ascii_uppercase)}"


def cells_listed(text: str) -> list[str]:
    """Split a line into cells: a task, a string of letters or signs, or N rows with separators."""
    if starred := _STARRED.match(text):
        text = text[starred.end() :]
    if _TASK.fullmatch(text):
        return text.replace(" ", "").replace(";", ",").split(",")
    if _LETTERS.fullmatch(text) or (_SIGNS.fullmatch(text) and 1 < len(set(text)) < SMALLEST):
        return list(text)
    return next(filter(None, (_in_bars(text, bar) for bar in "|/;, ")), [])


def _in_bars(text: str, bar: str) -> list[str]:
    size = text.strip(bar).count(bar) + 1
    if not SMALLEST <= size <= LARGEST or len(text) < size * size or "\n" in text:
        return []
    cells: list[str] = []
    for part in text.strip(bar).split(bar):
        if len(part) < size or len(row := cells_in(part.strip())) != size:
            return []
        cells += row
    return cells


def listed_square(text: str) -> Transcript | NoBoard | None:
    """Read the square that a text lists. Returns None for a name, a hash or words."""
    cells = cells_listed(text)
    size = side_of(len(cells))
    if not size or not 1 < len(set(cells)) <= 2 * size:
        is_torn = len(set(cells)) > 1 and resemble_regions([cells])
        return _torn(cells) if is_torn else None
    found = judged(in_rows(cells))
    if isinstance(found, Transcript) and (starred := _STARRED.match(text)):
        found.stars = int(starred[1])
    return found


def _torn(cells: list[str]) -> NoBoard | None:
    try:
        in_rows(cells)
    except InputError as error:
        return NoBoard(error, is_damaged=True)
    return None


def is_long_list(text: str) -> bool:
    """Whether a line lists too many cells for one row, and so is a square, perhaps damaged."""
    if len(text) <= LARGEST + 2:
        return False
    cells = cells_listed(text)
    return (
        len(cells) > LARGEST + 2 and 4 * len(set(cells)) < len(cells) and not _is_ruled_line(cells)
    )


def _is_ruled_line(cells: list[str]) -> bool:
    return len(set(cells)) == 1 or (set(cells) <= SIGNS and isqrt(len(cells)) ** 2 != len(cells))


def read_list(text: str) -> list[Transcript | NoBoard]:
    return [listed_square(text) or judged(in_rows(cells_listed(text)))]


def write_task(game: Game) -> str:
    refuse_blocked(game.puzzle.regions, "task")
    return ",".join(map(str, game.puzzle.regions.ravel() + 1))


def read_krazydad_row(text: str) -> Transcript:
    return _krazydad(*KRAZYDAD.findall(text)[0])


def read_krazydad_record(record: Mapping[str, Any]) -> Transcript | None:
    """Read one of Krazydad's JSON records. Returns None for any other record."""
    for wrapper, *keys in (
        ("puzzle_data", "width", "height", "stars", "puzz", "solved"),
        ("puzz_data", "gw", "gh", "stars", "layout", "answer"),
    ):
        if isinstance(data := record.get(wrapper), Mapping):
            board = _krazydad(*(data.get(key) for key in keys))
            board.fields = own_fields(pair for pair in record.items() if pair[0] != wrapper)
            return board
    return None


def _krazydad(width: Any, height: Any, stars: Any, letters: Any, answer: Any) -> Transcript:
    size = square_size(width, height)
    if not isinstance(letters, str):
        raise InputError("the record has no letters for its regions")
    cells = [divmod(cell, size) for cell, sign in enumerate(str(answer)) if sign == "1"]
    quota = None if stars is None else number("the stars", stars)
    return Transcript(unified(in_rows(letters.strip(), size)), quota, solution=cells or None)
