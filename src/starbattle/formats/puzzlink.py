"""Links of puzz.link and its relatives, and the pzprv3 files that they save."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase, digits
from urllib.parse import unquote

from starbattle.errors import InputError
from starbattle.formats.source import Source, unwrapped
from starbattle.formats.tables import numbers_in
from starbattle.formats.transcript import Found, Transcript, attempt, number, unified
from starbattle.formats.walls import (
    from_digits,
    packed,
    regions_within,
    to_digits,
    unpacked,
    walls_of,
)
from starbattle.game import Game
from starbattle.rules import rules_named, some_rules
from starbattle.support.arguments import board_size, brief
from starbattle.vocabulary import LARGEST, counted, listed

_LINK = re.compile(
    r"(?:\?|%3F)(?:\w{1,9}=\w{0,9}&){0,9}"
    r"(?:(?P<variant>v(?::|%3A)(?:/|%2F))?(?P<file>pzprv3\S*)"
    r"|(?P<genre>[a-z][\w-]{1,30})(?:/|%2F)(?P<board>(?:[\w:/]|%2F|%3A)*+))",
    re.IGNORECASE | re.ASCII,
)
_FILE_START = re.compile(r"pzprv3(\.\d+)?", re.IGNORECASE)
_APPENDIX = re.compile(r"(history|info):(?=\{)")
_HEADER = re.compile(r"[A-Za-z][a-z_-]+|[-0-9.]{1,9}")
_REGIONS = re.compile(r"[-0-9.\s]+")
_VARIANT = "the link says that the puzzle has variant rules, and does not hold them"

_BASE_32 = digits + ascii_lowercase[:22]
_TO_MARKS, _FROM_MARKS = str.maketrans("#+", "*x"), str.maketrans("*x", "#+")


def _check_genre(genre: str) -> None:
    if genre.lower().removesuffix("_edit").removesuffix("_play") != "starbattle":
        raise InputError(f"this is a puzzle of another genre, {brief(genre)}, not Star Battle")


def links_in(line: str) -> list[re.Match[str]]:
    return [link for link in _LINK.finditer(line) if re.search(r"starbattle|\d(/|%2F)\d", link[0])]


def read_links(line: str) -> Iterator[Transcript | InputError]:
    for link in links_in(line):
        try:
            yield _read_duplicate(link) if link["file"] else _read_link(link)
        except InputError as error:
            yield error


def _read_duplicate(link: re.Match[str]) -> Transcript:
    board = _read_file([unquote(link["file"])])
    board.doubt = _VARIANT if link["variant"] else board.doubt
    return board


def _read_link(link: re.Match[str]) -> Transcript:
    _check_genre(link["genre"])
    parts = unquote(link["board"]).lower().strip("/").split("/")
    is_variant = parts[0].startswith("v:")
    parts = parts[is_variant:]
    if len(parts) != 4:
        raise InputError(
            "the link is cut off or damaged: it should end in /width/height/stars/walls"
        )
    (height, width), code = _shape(parts[1], parts[0]), parts[3]
    shapes = (height, width - 1), (height - 1, width)
    first, second = (-(-rows * columns // 5) for rows, columns in shapes)
    if len(code) != first + second:
        fault = "is cut off" if len(code) < first + second else "is too long"
        raise InputError(
            f"the link {fault}: a board of {height} by {width} needs {first + second} characters "
            f"of walls, not {len(code)}"
        )
    upright, level = (
        unpacked(from_digits(part, _BASE_32), 2, 5)[: rows * columns].reshape(rows, columns)
        for part, (rows, columns) in zip((code[:first], code[first:]), shapes, strict=True)
    )
    board = _counted(Transcript(regions_within(upright, level), number("the stars", parts[2])))
    board.doubt = _VARIANT if is_variant else board.doubt
    return board


def _shape(height: str, width: str) -> tuple[int, int]:
    return board_size(number("the height", height)), board_size(number("the width", width))


def _counted(board: Transcript) -> Transcript:
    """Give a rectangle its counts. The site has one number, which cannot hold for every unit.

    It is taken for the regions, or else the rows or the columns, if the others then come out even.
    """
    units = {"regions": len(set().union(*board.labels)), "rows": len(board.labels)}
    units["columns"], stars = len(board.labels[0]), board.stars or 0
    if units["rows"] == units["columns"]:
        return board
    totals = dict.fromkeys(stars * count for count in units.values())
    even = [total for total in totals if not any(total % count for count in units.values())]
    if not even:
        kinds = listed(f"{count} {kind}" for kind, count in units.items())
        raise InputError(
            f"the board is not square, and with {counted(stars, 'star')} in each of one kind, its "
            f"{kinds} cannot share the stars evenly: give it as a record with its rules"
        )
    counts = {kind: even[0] // count for kind, count in units.items()}
    board.rules = some_rules({kind: count for kind, count in counts.items() if count != stars})
    taken = f"the rectangle is read with {rules_named(board.rules)}"
    if len(even) > 1:
        board.doubt = f"{taken}, which is one way of several"
    else:
        board.remark = taken
    return board


def write_link(game: Game) -> str:
    puzzle = game.puzzle
    code = "".join(
        to_digits(packed(walls, 2, 5), _BASE_32) for walls in walls_of(puzzle.regions, "puzzlink")
    )
    return f"https://puzz.link/p?starbattle/{puzzle.size}/{puzzle.size}/{puzzle.stars}/{code}"


def starts_a_file(line: str) -> object:
    return _FILE_START.match(unwrapped(line))


def take_file(source: Source) -> Iterator[Found]:
    """Read one pzprv3 file from the source.

    The file is a single line if `/` stands for its line ends. Otherwise its size says how many
    lines it has.
    """
    line, lines = source.line, source.take_lines(_goes_on)
    while "/" not in lines[0] and source.skip("") and (appendix := _APPENDIX.match(source.text)):
        source.text = source.text[appendix.end() :]
        source.take_json()
    return attempt(line, _read_file, lines)


def _goes_on(lines: list[str], line: str) -> bool:
    """Is this one more line of the file: of its header, its regions or its marks?"""
    text = unwrapped(line)
    if "/" in lines[0] or not text or starts_a_file(text):
        return False
    size = min((numbers_in("".join(lines[2:3])) or [LARGEST])[0], LARGEST)
    if len(lines) < 6 + size:
        return bool((_HEADER if len(lines) < 6 else _REGIONS).fullmatch(text))
    return len(lines) < 6 + 2 * size and text[0] in "#+."


def _read_file(texts: Sequence[str]) -> Transcript:
    """Read the lines of a pzprv3 file, ignoring whatever follows the marks, such as a history."""
    lines = [line for text in texts for line in map(unwrapped, text.split("/")) if line]
    if len(lines) > 1:
        _check_genre(lines[1])
    if len(lines) < 6:
        raise InputError("the pzprv3 file is cut off in its header")
    size, width = _shape(lines[2], lines[3])
    if number("the number of regions", lines[5]) != size == width:
        raise InputError(f"a grid of {size} by {size} needs {size} regions, but has {lines[5]}")
    rows = [line.split() for line in lines[6 : 6 + size]]
    if len(rows) < size:
        raise InputError(f"the pzprv3 file is cut off after {counted(len(rows), 'row')} of {size}")
    marks = ["".join(line.split()).translate(_TO_MARKS) for line in lines[6 + size : 6 + 2 * size]]
    if any(len(row) != width for row in rows):
        raise InputError(f"the pzprv3 file should have {width} cells in each row")
    return _counted(Transcript(unified(rows), number("the stars", lines[4]), marks or None))


def write_file(game: Game) -> str:
    puzzle = game.puzzle
    # Refuse regions that walls cannot show, because puzz.link turns the numbers into walls.
    walls_of(puzzle.regions, "pzprv3")
    header = ["pzprv3", "starbattle", puzzle.size, puzzle.size, puzzle.stars, puzzle.size]
    regions = [" ".join(map(str, row)) for row in puzzle.regions.tolist()]
    marks = [" ".join(row.translate(_FROM_MARKS)) for row in game.marks]
    return "\n".join([*map(str, header), *regions, *marks])
