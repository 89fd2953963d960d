"""Cutting lines into cells, as people and spreadsheets separate them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from string import ascii_uppercase

from starbattle.formats.transcript import as_number
from starbattle.vocabulary import SMALLEST, region_name

Row = list[str]

COMMENT = re.compile(r"#(?![0-9A-Fa-f]{6}\W|[0-9]+[,;\t])|//|%|;;")
"""Matches the start of a comment, but not a colour such as #ffc992, or a field such as #12."""
_ROUND_A_CELL = " \t\n\"'“”‘’"  # noqa: RUF001
_SEPARATORS = "\t,;| "
_IN_BLOCKS = re.compile(r"[^\s,;|]{2,}+(?:[\s|]++[^\s,;|]{2,}+)+|(?:[^\s|] ){2,}+\|(?: \S)+")
"""Matches a row whose cells are grouped in blocks, to make it easier to read."""
_FRAME = re.compile(
    r"^.*\w[:=](?: |$)|^.*? = |^(?:[->] )+"  # A name, a time, a bullet or a quotation's mark.
    r"|</?\w+>|\[/?[A-Za-z]{3,}\]|\*\*(?=\w)|(?<=\w)\*\*|\\n"  # Markup.
    r"""|\b\w++!?(?=\(["']|\[\w+,)|[(){}`"'&\\|│;]| -> |[,+]$"""
    r"|\[(?!\w\w?\])|(?<!\[\w)(?<!\[\w\w)\]"  # Brackets round one label mark a star.
)
_NUMBERED = re.compile(r"(\D{0,12}?)([0-9]{1,3})(?:\.0+)?[.:)]?")


def tables(lines: Sequence[str]) -> Iterator[list[Row]]:
    """Yield the lines as rows of cells, once for each separator that they might be using."""
    enough = min(len(lines) / 2, SMALLEST)
    for separator in _SEPARATORS:
        if separator == " " or sum(separator in line for line in lines) >= enough:
            yield _spelt_out(_trimmed([split(line, separator) for line in lines]))
    if any(sign in line for line in lines for sign in ",;|\"'"):  # These may be labels too.
        yield _spelt_out([line.split() for line in lines])
    if sum(bool(_IN_BLOCKS.fullmatch(line)) for line in lines) >= SMALLEST:
        yield [characters(re.sub(r"[\s|]", "", line)) for line in lines]


def unframed(line: str) -> str:
    """Strip a line of the code, markup or quoting that surrounds a row."""
    return _FRAME.sub(" ", line).strip()


def _trimmed(rows: list[Row]) -> list[Row]:
    """Remove the empty cells at either end of each row, unless they are gaps within the grid."""
    used = [[place for place, cell in enumerate(row) if cell] for row in rows]
    spans = [(places[0], places[-1] + 1) if places else (0, 0) for places in used]
    left, right = Counter(spans).most_common(1)[0][0] if spans else (0, 0)
    return [
        row[left:right]
        if left <= start and stop <= right <= len(row) and 2 * len(places) > right - left
        else row[start:stop]
        for row, places, (start, stop) in zip(rows, used, spans, strict=True)
    ]


def _spelt_out(rows: list[Row]) -> list[Row]:
    """Split rows that are one run of characters, perhaps after a heading, into single cells.

    A row is split only if the rows round it have the same form.
    """
    short = [len(row) if 0 < len(row) <= 2 else 0 for row in rows]
    usual = usual_width([row for row in rows if row and not COMMENT.match(row[0])] or rows)
    in_runs: list[bool] = []
    for width, run in groupby(short):
        length = len(list(run))
        in_runs += [width > 0 and (width == usual or length >= SMALLEST)] * length
    return [
        [*row[:-1], *characters(row[-1])] if is_run else row
        for row, is_run in zip(rows, in_runs, strict=True)
    ]


def cells_in(line: str) -> Row:
    """The cells of a row that stands alone."""
    return list(line) if line.isascii() and line.isalnum() else next(tables([line]))[0]


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if row)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def split(line: str, separator: str) -> Row:
    cells = line.strip(_SEPARATORS).split() if separator == " " else _fields(line, separator)
    return [cell.strip(_ROUND_A_CELL) for cell in cells]


def as_written(line: str, separator: str) -> Row:
    """Split a table's row. Each field keeps its text, but for the spaces that only pad it."""
    fields = _fields(line, separator) if separator else []
    return [it if '"{}"'.format(it.replace('"', '""')) in line else it.strip() for it in fields]


def _fields(line: str, separator: str) -> Row:
    if '"' not in line:
        return line.split(separator)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [line]


def characters(text: str) -> Row:
    if text.isascii():
        return list(text)
    import regex

    return list(regex.findall(r"\X", text))


def is_heading(cells: Sequence[str]) -> bool:
    """Is this 0, 1, 2... or 1, 2, 3... or A, B, C... or c1, c2, c3...?"""
    if len(cells) < 4:
        return False
    if cells[0].upper() in ascii_uppercase:
        start = ascii_uppercase.index(cells[0].upper())
        names = [region_name(start + place) for place in range(min(len(cells), 99))]
        return start < 3 and [cell.upper() for cell in cells] == names
    found = [_NUMBERED.fullmatch(cell) for cell in cells]
    steps = [(part[1], int(part[2])) for part in found if part]
    return (
        len(steps) == len(cells)
        and steps[0][1] < 4
        and all(b == (a[0], a[1] + 1) for a, b in pairwise(steps))
    )


def has_row_headings(rows: Sequence[Row]) -> bool:
    """Whether the first column numbers the rows. If it equals another column, it is data."""
    if not is_heading([row[0] for row in rows]):
        return False
    first, *others = zip(*rows, strict=False)
    return first not in others


def numbers_in(line: str) -> list[int] | None:
    """Return the numbers of a line that holds one to three numbers and nothing else; or None."""
    words = re.findall(r"[^\s,;|\"'xX×]+", line[:1000])  # noqa: RUF001
    numbers = [number for word in words if (number := as_number(word)) is not None]
    return numbers if 0 < len(numbers) == len(words) <= 3 else None


def looks_like_a_row(line: str) -> bool:
    """Whether a line repeats labels side by side, as a row of regions does and prose does not."""
    for (row,) in tables([line]):
        repeats = sum(one == other for one, other in pairwise(row) if one not in "-=_*~#,;|")
        if len(row) >= 3 and 4 * repeats >= len(row) and not numbers_in(line):
            return True
    return False
