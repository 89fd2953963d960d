"""Binding sections into a book: margins, running heads, page numbers and the table of contents."""

import logging
import math
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO, NamedTuple

from starbattle.books.papers import Paper
from starbattle.render.lettering import BOLD, SERIF, Sheets, line_width, set_line
from starbattle.render.pdf import new_canvas

_ABOVE, _BELOW = 60, 50
_FEWEST_BOUND = 24
HEADING = 44
"""The height that a heading takes at the top of a page."""
_CONTENTS_LINE, _LEAST_TITLE, _TITLE_LINES = 22, 16, 5


@dataclass(frozen=True)
class Frame:
    """The part of a page that lies within the margins."""

    canvas: Sheets
    left: float
    top: float
    width: float
    height: float

    def centred(self, text: str, down: float, size: float, font: str = SERIF) -> None:
        """Set a line whose baseline is this far below the top."""
        middle = self.left + self.width / 2
        set_line(self.canvas, text, middle, self.top - down, size, self.width, font=font)

    def write(self, text: str, across: float, down: float, size: float, font: str = SERIF) -> None:
        x, room = self.left + across, self.width - across
        set_line(self.canvas, text, x, self.top - down, size, room, centred=False, font=font)

    def title(self, text: str, down: float, size: float) -> None:
        """Set a title that ends this far down. If one line would be too small, it takes a few."""
        count = min(_TITLE_LINES, math.ceil(line_width(text, _LEAST_TITLE, BOLD) / self.width))
        lines = textwrap.wrap(text, math.ceil(1.2 * len(text) / count)) if count > 1 else [text]
        size = min(size, self.width / max(1, *(line_width(line, 1, BOLD) for line in lines)))
        for number, line in enumerate(lines, 1):
            self.centred(line, down - 1.2 * size * (len(lines) - number), size, BOLD)

    def heading(self, text: str) -> None:
        self.centred(text, 20, 20, BOLD)


Page = Callable[[Frame], None]


class Section(NamedTuple):
    title: str
    pages: Sequence[Page]
    is_listed: bool = True
    """Whether the contents name it. Its pages then bear their numbers."""
    has_heading: bool = True
    """Whether its first page shows its title, and so needs no running head."""


def room_on(paper: Paper) -> tuple[float, float]:
    """The width and the height of a frame."""
    return paper.width - paper.inner - paper.outer, paper.height - _ABOVE - _BELOW


def bind(
    file: BinaryIO, paper: Paper, front: Section, rest: Sequence[Section], author: str, lists: bool
) -> None:
    """Write a book, with a table of contents after the `front` if it `lists` its sections.

    In a bound book, each section begins on a right-hand page, and the last page is a left-hand one.
    """
    lines = int((room_on(paper)[1] - HEADING) // _CONTENTS_LINE)
    starts: list[tuple[str, int]] = []
    contents = [partial(_contents, starts, at, lines) for at in range(0, len(rest) * lists, lines)]
    pages: list[tuple[Section, Page | None]] = []
    for section in front, Section("Contents", contents, is_listed=False), *rest:
        starts += [(section.title, len(pages) + 1)] if section.is_listed else []
        pages += [(section, page) for page in section.pages]
        pages += [(section, None)] if paper.is_bound and len(pages) % 2 else []

    canvas = new_canvas(file, (paper.width, paper.height), front.title)
    canvas.setAuthor(author)
    if paper.is_bound:
        _for_the_press(canvas, len(pages))
    for number, (section, page) in enumerate(pages, 1):
        left = paper.inner if number % 2 else paper.outer
        frame = Frame(canvas, left, paper.height - _ABOVE, *room_on(paper))
        if (section.title, number) in starts and not paper.is_bound:
            canvas.bookmarkPage(str(number))
            canvas.addOutlineEntry(section.title, str(number))
        if page and section.is_listed:
            is_opening = page is section.pages[0] and section.has_heading
            head = section.title if lists and number % 2 else front.title
            frame.centred("" if is_opening else head, -22, 9.5)
            frame.centred(str(number), frame.height + 20, 9.5)
        if page:
            page(frame)
        canvas.showPage()
    canvas.save()


def _for_the_press(canvas: Sheets, pages: int) -> None:
    """Keep the rules of a print shop such as Amazon's KDP, which also takes no metadata.

    The limits are a little beyond its own, so that rounding cannot cross them.
    """
    canvas.least_type, canvas.hairline, canvas.palest = 7.01, 0.76, 0.89
    for clear in "setTitle", "setAuthor", "setSubject", "setCreator", "setProducer":
        getattr(canvas, clear)("")
    if pages < _FEWEST_BOUND:
        note = f"The book has {pages} pages, and a print shop may ask for {_FEWEST_BOUND} or more."
        logging.getLogger("starbattle").warning(note)


def _contents(starts: Sequence[tuple[str, int]], first: int, lines: int, frame: Frame) -> None:
    frame.heading("Contents")
    for line, (title, page) in enumerate(starts[first : first + lines], 1):
        x, y = frame.left + 20, frame.top - HEADING - _CONTENTS_LINE * line
        set_line(frame.canvas, title, x, y, 13, frame.width - 80, centred=False, font=SERIF)
        across = frame.width - 20 - line_width(str(page), 13, SERIF)
        frame.write(str(page), across, frame.top - y, 13)
