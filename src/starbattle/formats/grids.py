"""Plain grids: runs of equally long rows, among titles, prose and a spreadsheet's headings.

Every way of cutting the lines into cells is tried. The line next to a square is passed over only
if it cannot be a row of it, and two boards in the same lines are refused as ambiguous.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, compress, groupby, pairwise
from typing import NamedTuple

from starbattle.errors import InputError
from starbattle.formats.answers import answer_to
from starbattle.formats.source import Line
from starbattle.formats.squares import judged
from starbattle.formats.tables import (
    COMMENT,
    Row,
    has_row_headings,
    is_heading,
    looks_like_a_row,
    tables,
    unframed,
    usual_width,
)
from starbattle.formats.transcript import (
    TWO_BOARDS,
    Candidate,
    NoBoard,
    Transcript,
    as_number,
    has_regions,
)
from starbattle.game import Game
from starbattle.regions import numbered
from starbattle.units import is_placement
from starbattle.vocabulary import BLOCKED, LARGEST, SMALLEST, cells_of

Table = tuple[list[Line], list[Row]]

_NO_ROW = re.compile(r"[|:+\s]*+(?:---|===)[-=|:+\s]*|[┌├└]─[─┬┼┴┐┤┘]*|[A-Za-z][a-z]{2,}:")
"""A ruled line, or a label such as `Answer:`, which may be as wide as the grid."""
_ONE_CELL = re.compile(r"\W*(?:[a-z]\W*)?\d\d?(?:[-\s,;:c]+\d\d?){1,2}(?:\W+[a-z]+)?\W*", re.I)
"""A line of a list of cells: a row and a column, perhaps with a region."""


class Block(NamedTuple):
    """The squares that the lines from `first` to `last` hold, each with its first line."""

    first: int
    last: int
    squares: list[tuple[int, Candidate]]

    @property
    def boards(self) -> list[bytes]:
        boards = (one for _, one in self.squares if isinstance(one, Transcript))
        return [numbered(board.labels).tobytes() for board in boards]


def write(game: Game) -> str:
    """Write a grid in the form that puzzlekit and janko.at use."""
    puzzle, regions = game.puzzle, game.puzzle.regions
    names = ["."] if puzzle.regionless else list(map(str, range(1, len(regions) + 1)))
    # Blocked cells that stand as stars do would be read as an answer, unless they are -1.
    names.append("-1" if is_placement(cells_of(regions == BLOCKED), len(regions)) else "@")
    rows = [map(names.__getitem__, row) for row in regions.tolist()]
    return "\n".join([f"{puzzle.size} {puzzle.size} {puzzle.stars}", *map(" ".join, rows)])


def blocks_in(lines: Sequence[Line]) -> list[Block]:
    """Find the squares in these lines, in order. Where readings overlap, one with a board wins."""
    if len(lines) < SMALLEST or all(COMMENT.match(text) for _, text in lines):
        return []
    found = [block for table in readings(lines) for block in _blocks(*table)]
    blocks: list[Block] = []
    for block in sorted(found, key=lambda block: block.first):
        if not blocks or blocks[-1].last < block.first:
            blocks.append(block)
        elif block.boards and not blocks[-1].boards and not _is_refused(blocks[-1]):
            blocks[-1] = block
        elif block.boards and block.boards != blocks[-1].boards:
            error = InputError("these lines can be read as a grid in more than one way")
            first, last = blocks[-1].first, max(blocks[-1].last, block.last)
            blocks[-1] = Block(first, last, [(first, error)])
    return blocks


def _is_refused(block: Block) -> bool:
    return isinstance(block.squares[0][1], InputError)


def readings(lines: Sequence[Line]) -> Iterator[Table]:
    """Yield each way of cutting the lines into rows of cells.

    `#` starts a comment, unless the line is as wide as a row: then it may be a blocked cell.
    """
    texts = [text for _, text in lines]
    bare = list(map(unframed, texts))
    may_be_rows = [not _NO_ROW.fullmatch(text) for text in texts]
    for rows in chain(tables(texts), tables(bare) if bare != texts else ()):
        pairs = [pair for pair in compress(zip(lines, rows, strict=True), may_be_rows) if pair[1]]
        plain = [(line, row) for line, row in pairs if not COMMENT.match(line[1])]
        widths = {len(row) for _, row in plain}
        fitting = [pair for pair in pairs if len(pair[1]) in widths]
        is_ambiguous = len(fitting) > max(len(plain), usual_width([row for _, row in plain]) + 1)
        for kept in (fitting, plain) if is_ambiguous else (fitting,):
            yield [line for line, _ in kept], [row for _, row in kept]


def _blocks(lines: list[Line], rows: list[Row]) -> Iterator[Block]:
    stop = 0
    for width, run in groupby(rows, len):
        start, stop = stop, stop + len(list(run))
        if stop - start >= SMALLEST and width >= SMALLEST:
            found = _stacked(lines, rows, range(start, stop), headings=1)
            if not any(isinstance(one, Transcript) for block in found for _, one in block.squares):
                found += _stacked(lines, rows, range(start, stop), headings=0)
            yield from found or _side_by_side(lines[start:stop], rows[start:stop])


def _stacked(lines: list[Line], rows: list[Row], run: range, headings: int) -> list[Block]:
    """List the ways to read a run of rows as one square, or as several with no line between."""
    size = len(rows[run.start]) - headings
    if not SMALLEST <= size <= min(len(run), LARGEST):
        return []
    blocks, spare = [], len(run) % size
    for start in range(run.start, run.start + spare + 1) if spare < SMALLEST else ():
        stop = start + len(run) - spare
        starts = range(start, stop, size)
        if headings and not all(has_row_headings(rows[at : at + size]) for at in starts):
            continue
        above = rows[max(min(run.start, start - 1), 0) : start]
        below = rows[stop : max(run.stop, stop + 1)]
        if _goes_on(rows[start : start + size], above) or _goes_on(rows[stop - size : stop], below):
            continue
        squares = []
        for at in starts:
            cells = [row[headings:] for row in rows[at : at + size]]
            if not _may_be_a_square(cells, lines[at : at + size]):
                break
            squares.append(judged(cells))
        else:
            if _belong_together(squares):
                for at, square in zip(starts, squares, strict=True):
                    first, last = lines[at][0], lines[at + size - 1][0]
                    blocks.append(Block(first, last, [(first, square)]))
    return blocks


def _side_by_side(lines: list[Line], rows: list[Row]) -> list[Block]:
    """Read the rows as a board with its answer, or its twin, beside it."""
    size, first = len(rows), lines[0][0]
    if len(rows[0]) - 2 * size not in (0, 1) or size > LARGEST:
        return []
    halves = [row[:size] for row in rows], [row[-size:] for row in rows]
    left, right = map(judged, halves)
    if answer_to(left, right) or answer_to(right, left):
        return [Block(first, lines[-1][0], [(first, left), (first, right)])]
    if has_regions(left) and has_regions(right) and _may_be_a_square(halves[0], lines):
        return [Block(first, lines[-1][0], [(first, InputError(TWO_BOARDS))])]
    return []


def _may_be_a_square(cells: list[Row], lines: list[Line]) -> bool:
    """Whether the cells are all filled, and have few enough labels to be a board.

    The limit is loose because a region may be spelt in two ways, as when a star is written into its
    cell.
    """
    labels = {label for row in cells for label in row}
    is_comment = all(COMMENT.match(text) for _, text in lines)
    lists_cells = all(_ONE_CELL.fullmatch(text) for _, text in lines)
    has_separators = any(set(column) <= {",", ";"} for column in zip(*cells, strict=True))
    is_other = is_comment or lists_cells or has_separators
    return len(labels) <= 3 * len(cells) and "" not in labels and not is_other


def _belong_together(squares: list[Transcript | NoBoard]) -> bool:
    """Whether stacked squares are all boards or answers, and not one grid that is too tall."""
    answers = {
        id(square)
        for pair in pairwise(squares)
        for board, square in (pair, pair[::-1])
        if answer_to(board, square)
    }
    boards = filter(has_regions, squares)
    return len(squares) == 1 or len(answers | set(map(id, boards))) == len(squares)


def _lists_stars(row: Row) -> bool:
    """Whether a row is an answer that gives the column of each row's star."""
    columns = [number for cell in row if (number := as_number(cell)) is not None]
    first = min(columns, default=0)
    stars = [(at, column - first) for at, column in enumerate(columns)]
    return len(columns) == len(row) and is_placement(stars, len(row))


def _goes_on(square: list[Row], others: list[Row]) -> bool:
    """Might one of the `others`, next to the square, be one more row of it?"""
    size, labels = len(square), {label.casefold() for row in square for label in row}
    for row in others:
        if row in square:
            return True
        if len(row) < SMALLEST or is_heading(row) or is_heading(row[1:]) or _lists_stars(row):
            continue
        known = sum(cell.casefold() in labels for cell in row)
        repeats = looks_like_a_row(" ".join(row))
        if repeats and len(row) in (size, size + 1):
            return True
        if 2 * known > max(len(row), size) and (known >= len(row) - 1 or repeats):
            return True
    return False
