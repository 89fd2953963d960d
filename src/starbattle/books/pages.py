"""Setting boards on pages, in black and white."""

from collections.abc import Sequence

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

Board = tuple[str, Scene]
"""A caption, and the drawing that goes under it."""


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
                if all(self._side(count) / s.width >= least_cell * mm for _, s in boards[:count])
            )
            count = max(fitting, default=min(choices))
            self._page(boards[:count], count)
            boards = boards[count:]

    def _slot(self, count: int) -> tuple[float, float]:
        across, down = _GRIDS[count]
        return self._room / across, (self._height - 2 * _MARGIN - 10) / down

    def _side(self, count: int) -> float:
        width, height = self._slot(count)
        return min(width - _GAP, height - _CAPTION - _GAP)

    def _page(self, boards: Sequence[Board], count: int) -> None:
        (width, height), side = self._slot(count), self._side(count)
        self._line(self._title, self._height - _MARGIN + 10, 10)
        self._line(str(self.canvas.getPageNumber()), _MARGIN - 20, 10)
        for place, (caption, scene) in enumerate(boards):
            down, across = divmod(place, _GRIDS[count][0])
            middle = _MARGIN + width * (across + 0.5)
            top = self._height - _MARGIN - 10 - height * down - (height - side + _CAPTION) / 2
            set_line(self.canvas, caption, middle, top + 3, 10, side)
            paint(self.canvas, scene, middle - side / 2, top, side / scene.width)
        self.canvas.showPage()
