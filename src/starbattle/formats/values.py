"""Finding the boards in a tree of values: in its records, arrays and strings, wherever they are."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from starbattle.errors import InputError
from starbattle.formats import lists, records
from starbattle.formats.answers import answer_to
from starbattle.formats.arrays import are_rows, as_square, in_objects, is_same, is_striped
from starbattle.formats.source import Search
from starbattle.formats.transcript import (
    OWN_LAYOUT,
    SHORTEST,
    TWO_BOARDS,
    Candidate,
    NoBoard,
    Transcript,
    as_number,
    has_regions,
    is_stray,
    own_fields,
    stars_among,
)
from starbattle.formats.twins import TWIN, check_none_is_lost, twinned
from starbattle.regions import numbered
from starbattle.support.arguments import board_size
from starbattle.vocabulary import LARGEST, SMALLEST, Record

_Placed = list[tuple[int, Candidate]]
"""Candidates, each with the number of the value that holds it."""

_NEAR = 3
"""How many candidates away from its board an answer may stand."""
_MOST_FIELDS = 1_000_000
"""Each board gets a copy of the fields round it, unless that would make more copies than this."""
_MOST_VAIN_SEARCHES = 1_000
"""After this many strings in a row with no board, strings are only checked for a plain list of
labels."""
_MAY_HOLD_A_BOARD = re.compile(
    r"(\n++.{4}.*+){3}|\[[^\[]*+\[|(\d, ?){15}|(\w)\3\d[We]|\d[xX]\d+\.|\?\w|[#&]p="
    r"|pzprv3|<Legup|(\S)\4\S{14}"
)
"""Matches several lines, nested arrays, or the start of a code, a link or a string of labels."""
_SCALARS = frozenset([int, float, bool, type(None)])


class Finder:
    """Finds the boards in parsed data.

    Other data, such as a palette, is passed over, but a damaged board is reported.
    """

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

    def among(self, values: Sequence[Any], may_be_twins: bool = False) -> _Placed:
        """Find the candidates among neighbouring values, and attach each answer to its board."""
        found = [
            (at, each)
            for at, value in enumerate(values)
            if isinstance(value, str | list | dict)
            for each in self.candidates(value)
        ]
        if len(found) < 2:
            return found
        found = _with_answers(_without_guesses(found), may_be_twins)
        holders = {at for at, each in found if isinstance(each, Transcript)}
        if 2 * len(holders) > len(values):  # A list of boards, in which each value should be one.
            return list(map(_as_listed, found))
        return [(at, each) for at, each in found if not is_stray(each)] or found

    def in_record(
        self, names: Sequence[str], values: Sequence[Any], is_row: bool = False
    ) -> tuple[_Placed, Record]:
        """Find the candidates among named values, and give them the stars that the record states.

        Also returns the remaining values, as fields. A table's row is one puzzle, so any number of
        its boards may be twins; elsewhere, more than two must also share an answer.
        """
        twins = {at for at, name in enumerate(names) if TWIN.fullmatch(name)}
        found = self.among(values, bool(twins))
        boards = [(at, each) for at, each in found if isinstance(each, Transcript)]
        if not boards:
            return found, {}
        if twins:
            check_none_is_lost(names, values, dict(boards).keys())
        if len(found) == len(boards) == len(dict(boards)) > 1:
            if all(is_same(boards[0][1], board) for _, board in boards[1:]):
                found = [max(boards, key=lambda pair: pair[1].stars is not None)]
            elif len(own := [pair for pair in boards if pair[0] not in twins]) == 1:
                (place, first), others = own[0], {at: it for at, it in boards if at in twins}
                is_shared = all(first.solution and it.solution for it in others.values())
                if is_row or is_shared or len(boards) == 2:
                    puzzle = twinned(first, [*others.values()], [names[at] for at in others])
                    found, boards = [(place, puzzle)], [*boards, (place, puzzle)]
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
            for name in list(filter(TWIN.fullmatch, record.fields)):
                if twins := [
                    it for it in self.candidates(data[name]) if isinstance(it, Transcript)
                ]:
                    del record.fields[name]
                    record = twinned(record, twins, [name])
            return [record]
        if _SCALARS.issuperset(map(type, data.values())):
            return []
        match self.candidates(data.get("record")):
            case [Transcript(is_versioned=True) as own]:  # A data set's question only restates it.
                own.fields |= own_fields(pair for pair in data.items() if pair[0] != "record")
                return [own]
        found, fields = self.in_record(list(data), list(data.values()))
        if not found and isinstance(rows := as_square(list(data.values())), Transcript):
            return [] if is_striped(rows) else [replace(rows, is_guess=True)]
        boards = [each for _, each in found if isinstance(each, Transcript)]
        if len(boards) * len(fields) > _MOST_FIELDS:
            boards[0].add_remark("the fields round these boards are too many to give to each")
            fields = {}
        for board in boards:
            board.marks = board.marks or data.get("marks")
            board.fields = fields | board.fields
        return [each for _, each in found]

    def _in_array(self, items: list[Any]) -> list[Candidate]:
        own = as_square(items) if len(items) > 2 else None
        if isinstance(own, Transcript) or _SCALARS.issuperset(map(type, items)):
            return [own] if own else []
        found = [each for _, each in self.among(items)]
        boards = [each for each in found if isinstance(each, Transcript)]
        if own and len(boards) < len(items) and (own.spelling or own.is_damaged or not boards):
            return [own]
        if len(items) == 2 and len(boards) == 1 and type(items[1]) is int:  # As in (rows, 2).
            boards[0].bare_number = items[1]
        return found if not all(map(is_stray, found)) else in_objects(items) or found

    def _in_string(self, text: str) -> list[Candidate]:
        """Find the boards in a string.

        Faults come back as strays, which are reported only if the string stands in a list of
        boards.
        """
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
    """Explain why some data, in which no candidate was found, is not a board."""
    try:
        if isinstance(data, list) and len(data) > LARGEST and are_rows(data[:1]):
            board_size(len(data))
        numbered(records.read(data).labels if isinstance(data, dict) else records.labels_in(data))
    except InputError as error:
        return NoBoard(error)
    return NoBoard(InputError(f"there is no array of rows here; {OWN_LAYOUT}"))


def _is_record(data: Record) -> bool:
    """Is this a record of ours, or one that means the same by the same keys?"""
    rows: Any = data.get("regions")
    if "format" in data and as_number(data["format"]) is not None:
        return isinstance(data["format"], int) or are_rows(rows)
    if records.states_rules(data):
        return are_rows(rows)
    is_foreign = data.get("format") or isinstance(data.get("stars"), list)
    if is_foreign or "x" in str(data.get("size")) or not are_rows(rows):
        return False
    found = as_square(rows) if all(isinstance(row, str) for row in rows) else None
    return not found or not is_stray(found)  # Otherwise the strings are the regions' names.


def _as_stray(candidate: Candidate) -> Candidate:
    if isinstance(candidate, InputError):
        return NoBoard(candidate)
    return replace(candidate, is_damaged=False) if isinstance(candidate, NoBoard) else candidate


def _as_listed(placed: tuple[int, Candidate]) -> tuple[int, Candidate]:
    at, each = placed
    return (at, replace(each, is_damaged=True)) if isinstance(each, NoBoard) else placed


def _without_guesses(found: _Placed) -> _Placed:
    """Drop the boards that were pieced together from objects, if there is a plainer board."""
    guesses = {at for at, each in found if isinstance(each, Transcript) and each.is_guess}
    others = [(at, each) for at, each in found if at not in guesses]
    return others if any(has_regions(each) for _, each in others) else found


def _with_answers(found: _Placed, may_be_twins: bool) -> _Placed:
    """Attach each answer to its board, and remove it from the candidates.

    A square with no regions that stands beside a board with regions is a blank to fill in, and is
    removed too.
    """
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
        if isinstance(each, Transcript) and each.fields:  # A record of its own.
            is_kept = not any(answer.is_complete for _, answer in drawn)
        else:
            is_blank = len(each.spelling.labels) < SMALLEST and each.spelling.size in sizes
            is_kept = not drawn and not is_blank
        if is_kept:
            kept.append((at, each))
    if len(answers) == len(kept) == 2 and answers[0] == answers[1] and len(found) == 3:
        one, other = (each for _, each in kept if isinstance(each, Transcript))
        if not (may_be_twins or is_same(one, other)):
            return [(kept[0][0], InputError(TWO_BOARDS))]
    return kept
