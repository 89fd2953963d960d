"""Listing the candidates of a text, in order. `choosing` then says which are its puzzles."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, takewhile
from typing import TextIO

from starbattle.errors import InputError, ParseError
from starbattle.formats.choosing import chosen
from starbattle.formats.columns import Columns, place_of_board
from starbattle.formats.grid_faults import damaged_grid
from starbattle.formats.grids import Block, blocks_in
from starbattle.formats.known import format_of
from starbattle.formats.lists import listed_square
from starbattle.formats.passages import MOST_STRAYS, Sighting
from starbattle.formats.prose import BEFORE_DATA, in_sentence, prose
from starbattle.formats.source import BINARY, MOST_CHARACTERS, BadLineError, Line, Source, unwrapped
from starbattle.formats.tables import COMMENT, numbers_in
from starbattle.formats.transcript import Candidate, Found, NoBoard, Setting, Transcript
from starbattle.formats.values import Finder
from starbattle.vocabulary import LARGEST, SMALLEST

_HEADER = re.compile(r"([0-9]{1,2}) \1 [0-9]{1,2}")
_FENCE = re.compile(r"\s*```[a-z]*\s*")
_ROW_OF_SIGNS = re.compile(r"\S( \S){3,}")
_COMMENT = InputError("this line is a comment")
_LONGEST_PARAGRAPH = 3 * LARGEST
_MOST_NESTING = 3
"""How deep to look for text within text: a string in a record may hold a record with more
strings."""


def found_in(stream: TextIO, nesting: int = 0) -> Iterator[Found]:
    """The puzzles of a text, good and bad, each with its line."""
    source = Source(stream, partial(_in_string, nesting + 1))
    return chosen(iter(_Splitter(source)), source)


def _in_string(nesting: int, text: str) -> list[Candidate]:
    if nesting > _MOST_NESTING:
        return []
    try:
        found = [each for _, each in found_in(io.StringIO(text, None), nesting)]
    except InputError:
        return []
    candidates = [each for each in found if not isinstance(each, Setting)]
    return [each for each in candidates if not (isinstance(each, NoBoard) and each.text)]


class _Splitter:
    """Cuts a text into sightings.

    Lines of no known format gather into paragraphs, which may hold grids or a table. A paragraph
    that holds neither waits, because it may be part of a grid with empty lines in it.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._finder = Finder(source.search)
        self._paragraph: list[Line] = []
        self._waiting: list[Line] = []
        self._waiting_length = 0
        self._columns: Columns | None = None
        self._is_first = True
        self._empty_line = self._grid_line = 0
        """The numbers of the latest empty line, and of the last line of the latest grid."""

    def __iter__(self) -> Iterator[Sighting | None]:
        while True:  # Each turn uses up a line at least.
            try:
                yield from self._rest()
                return
            except BadLineError as error:
                if self._is_first and error.cause == BINARY:
                    raise
                bad = error.line or 0, InputError(error.cause)
            yield from self._interrupt([bad], "line")
            self._source.drop_line()

    def _rest(self) -> Iterator[Sighting | None]:
        source = self._source
        while source.text or source.next_piece():
            if source.text == "\n":
                source.text, self._empty_line = "", source.line
                yield from self._end_paragraph() if self._paragraph else ()
                if self._grid_line == source.line - 1 and source.has_paused():
                    yield None
                continue
            line, format = source.line, format_of(source.text)
            if format and not self._is_table_row(format.name):
                yield from self._interrupt(format.take(source), format.name)
                continue
            if not format and (words := BEFORE_DATA.match(source.text)):
                text, source.text = words[0], source.text[words.end() :]
            else:
                text = source.take_row().rstrip("\n").strip(" ")
            is_blank = not (unwrapped(text) or _ROW_OF_SIGNS.fullmatch(text))
            if is_blank or _FENCE.fullmatch(text):
                yield from self._end_paragraph()
                continue
            if len(self._paragraph) > SMALLEST and _HEADER.fullmatch(unwrapped(text)):
                yield from self._end_paragraph()
            self._paragraph.append((line, text))
            if len(self._paragraph) >= _LONGEST_PARAGRAPH:
                yield from self._end_paragraph(goes_on=True)
        yield from self._interrupt([], "")

    def _is_table_row(self, format: str) -> bool:
        """Whether the current line is a table's row with a link in it, or an empty first field.

        Its board is read with its row, so that the other columns become its fields.
        """
        text, is_link = self._source.text, format in ("puzzlink", "penpa", "sbn")
        is_row = is_link or (format in ("line", "task or letters") and text[:1] in ",;")
        if not is_row or not (self._paragraph or self._columns) or unwrapped(text) == "":
            return False
        return text.count('"') % 2 == 1 or bool(place_of_board(text.strip(), self._finder))

    def _interrupt(self, puzzles: Iterable[Found], format: str) -> Iterator[Sighting]:
        if self._paragraph or self._waiting:
            yield from self._end_paragraph()
            yield from self._end_waiting()
        self._is_first = False
        for line, found in puzzles:
            if isinstance(found, Setting) and self._grid_line > self._empty_line:
                yield Sighting(line, found, "footer")
            else:
                is_prose = isinstance(found, NoBoard) and found.text
                yield Sighting(line, found, "prose" if is_prose else format)

    def _end_paragraph(self, goes_on: bool = False) -> Iterator[Sighting]:
        lines, self._paragraph = self._paragraph, []
        if not lines:
            return
        content = [(line, text) for line, text in lines if not COMMENT.match(text)]
        if goes_on and not content:  # Too many comments to be the title of a board.
            return
        columns = Columns.of(content, self._finder)
        if columns and not _is_a_grid_of_words(columns, lines):
            if not columns.names and self._columns and columns.is_like(self._columns):
                columns.names = self._columns.names
            self._waiting += columns.titles
            self._columns = columns
            yield from self._interrupt(columns.read(is_last=not goes_on), "table")
        elif not goes_on and not self._continues(lines) and (blocks := blocks_in(lines)):
            yield from self._end_waiting()
            yield from self._around(blocks, lines)
        else:
            self._waiting += lines
            self._waiting_length += sum(len(text) for _, text in lines)
            if len(self._waiting) >= MOST_STRAYS or self._waiting_length > MOST_CHARACTERS:
                yield from self._end_waiting(goes_on=True)

    def _continues(self, lines: list[Line]) -> bool:
        return bool(self._waiting) and self._waiting[-1][0] + 1 == lines[0][0]

    def _end_waiting(self, goes_on: bool = False) -> Iterator[Sighting]:
        """Look for grids in the waiting lines.

        If the text goes on, the lines after the last square keep waiting, as they may start
        another.
        """
        lines, self._waiting, self._waiting_length = self._waiting, [], 0
        blocks = blocks_in(lines)
        if goes_on and blocks:
            self._waiting = [line for line in lines if line[0] > blocks[-1].last]
        return self._around(blocks, lines[: len(lines) - len(self._waiting)])

    def _around(self, blocks: list[Block], lines: list[Line]) -> Iterator[Sighting]:
        """Yield the squares of the `blocks`, and a sighting for each of the lines round them."""
        self._is_first &= not blocks
        others: list[Line] = []
        ahead = blocks[::-1]
        for at, (line, text) in enumerate(lines):
            if not ahead or line < ahead[-1].first:
                others.append((line, text))
            elif line == ahead[-1].last:
                block, self._grid_line = ahead.pop(), line
                yield from self._without_squares(others)
                others = []
                if not ahead and _is_misplaced_header(line, lines[at + 1 : at + 1 + SMALLEST]):
                    cause = "these numbers follow the grid; a header goes above it"
                    yield Sighting(block.first, ParseError(cause, line=line + 1), "grid")
                else:
                    yield from (Sighting(*square, "grid") for square in block.squares)
        yield from self._without_squares(others)

    def _without_squares(self, lines: list[Line]) -> Iterator[Sighting]:
        content = [(line, text) for line, text in lines if not COMMENT.match(text)]
        faults: dict[int, NoBoard] = {}
        for group in _paragraphs(content):
            if damaged := damaged_grid(group):
                span, fault = damaged
                faults |= dict.fromkeys(span, fault)
        for line, text in lines:
            if COMMENT.match(text) and not _lists_a_board(text):
                yield Sighting(line, NoBoard(_COMMENT, text=text), "comment")
            elif line not in faults:
                yield from self._in_sentence(line, text)
            elif faults[line] is not faults.get(line - 1):
                yield Sighting(line, faults[line], "grid")
            elif not faults[line].is_damaged:
                yield Sighting(line, prose(text), "comment")

    def _in_sentence(self, line: int, text: str) -> Iterator[Sighting]:
        """Yield a line of prose, and any boards in it.

        The words round a board count as its title.
        """
        found = in_sentence(text, self._finder)
        yield Sighting(line, prose(text), "comment" if found else "prose")
        yield from (Sighting(line, each, "list") for each in found)


