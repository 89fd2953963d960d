"""Bytes or text as a stream of lines and JSON values, none of which may outgrow the limits."""

import io
import json
import re
import select
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from typing import Any, BinaryIO, TextIO, cast

import filetype

from starbattle.errors import ParseError
from starbattle.formats.transcript import Candidate

MOST_CHARACTERS = 1_000_000
_MOST_WITH_A_RULE = 16_000_000
"""A record may hold a rule of the user's own twice: in its rules, and in its recipe."""
MOST_DEPTH = 32

Line = tuple[int, str]
"""A line's number and its text."""

Search = Callable[[str], list[Candidate]]
"""Finds the candidates in a string, such as a field of a record."""

_PIECE, _MOST_RECALLED = 1 << 16, 5000
_TOO_LARGE = "one puzzle may take at most 1 MB, or 16 MB with constraints"
BINARY = "this is binary data, not text"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_INVISIBLE = str.maketrans(
    "\xa0\u202f\u2007\u3000\x0c", "     ", "\ufeff\u200b\u200e\u200f\u2060\x1a"
)
_ANOTHER = re.compile(r'\s*(?:\{"|(?!true|false|null|NaN|\w+ ?:[^/])[0-9]*[A-Za-z]\w)')
"""Matches a line that starts a new record, link or code, and so cannot continue a cut-off JSON
value."""
_FIELD = r'(?: *+"(?:[^"]|"")*+(?:" *+|\Z)|[^"\t,;\n]*+)'
_ROW = re.compile(rf"{_FIELD}(?:[\t,;]{_FIELD})*+\n?\Z")
_FIELDS = re.compile(r'" *[\t,;]|[\t,;] *"')
_JSON_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'|[\[\]{}]""")
_SHALLOW = re.compile(
    reduce(
        lambda inner, _: rf"""[\[{{](?:[^"'\[\]{{}}]++|"[^"\\\n]*+"|{inner})*+[\]}}]""",
        range(4),
        "$.",
    )
)
"""Matches most records at once, which is several times quicker than counting their brackets."""


class UnreadableError(ParseError):
    """A fault after which the rest of the input cannot be read."""


class BadLineError(UnreadableError):
    """A fault in one line only. Reading can go on after `drop_line`."""


def peekable(stream: BinaryIO) -> io.BufferedReader:
    return cast(Any, stream) if hasattr(stream, "peek") else io.BufferedReader(cast(Any, stream))


def media_type(stream: io.BufferedReader) -> str:
    """Return the media type of a binary file from its first bytes, or "" for text."""
    start = stream.peek(4)
    return (filetype.guess_mime(start) or "") if not start.isascii() or b"\0" in start else ""


def decoded(stream: BinaryIO) -> TextIO:
    """Decode a stream as UTF-8, 16 or 32, and refuse archives.

    Bytes of any other encoding stay distinct from each other, which is all that labels need.
    """
    buffered = peekable(stream)
    if re.search("excel|spreadsheet|/zip", media_type(buffered)):
        raise UnreadableError("this is a workbook or an archive: save the grid as CSV", line=1)
    return io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), "surrogateescape")


def unwrapped(line: str) -> str:
    """A line without the quotes, brackets and separators that stand round a link or a code."""
    return line.strip(" \t\n\"'<>`,;“”")


