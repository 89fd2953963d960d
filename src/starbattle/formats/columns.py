"""Lines that each list a board's cells: alone, or as one column of a CSV file.

A small board on one line looks like a row of a large grid, so whole paragraphs are judged.
"""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence

from starbattle.errors import InputError
from starbattle.formats import lists
from starbattle.formats.source import Line, unwrapped
from starbattle.formats.tables import Row, split
from starbattle.formats.transcript import (
    Found,
    Transcript,
    as_number,
    attempt,
    own_fields,
    stars_among,
)

_NUMBER = re.compile(r"NaN|-?(0|[1-9][0-9]{0,17})((\.|,(?![0-9]{3}$))[0-9]+)?([Ee][-+]?[0-9]+)?")


class Columns:
    """A paragraph of such lines. Its `titles` are the lines above them."""

    def __init__(self, lines: Sequence[Line], first: int) -> None:
        """Line number `first` of these holds a board. Above it may be the columns' names."""
        self.separator, self.column = _place_of_board(lines[first][1]) or ("", 0)
        above = [self._fields(text) for _, text in lines[:first]]
        heads = [at for at, row in enumerate(above) if self._is_header(row, lines[first][1])]
        self.names = max(
            (above[at] for at in heads), key=lambda row: sum(map(bool, row)), default=[]
        )
        self.titles = list(lines[: heads[0] if heads else first])
        self.lines = lines[heads[-1] + 1 if heads else first :]

    @classmethod
    def of(cls, lines: Sequence[Line]) -> "Columns | None":
        """None unless most of the lines hold a board, and they have too few labels for a grid."""
        places = [_place_of_board(text) for _, text in lines]
        boards = [at for at, place in enumerate(places) if place]
        if not boards:
            return None
        columns = cls(lines, boards[0])
        listed = [lists.cells_listed(columns._board(text)) for _, text in lines]
        is_few = len(set().union(*listed)) < len(listed[boards[0]])
        rows = max(len(columns.lines), sum(map(bool, listed)))
        return columns if is_few and (rows < 4 or 2 * len(boards) >= rows) else None

    def is_like(self, other: "Columns") -> bool:
        return (self.separator, self.column) == (other.separator, other.column)

    def read(self) -> Iterator[Found]:
        for line, text in self.lines:
            yield from attempt(line, self._read, text)

    def _read(self, text: str) -> Transcript:
        if not lists.cells_listed(self._board(text)):
            raise InputError("this line is cut off, or does not list a board as the others do")
        board = lists.read_list(self._board(text))
        named = list(zip(self.names, self._fields(text), strict=False))
        board.stars = stars_among(named)
        del named[self.column : self.column + 1]
        board.fields = own_fields((name, _value(field)) for name, field in named if field)
        return board

    def _fields(self, text: str) -> Row:
        return split(text, self.separator) if self.separator else [unwrapped(text)]

    def _board(self, text: str) -> str:
        return "".join(self._fields(text)[self.column : self.column + 1])

    def _is_header(self, row: Row, text: str) -> bool:
        is_wordy = all(as_number(name) is None and not lists.cells_listed(name) for name in row)
        return is_wordy and len(row) > self.column and (len(row) > 1 or len(self._fields(text)) < 2)


def _value(field: str) -> str | float:
    """`007` is a name, and `1,234` could be either of two numbers, so both stay text."""
    number = unicodedata.normalize("NFKC", field)
    return json.loads(number.replace(",", ".")) if _NUMBER.fullmatch(number) else field


def _place_of_board(text: str) -> tuple[str, int] | None:
    """The separator of a line's fields, if it has any, and the field that lists a board."""
    if lists.is_board(lists.cells_listed(unwrapped(text))):
        return "", 0
    for separator in "\t,;":
        for column, field in enumerate(split(text, separator) if separator in text else ()):
            if len(field) >= 16 and lists.is_board(lists.cells_listed(field)):
                return separator, column
    return None
