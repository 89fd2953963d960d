"""Bytes or text as a stream of lines and JSON values, none of which may outgrow the limits."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, TextIO, cast

from starbattle.errors import ParseError

MOST_CHARACTERS = 1_000_000
MOST_DEPTH = 32

_PIECE = 1 << 16
_TOO_LARGE = "one puzzle may take at most 1 MB"
BINARY = "this is binary data, not text"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_INVISIBLE = str.maketrans(
    "\xa0\u202f\u2007\u3000\x0c", "     ", "\ufeff\u200b\u200e\u200f\u2060\x1a"
)
_ANOTHER = re.compile(r'\s*(?:\{"|(?!true|false|null|NaN)[0-9]*[A-Za-z]\w)')
"""A line that starts a record, a link or a code, and so does not go on with a torn JSON value."""
_JSON_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[\[\]{}]')


class UnreadableError(ParseError):
    """The rest of the input cannot be read either."""


class BadLineError(UnreadableError):
    """Reading can go on, after `drop_line`."""


def decoded(stream: BinaryIO) -> TextIO:
    """UTF-8, 16 or 32. Bytes of any other encoding stay distinct, which is all that labels need."""
    buffered = stream if hasattr(stream, "peek") else io.BufferedReader(cast(io.RawIOBase, stream))
    start: bytes = cast(io.BufferedReader, buffered).peek(4)[:4]
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    else:
        zeros = [byte == 0 for byte in start]
        encoding = (
            "utf-16-le" if zeros == [0, 1] * 2 else "utf-16-be" if zeros == [1, 0] * 2 else "utf-8"
        )
    return io.TextIOWrapper(
        buffered, encoding, "surrogateescape" if encoding == "utf-8" else "strict"
    )


class Source:
    """`text` is what is left of the current line; a very long line comes in pieces."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._is_whole = True
        self.line = 0
        self.text = ""

    def next_piece(self) -> bool:
        """Move on to the next line, or the next piece of this one. False at the end."""
        self.line += self._is_whole
        try:
            piece = self._stream.readline(_PIECE)
        except UnicodeError:
            raise UnreadableError(BINARY, line=self.line) from None
        self._is_whole = piece.endswith("\n") or len(piece) < _PIECE
        if _CONTROL.search(piece):
            raise BadLineError(BINARY, line=self.line)
        self.text = (
            piece if piece.isascii() and "\x1a" not in piece else piece.translate(_INVISIBLE)
        )
        return bool(piece)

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

    def skip(self, characters: str) -> str:
        """Pass over white space and these characters, and return the next one; none at the end."""
        while not (rest := self.text.lstrip(" \t\n" + characters)):
            if not self.next_piece():
                return ""
        self.text = rest
        return rest[0]

    def take_json(self) -> str:
        """The value that starts here. If it is torn, as far as the line where another starts."""
        parts: list[str] = []
        depth, length, first = 0, 0, self.line
        while length <= MOST_CHARACTERS:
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
        """Where a value that spans lines will end cannot be told."""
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
