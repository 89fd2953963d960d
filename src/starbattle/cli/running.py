"""Answering each puzzle of the input in order, and letting no bad one stop the rest."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from starbattle.batch.mapping import mapped
from starbattle.cli.console import Status, note, say, status_of
from starbattle.cli.inputs import protect_inputs, read_inputs
from starbattle.errors import (
    InputError,
    NoSolutionError,
    NotUniqueError,
    ParseError,
    StarBattleError,
)
from starbattle.formats.reading import Entry
from starbattle.formats.stars import possible_stars
from starbattle.game import Game
from starbattle.puzzle import Puzzle
from starbattle.support.files import is_stream, whole_file
from starbattle.support.progress import is_watched, meter
from starbattle.vocabulary import Record, Verdict, counted

_as_json = json.JSONEncoder(check_circular=False).encode


@dataclass(frozen=True)
class Answer:
    """A command's answer for one puzzle. `text` is a function, so it runs only for text output."""

    record: Record
    text: Callable[[], str]
    status: Status = Status.ANSWERED
    remark: str = ""
    verdict: str = ""
    """The words of the text that judge the puzzle, if any do."""

    @property
    def is_empty(self) -> bool:
        """Whether a limit ran out before anything was found."""
        found_nothing = (
            self.record.get("verdict") == Verdict.UNKNOWN or self.record.get("count") == 0
        )
        return self.status == Status.LIMIT and found_nothing


@dataclass(frozen=True)
class _Printed:
    text: str | None
    status: Status
    remark: str
    failed: bool = False
    is_empty: bool = False


@contextmanager
def printer(output: str | None, spaced: bool) -> Iterator[Callable[[str], None]]:
    """Provide a function that prints one result.

    With `spaced`, a blank line separates results that span several lines.
    """
    started = False

    def apart(text: str) -> str:
        nonlocal started
        gap, started = started and spaced and "\n" in text, True
        return "\n" + text if gap else text

    if output is None:
        yield lambda text: say(apart(text))
        return
    with whole_file(output) as file:
        is_awaited = is_stream(output)

        def write(text: str) -> None:
            file.write(f"{apart(text)}\n".encode(errors="backslashreplace"))
            if is_awaited:
                file.flush()

        yield write


class _NothingToWriteError(Exception):
    """Raised inside `printer`, so that an existing output file is left as it was."""


def answer_each(
    answer: Callable[[Game], Answer], inputs: Sequence[str], stars: int | None, **how: Any
) -> Status:
    protect_inputs(inputs, how["output"])
    return answer_entries(answer, read_inputs(inputs, stars), **how)


def answer_entries(
    answer: Callable[[Game], Answer],
    entries: Iterator[Entry | ParseError],
    format: str,
    output: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    marks: bool = True,
    is_named: bool = True,
) -> Status:
    """Print the answers. Without `marks`, each game is blank. If an answer `is_named`, its JSON
    says which puzzle it is about."""
    # Progress starts with the first puzzle, so that it does not disturb someone who is typing.
    entries = chain(list(islice(entries, 1)), entries)
    status, is_json, answered = Status.ANSWERED, format == "json", False
    replaces = output is not None and Path(output).is_file() and Path(output).stat().st_size > 0
    results = mapped(partial(_printed, answer, is_json, marks, is_named), entries, jobs, scheduler)
    with (
        suppress(_NothingToWriteError),
        printer(output, spaced=not is_json) as show,
        meter("working", None, is_watched()) as progress,
        closing(results),
    ):
        for result in results:
            printed = (
                _failure(result, str(result), is_json)
                if isinstance(result, StarBattleError)
                else result
            )
            with progress.cleared():
                if printed.text is not None:
                    show(printed.text)
                if printed.remark:
                    note(printed.remark)
            progress.done += 1
            status = status.worse(printed.status)
            answered |= not (printed.failed or (replaces and printed.is_empty))
        if not answered:
            if replaces:
                note(f"nothing was found, so {output} is left as it was")
            raise _NothingToWriteError
    return status


def _printed(
    answer: Callable[[Game], Answer],
    is_json: bool,
    marks: bool,
    is_named: bool,
    entry: Entry | ParseError,
) -> _Printed:
    if isinstance(entry, ParseError):
        return _failure(entry, str(entry), is_json)
    name = _name(entry.game.puzzle) if is_json and is_named else {}
    try:
        if marks and entry.marks_fault:
            raise InputError(entry.marks_fault)
        given = answer(entry.game if marks else Game(entry.game.puzzle))
    except StarBattleError as error:
        message = f"{error}{_assumed_stars_note(entry, isinstance(error, NoSolutionError))}"
        if entry.is_picture and isinstance(error, NotUniqueError):
            message += f" (assuming {_assumed_rules(entry)})"
        return _failure(error, entry.about(message), is_json, name)
    record = given.record
    unsolvable = (
        Verdict.UNSOLVABLE in (record.get("verdict"), record.get("technique"))
        or record.get("count") == 0
    )
    caveat = _assumed_stars_note(entry, unsolvable)
    remark = "there is no solution" + caveat if caveat else given.remark
    if entry.is_picture and given.verdict:
        record = record | {"assumed": _assumed_rules(entry)}
    text = _as_json(name | record) if is_json else given.text()
    if "assumed" in record and given.verdict and not is_json:
        before, _, after = text.rpartition(given.verdict)
        rest, end, after = after.partition("\n")
        text = f"{before}{given.verdict}{rest} (assuming {record['assumed']}){end}{after}"
    return _Printed(
        text,
        given.status,
        remark and entry.about(remark),
        is_empty=given.is_empty,
    )


def _name(puzzle: Puzzle) -> Record:
    """The record's own id, by which answers can be joined to it; or else its fingerprint."""
    for key, value in puzzle.fields.items():
        if key.lower() == "id" and isinstance(value, str | int) and value != "":
            return {"id": value}
    return {"fingerprint": puzzle.fingerprint}


def _assumed_rules(entry: Entry) -> str:
    """What a verdict on a picture rests on, since the picture's words are not read."""
    return f"the classic rules with {counted(entry.game.puzzle.stars, 'star')}"


def _assumed_stars_note(entry: Entry, unsolvable: bool) -> str:
    """The words to add when a puzzle has no solution, and its number of stars was only assumed."""
    if not (unsolvable and entry.stars_assumed):
        return ""
    puzzle = entry.game.puzzle
    assumed = f" with the assumed {counted(puzzle.stars, 'star')}"
    others = [stars for stars in possible_stars(len(puzzle.regions)) if stars != puzzle.stars]
    return f"{assumed}; try another number, as in --stars {others[0]}" if others else assumed


def _failure(
    error: StarBattleError, message: str, is_json: bool, name: Record | None = None
) -> _Printed:
    return _Printed(
        _as_json({**(name or {}), "error": message}) if is_json else None,
        status_of(error),
        f"error: {message}",
        True,
    )
