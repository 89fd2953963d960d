"""Unpacking a Penpa+ link into its drawing: layers of lines, shading, numbers and symbols.

Cells are numbered row by row on a sheet two cells larger on each side. Corners follow them, each
numbered as the cell above and to its left.
"""

import base64
import json
import re
import zlib
from dataclasses import dataclass
from itertools import accumulate
from typing import Any
from urllib.parse import unquote

import numpy as np

from starbattle.errors import InputError
from starbattle.formats.source import MOST_CHARACTERS
from starbattle.formats.transcript import square_size
from starbattle.support.arguments import brief
from starbattle.vocabulary import Grid, Record

_LARGEST_SHEET = 128
_BARE_KEY = re.compile(r'"(?:[^"\\]|\\.)*+"?|(z\w)')
_LAYER_NAMES = {
    "zS": "surface",
    "zL": "line",
    "zE": "lineE",
    "zW": "wall",
    "zC": "cage",
    "zN": "number",
    "z1": "numberS",
    "zY": "symbol",
    "zF": "freeline",
    "z2": "freelineE",
    "zT": "thermo",
    "z3": "arrows",
    "zD": "direction",
    "z0": "squareframe",
    "z5": "polygon",
    "z6": "killercages",
    "z7": "nobulbthermo",
}


@dataclass(frozen=True)
class Drawing:
    header: list[str]
    sheet: Grid
    """The number of each cell of the sheet."""
    used: Grid
    """Which of those cells are part of the board."""
    question: Record
    answer: Record
    """The player's layers."""
    own_colours: Record
    """The colours that the author chose, in place of a layer's standard ones."""

    def as_shown(self, grid: Grid) -> Grid:
        """Turn and mirror a grid as Penpa+ shows it. The link stores the drawing unturned."""
        degrees, across, down = (int(float(value)) for value in self.header[4:7])
        turned = np.rot90(grid, -(degrees // 90))
        return turned[:: 1 if down > 0 else -1, :: 1 if across > 0 else -1]


def unpacked(code: str) -> Drawing:
    """Decode the drawing in a link.

    Malformed data can raise built-in errors such as `ValueError`.
    """
    parts = _inflated(unquote(code)).split("\n")
    header = parts[0].split(",")
    if header[0] not in ("square", "sudoku"):
        grid = "hexagonal" if header[0] == "hex" else brief(header[0])
        raise InputError(f"this Penpa+ grid is {grid}, and only square cells are read")
    width, height = int(header[1]) + 4, int(header[2]) + 4
    if not 4 < min(width, height) <= max(width, height) <= _LARGEST_SHEET:
        square_size(width - 4, height - 4)
    sheet = np.arange(width * height).reshape(height, width)
    steps = _parsed(parts[5])  # Each step leads from one cell of the board to the next.
    if len(steps) > sheet.size or any(type(step) is not int for step in steps):
        raise ValueError
    has_own_colours = parts[13:14] in (["1"], ['"true"'], ["true"])
    return Drawing(
        header,
        sheet,
        np.isin(sheet, list(accumulate(steps))),
        _layers(parts[3]),
        _layers(parts[4]),
        _layers(parts[14]) if has_own_colours else {},
    )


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


def _layers(part: str) -> Record:
    """The layers that hold something, by their long names."""
    return {_LAYER_NAMES.get(key, key): layer for key, layer in _parsed(part).items() if layer}


def _parsed(part: str) -> Any:
    """Parse one line of a link as JSON, in which Penpa+ leaves short keys unquoted.

    The line may be empty, as the player's layers are in a link for solving.
    """
    quoted = _BARE_KEY.sub(lambda token: f'"{token[1]}"' if token[1] else token[0], part)
    return json.loads(quoted.replace('"zO"', "null") or "{}")
