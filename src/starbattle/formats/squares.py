"""Judging a square of labels by the rules: is it a board?"""

from collections.abc import Sequence
from itertools import pairwise

from starbattle.errors import InputError
from starbattle.formats.answers import SIGNS, STAR_SIGNS, placed_sign
from starbattle.formats.transcript import OWN_LAYOUT, NoBoard, Spelling, Transcript, unified
from starbattle.regions import BLOCKED_LABELS, numbered
from starbattle.vocabulary import LARGEST, SMALLEST

Rows = Sequence[Sequence[str]]

_MAY_BLOCK = frozenset("x*■█⬛")
"""With one other label, these mark the blocked cells of a board without regions."""
_NEVER_OPEN = STAR_SIGNS.union(map(str, BLOCKED_LABELS))
_ONLY_AN_ANSWER = (
    "this grid shows the stars of an answer, and no board goes with it; "
    "if they are blocked cells, write them as -1"
)


def judged(rows: Rows) -> Transcript | NoBoard:
    """Return the board that these rows of labels make, or the reason why they make none."""
    spelling, cells, remark = Spelling(rows), unified(rows), ""
    labels = {label for row in cells for label in row}
    star = _placed_label(cells)
    if star is not None and (
        len(labels - {*BLOCKED_LABELS}) != len(rows) or star in BLOCKED_LABELS
    ):
        return NoBoard(InputError(_ONLY_AN_ANSWER), spelling)
    blocking = {label for label in labels if label.casefold() in _MAY_BLOCK}
    is_open = _NEVER_OPEN.isdisjoint(map(str.casefold, labels - blocking))
    if len(labels) == 2 and len(blocking) == 1 and is_open:
        cells = [["#" if label in blocking else label for label in row] for row in cells]
        remark = f"the board has no regions, and each {min(blocking)} is a blocked cell"
        labels = labels - blocking
    count = len(labels.difference(BLOCKED_LABELS))
    if count not in (1, len(rows)) or "" in labels or not SMALLEST <= len(rows) <= LARGEST:
        return NoBoard(_fault(cells, count), spelling, resemble_regions(rows))
    doubt = "" if star is None else f"each {star} may be a star of an answer, and no region"
    return Transcript(
        cells, remark=remark, doubt=doubt, spelling=spelling, is_regionless=count == 1
    )


def _placed_label(cells: Rows) -> str | None:
    """Return the label whose cells stand as the stars of an answer do, if there is one."""
    everywhere = set(cells[0]).intersection(*cells) - {"-1"}
    places = {
        label: [(r, c) for r, row in enumerate(cells) for c, it in enumerate(row) if it == label]
        for label in everywhere
    }
    return placed_sign(places, len(cells))


def _fault(cells: Rows, regions: int) -> InputError:
    try:
        numbered(cells)
    except InputError as error:
        return InputError(f"{error}; {OWN_LAYOUT}") if 2 * regions > 3 * len(cells) else error
    raise AssertionError("these cells make a board")


def resemble_regions(rows: Rows) -> bool:
    """Whether labels often repeat side by side, as they do in regions but not in prose or data."""
    labels = {label.casefold() for row in rows for label in row}
    repeats = sum(one == other for row in rows for one, other in pairwise(row) if one not in "|.")
    return 4 * repeats >= sum(map(len, rows)) and not labels <= SIGNS
