"""The grids in a reply: rows of signs, nested lists, Markdown tables, or the board drawn over."""

import re
from collections.abc import Iterator

from starbattle.formats.answers import SIGNS, cells_by_sign, marks_among
from starbattle.formats.replies.mention import Mention, Outline
from starbattle.formats.tables import Row, characters, is_heading, unframed
from starbattle.vocabulary import SMALLEST

_LINE = re.compile(r"^.*\S.*", re.MULTILINE)
_RULED = re.compile(r"[-=|:+\s]*+|[\u2500-\u257f\s]*+")
_CELL = re.compile(r"\[\s\]|\[[^\s\[\],]{1,3}\]|[^\s,;/&|\"'`()\[\]{}\u2500-\u257f]++")
_BARS = re.compile(r"[|&\t\u2502]")
_MARKED = re.compile(r"\*\*(\w\w?)\*\*|\((\w\w?)\)")
_PROSE = re.compile(r"[a-z]{2} [a-z]{2}[^:]*$", re.MULTILINE)
_WORDS = SIGNS | {"star", "empty", "null", "none", "other case"}
_LONGEST_SIGN = 4


def grids_in(text: str, board: Outline) -> Iterator[Mention]:
    """Yield each grid of the board's shape, with stars or without."""
    words = _WORDS.union(map(str.casefold, set(board.labels)))
    longest = max(map(len, set(board.labels))) + _LONGEST_SIGN - 1
    run: list[tuple[re.Match[str], Row]] = []
    for line in _LINE.finditer(text):
        cells = _cells_in(line[0], board, words, longest)
        if len(cells) == board.width:
            run.append((line, cells))
        elif cells or not _RULED.fullmatch(line[0]):
            yield from _in_rows(run, board)
            run = []
            if cells:
                yield _read(line.start(), line.end(), cells, board)
    yield from _in_rows(run, board)


def _cells_in(line: str, board: Outline, words: frozenset[str], longest: int) -> Row:
    """The cells of a line that is one row of a grid, or a whole grid."""
    if len(line) < board.width or ("--" in line and "|" in line and _RULED.fullmatch(line)):
        return []
    if _PROSE.search(line, max(0, len(line) - 40)) and not any(
        " " in it for it in words if it != "other case"
    ):
        return []
    for cells in _cuts(line, board):
        if len(cells) in (board.width, board.width * board.height) and all(
            (len(cell) <= longest and not (cell[2:] and cell.isalpha() and cell.islower()))
            or cell.casefold() in words
            for cell in cells
        ):
            return cells
    return []


def _cuts(line: str, board: Outline) -> Iterator[Row]:
    """Yield the ways to cut a line into cells, without a row's number or a count after it."""
    line = _MARKED.sub(lambda it: f"[{it[1] or it[2]}]", line)
    if len(parts := _BARS.split(line)) >= board.width:
        parts = parts[not parts[0].strip() : len(parts) - (not parts[-1].strip())]
        yield [part.strip(" `\"'") for part in parts[len(parts) == board.width + 1 :]]
    for text in dict.fromkeys([line, unframed(line)]):
        cells = _CELL.findall(text)
        is_numbered = len(cells) in (2, board.width + 1) and any(map(str.isdigit, cells[0]))
        cells = cells[is_numbered:]
        yield cells
        if len(cells) in (1, board.height) and len(cells[0]) >= board.width:
            yield characters("".join(cells))


def _in_rows(run: list[tuple[re.Match[str], Row]], board: Outline) -> Iterator[Mention]:
    rows = [(line, cells) for line, cells in run if not is_heading(cells)] if run[1:] else []
    rows = rows[len(rows) % board.height == 1 :]
    for at in range(0, len(rows) if len(rows) % board.height == 0 else 0, board.height):
        lines, cells = zip(*rows[at : at + board.height], strict=True)
        start = (lines[0] if at else run[0][0]).start()
        yield _read(start, lines[-1].end(), [cell for row in cells for cell in row], board)


def _read(start: int, stop: int, cells: Row, board: Outline) -> Mention:
    labels = set(board.labels)
    is_drawn_over = len(set(cells)) >= SMALLEST
    if is_drawn_over:
        pairs = zip(cells, board.labels, strict=True)
        cells = ["" if cell in labels else _added(cell, label) for cell, label in pairs]
    blocked = {at for at, label in enumerate(board.labels) if label == "#"}
    signs = ("" if at in blocked and cell in "#@▒▒▒" else cell for at, cell in enumerate(cells))
    stars, notes, unknown = marks_among(cells_by_sign(signs, board.width), board.total)
    return Mention(start, stop, frozenset(stars), True, frozenset(notes), unknown)


def _added(cell: str, label: str) -> str:
    """What has been written into a cell of the board."""
    return "other case" if cell == label.swapcase() else cell.replace(label, "", 1)
