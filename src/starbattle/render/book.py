"""A book of puzzles for printing, in black and white, with the answers at the back."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from starbattle.arguments import one_of
from starbattle.errors import InputError, TimeLimitError
from starbattle.files import whole_file
from starbattle.limits import Deadline
from starbattle.logic.rating import Rating, rate
from starbattle.progress import shows_progress
from starbattle.puzzle import Puzzle, a_puzzle
from starbattle.render import glyphs
from starbattle.render.board import Style, board_scene
from starbattle.render.lettering import centred, printable
from starbattle.render.pdf import paint
from starbattle.render.scene import INK, Scene
from starbattle.rules import in_words
from starbattle.solvers.oracle import Oracle
from starbattle.vocabulary import Solution, Verdict, counted

_PAPERS = {"a4": A4, "letter": LETTER}
_GRIDS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3), 12: (3, 4)}
"""For so many boards a page: how many across, and how many down."""
_MARGIN, _CAPTION, _GAP = 50, 16, 14
_FLAWS = {
    Verdict.MULTIPLE: "several solutions",
    Verdict.UNSOLVABLE: "no solution",
    Verdict.UNKNOWN: "no rating in time",
}


@dataclass(frozen=True)
class _Entry:
    puzzle: Puzzle
    rating: Rating
    answer: Solution


@shows_progress("rating")
def book(
    puzzles: Iterable[Puzzle],
    path: str | os.PathLike[str],
    *,
    title: str = "Star Battle",
    paper: str = "a4",
    per_page: int = 4,
    by_level: bool = False,
    time_limit: float | None = None,
) -> None:
    """Write a PDF on `a4` or `letter` paper, with 1, 2, 4 or 6 puzzles a page.

    Levels and answers are worked out afresh. `by_level` puts the easiest first. Without a
    `time_limit`, a puzzle that takes over 20 seconds is printed unrated.
    """
    size = _PAPERS[one_of("paper", str(paper).lower(), _PAPERS)]
    one_of("per_page", str(per_page), ("1", "2", "4", "6"))
    title = printable(str(title))
    puzzles = puzzles if isinstance(puzzles, Iterable) else [puzzles]
    entries = [_entry(a_puzzle(puzzle), time_limit) for puzzle in puzzles]
    if not entries:
        raise InputError("a book needs at least one puzzle")
    if by_level:
        entries.sort(
            key=lambda entry: (entry.rating.level or 6, entry.puzzle.size, entry.rating.score or 0)
        )
    largest = max(entry.puzzle.size for entry in entries)
    with whole_file(path) as file:
        pages = _Pages(Canvas(file, size, invariant=True), size, title)
        pages.front(entries)
        pages.boards(
            [
                (_caption(number, entry), _scene(entry.puzzle, ()))
                for number, entry in enumerate(entries, 1)
            ],
            int(per_page),
        )
        answers = [
            (f"Answer {number}{_flaw(entry)}", _scene(entry.puzzle, entry.answer))
            for number, entry in enumerate(entries, 1)
        ]
        pages.boards(answers, 12 if largest <= 14 else 6 if largest <= 25 else 2)
        pages.canvas.save()


def _entry(puzzle: Puzzle, time_limit: float | None) -> _Entry:
    rating, answer = Rating(Verdict.UNKNOWN), None
    try:
        with Deadline.budgeted(time_limit).imposed():
            answer = Oracle(puzzle, Deadline()).find({})
            rating = rate(puzzle)
    except TimeLimitError:
        if time_limit is not None:
            raise
    return _Entry(puzzle, rating, answer or ())


def _flaw(entry: _Entry) -> str:
    return "" if entry.rating.level else f": {_FLAWS[entry.rating.verdict]}"


def _caption(number: int, entry: _Entry) -> str:
    if not entry.rating.level:
        logging.getLogger("starbattle").warning(
            "Puzzle %d has %s.", number, _FLAWS[entry.rating.verdict]
        )
    level = f"level {entry.rating.level}" if entry.rating.level else _FLAWS[entry.rating.verdict]
    return f"Puzzle {number}  ·  {counted(entry.puzzle.stars, 'star')}  ·  {level}"


def _scene(puzzle: Puzzle, stars: Solution) -> Scene:
    return board_scene(puzzle, Style(), over=[glyphs.stars(stars, INK)])


class _Pages:
    def __init__(self, canvas: Canvas, size: tuple[float, float], title: str) -> None:
        self.canvas, (self._width, self._height), self._title = canvas, size, title
        self._room = self._width - 2 * _MARGIN
        canvas.setTitle(title)

    def _line(self, text: str, y: float, size: float) -> None:
        centred(self.canvas, text, self._width / 2, y, size, self._room)

    def front(self, entries: Sequence[_Entry]) -> None:
        self._line(self._title, self._height * 0.68, 34)
        self._line(counted(len(entries), "puzzle"), self._height * 0.68 - 34, 14)
        quotas = {entry.puzzle.stars for entry in entries}
        paragraphs = (
            in_words(quotas.pop() if len(quotas) == 1 else None),
            "Levels run from 1, where it is enough to look at one row, column or region at a time, "
            "to 5, which takes long trial and error. The answers are at the back.",
        )
        lines = [
            line for text in paragraphs for line in (*simpleSplit(text, "Helvetica", 12, 360), "")
        ]
        for number, line in enumerate(lines):
            self._line(line, self._height * 0.45 - 18 * number, 12)
        self.canvas.showPage()

    def boards(self, boards: Sequence[tuple[str, Scene]], per_page: int) -> None:
        across, down = _GRIDS[per_page]
        width, height = self._room / across, (self._height - 2 * _MARGIN - 10) / down
        side = min(width - _GAP, height - _CAPTION - _GAP)
        for start in range(0, len(boards), per_page):
            self._line(self._title, self._height - _MARGIN + 10, 10)
            self._line(str(self.canvas.getPageNumber()), _MARGIN - 20, 10)
            for place, (caption, scene) in enumerate(boards[start : start + per_page]):
                middle = _MARGIN + width * (place % across + 0.5)
                top = (
                    self._height
                    - _MARGIN
                    - 10
                    - height * (place // across)
                    - (height - side + _CAPTION) / 2
                )
                centred(self.canvas, caption, middle, top + 3, 10, side)
                paint(self.canvas, scene, middle - side / 2, top, side / scene.width)
            self.canvas.showPage()
