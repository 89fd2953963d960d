"""Telling from the content where each puzzle starts and which format it has."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import partial
from math import isqrt

from starbattle.arguments import brief
from starbattle.errors import InputError
from starbattle.formats import grids, lists, puzzlink, records, sbn
from starbattle.formats.board import Board
from starbattle.formats.grids import Line
from starbattle.formats.source import BINARY, BadLineError, Source
from starbattle.formats.tables import COMMENT, looks_like_a_row, numbers_in
from starbattle.vocabulary import LARGEST, SMALLEST

Found = tuple[int, Callable[[], Board]]
"""The line where a puzzle starts, and a call that reads it or raises `InputError`."""

_log = logging.getLogger("starbattle")
_JSON_START = re.compile(r'\s*(?:\{\s*(?:["\'}]|$)|\[\s*(?:[{\["\]]|$))')
_APPENDIX = re.compile(r"(history|info):(?=\{)")
_HEADER = re.compile(r"([0-9]{1,2}) \1 [0-9]{1,2}")
_WORDS = re.compile(r"[^\W\d]\w* \S")
_FENCE = re.compile(r"\s*```[a-z]*\s*")
_WRAPPING = " \t\n\"'<>`,;“”"
_LONGEST_PARAGRAPH = 3 * LARGEST


class Splitter:
    """Lines that are no puzzle by themselves gather into a paragraph: a grid, or a title."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._paragraph: list[Line] = []
        self._prose: list[Line] = []
        self._is_first, self._has_titles = True, False

    def __iter__(self) -> Iterator[Found]:
        while True:  # Each turn uses up a line at least.
            try:
                yield from self._rest()
                return
            except BadLineError as error:
                if self._is_first and error.cause == BINARY:
                    raise
                bad = error.line or 0, partial(_refuse, error.cause)
            yield from self._interrupt(iter([bad]))
            self._source.drop_line()

    def _rest(self) -> Iterator[Found]:
        source = self._source
        while source.text or source.next_piece():
            if _JSON_START.match(source.text):
                yield from self._interrupt(self._json())
                continue
            line, raw = source.line, source.take_line()
            text = "" if _FENCE.fullmatch(raw) else raw.strip(_WRAPPING)
            if puzzlink.FILE_START.match(text):
                yield from self._interrupt(iter([self._pzprv3(line, text)]))
            elif readers := _readers_of_line(raw.strip(), text):
                yield from self._interrupt((line, reader) for reader in readers)
            else:
                if len(self._paragraph) > SMALLEST and _HEADER.fullmatch(text):
                    yield from self._end_paragraph()
                if text:
                    self._paragraph.append((line, raw.rstrip("\n").strip(" ")))
                if not text or len(self._paragraph) >= _LONGEST_PARAGRAPH:
                    yield from self._end_paragraph()
        yield from self._end_paragraph()
        yield from self._strays(at_end=True)

    def _interrupt(self, puzzles: Iterator[Found]) -> Iterator[Found]:
        if self._paragraph or self._prose:
            yield from self._end_paragraph()
            yield from self._strays(at_end=False)
        self._is_first = False
        yield from puzzles

    def _end_paragraph(self) -> Iterator[Found]:
        lines, self._paragraph = self._paragraph, []
        content = [
            (line, text)
            for line, text in lines
            if not COMMENT.match(text) or looks_like_a_row(text)
        ]
        if content and _are_tasks(content):
            prose = lines.index(
                next(item for item in content if looks_like_a_row(item[1]) or _is_task(item[1]))
            )
            self._prose += lines[:prose]
            tasks = (
                (n, partial(lists.read_task, text.strip(_WRAPPING)))
                for n, text in content
                if n >= lines[prose][0]
            )
            yield from self._interrupt(tasks)
        elif len(content) > 3 or any(looks_like_a_row(text) for _, text in content):
            above, self._prose, self._is_first = self._prose, [], False
            yield content[0][0], partial(grids.read, lines, above)
        else:
            self._prose += lines
            if len(self._prose) > _LONGEST_PARAGRAPH:
                yield from self._strays(at_end=True)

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
                _log.warning("Line %d is taken for a title.", line)
            else:
                yield line, partial(_refuse, f"{brief(text)} is not a puzzle in any known format")

    def _json(self) -> Iterator[Found]:
        """A record, an array of records, or an array of rows."""
        source = self._source
        opening, line = source.skip(""), source.line
        if opening == "[":
            source.text = source.text[1:]
            if source.skip("") in ("{", "]"):
                yield from self._array(line)
                return
            source.text = "[" + source.text
        yield line, partial(records.read, source.take_json())

    def _array(self, line: int) -> Iterator[Found]:
        source = self._source
        while (opening := source.skip(",")) not in ("]", ""):
            if opening in '{["':
                yield source.line, partial(records.read, source.take_json())
            else:
                yield source.line, partial(_refuse, "this element of the array is not a record")
                source.text = re.sub(r"^[^,\]]*", "", source.text)
        source.text = source.text[1:]
        if not opening:
            yield line, partial(_refuse, "the JSON array that starts here is cut off")

    def _pzprv3(self, line: int, first: str) -> Found:
        """It is one line if `/` stands for line ends; else it has the lines that its size asks."""
        source, lines = self._source, [first]
        while "/" not in first and source.next_piece() and _goes_on(lines, source.text):
            lines.append(source.take_line())
        while "/" not in first and source.skip("") and (appendix := _APPENDIX.match(source.text)):
            source.text = source.text[appendix.end() :]
            source.take_json()
        parts = [part.strip(_WRAPPING) for text in lines for part in text.split("/")]
        return line, partial(puzzlink.read_file, list(filter(None, parts)))


