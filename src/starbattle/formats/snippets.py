"""Pasted source code: where it starts and ends, and the stars that its statements give."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, pairwise

from starbattle.errors import InputError
from starbattle.formats.literals import literals_in, opened_by, without_comments
from starbattle.formats.source import Source
from starbattle.formats.transcript import (
    Found,
    Setting,
    Transcript,
    is_stray,
    stars_among,
    titled_stars,
)
from starbattle.formats.values import Finder, why_none

_NAME = r"(?:[\w\[\].,:]+ ){0,6}[\w.][\w.\[\]]*"
_STATEMENT = re.compile(
    rf"\s*(?:{_NAME} ?(?:=|be ) *(?:[0-9]+ *(?:[;#%$/]|$)|(?:new )?[\w.]* ?[\[({{]|$)"
    r"|import [\w{*]|from [\w.]+ import|language E|export default|(?:def|function) \w+\("
    r"|(?:[a-z][\w.]*|Puzzle|Game)\(\s*(?:\[|Puzzle|$)"
    r"|[\[(]\s*[\[(]\s*[-\w'\"]|\[\s*[|']|\{\s*\w+ ?:)"
)
_MORE_CODE = re.compile(
    r"\s*(?:$|(?:#+|//|%|\$|/?\*+) .*[a-z]{2}|[a-z_][\w. ]*(?:[(\[]| [-+]?= |[:;]$)"
    r"|(?:return|if|elif|for|while|pass|break|continue|assert)\b)"
)
_NUMBERED = re.compile(r"""\b(\w++)["']? *+(?:: *+\w++ *+=|[:=]|(?<= )be ) *+(0*+[1-9][0-9]*+)\b""")
_RULES = re.compile(r"\brules=(?:\{|[\w.]*Rules\([^)])|\b(?:sb|starbattle)\.Rules\([^)]")
_OTHER_K = re.compile(r"(?<=\()(?:\w+ )?k *=")
"""Matches a `k =` that is not the number of stars: a loop's counter, or a call's first argument."""


def starts(line: str) -> object:
    return _STATEMENT.match(line)


def take(source: Source) -> Iterator[Found]:
    """Read a run of statements. One with no board may still set the stars of the boards below."""
    depth = 0

    def goes_on(lines: list[str], line: str) -> bool:
        nonlocal depth
        depth += opened_by(lines[-1])
        return not line.startswith("```") and bool(
            depth > 0 or starts(line) or _MORE_CODE.match(line)
        )

    first, text = source.line, "".join(source.take_lines(goes_on))
    try:
        for line, found in _read(text, Finder(source.search)):
            yield first + line, found
    except InputError as error:
        yield first, error


def _read(text: str, finder: Finder) -> Iterator[Found]:
    """Find the boards and settings in some code, each with its line, counted from 0."""
    code = without_comments(text)
    if _RULES.search(code):
        raise InputError(
            "this code gives its puzzle rules, which are not read from code: "
            'run it, and save the puzzle with to("json")'
        )
    literals = list(literals_in(code))
    code = _OTHER_K.sub(lambda found: " " * len(found[0]), code)
    found = [(literals[at][0], each) for at, each in finder.among([data for _, data in literals])]
    puzzles = [(at, each) for at, each in found if not is_stray(each)]
    if not puzzles:
        if (stars := stars_among(set(_NUMBERED.findall(code)))) is not None:
            yield 0, Setting(stars)
        if found:
            yield 0, found[0][1]
        elif arrays := [data for _, data in literals if not isinstance(data, str)]:
            yield 0, why_none(max(arrays, key=len))
        return
    settings, titled = _settings(code, [start for start, _ in puzzles]), titled_stars(text)
    line_ends = list(accumulate(len(line) + 1 for line in code.split("\n")))
    for start, board in puzzles:
        if isinstance(board, Transcript):
            if "Puzzle(" in code:  # Its second argument is the stars.
                board.stars = board.stars or board.bare_number
            board.stars = board.stars or stars_among(settings[start])
            board.titled_stars |= titled
        yield bisect(line_ends, start), board


def _settings(code: str, boards: list[int]) -> dict[int, set[tuple[str, str]]]:
    """Find, for each board, the statements that set its number of stars.

    Those are the nearest above the board; or the nearest below, in code that gives the stars after
    its boards.
    """
    starts = sorted(set(boards))
    parts = [set(_NUMBERED.findall(code[a:b])) for a, b in pairwise([0, *starts, len(code)])]
    parts = [{pair for pair in part if stars_among([pair]) is not None} for part in parts]
    if not parts[0]:
        starts, parts = starts[::-1], parts[::-1]
    settings: dict[int, set[tuple[str, str]]] = {}
    latest = parts[0]
    for start, part in zip(starts, parts, strict=False):
        latest = settings[start] = part or latest
    return settings
