"""A puzzle as a MiniZinc model that stands alone."""

import textwrap
from collections.abc import Iterable

from starbattle.game import Game
from starbattle.puzzle import units_of
from starbattle.statement import rules_in_a_line
from starbattle.vocabulary import BLOCKED, Cell, cells_of

_MODEL = r"""
array[1..height, 1..width] of var 0..1: star;

function var int: stars_in(set of int: cells) = sum(cell in cells)(array1d(star)[cell]);

constraint forall(unit in index_set(units))(stars_in(units[unit]) = stars[unit]);
constraint forall(tile in tiles)(stars_in(tile) <= 1);
constraint stars_in(empty) = 0 /\ stars_in(given) = card(given);

solve satisfy;

output [
  if fix(star[row, column]) = 1 then "*" else "." endif ++ if column = width then "\n" else "" endif
  | row in 1..height, column in 1..width
];"""


def write(game: Game) -> str:
    puzzle, units = game.puzzle, units_of(game.puzzle)
    (height, width), quotas = units.geometry.shape, dict(units.quotas())

    def set_of(cells: Iterable[Cell]) -> str:
        return "{" + ", ".join(str(row * width + column + 1) for row, column in cells) + "}"

    def wrapped(items: Iterable[object]) -> list[str]:
        return textwrap.wrap(
            ", ".join(map(str, items)), 100, initial_indent="  ", subsequent_indent="  "
        )

    about = f"Star Battle. {rules_in_a_line(puzzle)} Cells are numbered from 1, in reading order."
    empty = sorted({*cells_of(puzzle.regions == BLOCKED), *game.notes})
    lines = [
        *textwrap.wrap(about, 100, initial_indent="% ", subsequent_indent="% "),
        f"int: height = {height};",
        f"int: width = {width};",
        "array[int] of set of int: units = [",
        *(f"  {set_of(quota.cells)},  % {unit}" for unit, quota in quotas.items()),
        "];",
        "array[int] of int: stars = [",
        *wrapped(quota.stars for quota in quotas.values()),
        "];",
        "% A tile holds one star at most.",
        "array[int] of set of int: tiles = [",
        *wrapped(map(set_of, units.geometry.tiles)),
        "];",
        f"set of int: empty = {set_of(empty)};",
        f"set of int: given = {set_of(game.stars)};",
    ]
    return "\n".join([*lines, _MODEL])
