"""What a book holds: its title, an example, the puzzles, their hints and their answers."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from starbattle.books import teaching
from starbattle.books.boards import PER_PAGE, Board, Room, answer_pages, puzzle_pages
from starbattle.books.entries import Chapters, Entry, chapters_of, legible
from starbattle.books.pages import Frame, Section, bind, room_on
from starbattle.books.papers import BOOK_PAPERS
from starbattle.books.passages import passage_pages
from starbattle.errors import InputError
from starbattle.puzzle import Puzzle, a_puzzle, is_classic
from starbattle.render import glyphs
from starbattle.render.board import Style, board_scene
from starbattle.render.lettering import SERIF, printable, wrapped
from starbattle.render.scene import INK, Scene
from starbattle.statement import classic_rules, rules_in_a_line, rules_in_full
from starbattle.support.arguments import one_of, whole
from starbattle.support.files import whole_file
from starbattle.support.progress import shows_progress
from starbattle.vocabulary import Solution, counted, listed

_DOT = "  ·  "
_LEVELS = (
    "Levels run from 1, where it is enough to look at one row, column or region at a time, to 5, "
    "which takes long trial and error. Effort measures how much reasoning a puzzle takes: "
    "one more point means twice as much."
)


@shows_progress("rating")
def book(
    puzzles: Iterable[Puzzle] | Mapping[str, Iterable[Puzzle]],
    path: str | os.PathLike[str],
    *,
    title: str = "Star Battle",
    author: str | None = None,
    paper: str = "a4",
    per_page: int | None = None,
    by_level: bool = False,
    hints: bool = False,
    example: Puzzle | bool | None = None,
    time_limit: float | None = None,
) -> None:
    """Write puzzles to a black-and-white PDF book, with the answers at the back.

    Levels and answers are worked out afresh, and the fonts are embedded.

    Args:
        puzzles: The puzzles, in the order in which they are printed; or a mapping from the titles
            of chapters to their puzzles.
        path: The PDF file.
        title: Printed on the front, and above the pages.
        author: Printed on the front.
        paper: `a4` or `letter`; or `6x9`, `8.5x11` or `a5`, which are for a print shop to bind.
        per_page: 1, 2, 4 or 6 puzzles. By default, as many as leave room to write in the cells.
        by_level: Order each chapter by level, and then by effort.
        hints: Print a hint for each puzzle, before the answers.
        example: Whether to print a worked example; or the puzzle for it. By default, a book has
            one if it has contents, which it does with chapters, hints or a gutter.
        time_limit: Seconds for each puzzle. By default, a puzzle that takes over 20 seconds is
            printed unrated.

    >>> import starbattle as sb
    >>> sb.book(sb.generate_many("easy", seed=1, count=6), "book.pdf", title="Six for Sunday")
    """
    sheet = BOOK_PAPERS[one_of("paper", str(paper).lower(), BOOK_PAPERS)]
    if per_page is not None and (per_page := whole("per_page", per_page)) not in PER_PAGE:
        raise InputError(f"per_page must be {listed(map(str, PER_PAGE), 'or')}, not {per_page}")
    title, author = printable(str(title)), printable(str(author or ""))
    has_chapters, room = isinstance(puzzles, Mapping), room_on(sheet)
    has_contents = bool(has_chapters or hints or sheet.is_bound)
    example = has_contents if example is None else example
    example = example if isinstance(example, bool) else legible(a_puzzle(example))
    given = puzzles if isinstance(puzzles, Mapping) else {"Puzzles": puzzles}
    chapters = chapters_of(given or {"Puzzles": []}, by_level, time_limit)
    entries = [entry for _, some in chapters for entry in some]

    sections = []
    if shown := teaching.own_example(entries) if example is True else example:
        passages = teaching.worked_example(shown, time_limit)
        sections.append(
            Section("Worked example", passage_pages("A worked example", passages, room))
        )
    sections += _puzzles(chapters, has_chapters, room, per_page)
    if hints:
        pages = passage_pages("Hints", teaching.hints(entries, time_limit), room)
        sections.append(Section("Hints", pages))
    answers = [
        Board(f"Answer {it.number}{it.flaw and ': '}{it.flaw}", _scene(it.puzzle, it.answer))
        for it in entries
    ]
    sections.append(Section("Answers", answer_pages(answers, room), has_heading=False))
    front = Section(title, [partial(_front, title, author, entries, hints)], is_listed=False)
    with whole_file(path) as file:
        bind(file, sheet, front, sections, author, has_contents)


def _front(title: str, author: str, entries: Sequence[Entry], hints: bool, frame: Frame) -> None:
    top = 0.25 * frame.height
    frame.title(title, top, 34)
    frame.centred(counted(len(entries), "puzzle"), top + 32, 15)
    frame.centred(author, top + 80, 18)
    back = f"The {'hints and the ' if hints else ''}answers are at the back."
    paragraphs = _rules([entry.puzzle for entry in entries]), f"{_LEVELS} {back}"
    width = min(frame.width - 20, 360)
    lines = [line for text in paragraphs for line in (*wrapped(text, 12, width, SERIF), "")]
    spacing = min(17, 0.45 * frame.height / len(lines))
    for number, line in enumerate(lines):
        frame.centred(line, 0.55 * frame.height + spacing * number, min(12, spacing))


def _puzzles(
    chapters: Chapters, are_titled: bool, room: Room, per_page: int | None
) -> Iterator[Section]:
    for title, entries in chapters:
        boards = [
            Board(_caption(it), _scene(it.puzzle, ()), _own_rules(it.puzzle)) for it in entries
        ]
        opening = [partial(_chapter_title, title, entries)] if are_titled else []
        yield Section(
            title, [*opening, *puzzle_pages(boards, room, per_page)], has_heading=are_titled
        )


def _chapter_title(title: str, entries: Sequence[Entry], frame: Frame) -> None:
    levels = [entry.rating.level for entry in entries if entry.rating.level]
    spans = [
        f"{name} {min(it)}" if min(it) == max(it) else f"{name}s {min(it)} to {max(it)}"
        for name, it in (("puzzle", [entry.number for entry in entries]), ("level", levels))
        if it
    ]
    frame.title(title, 0.35 * frame.height, 28)
    frame.centred(_DOT.join(spans), 0.35 * frame.height + 30, 13)


def _caption(entry: Entry) -> str:
    rating = entry.rating
    level = entry.flaw or f"level {rating.level}{_DOT}effort {rating.effort:.1f}"
    stars = [counted(entry.puzzle.stars, "star")] if is_classic(entry.puzzle) else []
    return _DOT.join([f"Puzzle {entry.number}", *stars, level])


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
