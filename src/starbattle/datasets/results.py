"""Grading a file of replies against the file of a data set."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, BinaryIO, TextIO

from starbattle.datasets.grading import Grade, grade
from starbattle.errors import InputError, ParseError
from starbattle.formats.reading import parse
from starbattle.formats.source import BINARY, decoded
from starbattle.puzzle import Puzzle
from starbattle.research.intervals import wilson
from starbattle.support.arguments import brief
from starbattle.vocabulary import Record, counted, listed

_GROUPING = "size", "stars", "level"


def objects_in(
    stream: BinaryIO, name: str, *keys: str
) -> Iterator[tuple[int, Record] | ParseError]:
    """Yield each object of JSON Lines or of a JSON array, with its line; or what is wrong there."""
    fault = f"each line must be one JSON object, with {listed(map(json.dumps, keys))}"
    try:
        for line, found in _values(decoded(stream)):
            is_sound = isinstance(found, dict) and found.keys() >= set(keys)
            yield (line, found) if is_sound else ParseError(fault, name, line)
    except UnicodeError:
        yield ParseError(BINARY, name)


def _values(file: TextIO) -> Iterator[tuple[int, Any]]:
    for line, text in enumerate(file, 1):
        is_array = line == 1 and text.lstrip().startswith("[")
        try:
            found = json.loads(
                text + file.read() if is_array else text.rstrip(", \n"), strict=False
            )
        except (ValueError, RecursionError):
            found, is_array = None, False
        if text.strip():
            yield from ((line, each) for each in (found if is_array else [found]))


class Results:
    """The rows of a data set, and the grades of the replies to each."""

    def __init__(self, path: str) -> None:
        self._path, self._rows = path, dict[str, Record]()
        self._puzzles, self._right = dict[str, Puzzle](), defaultdict[str, list[bool]](list)
        with Path(path).open("rb") as file:
            for found in objects_in(file, path, "id", "record"):
                if isinstance(found, ParseError):
                    raise found
                line, row = found
                kept = {key: row.get(key) for key in ("record", "split", "level")}
                if self._rows.setdefault(str(row["id"]), kept) != kept:
                    raise ParseError(f"another row has the id {brief(row['id'])}", path, line)

    def add(self, id: Any, reply: Any) -> Grade:
        if (id := str(id)) not in self._rows:
            raise InputError(f"{self._path} has no row with the id {brief(id)}")
        if id not in self._puzzles:
            self._puzzles[id] = parse(self._rows[id]["record"])
        found = grade(self._puzzles[id], reply)
        self._right[id].append(found.correct)
        return found

    def unanswered(self) -> str:
        """Say how many rows of the splits that were answered have no reply; empty if none."""
        splits = sorted({str(self._rows[id]["split"] or self._path) for id in self._right})
        rows = sum(str(row["split"] or self._path) in splits for row in self._rows.values())
        if not (missing := rows - len(self._right)):
            return ""
        asked = f"{counted(rows, 'puzzle')} in {listed(splits)}"
        return f"Of the {asked}, {missing:,} got no reply. Those are not counted."

    def shares(self) -> list[Record]:
        """The share that is right for each size and level, for each size, and over all.

        Replies to one puzzle are not independent, so each puzzle counts once, by its own share.
        """
        groups = defaultdict[tuple[Any, ...], list[float]](list)
        for id, right in self._right.items():
            puzzle, level = self._puzzles[id], self._rows[id]["level"]
            size = puzzle.regions.shape, puzzle.size, puzzle.stars
            keys = [(*size, level)] if isinstance(level, int) else []
            for key in [*keys, size, ()]:
                groups[key].append(fmean(right))
        summary = []
        for key in sorted(groups, key=lambda key: (not key, key[:3], len(key) == 3, key[3:])):
            if len(key) == 3 and any(it[:-1] == key and groups[it] == groups[key] for it in groups):
                continue  # The size has just one level.
            share, puzzles = fmean(groups[key]), len(groups[key])
            about = dict.fromkeys(_GROUPING) | dict(zip(_GROUPING, key[1:], strict=False))
            low, high = map(float, wilson(share, puzzles))
            summary.append(about | {"puzzles": puzzles, "share": share, "low": low, "high": high})
        return summary
