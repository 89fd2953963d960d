"""Links of puzz.link and its relatives, and the pzprv3 files that they save."""

import re
from collections.abc import Sequence
from string import ascii_lowercase, digits

from starbattle.arguments import brief
from starbattle.errors import InputError
from starbattle.formats.board import Board, number, square_size, unified
from starbattle.formats.walls import (
    from_digits,
    packed,
    regions_within,
    to_digits,
    unpacked,
    walls_of,
)
from starbattle.game import Game
from starbattle.vocabulary import counted

LINK = re.compile(r"\?([a-z][\w-]{1,30})(?:/|%2F)((?:[\w:]|/|%2F)*)", re.IGNORECASE | re.ASCII)
FILE_START = re.compile(r"pzprv3(\.\d+)?", re.IGNORECASE)

_BASE_32 = digits + ascii_lowercase[:22]
_TO_MARKS, _FROM_MARKS = str.maketrans("#+", "*x"), str.maketrans("*x", "#+")


def _check_genre(genre: str) -> None:
    if genre.lower().removesuffix("_edit").removesuffix("_play") != "starbattle":
        raise InputError(f"this is a puzzle of another genre, {brief(genre)}, not Star Battle")


def read_link(link: re.Match[str]) -> Board:
    _check_genre(link[1])
    parts = link[2].lower().replace("%2f", "/").strip("/").split("/")
    parts = parts[parts[0].startswith("v:") :]
    if len(parts) != 4:
        raise InputError(
            "the link is cut off or damaged: it should end in /width/height/stars/walls"
        )
    size, code = square_size(*parts[:2]), parts[3]
    walls = size * (size - 1)
    half = -(-walls // 5)
    if len(code) != 2 * half:
        fault = "is cut off" if len(code) < 2 * half else "is too long"
        raise InputError(
            f"the link {fault}: size {size} needs {2 * half} characters of walls, not {len(code)}"
        )
    upright, level = (
        unpacked(from_digits(part, _BASE_32), 2, 5) for part in (code[:half], code[half:])
    )
    rooms = regions_within(upright[:walls].reshape(size, -1), level[:walls].reshape(-1, size))
    return Board(rooms, number("the stars", parts[2]))


def write_link(game: Game) -> str:
    puzzle = game.puzzle
    code = "".join(
        to_digits(packed(walls, 2, 5), _BASE_32) for walls in walls_of(puzzle.regions, "puzzlink")
    )
    return f"https://puzz.link/p?starbattle/{puzzle.size}/{puzzle.size}/{puzzle.stars}/{code}"


def read_file(lines: Sequence[str]) -> Board:
    """The lines of one file. Whatever follows the marks, such as a history, is not needed."""
    if len(lines) > 1:
        _check_genre(lines[1])
    if len(lines) < 6:
        raise InputError("the pzprv3 file is cut off in its header")
    size = square_size(lines[3], lines[2])
    if number("the number of regions", lines[5]) != size:
        raise InputError(f"a {size} by {size} grid needs {size} regions, but has {lines[5]}")
    rows = [line.split() for line in lines[6 : 6 + size]]
    if len(rows) < size:
        raise InputError(f"the pzprv3 file is cut off after {counted(len(rows), 'row')} of {size}")
    marks = ["".join(line.split()).translate(_TO_MARKS) for line in lines[6 + size : 6 + 2 * size]]
    return Board(unified(rows), number("the stars", lines[4]), marks or None)


def write_file(game: Game) -> str:
    puzzle = game.puzzle
    walls_of(puzzle.regions, "pzprv3")  # Its reader turns the numbers into walls.
    header = ["pzprv3", "starbattle", puzzle.size, puzzle.size, puzzle.stars, puzzle.size]
    regions = [" ".join(map(str, row)) for row in puzzle.regions.tolist()]
    marks = [" ".join(row.translate(_FROM_MARKS)) for row in game.marks]
    return "\n".join([*map(str, header), *regions, *marks])
