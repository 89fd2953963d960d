"""The project's own JSON records."""

import json
from typing import Any

from starbattle.arguments import brief
from starbattle.errors import InputError
from starbattle.formats.board import Board, as_number, number, unified
from starbattle.formats.lists import read_krazydad_record
from starbattle.formats.tables import cells_in
from starbattle.game import Game
from starbattle.vocabulary import Record

FORMAT = 1


def record_of(game: Game) -> Record:
    puzzle = game.puzzle
    record = {
        "format": FORMAT,
        "size": puzzle.size,
        "stars": puzzle.stars,
        "regions": puzzle.regions.tolist(),
        "solution": puzzle.solution,
        "marks": game.marks if game.stars or game.notes else None,
        "recipe": puzzle.recipe,
    }
    return {key: value for key, value in record.items() if value is not None}


def write(game: Game) -> str:
    return json.dumps(record_of(game))


def read(text: str) -> Board:
    """One record; or its regions alone, as an array of rows."""
    try:
        record = json.loads(text, object_pairs_hook=_without_doubt)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        fault = (
            "is cut off"
            if error.pos >= len(text.rstrip())
            else f"is not valid: {error.msg.lower()}"
        )
        raise InputError(f"the JSON {fault}") from None
    except ValueError:
        raise InputError("the JSON holds a number that is far too long") from None
    if not isinstance(record, dict):
        return Board(_labels(record))
    return read_krazydad_record(record) or _read_record(record)


def _without_doubt(pairs: list[tuple[str, Any]]) -> Record:
    record: Record = {}
    for key, value in pairs:
        name = key.strip().lower()
        if record.setdefault(name, value) is not value and record[name] != value and name in _KEYS:
            raise InputError(f"the record gives {brief(name)} twice, with different values")
    return record


_KEYS = {"format", "size", "stars", "regions", "marks", "puzz", "layout"}


def _read_record(record: Record) -> Board:
    given = {key: value for key, value in record.items() if value is not None}
    version = number("format", given.get("format", FORMAT))
    if not 1 <= version <= FORMAT:
        raise InputError(
            f"the record has format {version}, and this release reads up to {FORMAT}: "
            "a newer one is needed"
        )
    if "regions" not in given:
        raise InputError('the record has no "regions"')
    labels = _labels(given["regions"])
    if "size" in given and number("size", given["size"]) != len(labels):
        raise InputError(
            f"the record's size is {given['size']}, but its regions have {len(labels)} rows"
        )
    stars = number("stars", given["stars"]) if "stars" in given else None
    return Board(
        labels, stars, given.get("marks"), _cells(given.get("solution")), given.get("recipe")
    )


def _labels(rows: Any) -> Any:
    if not isinstance(rows, list) or not all(isinstance(row, list | str) for row in rows):
        raise InputError(f"regions must be a list of rows, not {brief(rows)}")
    kinds = {type(label) for row in rows for label in row}
    if str not in kinds and bool not in kinds:
        return rows
    if not kinds <= {str, int, float}:
        raise InputError("each cell of regions must be a number or a name")
    return unified([cells_in(row) if isinstance(row, str) else list(map(str, row)) for row in rows])


def _cells(solution: Any) -> Any:
    """A solution whose numbers are spelt 3.0 or "3" is still a solution."""
    try:
        return [
            [part if type(part) is int else as_number(part) for part in cell] for cell in solution
        ]
    except TypeError:
        return solution