class Source:
    """Reads a text line by line, within the limits on size.

    `text` is what is left of the current line. A very long line comes in pieces.
    """

    def __init__(self, stream: TextIO, search: Search = lambda _: []) -> None:
        self._stream = stream
        self._returned: list[str] = []
        self._patience = 0.1
        """How many seconds to wait for more input. It drops to 0 once the writer has paused."""
        self.search = search
        self._is_whole = True
        self._unquoted = 0
        """Lines up to this one are known not to start a quoted field that spans lines."""
        self._recent: deque[Line] = deque(maxlen=_MOST_RECALLED)
        self.is_file = stream.seekable()
        """Whether the whole text is there, so that reading on never waits for a writer."""
        self.line = 0
        self.text = ""

    def recall(self, stop: int) -> str:
        """The text before a line, as far back as the last call."""
        pieces = []
        while self._recent and self._recent[0][0] < stop:
            pieces.append(self._recent.popleft()[1])
        return "".join(pieces)

    def next_piece(self) -> bool:
        """Move on to the next line, or the next piece of this one. False at the end."""
        self.line += self._is_whole
        is_new = not self._returned
        try:
            piece = self._returned.pop() if self._returned else self._stream.readline(_PIECE)
        except UnicodeError:
            raise UnreadableError(BINARY, line=self.line) from None
        self._is_whole = piece.endswith("\n") or len(piece) < _PIECE
        if "\x1b" in piece:
            piece = _COLOUR_CODE.sub("", piece) or "\n"
        if _CONTROL.search(piece):
            raise BadLineError(BINARY, line=self.line)
        self.text = (
            piece if piece.isascii() and "\x1a" not in piece else piece.translate(_INVISIBLE)
        )
        if is_new:
            self._recent.append((self.line, self.text))
        return bool(piece)

    def has_paused(self) -> bool:
        """Is this a terminal or an open pipe, to which nothing is being written?"""
        with suppress(OSError):
            is_ready = select.select([self._stream], [], [], self._patience)[0]
            self._patience = self._patience if is_ready else 0
            return not is_ready
        return False

    def _extend(self) -> None:
        """Add the line's next piece to `text`."""
        text = self.text
        if len(text) > MOST_CHARACTERS:
            raise BadLineError(_TOO_LARGE, line=self.line)
        self.next_piece()
        self.text = text + self.text

    def drop_line(self) -> None:
        while not self._is_whole:
            with suppress(BadLineError):
                self.next_piece()
        self.text = ""

    def take_line(self) -> str:
        while not self._is_whole:
            self._extend()
        text, self.text = self.text, ""
        return text

    def take_lines(self, goes_on: Callable[[list[str], str], bool]) -> list[str]:
        """Take the current line, and each next one while `goes_on(taken, line)` is true."""
        first, lines = self.line, [self.take_line()]
        length = len(lines[0])
        while self.next_piece() and goes_on(lines, self.text):
            lines.append(self.take_line())
            if (length := length + len(lines[-1])) > MOST_CHARACTERS:
                raise UnreadableError(_TOO_LARGE, line=first)
        return lines

    def take_row(self) -> str:
        """Take the current line, and the next ones too if a table's quoted field runs on."""
        first, lines = self.line, [self.take_line()]
        if first <= self._unquoted or lines[0].count('"') % 2 == 0 or not _ROW.match(lines[0]):
            return lines[0]
        length = 0
        while length < _PIECE and self.next_piece():
            lines.append(self.take_line())
            length += len(lines[-1])
            if lines[-1].count('"') % 2:
                if _ROW.fullmatch(row := "".join(lines)) and _FIELDS.search(row):
                    return row
                break
        self._unquoted, self.line, self._is_whole = self.line - 2, first, True
        self._returned += [line.removesuffix("\n") + "\n" for line in lines[:0:-1]]
        return lines[0]

    def skip(self, characters: str) -> str:
        """Skip white space and `characters`. Returns the next character, or "" at the end."""
        while not (rest := self.text.lstrip(" \t\n" + characters)):
            if not self.next_piece():
                return ""
        self.text = rest
        return rest[0]

    def take_json(self) -> str:
        """Take the JSON value that starts here.

        A cut-off value ends where another puzzle starts.
        """
        if whole := _SHALLOW.match(self.text):
            self.text = self.text[whole.end() :]
            return whole[0]
        parts: list[str] = []
        depth, length, first, most = 0, 0, self.line, MOST_CHARACTERS
        while length <= most:
            most = _MOST_WITH_A_RULE if '"constraints"' in self.text else most
            for token in self._tokens():
                depth += (token[0] in "[{") - (token[0] in "]}")
                if depth > MOST_DEPTH:
                    raise self._too_much(f"JSON may be nested at most {MOST_DEPTH} deep", first)
                if depth == 0:
                    parts.append(self.text[: token.end()])
                    self.text = self.text[token.end() :]
                    return "".join(parts)
            parts.append(self.text)
            length += len(self.text)
            was_whole = self._is_whole
            if not self.next_piece():
                return "".join(parts)
            if was_whole and _ANOTHER.match(self.text) and not parts[-1].rstrip().endswith(":"):
                return "".join(parts)
        raise self._too_much(_TOO_LARGE, first)

    def _too_much(self, cause: str, first: int) -> UnreadableError:
        """Make the error for a value that is too large or too deep.

        If the value spans lines, its end cannot be found, so the rest of the input is unreadable.
        """
        return (BadLineError if self.line == first else UnreadableError)(cause, line=first)

    def _tokens(self) -> Iterator[re.Match[str]]:
        """The brackets and strings of `text`, which grows if a string runs into the next piece."""
        position = 0
        while token := _JSON_TOKEN.search(self.text, position):
            if token.end() >= len(self.text) - 1 and token[0][0] == '"' and not self._is_whole:
                self._extend()
                continue
            position = token.end()
            yield token
