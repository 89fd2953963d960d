"""Pages of boards in rows and columns: the puzzles, and the answers."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from starbattle.books.pages import Frame, Page
from starbattle.books.papers import MM
from starbattle.render.lettering import SERIF, set_line, wrapped
from starbattle.render.pdf import paint
from starbattle.render.scene import Scene

_GRIDS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3), 12: (3, 4)}
"""For each number of boards on a page: how many go across, and how many down."""
PER_PAGE = 1, 2, 4, 6
_CELL_TO_WRITE_IN, _CELL_TO_READ = 7.5 * MM, 3.5 * MM
"""The smallest cells for puzzles, and for answers."""
_CAPTION, _GAP, _NOTE, _NOTE_LINE = 16, 10, 9.5, 11

Room = tuple[float, float]


class Board(NamedTuple):
    caption: str
    scene: Scene
    note: str = ""
    """The rules that are printed under the drawing."""


def puzzle_pages(boards: Sequence[Board], room: Room, per_page: int | None) -> Iterator[Page]:
    """Unless `per_page` is given, each page holds as many as leave room to write in the cells."""
    while boards:
        fitting = (it for it in PER_PAGE if _fit(boards[:it], room, it, _CELL_TO_WRITE_IN))
        count = per_page or max(fitting, default=1)
        yield partial(_page, boards[:count], count)
        boards = boards[count:]


def answer_pages(boards: Sequence[Board], room: Room) -> list[Page]:
    """All the answers have one size: the smallest at which each of them can be read."""
    count = max((it for it in _GRIDS if _fit(boards, room, it, _CELL_TO_READ)), default=1)
    return [partial(_page, boards[at : at + count], count) for at in range(0, len(boards), count)]


def _fit(boards: Sequence[Board], room: Room, count: int, least_cell: float) -> bool:
    return all(_cell(board, _slot(room, count)) >= least_cell for board in boards)


def _slot(room: Room, count: int) -> Room:
    across, down = _GRIDS[count]
    return room[0] / across, room[1] / down


def _note(board: Board, slot: Room) -> list[str]:
    return wrapped(board.note, _NOTE, slot[0] - _GAP, SERIF)


def _cell(board: Board, slot: Room) -> float:
    """The size of a board's cells, when it fills a slot."""
    height = slot[1] - _CAPTION - _GAP - _NOTE_LINE * len(_note(board, slot))
    return min((slot[0] - _GAP) / board.scene.width, height / board.scene.height)


def _page(boards: Sequence[Board], count: int, frame: Frame) -> None:
    width, height = slot = _slot((frame.width, frame.height), count)
    for place, board in enumerate(boards):
        cell, note = _cell(board, slot), _note(board, slot)
        wide, high = cell * board.scene.width, cell * board.scene.height
        down, across = divmod(place, _GRIDS[count][0])
        middle = frame.left + width * (across + 0.5)
        top = frame.top - height * down - (height - high - _NOTE_LINE * len(note) + _CAPTION) / 2
        set_line(frame.canvas, board.caption, middle, top + 3, 11, width - _GAP, font=SERIF)
        paint(frame.canvas, board.scene, middle - wide / 2, top, cell)
        for number, line in enumerate(note, 1):
            y = top - high - _NOTE_LINE * number
            set_line(frame.canvas, line, middle, y, _NOTE, width, font=SERIF)
