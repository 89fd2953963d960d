"""The formats that can be told from their first line. All other lines are left to paragraphs."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from starbattle.formats import json_values, legup, lists, penpa, puzzlink, sbn, snippets
from starbattle.formats.source import Source, unwrapped
from starbattle.formats.tables import COMMENT
from starbattle.formats.transcript import Found, attempt


class Format(NamedTuple):
    recognises: Callable[[str], object]
    """Does this line start such a puzzle?"""
    take: Callable[[Source], Iterator[Found]]
    """Read it, using up as much of the source as belongs to it."""


def _one_line(recognises: Callable[[str], object], read: Callable[[str], Any]) -> Format:
    def read_whole(line: str) -> Any:
        # A very long line was recognised by its start alone.
        return read(line) if recognises(line) else lists.read_list(line)

    return Format(
        lambda line: not COMMENT.match(text := unwrapped(line)) and recognises(text),
        lambda source: attempt(source.line, read_whole, unwrapped(source.take_line())),
    )


FORMATS = {
    "json": Format(json_values.START.match, json_values.take),
    "pzprv3": Format(puzzlink.starts_a_file, puzzlink.take_file),
    "legup": Format(legup.START.match, legup.take),
    "penpa": _one_line(penpa.LINK.search, penpa.read),
    "puzzlink": _one_line(puzzlink.links_in, puzzlink.read_links),
    "sbn": _one_line(sbn.recognises, sbn.read),
    "line": _one_line(lists.LINE.fullmatch, lists.read_line),
    "krazydad": _one_line(lists.KRAZYDAD.fullmatch, lists.read_krazydad_row),
    "task or letters": _one_line(lists.is_long_list, lists.read_list),
    "source code": Format(snippets.starts, snippets.take),
}


def format_of(line: str) -> Format | None:
    return next((format for format in FORMATS.values() if format.recognises(line)), None)
