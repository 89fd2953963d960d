"""Setting boards on pages, in black and white."""

from collections.abc import Sequence
from typing import NamedTuple

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from starbattle.render.lettering import set_line
from starbattle.render.pdf import paint
from starbattle.render.scene import Scene
from starbattle.vocabulary import counted

PAPERS = {"a4": A4, "letter": LETTER}
_GRIDS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3), 12: (3, 4)}
"""For each number of boards on a page: how many go across, and how many down."""
_MARGIN, _CAPTION, _GAP = 50, 16, 14

_NOTE, _NOTE_LINE = 9, 11


class Board(NamedTuple):
    caption: str
    scene: Scene
    note: str = ""
    """The rules that are printed under the drawing."""


class Pages:
    def __init__(self, canvas: Canvas, size: tuple[float, float], title: str) -> None:
        self.canvas, (self._width, self._height), self._title = canvas, size, title
        self._room = self._width - 2 * _MARGIN
        canvas.setTitle(title)

    def _line(self, text: str, y: float, size: float) -> None:
        set_line(self.canvas, text, self._width / 2, y, size, self._room)

    def front(self, puzzles: int, rules: str) -> None:
        self._line(self._title, self._height * 0.68, 34)
        self._line(counted(puzzles, "puzzle"), self._height * 0.68 - 34, 14)
        paragraphs = (
            rules,
            "Levels run from 1, where it is enough to look at one row, column or region at a time, "
            "to 5, which takes long trial and error. Effort is how much reasoning there is: "
            "each 1 doubles it. The answers are at the back.",
        )
        lines = [
            line for text in paragraphs for line in (*simpleSplit(text, "Helvetica", 12, 360), "")
        ]
        for number, line in enumerate(lines):
            self._line(line, self._height * 0.45 - 18 * number, 12)
        self.canvas.showPage()

    def boards(self, boards: Sequence[Board], choices: Sequence[int], least_cell: float) -> None:
        """Set the boards on as many pages as they need.

        Each page holds the largest number among `choices` that keeps its cells at least
        `least_cell` millimetres wide, or else the smallest number.
        """
        while boards:
            fitting = (
                count
                for count in choices
                if all(self._cell(board, count) >= least_cell * mm for board in boards[:count])
            )
            count = max(fitting, default=min(choices))
            self._page(boards[:count], count)
            boards = boards[count:]

    def _slot(self, count: int) -> tuple[float, float]:
        across, down = _GRIDS[count]
        return self._room / across, (self._height - 2 * _MARGIN - 10) / down

    def _note(self, board: Board, count: int) -> list[str]:
        return list(simpleSplit(board.note, "Helvetica", _NOTE, self._slot(count)[0] - _GAP))

    def _cell(self, board: Board, count: int) -> float:
        """The size of a board's cells in points, with this many boards on the page."""
        width, height = self._slot(count)
        height -= _CAPTION + _GAP + _NOTE_LINE * len(self._note(board, count))
        return min((width - _GAP) / board.scene.width, height / board.scene.height)

    def _page(self, boards: Sequence[Board], count: int) -> None:
        width, height = self._slot(count)
        self._line(self._title, self._height - _MARGIN + 10, 10)
        self._line(str(self.canvas.getPageNumber()), _MARGIN - 20, 10)
        for place, board in enumerate(boards):
            cell, note = self._cell(board, count), self._note(board, count)
            wide, high = cell * board.scene.width, cell * board.scene.height
            down, across = divmod(place, _GRIDS[count][0])
            middle = _MARGIN + width * (across + 0.5)
            spare = height - high - _NOTE_LINE * len(note)
            top = self._height - _MARGIN - 10 - height * down - (spare + _CAPTION) / 2
            set_line(self.canvas, board.caption, middle, top + 3, 10, width - _GAP)
            paint(self.canvas, board.scene, middle - wide / 2, top, cell)
            for number, line in enumerate(note, 1):
                set_line(self.canvas, line, middle, top - high - _NOTE_LINE * number, _NOTE, width)
        self.canvas.showPage()
