"""Running text with small drawings beside it, broken into pages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from starbattle.books.pages import HEADING, Frame, Page
from starbattle.render.lettering import BOLD, SERIF, wrapped
from starbattle.render.pdf import paint
from starbattle.render.scene import Scene

_TEXT, _LINE, _GAP = 10, 12.5, 12
_CELL, _LEAST_DRAWING = 15, 125
"""The sides of a cell, and of a whole drawing, at which its names and numbers can still be read."""


class Passage(NamedTuple):
    title: str
    text: str
    scene: Scene | None = None


class _Piece(NamedTuple):
    """Something that stays on one page. `draw` is given the frame, and how far down it starts."""

    height: float
    draw: Callable[[Frame, float], None]


def passage_pages(
    heading: str, passages: Iterable[Passage], room: tuple[float, float]
) -> list[Page]:
    """Set passages under a heading. One is split between pages only if no page could hold it."""
    pages = [[_Piece(HEADING, lambda frame, _: frame.heading(heading))]]
    for passage in passages:
        pieces = list(_pieces(passage, room))
        whole = sum(piece.height for piece in pieces)
        for piece in pieces:
            wanted = whole if piece is pieces[0] and whole <= room[1] else piece.height
            if sum(each.height for each in pages[-1]) + wanted > room[1]:
                pages.append([])
            pages[-1].append(piece)
        pages[-1].append(_Piece(_GAP, lambda *_: None))
    return [partial(_page, pieces) for pieces in pages]


def _page(pieces: Sequence[_Piece], frame: Frame) -> None:
    down = 0.0
    for piece in pieces:
        piece.draw(frame, down)
        down += piece.height


def _pieces(passage: Passage, room: tuple[float, float]) -> Iterator[_Piece]:
    """The text stands beside a narrow drawing, and below a wide one."""
    width, scene = room[0], passage.scene
    if passage.title:
        yield _Piece(_LINE + 3, partial(_lines, [passage.title], 0, BOLD))
    if scene:
        cell = max(_CELL, _LEAST_DRAWING / scene.width)
        cell = min(cell, width / scene.width, (room[1] - 2 * HEADING) / scene.height)
        across, high = cell * scene.width + _GAP, cell * scene.height
        lines = wrapped(passage.text, _TEXT, width - across, SERIF) if across < 0.6 * width else []
        if lines and _LINE * len(lines) < room[1] / 2:
            yield _Piece(
                max(high, _LINE * len(lines)), partial(_beside, scene, cell, lines, across)
            )
            return
        yield _Piece(high + 4, partial(_beside, scene, cell, [], 0))
    for line in wrapped(passage.text, _TEXT, width, SERIF):
        yield _Piece(_LINE, partial(_lines, [line], 0, SERIF))


def _lines(lines: Sequence[str], across: float, font: str, frame: Frame, down: float) -> None:
    for number, line in enumerate(lines):
        frame.write(line, across, down + _TEXT + _LINE * number, _TEXT, font)


def _beside(
    scene: Scene, cell: float, lines: Sequence[str], across: float, frame: Frame, down: float
) -> None:
    paint(frame.canvas, scene, frame.left, frame.top - down, cell)
    _lines(lines, across, SERIF, frame, down)
