"""Showing that room is short. A clump is cells that all touch, and so hold one star at most."""

from collections.abc import Collection, Iterator, Sequence

from starbattle.deduction.phrases import (
    agree,
    are_empty,
    are_stars,
    capital,
    cells_named,
    needs,
    units_named,
)
from starbattle.deduction.position import Position
from starbattle.deduction.rule import Argument, Finding
from starbattle.vocabulary import Cell, Grid, cell_name, cells_of, counted, listed, touch

Clump = tuple[Cell, ...]

_EFFORT = 200
_AT_A_GLANCE = 2
"""Whether so few stars fit can be seen without being shown the clumps."""


def argue_room(position: Position, finding: Finding) -> Argument:
    units = finding.units
    together = agree(units, "", " together")
    premise = f"{capital(units_named(units))}{together} {needs(position, units, finding.need)}"
    return short_of_room(premise, agree(units, "its", "their"), position.open_in(units), finding)


def short_of_room(
    premise: str, whose: str, group: Grid, finding: Finding, where: str = ""
) -> Argument:
    """The rest of an argument whose premise says how many stars some open cells must take.

    `where` is for cells that are only a part of their unit.
    """
    cells, need, subject = cells_of(group), finding.need, f"{whose} open cells{where}"
    if not finding.cells:
        return Argument(f"{premise}, but {_too_few(subject, where, cells, need)}.", finding, cells)
    finding = finding.only(set(finding.stars or finding.empty))
    clumps, plain = _plainest_cut(cells, finding)
    if finding.stars and len(cells) == need:
        text = f" and {_left(cells, where)}, so {are_stars(finding.stars)}."
    elif need == 1:
        text = f", and {_a_star_at(finding)} would touch all of {subject}. "
        text += f"So {are_empty(finding.empty)}."
    elif plain.cells:
        finding = plain
        text = f". {capital(subject)} form {_named(clumps, '')}, with one star in each. "
        if finding.stars:
            text += f"So {are_stars(finding.stars)}."
        else:
            text += (
                f"{capital(_a_star_at(finding))} would touch all of a clump, {_so_empty(finding)}."
            )
    elif finding.stars:
        finding = finding.only({finding.stars[0]})
        rest = _too_few(subject, where, [cell for cell in cells if cell not in finding.stars], need)
        text = f". Without {cells_named(finding.stars)}, {rest}. So {are_stars(finding.stars)}."
    elif need <= _AT_A_GLANCE:
        text = f". {capital(_a_star_at(finding))} would leave no room for them in {subject}, "
        text += f"{_so_empty(finding)}."
    else:
        cell = finding.empty[0]
        finding, others = finding.only({cell}), need - (cell in cells)
        rest = _too_few(
            subject, where, [other for other in cells if not touch(cell, other)], others
        )
        still = f", {others} would still be needed, but" if others < need else ","
        text = f". With a star at {cell_name(cell)}{still} {rest}. So {are_empty([cell])}."
    return Argument(premise + text, finding, cells)


def _a_star_at(finding: Finding) -> str:
    return f"a star at {cells_named(finding.empty, 'or')}"


def _so_empty(finding: Finding) -> str:
    return f"so {agree(finding.empty, 'that cell is', 'those cells are')} empty"


def _left(cells: Sequence[Cell], where: str) -> str:
    few = {0: "no open cell is", 1: "only one open cell is"}
    return few.get(len(cells), f"only {len(cells)} open cells are") + f" left{where}"


def _too_few(subject: str, where: str, cells: Sequence[Cell], need: int) -> str:
    if len(cells) < need:
        return _left(cells, where)
    if clumps := next(_cuts(cells, need - 1), None):
        return f"{subject} form {_named(clumps, 'only ')}"
    return f"{subject} have no room for {need} stars that do not touch"


def _named(clumps: list[Clump], only: str) -> str:
    names = listed("(" + " ".join(map(cell_name, clump)) + ")" for clump in clumps)
    return f"{only}{counted(len(clumps), 'clump')} of touching cells, {names}"


def _plainest_cut(cells: Sequence[Cell], finding: Finding) -> tuple[list[Clump], Finding]:
    """The cut into one clump a star that makes the most of the finding plain, and that part."""

    def is_plain(cell: Cell, clump: Clump) -> bool:
        if finding.stars:
            return clump == (cell,)
        return cell not in clump and all(touch(cell, other) for other in clump)

    cuts = (
        (clumps, finding.only({c for c in finding.cells for clump in clumps if is_plain(c, clump)}))
        for clumps in _cuts(cells, finding.need)
    )
    return max(cuts, key=lambda cut: len(cut[1].cells), default=([], finding.only(set())))


def _cuts(cells: Collection[Cell], most: int) -> Iterator[list[Clump]]:
    """Some of the ways to cut the cells into at most so many clumps, from either end."""
    rows, columns = zip(*cells, strict=True)
    along = int(max(columns) - min(columns) > max(rows) - min(rows))
    for step in 1, -1:
        ordered = sorted(cells, key=lambda cell: (cell[along] * step, cell[1 - along]))
        waiting: list[tuple[list[Cell], list[Clump]]] = [(ordered, [])]
        for _ in range(_EFFORT):
            if not waiting:
                break
            left, clumps = waiting.pop()
            if not left:
                yield sorted(clumps)
            elif len(clumps) < most:
                for clump in _clumps_of_first(left, 1 - along):
                    waiting.append(([cell for cell in left if cell not in clump], [*clumps, clump]))


def _clumps_of_first(cells: list[Cell], across: int) -> list[Clump]:
    """The largest clumps that hold the first cell: one to each side of it."""
    first = cells[0]
    near = [cell for cell in cells if touch(cell, first)]
    one, other = ({c for c in near if (c[across] - first[across]) * side >= 0} for side in (1, -1))
    kept = [one] if other <= one else [other] if one <= other else [other, one]
    return [tuple(sorted(clump)) for clump in kept]
