"""Counting whole regions against whole lines.

If some regions lie within some lines and need all the stars that those lines take, the rest of
the lines is empty (`INSIDE`). If some lines lie within some regions and need all their stars, the
rest of the regions is empty (`OUTSIDE`). Only open cells count. Call `survey` first.
"""

from starbattle.compiled.bits import Mask, each, lowest
from starbattle.compiled.jit import routine
from starbattle.propagation.board import (
    INSIDE,
    REGION,
    Board,
    Change,
    Fact,
    Reason,
    contradict,
    find_in_region,
)
from starbattle.propagation.position import Position
from starbattle.propagation.propagator import Argument, Finding
from starbattle.propagation.sentences import more, needs, say
from starbattle.vocabulary import cells_of


@routine
def _total_need(board: Board, kind: int, units: Mask) -> int:
    total = 0
    for unit in each(units):
        total += board.need[kind, unit]
    return total


@routine
def compare(board: Board, axis: int, lines: Mask, regions: Mask, form: int) -> None:
    """Draw the conclusion, if any, from regions within lines or from lines within regions."""
    of_lines, of_regions = _total_need(board, axis, lines), _total_need(board, REGION, regions)
    inner, outer = (of_regions, of_lines) if form == INSIDE else (of_lines, of_regions)
    reason = Reason(axis, lines, regions, inner, form)
    if inner > outer:
        contradict(board, reason)
    elif inner == outer:
        emptied_regions, emptied_lines = (~regions, lines) if form == INSIDE else (regions, ~lines)
        for region in range(board.size):
            if emptied_regions & 1 << region and board.reach[axis, region] & emptied_lines:
                find_in_region(board, region, axis, emptied_lines, reason)


@routine
def give(board: Board, region: int, line: int, stars: int) -> None:
    matching = board.matching
    if matching.givers[line] & 1 << region:
        stars += matching.given[line, region]
    matching.given[line, region] = stars
    matching.givers[line] = matching.givers[line] & ~(1 << region) | (stars > 0) << region


@routine
def _place(board: Board, axis: int, source: int, stars: int) -> int:
    """Assign up to `stars` of a region's stars to lines, moving other regions' stars if need be.

    Returns how many stars were assigned.
    """
    matching = board.matching
    waiting = regions = 1 << source
    lines, end = 0, -1
    while waiting and end < 0:
        region = lowest(waiting)
        waiting ^= 1 << region
        fresh = board.reach[axis, region] & ~lines
        lines |= fresh
        for line in each(fresh):
            matching.giver_of[line] = region
            if matching.wanted[line] > 0:
                end = line
                break
            others = matching.givers[line] & ~regions
            regions |= others
            waiting |= others
            for other in each(others):
                matching.line_of[other] = line
    if end < 0:
        matching.stuck_lines, matching.stuck_regions = lines, regions
        return 0
    region = matching.giver_of[end]
    stars = min(stars, matching.wanted[end]) if region == source else 1
    matching.wanted[end] -= stars
    give(board, region, end, stars)
    while region != source:
        line = matching.line_of[region]
        give(board, region, line, -stars)
        region = matching.giver_of[line]
        give(board, region, line, stars)
    return stars


@routine
def place_all(board: Board, axis: int, region: int, stars: int) -> bool:
    while stars > 0:
        placed = _place(board, axis, region, stars)
        if not placed:
            return False
        stars -= placed
    return True


@routine
def share_out(board: Board, axis: int) -> bool:
    """Share the regions' stars out among the lines that they reach, in any one way.

    Returns False if that is impossible. `matching.stuck_regions` then need more stars than
    `matching.stuck_lines` take.
    """
    board.work += 4 * board.size
    matching = board.matching
    for line in range(board.size):
        matching.givers[line], matching.wanted[line] = 0, board.need[axis, line]
    for region in range(board.regions):
        if not place_all(board, axis, region, board.need[REGION, region]):
            return False
    return True


@routine
def shortage(board: Board, axis: int) -> Reason:
    """Give the reason why `share_out` failed."""
    regions = board.matching.stuck_regions
    need = _total_need(board, REGION, regions)
    return Reason(axis, board.matching.stuck_lines, regions, need, INSIDE)


@routine
def count_needs_recheck(fact: Fact, change: Change) -> bool:
    """Whether a fact that a count found might fail, now that a cell has changed regions."""
    if fact.form == INSIDE:
        return change.joined and (change.is_own or not change.is_within)
    return change.left and not change.joined and (change.is_own or change.is_within)


def other_side(position: Position, finding: Finding) -> Finding:
    """Restate a count in terms of the remaining lines.

    That is sound if all the lines together need as many stars as all the regions.
    """
    family, units = position.units.family_of(finding.lines[0]), position.open_units()
    own = (unit for unit in units if family and position.units.family_of(unit) is family)
    lines = tuple(unit for unit in own if unit not in finding.lines)
    return finding._replace(lines=lines, is_inside=not finding.is_inside)


def smaller_side(position: Position, finding: Finding) -> Finding:
    """Restate a contradiction from the remaining lines, if that names fewer units.

    If some regions need more stars than their lines take, then the remaining lines need more than
    their regions have.
    """
    if not (finding.lines and finding.is_inside):
        return finding
    other = other_side(position, finding)
    cells, need = position.open_in(other.lines), position.need(*other.lines)
    regions = position.regions_in(cells, finding.board)
    if (cells & ~position.open_in(regions)).any():
        return finding
    is_better = len(other.lines + regions) < len(finding.units) and need > position.need(*regions)
    return other._replace(regions=regions, need=need) if is_better else finding


def argue_count(position: Position, finding: Finding) -> Argument:
    finding = finding if finding.cells else smaller_side(position, finding)
    inner, outer = finding.inner, finding.outer
    cells, need = position.open_in(inner), finding.need
    premise = needs(position, inner, need)
    if not outer:
        lack = say("none left", where="")
        return Argument(say("no room", premise=premise, lack=lack), finding, ())
    full = position.regions_in(cells & ~position.open_in(outer), finding.board)
    sentence = "within, but for full regions" if full else "within"
    within, room = say(sentence, premise=premise, inner=inner, outer=outer), position.need(*outer)
    sentence = "count is met" if finding.cells else "count is short" if room else "count is spent"
    is_all = len(finding.empty) >= (position.open_in(outer) & ~cells).sum()
    fields = {"within": within, "outer": outer, "cells": finding.empty}
    fields["which"] = ":" if is_all else ", including"
    text = say(sentence, count=room, more=more(position, outer, room), **fields)
    return Argument(text, finding, cells_of(cells), covering=outer + full)
