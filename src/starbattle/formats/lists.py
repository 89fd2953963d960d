"""The formats that list every cell on one line: line, task and Krazydad's."""

import re
from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any

from starbattle.errors import FormatError, InputError
from starbattle.formats.board import Board, in_rows, number, square_size, unified
from starbattle.formats.walls import refuse_blocked, to_digits
from starbattle.game import Game

LINE = re.compile(r"([0-9]{1,9})[xX]([0-9]{1,9})\.(\S*)(\s+(#|//).*)?")
TASK = re.compile(r"[0-9]{1,9}(?:\.0+)?(?: *[,;] *[0-9]{1,9}(?:\.0+)?){15,}")
KRAZYDAD = re.compile(
    r'"?([0-9.]{1,9})"? *[,;\t] *"?([0-9.]{1,9})"? *[,;\t] *"?([0-9.]{1,9})"? *[,;\t] *'
    r'"?([A-Za-z]{16,})"?(?: *[,;\t] *"?([01]*).*|\s*#.*)?'
)


def read_line(line: re.Match[str]) -> Board:
    return Board(unified(in_rows(line[3], square_size(line[1], line[1]))), int(line[2]))


def write_line(game: Game) -> str:
    puzzle = game.puzzle
    refuse_blocked(puzzle.regions, "line")
    if puzzle.size > len(ascii_uppercase):
        raise FormatError(f"line has letters for 26 regions, not {puzzle.size}")
    return f"{puzzle.size}x{puzzle.stars}.{to_digits(puzzle.regions.ravel(), ascii_uppercase)}"


def read_task(task: str) -> Board:
    return Board(unified(in_rows(re.split(" *[,;] *", task))))


def write_task(game: Game) -> str:
    refuse_blocked(game.puzzle.regions, "task")
    return ",".join(map(str, game.puzzle.regions.ravel() + 1))


def read_krazydad_row(row: re.Match[str]) -> Board:
    return _krazydad(row[1], row[2], row[3], row[4], row[5])


def read_krazydad_record(record: Mapping[str, Any]) -> Board | None:
    """None if this is not one of Krazydad's records."""
    for wrapper, *keys in (
        ("puzzle_data", "width", "height", "stars", "puzz", "solved"),
        ("puzz_data", "gw", "gh", "stars", "layout", "answer"),
    ):
        if isinstance(data := record.get(wrapper), Mapping):
            return _krazydad(*(data.get(key) for key in keys))
    return None


def _krazydad(width: Any, height: Any, stars: Any, letters: Any, answer: Any) -> Board:
    size = square_size(width, height)
    if not isinstance(letters, str):
        raise InputError("the record has no letters for its regions")
    cells = [divmod(cell, size) for cell, sign in enumerate(str(answer)) if sign == "1"]
    quota = None if stars is None else number("the stars", stars)
    return Board(unified(in_rows(letters.strip(), size)), quota, solution=cells or None)
