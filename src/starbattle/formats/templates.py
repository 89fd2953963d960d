"""A template as text: a row a line, with its cells run together or separated."""

import io
from typing import BinaryIO

from starbattle.errors import InputError
from starbattle.formats.source import Source, decoded
from starbattle.formats.tables import Row, split, tables, usual_width
from starbattle.vocabulary import SMALLEST


def template_in(stream: BinaryIO) -> list[Row]:
    return _rows(Source(decoded(stream)))


def template_rows(text: str) -> list[Row]:
    return _rows(Source(io.StringIO(text, None)))


def _rows(source: Source) -> list[Row]:
    """Read a template's rows.

    In a table, an empty cell is free. An ellipsis counts as the three dots that a word processor
    joined.
    """
    source.next_piece()
    lines = source.take_lines(lambda *_: True)
    lines = [line.rstrip("\n").replace("…", "...") for line in lines if line.strip(" \n")]
    if not lines:
        raise InputError("the template is empty")
    gapped = ([[cell or "." for cell in split(line, sign)] for line in lines] for sign in "\t,;")
    readings = [*gapped, *tables(lines)]
    square = (rows for rows in map(_untitled, readings) if len(rows) == usual_width(rows))
    return next(square, None) or next(
        (rows for rows in readings if usual_width(rows) >= SMALLEST), readings[-1]
    )


def _untitled(rows: list[Row]) -> list[Row]:
    """Drop the lines above and below the grid."""
    width = usual_width(rows)
    full = [number for number, row in enumerate(rows) if len(row) == width >= SMALLEST]
    return rows[full[0] : full[-1] + 1] if full else rows
