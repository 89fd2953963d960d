"""The lists of cells in a reply: `r1c3`, pairs, a column for each row, or a table of them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from starbattle.formats.replies.mention import Mention, Outline
from starbattle.vocabulary import LARGEST, Cell

_LINK = (
    r"[\W_]|(?:regions?|areas?|stars?)\b(?:[ :]{1,2}(?:[0-9]++(?!, ?[0-9])|(?-i:[A-Z]\w*+)))?"
    r"|(?:rows?|col(?:umn)?s?|and|at|in|is|has|gets|a|[rc])(?![a-z])|(?-i:[A-Z]{1,2}\b)"
)
"""Matches a piece of what may stand between two numbers of a list."""
_RUN = re.compile(
    r"(?=[-(\[rc0-9])(?!(?<=ion |wer |mpt )[0-9]:)"  # Not the 2 of "Solution 2:" or "Attempt 2:".
    r"(?:[-(\[]{0,3}|\b(?:r|row|col|columns?)[\W_]{0,4}+)"
    rf"[0-9]++(?:(?:{_LINK}){{1,200}}+[0-9]++)*+\]?",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"\((?:region \w++|[A-Z]{1,2})\)|\b(?:region|area|star) [0-9]++|\b[0-9]++(?: stars?|\.[0-9]++)"
    r"|^[ *]*[0-9]++[.)](?=[ *])",
    re.IGNORECASE | re.MULTILINE,
)
"""Matches a remark, or a number that is no row and no column."""
_PIECE = re.compile(r"(?:[^\n.\]]++|\](?!\s*+\]))++")
_NAMED = re.compile(r"r[\W_]{0,2}([0-9]++)[\W_]{0,4}c[\W_]{0,2}([0-9]++)(?![, ]++c[0-9])", re.I)
_GROUPS = {
    False: re.compile(r"[\n;()\[\]{}]|\br(?:ows?)?(?![a-z])|,(?=\W*[0-9]++\W?:)", re.IGNORECASE),
    True: re.compile(r"[\n;()\[\]{}]|\bcol", re.IGNORECASE),
}
"""Where the numbers of one row end; and of one column, in a list that goes by columns."""
_BY_COLUMNS = re.compile(r"\W*col(?:umn)?\W*[0-9]++\W*(?:\w+ ){0,4}rows?\b", re.IGNORECASE)
_SIGNED = re.compile(r"(?<![^(\[, ])-[0-9]++|[0-9]++")
_TABLE = re.compile(r"^(.*\|.*)\n[-|: ]*+\n((?:.*\|.*\n?)++)", re.MULTILINE)
_COLUMN_FIRST = re.compile(
    r"\bcol(?:umn)?\W{1,3}row\b(?!.*\brow\W{1,3}col)", re.IGNORECASE | re.DOTALL
)
_CELL_NAME = re.compile(r"[0-9]c[0-9]")
_SETS_OFF = re.compile(r"[^\w\n:]*+(?:[\n:]|\Z|(?:si|era|ro|esle)\b)")
"""Matches, backwards, a line's start, a colon, or one of is, are, or and else."""
_ALTERNATIVE = re.compile(r"\W*+(?:or|else)\b")
_NEAR = 80


def tables_in(text: str, board: Outline) -> Iterator[Mention]:
    """Yield each Markdown table with a heading for the rows, and one or more for their columns."""
    for table in _TABLE.finditer(text) if "--" in text else ():
        names = [name.strip(" *`").casefold() for name in table[1].split("|")]
        rows = [at for at, name in enumerate(names) if name.startswith("row")]
        columns = [at for at, name in enumerate(names) if "col" in name]
        if len(rows) != 1 or not 0 < len(columns) < board.width:
            continue
        lines = [line.split("|") for line in table[2].splitlines()]
        cells = [
            (row, column)
            for line in lines
            if len(line) == len(names)
            for row in _numbers(line[rows[0]])[:1]
            for at in columns
            for column in _numbers(line[at])
        ]
        yield Mention(table.start(), table.end(), _from_zero(cells, board))


def lists_in(text: str, board: Outline) -> Iterator[Mention]:
    """Yield each list of cells. A line or sentence that has all the stars is a list by itself."""
    for run in _RUN.finditer(text):
        if len(run[0]) < 3 or _is_in_passing(run, board):
            continue
        bare = _ASIDE.sub(lambda aside: " " * len(aside[0]), run[0])
        is_swapped = bool(_COLUMN_FIRST.search(text, max(0, run.start() - _NEAR), run.start() + 4))
        for start, stop in _lists(bare, board, _begins_a_line(text, run.start())):
            if stars := _stars(bare[start:stop], board, is_swapped):
                yield Mention(run.start() + start, run.start() + stop, stars)


