"""The numbers above a board: K; or N and K; or N, N and K."""

from collections.abc import Sequence

from starbattle.errors import ParseError
from starbattle.formats.source import Line
from starbattle.formats.tables import numbers_in
from starbattle.formats.transcript import Transcript
from starbattle.vocabulary import LARGEST

_MOST_LINES = 3
_REACH = 8
"""How many lines of titles and comments may stand between a header and its board."""


def header_in(above: Sequence[Line]) -> list[Line]:
    """Find the header among the lines above a board: the last run of lines that hold only numbers.

    A year is not a header, nor is a long list of numbers, such as of cells.
    """
    header: list[Line] = []
    for line, text in reversed(above[-_REACH:]):
        numbers = numbers_in(text)
        if numbers and numbers[0] <= LARGEST and (not header or header[0][0] == line + 1):
            header.insert(0, (line, text))
    return header if len(header) <= _MOST_LINES else []


def read_header(header: Sequence[Line], board: Transcript) -> None:
    """Give a board the stars that its header states. A lone number is only a guess at them."""
    size = len(board.labels)
    if len(header) > 1 and (numbers_in(header[1][1]) or [])[:1] == [size]:
        header = header[1:] if numbers_in(header[0][1]) != [size] else header  # A count of boards.
    numbers = [number for _, text in header for number in numbers_in(text) or ()]
    *sizes, last = numbers or [size]
    if len(sizes) > 2 or any(number != size for number in sizes):
        spelt = " ".join(map(str, numbers))
        raise ParseError(
            f"the header says {spelt}, but the grid is {size} by {size}", line=header[0][0]
        )
    if not sizes:
        board.bare_number = last
    elif last != size or len(sizes) == 2:
        board.stars = last
