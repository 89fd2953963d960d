"""Refusing a grid that has a region for each row, but does not look like a Star Battle board."""

import numpy as np

from starbattle.errors import InputError
from starbattle.regions import pieces, walls
from starbattle.screenshots.marks import Marks
from starbattle.screenshots.walls import are_whole_lines
from starbattle.vocabulary import Cell, Grid, cells_of

_MOST_PIECES = 0.6
"""A board has at most this many pieces of region for each cell."""
_NEARLY_ALL = 0.7


def check_game(regions: Grid, marks: Marks) -> str:
    """Refuse another game's grid. Returns a doubt if it has just a few signs that may be clues."""
    is_signed = _kinds_by_cell(marks.unread, regions) >= 0
    if _has_headings(regions, is_signed):
        raise InputError("the grid's first row and column look like headings: crop them off")
    if _is_cut_into_blocks(regions):
        reason = "its lines cut it into blocks, as in Sudoku"
    elif len(pieces(regions)) > _MOST_PIECES * regions.size:
        reason = "its colours are scattered, and make no regions"
    elif _has_clues(regions, marks) and not _is_lettered(regions, marks, is_signed):
        reason = "its cells hold clues, such as numbers"
    elif marks.digits and not _is_lettered(regions, marks, is_signed):
        return "some cells hold digits, which may be clues of other rules"
    else:
        return ""
    raise InputError(f"the grid in the picture looks like another game's: {reason}")


def _kinds_by_cell(kinds: list[list[Cell]], regions: Grid) -> Grid:
    """Return the number of each cell's kind of sign, or -1."""
    numbers = np.full(regions.shape, -1)
    for number, kind in enumerate(kinds):
        numbers[tuple(np.transpose(kind))] = number
    return numbers


def _has_headings(regions: Grid, is_signed: Grid) -> bool:
    """Whether the first row and column together are one region, with writing in its cells."""
    is_outer = np.indices(regions.shape).min(0) == 0
    is_one_region = np.array_equal(regions == regions[0, 1], is_outer)
    return is_one_region and bool(is_signed[is_outer].mean() > _NEARLY_ALL)


def _is_cut_into_blocks(regions: Grid) -> bool:
    upright, level = walls(regions)
    return bool(upright.any() and level.any() and are_whole_lines(upright, level))


def _has_clues(regions: Grid, marks: Marks) -> bool:
    """Whether the cells hold several different digits, and not just a label in each region.

    Any digits will do if the colours are in pieces as well, as in 2048.
    """
    places = [regions[cell] for kind in marks.digits for cell in kind]
    kinds_allowed = 0 if len(pieces(regions)) > len(regions) else 2
    return len(marks.digits) > kinds_allowed and len(set(places)) < len(places)


def _is_lettered(regions: Grid, marks: Marks, is_signed: Grid) -> bool:
    """Whether nearly every cell has a sign, and neighbours in a region mostly have the same."""
    digits = _kinds_by_cell(marks.digits, regions)
    differ = [
        digits[row, column] != digits[beside]
        for row, column in cells_of(digits[:-1, :-1] >= 0)
        for beside in ((row + 1, column), (row, column + 1))
        if digits[beside] >= 0 and regions[beside] == regions[row, column]
    ]
    return bool(is_signed.mean() > _NEARLY_ALL and 2 * sum(differ) <= len(differ))