def _is_in_passing(run: re.Match[str], board: Outline) -> bool:
    """Whether a run is too short for an answer, and stands in the middle of a sentence."""
    if len(_SIGNED.findall(run[0])) - len(_CELL_NAME.findall(run[0])) >= board.most_rows:
        return False
    before = run.string[max(0, run.start() - _NEAR // 4) : run.start()]
    return not (_SETS_OFF.match(before[::-1]) or _ALTERNATIVE.match(run.string, run.end()))


def _begins_a_line(text: str, start: int) -> bool:
    return not any(
        map(str.isalpha, text[max(0, start - _NEAR) : start].rpartition("\n")[2].rpartition(":")[2])
    )


def _lists(run: str, board: Outline, begins_a_line: bool) -> Iterator[tuple[int, int]]:
    pieces = [piece for piece in _PIECE.finditer(run) if _SIGNED.search(piece[0])]
    if len(pieces) < 2:
        yield 0, len(run)
        return
    start = stop = 0
    for piece in pieces:
        is_whole = board.total and len(_stars(piece[0], board, False)) >= board.total
        ends_a_sentence = (
            piece is pieces[0] and run.startswith(".\n", piece.end()) and not begins_a_line
        )
        if is_whole or ends_a_sentence:
            yield from ((start, stop), piece.span())
            start = piece.end()
        stop = piece.end()
        if run.startswith("]", stop) and len(_stars(run[start:stop], board, False)) == board.total:
            yield start, stop
            start = stop
    yield start, stop


def _numbers(text: str) -> list[int]:
    return [int(number) if len(number) < 5 else 10 * LARGEST for number in _SIGNED.findall(text)]


def _stars(text: str, board: Outline, is_swapped: bool) -> frozenset[Cell]:
    named = _NAMED.findall(text)
    if named and 2 * len(named) > text.count("c") + text.count("C") - 2 * text.lower().count("col"):
        return _from_zero([(_numbers(row)[0], _numbers(column)[0]) for row, column in named], board)
    by_columns = bool(_BY_COLUMNS.match(text))
    groups = [numbers for part in _GROUPS[by_columns].split(text) if (numbers := _numbers(part))]
    counts = board.row_counts
    if all(len(group) == 1 for group in groups):
        groups = [[number for (number,) in groups]]
    groups = [group for group in groups if len(group) > 1]
    if len(groups) == 1:
        groups = _cut(groups[0], board)
    if 2 * sum(len(group) > max(it or 1 for it in counts) + 2 for group in groups) > len(groups):
        return frozenset()  # These are other numbers, such as the board's own.
    firsts = [group[0] for group in groups]
    if tuple(map(len, groups)) == counts and (set(counts) != {2} or firsts != sorted(firsts)):
        first = int(min(map(min, groups)) > 0)
        cells = [(row, column) for row, group in enumerate(groups, first) for column in group]
        return _from_zero(cells, board)
    cells = [(row, column) for row, *columns in groups for column in columns]
    return _from_zero([cell[::-1] for cell in cells] if by_columns or is_swapped else cells, board)


def _cut(numbers: list[int], board: Outline) -> list[list[int]]:
    """Cut a flat list into the columns of each row, or into pairs, or leave it as one row's."""
    counts = [count or 0 for count in board.row_counts]
    for extra in 0, 1:  # Each row's number may come first.
        if len(numbers) == sum(counts) + extra * board.height:
            ends = [sum(counts[:row]) + extra * row for row in range(board.height + 1)]
            return [numbers[start:stop] for start, stop in pairwise(ends)]
    if len(numbers) <= max(counts) + 1:
        return [numbers]
    are_pairs = len(numbers) == 2 * (board.total or len(numbers) // 2)
    return [numbers[at : at + 2] for at in range(0, len(numbers), 2)] if are_pairs else []


def _from_zero(cells: list[Cell], board: Outline) -> frozenset[Cell]:
    """Cells count from 1, unless one has a 0. Then they count from 0, where the board allows it."""
    if not any(0 in cell for cell in cells):
        return frozenset((row - 1, column - 1) for row, column in cells)
    rows, columns = zip(*cells, strict=True)
    down, across = (
        side in numbers and 0 not in numbers
        for side, numbers in ((board.height, rows), (board.width, columns))
    )
    return frozenset((row - down, column - across) for row, column in cells)
