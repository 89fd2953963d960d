"""Penpa+ links, which hold a drawing and not a puzzle: its lines, shading, numbers and symbols.

Cells are numbered row by row on a sheet two cells larger on each side. Corners follow them, each
numbered as the cell above and to its left.
"""

import base64
import json
import re
import zlib
from collections.abc import Iterator
from itertools import accumulate
from typing import Any
from urllib.parse import unquote

import numpy as np

from starbattle.errors import InputError
from starbattle.formats.source import MOST_CHARACTERS
from starbattle.formats.transcript import Transcript, as_number, square_size, titled_stars
from starbattle.regions import rooms
from starbattle.support.arguments import brief
from starbattle.vocabulary import BLOCKED, Grid, Mark, Record

LINK = re.compile(r"\bm=(?:edit|solve)&(?:amp;)?p=([\w+/=%]*)")

_SHORT_KEY = re.compile(r'"(?:[^"\\]|\\.)*+"|(z\w)')
_WALLS, _LONG_WALLS, _NUMBERS, _SYMBOLS, _SHADING = "zE", "z2", "zN", "zY", "zS"
_GREYS = 1, 3, 4, 8
_LARGEST_SHEET = 128


def read(line: str) -> Iterator[Transcript]:
    return map(_read_link, LINK.findall(line))


def _read_link(code: str) -> Transcript:
    parts = _inflated(unquote(code)).split("\n")
    header = parts[0].split(",")
    if header[0] not in ("square", "sudoku"):
        grid = "hexagonal" if header[0] == "hex" else brief(header[0])
        raise InputError(f"this Penpa+ grid is {grid}, and only square cells are read")
    try:
        return _read(header, *(_parsed(parts[at]) for at in (3, 4, 5)))
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise InputError("the link does not hold a Penpa+ drawing that can be read") from None


def _inflated(code: str) -> str:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        data = inflater.decompress(base64.b64decode(code + "=="), MOST_CHARACTERS)
    except (ValueError, zlib.error):
        data = b""
    if len(data) == MOST_CHARACTERS:
        raise InputError("the link unpacks to more than 1 MB, the limit for one puzzle")
    if not inflater.eof:
        raise InputError("the Penpa+ link is cut off or damaged")
    return data.decode(errors="replace")


def _parsed(part: str) -> Any:
    """A link for solving has an empty line where the player's marks would be."""
    quoted = _SHORT_KEY.sub(lambda token: f'"{token[1]}"' if token[1] else token[0], part)
    return json.loads(quoted or "{}")


def _read(header: list[str], question: Record, answer: Record, steps: list[int]) -> Transcript:
    """`steps` lead from each cell of the board to the next."""
    width, height = int(header[1]) + 4, int(header[2]) + 4
    if max(width, height) > _LARGEST_SHEET:
        square_size(width - 4, height - 4)
    sheet = np.arange(width * height).reshape(height, width)
    used = np.isin(sheet, list(accumulate(steps)))
    rows, columns = np.nonzero(used)
    box = np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    points = sheet[box]
    size = square_size(*points.shape[::-1])
    upright, level = _walls(question, sheet)
    regions = np.array(rooms(upright[box][:, :-1], level[box][:-1]))
    regions[~used[box]] = BLOCKED
    shaded = [int(at) for at, shade in question.get(_SHADING, {}).items() if shade in _GREYS]
    is_grey = np.isin(points, shaded)
    # Shading that would cost the board a region is only there for its looks.
    blocks = is_grey.any() and len(set(regions[~is_grey].tolist()) - {BLOCKED}) in (1, size)
    regions[is_grey & blocks] = BLOCKED
    if (regions == regions[0, 0]).all():
        raise InputError("the drawing has neither walls between regions nor blocked cells")
    symbols = question.get(_SYMBOLS, {}) | answer.get(_SYMBOLS, {})
    marks = np.array([[_mark(symbols.get(str(point))) for point in row] for row in points])
    return Transcript(
        _as_shown(regions, header),
        _stars(question, set(map(str, points.ravel()))),
        _as_shown(marks, header).tolist(),
        titled_stars=titled_stars(unquote(" ".join(header[10:]))),
        remark="the grey and black cells are taken to be blocked" * bool(blocks),
    )


def _walls(question: Record, sheet: Grid) -> tuple[Grid, Grid]:
    """Which cells have a wall on their right, and which below them."""
    upright, level = np.zeros((2, *sheet.shape), bool)
    for ends in *question.get(_WALLS, {}), *question.get(_LONG_WALLS, {}):
        corners = sorted(int(end) - sheet.size for end in ends.split(","))
        if len(corners) == 2 and corners[0] >= 0 and corners[1] < sheet.size:
            (top, left), (bottom, right) = (divmod(at, sheet.shape[1]) for at in corners)
            if left == right:
                upright[top + 1 : bottom + 1, left] = True
            elif top == bottom:
                level[top, left + 1 : right + 1] = True
    return upright, level


def _mark(symbol: Any) -> str:
    match symbol:
        case [0, "star", *_] | [4, "ox_B" | "ox_E" | "ox_G", *_]:
            return Mark.X
        case [_, "star", *_]:
            return Mark.STAR
    return Mark.EMPTY


def _stars(question: Record, inside: set[str]) -> int | None:
    """The one number in the margin, if a star stands there too."""
    texts, symbols = (
        [value for point, value in question.get(layer, {}).items() if point not in inside]
        for layer in (_NUMBERS, _SYMBOLS)
    )
    numbers = {as_number(str(text).strip("★☆* ")) for text, *_ in texts} - {None}
    has_star = Mark.STAR in map(_mark, symbols) or re.search("[★☆*]", str(texts))
    return numbers.pop() if has_star and len(numbers) == 1 else None


def _as_shown(grid: Grid, header: list[str]) -> Grid:
    """Penpa+ stores a turned or mirrored drawing as it first was."""
    degrees, across, down = (int(float(value)) for value in header[4:7])
    return np.rot90(grid, -(degrees // 90))[:: 1 if down > 0 else -1, :: 1 if across > 0 else -1]