def _paragraphs(lines: list[Line]) -> list[list[Line]]:
    """Group lines into runs with no empty line between. Consecutive single lines form one group."""
    runs: list[list[Line]] = []
    for line, text in lines:
        if runs and runs[-1][-1][0] + 1 == line:
            runs[-1].append((line, text))
        else:
            runs.append([(line, text)])
    groups: list[list[Line]] = []
    for is_alone, neighbours in groupby(runs, lambda run: len(run) == 1):
        alike = list(neighbours)
        groups += [[run[0] for run in alike]] if is_alone else alike
    return groups


def _is_a_grid_of_words(columns: Columns, lines: list[Line]) -> bool:
    """Whether lines that each seem to hold a board are really one grid with words as labels.

    For example, a row of seven labels of seven letters each looks like a board on one line.
    """
    may_be_a_grid = not columns.separator and len(lines) <= 2 * LARGEST
    return may_be_a_grid and any(block.boards for block in blocks_in(lines))


def _lists_a_board(text: str) -> bool:
    """Whether a seeming comment is a board on one line, whose first cell is a blocked `#`."""
    return " " not in text and isinstance(listed_square(text), Transcript)


def _is_misplaced_header(last: int, below: Sequence[Line]) -> bool:
    numbers = list(takewhile(lambda line: numbers_in(line[1]), below))
    return 0 < len(numbers) < SMALLEST and numbers[0][0] == last + 1
