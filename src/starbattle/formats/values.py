"""Finding the boards in a tree of values: in its records, arrays and strings, wherever they are."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import isqrt
from typing import Any

from starbattle.errors import InputError
from starbattle.formats import lists, records
from starbattle.formats.answers import answer_to
from starbattle.formats.source import Search
from starbattle.formats.squares import Rows, judged, resemble_regions
from starbattle.formats.tables import cells_in
from starbattle.formats.transcript import (
    OWN_LAYOUT,
    SHORTEST,
    TWINS,
    Candidate,
    NoBoard,
    Transcript,
    as_number,
    in_rows,
    own_fields,
    stars_among,
)
from starbattle.regions import numbered, square
from starbattle.vocabulary import LARGEST, SMALLEST, Record

_Placed = list[tuple[int, Candidate]]
"""Candidates, each with the number of the value that holds it."""

_NEAR = 3
"""How many candidates away from its board an answer may stand."""
_MOST_FIELDS = 1_000_000
"""Each board gets a copy of the fields round it, up to this many in all."""
_MOST_VAIN_SEARCHES = 1_000
"""After so many texts in a row that hold no board, only strings of labels are still looked at."""
_MAY_HOLD_A_BOARD = re.compile(
    r"(\n++.{4}.*+){3}|\[[^\[]*+\[|(\d, ?){15}|(\w)\3\d[We]|\d[xX]\d+\.|\?\w|[#&]p="
    r"|pzprv3|<Legup|(\S)\4\S{14}"
)
"""Some lines, arrays in an array, or the start of a code, a link or a string of labels."""
_SCALARS = frozenset([int, float, bool, type(None)])
_DIGITS = re.compile(r"(?<![0-9])[0-9]{1,4}(?![0-9])")
_TWIN = re.compile(r"twin.*|second.*|right|(board|regions?|grid|layout)[ _-]?(2|b)", re.IGNORECASE)
_COORDINATES = ("row", "col"), ("row", "column"), ("r", "c"), ("y", "x")


class Finder:
    """Other data, such as a palette, is passed over; a damaged board is not."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._vain_searches = 0

    def candidates(self, data: Any) -> list[Candidate]:
        try:
            if isinstance(data, dict):
                return self._in_object(data)
            if isinstance(data, list):
                return self._in_array(data)
            return self._in_string(data) if isinstance(data, str) else []
        except InputError as error:
            return [error]

    def among(self, values: Sequence[Any]) -> _Placed:
        """The candidates of values that stand together, with each answer given to its board."""
        found = [
            (at, each)
            for at, value in enumerate(values)
            if isinstance(value, str | list | dict)
            for each in self.candidates(value)
        ]
        if len(found) < 2:
            return found
        found = _with_answers(found)
        holders = {at for at, each in found if isinstance(each, Transcript)}
        if 2 * len(holders) > len(values):  # A list of boards, in which each value should be one.
            return [(at, each) for at, each in map(_as_listed, found) if _is_puzzle(each)]
        return [(at, each) for at, each in found if _is_puzzle(each)] or found

    def in_record(self, names: Sequence[str], values: Sequence[Any]) -> tuple[_Placed, Record]:
        """The candidates among named values, with their stars; and the values that are no board."""
        found = self.among(values)
        boards = [(at, each) for at, each in found if isinstance(each, Transcript)]
        if not boards:
            return found, {}
        if len(found) == len(boards) == len(dict(boards)) > 1:
            if all(_is_same(boards[0][1], board) for _, board in boards[1:]):
                found = [max(boards, key=lambda pair: pair[1].stars is not None)]
            elif len(boards) == 2 and any(_TWIN.fullmatch(names[at]) for at, _ in boards):
                raise InputError(TWINS)
        if starless := [board for _, board in boards if not board.stars]:
            holders = dict(boards)
            inner = (v for at, v in enumerate(values) if isinstance(v, dict) and at not in holders)
            stars = stars_among(zip(names, values, strict=True))
            if stars is None:
                stars = stars_among(pair for value in inner for pair in value.items())
            for board in starless:
                board.stars = stars
        taken = {at for at, _ in (*found, *boards)}
        pairs = enumerate(zip(names, values, strict=True))
        return found, own_fields(pair for at, pair in pairs if at not in taken)

    def _in_object(self, data: Record) -> list[Candidate]:
        if krazydad := lists.read_krazydad_record(data):
            return [krazydad]
        if _is_record(data):
            record = records.read(data)
            for name in filter(_TWIN.fullmatch, record.fields):
                if any(isinstance(each, Transcript) for each in self.candidates(data[name])):
                    raise InputError(TWINS)
            return [record]
        if _SCALARS.issuperset(map(type, data.values())):
            return []
        found, fields = self.in_record(list(data), list(data.values()))
        if not found and isinstance(rows := _as_square(list(data.values())), Transcript):
            return [] if _is_striped(rows) else [rows]
        boards = [each for _, each in found if isinstance(each, Transcript)]
        if len(boards) * len(fields) > _MOST_FIELDS:
            boards[0].add_remark("the fields round these boards are too many to give to each")
            fields = {}
        for board in boards:
            board.marks = board.marks or data.get("marks")
            board.fields = fields | board.fields
        return [each for _, each in found]

    def _in_array(self, items: list[Any]) -> list[Candidate]:
        own = _as_square(items) if len(items) > 2 else None
        if isinstance(own, Transcript) or _SCALARS.issuperset(map(type, items)):
            return [own] if own else []
        found = [each for _, each in self.among(items)]
        boards = [each for each in found if isinstance(each, Transcript)]
        if own and len(boards) < len(items) and (own.spelling or own.is_damaged or not boards):
            return [own]
        if len(items) == 2 and len(boards) == 1 and type(items[1]) is int:  # As in (rows, 2).
            boards[0].stars = boards[0].stars or items[1]
        return found if any(map(_is_puzzle, found)) else _in_objects(items) or found

    def _in_string(self, text: str) -> list[Candidate]:
        """A string is other data, unless it holds a board or stands in a list of them."""
        if len(text) < SHORTEST:
            return []
        listed = lists.listed_square(text)
        found: list[Candidate] = [listed] if listed else []
        if (
            not listed
            and self._vain_searches < _MOST_VAIN_SEARCHES
            and _MAY_HOLD_A_BOARD.search(text)
        ):
            found = self._search(text)
            self._vain_searches += 1
        if any(isinstance(each, Transcript) for each in found):
            self._vain_searches = 0
        return list(map(_as_stray, found))


