"""Lines that hold no square: are they a damaged grid, and what is wrong with it?"""

import re
from collections.abc import Sequence

from starbattle.errors import InputError, ParseError
from starbattle.formats.grids import readings
from starbattle.formats.source import Line
from starbattle.formats.squares import resemble_regions
from starbattle.formats.tables import Row, has_row_headings, is_heading, usual_width
from starbattle.formats.transcript import WEB_PAGE, NoBoard
from starbattle.support.arguments import board_size
from starbattle.vocabulary import cell_name, counted

_OTHER_KINDS = {
    re.compile(r".*<(div|span|t[dr]|table|section|button|li)\b"): WEB_PAGE,
    re.compile(r".*([─-╿]{4}|\+[-=]{2,}\+|\|_|_\|)"): (
        "a drawing's walls are not read: give a label a cell, or use --format json"
    ),
}
"""What a line may show its paragraph to be, and why that is not read."""


def damaged_grid(lines: Sequence[Line]) -> tuple[range, NoBoard] | None:
    """Find the lines that are most like a grid, and return their numbers with the grid's fault.

    Returns None if all the lines are prose.
    """
    for sign, cause in _OTHER_KINDS.items():
        if found := [line for line, text in lines if sign.match(text[:1000])]:
            return range(found[0], lines[-1][0] + 1), NoBoard(InputError(cause))
    if len(lines) < 2:
        return None
    kept, rows = max(readings(lines), key=lambda table: _squareness(table[1]))
    width = usual_width(rows)
    fitting = [at for at, row in enumerate(rows) if _fits(row, width)]
    if len(fitting) < 2 or width < 3:
        return None
    kept, rows = kept[fitting[0] : fitting[-1] + 1], rows[fitting[0] : fitting[-1] + 1]
    regular = [row for row in rows if len(row) == width]
    is_damaged = resemble_regions(regular) and 2 * len(fitting) > len(rows)
    labels = {label for row in regular for label in row}
    if not is_damaged and (len(regular) < 3 or 2 * len(labels) > len(regular) * width):
        return None
    return range(kept[0][0], kept[-1][0] + 1), NoBoard(_fault(kept, rows), is_damaged=is_damaged)


def _fits(row: Row, width: int) -> bool:
    return len(row) == width or (len(row) >= max(3, width / 2) and resemble_regions([row]))


def _squareness(rows: list[Row]) -> tuple[int, int]:
    width = usual_width(rows)
    regular = sum(len(row) == width for row in rows) if width > 2 else 0
    return regular, -abs(width - regular)


def _fault(lines: list[Line], rows: list[Row]) -> InputError:
    if (is_heading(rows[0]) or is_heading(rows[0][1:])) and rows[0] not in rows[1:]:
        lines, rows = lines[1:], rows[1:]
    if has_row_headings(rows):
        rows = [row[1:] for row in rows]
    width, first = usual_width(rows), lines[0][0]
    for at, ((line, text), row) in enumerate(zip(lines, rows, strict=True)):
        cells = list(text.replace(" ", "\0")) if len(text) == width != len(row) else row
        for column, cell in enumerate(cells if len(cells) == width else ()):
            if cell in ("", "\0"):
                return ParseError(f"cell {cell_name((at, column))} has no region", line=line)
        if len(row) != width:
            widths = f"this row has {counted(len(row), 'cell')}, and most have {width}"
            return ParseError(f"the grid is ragged: {widths}", line=line)
    if len(rows) != width:
        shape = f"{counted(len(rows), 'row')} of {width} cells"
        return ParseError(f"the grid is not square: it has {shape}", line=first)
    try:
        board_size(width)
    except InputError as error:
        return ParseError(str(error), line=first)
    return ParseError("the line next to the grid may be one more row of it", line=first)
