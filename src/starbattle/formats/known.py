"""The formats that can be told from their first line. All other lines are left to paragraphs."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from starbattle.formats import json_values, legup, lists, minizinc, penpa, puzzlink, sbn, snippets
from starbattle.formats.source import Source, unwrapped
from starbattle.formats.tables import COMMENT
from starbattle.formats.transcript import Found, attempt
from starbattle.vocabulary import SMALLEST

_PRINTED_ROW = re.compile(r"""\s*\[(?: ?["'][^"']{1,3}["'],?){4,256}\],?\s*""")
"""Matches one printed row of a grid, which would otherwise be taken for JSON or code."""
_CELL_COUNTS = [size * size for size in range(SMALLEST, 9)]


class Format(NamedTuple):
    name: str
    recognises: Callable[[str], object]
    """Says whether a line starts a puzzle in this format."""
    take: Callable[[Source], Iterator[Found]]
    """Reads the puzzle, using up as much of the source as belongs to it."""


def _one_line(name: str, recognises: Callable[[str], object], read: Callable[[str], Any]) -> Format:
    def read_whole(line: str) -> Any:
        # A very long line was recognised by its start alone.
        return read(line) if recognises(line) else lists.read_list(line)

    return Format(
        name,
        lambda line: recognises(unwrapped(line)),
        lambda source: attempt(source.line, read_whole, unwrapped(source.take_line())),
    )


FORMATS = [
    Format("json", json_values.START.match, json_values.take),
    Format("minizinc", minizinc.START.match, minizinc.take),
    Format("pzprv3", puzzlink.starts_a_file, puzzlink.take_file),
    Format("legup", legup.START.match, legup.take),
    _one_line("penpa", penpa.LINK.search, penpa.read),
    _one_line("puzzlink", puzzlink.links_in, puzzlink.read_links),
    _one_line("sbn", sbn.recognises, sbn.read),
    _one_line("line", lists.LINE.fullmatch, lists.read_line),
    _one_line("krazydad", lists.KRAZYDAD.fullmatch, lists.read_krazydad_row),
    _one_line("task or letters", lists.is_long_list, lists.read_list),
    Format("source code", snippets.starts, snippets.take),
]


def format_of(line: str) -> Format | None:
    if line.startswith('{"'):  # Long files are of records.
        return FORMATS[0]
    if not (text := unwrapped(line)) or COMMENT.match(text):
        return None
    if _PRINTED_ROW.fullmatch(line) and line.count(",") + 1 not in _CELL_COUNTS:
        return None
    return next((format for format in FORMATS if format.recognises(line)), None)
