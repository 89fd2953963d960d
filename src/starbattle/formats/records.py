"""The project's own JSON records."""

import json
from typing import Any

from starbattle.errors import FormatError, InputError
from starbattle.formats.tables import cells_in
from starbattle.formats.transcript import (
    BOARD_KEYS,
    OWN_LAYOUT,
    Transcript,
    as_number,
    number,
    own_fields,
    stars_among,
    unified,
)
from starbattle.game import Game
from starbattle.support.arguments import brief
from starbattle.support.names import renamed
from starbattle.vocabulary import Record

FORMAT = 2
"""The newest version of the record. It adds boards without regions; all other boards are still
written as format 1."""


def record_of(game: Game, fields: bool = False) -> Record:
    """Build a game's JSON record. With `fields`, the puzzle's own fields follow the usual keys."""
    puzzle = game.puzzle
    record = {
        "format": 2 if puzzle.regionless else 1,
        "size": puzzle.size,
        "stars": puzzle.stars,
        "regions": puzzle.regions.tolist(),
        "solution": puzzle.solution,
        "marks": game.marks if game.stars or game.notes else None,
        "recipe": puzzle.recipe,
    }
    own = _as_spelt(puzzle.fields) if fields else {}
    taken = {name for name in own if str(name).lower() in BOARD_KEYS}
    known = {key: value for key, value in record.items() if value is not None}
    return known | renamed(own, "own_", taken)


def _as_spelt(data: Any) -> Any:
    if isinstance(data, dict):
        return {getattr(key, "spelt", key): _as_spelt(value) for key, value in data.items()}
    return list(map(_as_spelt, data)) if isinstance(data, list) else data


def write(game: Game, fields: bool = False) -> str:
    try:
        return json.dumps(record_of(game, fields))
    except TypeError as error:
        raise FormatError(f"json cannot hold the puzzle's fields: {error}") from None


def read(record: Record) -> Transcript:
    given = {key: value for key, value in record.items() if value is not None}
    version = number("format", given.get("format", FORMAT))
    if not 1 <= version <= FORMAT:
        raise InputError(
            f"the record has format {version}, and this release reads up to {FORMAT}: "
            "a newer one is needed"
        )
    if "regions" not in given:
        raise InputError(f'the record has no "regions", and no other array of rows; {OWN_LAYOUT}')
    labels = labels_in(given["regions"])
    if "size" in given and number("size", given["size"]) != len(labels):
        raise InputError(
            f"the record's size is {given['size']}, but its regions have {len(labels)} rows"
        )
    stars = number("stars", given["stars"]) if "stars" in given else stars_among(given.items())
    solution, fields = _cells(given.get("solution")), own_fields(given.items())
    return Transcript(labels, stars, given.get("marks"), solution, given.get("recipe"), fields)


def labels_in(rows: Any) -> Any:
    if not isinstance(rows, list) or not all(isinstance(row, list | str) for row in rows):
        raise InputError(f"regions must be a list of rows, not {brief(rows)}")
    kinds = {type(label) for row in rows for label in row}
    if kinds.isdisjoint((str, bool, list, dict)):
        return rows
    if not kinds <= {str, int, float}:
        raise InputError(f"each cell of regions must be a number or a name; {OWN_LAYOUT}")
    return unified([cells_in(row) if isinstance(row, str) else list(map(str, row)) for row in rows])


def _cells(solution: Any) -> Any:
    """Convert a solution's coordinates to integers, even if they are spelt 3.0 or "3"."""
    try:
        return [
            [part if type(part) is int else as_number(part) for part in cell] for cell in solution
        ]
    except TypeError:
        return solution
