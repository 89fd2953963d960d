"""Deciding on the regions, from what the walls and the colours each say.

Only the look of the picture counts, and the rule that a board has a region for each row. No solver
is asked, so a broken puzzle is read as it is.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from starbattle.errors import InputError
from starbattle.regions import in_order_of_appearance, pieces, region_count, rooms, walls
from starbattle.screenshots.cells import NO_LINE, ONE_COLOUR, Cells
from starbattle.screenshots.colours import Veil, groups_of, shaded_cells, without_shades
from starbattle.screenshots.doubts import covered
from starbattle.screenshots.walls import Rooms, rooms_in
from starbattle.vocabulary import BLOCKED, Cell, Grid, cell_name, cells_of, counted

_DARKEST_OPEN_CELL = 100
_MOST_STRAY_PIECES = 3
_FEWEST_COLOURS = 4
"""With fewer colours, a grid is more likely a crossword, Tango or the like than a board."""


class Layout(NamedTuple):
    """A board's regions, and what shows them in the picture."""

    regions: Grid
    shown_by: str
    doubt: str = ""


def layout_of(cells: Cells) -> Layout:
    """Read the regions, or raise `InputError` with the reason for doubt.

    Clear walls decide, since colours also serve to highlight cells. Otherwise the colours do, and
    any walls must agree with them.
    """
    size, groupings = len(cells.colours), list(groups_of(cells.colours))
    enclosed = [
        Rooms(_with_blocked_cells(each.regions, cells), each.margin)
        for lines in cells.all_lines()
        for each in rooms_in(lines)
    ]
    walled = [each for each in enclosed if region_count(each.regions) == size]
    by_walls = _only(each.regions for each in walled)
    if by_walls is not None and any(each.is_clear for each in walled):
        return Layout(by_walls, "walls")
    readings = (each for groups in groupings for each in _readings(groups, cells.colours))
    by_colours = _only(each for each in readings if region_count(each) == size)
    clearest = max(enclosed, key=lambda each: each.margin, default=None)
    if by_colours is None:
        if by_walls is None:
            raise InputError(_miscount(size, clearest, groupings))
        return Layout(by_walls, "walls")
    if by_walls is not None:
        _check_agreement(by_colours, by_walls)
    elif clearest and clearest.is_clear and region_count(clearest.regions) >= size - 1:
        _check_agreement(by_colours, clearest.regions)
    else:
        _check_colours_alone(by_colours, cells)
        if shaded_cells(by_colours, cells.colours, list(Veil)):
            doubt = "one colour is a shade of the next, and may be a highlight or a region"
            return Layout(by_colours, "colours", doubt)
    return Layout(by_colours, "colours")


def _readings(groups: Grid, colours: Grid) -> Iterator[Grid]:
    """Yield the layouts that the groups of one colour may stand for."""
    size, count = len(groups), region_count(groups)
    yield _as_regions(groups)
    is_settled = count == size == len(pieces(groups))
    if size <= count <= 2 * size and not is_settled:
        yield from map(_as_regions, without_shades(groups, colours))


def _as_regions(groups: Grid) -> Grid:
    """Take each colour for a region; or each piece, if a short palette repeats its colours."""
    is_short = max(_FEWEST_COLOURS, len(groups) / 2) <= region_count(groups) < len(groups)
    return _by_piece(groups) if is_short else groups


def _by_piece(groups: Grid) -> Grid:
    return in_order_of_appearance(rooms(*walls(groups)))


def _with_blocked_cells(regions: Grid, cells: Cells) -> Grid:
    """Block the dark grey rooms of a light board, unless they may be regions like the others."""
    is_grey = np.ptp(cells.colours, 2) < ONE_COLOUR
    is_dark = is_grey & (cells.lightness < _DARKEST_OPEN_CELL)
    may_be_covered = cells.are_mottled.any() or np.append(*cells.contrasts).min() < NO_LINE
    may_be_regions = region_count(regions) <= len(regions) and not cells.is_plain
    if is_dark.mean() >= 0.5 or may_be_covered or may_be_regions:
        return regions
    is_open = np.isin(regions, regions[~is_dark])
    return in_order_of_appearance(np.where(is_open, regions, BLOCKED).tolist())


def _only(readings: Iterable[Grid]) -> Grid | None:
    """Return the one reading, or None if there is none. Readings that differ are refused."""
    found = list(readings)
    for other in found[1:]:
        if cell := _difference(found[0], other):
            raise InputError(f"the picture does not show clearly which region {cell} is in")
    return found[0] if found else None


def _check_agreement(by_colours: Grid, by_walls: Grid) -> None:
    if cell := _difference(_by_piece(by_colours), _by_piece(by_walls)):
        raise InputError(
            f"the colours and the walls show different regions at {cell}: clear any highlight there"
        )


def _check_colours_alone(regions: Grid, cells: Cells) -> None:
    """Refuse what only walls could have settled: whether a cell has its own region's colour."""
    if cells.are_mottled.any():
        raise covered(cells_of(cells.are_mottled)[0])
    if doubtful := _strays(regions) + shaded_cells(regions, cells.colours, [Veil.BLACK]):
        raise InputError(
            f"{cell_name(doubtful[0])} may only be highlighted, so its region is in doubt: "
            "clear the highlight, or type the board as a grid"
        )


def _strays(regions: Grid) -> list[Cell]:
    """Return the lone cells that lie apart from their region, unless the board is much split.

    A highlight in one region's colour looks just so, and may cut in two the region that it is in. A
    board that is split on purpose seldom has so few pieces.
    """
    by_region = defaultdict(list)
    for piece in sorted(pieces(regions), key=len, reverse=True):
        by_region[regions[piece[0]]].append(piece)
    apart = [piece for parts in by_region.values() for piece in parts[1:]]
    is_much_split = len(apart) > _MOST_STRAY_PIECES
    return [] if is_much_split else [piece[0] for piece in apart if len(piece) == 1]


def _difference(one: Grid, other: Grid) -> str:
    """Name a cell at which two layouts differ: the one with the most sides that do."""
    upright, level = (mine != its for mine, its in zip(walls(one), walls(other), strict=True))
    sides = (one != other) / 2
    for grid, differs in (sides, level), (sides.T, upright.T):
        grid[1:] += differs
        grid[:-1] += differs
    return cell_name(cells_of(sides == sides.max())[0]) if sides.any() else ""


def _miscount(size: int, clearest: Rooms | None, groupings: list[Grid]) -> str:
    """Say why neither walls nor colours give a region for each row."""
    seen = []
    if clearest and clearest.is_clear:
        seen.append(f"its walls enclose {counted(clearest.regions.max() + 1, 'area')}")
    if groupings and (count := region_count(groupings[-1])):
        seen.append(f"it has {count} colours")
    if not seen and groupings:
        return f"the grid of {size} by {size} shows no regions, by colours or by clear walls"
    why = " and ".join(seen) or "neither its walls nor its colours are clear enough to count"
    return (
        f"a board of {size} by {size} needs {size} regions, but {why}: it may be cropped, "
        "partly covered or highlighted, or another game's"
    )
