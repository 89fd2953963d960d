"""Units and cells as a sentence names them."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from starbattle.geometry import Tile, is_block
from starbattle.vocabulary import KINDS, Cell, Unit, cell_name, corners, counted, listed

if TYPE_CHECKING:
    from starbattle.deduction.position import Position

_MOST_CELLS = 12


def units_named(units: Iterable[Unit]) -> str:
    """Name units: `row 3`, `rows 1 to 4`, `column 2 and regions A and C`."""
    parts = []
    for _, group in groupby(sorted(units, key=lambda unit: (_family(unit), unit)), _family):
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


def _family(unit: Unit) -> tuple[int, int]:
    return KINDS.index(unit.kind), unit.board or 0


def cells_named(cells: Sequence[Cell], conjunction: str = "and") -> str:
    """Name cells: `r1c2 and r3c4`. A long list is cut short; a step's own fields hold all of it."""
    names = [cell_name(cell) for cell in sorted(cells)]
    if len(names) > _MOST_CELLS:
        names[_MOST_CELLS - 2 :] = [f"{len(names) - _MOST_CELLS + 2} more"]
    return listed(names, conjunction)


def tiles_named(tiles: Iterable[Tile]) -> str:
    return listed(map(_tile_name, sorted(tiles)))


def _tile_name(tile: Tile) -> str:
    """Name a tile by two opposite corners, as in `r1c1-r2c2`, or else by all its cells."""
    if is_block(tile):
        return "-".join(dict.fromkeys(map(cell_name, corners(tile))))
    return "/".join(map(cell_name, tile))


def are_stars(cells: Sequence[Cell]) -> str:
    return cells_named(cells) + agree(cells, " is a star", " are stars")


def are_empty(cells: Sequence[Cell]) -> str:
    return cells_named(cells) + agree(cells, " is empty", " are empty")


def agree(things: Sequence[object], one: str, many: str) -> str:
    return one if len(things) == 1 else many


def those(units: Sequence[Unit]) -> str:
    """Refer back to units: `that row`, `those regions`."""
    return agree(units, f"that {units[0].kind}", f"those {units[0].kind}s")


def capital(text: str) -> str:
    return text[0].upper() + text[1:]


def needs(position: "Position", units: Sequence[Unit], need: int, verb: str = "need") -> str:
    """Say what units need: `needs 2 stars`, or `need 1 more star` once some are placed."""
    more = "more " if need < position.takes(*units) else ""
    return f"{agree(units, verb + 's', verb)} {counted(need, more + 'star')}"
