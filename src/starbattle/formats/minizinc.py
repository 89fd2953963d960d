"""A puzzle as a MiniZinc model that stands alone.

The model's first line holds the puzzle's record, from which it is read back.
"""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator

from starbattle.errors import InputError
from starbattle.formats import records
from starbattle.formats.source import Source
from starbattle.formats.transcript import Found, Transcript, attempt
from starbattle.game import Game
from starbattle.puzzle import units_of
from starbattle.statement import rules_in_a_line
from starbattle.vocabulary import BLOCKED, Cell, cells_of

START = re.compile(r'\s*string: starbattle = "')
_LAST = "  | row in 1..height, column in 1..width"

_MODEL = rf"""
array[1..height, 1..width] of var 0..1: star;

function var int: stars_in(set of int: cells) = sum(cell in cells)(array1d(star)[cell]);

constraint forall(unit in index_set(units))(stars_in(units[unit]) = stars[unit]);
constraint forall(tile in tiles)(stars_in(tile) <= 1);
constraint stars_in(empty) = 0 /\ stars_in(given) = card(given);

solve satisfy;

output [
  if fix(star[row, column]) = 1 then "*" else "." endif ++ if column = width then "\n" else "" endif
{_LAST}];"""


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
    bare = Game(puzzle.with_regions(puzzle.regions), game.marks)
    empty = sorted({*cells_of(puzzle.regions == BLOCKED), *game.notes})
    lines = [
        f"string: starbattle = {json.dumps(records.write(bare))};",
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


def take(source: Source) -> Iterator[Found]:
    """Read the record, and pass over the model, whose arrays might look like boards."""
    line, (first, *_) = source.line, source.take_lines(lambda taken, _: _LAST not in taken[-1])
    return attempt(line, _read, first)


def _read(line: str) -> Transcript:
    try:
        record = dict(json.loads(json.loads(line.partition("=")[2].strip().removesuffix(";"))))
    except (ValueError, TypeError, RecursionError):
        raise InputError("the record in the model's first line is damaged") from None
    return records.read(record)