def _goes_on(pzprv3: list[str], raw: str) -> bool:
    """Is this one more line of the file: of its header, its regions or its marks?"""
    text = raw.strip(_WRAPPING)
    if not text or puzzlink.FILE_START.match(text) or _JSON_START.match(raw):
        return False
    size = min((numbers_in("".join(pzprv3[2:3])) or [LARGEST])[0], LARGEST)
    if len(pzprv3) < 6 + size:
        return not _readers_of_line(raw.strip(), text)
    return len(pzprv3) < 6 + 2 * size and text[0] in "#+."


def _readers_of_line(raw: str, text: str) -> list[Callable[[], Board]]:
    """The puzzles that one line holds by itself. `text` is the line without quotes or brackets."""
    if COMMENT.match(text):
        return []
    links = [
        link
        for link in puzzlink.LINK.finditer(text)
        if re.search(r"starbattle|\d(/|%2F)\d", link[0])
    ]
    if links:
        return [partial(puzzlink.read_link, link) for link in links]
    if found := lists.LINE.fullmatch(text):
        return [partial(lists.read_line, found)]
    if (found := sbn.CODE.fullmatch(text)) and (
        len(text) > int(found[1], 36) or not looks_like_a_row(text)
    ):
        return [partial(sbn.read, found)]
    if found := lists.KRAZYDAD.fullmatch(raw.strip(",; \t")):
        return [partial(lists.read_krazydad_row, found)]
    if text.count(",") + text.count(";") > LARGEST + 1 and lists.TASK.fullmatch(text):
        return [partial(lists.read_task, text)]
    return []


def _is_task(text: str) -> bool:
    numbers = re.findall("[0-9.]+", text)
    size = isqrt(len(numbers))
    return (
        size**2 == len(numbers)
        and len(set(numbers)) == size
        and bool(lists.TASK.fullmatch(text.strip(_WRAPPING)))
    )


def _are_tasks(lines: list[Line]) -> bool:
    """A small task looks like a row of a large grid, but such a grid has many more labels."""
    tasks = [text for _, text in lines if _is_task(text)]
    if not tasks:
        return False
    labels = {label for _, text in lines for label in re.findall("[0-9.]+", text)}
    return len(lines) < 4 or (2 * len(tasks) > len(lines) and len(labels) < 16)


def _refuse(cause: str) -> Board:
    raise InputError(cause)
