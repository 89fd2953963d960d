"""Arrays in pasted Python, JavaScript, MiniZinc or Essence'. They are parsed, and never run.

Without their comments, the literals of all these are Python's or nearly so, and `ast` parses them.
"""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from starbattle.errors import InputError
from starbattle.formats.arrays import boards_among, why_none
from starbattle.formats.source import MOST_DEPTH, Source
from starbattle.formats.transcript import Found, Setting, Transcript, stars_among, titled_stars
from starbattle.vocabulary import SMALLEST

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
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_NOT_PYTHON = re.compile(
    rf"{_STRING}|(?P<comment>(?:#|//|%|\$).*|/\*(?s:.*?)(?:\*/|\Z)|; *int\([^()]*\))"
    r"|(?P<range>\b\w+\.\.\w+)|(?P<matrix>\[\s*\|[^\[\]]*\])|(?P<gap>(?<=[\d\]'.])\s++(?=[-\d\[']))"
)
_BRACKET = re.compile(rf"{_STRING}|([\[({{])|([\])}}])")
_NUMBERED = re.compile(r"""\b(\w+)["']? *(?:: *\w+ *=|[:=]|be ) *([0-9]+)\b""")


def starts(line: str) -> object:
    return _STATEMENT.match(line)


def take(source: Source) -> Iterator[Found]:
    """The statements from here on. With no array, they may still say how many stars follow."""
    depth = 0

    def goes_on(lines: list[str], line: str) -> bool:
        nonlocal depth
        depth += sum(bool(a) - bool(b) for a, b in _BRACKET.findall(_as_python(lines[-1])))
        return not line.startswith("```") and bool(
            depth > 0 or starts(line) or _MORE_CODE.match(line)
        )

    first, text = source.line, "".join(source.take_lines(goes_on))
    try:
        code = _as_python(text)
        literals = list(_literals(code))
        boards = [(literals[at][0], board) for at, board in boards_among(v for _, v in literals)]
        settings = _settings(code, [start for start, _ in boards])
        for start, board in boards:
            if isinstance(board, Transcript):
                board.stars = board.stars or stars_among(settings[start])
                board.titled_stars = titled_stars(text)
            yield first + code.count("\n", 0, start), board
        if literals and not boards:
            raise why_none(max((data for _, data in literals), key=lambda data: len(str(data))))
        if not literals and (stars := stars_among(_NUMBERED.findall(code))) is not None:
            yield first, Setting(stars)
    except InputError as error:
        yield first, error


def _settings(code: str, boards: list[int]) -> dict[int, list[tuple[str, str]]]:
    """The named numbers that hold for each board: the latest above it; or, in code that gives the
    stars after its boards, the next below it."""
    starts = sorted(set(boards))
    parts = [_NUMBERED.findall(code[a:b]) for a, b in pairwise([0, *starts, len(code)])]
    parts = [[pair for pair in part if stars_among([pair]) is not None] for part in parts]
    return {
        start: next(filter(None, parts[at::-1] if parts[0] else parts[at + 1 :]), [])
        for at, start in enumerate(starts)
    }


def data_of(literal: str) -> Any:
    """The value of one literal in brackets, or None if it is not one."""
    return next((data for _, data in _literals(_as_python(literal))), None)


def _as_python(code: str) -> str:
    def translated(found: re.Match[str]) -> str:
        match found.lastgroup:
            case "comment":
                return "\n" * found[0].count("\n")
            case "range":
                return "0"
            case "matrix":
                rows = _as_python(found[0][1:-1]).split("|")
                return "[" + "".join(f"[{row}]," if row.strip() else row for row in rows) + "]"
            case "gap":  # numpy prints no commas.
                return "," + found[0]
        return re.sub(r"\\(.)", lambda pair: pair[0] if pair[1] in "\\'\"u" else pair[1], found[0])

    return _NOT_PYTHON.sub(translated, code)


def _literals(code: str, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, Any]]:
    """Where each outermost pair of brackets starts, and its value. If it has none, because it is
    a block of code, then those within it."""
    depth = opened = 0
    for bracket in _BRACKET.finditer(code, start, len(code) if stop is None else stop):
        if bracket[1]:
            opened, depth = opened if depth else bracket.start(), depth + 1
            if depth > MOST_DEPTH:
                raise InputError(f"brackets may be nested at most {MOST_DEPTH} deep")
        elif bracket[2] and depth and not (depth := depth - 1):
            text = code[opened : bracket.end()]
            try:
                yield opened, _value(ast.parse("f" * (text[0] == "(") + text, mode="eval").body)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                if text[0] == "[":
                    if text.count(",") < SMALLEST:  # An index, in some statement of the program.
                        continue
                    raise InputError(
                        "the array is not valid: look at its commas and quotes"
                    ) from None
                yield from _literals(code, opened + 1, bracket.start())
    if depth:
        raise InputError("the code is cut off: a bracket is never closed")


def _value(node: ast.AST | None) -> Any:
    """A name stands for itself, and a call for its arguments."""
    match node:
        case ast.Constant(str() | int() | float() as value) | ast.Name(value):
            return None if value in ("null", "undefined") else value
        case ast.Attribute(attr=name):
            return name
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() as number)):
            return -number
        case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Call(_, items, []):
            return [_value(item) for item in items]
        case ast.Call(_, items, keywords):
            named = {str(word.arg): _value(word.value) for word in keywords}
            return {"": [_value(item) for item in items]} | named
        case ast.Dict(keys, values):
            return {str(_value(k)).lower(): _value(v) for k, v in zip(keys, values, strict=True)}
    return None
