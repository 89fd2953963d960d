"""Putting a rule's argument into words that a player can check on the board.

Nothing is deduced here: the cells come from the rule, and the numbers from the position.
"""

from collections.abc import Callable, Sequence

import numpy as np

from starbattle.kernels import codes
from starbattle.kernels.remainders import most_stars
from starbattle.logic.clumps import short_of_room
from starbattle.logic.findings import Argument, Finding
from starbattle.logic.phrases import (
    agree,
    are_empty,
    capital,
    cells_named,
    those,
    units_named,
)
from starbattle.position import Position
from starbattle.rules import unit_cells
from starbattle.vocabulary import KINDS, Grid, Unit, cells_of, counted


def argue(position: Position, finding: Finding) -> Argument:
    """The argument for some of a finding's cells, at least one; or for its contradiction.

    Full units are taken to have been cleared before any other rule is put into words.
    """
    return _ARGUMENTS[finding.rule](position, finding)


def _open_in(position: Position, units: Sequence[Unit]) -> Grid:
    inside = np.zeros((position.size, position.size), bool)
    for unit in units:
        inside |= unit_cells(position.regions, unit)
    return inside & position.open_grid()


def _needs(position: Position, units: Sequence[Unit], need: int) -> str:
    """`needs 2 stars`, or `need 1 more star` once some are placed."""
    more = "more " * (need < len(units) * position.board.stars)
    return f"{agree(units, 'needs', 'need')} {counted(need, more + 'star')}"


def all_full(units: Sequence[Unit], stars: int) -> str:
    has = agree(units, "has its", "have their")
    return f"{units_named(units)} {has} {'star' if stars == len(units) == 1 else 'stars'}"


def _full(position: Position, finding: Finding) -> Argument:
    units, stars = finding.lines + finding.regions, position.board.stars
    if not finding.cells:
        return Argument(
            f"{capital(units_named(units))} has more than {counted(stars, 'star')}.", finding, ()
        )
    return Argument(
        f"{capital(all_full(units, stars))}, so {are_empty(finding.empty)}.", finding, ()
    )


def _room(position: Position, finding: Finding) -> Argument:
    units = finding.lines + finding.regions
    together = agree(units, "", " together")
    premise = f"{capital(units_named(units))}{together} {_needs(position, units, finding.need)}"
    return short_of_room(premise, agree(units, "its", "their"), _open_in(position, units), finding)


def _count(position: Position, finding: Finding) -> Argument:
    inner, outer = (
        (finding.regions, finding.lines) if finding.is_inside else (finding.lines, finding.regions)
    )
    cells, need = _open_in(position, inner), finding.need
    premise = f"{capital(units_named(inner))} {_needs(position, inner, need)}"
    if not outer:
        return Argument(f"{premise}, but no open cell is left.", finding, ())
    text = f"{premise}, and all {agree(inner, 'its', 'their')} open cells "
    if (cells & ~_open_in(position, outer)).any():
        text += "outside full regions "
    text += f"lie in {units_named(outer)}, which {agree(outer, 'takes', 'take')} "
    if finding.cells:
        text += (
            f"just {need}. So the rest of {those(outer)} is empty: {cells_named(finding.empty)}."
        )
    else:
        text += f"only {room}." if (room := position.need(*outer)) else "no more."
    return Argument(text, finding, cells_of(cells))


def _remainder(position: Position, finding: Finding) -> Argument:
    lines, band = finding.lines, _open_in(position, finding.lines)
    present = [Unit("region", index) for index in np.unique(position.regions[band]).tolist()]
    others = [unit for unit in present if unit not in finding.regions]
    total, shares = _shares(position, others, lines, finding.is_inside)
    text = f"{capital(units_named(lines))} {_needs(position, lines, position.need(*lines))}"
    who = "The other regions" if finding.regions else "The regions"
    if finding.is_inside:
        text += f". {who} have {f'room for at most {total}' if total else 'no room'} there{shares}"
    elif total:
        text += f". {who} must put at least {total} there, for lack of room elsewhere{shares}"
    if not finding.regions:
        return Argument(text + ".", finding, cells_of(band))
    (region,), own = finding.regions, _open_in(position, finding.regions)
    part, side = (own & band, "in") if finding.is_inside else (own & ~band, "outside")
    emptied, need = set(cells_of(own & ~part)) & set(finding.empty), position.need(region)
    if emptied and finding.need == need:
        finding = finding.only(emptied)
        where = "must put all the stars it needs" if finding.is_inside else "can put no star"
        text += f". So {region} {where} there, and {are_empty(finding.empty)}."
        return Argument(text, finding, cells_of(band | own))
    limit = "" if finding.is_inside else f"can put at most {need - finding.need} there. It "
    text += (
        f". So {region} {limit}needs at least {counted(finding.need, 'star')} {side} {those(lines)}"
    )
    return short_of_room(text, "its", part, finding, " there" if finding.is_inside else " outside")


def _shares(
    position: Position, regions: list[Unit], lines: Sequence[Unit], most: bool
) -> tuple[int, str]:
    """The most, or the fewest, stars that regions can put in some lines: in all, and one by one."""
    axis, band = (
        KINDS.index(lines[0].kind),
        int(np.bitwise_or.reduce(1 << np.array([u.index for u in lines]))),
    )
    shares = {
        region.label: most_stars(position.board, region.index, axis, band)
        if most
        else position.need(region) - most_stars(position.board, region.index, axis, ~band)
        for region in regions
    }
    parts = ", ".join(f"{name}: {share}" for name, share in shares.items() if share)
    return sum(shares.values()), f" ({parts})" if parts else ""


def _finned(position: Position, finding: Finding) -> Argument:
    regions, lines = finding.regions, finding.lines
    text = f"A star at {cells_named(finding.empty, 'or')} would clear the cells around it, "
    text += f"and any unit that it fills. {capital(units_named(regions))} would then "
    text += f"need {counted(finding.need, 'star')}"
    if lines:
        text += f" from {units_named(lines)} alone, more than {those(lines)} could take. "
    else:
        text += " and have no open cell. "
    return Argument(
        f"{text}So {are_empty(finding.empty)}.", finding, cells_of(_open_in(position, regions))
    )


_ARGUMENTS: dict[int, Callable[[Position, Finding], Argument]] = {
    codes.FULL: _full,
    codes.LINE_ROOM: _room,
    codes.REGION_ROOM: _room,
    codes.SQUEEZE: _room,
    codes.CROWDING: _room,
    codes.CONFINED: _count,
    codes.MATCHING: _count,
    codes.REMAINDER: _remainder,
    codes.FINNED: _finned,
}
