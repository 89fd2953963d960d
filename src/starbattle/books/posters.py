"""One board printed large: on a single sheet, or over several that overlap."""

import math
import os
from dataclasses import dataclass
from itertools import product
from numbers import Real

from reportlab.lib import pagesizes
from reportlab.lib.units import mm

from starbattle.books.papers import POSTER_PAPERS
from starbattle.errors import InputError, NoSolutionError, NotUniqueError
from starbattle.game import Game, a_game
from starbattle.puzzle import Puzzle, is_classic, units_of
from starbattle.render import colours
from starbattle.render.board import Style, frame_of
from starbattle.render.fonts import NARROWING, SANS
from starbattle.render.lettering import Sheets, printable, set_line, wrapped
from starbattle.render.overlays import game_scene
from starbattle.render.pdf import new_canvas, paint
from starbattle.render.scene import INK
from starbattle.solvers.oracle import Oracle
from starbattle.statement import classic_rules, rules_in_a_line
from starbattle.support.arguments import brief, one_of, whole
from starbattle.support.files import whole_file
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Mark, Verdict, shape_of

_PENCIL = 5
"""The smallest cell that a pencil can use, in millimetres. It is that of squared paper."""
_MARGIN, _RULER = 8 * mm, 6 * mm
"""What a printer may leave blank, and the strip for the lines' numbers and the joining marks."""
_TEXT = 9
_MOST_SHEETS = 500

Span = tuple[float, float]


@dataclass(frozen=True)
class _Tiling:
    """How a drawing lies on its sheets. Lengths are in points, and spans in cells."""

    paper: tuple[float, float]
    rules: list[str]
    text: float
    cell: float
    across: list[Span]
    down: list[Span]

    @property
    def sheets(self) -> int:
        return len(self.across) * len(self.down)


@shows_progress("drawing")
def poster(
    puzzle: Puzzle | Game,
    path: str | os.PathLike[str],
    *,
    paper: str = "a4",
    cell: float | None = None,
    overlap: int = 2,
    title: str = "Star Battle",
    colour: bool = False,
    solution: bool = False,
    time_limit: float | None = None,
) -> int:
    """Write one board as a PDF to print and solve on, and return the number of sheets.

    A board that does not fit one sheet is spread over several, which are trimmed and glued.

    Args:
        puzzle: A puzzle; or a game, whose marks are printed.
        path: The PDF file.
        paper: `a5` to `a0`, `letter` or `tabloid`.
        cell: The side of a cell, in millimetres. By default, the board takes the fewest sheets
            that allow 5 mm, and fills them.
        overlap: How many rows or columns each sheet shares with the next.
        title: Printed on each sheet.
        colour: Fill the regions with colours.
        solution: Print the answer. The puzzle must have just one.
        time_limit: Seconds for finding the answer, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> sb.poster(sb.generate(size=49, stars=12, seed=1), "poster.pdf", paper="a4")
    2
    """
    game, title = a_game(puzzle), printable(str(title))
    size = getattr(pagesizes, one_of("paper", str(paper).lower(), POSTER_PAPERS).upper())
    if cell is not None and not (isinstance(cell, Real) and 1 <= cell <= 100):
        raise InputError(f"cell is a number of millimetres from 1 to 100, not {brief(cell)}")
    overlap, deadline, board = whole("overlap", overlap, 0, 10), Deadline(time_limit), game.puzzle
    style = Style(colour, quota=False)
    if solution:
        game = _answered(board, deadline)
    scene = game_scene(game, style)
    spans = (scene.left, scene.left + scene.width), (scene.top, scene.top + scene.height)
    rules = (
        classic_rules(board.stars, board.regionless)
        if is_classic(board)
        else rules_in_a_line(board)
    )
    options = [_tiling(each, spans, rules, cell, overlap) for each in (size, size[::-1])]
    tiling = min(filter(None, options), key=lambda it: (it.sheets, -it.cell), default=None)
    if tiling is None or tiling.sheets > _MOST_SHEETS:
        raise InputError(
            f"this poster would take over {_MOST_SHEETS} sheets: "
            "choose larger paper, smaller cells or less overlap"
        )
    with whole_file(path) as file:
        canvas = new_canvas(file, tiling.paper, title)
        reach = math.ceil(2 * max(scene.width, scene.height))
        canvas.beginForm("board", -reach, -reach, reach, reach)
        canvas.hairline = 0  # The drawing is scaled later.
        paint(canvas, scene, scene.left, -scene.top, 1)
        canvas.endForm()
        columns = [across for across, _ in frame_of(units_of(board), style).offsets]
        for row, column in product(range(len(tiling.down)), range(len(tiling.across))):
            sheet = _Sheet(canvas, tiling, row, column)
            sheet.draw_board()
            sheet.number_lines(*shape_of(board.size), columns)
            sheet.mark_joins()
            sheet.write(title)
            canvas.showPage()
        canvas.save()
    return tiling.sheets


def _answered(puzzle: Puzzle, deadline: Deadline) -> Game:
    verdict, solutions = Oracle(puzzle, deadline).decide({})
    if verdict == Verdict.UNSOLVABLE:
        raise NoSolutionError("the board has no solution to print")
    if verdict != Verdict.UNIQUE:
        raise NotUniqueError("the board has several solutions, so there is no one answer to print")
    return Game(puzzle).mark(solutions[0], Mark.STAR)


