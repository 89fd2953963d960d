"""The grids in a reply: rows of signs, nested lists, Markdown tables, or the board drawn over."""

import re
from collections.abc import Iterator
from itertools import chain

from starbattle.formats.answers import SIGNS, cells_by_sign, marks_among
from starbattle.formats.replies.mention import Mention, Outline
from starbattle.formats.tables import Row, characters, is_heading, unframed
from starbattle.vocabulary import SMALLEST

_LINE = re.compile(r"^.*\S.*", re.MULTILINE)
_RULED = re.compile(r"[-=|:+\s]*+|[\u2500-\u257f\s]*+")
_CELL = re.compile(r"\[\s\]|\[[^\s\[\],]{1,3}\]|[^\s,;/&|\"'`()\[\]{}\u2500-\u257f]++")
_BARS = re.compile(r"[|&\t\u2502]")
_MARKED = re.compile(r"\*\*(\w\w?)\*\*|\((\w\w?)\)")
_PROSE, _TAIL = re.compile(r"[a-z]{2} [a-z]{2}(?<!true tr|alse tr|true fa|alse fa)[^:]*+$"), 40


def grids_in(text: str, board: Outline) -> Iterator[Mention]:
    """Yield each grid of the board's shape, with stars or without."""
    run: list[tuple[re.Match[str], Row]] = []
    has_phrases = any(" " in label for label in set(board.labels))
    for line in _LINE.finditer(text):
        if "--" in line[0] and _RULED.fullmatch(line[0]) and len(line[0]) > 2 * board.width:
            continue
        is_prose = not has_phrases and _PROSE.search(line[0][-_TAIL:])
        cuts = () if is_prose or len(line[0]) < board.width else _cuts(line[0], board)
        cells = next((it for it in cuts if len(it) in (board.width, len(board.labels))), [])
        if len(cells) == board.width:
            run.append((line, cells))
        elif cells or not _RULED.fullmatch(line[0]):
            yield from _in_rows(run, board)
            yield from _read(line.start(), line.end(), cells, board) if cells else ()
            run = []
    yield from _in_rows(run, board)


def _cuts(line: str, board: Outline) -> Iterator[Row]:
    """Yield the ways to cut a line into cells, without a row's number or a count after it."""
    line = _MARKED.sub(lambda it: f"[{it[1] or it[2]}]", line)
    if len(parts := _BARS.split(line)) >= board.width:
        parts = parts[not parts[0].strip() : len(parts) - (not parts[-1].strip())]
        cells = [part.strip(" `\"'") for part in parts[len(parts) == board.width + 1 :]]
        if not any("  " in cell for cell in cells):  # A drawn board has bars only at its walls.
            yield cells
    for text in dict.fromkeys([line.rpartition(":")[2], unframed(line)]):
        cells = _CELL.findall(text)
        is_numbered = len(cells) in (2, board.width + 1) and any(map(str.isdigit, cells[0]))
        cells = cells[is_numbered:]
        if len(cells) in (1, board.height) and len(cells[0]) >= board.width:
            yield characters("".join(cells))
        yield cells


def _in_rows(run: list[tuple[re.Match[str], Row]], board: Outline) -> Iterator[Mention]:
    """Read the rows as grids. A heading, or a line of as many words, may stand at either end."""
    if len(run) < board.height:
        return
    rows = [(line, cells) for line, cells in run if not is_heading(cells)]
    for first in range(len(rows) % board.height + 1 if len(rows) % board.height < 3 else 0):
        grids: list[Mention] = []
        for at in range(first, len(rows) - board.height + 1, board.height):
            lines, cells = zip(*rows[at : at + board.height], strict=True)
            grids += _read(lines[0].start(), lines[-1].end(), [*chain(*cells)], board)
        if grids and (len(rows) % board.height == 0 or not any(it.unknown for it in grids)):
            starts = [run[0][0].start(), *(grid.stop for grid in grids)]  # With their headings.
            yield from (grid._replace(start=at) for grid, at in zip(grids, starts, strict=False))
            return


def _read(start: int, stop: int, cells: Row, board: Outline) -> Iterator[Mention]:
    """Read some cells as a grid, unless they are too unlike the board and a board of signs."""
    labels, signs = set(board.labels), cells
    if len(set(cells)) >= SMALLEST:
        pairs = list(zip(cells, board.labels, strict=True))
        if 2 * sum(label in cell for cell, label in pairs) < len(cells):
            labels = set()
            if 4 * sum(cell[-1:].casefold() in SIGNS for cell in cells) < 3 * len(cells):
                return
        signs = ["" if cell in labels else _added(cell, label) for cell, label in pairs]
    signs = [
        "" if label == "#" and sign in "#@▒▒▒" else sign
        for sign, label in zip(signs, board.labels, strict=True)
    ]
    stars, notes, unknown = marks_among(cells_by_sign(signs, board.width), board.total)
    if stars or not (unknown.isdigit() or unknown[1:]):
        yield Mention(start, stop, frozenset(stars), True, frozenset(notes), unknown)


def _added(cell: str, label: str) -> str:
    """What has been written into a cell of the board."""
    if cell == label.swapcase() != label:
        return "other case"
    return cell.replace(label, "", 1) if len(cell) > len(label) else cell
