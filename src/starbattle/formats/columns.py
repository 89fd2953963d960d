"""Lines that each hold a board: alone, or in one column of a table.

A small board on one line looks like a row of a large grid, so whole paragraphs are judged.
"""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from starbattle.errors import InputError
from starbattle.formats import lists, records
from starbattle.formats.prose import prose
from starbattle.formats.source import Line, unwrapped
from starbattle.formats.stated_rules import check_fields
from starbattle.formats.tables import Row, as_written, split
from starbattle.formats.transcript import (
    SHORTEST,
    TWO_BOARDS,
    Candidate,
    Found,
    NoBoard,
    Transcript,
    as_number,
    attempt,
    has_regions,
)
from starbattle.formats.values import Finder

_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]+)?(e[-+][0-9]+)?")
_MOST_COLUMNS, _MOST_BARE = 20_000, 5
_GAP = re.compile(r"[\s,;]")


class Columns:
    """A paragraph in which each line holds a board. `titles` are the lines above the table."""

    def __init__(self, lines: Sequence[Line], first: int, finder: Finder) -> None:
        """`lines[first]` is the first line with a board. The columns' names may be above it."""
        self._finder = finder
        # A row whose other fields are empty looks like a board alone, so later rows may say more.
        places = (place_of_board(text, finder) for _, text in lines[first : first + _MOST_BARE])
        in_a_table = (place for place in places if place and (place[0] or not first))
        self.separator, self.column = next(in_a_table, ("", 0))
        above = [self._fields(text) for _, text in lines[:first]]
        heads = [at for at, row in enumerate(above) if self._is_header(row)]
        self.names = max(
            (above[at] for at in heads), key=lambda row: sum(map(bool, row)), default=[]
        )
        self.titles = list(lines[: heads[0] if heads else first])
        self.lines = lines[heads[-1] + 1 if heads else first :]

    @classmethod
    def of(cls, lines: Sequence[Line], finder: Finder) -> "Columns | None":
        """Read a paragraph as one board a line, or return None.

        Most of the lines must hold a board, and they must have too few labels to be the rows of a
        grid.
        """
        first = next((at for at, line in enumerate(lines) if place_of_board(line[1], finder)), None)
        if first is None:
            return None
        columns = cls(lines, first, finder)
        listed = [lists.cells_listed(columns._board(text)) for _, text in lines]
        if listed[first] and len(set().union(*listed)) >= len(listed[first]):
            return None
        rows = max(len(columns.lines), sum(map(bool, listed)))
        boards = (text for _, text in lines if _holds_a_board(columns._board(text), finder))
        needed = 1 if rows < 4 else -(-rows // 2)
        return columns if len(list(islice(boards, needed))) == needed else None

    def is_like(self, other: "Columns") -> bool:
        return (self.separator, self.column) == (other.separator, other.column)

    def read(self, is_last: bool) -> Iterator[Found]:
        """Yield the board of each row.

        A last row whose field for the board is empty is taken for a footer, such as a total.
        """
        footer = self.lines[-1] if is_last and len(self.lines) > 1 else None
        if footer and self._fields(footer[1])[self.column : self.column + 1] != [""]:
            footer = None
        rows = self.lines[:-1] if footer else self.lines
        found = [each for line, text in rows for each in attempt(line, self._read, text)]
        if footer and isinstance(board := found[-1][1], Transcript):
            board.add_remark(f"line {footer[0]} has no board, and is taken for the table's footer")
        return iter(found)

    def _read(self, text: str) -> list[Candidate]:
        values = self._fields(text)
        names = [*self.names, *[""] * len(values)][: len(values)]
        if any(name.lower() == "rules" for name in names):
            record = {
                name.lower(): _parsed(it)
                for name, it in zip(names, as_written(text, self.separator), strict=False)
                if it
            }
            if "regions" in record and records.states_rules(record):
                return [records.read(record)]
            if isinstance(record.get("rules"), dict):
                check_fields({"rules": record["rules"]})
        found, fields = self._finder.in_record(names, values, is_row=True)
        boards = [each for _, each in found if isinstance(each, Transcript)]
        if len(boards) > 1:
            raise InputError(TWO_BOARDS)
        if errors := [each for _, each in found if isinstance(each, InputError)]:
            raise errors[0]
        if not found and not self.names:
            return [prose(text)]
        if not boards:
            faults = (each for at, each in found if at == self.column and isinstance(each, NoBoard))
            cut = InputError("this line is cut off, or does not list a board as the others do")
            raise next((each.fault for each in faults), cut)
        written = dict(zip(names, as_written(text, self.separator), strict=False))
        boards[0].fields |= {name: _value(written[name]) for name in fields if written.get(name)}
        return list(boards)

    def _fields(self, text: str) -> Row:
        return split(text, self.separator) if self.separator else [unwrapped(text)]

    def _board(self, text: str) -> str:
        return "".join(self._fields(text)[self.column : self.column + 1])

    def _is_header(self, row: Row) -> bool:
        is_wordy = all(as_number(name) is None and not lists.cells_listed(name) for name in row)
        return is_wordy and len(row) > max(self.column, 1)


def _parsed(field: str) -> Any:
    """Read a field of a record that was saved as a table, with its lists and objects as text."""
    if field.startswith(("[", "{")):
        for parse in json.loads, ast.literal_eval:
            with suppress(ValueError, SyntaxError, RecursionError, TypeError, MemoryError):
                return parse(field)
    return _value(field)


def _value(field: str) -> str | float:
    """Convert a field to a number only if it reads back the same. `007` and `1.50` do not."""
    if _NUMBER.fullmatch(field):
        number = int(field) if field.lstrip("-").isdecimal() else float(field)
        return number if str(number) == field else field
    return field


def place_of_board(text: str, finder: Finder) -> tuple[str, int] | None:
    """Find where a line holds a board: the separator of its fields, if any, and the column."""
    if len(text) < SHORTEST:
        return None
    alone = lists.listed_square(unwrapped(text))
    if alone and has_regions(alone):
        return "", 0
    places = {}
    for separator in "\t,;":
        fields = split(text, separator) if 0 < text.count(separator) < _MOST_COLUMNS else []
        for column, field in enumerate(fields if len(fields) > 1 or "\n" in text else ()):
            if _holds_a_board(field, finder) and _is_field(field, separator, text):
                places[separator, column] = len(field)
                break
    # Take the shortest field, because a wrong separator leaves other text attached to the board.
    return min(places, key=places.__getitem__, default=None)


def _is_field(field: str, separator: str, text: str) -> bool:
    """Whether this is really a field. Unquoted words between commas are part of a sentence."""
    return separator != "," or not _GAP.search(field) or f'"{field[:1]}' in text


def _holds_a_board(field: str, finder: Finder) -> bool:
    return any(isinstance(each, Transcript) for each in finder.candidates(field))
