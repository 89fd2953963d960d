"""A template as text: a row a line, with its cells run together or separated."""

import io
from typing import BinaryIO

from starbattle.errors import InputError
from starbattle.formats.source import Source, decoded
from starbattle.formats.tables import Row, split, tables, usual_width


def template_in(stream: BinaryIO) -> list[Row]:
    return _rows(Source(decoded(stream)))


def template_rows(text: str) -> list[Row]:
    return _rows(Source(io.StringIO(text, None)))


def _rows(source: Source) -> list[Row]:
    """In a table, an empty cell is free. A word processor joins three dots into one sign."""
    source.next_piece()
    lines = source.take_lines(lambda *_: True)
    lines = [line.rstrip("\n").replace("…", "...") for line in lines if line.strip(" \n")]
    if not lines:
        raise InputError("the template is empty")
    gapped = ([[cell or "." for cell in split(line, sign)] for line in lines] for sign in "\t,;")
    readings = [*gapped, *tables(lines)]
    square = (rows for rows in readings if usual_width(rows) == len(rows))
    return next(square, max(readings, key=usual_width))
