"""Reading a square that stands beside a board as its answer, or as a player's marks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from starbattle.formats.transcript import NoBoard, Spelling, Transcript
from starbattle.regions import numbered
from starbattle.rules import CLASSIC
from starbattle.units import Units, is_placement
from starbattle.vocabulary import BLOCKED, Cell, Mark

_STAR_PICTURES = "*★☆⭐🌟✦✪✯✱✶♛♕👑"
STAR_SIGNS = frozenset([*_STAR_PICTURES, *"qs1", "true"])
_X_SIGNS = frozenset("x×✗✕✖❌")  # noqa: RUF001
_BLANKS = frozenset([*".·_-0", "", "false"])
_EMPTY_SIGNS = _BLANKS | {*"=+o"}
SIGNS = STAR_SIGNS | _X_SIGNS | _EMPTY_SIGNS | {"#"}
"""The characters with which people draw an answer."""
_MARKED = "[]", "other case", "star"
"""What else may be left of a starred cell, once its label is taken out."""
_MOST_SIGNS = 3

Marks = tuple[list[Cell], list[Cell], str]
"""The stars of a grid, its notes, and a sign that is neither and no blank, if there is one."""


@dataclass
class Answer:
    stars: list[Cell]
    notes: list[Cell]
    is_complete: bool
    unknown: str = ""
    """A sign that is no star, no X and no blank."""

    def solves(self, board: Transcript) -> bool:
        regions = numbered(board.labels)
        units = Units(regions, len(self.stars) // len(regions))
        return self.is_complete and units.are_met_by(self.stars)

    def marks(self, board: Transcript) -> list[str]:
        regions = numbered(board.labels)
        notes = [cell for cell in self.notes if regions[cell] != BLOCKED]
        marked = dict.fromkeys(notes, Mark.X) | dict.fromkeys(self.stars, Mark.STAR)
        lines = range(len(regions))
        return ["".join(marked.get((row, at), Mark.EMPTY) for at in lines) for row in lines]


def answer_to(board: object, square: object) -> Answer | None:
    """Read `square` as an answer to `board`, or return None if it is not one.

    The answer may be drawn on a copy of the board or on an empty grid.

    Any sign counts as a star if its cells make a whole placement. A partial answer must use signs
    that are known to mean a star or an X.
    """
    if not isinstance(board, Transcript) or not isinstance(square, Transcript | NoBoard):
        return None
    spelling = square.spelling
    if not spelling or spelling.size != len(board.labels) or board.rules is not CLASSIC:
        return None
    if board.spelling and spelling.labels <= board.spelling.labels and board.is_regionless:
        return None
    signs = _drawn_over(board.spelling, spelling)
    if signs is None:
        if len(spelling.labels) > _MOST_SIGNS:
            return None
        signs = spelling.cells
    cells = cells_by_sign(signs, spelling.size)
    star = placed_sign(cells, spelling.size) if len(cells) <= _MOST_SIGNS else None
    is_overlaid = signs is not spelling.cells and not board.is_regionless
    if len(cells) > _MOST_SIGNS or ("@" in cells and star != "@" and not is_overlaid):
        return None
    is_complete = star is not None
    if not is_complete:
        star = next((sign for sign in cells if _are_stars(sign, cells[sign], spelling.size)), None)
        is_another_board = board.is_regionless and isinstance(square, Transcript)
        if is_another_board or (star is None and not cells.keys() <= _X_SIGNS | _EMPTY_SIGNS):
            return None
    stars, notes, unknown = _marks(cells, [] if star is None else [star])
    return Answer(stars, notes, is_complete, unknown)


def marks_among(cells: Mapping[str, list[Cell]], total: int | None) -> Marks:
    """Read a grid that is known to be an answer, of about `total` stars.

    Of two signs, the rarer is the star. Among more, a star has to look like one.
    """
    rarest, *others = sorted(cells, key=lambda sign: len(cells[sign]))
    is_note = rarest in _X_SIGNS and abs(len(cells[rarest]) - (total or 0)) > 1
    is_few = 4 * len(cells[rarest]) >= 3 * (total or 0) or _is_star(rarest)
    is_star = len(others) == 1 and is_few and not (rarest in _BLANKS or is_note)
    return _marks(cells, [rarest] if is_star else [])


def _is_star(sign: str) -> bool:
    return sign in STAR_SIGNS or sign in _MARKED or not set(sign).isdisjoint(_STAR_PICTURES)


def _marks(cells: Mapping[str, list[Cell]], chosen: list[str]) -> Marks:
    """Sort the signs, given any that is `chosen` as the star. The commonest may be a blank."""
    others = sorted(cells.keys() - chosen, key=lambda sign: (-len(cells[sign]), sign))
    if others and _EMPTY_SIGNS.isdisjoint(others) and others[0] not in _X_SIGNS:
        others = others[1:] if chosen or not _is_star(others[0]) else others
    signs = chosen + list(filter(_is_star, others))
    stars, notes = (
        [cell for sign in some for cell in cells[sign]]
        for some in (signs, _X_SIGNS.intersection(others))
    )
    unknown = (sign for sign in others if not (sign in SIGNS or sign in signs or sign == "@"))
    return stars, notes, next(unknown, "")


def _are_stars(sign: str, cells: list[Cell], size: int) -> bool:
    """Whether a sign stands for stars in a partial answer.

    `#` and `@` can also mark blocked cells, so they count only if no row has more than stars would
    fit.
    """
    if sign in ("#", "@"):
        return 4 * max(Counter(row for row, _ in cells).values()) <= size
    return sign in STAR_SIGNS and 3 * len(cells) <= size * size


def _drawn_over(board: Spelling | None, square: Spelling) -> list[str] | None:
    """Return what was added to each cell, if `square` is the board with new signs in some cells."""
    if not board or square.labels <= board.labels or square.labels.isdisjoint(board.labels):
        return None
    signs = []
    for label, cell in zip(board.cells, square.cells, strict=True):
        if cell != label and cell in board.labels:
            return None
        signs.append("other case" if cell == label.swapcase() != label else cell.replace(label, ""))
    return signs


def cells_by_sign(signs: Iterable[str], size: int) -> dict[str, list[Cell]]:
    cells = defaultdict(list)
    for index, sign in enumerate(signs):
        cells[sign.casefold().replace("\ufe0f", "")].append(divmod(index, size))
    return cells


def placed_sign(cells: Mapping[str, list[Cell]], size: int) -> str | None:
    """The sign that stands equally often in every row and column, and never touches itself."""
    few = (sign for sign, stars in cells.items() if 4 * len(stars) <= size * size)
    return next((sign for sign in few if is_placement(cells[sign], size)), None)
