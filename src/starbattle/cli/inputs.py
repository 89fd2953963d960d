"""Reading the INPUT arguments: files, standard input, or puzzles typed in place."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from starbattle.errors import InputError, ParseError
from starbattle.formats.known import format_of
from starbattle.formats.lists import listed_square
from starbattle.formats.prose import LINK
from starbattle.formats.reading import Entry, entries, entries_in_file, entries_in_text


def read_inputs(inputs: Sequence[str], stars: int | None) -> Iterator[Entry | ParseError]:
    for argument in inputs:
        if argument == "-":
            yield from entries(sys.stdin.buffer, "standard input", stars)
        elif os.path.lexists(argument) or not _is_typed(argument):
            yield from entries_in_file(argument, stars)
        else:
            yield from entries_in_text(argument, "the argument", stars)


def _is_typed(argument: str) -> bool:
    """Is this a puzzle or a link, and not the name of a file that is missing?"""
    is_known = format_of(argument) or LINK.fullmatch(argument) or listed_square(argument)
    return bool(is_known or re.search(r"[\n{\[?]|,.*,", argument))


def protect_inputs(inputs: Sequence[str], output: str | Path | None) -> None:
    """Refuse an output that is one of the inputs, under whatever name."""
    if output is not None and any(_is_same_file(argument, Path(output)) for argument in inputs):
        raise InputError(f"{output} is also an input; write to another file")


def _is_same_file(argument: str, output: Path) -> bool:
    try:
        given = os.fstat(sys.stdin.fileno()) if argument == "-" else Path(argument).stat()
        return output.is_file() and os.path.samestat(given, output.stat())
    except (OSError, ValueError):
        return False
