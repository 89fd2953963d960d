"""What a reader hands over: a board as its text spelt it, before any of it is trusted."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from math import isqrt
from typing import Any

from starbattle.errors import InputError
from starbattle.regions import BLOCKED_LABELS, in_order_of_appearance, labels_of, rectangle
from starbattle.rules import CLASSIC, Rules
from starbattle.support.arguments import board_size, brief
from starbattle.vocabulary import LARGEST, SMALLEST, Record

OWN_LAYOUT = "for a layout of your own, pass its rows to starbattle.Puzzle (see docs/formats.md)"
SHORTEST = 11
"""The fewest characters that can hold a board: an SBN code of size 5."""
WEB_PAGE = "HTML is not read: give a screenshot of the web page, or the puzzle's own file or link"
TWO_BOARDS = (
    "these are two boards in one puzzle's place: if they are twins, name them board_1 and board_2 "
    "in a table or a record; if not, give each board by itself"
)

_NUMBER = re.compile(r"[-+]?0*\d{1,9}(?:[.,]\d{0,20})?(?:[Ee][-+]0?[0-9])?")
_TITLED_STARS = re.compile(
    r"\b([1-9])[ -]?(?:stars?\b(?! *battle)|★)"
    r"|\b(one|two|three|[1-9]) (?:star|queen)s? (?:per|in (?:each|every))\b"
    r"|\b(?:(?:stars|queens)(?:[ _]?per[ _]?[a-z]+)|stars|star_\w+|k)\W{1,5}([1-9])\b",
    re.IGNORECASE,
)
_SPELT_OUT = {"one": "1", "two": "2", "three": "3"}
_STAR_COUNT = re.compile(
    r"k|(n|no|nb|num|number)?(of)?stars(count|per.+)?[0-9]*|star(count|num.*)|queensper.+"
)
_NOT_IN_A_NAME = re.compile(r"[\W_]")
BOARD_KEYS = "format", "size", "stars", "regions", "solution", "marks", "recipe"


class Key(str):
    """A key of a JSON object, in lower case. It remembers how it was spelt."""

    spelt: str

    @classmethod
    def of(cls, name: str, spelt: str) -> "Key":
        key = cls(name)
        key.spelt = spelt
        return key


class Spelling:
    """A square of labels as it was written, row after row."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self.size = len(rows)
        self.cells = [label for row in rows for label in row]
        self.labels = frozenset(self.cells)


@dataclass(slots=True)
class Transcript:
    """A board as a reader found it, not yet checked."""

    labels: Any
    stars: int | None = None
    marks: Sequence[str] | None = None
    solution: Any = None
    recipe: Any = None
    fields: Record = field(default_factory=dict)
    """Named values that say nothing about the board."""
    rules: Rules = CLASSIC
    titled_stars: frozenset[int] = frozenset()
    """The numbers of stars that the words round the board mention."""
    bare_number: int | None = None
    """A lone number by the board, which may be its stars, or the puzzle's own number."""
    doubt: str = ""
    """Why this may not be the puzzle that was meant. It is then read only if it is unique."""
    remark: str = ""
    """What the user should know about how the board was read."""
    passed_lines: list[int] = field(default_factory=list)
    """Where something starts, near the board, that looks like another and is none."""
    below: str = ""
    """The text under the board that is no puzzle, and may hold an answer."""
    below_lines: range = range(0)
    unknown_sign: str = ""
    """A sign in the grid of marks that has no known meaning."""
    spelling: Spelling | None = None
    is_regionless: bool = False
    is_guess: bool = False
    """Whether the board was pieced together from objects, which other data may resemble by
    chance."""
    has_labels: bool = False
    """Whether even numbers are its labels, as they are in a grid of text."""
    is_versioned: bool = False
    """Whether it is a record with a `format`, which opens whatever its fields say."""
    is_picture: bool = False

    @property
    def named_rows(self) -> Any:
        """The rows for a `Puzzle`, which keeps their labels if they are text."""
        return self.labels if self.has_labels else without_numerals(self.labels)

    def add_remark(self, remark: str) -> None:
        self.remark = f"{self.remark}; {remark}" if self.remark else remark


@dataclass
class NoBoard:
    """Something that turned out not to be a board: prose, other data, or perhaps an answer."""

    fault: InputError
    """The error to report if it was meant as a board."""
    spelling: Spelling | None = None
    is_damaged: bool = False
    """Whether it is so like a board that it must be reported, and not passed over."""
    text: str = ""
    """The text of the line, if it is prose."""


@dataclass
class Setting:
    """A line such as `stars = 2`, which holds for the boards below it."""

    stars: int


Candidate = Transcript | NoBoard | InputError

