"""Counting with remainders: a band of lines against the parts of regions in and outside it."""

from dataclasses import replace

from starbattle.compiled.bits import between, each, highest, lowest
from starbattle.compiled.jit import routine
from starbattle.deduction.board import (
    INSIDE,
    OUTSIDE,
    REGION,
    ROW,
    Board,
    Reason,
    Stale,
    contradict,
    find_in_region,
    survey,
)
from starbattle.deduction.counts import other_side
from starbattle.deduction.lists.remainder import sweep_remainders
from starbattle.deduction.phrases import are_empty, capital, needs, those, units_named
from starbattle.deduction.position import Position
from starbattle.deduction.propagator import Argument, Finding, Propagator
from starbattle.deduction.room import GATHERING, capacity, gather, keep_room
from starbattle.deduction.tiles import short_of_room
from starbattle.vocabulary import Record, Unit, cells_of, counted


@routine
def _note_change(board: Board, axis: int, region: int) -> bool:
    """Bring `board.measured` up to date, and say whether this region's entry was out of date."""
    measured, need = board.measured[axis, region], board.need[REGION, region]
    difference, measured[-1] = measured[-1] ^ need, need
    for row in range(board.size):
        cells = board.open[ROW, row] & board.region_rows[region, row]
        difference, measured[row] = difference | measured[row] ^ cells, cells
    return bool(difference)


@routine
def _measure(board: Board, axis: int, region: int) -> None:
    """Fill `board.capacity` for every band that cuts this region."""
    lines, is_changed = board.reach[axis, region], _note_change(board, axis, region)
    if not is_changed:  # Released generators steer by the work, so it counts as if done again.
        span = max(0, highest(lines) + 1 - lowest(lines))
        board.work += GATHERING * span * (span + 1)
        return
    for first in range(lowest(lines), highest(lines) + 1):
        for last in range(first, highest(lines) + 1):
            band, parts = between(first, last), board.capacity[axis, region, first, last]
            parts[INSIDE] = capacity(board, region, axis, band)
            parts[OUTSIDE] = capacity(board, region, axis, ~band)


@routine
def _share(board: Board, axis: int, region: int, first: int, last: int) -> tuple[int, int]:
    """The fewest and the most stars that a region can put in a band that it reaches."""
    lines = board.reach[axis, region]
    parts = board.capacity[axis, region, max(first, lowest(lines)), min(last, highest(lines))]
    return board.need[REGION, region] - parts[OUTSIDE], int(parts[INSIDE])


@routine
def _count_band(board: Board, axis: int, first: int, last: int, need: int) -> None:
    """Count one band of lines, which needs `need` stars, against the regions that reach it.

    A region must supply the stars that the others cannot put in the band. It must also leave room
    for the stars that the others have to put there.
    """
    band = between(first, last)
    fewest = most = present = widest = 0
    for region in range(board.size):
        if board.reach[axis, region] & band:
            low, high = _share(board, axis, region, first, last)
            fewest += low
            most += high
            present |= 1 << region
            widest = max(widest, high - low)
    board.work += board.size // 4
    if not fewest <= need <= most:
        contradict(board, Reason(axis, band, 0, need, INSIDE if most < need else OUTSIDE))
        return
    if widest <= min(most - need, need - fewest):  # No region's choice can upset the count.
        return
    for region in each(present):
        low, high = _share(board, axis, region, first, last)
        own = board.need[REGION, region]
        for form in (INSIDE, OUTSIDE):
            # The count says something only if it asks more of a part than the region's shape does.
            if form == INSIDE:
                part, stars, known = band, need - (most - high), low
            else:
                part, stars, known = ~band, own - (need - (fewest - low)), own - high
            if stars > known:
                reason = Reason(axis, band, 1 << region, stars, form)
                if stars == own:
                    find_in_region(board, region, axis, ~part, reason)
                gather(board, 1 << region, axis, part)
                keep_room(board, stars, reason)


