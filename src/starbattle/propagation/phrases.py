"""Units and cells as a sentence names them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from starbattle.geometry import Tile
from starbattle.rules import Conflicts
from starbattle.units import Units
from starbattle.vocabulary import KINDS, Cell, Unit, cell_name, corners, listed

MOST_CELLS = 12
"""A longer list of cells is cut short. The list with which a step begins never is."""
TILE_MARK = "\x01"
"""Stands on both sides of a tile's name. No label can hold it."""


def units_named(units: Iterable[Unit]) -> str:
    """Name units: `row 3`, `rows 1 to 4`, `column 2 and regions A and C`."""
    if len(units := tuple(units)) == 1:
        return str(units[0])
    parts = []
    for _, group in groupby(in_naming_order(units), _family):
        first, *others = group
        kind = first.kind
        if not others:
            parts.append(str(first))
        elif kind == "diagonal":
            parts.append("the two diagonals")
        elif kind != "region" and len(others) == others[-1].index - first.index > 1:
            parts.append(f"{kind}s {first.label} to {others[-1].label}")
        else:
            parts.append(f"{kind}s {listed(unit.label for unit in (first, *others))}{first.where}")
    return listed(parts)


def short_name(region: Unit) -> str:
    """Name a region by its label alone, unless that could be read as a count."""
    return region.label if region.label.isalpha() else f"region {region.label}"


def in_naming_order(units: Iterable[Unit]) -> list[Unit]:
    return sorted(units, key=lambda unit: (_family(unit), unit))


def _family(unit: Unit) -> tuple[int, int]:
    return KINDS.index(unit.kind), unit.board or 0


def cells_named(cells: Sequence[Cell], conjunction: str = "and") -> str:
    """Name cells: `r1c2 and r3c4`."""
    names = [cell_name(cell) for cell in sorted(cells)]
    if len(names) > MOST_CELLS:
        names[MOST_CELLS - 2 :] = [f"{len(names) - MOST_CELLS + 2} more"]
    return listed(names, conjunction)


def all_named(cells: Iterable[Cell]) -> str:
    """Name every one of some cells. Among many, those side by side go together: `r1c2-r1c9`."""
    if len(cells := sorted(cells)) <= MOST_CELLS:
        return cells_named(cells)
    runs = min(_runs(cells, 0), _runs(cells, 1), key=len)
    return listed(map(box_name, sorted(runs)))


def _runs(cells: list[Cell], axis: int) -> list[Tile]:
    """Cut cells into runs that lie along rows, or with `axis` 1 along columns."""
    ordered = enumerate(sorted(cells, key=lambda cell: cell[axis]))
    runs = groupby(ordered, lambda it: (it[1][axis], it[1][1 - axis] - it[0]))
    return [tuple(cell for _, cell in run) for _, run in runs]


def tiles_named(tiles: Iterable[Tile], conjunction: str = "and") -> str:
    return listed((TILE_MARK + box_name(tile) + TILE_MARK for tile in sorted(tiles)), conjunction)


def box_name(cells: Tile) -> str:
    """Name cells that fill a box by two corners, as `r1c1-r2c2`, and any others one by one."""
    (top, left), (bottom, right) = ends = corners(cells)
    if len(cells) == (bottom - top + 1) * (right - left + 1):
        return "-".join(dict.fromkeys(map(cell_name, ends)))
    return "/".join(map(cell_name, cells))


def conflicts_named(conflicts: Conflicts, units: Units) -> Iterator[str]:
    """A sentence for each way in which some stars break the rules."""
    if conflicts.touching:
        yield f"Stars {units.geometry.spacing.never} at {cells_named(conflicts.touching)}."
    if conflicts.overfull:
        yield miscounted(conflicts.overfull, "many")
    if units.own_rule and conflicts.own_rule:
        yield f"The stars break this rule: {units.own_rule.words}"


def miscounted(units: Sequence[Unit], amount: str) -> str:
    return f"{capital(units_named(units))} {agree(units, 'has', 'have')} too {amount} stars."


def agree(things: Sequence[object], one: str, many: str) -> str:
    return one if len(things) == 1 else many


def capital(text: str) -> str:
    return text[0].upper() + text[1:]
