"""The sizes of paper. Lengths are in points, of which an inch has 72."""

from typing import NamedTuple

POSTER_PAPERS = "a5", "a4", "a3", "a2", "a1", "a0", "letter", "tabloid"
"""By their names in reportlab."""

MM = 72 / 25.4


class Paper(NamedTuple):
    width: float
    height: float
    inner: float
    outer: float
    """The margins by the spine, and by the open edge."""

    @property
    def is_bound(self) -> bool:
        return self.inner > self.outer


BOOK_PAPERS = {
    "a4": Paper(210 * MM, 297 * MM, 50, 50),
    "letter": Paper(612, 792, 50, 50),
    "6x9": Paper(432, 648, 63, 38),
    "8.5x11": Paper(612, 792, 63, 38),
    "a5": Paper(148 * MM, 210 * MM, 60, 36),
}