Found = tuple[int, Candidate | Setting]
"""A line's number, and the candidate or setting that starts there. In a picture it is 0."""


def is_stray(found: Candidate | Setting) -> bool:
    """Whether this is not a board, and is unlike enough to one that it can be passed over."""
    return isinstance(found, NoBoard) and not found.is_damaged


def has_regions(found: Candidate) -> bool:
    return isinstance(found, Transcript) and not found.is_regionless


def attempt(
    line: int, read: Callable[..., Transcript | Iterable[Candidate]], *text: Any
) -> Iterator[Found]:
    """Run a reader on some text, and yield what it finds.

    An `InputError` is yielded and not raised, so that the text after it is still read.
    """
    try:
        found = read(*text)
        for each in [found] if isinstance(found, Transcript) else found:
            yield line, each
    except InputError as error:
        yield line, error


def as_number(value: object) -> int | None:
    """The whole number that a person or a spreadsheet meant by 3, "03", "3,0" or "3.0E+00"."""
    if type(value) is int and abs(value) < 10**9:
        return value
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    if not _NUMBER.fullmatch(text):
        return None
    exact = Decimal(text.replace(",", "."))
    return int(exact) if exact == int(exact) else None


def stars_among(values: Iterable[tuple[object, object]]) -> int | None:
    """The number of stars, if one of these named values is called something like it."""
    named = [
        ("per" in name, number)
        for key, value in values
        if _STAR_COUNT.fullmatch(name := _NOT_IN_A_NAME.sub("", str(key).lower()))
        and (number := as_number(value)) is not None
    ]
    per_unit = {number for is_per_unit, number in named if is_per_unit}
    found = per_unit or {number for _, number in named}
    if len(found) > 1:
        raise InputError("several numbers of stars are given, and it is not clear which holds")
    return found.pop() if found else None


def own_fields(values: Iterable[tuple[str, object]]) -> Record:
    return {name: value for name, value in values if name and name not in BOARD_KEYS}


def titled_stars(title: str) -> frozenset[int]:
    numbers = ("".join(groups).lower() for groups in _TITLED_STARS.findall(title))
    return frozenset(int(_SPELT_OUT.get(number, number)) for number in numbers)


def number(name: str, value: object) -> int:
    found = as_number(value)
    if found is None:
        raise InputError(f"{name} must be a whole number, not {brief(value)}")
    return found


def square_size(width: object, height: object) -> int:
    across, down = number("the width", width), number("the height", height)
    if across != down:
        raise InputError(f"the board is not square: it is {across} by {down}")
    return board_size(across)


def side_of(cells: int) -> int | None:
    """The size of a board with this number of cells, or None if there is no such board."""
    size = isqrt(cells)
    return size if size * size == cells and SMALLEST <= size <= LARGEST else None


def in_rows(cells: Sequence[Any], size: int | None = None) -> list[Sequence[Any]]:
    """Cut a list of N² cells into N rows."""
    if size is not None and len(cells) != size * size:
        fault = "is cut off" if len(cells) < size * size else "is too long"
        raise InputError(
            f"the code {fault}: size {size} needs {size * size} cells, not {len(cells)}"
        )
    size = isqrt(len(cells))
    if size * size != len(cells):
        raise InputError(f"{len(cells)} cells do not make a square; is the code cut off?")
    return [cells[start : start + size] for start in range(0, len(cells), board_size(size))]


def unified(rows: Sequence[Sequence[str]], keeps_case: bool = False) -> list[list[str]]:
    """Give one spelling to labels that are written in two ways, such as a and A, or 3 and 3.0.

    Letters of different case stay apart if that gives the right number of regions, or with
    `keeps_case`.
    """
    names = {label: _plain(label) for label in set().union(*rows)}
    if not keeps_case and len(set(names.values()).difference(BLOCKED_LABELS)) != len(rows):
        firsts = {
            names[label].casefold(): names[label] for row in rows[::-1] for label in row[::-1]
        }
        names = {label: firsts[name.casefold()] for label, name in names.items()}
    return [[names[label] for label in row] for row in rows]


def without_numerals(rows: Any) -> Any:
    """Number the regions afresh if their labels are numbers, which only a grid of text shows."""
    labels = labels_of(rows) if len(rows) and len(rows[0]) and not str(rows[0][0]).isalpha() else ()
    are_numbers = labels and all(label.isdecimal() for label in labels)
    return in_order_of_appearance(rectangle(rows)).tolist() if are_numbers else rows


def _plain(label: str) -> str:
    if len(label) == 1 and "!" <= label <= "~":
        return label
    value = as_number(label)
    if value is not None:
        return str(value)
    return " ".join(unicodedata.normalize("NFC", label).replace("\ufe0f", "").split())
