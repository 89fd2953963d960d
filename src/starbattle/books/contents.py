"""What a book holds: each puzzle with its level, and the answers at the back."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reportlab.pdfgen.canvas import Canvas

from starbattle.books.pages import PAPERS, Board, Pages
from starbattle.errors import InputError, TimeLimitError
from starbattle.logic.rating import Rating, rate
from starbattle.puzzle import Puzzle, a_puzzle, is_classic
from starbattle.render import glyphs
from starbattle.render.board import Style, board_scene
from starbattle.render.lettering import printable
from starbattle.render.scene import INK, Scene
from starbattle.solvers.oracle import Oracle
from starbattle.statement import classic_rules, rules_in_a_line, rules_in_full
from starbattle.support.arguments import one_of, stops_at
from starbattle.support.files import whole_file
from starbattle.support.limits import Deadline
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import WORD, Solution, Verdict, counted, listed

_log = logging.getLogger("starbattle")
_NAMED = 5
_PER_PAGE = [1, 2, 4, 6]
_CELL_TO_WRITE_IN, _CELL_TO_READ = 7.5, 3.5
"""The smallest cells for puzzles and for answers, in millimetres."""
_FLAWS = {
    Verdict.MULTIPLE: "several solutions",
    Verdict.UNSOLVABLE: "no solution",
    Verdict.UNKNOWN: "no rating in time",
}


@dataclass(frozen=True)
class _Entry:
    puzzle: Puzzle
    rating: Rating
    answer: Solution


@shows_progress("rating")
def book(
    puzzles: Iterable[Puzzle],
    path: str | os.PathLike[str],
    *,
    title: str = "Star Battle",
    paper: str = "a4",
    per_page: int | None = None,
    by_level: bool = False,
    time_limit: float | None = None,
) -> None:
    """Write puzzles to a black-and-white PDF book, with the answers at the back.

    Levels and answers are worked out afresh.

    Args:
        puzzles: The puzzles, in the order in which they are printed.
        path: The PDF file.
        title: Printed on the front, and above each page.
        paper: `a4` or `letter`.
        per_page: 1, 2, 4 or 6 puzzles. By default, as many as leave room to write in the cells.
        by_level: Put the easiest first.
        time_limit: Seconds for each puzzle. By default, a puzzle that takes over 20 seconds is
            printed unrated.

    >>> import starbattle as sb
    >>> sb.book(sb.generate_many("easy", seed=1, count=6), "book.pdf", title="Six for Sunday")
    """
    size = PAPERS[one_of("paper", str(paper).lower(), PAPERS)]
    choices = _PER_PAGE
    if per_page is not None:
        choices = [int(one_of("per_page", str(per_page), list(map(str, _PER_PAGE))))]
    title = printable(str(title))
    puzzles = puzzles if isinstance(puzzles, Iterable) else [puzzles]
    entries = [_entry(a_puzzle(puzzle), time_limit) for puzzle in puzzles]
    if not entries:
        raise InputError("a book needs at least one puzzle")
    if by_level:
        entries.sort(
            key=lambda entry: (
                entry.rating.level or 6,
                entry.puzzle.regions.size,
                entry.rating.score or 0,
            )
        )
    _warn_of_repeats(entries)
    with whole_file(path) as file:
        pages = Pages(Canvas(file, size, invariant=True), size, title)
        pages.front(len(entries), _rules([entry.puzzle for entry in entries]))
        pages.boards(
            [
                Board(_caption(number, entry), _scene(entry.puzzle, ()), _own_rules(entry.puzzle))
                for number, entry in enumerate(entries, 1)
            ],
            choices,
            _CELL_TO_WRITE_IN,
        )
        answers = [
            Board(f"Answer {number}{_flaw(entry)}", _scene(entry.puzzle, entry.answer))
            for number, entry in enumerate(entries, 1)
        ]
        pages.boards(answers, [*_PER_PAGE, 12], _CELL_TO_READ)
        pages.canvas.save()


def _entry(puzzle: Puzzle, time_limit: float | None) -> _Entry:
    stops_at(WORD, "a book, unlike a poster,", puzzle.size)
    rating, answer = Rating(Verdict.UNKNOWN), None
    try:
        with Deadline.budgeted(time_limit).imposed():
            answer = Oracle(puzzle, Deadline()).find({})
            rating = rate(puzzle)
    except TimeLimitError:
        if time_limit is not None:
            raise
    return _Entry(puzzle, rating, answer or ())


def _warn_of_repeats(entries: Sequence[_Entry]) -> None:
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


def _flaw(entry: _Entry) -> str:
    return "" if entry.rating.level else f": {_FLAWS[entry.rating.verdict]}"


def _caption(number: int, entry: _Entry) -> str:
    if not entry.rating.level:
        _log.warning("Puzzle %d has %s.", number, _FLAWS[entry.rating.verdict])
    rating = entry.rating
    level = _FLAWS.get(rating.verdict) or f"level {rating.level}  ·  effort {rating.effort:.1f}"
    stars = [counted(entry.puzzle.stars, "star")] if is_classic(entry.puzzle) else []
    return "  ·  ".join([f"Puzzle {number}", *stars, level])


def _own_rules(puzzle: Puzzle) -> str:
    return "" if is_classic(puzzle) else rules_in_a_line(puzzle)


def _scene(puzzle: Puzzle, stars: Solution) -> Scene:
    return board_scene(puzzle, Style(quota=False), over=[glyphs.stars(stars, INK)])


def _rules(puzzles: Sequence[Puzzle]) -> str:
    if len(statements := set(map(rules_in_full, puzzles))) == 1:
        return statements.pop()
    quotas, are_classic = {puzzle.stars for puzzle in puzzles}, all(map(is_classic, puzzles))
    quota = quotas.pop() if len(quotas) == 1 and are_classic else None
    rules = classic_rules(quota, all(puzzle.regionless for puzzle in puzzles))
    return (
        rules if are_classic else f"{rules} A puzzle with other rules states them below its board."
    )
