"""The project's own JSON records."""

import json
import math
import unicodedata
from itertools import chain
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
    without_numerals,
)
from starbattle.game import Game
from starbattle.puzzle import given_labels, is_classic
from starbattle.regions import BLOCKED_LABELS, labelled
from starbattle.rules import CLASSIC, MOST_TWINS, NAMES, Rules, has_usual_counts, some_rules
from starbattle.support.arguments import brief
from starbattle.support.names import renamed
from starbattle.vocabulary import BLOCKED, Mark, Record, letters

FORMAT = 4
"""The newest version of the record. Format 2 adds boards without regions, 3 adds rules, and 4 adds
a rule of the user's own. A puzzle is written in the oldest format that can hold it."""


def record_of(game: Game, fields: bool = False) -> Record:
    """Build a game's JSON record. With `fields`, the puzzle's own fields follow the usual keys."""
    puzzle, is_variant = game.puzzle, not is_classic(game.puzzle)
    labels, *twins = [
        list(it) if it and it != letters(len(it)) else None for it in given_labels(puzzle)
    ]
    needs = {4: puzzle.rules.constraints, 3: is_variant, 2: puzzle.regionless, 1: True}
    record = {
        "format": next(filter(needs.get, needs)),
        "size": puzzle.size,
        "stars": puzzle.stars,
        "regions": puzzle.regions.tolist(),
        "labels": labels,
        "rules": puzzle.rules.to_record() if is_variant else None,
        "twin_labels": twins if any(twins) else None,
        "solution": puzzle.solution,
        "marks": game.marks if "".join(game.marks).strip(Mark.EMPTY) else None,
        "recipe": puzzle.recipe,
    }
    known = {key: value for key, value in record.items() if value is not None}
    if not fields:
        return known
    own = _as_spelt(puzzle.fields)
    taken = {name for name in own if str(name).lower() in (*BOARD_KEYS, *known)}
    taken |= {name for name in own if _would_label(str(name).lower(), own[name], record["regions"])}
    return known | renamed(own, "own_", taken)


def _would_label(name: str, value: Any, regions: Any) -> bool:
    return name == "twin_labels" or (name == "labels" and _with_labels(regions, value) is not None)


def _as_spelt(data: Any) -> Any:
    """Give keys their own spelling back. JSON has no NaN or infinity, so those become null."""
    if isinstance(data, float) and not math.isfinite(data):
        return None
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
    rules = rules_in(given.pop("rules", None)) if states_rules(given) else CLASSIC
    if given.get("format") and version == 4 and not rules.constraints:
        raise InputError('the record has format 4, but its "rules" have lost their "constraints"')
    labels = labels_in(given["regions"], keeps_case=not has_usual_counts(rules))
    if "size" in given:
        _check_size(given["size"], labels)
    if named := _with_labels(labels, given.get("labels")):
        labels = named
        del given["labels"]
    if rules.twins and isinstance(given.get("twin_labels"), list):
        pairs = zip(rules.twins, [*given.pop("twin_labels"), *[None] * MOST_TWINS], strict=False)
        rules = rules.replace(twins=[_with_labels(*pair) or pair[0] for pair in pairs])
    stars = number("stars", given["stars"]) if "stars" in given else stars_among(given.items())
    solution, fields = _cells(given.get("solution")), own_fields(given.items())
    marks, recipe = given.get("marks"), given.get("recipe")
    board = Transcript(labels, stars, marks, solution, recipe, fields, rules)
    board.has_labels, board.is_versioned = bool(named), "format" in given
    return board


def _with_labels(rows: Any, labels: Any) -> Any:
    """Put labels in the place of the numbers 0, 1, 2...; or return None if they do not fit them."""
    if not isinstance(labels, list) or not all(it and isinstance(it, str) for it in labels):
        return None
    numbers = [[BLOCKED if it in BLOCKED_LABELS else as_number(it) for it in row] for row in rows]
    used = set().union(*numbers) - {BLOCKED}
    are_distinct = len(set(labels).difference(BLOCKED_LABELS)) == len(labels) > 1
    return (
        labelled(numbers, tuple(labels)) if are_distinct and used == {*range(len(labels))} else None
    )


def states_rules(record: Record) -> bool:
    """Whether a record's `rules` are a variant's, and not a field that has that name."""
    if record.get("format") is not None:
        return as_number(record["format"]) in (3, 4)
    rules = record.get("rules")
    if not (rules and isinstance(rules, dict) and rules.keys() <= set(NAMES)):
        return False
    return not any(isinstance(value, bool) for value in rules.values())


def rules_in(record: Any) -> Rules:
    """Read the rules. Numbers and words may be spelt as a person or a spreadsheet would."""
    if not isinstance(record, dict | None):
        raise InputError(f"the record's rules must be an object, not {brief(record)}")
    rules = {name: it if name == "twins" else _plain(it) for name, it in (record or {}).items()}
    twins = rules.get("twins")
    if isinstance(twins, list):
        keeps_case = rules.get("regions") is not None
        twins = [without_numerals(labels_in(twin, keeps_case)) for twin in twins]
    return some_rules(rules | {"twins": twins})


def _plain(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: value if key == "words" else _plain(value) for key, value in data.items()}
    if isinstance(data, list):
        return list(map(_plain, data))
    if (whole := as_number(data)) is not None:
        return whole
    if isinstance(data, str):
        return unicodedata.normalize("NFKC", data).strip().lower() or None
    return data


def _check_size(size: Any, labels: list[Any]) -> None:
    if not isinstance(size, list) or len(size) != 2:
        if number("size", size) != len(labels):
            raise InputError(
                f"the record's size is {size}, but its regions have {len(labels)} rows"
            )
    elif [number("size", side) for side in size] != [len(labels), *map(len, labels[:1])]:
        raise InputError(f"the record's size is {brief(size)}, but its regions are not that shape")


def labels_in(rows: Any, keeps_case: bool = False) -> Any:
    if not isinstance(rows, list) or not all(isinstance(row, list | str) for row in rows):
        raise InputError(f"regions must be a list of rows, not {brief(rows)}")
    kinds = set(map(type, chain.from_iterable(rows)))
    if kinds.isdisjoint((str, bool, list, dict)):
        return rows
    if not kinds <= {str, int, float}:
        raise InputError(f"each cell of regions must be a number or a name; {OWN_LAYOUT}")
    spelt = [cells_in(row) if isinstance(row, str) else list(map(str, row)) for row in rows]
    return unified(spelt, keeps_case)


def _cells(solution: Any) -> Any:
    """Convert a solution's coordinates to integers, even if they are spelt 3.0 or "3"."""
    try:
        if {int}.issuperset(map(type, chain.from_iterable(solution))):
            return solution
        return [list(map(as_number, cell)) for cell in solution]
    except TypeError:
        return solution