def _tiling(
    paper: tuple[float, float],
    spans: tuple[Span, Span],
    rules: str,
    cell: float | None,
    overlap: int,
) -> _Tiling | None:
    """Lay the drawing out on paper that stands this way up. None if a sheet holds too little."""
    text = _TEXT * max(1, math.sqrt(min(paper) / pagesizes.A4[0]))
    lines = wrapped(rules, text, paper[0] - 2 * _MARGIN)
    border = 2 * (_MARGIN + _RULER)
    rooms = paper[0] - border, paper[1] - border - text * (3.4 + 1.2 * len(lines))
    least = mm * (cell or _PENCIL)
    across, down = cuts = [_cut(*pair, least, overlap) for pair in zip(spans, rooms, strict=True)]
    if not (across and down):
        return None
    largest = (
        room / max(stop - start for start, stop in parts)
        for room, parts in zip(rooms, cuts, strict=True)
    )
    return _Tiling(paper, lines, text, least if cell else min(largest), across, down)


def _cut(span: Span, room: float, cell: float, overlap: int) -> list[Span]:
    """Cut a span, between cells, into the fewest parts that fit; they are about equally long."""
    start, stop = span
    for count in range(1, min(math.ceil(stop), _MOST_SHEETS)):
        joins = [round((stop - overlap) * part / count) for part in range(1, count)]
        parts = list(zip([start, *joins], [*(at + overlap for at in joins), stop], strict=True))
        if all(cell * (last - first) <= room for first, last in parts):
            return parts
    return []


class _Sheet:
    def __init__(self, canvas: Sheets, tiling: _Tiling, row: int, column: int) -> None:
        self._canvas, self._tiling, self._row, self._column = canvas, tiling, row, column
        (self._left, self._right), (self._top, self._bottom) = (
            tiling.across[column],
            tiling.down[row],
        )
        widest = max(stop - start for start, stop in tiling.across)
        self._x = (tiling.paper[0] - widest * tiling.cell) / 2
        self._y = tiling.paper[1] - _MARGIN - _RULER - 2 * tiling.text

    def _at(self, across: float, down: float) -> tuple[float, float]:
        cell = self._tiling.cell
        return self._x + (across - self._left) * cell, self._y - (down - self._top) * cell

    def draw_board(self) -> None:
        canvas, cell = self._canvas, self._tiling.cell
        canvas.saveState()
        canvas.translate(*self._at(0, 0))
        canvas.scale(cell, cell)
        window, half = canvas.beginPath(), 0.07  # A border on the edge of the window shows whole.
        sides = self._right - self._left + 2 * half, self._bottom - self._top + 2 * half
        window.rect(self._left - half, -self._bottom - half, *sides)
        canvas.clipPath(window, stroke=0)
        canvas.doForm("board")
        canvas.restoreState()

    def number_lines(self, height: int, width: int, offsets: list[float]) -> None:
        canvas, size = self._canvas, min(0.48 * self._tiling.cell, _TEXT)
        canvas.setFillColor(colours.NOTE)
        canvas.setFont(SANS, NARROWING * size)
        for offset, column in product(offsets, range(width)):
            if self._left < (middle := offset + column + 0.5) < self._right:
                x, y = self._at(middle, self._top)
                canvas.drawCentredString(x, y + 3, str(column + 1))
        for row in range(height):
            if self._top < row + 0.5 < self._bottom:
                x, y = self._at(self._left, row + 0.5)
                canvas.drawRightString(x - 2, y - 0.35 * size, str(row + 1))

    def mark_joins(self) -> None:
        """Mark, in the margins, where the next sheets begin."""
        canvas, tiling, length = self._canvas, self._tiling, 0.7 * _RULER
        canvas.setStrokeColor(INK)
        canvas.setLineWidth(0.5)
        for start, _ in tiling.across[self._column + 1 :][:1]:
            for down, way in (self._top, 1), (self._bottom, -1):
                x, y = self._at(start, down)
                canvas.line(x, y, x, y + way * length)
        for start, _ in tiling.down[self._row + 1 :][:1]:
            for across, way in (self._left, -1), (self._right, 1):
                x, y = self._at(across, start)
                canvas.line(x, y, x + way * length, y)

    def write(self, title: str) -> None:
        tiling, lines = self._tiling, [*self._tiling.rules]
        (width, height), text = tiling.paper, tiling.text
        if tiling.sheets > 1:
            title += f"  ·  sheet {self._column + 1} of {len(tiling.across)} across"
            title += f", {self._row + 1} of {len(tiling.down)} down"
            lines.append(
                "Print at 100%. Cut each sheet along the top and left of its cells, "
                "and lay it on the marks of the sheets before."
            )
        self._canvas.setFillColor(INK)
        room = width - 2 * _MARGIN
        set_line(self._canvas, title, width / 2, height - _MARGIN - 1.3 * text, 1.4 * text, room)
        for number, line in enumerate(lines, 1):
            y = _MARGIN + 1.2 * text * (len(lines) - number)
            set_line(self._canvas, line, width / 2, y, text, room)
