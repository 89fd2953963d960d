"""What a book knows of each puzzle: its number, its rating and its answer."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from starbattle.errors import InputError, TimeLimitError
from starbattle.explaining.rating import Rating, rate
from starbattle.puzzle import Puzzle, a_puzzle, given_labels
from starbattle.render.lettering import can_print, printable
from starbattle.solvers.oracle import Oracle
from starbattle.support.arguments import brief, stops_at
from starbattle.support.limits import Deadline
from starbattle.vocabulary import WORD, Solution, Verdict, listed

_log = logging.getLogger("starbattle")
_NAMED = 5
_FLAWS = {
    Verdict.MULTIPLE: "several solutions",
    Verdict.UNSOLVABLE: "no solution",
    Verdict.UNKNOWN: "no rating in time",
}


@dataclass(frozen=True)
class Entry:
    puzzle: Puzzle
    rating: Rating
    answer: Solution
    number: int = 0

    @property
    def flaw(self) -> str:
        """Why the puzzle has no rating; empty if it has one."""
        return _FLAWS.get(self.rating.verdict, "")


Chapters = list[tuple[str, list[Entry]]]


def chapters_of(
    puzzles: Mapping[str, Iterable[Puzzle]], by_level: bool, time_limit: float | None
) -> Chapters:
    """Rate and number the puzzles of each chapter, and warn of any that a reader would not want."""
    titles, numbers, chapters = [printable(str(title)) for title in puzzles], count(1), []
    if not all(titles):
        raise InputError("each chapter needs a title")
    for title, some in zip(titles, puzzles.values(), strict=True):
        some = some if isinstance(some, Iterable) and not isinstance(some, str) else [some]
        entries = [_entry(legible(a_puzzle(puzzle)), time_limit) for puzzle in some]
        if not entries:
            whole = f"the chapter {brief(title)}" if len(titles) > 1 else "a book"
            raise InputError(f"{whole} needs at least one puzzle")
        if by_level:
            entries.sort(key=lambda entry: (entry.rating.level or 6, entry.rating.effort or 0))
        chapters.append((title, [replace(entry, number=next(numbers)) for entry in entries]))
    entries = [entry for _, some in chapters for entry in some]
    for entry in entries:
        if entry.flaw:
            _log.warning("Puzzle %d has %s.", entry.number, entry.flaw)
    _warn_of_repeats(entries)
    return chapters


def legible(puzzle: Puzzle) -> Puzzle:
    """Give a puzzle the default letters if no font has its own labels, as with most emoji."""
    if all(can_print(label) for labels in given_labels(puzzle) for label in labels):
        return puzzle
    twins = [np.array(twin) for twin in puzzle.rules.twins]  # An array has no labels.
    return Puzzle(puzzle.regions, puzzle.stars, rules=puzzle.rules.replace(twins=twins))


@contextmanager
def in_time(time_limit: float | None) -> Iterator[None]:
    """Limit the work on one puzzle. If the usual limit runs out, the book goes on without it."""
    try:
        with Deadline.budgeted(time_limit).imposed():
            yield
    except TimeLimitError:
        if time_limit is not None:
            raise


def _entry(puzzle: Puzzle, time_limit: float | None) -> Entry:
    stops_at(WORD, "a book", puzzle.size, "its cells would be under 3 mm wide, so print a poster")
    rating, answer = Rating(Verdict.UNKNOWN), None
    with in_time(time_limit):
        answer = Oracle(puzzle, Deadline()).find({})
        rating = rate(puzzle)
    return Entry(puzzle, rating, answer or ())


def _warn_of_repeats(entries: Sequence[Entry]) -> None:
    """Warn of puzzles that share an answer: a reader who has solved one would know the other."""
    firsts: dict[Solution, int] = {}
    repeats = [
        f"{number} is as {first}"
        for number, entry in enumerate(entries, 1)
        if entry.answer and (first := firsts.setdefault(entry.answer, number)) != number
    ]
    if repeats:
        named = repeats[:_NAMED]
        if len(repeats) > _NAMED:
            named.append(f"{len(repeats) - _NAMED} more")
        _log.warning("The same answer is repeated: %s.", listed(named))