def why_none(data: Any) -> NoBoard:
    """The fault of data in which no candidate was found."""
    try:
        numbered(records.read(data).labels if isinstance(data, dict) else records.labels_in(data))
    except InputError as error:
        return NoBoard(error)
    return NoBoard(InputError(f"there is no array of rows here; {OWN_LAYOUT}"))


def _is_record(data: Record) -> bool:
    """Is this a record of ours, or one that means the same by the same keys?"""
    rows: Any = data.get("regions")
    if "format" in data and as_number(data["format"]) is not None:
        return isinstance(data["format"], int) or _are_rows(rows)
    is_foreign = data.get("format") or isinstance(data.get("stars"), list)
    if is_foreign or "x" in str(data.get("size")) or not _are_rows(rows):
        return False
    found = _as_square(rows) if all(isinstance(row, str) for row in rows) else None
    return not found or _is_puzzle(found)  # Else they are the names of the regions.


def _is_puzzle(candidate: Candidate) -> bool:
    return not isinstance(candidate, NoBoard) or candidate.is_damaged


def _as_stray(candidate: Candidate) -> Candidate:
    if isinstance(candidate, InputError):
        return NoBoard(candidate)
    return replace(candidate, is_damaged=False) if isinstance(candidate, NoBoard) else candidate


def _as_listed(placed: tuple[int, Candidate]) -> tuple[int, Candidate]:
    at, each = placed
    return (at, replace(each, is_damaged=True)) if isinstance(each, NoBoard) else placed


def _is_same(one: Transcript, other: Transcript) -> bool:
    stars = {one.stars, other.stars} - {None}
    return len(stars) < 2 and numbered(one.labels).tolist() == numbered(other.labels).tolist()


