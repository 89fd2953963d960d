"""Plain grids: a row a line, perhaps under a title, a header and a spreadsheet's headings.

Every way of finding a square in the lines is tried. A line may be passed over only if it cannot be
a row of that square, and two squares that differ are a doubt, not a choice.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from starbattle.errors import InputError, ParseError
from starbattle.formats.source import Line
from starbattle.formats.tables import (
    COMMENT,
    Row,
    is_heading,
    looks_like_a_row,
    numbers_in,
    tables,
    usual_width,
)
from starbattle.formats.transcript import OWN_LAYOUT, Transcript, titled_stars, unified
from starbattle.game import Game
from starbattle.regions import numbered
from starbattle.vocabulary import BLOCKED, LARGEST, Grid, cell_name, counted

_Table = tuple[list[Line], list[Row]]

_RULE = re.compile(r"[|:\s]*+---[-|:\s]*")
"""The line under the head of a Markdown table."""


class TooFewRowsError(ParseError):
    """The rest of the grid may follow, after an empty line."""


def write(game: Game) -> str:
    """As puzzlekit and janko.at spell it."""
    puzzle = game.puzzle
    names = ["."] if puzzle.regionless else [str(number + 1) for number in range(puzzle.size)]
    rows = [
        ["@" if region == BLOCKED else names[region] for region in row] for row in puzzle.regions
    ]
    return "\n".join([f"{puzzle.size} {puzzle.size} {puzzle.stars}", *map(" ".join, rows)])


def read(lines: Sequence[Line], above: Sequence[Line]) -> Transcript:
    """The grid in a paragraph of `lines`. Its header may be among the lines `above` those."""
    readings = {}
    candidates = [
        found for rows in tables(_texts(lines)) for found in _without_comments(lines, rows)
    ]
    for kept, rows in candidates:
        for regions, first in _squares(rows):
            readings[regions.tobytes()] = regions, kept[:first], kept[first + len(regions) :]
    if not readings:
        raise _fault(*max(candidates, key=lambda candidate: _squareness(candidate[1])))
    if len(readings) > 1:
        raise InputError("these lines can be read as a grid in more than one way")
    ((regions, before, after),) = readings.values()
    for line, text in after:
        if numbers_in(text):
            raise ParseError("these numbers follow the grid; a header goes above it", line=line)
    top = kept[0][0] if not before else before[-1][0]
    titles = [text for line, text in (*above, *lines) if line <= top or COMMENT.match(text)]
    stars = _stars([*above, *before], len(regions))
    return Transcript(regions, stars, titled_stars=titled_stars("\n".join(titles)))


def _texts(lines: Sequence[Line]) -> list[str]:
    return [text for _, text in lines]


def _without_comments(lines: Sequence[Line], rows: list[Row]) -> Iterator[_Table]:
    """`#` starts a comment, unless the line is as wide as a row: then it may be a blocked cell."""
    pairs = [pair for pair in zip(lines, rows, strict=True) if not _RULE.fullmatch(pair[0][1])]
    plain = [(line, row) for line, row in pairs if row and not COMMENT.match(line[1])]
    width = usual_width([row for _, row in plain])
    fitting = [(line, row) for line, row in pairs if len(row) == width or (line, row) in plain]
    for kept in [fitting, plain][: 1 + (len(fitting) > width + 1 and plain != fitting)]:
        yield [line for line, _ in kept], [row for _, row in kept]


def _squares(rows: list[Row]) -> Iterator[tuple[Grid, int]]:
    """Each valid square and the index of its first row. Row headings are tried first."""
    width = usual_width(rows)
    for headed in 1, 0:
        size, found = width - headed, False
        for first in range(len(rows) - size + 1 if 0 < size <= LARGEST else 0):
            square, others = rows[first : first + size], rows[:first] + rows[first + size :]
            if any(len(row) != width for row in square) or (
                headed and not _has_row_headings(square)
            ):
                continue
            cells = [row[headed:] for row in square]
            labels = {label.casefold() for row in cells for label in row}
            with suppress(InputError):
                regions = numbered(unified(cells))
                if not any(row in square or _might_be_a_row(row, labels, size) for row in others):
                    yield regions, first
                    found = True
        if found:
            return


def _has_row_headings(rows: list[Row]) -> bool:
    """A first column that equals another is one more column of the grid."""
    first, *others = zip(*rows, strict=False)
    return is_heading(first) and first not in others


def _might_be_a_row(row: Row, labels: set[str], size: int) -> bool:
    if len(row) < 4 or is_heading(row) or is_heading(row[1:]):
        return False
    known, repeats = sum(cell.casefold() in labels for cell in row), looks_like_a_row(" ".join(row))
    if repeats and len(row) in (size, size + 1):
        return True
    return 2 * known > max(len(row), size) and (known >= len(row) - 1 or repeats)


def _stars(lines: Sequence[Line], size: int) -> int | None:
    """The header is K, or N and K, or N, N and K. A year, or the size alone, says nothing of K."""
    header = [
        (line, found) for line, text in lines if (found := numbers_in(text)) and found[0] <= LARGEST
    ]
    numbers = [number for _, found in header for number in found]
    *sizes, last = numbers or [size]
    if len(sizes) > 2 or any(number != size for number in sizes):
        spelt = " ".join(map(str, numbers))
        raise ParseError(
            f"the header says {spelt}, but the grid is {size} by {size}", line=header[0][0]
        )
    return None if last == size and len(sizes) < 2 else last


def _squareness(rows: list[Row]) -> tuple[int, int]:
    width = usual_width(rows)
    regular = sum(len(row) == width for row in rows)
    return regular * (width > 2), -abs(width - regular)


def _fault(lines: list[Line], rows: list[Row]) -> InputError:
    """Why the likeliest reading is not a puzzle."""
    if any(re.match(r"\s*(┌───|\+---)", text) for _, text in lines):
        return InputError("this is a board drawn for people: write it with --format json instead")
    width = usual_width(rows)
    wanted = [
        len(row) == width or looks_like_a_row(text)
        for (_, text), row in zip(lines, rows, strict=True)
    ]
    if not any(wanted):
        return InputError(f"this is not a puzzle in any known format; {OWN_LAYOUT}")
    first = wanted.index(True)
    if is_heading(rows[first]) or is_heading(rows[first][1:]):
        first += rows[first] not in rows[first + 1 :] and first + 1 < len(rows)
    lines, rows = lines[first:], rows[first:]
    if all(rows) and _has_row_headings(rows):
        rows, width = [row[1:] for row in rows], width - 1
    for at, ((line, text), row) in enumerate(zip(lines, rows, strict=True)):
        cells = list(text.replace(" ", "\0")) if len(text) == width != len(row) else row
        for column, cell in enumerate(cells if len(cells) == width else ()):
            if cell in ("", "\0"):
                return ParseError(f"cell {cell_name((at, column))} has no region", line=line)
        if len(row) != width:
            widths = f"this row has {counted(len(row), 'cell')}, and most have {width}"
            return ParseError(f"the grid is ragged: {widths}", line=line)
    if len(rows) != width:
        kind = TooFewRowsError if len(rows) < width <= LARGEST else ParseError
        shape = f"{counted(len(rows), 'row')} of {width} cells"
        return kind(f"the grid is not square: it has {shape}", line=lines[0][0])
    try:
        numbered(unified(rows))
    except InputError as error:
        is_foreign = 2 * len({label for row in rows for label in row}) > 3 * width
        return ParseError(f"{error}; {OWN_LAYOUT}" if is_foreign else str(error), line=lines[0][0])
    return ParseError("the line above the grid may be one more row of it", line=lines[0][0])
