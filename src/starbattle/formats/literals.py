"""The literals of Python, JavaScript, Java, MiniZinc and Essence'. They are parsed, and never run.

One pass over the tokens serves all: a name stands for itself, and a call for its arguments. No
library reads them all: `ast` and `json` know only the first two.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from starbattle.errors import InputError
from starbattle.formats.source import MOST_DEPTH
from starbattle.vocabulary import SMALLEST

Literal = tuple[int, Any]
"""Where a literal starts, and its value."""

_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_COMMENT = r"(?:#|//|%|\$).*|/\*(?s:.*?)(?:\*/|\Z)|; *int\([^()]*\)"
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|({_COMMENT})")
_CALLEE = r"new [\w<>]++|[\w.]++!?(?=[\[(])|\[,?\](?= ?[\w{\[])"
"""Matches the name of a called function, or the type of an array."""
_TOKEN = re.compile(
    r"(?:(?P<row>\[(?: ?(?:0|[1-9][0-9]?),)*+ ?(?:0|[1-9][0-9]?)\])"
    r"|(?P<number>-?[0-9]{1,18}+(?:\.[0-9]*+)?(?:[Ee][-+]?[0-9]{1,3})?(?![\w.]))"
    rf"|(?P<string>{_STRING})|(?P<range>\w++\.\.\w+)|(?P<callee>{_CALLEE})"
    r"|(?P<name>[\w.]++)|(?P<close>[\])}]))(?:\s*+,)?|(?P<open>[\[({])|(?P<sign>[^\s\\])"
)
"""Matches one token. A value includes the comma after it, so a comma by itself marks a gap."""
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_NOTHING = "null", "undefined", "None"


def without_comments(code: str) -> str:
    """Remove the comments from code, keeping every line at its number."""
    return _STRING_OR_COMMENT.sub(lambda it: "\n" * it[1].count("\n") if it[1] else it[0], code)


def opened_by(line: str) -> int:
    """How many more brackets the line opens than it closes."""
    bare = _STRING_OR_COMMENT.sub("", line)
    return sum(map(bare.count, "[({")) - sum(map(bare.count, "])}"))


@dataclass(slots=True)
class _Brackets:
    start: int
    opening: str
    items: list[Any] = field(default_factory=list)
    rows: list[Any] = field(default_factory=list)
    """The finished rows of a matrix, each of which ended at `|` or `;`."""
    named: dict[str, Any] = field(default_factory=dict)
    name: str | None = None
    """The key that waits for its value."""
    within: list[Literal] = field(default_factory=list)
    is_code: bool = False
    """Whether the brackets hold a block or an expression. That has no value of its own, but the
    literals `within` it still count."""
    has_gap: bool = False

    def add(self, value: Any) -> None:
        if self.name is None:
            self.items.append(value)
        else:
            self.named[self.name], self.name = value, None

    def punctuate(self, sign: str) -> None:
        if sign == ",":
            self.has_gap = self.items[-1:] != [None]
        elif self.opening == "[" and sign in "|;":
            self.rows += [self.items] if self.items else []
            self.items = []
        elif self.opening == "[":
            self.items.append(None)
        elif self.items and (self.opening, sign) in (("{", ":"), ("(", "=")):
            key = self.items.pop()
            self.name = "" if isinstance(key, list | dict) else str(key).lower()
        else:
            self.is_code = True

    def value(self) -> Any:
        if self.has_gap and self.opening == "[" and len(self.items) >= SMALLEST:
            raise InputError("the array is not valid: look at its commas and quotes")
        if self.named:
            return ({"": self.items} if self.items else {}) | self.named
        if self.opening == "(" and len(self.items) == 1 and isinstance(self.items[0], str):
            return self.items[0]
        return [*self.rows, self.items] if self.rows and self.items else self.rows or self.items


def literals_in(code: str) -> Iterator[Literal]:
    """Yield each outermost string or bracketed literal. The code must have no comments."""
    stack: list[_Brackets] = []
    for token in _TOKEN.finditer(code):
        kind = token.lastgroup or ""
        text = token[kind]
        if kind == "open":
            if len(stack) == MOST_DEPTH:
                raise InputError(f"brackets may be nested at most {MOST_DEPTH} deep")
            stack.append(_Brackets(token.start(), text))
        elif kind == "row":  # Rows of numbers are most of a board's text, so each is one token.
            row = token.start(), list(map(int, text[1:-1].split(",")))
            if not stack:
                yield row
                continue
            stack[-1].within.append(row)
            stack[-1].add(row[1])
        elif not stack:
            if kind == "string":
                yield token.start(), _scalar(kind, text)
        elif kind == "close":
            inner = stack.pop()
            found = inner.within if inner.is_code else [(inner.start, inner.value())]
            if not stack:
                yield from found
                continue
            stack[-1].within += found
            stack[-1].is_code |= inner.is_code and bool(found)
            stack[-1].add(None if inner.is_code else found[0][1])
        elif kind == "sign":
            stack[-1].punctuate(text)
        elif kind not in ("range", "callee"):
            stack[-1].add(_scalar(kind, text))
    if stack:
        raise InputError("the code is cut off: a bracket is never closed")


def _scalar(kind: str, text: str) -> Any:
    if kind == "number":
        return int(text) if text.lstrip("-").isdigit() else float(text)
    if kind == "string":
        return _ESCAPE.sub(_unescaped, text[1:].removesuffix(text[0]))
    return None if text in _NOTHING else text.rpartition(".")[2] or text


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else {"n": "\n", "t": "\t"}.get(code, code)