def _with_answers(found: _Placed) -> _Placed:
    """Without the answers. Beside a board with regions, a square with none is a blank to fill."""
    boards = [each for _, each in found if isinstance(each, Transcript)]
    labels = {board.spelling and board.spelling.labels for board in boards}
    if len(boards) == len(found) and len(labels) == 1:  # None has a sign that the others lack.
        return found
    sizes = {len(board.labels) for board in boards if not board.is_regionless}
    kept, answers = [], []
    for place, (at, each) in enumerate(found):
        if isinstance(each, InputError) or not each.spelling:
            kept.append((at, each))
            continue
        near = found[max(place - _NEAR, 0) : place][::-1] + found[place + 1 : place + 1 + _NEAR]
        drawn = [(board, answer) for _, board in near if (answer := answer_to(board, each))]
        for board, answer in drawn:
            if isinstance(board, Transcript) and not board.solution and answer.solves(board):
                board.solution = answer.stars
                answers.append(answer)
        is_blank = len(each.spelling.labels) < SMALLEST and each.spelling.size in sizes
        if not drawn and not is_blank:
            kept.append((at, each))
    if len(answers) == len(kept) == 2 and answers[0] == answers[1] and len(found) == 3:
        one, other = (each for _, each in kept if isinstance(each, Transcript))
        if not _is_same(one, other):
            return [(kept[0][0], InputError(TWINS))]
    return kept


def _are_labels(items: Any) -> bool:
    return isinstance(items, list) and not any(isinstance(item, list | dict) for item in items)


def _are_rows(items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(r, str) or _are_labels(r) for r in items)


def _spelt(labels: list[Any]) -> list[str]:
    return ["" if label is None or label != label else str(label) for label in labels]


def _as_square(items: list[Any]) -> Transcript | NoBoard | None:
    """An array of rows, or of N² cells, as a square. None if it has another shape."""
    size = isqrt(len(items))
    if size**2 == len(items) and SMALLEST <= size <= LARGEST and _are_labels(items):
        flat = judged(in_rows(_spelt(items)))
        if flat.spelling and 1 < len(flat.spelling.labels) <= size + 1:
            return flat if isinstance(flat, Transcript) else replace(flat, is_damaged=False)
    if len(items) > 2 * LARGEST or not _are_rows(items):
        return None
    if any(len(row) > LARGEST**2 for row in items):
        return None
    rows: Rows = [cells_in(row) if isinstance(row, str) else _spelt(row) for row in items]
    if 2 * sum(abs(len(row) - len(rows)) <= 1 for row in rows) <= len(rows):
        return None
    try:
        found = judged(rows if all(len(row) == len(rows) for row in rows) else square(rows))
    except InputError as error:
        found = NoBoard(error)
    if isinstance(found, NoBoard):
        labels = {label for row in rows for label in row}
        found.is_damaged = SMALLEST <= len(labels) <= len(rows) + 2 and resemble_regions(rows)
    return found


def _in_objects(items: list[Any]) -> list[Candidate]:
    """The board whose rows or cells are objects, with the labels under one of their keys."""
    is_nested = all(isinstance(row, list) and len(row) == len(items) for row in items)
    objects = [cell for row in items for cell in row] if is_nested else items
    if len(objects) < SMALLEST or not all(isinstance(each, dict) for each in objects):
        return []
    keys = set(objects[0]).intersection(*objects)
    objects = _in_reading_order(objects, [key for key in objects[0] if key in keys])
    keys -= {key for pair in _COORDINATES for key in pair if keys.issuperset(pair)}
    squares = [_as_square([each[key] for each in objects]) for key in objects[0] if key in keys]
    boards = [each for each in squares if isinstance(each, Transcript) and not _is_striped(each)]
    if any(not _is_same(boards[0], board) for board in boards[1:]):
        doubt = f"several keys of these objects could give the regions; {OWN_LAYOUT}"
        return [NoBoard(InputError(doubt))]
    return list(boards[:1])


def _is_striped(board: Transcript) -> bool:
    """As a key makes it that numbers the rows or the columns, or is the same in all of them."""
    regions = board.labels
    return bool(
        board.is_regionless or (regions == regions[0]).all() or (regions.T[0] == regions.T).all()
    )


def _in_reading_order(objects: list[Record], keys: list[str]) -> list[Record]:
    """By their row and column; or else by the numbers in a key that tells them all apart."""
    for names in (*_COORDINATES, *([key] for key in keys)):
        if set(names) <= set(keys) and all(isinstance(objects[0][n], int | str) for n in names):
            places = [_DIGITS.findall(str([each[name] for name in names])) for each in objects]
            numbers = [tuple(map(int, place)) for place in places]
            if len(set(numbers)) == len(objects) and {len(place) for place in places} in ({1}, {2}):
                return [each for _, each in sorted(zip(numbers, objects, strict=True))]
    return objects