@routine
def _count_bands(board: Board, axis: int) -> None:
    """Count every band of adjacent lines, narrowest first."""
    for region in range(board.size):
        _measure(board, axis, region)
    for width in range(1, board.size):
        need = 0
        for last in range(board.size):
            first = last - width + 1
            need += board.need[axis, last] - (board.need[axis, first - 1] if first > 0 else 0)
            # A band that ends in a finished line says no more than the band without that line.
            if first >= 0 and board.open[axis, first] and board.open[axis, last]:
                _count_band(board, axis, first, last, need)


@routine
def _sweep(board: Board, stale: Stale) -> None:
    if survey(board, stale):
        for axis in range(2):
            _count_bands(board, axis)


def _argue(position: Position, finding: Finding) -> Argument:
    sides = [finding, *filter(lambda side: side.lines, [other_side(position, finding)])]
    told = (_told(position, side) for side in sides if _holds(position, side, finding))
    return min(told, key=lambda it: len({*it.finding.units, *it.covering, *it.others}))


def _holds(position: Position, side: Finding, finding: Finding) -> bool:
    """Whether the count is still true when it is told from `side`.

    A line that has no open cell but still needs a star would upset the sum over all lines, and so
    would a unit that is not counted.
    """
    if side is finding:
        return True
    lines = side.lines + finding.lines
    regions = position.regions_in(cells := position.open_in(lines), finding.board)
    is_same = position.need(*lines) == position.need(*regions)
    return is_same and bool((cells == position.open_in(regions)).all())


def _told(position: Position, finding: Finding) -> Argument:
    lines, band = finding.lines, position.open_in(finding.lines)
    others = [
        unit for unit in position.regions_in(band, finding.board) if unit not in finding.regions
    ]
    if finding.is_inside:
        shares = {unit: position.room(unit, lines) for unit in others}
    else:
        least = ((u, position.need(u) - position.room(u, lines, inside=False)) for u in others)
        shares = {unit: share for unit, share in least if share}
    total, parts = sum(shares.values()), ", ".join(f"{u.label}: {n}" for u, n in shares.items())
    verb = "need" if finding.is_inside else "take"
    text = f"{capital(units_named(lines))} {needs(position, lines, position.need(*lines), verb)}"
    who = "The other regions" if finding.regions else "The regions"
    who += Unit("region", 0, finding.board).where
    if finding.is_inside:
        room = f"room for at most {total} there ({parts})" if total else "no room there"
        text += f". {who} have {room}"
    elif total:
        text += f". {who} must put at least {total} there, for lack of room elsewhere ({parts})"
    roles: Record = (
        {"covering": tuple(shares)}
        if finding.is_inside
        else {"covering": lines, "others": tuple(shares)}
    )
    if not finding.regions:
        return Argument(text + ".", finding, cells_of(band), **roles)
    (region,), own = finding.regions, position.open_in(finding.regions)
    part, side = (own & band, "in") if finding.is_inside else (own & ~band, "outside")
    emptied, need = set(cells_of(own & ~part)) & set(finding.empty), position.need(region)
    if emptied and finding.need == need:
        finding = finding.only(emptied)
        where = "must put all the stars it needs" if finding.is_inside else "can put no star"
        text += f". So {region} {where} there, and {are_empty(finding.empty)}."
        return Argument(text, finding, cells_of(part), **roles)
    limit = "" if finding.is_inside else f"can put at most {need - finding.need} there. It "
    text += (
        f". So {region} {limit}needs at least {counted(finding.need, 'star')} {side} {those(lines)}"
    )
    where = " there" if finding.is_inside else " outside"
    return replace(short_of_room(position.geometry, text, "its", part, finding, where), **roles)


PROPAGATOR = Propagator(
    "remainder",
    _sweep,
    sweep_remainders,
    _argue,
    "Count how many stars each region can put in {lines}.",
)
