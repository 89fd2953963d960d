"""Telling where each puzzle of a stream starts."""

import logging
import re
from collections.abc import Iterable, Iterator

from starbattle.errors import InputError
from starbattle.formats import grids
from starbattle.formats.columns import Columns
from starbattle.formats.known import format_of
from starbattle.formats.source import BINARY, BadLineError, Line, Source, unwrapped
from starbattle.formats.tables import COMMENT, looks_like_a_row, numbers_in
from starbattle.formats.transcript import OWN_LAYOUT, Found, Transcript
from starbattle.support.arguments import brief
from starbattle.vocabulary import LARGEST, SMALLEST

LINK = re.compile(r"https?://\S+|(www\.)?\w[\w.-]*\.(com|org|net|io|app|link|jp|de|at)/\S*")

_HEADER = re.compile(r"([0-9]{1,2}) \1 [0-9]{1,2}")
_WORDS = re.compile(r"[^\W\d]\w* \S")
_FENCE = re.compile(r"\s*```[a-z]*\s*")
_ROW_OF_SIGNS = re.compile(r"\S( \S){3,}")
_LONGEST_PARAGRAPH = 3 * LARGEST


class Splitter:
    """Lines of no known format gather into a paragraph: a grid, a list of boards, or a title."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._paragraph: list[Line] = []
        self._prose: list[Line] = []
        self._unfinished: list[Line] = []
        self._faults: list[Found] = []
        """A grid that lacks rows, which may follow after an empty line; and what to say if not."""
        self._columns: Columns | None = None
        self._is_first, self._has_titles = True, False

    def __iter__(self) -> Iterator[Found]:
        while True:  # Each turn uses up a line at least.
            try:
                yield from self._rest()
                return
            except BadLineError as error:
                if self._is_first and error.cause == BINARY:
                    raise
                bad = error.line or 0, InputError(error.cause)
            yield from self._interrupt([bad])
            self._source.drop_line()

    def _rest(self) -> Iterator[Found]:
        source = self._source
        while source.text or source.next_piece():
            if format := format_of(source.text):
                yield from self._interrupt(format.take(source))
                continue
            line, raw = source.line, source.take_line().rstrip("\n").strip(" ")
            is_blank = not (unwrapped(raw) or _ROW_OF_SIGNS.fullmatch(raw)) or _FENCE.fullmatch(raw)
            if len(self._paragraph) > SMALLEST and _HEADER.fullmatch(unwrapped(raw)):
                yield from self._end_paragraph()
            if not is_blank:
                self._paragraph.append((line, raw))
            if is_blank or len(self._paragraph) >= _LONGEST_PARAGRAPH:
                yield from self._end_paragraph()
        yield from self._end_paragraph()
        yield from self._give_up()
        yield from self._strays(at_end=True)

    def _interrupt(self, puzzles: Iterable[Found]) -> Iterator[Found]:
        if self._paragraph or self._prose or self._faults:
            yield from self._end_paragraph()
            yield from self._give_up()
            yield from self._strays(at_end=False)
        self._is_first = False
        yield from puzzles

    def _end_paragraph(self) -> Iterator[Found]:
        lines, self._paragraph = self._paragraph, []
        content = [(line, text) for line, text in lines if not COMMENT.match(text)]
        if not content and not self._unfinished:
            self._prose += lines
        elif columns := Columns.of(content):
            if not columns.names and self._columns and columns.is_like(self._columns):
                columns.names = self._columns.names
            self._prose += columns.titles
            self._columns = columns
            yield from self._interrupt(columns.read())
        elif lines:
            yield from self._grid(lines, content)
        if len(self._prose) > _LONGEST_PARAGRAPH:
            yield from self._strays(at_end=True)

    def _grid(self, lines: list[Line], content: list[Line]) -> Iterator[Found]:
        """The paragraph's own grid; or else one that it makes with the pieces before it."""
        is_prose = len(content) < 4 and not any(looks_like_a_row(text) for _, text in content)
        first, pieces = (content or lines)[0][0], self._unfinished or self._prose
        alone = None if is_prose and len(lines) < 4 else _attempt(lines, self._prose)
        joined = None
        if pieces and not isinstance(alone, Transcript) and (self._unfinished or not is_prose):
            joined = _attempt([*pieces, *lines], [])
        if isinstance(joined, Transcript):
            first = self._faults[0][0] if self._faults else first
            self._unfinished, self._faults, alone = [], [], joined
        elif self._unfinished and isinstance(joined, grids.TooFewRowsError):
            self._unfinished += lines
            self._faults += [(first, alone)] if alone and not is_prose else []
            return
        yield from self._give_up()
        if alone is None or (is_prose and isinstance(alone, InputError)):
            self._prose += lines
            return
        above, self._prose, self._is_first = self._prose, [], False
        if isinstance(alone, grids.TooFewRowsError):
            self._unfinished, self._faults = [*above, *lines], [(first, alone)]
        else:
            yield first, alone

    def _give_up(self) -> Iterator[Found]:
        faults, self._unfinished, self._faults = self._faults, [], []
        return iter(faults)

    def _strays(self, at_end: bool) -> Iterator[Found]:
        """Prose is a title if it heads a grid or the whole input, or if the input has titles.
        Elsewhere it is a bad puzzle."""
        prose, self._prose = self._prose, []
        for line, text in prose:
            if COMMENT.match(text):
                continue
            if (
                (self._is_first or (self._has_titles and _WORDS.match(text)))
                and not at_end
                and not numbers_in(text)
                and not re.search(r"[{}]|\]\]", text)
            ):
                self._has_titles = True
                logging.getLogger("starbattle").warning("Line %d is taken for a title.", line)
            else:
                yield line, _unknown(text)


def _attempt(lines: list[Line], above: list[Line]) -> Transcript | InputError:
    try:
        return grids.read(lines, above)
    except InputError as error:
        return error


def _unknown(text: str) -> InputError:
    if LINK.fullmatch(unwrapped(text)):
        return InputError(
            "this link holds no board, only an address or an id, and nothing is fetched: open it, "
            "and give the puzzle as a grid, or as a full link of puzz.link or Penpa+"
        )
    return InputError(f"{brief(text)} is not a puzzle in any known format; {OWN_LAYOUT}")
