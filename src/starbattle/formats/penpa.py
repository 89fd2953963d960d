"""The puzzle in a Penpa+ drawing. A drawing that says more than regions and marks is refused."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

import numpy as np

from starbattle.errors import InputError
from starbattle.formats.penpa_links import Drawing, unpacked
from starbattle.formats.stated_rules import check_statement, doubt_from
from starbattle.formats.transcript import Transcript, as_number, square_size, titled_stars
from starbattle.regions import numbered, rooms, walls
from starbattle.vocabulary import BLOCKED, Grid, Mark

LINK = re.compile(r"\bm=(?:edit|solve)&(?:amp;)?p=(?!https?(?::|%3A))([\w+/=%]*)")
"""Matches a link and captures its code. A link that holds a puzz.link address in the place of a
code does not match, and is read as a puzz.link link."""

_GREYS = 1, 3, 4, 8
_THICK_EDGES = 2, 3, 5, 6, 8, 9, 21
_GRID_LINES = 0, 80, 98
_CLUE_LAYERS = {
    **dict.fromkeys(("cage", "killercages"), "cages"),
    **dict.fromkeys(("line", "freeline", "wall", "thermo", "nobulbthermo"), "lines through cells"),
    **dict.fromkeys(("arrows", "direction"), "arrows"),
    **dict.fromkeys(("squareframe", "polygon"), "shapes"),
    "numberS": "small numbers",
}
_COLOURED = "the drawing has colours that may stand for other rules"
_BLOCKS = "the grey and black cells are taken to be blocked"


def read(line: str) -> Iterator[Transcript]:
    return map(_read_link, LINK.findall(line))


def _read_link(code: str) -> Transcript:
    try:
        return _Board(unpacked(code)).read()
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise InputError("the link does not hold a Penpa+ drawing that can be read") from None


class _Board:
    """Reads the board from the part of a drawing's sheet that is in use."""

    def __init__(self, drawing: Drawing) -> None:
        rows, columns = np.nonzero(drawing.used)
        self._drawing = drawing
        self._box = np.s_[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
        self._points = drawing.sheet[self._box]
        self._size = square_size(*self._points.shape[::-1])
        self._names = set(map(str, self._points.ravel()))

    def read(self) -> Transcript:
        drawing = self._drawing
        self._refuse_clues()
        regions, remark = self._regions()
        symbols = drawing.question.get("symbol", {}) | drawing.answer.get("symbol", {})
        marks = np.array([[_mark(symbols.get(str(at))) for at in row] for row in self._points])
        title, statement = ("".join(drawing.header[at : at + 1]) for at in (15, 18))
        lines = re.sub("%2D|<br */?>", "\n", statement)  # Penpa+ writes a line end as %2D.
        doubt = check_statement(unquote(lines)) or doubt_from(unquote(title))
        return Transcript(
            drawing.as_shown(regions),
            self._stars(),
            drawing.as_shown(marks).tolist(),
            titled_stars=titled_stars(unquote(" ".join(drawing.header[10:]))),
            remark="" if remark == _COLOURED else remark,
            doubt=remark if remark == _COLOURED else doubt,
        )

    def _held(self, layer: str, inside: bool) -> list[Any]:
        """List what a question's layer holds: on the board if `inside`, else in the margin."""
        items = self._drawing.question.get(layer, {}).items()
        return [value for point, value in items if value and (point in self._names) == inside]

    def _refuse_clues(self) -> None:
        clues = {name for layer, name in _CLUE_LAYERS.items() if _holds(self._drawing, layer)}
        if any(str(text).strip() for text, *_ in self._held("number", inside=True)):
            clues.add("numbers or letters in cells")
        if sum(_number_in(text) is not None for text, *_ in self._held("number", inside=False)) > 1:
            clues.add("numbers round the board")
        strange = Mark.EMPTY in map(_mark, self._held("symbol", inside=True))
        if strange or list(map(_mark, self._held("symbol", inside=False))).count(Mark.EMPTY) > 1:
            clues.add("symbols")
        if clues:
            raise _variant(" and ".join(sorted(clues)))

    def _stars(self) -> int | None:
        """Read the number of stars from the margin, if a star is drawn there too."""
        texts = [text for text, *_ in self._held("number", inside=False)]
        has_star = Mark.STAR in map(_mark, self._held("symbol", inside=False))
        if has_star or re.search("[★☆*]", str(texts)):
            return next(filter(None, map(_number_in, texts)), None)
        return None

    def _regions(self) -> tuple[Grid, str]:
        """Find the regions from walls, or else from colours.

        Also returns a remark on the shading.
        """
        shades = self._shades()
        is_grey = np.isin(shades, _GREYS)
        thick = self._rooms(lambda style: style in _THICK_EDGES)
        drawn = self._rooms(lambda style: style not in _GRID_LINES)
        by_walls = self._first_board([thick, drawn], is_grey)
        by_colours = self._first_board([shades, np.array(rooms(*walls(shades)))], is_grey)
        if by_walls and by_colours and (numbered(by_walls[0]) != numbered(by_colours[0])).any():
            raise _variant("colours that make a second set of regions, as twin boards do")
        is_coloured = ((shades != 0) & ~is_grey).any()
        if by_walls and is_coloured and not by_colours:
            return by_walls[0], by_walls[1] or _COLOURED
        if found := by_walls or by_colours:
            return found
        # A board without regions, or one with the wrong number of them.
        regions = self._blocked(drawn, is_grey)
        if is_coloured and len(np.unique(regions[regions != BLOCKED])) == 1:
            regions = self._blocked(shades, is_grey)
        if (regions == regions[0, 0]).all():
            raise InputError("the drawing has no walls or colours for regions, and no blocked cell")
        return regions, _BLOCKS if is_grey.any() else ""

    def _first_board(self, readings: list[Grid], is_grey: Grid) -> tuple[Grid, str] | None:
        """Return the first reading that has the right number of regions, with a remark.

        Grey cells are blocked, unless that would cost the board a region.
        """
        for labels in readings:
            for blocked in is_grey, np.zeros_like(is_grey):
                regions = self._blocked(labels, blocked)
                if len(np.unique(regions[regions != BLOCKED])) == self._size:
                    return regions, _BLOCKS if blocked.any() else ""
        return None

    def _blocked(self, labels: Grid, blocked: Grid) -> Grid:
        return np.where(blocked | ~self._drawing.used[self._box], BLOCKED, labels)

    def _shades(self) -> Grid:
        """A number for each cell's colour: Penpa+'s own for a standard one, and 0 for none."""
        surface = self._drawing.question.get("surface", {})
        own = self._drawing.own_colours.get("surface", {})
        colours = {int(at): own.get(at) or shade or 0 for at, shade in surface.items()}
        shades = [str(colours.get(point, 0)) for point in self._points.ravel().tolist()]
        numbers = {
            shade: int(shade) if re.fullmatch("[0-9]{1,2}", shade) else 100 + at
            for at, shade in enumerate(set(shades))
        }
        return np.reshape([numbers[shade] for shade in shades], self._points.shape)

    def _rooms(self, is_wall: Callable[[Any], bool]) -> Grid:
        """Label the rooms enclosed by the edges whose style `is_wall`."""
        sheet, question = self._drawing.sheet, self._drawing.question
        upright, level = np.zeros((2, *sheet.shape), bool)
        for ends, style in (question.get("lineE", {}) | question.get("freelineE", {})).items():
            corners = sorted(int(end) - sheet.size for end in ends.split(","))
            if len(corners) == 2 and 0 <= corners[0] <= corners[1] < sheet.size and is_wall(style):
                (top, left), (bottom, right) = (divmod(at, sheet.shape[1]) for at in corners)
                if left == right:
                    upright[top + 1 : bottom + 1, left] = True
                elif top == bottom:
                    level[top, left + 1 : right + 1] = True
                else:
                    raise _variant("diagonal lines")
        return np.array(rooms(upright[self._box][:, :-1], level[self._box][:-1]))


def _variant(clues: str) -> InputError:
    return InputError(f"the drawing has {clues}: it is a variant, with clues that are not read")


def _holds(drawing: Drawing, layer: str) -> bool:
    """Whether a layer holds anything. What was drawn and then erased leaves empty entries."""
    entries = drawing.question.get(layer, ())
    return any(entries.values() if isinstance(entries, dict) else entries)


def _number_in(text: object) -> int | None:
    return as_number(str(text).strip("★☆* "))


def _mark(symbol: Any) -> str:
    match symbol:
        case [0, "star", *_] | [4, "ox_B" | "ox_E" | "ox_G", *_]:
            return Mark.X
        case [_, "star", *_]:
            return Mark.STAR
    return Mark.EMPTY
