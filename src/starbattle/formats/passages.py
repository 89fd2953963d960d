"""Gathering the sightings of a text into passages: each puzzle, with its header and its answer."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from starbattle.errors import InputError
from starbattle.formats.answers import Answer, answer_to
from starbattle.formats.arrays import is_same
from starbattle.formats.headers import header_in, read_header
from starbattle.formats.source import Line
from starbattle.formats.stated_rules import doubt_from
from starbattle.formats.transcript import Candidate, NoBoard, Setting, Transcript, titled_stars

MOST_STRAYS = 2_000
"""After this many lines without a board, a fault is reported whatever may follow."""
AMONG_WORDS = "grid", "source code"
"""These formats usually have other text round them. The others come in lists, one after another."""
_WORD = re.compile(r"[^\W\d]{2,}")


class Sighting(NamedTuple):
    """A candidate or a setting, with the line at which it starts."""

    line: int
    found: Candidate | Setting
    format: str
    """The name of a format; or `prose`, `comment`, or `footer` for a setting under a grid."""


class Stray(NamedTuple):
    """Something that is not a board. It is a fault only if it stands where a board should."""

    line: int
    found: NoBoard
    format: str


@dataclass
class Passage:
    """A puzzle, good or bad, with what stands round it."""

    line: int
    found: Candidate
    format: str
    above: list[Stray]
    title: list[str]
    """The lines of words above it."""
    below: list[Stray] = field(default_factory=list)
    answer: Answer | None = None
    """Its whole answer, if the text has one."""
    next_start: Sighting | None = None
    """Where the next puzzle starts, with any title."""

    def end_at(self, piece: "Piece") -> None:
        """Take the strays that lead up to the next piece."""
        if isinstance(piece, Passage):
            self.below += piece.above
            self.next_start = Sighting(piece.line, piece.found, piece.format)
        elif isinstance(piece, list):
            self.below += piece

    @property
    def board(self) -> Transcript | None:
        return self.found if isinstance(self.found, Transcript) else None


Piece = Passage | Sighting | list[Stray]
"""A passage; a setting; or strays that lead up to no puzzle."""


def pieces(sightings: Iterable[Sighting | None]) -> Iterator[Piece]:
    """Yield each passage once nothing more can be added to it.

    A grid is held back, because its answer may follow. A sighting of None means that the writer has
    paused and may be waiting for a reply, so the held passage goes.
    """
    latest: Passage | None = None
    held: list[Passage] = []
    strays: list[Stray] = []
    for sighting in sightings:
        if sighting is None:
            yield from _emptied(held)
        elif isinstance(found := sighting.found, Setting):
            if sighting.format == "footer" and held and (board := held[0].board):
                board.stars = board.stars or found.stars
            else:
                yield from _emptied(held)
                yield sighting
        elif latest and (answer := _answer_below(latest, sighting, strays, held)):
            strays = _take_answer(latest, answer, sighting, strays)
        elif isinstance(found, NoBoard) and not found.is_damaged:
            strays.append(Stray(sighting.line, found, sighting.format))
            if are_too_many(strays):
                yield from _ended(held, strays)
                strays = []
        else:
            passage, strays = _passage(sighting.line, found, sighting.format, strays, held), []
            for earlier in held:
                earlier.end_at(passage)
            if latest and _is_reprint(passage, latest, held):
                _take_reprint(latest, passage)
                continue
            yield from _emptied(held)
            held.append(latest := passage)
            if passage.format not in AMONG_WORDS:
                yield from _emptied(held)
    yield from _ended(held, strays)


def are_too_many(strays: list[Stray]) -> bool:
    return max(len(strays), strays[-1].line - strays[0].line) >= MOST_STRAYS


def remark_on_passing(board: Transcript | None, strays: list[Stray]) -> None:
    """Note a stray that looked like JSON or a grid, so that the user is told."""
    passed = next((stray for stray in strays if stray.format in ("json", "grid")), None)
    if board and passed:
        board.passed_lines.append(passed.line)


def _emptied(held: list[Passage]) -> list[Passage]:
    return [held.pop()] if held else []


def _ended(held: list[Passage], strays: list[Stray]) -> list[Piece]:
    """Give the held passage the strays below it, since no other puzzle claims them."""
    for passage in held:
        passage.end_at(strays)
        _note_titles(passage.board, strays)
        remark_on_passing(passage.board, strays)
    return [*_emptied(held), strays]


def _passage(
    line: int, found: Candidate, format: str, strays: list[Stray], held: list[Passage]
) -> Passage:
    """Give a new puzzle the answer, the titles and the header that stand above it."""
    title = [text for _, text in _words(strays) if _WORD.search(text)]
    passage = Passage(line, found, format, strays, title)
    if not (board := passage.board):
        return passage
    board.has_labels |= format == "grid"
    if answer := _answer_above(board, strays, held):
        _mark(passage, answer)
    _note_titles(board, strays)
    words = dict(_words(strays))
    while format == "grid" and passage.line - 1 in words:  # A grid starts with its title.
        passage.line -= 1
    header = header_in(_words(strays)) if board.stars is None else []
    passage.above = [stray for stray in strays if stray.line not in dict(header)]
    try:
        read_header(header, board)
    except InputError as error:
        passage.found = error
    return passage


def _words(strays: list[Stray]) -> list[Line]:
    return [(line, found.text) for line, found, format in strays if format == "prose"]


def _note_titles(board: Transcript | None, strays: list[Stray]) -> None:
    if board and strays:
        titles = "\n".join(stray.found.text for stray in strays)
        board.titled_stars |= titled_stars(titles)
        board.doubt = board.doubt or doubt_from(titles)


def _answer_above(board: Transcript, strays: list[Stray], held: list[Passage]) -> Answer | None:
    """Take out a whole answer to the board: a stray, or what seemed to be the puzzle before."""
    for stray in reversed(strays):
        if (answer := answer_to(board, stray.found)) and answer.is_complete:
            strays.remove(stray)
            return answer
    answer = answer_to(board, held[0].found) if held and not held[0].answer else None
    if answer and answer.is_complete:
        strays[:0] = held.pop().above
        return answer
    return None


def _answer_below(
    latest: Passage, square: Sighting, strays: list[Stray], held: list[Passage]
) -> Answer | None:
    """Read a square as an answer to the latest board. A partial one may be a board itself."""
    answer = answer_to(latest.found, square.found) if square.format != "json" else None
    if not answer or answer.is_complete:
        return answer
    is_next_board = isinstance(square.found, Transcript) and (latest.answer or not held)
    return None if is_next_board or header_in(_words(strays)) else answer


def _take_answer(
    latest: Passage, answer: Answer, square: Sighting, strays: list[Stray]
) -> list[Stray]:
    """Mark the board, and return the strays that are left: a second answer, for the next board."""
    assert latest.board
    assert isinstance(square.found, Transcript | NoBoard)
    if latest.answer:
        spare = NoBoard(InputError("this is a second answer"), square.found.spelling)
        return [Stray(square.line, spare, "comment")]
    if not answer.is_complete and isinstance(square.found, Transcript):
        latest.board.add_remark(f"the grid at line {square.line} is read as marks on this board")
    _note_titles(latest.board, strays)
    _mark(latest, answer)
    return []


def _mark(passage: Passage, answer: Answer) -> None:
    board = passage.board
    assert board
    passage.answer = answer if answer.is_complete else None
    with suppress(InputError):  # A bad board is reported in its turn, and the others are read.
        board.marks, board.unknown_sign = answer.marks(board), answer.unknown
        if answer.solves(board):
            board.solution = answer.stars


def _is_reprint(passage: Passage, latest: Passage, held: list[Passage]) -> bool:
    """Whether a log prints the latest board again, after some words, and says no more about it.

    In a list, where the titles differ only in their numbers, a board may well occur twice.
    """
    first, second = latest.board, passage.board
    if not (first and second and passage.title) or second.marks:
        return False
    above, between = (_WORD.findall("".join(each.title[-1:])) for each in (latest, passage))
    is_next = above == between and (latest.title[-1] != passage.title[-1] or latest.answer)
    is_announced = passage.title[-1].endswith((":", "...")) or (above and above != between)
    is_in_a_log = latest.format in AMONG_WORDS or passage.format in AMONG_WORDS
    is_too_late = second.stars and not first.stars and not held
    is_likely = is_announced and is_in_a_log and not (is_next or is_too_late)
    with suppress(InputError):
        return bool(is_likely) and is_same(first, second)
    return False


def _take_reprint(latest: Passage, reprint: Passage) -> None:
    first, second = latest.board, reprint.board
    assert first
    assert second
    first.stars, first.doubt = first.stars or second.stars, first.doubt or second.doubt
    first.titled_stars |= second.titled_stars
    latest.next_start = None
    if "again" not in first.remark:
        first.add_remark(f"line {reprint.line} prints the board again, and is passed over")
