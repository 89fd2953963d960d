"""Choosing among the candidates of a text: what is a puzzle, an answer, a fault, or just words.

Each step takes a stream and gives one, so a puzzle is handed on as soon as it is whole.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from starbattle.errors import InputError
from starbattle.formats.passages import (
    AMONG_WORDS,
    Passage,
    Piece,
    Sighting,
    Stray,
    are_too_many,
    pieces,
    remark_on_passing,
)
from starbattle.formats.source import Source, UnreadableError
from starbattle.formats.transcript import OWN_LAYOUT, Found, NoBoard, Setting
from starbattle.vocabulary import SMALLEST

_WORDS = re.compile(r"\W*\w\S* +\S.*[^\W\d]|[^\W\d]\w* \S|\w+[.:!?]$")
_DATA = re.compile(r"(?!.*[^\W\d]{3})\D*\d+\D+\d")
"""Matches a line of several numbers and no words."""
_LARGEST_BY_CHANCE = 8
_BY_CHANCE = "these lines may be a part of a table, and lists of cells are not read"
_NO_GRID = f"these numbers make no grid, and lists of cells are not read; {OWN_LAYOUT}"


def chosen(sightings: Iterator[Sighting | None], source: Source) -> Iterator[Found]:
    """Turn the sightings of a text into its puzzles, settings and faults."""
    sightings = _pause_before_error(sightings)
    sightings = _settle_footers(sightings)
    return _report_faults(_doubt_chance_boards(_with_text_below(pieces(sightings), source)))


def _pause_before_error(sightings: Iterator[Sighting | None]) -> Iterator[Sighting | None]:
    """Let the puzzle above an unreadable part of the text come out before the error does."""
    try:
        yield from sightings
    except UnreadableError:
        yield None
        raise


def _settle_footers(sightings: Iterator[Sighting | None]) -> Iterator[Sighting | None]:
    """Once a setting such as `stars = 2` has stood above a board, later ones do so too."""
    for each in sightings:
        yield each
        if each and isinstance(each.found, Setting) and each.format != "footer":
            break
    for each in sightings:
        yield each._replace(format="setting") if each and each.format == "footer" else each


def _with_text_below(pieces: Iterator[Piece], source: Source) -> Iterator[Piece]:
    """Give each board the text under it.

    A grid knows its strays. Any other puzzle waits for them, unless a writer may be waiting too.
    """
    waiting: list[Passage] = []
    try:
        for piece in pieces:
            for passage in waiting:
                passage.end_at(piece)
                yield _with_text(passage, source)
            is_early = isinstance(piece, Passage) and piece.format not in AMONG_WORDS
            waiting = [piece] if isinstance(piece, Passage) and is_early and source.is_file else []
            if not waiting:
                yield _with_text(piece, source) if isinstance(piece, Passage) else piece
    except UnreadableError:
        yield from waiting
        raise
    yield from waiting


def _with_text(passage: Passage, source: Source) -> Passage:
    """Words that touch the next board are its title, unless they touch this one too."""
    if not passage.below:
        source.recall(passage.line + 1)
    elif (board := passage.board) and not passage.answer:
        first, following = max(passage.below[0].line, passage.line + 1), passage.next_start
        stop = following.line if following else source.line + 1
        touches = source.recall(first)[-2:] not in ("\n\n", "\n", "")
        if touches and following and following.format == "grid":
            stop = max(stop, passage.below[-1].line + 1)
        board.below, board.below_lines = source.recall(stop), range(first, stop)
    return passage


def _doubt_chance_boards(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """Doubt a small board that leaves most of the numbers round it unexplained.

    A few lines of a long table can have a label for each row by chance.
    """
    data_above = 0  # Since the last sound board.
    for piece in pieces:
        if isinstance(piece, Passage):
            data_above += _data_lines(piece.above)
            if (board := piece.board) and piece.format == "grid":
                size = len(board.labels)
                if size <= _LARGEST_BY_CHANCE and data_above + _data_lines(piece.below) > 2 * size:
                    board.doubt = board.doubt or _BY_CHANCE
            if board and not board.doubt:
                data_above = 0
        yield piece


def _report_faults(pieces: Iterable[Piece]) -> Iterator[Found]:
    """Yield the puzzles and settings, and as faults the strays that stand in a list of puzzles."""
    heading: list[Stray] = []  # The harmless strays above the first puzzle.
    formats: list[str] = []  # Those of the last two puzzles.
    for piece in pieces:
        if isinstance(piece, Sighting):
            yield piece.line, piece.found
            continue
        strays, below = (piece.above, [piece.format]) if isinstance(piece, Passage) else (piece, [])
        strays = [stray for stray in strays if stray.format != "comment"]
        if strays and _break_a_list(strays, formats, below):
            faults = [stray for stray in strays if not (heading and _is_words(stray))]
        else:
            faults, heading = [], heading if formats else heading or strays
        yield from ((line, replace(found, is_damaged=True)) for line, found, _ in faults)
        if isinstance(piece, Passage):
            remark_on_passing(piece.board, [] if faults else strays)
            formats = formats[-1:] + below
            yield piece.line, piece.found
        elif strays and not faults and (not formats or are_too_many(piece)):
            yield _likeliest_fault(strays)


def _break_a_list(strays: list[Stray], above: list[str], below: list[str]) -> bool:
    """Whether strays stand where a puzzle should, given the formats of the puzzles round them."""
    neighbours = {*above[-1:], *below}
    is_listed = len(above + below) >= 2 or all(stray.format == "json" for stray in strays)
    return bool(neighbours) and neighbours.isdisjoint(AMONG_WORDS) and is_listed


def _likeliest_fault(strays: list[Stray]) -> Found:
    """Say why a stretch of text holds no puzzle."""
    likeliest = next((stray for stray in strays if stray.format != "prose"), strays[0])
    is_data = 2 * _data_lines(strays) > max(len(strays), SMALLEST**2)
    return likeliest.line, NoBoard(InputError(_NO_GRID)) if is_data else likeliest.found


def _data_lines(strays: list[Stray]) -> int:
    return sum(bool(_DATA.match(stray.found.text)) for stray in strays)


def _is_words(stray: Stray) -> bool:
    return stray.format == "source code" or bool(_WORDS.match(stray.found.text))
