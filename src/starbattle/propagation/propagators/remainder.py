"""Counting with remainders: a band of lines against the parts of regions in and outside it."""

from dataclasses import replace

from starbattle.compiled.bits import between, each, highest, lowest
from starbattle.compiled.jit import routine
from starbattle.propagation.board import (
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
from starbattle.propagation.counts import other_side
from starbattle.propagation.lists.remainder import sweep_remainders
from starbattle.propagation.phrases import short_name
from starbattle.propagation.position import Position
from starbattle.propagation.propagator import Argument, Finding, Propagator
from starbattle.propagation.room import capacity, gather, keep_room
from starbattle.propagation.sentences import are_empty, needs, say
from starbattle.propagation.tiles import short_of_room
from starbattle.vocabulary import Record, Unit, cells_of, listed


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
    lines = board.reach[axis, region]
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
        if _note_change(board, axis, region):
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
    text = _count(position, finding, shares)
    roles: Record = (
        {"covering": tuple(shares)}
        if finding.is_inside
        else {"covering": lines, "others": tuple(shares)}
    )
    if not finding.regions:
        text = say("too few" if finding.is_inside else "too many", count=text)
        return Argument(text, finding, cells_of(band), **roles)
    (region,), own = finding.regions, position.open_in(finding.regions)
    part, side = (own & band, "inside") if finding.is_inside else (own & ~band, "outside")
    emptied, need = set(cells_of(own & ~part)) & set(finding.empty), position.need(region)
    fields = {"count": text, "region": finding.regions, "lines": lines}
    fields["stars"] = say("stars", count=finding.need)
    if emptied and finding.need == need:
        finding = finding.only(emptied)
        text = say(f"all {side}", empty=are_empty(finding.empty), **fields)
        return Argument(text, finding, cells_of(part), **roles)
    most, where = need - finding.need, " there" if finding.is_inside else " outside"
    text = say(f"rest {side}" if most or finding.is_inside else "none inside", most=most, **fields)
    return replace(short_of_room(position.geometry, text, [region], part, finding, where), **roles)


def _count(position: Position, finding: Finding, shares: dict[Unit, int]) -> str:
    """Say what the band needs, and how much of that the other regions can or must supply."""
    lines, total, needy = finding.lines, sum(shares.values()), position.need
    premise = needs(position, lines, needy(*lines), "needs" if finding.is_inside else "takes")
    if finding.is_inside:
        parts = [
            say(
                "needs only" if share == needy(unit) else "fits only",
                name=short_name(unit),
                count=share,
            )
            for unit, share in shares.items()
        ]
        who = "the other regions" if finding.regions else "the regions"
        return say(
            "others fit" if parts else "no others fit",
            premise=premise,
            who=say(who, region=finding.regions, board=Unit("region", 0, finding.board).where),
            shares=listed(parts or [""]),
            count=total,
        )
    whole = [unit for unit, share in shares.items() if share == needy(unit)]
    parts = [say("lie inside", regions=whole, count=needy(*whole))] if whole else []
    parts += (
        say("spills", regions=[unit], need=needy(unit), room=needy(unit) - share, count=share)
        for unit, share in shares.items()
        if unit not in whole
    )
    return ". ".join([premise, *parts, *([say("in all", count=total)] if parts[1:] else [])])


PROPAGATOR = Propagator(
    "remainder",
    _sweep,
    sweep_remainders,
    _argue,
    "Count how many stars each region can put in {lines}.",
)
