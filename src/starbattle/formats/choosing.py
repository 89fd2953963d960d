"""Choosing among the candidates of a text: what is a puzzle, an answer, a fault, or just words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from starbattle.errors import InputError
from starbattle.formats.answers import Answer, answer_to
from starbattle.formats.arrays import is_same
from starbattle.formats.headers import header_in, read_header
from starbattle.formats.source import Line, UnreadableError
from starbattle.formats.stated_rules import doubt_from
from starbattle.formats.transcript import (
    OWN_LAYOUT,
    Candidate,
    Found,
    NoBoard,
    Setting,
    Transcript,
    titled_stars,
)
from starbattle.vocabulary import SMALLEST

MOST_STRAYS = 2_000
"""After this many lines without a board, a fault is reported whatever may follow."""

_WORDS = re.compile(r"\W*\w\S* +\S.*[^\W\d]|[^\W\d]\w* \S|\w+[.:!?]$")
_WORD = re.compile(r"[^\W\d]{2,}")
_DATA = re.compile(r"(?!.*[^\W\d]{3})\D*\d+\D+\d")
"""Matches a line of several numbers and no words."""
_LARGEST_BY_CHANCE = 8
_BY_CHANCE = "these lines may be a part of a table, and lists of cells are not read"
_NO_GRID = f"these numbers make no grid, and lists of cells are not read; {OWN_LAYOUT}"
_AMONG_WORDS = "grid", "source code"
"""These formats usually have other text round them. The others come in lists, one after another."""


class Sighting(NamedTuple):
    """A candidate or a setting, with the line at which it starts."""

    line: int
    found: Candidate | Setting
    format: str
    """The name of a format; or `prose`, `comment`, or `footer` for a setting under a grid."""


class _Stray(NamedTuple):
    """Something that is not a board. It is a fault only if it stands where a board should."""

    line: int
    found: NoBoard
    format: str


class Chooser:
    """Turns a stream of sightings into puzzles, settings and faults.

    A grid is held back until it is known whether its answer follows. A sighting of None means that
    the writer has paused and may be waiting for a reply, so the held grid is released.
    """

    def __init__(self, sightings: Iterable[Sighting | None]) -> None:
        self._sightings = sightings
        self._strays: list[_Stray] = []
        self._last: Sighting | None = None
        """The latest puzzle, good or bad."""
        self._is_held = self._is_answered = False
        """Whether the latest puzzle is still held back, and whether it has a whole answer."""
        self._has_titles = self._has_settings = self._is_list = False
        """Whether the text so far has had titles, settings, and at least two puzzles."""
        self._title: list[str] = []
        self._data_above = 0
        """The words above the latest puzzle, and the lines of data since the last sound board."""

    def __iter__(self) -> Iterator[Found]:
        try:
            for sighting in self._sightings:
                yield from self._take(sighting) if sighting else self._release()
        except UnreadableError:
            yield from self._release()
            raise
        yield from self._end_strays(is_too_long=False)

    def _take(self, sighting: Sighting) -> Iterator[Found]:
        line, found, format = sighting
        if isinstance(found, Setting):
            yield from self._setting(line, found, follows_a_grid=format == "footer")
        elif self._last and format != "json" and self._is_answer(sighting):
            return
        elif isinstance(found, NoBoard) and not found.is_damaged:
            self._strays.append(_Stray(line, found, format))
            if max(len(self._strays), line - self._strays[0].line) >= MOST_STRAYS:
                yield from self._end_strays(is_too_long=True)
        else:
            yield from self._puzzle(sighting)

    def _setting(self, line: int, setting: Setting, follows_a_grid: bool) -> Iterator[Found]:
        """Apply a setting such as `stars = 2` to the boards below it.

        If the text's first setting comes directly under a grid, it applies to that grid instead.
        """
        board = self._last.found if self._last and self._is_held else None
        if follows_a_grid and not self._has_settings and isinstance(board, Transcript):
            board.stars = board.stars or setting.stars
            return
        self._has_settings = True
        yield from self._release()
        yield line, setting

    def _is_answer(self, sighting: Sighting) -> bool:
        """Attach the sighting to the latest board if it is an answer to it, and say whether it is.

        A second answer is kept aside, because it may belong to the next board.
        """
        board, square = self._last.found if self._last else None, sighting.found
        if not isinstance(board, Transcript) or not isinstance(square, Transcript | NoBoard):
            return False
        answer = answer_to(board, square)
        if not answer or (not answer.is_complete and header_in(self._words())):
            return False
        if not answer.is_complete and isinstance(square, Transcript):
            if self._is_answered or not self._is_held:
                return False
            board.add_remark(f"the grid at line {sighting.line} is read as marks on this board")
        if self._is_answered:
            spare = NoBoard(InputError("this is a second answer"), square.spelling)
            self._strays = [_Stray(sighting.line, spare, "comment")]
            return True
        self._note_titles(board)
        if self._is_held:
            _mark(board, answer)
        self._strays, self._is_answered = [], answer.is_complete
        return True

    def _words(self) -> list[Line]:
        return [(line, found.text) for line, found, format in self._strays if format == "prose"]

    def _puzzle(self, sighting: Sighting) -> Iterator[Found]:
        self._doubt_chance_board()
        answer = self._answer_above(sighting)
        title = [text for _, text in self._words() if _WORD.search(text)]
        data = _data_lines(self._strays)
        if isinstance(board := sighting.found, Transcript):
            board.has_labels |= sighting.format == "grid"
            self._note_titles(board)
            if answer:
                _mark(board, answer)
            sighting = self._headed(sighting, board)
        if self._is_reprint(sighting, title):
            self._strays = []
            return
        yield from self._release()
        yield from self._faults(sighting)
        is_sound = (
            self._last and isinstance(last := self._last.found, Transcript) and not last.doubt
        )
        self._title, self._data_above = title, data if is_sound else self._data_above + data
        self._is_list = self._last is not None
        self._last, self._is_held, self._is_answered = sighting, True, answer is not None
        if sighting.format not in _AMONG_WORDS:
            yield from self._release()

    def _is_reprint(self, sighting: Sighting, title: list[str]) -> bool:
        """Whether a log prints the latest board again, after some words.

        In a list, where the titles differ only in their numbers, a board may well occur twice.
        """
        last, board = self._last, sighting.found
        if not (last and isinstance(last.found, Transcript) and isinstance(board, Transcript)):
            return False
        above, between = (_WORD.findall("".join(lines[-1:])) for lines in (self._title, title))
        is_next = above == between and (self._title[-1:] != title[-1:] or self._is_answered)
        is_announced = "".join(title).endswith((":", "...")) or (above and above != between)
        is_in_a_log = last.format in _AMONG_WORDS or sighting.format in _AMONG_WORDS
        is_likely = between and is_announced and is_in_a_log and not is_next
        if not (is_likely and is_same(last.found, board)):
            return False
        first = last.found
        if board.marks or (board.stars and not first.stars and not self._is_held):
            return False  # It says more than the first did.
        first.stars, first.doubt = first.stars or board.stars, first.doubt or board.doubt
        first.titled_stars |= board.titled_stars
        if "again" not in first.remark:
            first.add_remark(f"line {sighting.line} prints the board again, and is passed over")
        return True

    def _doubt_chance_board(self) -> None:
        """Doubt a small board that leaves most of the numbers round it unexplained.

        A few lines of a long table can have a label for each row by chance.
        """
        last, data = self._last, self._data_above + _data_lines(self._strays)
        if last and self._is_held and isinstance(last.found, Transcript) and last.format == "grid":
            size = len(last.found.labels)
            if size <= _LARGEST_BY_CHANCE and data > 2 * size:
                last.found.doubt = last.found.doubt or _BY_CHANCE

    def _answer_above(self, sighting: Sighting) -> Answer | None:
        for stray in reversed(self._strays):
            if (answer := answer_to(sighting.found, stray.found)) and answer.is_complete:
                self._strays.remove(stray)
                return answer
        if self._last and self._is_held and not self._is_answered:
            answer = answer_to(sighting.found, self._last.found)
            if answer and answer.is_complete:
                self._is_held = False
                return answer
        return None

    def _headed(self, sighting: Sighting, board: Transcript) -> Sighting:
        """Give a board that states no stars those of the header above it.

        A grid's line number also moves up to where its title starts.
        """
        words = self._words()
        header = header_in(words) if board.stars is None else []
        above, used = dict(words), dict(header)
        self._strays = [stray for stray in self._strays if stray.line not in used]
        while sighting.format == "grid" and sighting.line - 1 in above:
            sighting = sighting._replace(line=sighting.line - 1)
        try:
            read_header(header, board)
        except InputError as error:
            return sighting._replace(found=error)
        return sighting

    def _note_titles(self, board: Transcript) -> None:
        if not self._strays:
            return
        titles = "\n".join(stray.found.text for stray in self._strays)
        board.titled_stars |= titled_stars(titles)
        board.doubt = board.doubt or doubt_from(titles)

    def _release(self) -> Iterator[Found]:
        if self._last and self._is_held:
            self._is_held = False
            yield self._last.line, self._last.found

    def _end_strays(self, is_too_long: bool) -> Iterator[Found]:
        self._doubt_chance_board()
        if self._last and self._is_held and isinstance(self._last.found, Transcript):
            self._note_titles(self._last.found)
        strays = [stray for stray in self._strays if stray.format != "comment"]
        faults = self._faults(None)
        if strays and not faults and (is_too_long or not self._last):
            likeliest = next((stray for stray in strays if stray.format != "prose"), strays[0])
            is_data = 2 * _data_lines(strays) > max(len(strays), SMALLEST**2)
            faults = [
                (likeliest.line, NoBoard(InputError(_NO_GRID)) if is_data else likeliest.found)
            ]
        yield from self._release()
        yield from faults

    def _faults(self, after: Sighting | None) -> list[Found]:
        """Clear the strays, and return as faults those that stand in a list of puzzles.

        Any other stray is passed over, with a remark if it looked like JSON or a grid.
        """
        strays = [stray for stray in self._strays if stray.format != "comment"]
        self._strays = []
        if not strays:
            return []
        neighbours = [each for each in (after, self._last) if each]
        formats = {each.format for each in neighbours}
        is_record = all(stray.format == "json" for stray in strays)
        is_between = self._last and (after or self._is_list)
        faults = []
        if formats and formats.isdisjoint(_AMONG_WORDS) and (is_record or is_between):
            faults = [stray for stray in strays if not (self._has_titles and _is_words(stray))]
        elif not self._last:
            self._has_titles = True
        passed = [stray for stray in strays if stray.format in ("json", "grid") and not faults]
        if passed and neighbours and isinstance(board := neighbours[0].found, Transcript):
            board.add_remark(f"line {passed[0].line} starts no board, and is passed over")
        return [(line, replace(found, is_damaged=True)) for line, found, _ in faults]


def _data_lines(strays: list[_Stray]) -> int:
    return sum(bool(_DATA.match(stray.found.text)) for stray in strays)


def _is_words(stray: _Stray) -> bool:
    return stray.format == "source code" or bool(_WORDS.match(stray.found.text))


def _mark(board: Transcript, answer: Answer) -> None:
    board.marks = answer.marks(board)
    if answer.solves(board):
        board.solution = answer.stars
