"""Reading puzzles from text, pictures, files and streams."""

import io
import json
import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from starbattle.errors import InputError, ParseError
from starbattle.formats.records import rules_in
from starbattle.formats.replies.below import marks_below
from starbattle.formats.source import UnreadableError, decoded, media_type, peekable
from starbattle.formats.splitting import found_in
from starbattle.formats.stars import (
    OUTCOMES,
    assumed_stars,
    possible_stars,
    solutions,
    stars_of_solution,
)
from starbattle.formats.stated_rules import check_fields
from starbattle.formats.transcript import Found, NoBoard, Setting, Transcript, attempt
from starbattle.game import Game
from starbattle.puzzle import Puzzle
from starbattle.support.arguments import brief, check_path, whole
from starbattle.support.limits import clock
from starbattle.vocabulary import LARGEST, counted

if TYPE_CHECKING:
    from PIL.Image import Image

    Readable = str | bytes | Mapping[str, Any] | Image

FilePath = str | os.PathLike[str]


@dataclass(frozen=True)
class Entry:
    """A puzzle that was read, with the place where it was found."""

    game: Game
    source: str | None
    line: int | None
    stars_assumed: bool
    is_picture: bool
    marks_fault: str = ""
    """Why the marks that came with the puzzle cannot be read, if they cannot."""

    @property
    def marked(self) -> Game:
        """The game, for a caller that needs its marks."""
        if self.marks_fault:
            raise ParseError(self.marks_fault, self.source, self.line)
        return self.game

    def about(self, remark: str) -> str:
        return str(ParseError(remark, self.source, self.line))


def entries(stream: BinaryIO, name: str | None, stars: int | None) -> Iterator[Entry | ParseError]:
    """Each puzzle of a stream in turn, with an error in the place of each bad one."""
    return _entries(_found_in_bytes(stream), name, stars)


def _found_in_bytes(stream: BinaryIO) -> Iterator[Found]:
    buffered = peekable(stream)
    if media_type(buffered).startswith(("image/", "application/pdf")):
        yield from _found_in_picture(buffered)
    else:
        yield from found_in(decoded(buffered))


def _found_in_picture(picture: "io.BufferedReader | Image") -> Iterator[Found]:
    with clock.loading():
        from starbattle.formats.screenshot import board_in

    return attempt(0, board_in, picture)


def _entries(
    candidates: Iterator[Found], name: str | None, stars: int | None
) -> Iterator[Entry | ParseError]:
    if stars is not None:
        whole("stars", stars, 1, LARGEST)
    said: set[str] = set()
    line, setting, is_empty, answer_lines = None, None, True, range(0)
    try:
        for start, found in candidates:
            if isinstance(found, Setting):
                setting = found.stars
                continue
            if start in answer_lines and not isinstance(found, Transcript):
                continue
            line, is_empty = start or None, False
            try:
                if not isinstance(found, Transcript):
                    raise found.fault if isinstance(found, NoBoard) else found
                found.stars = setting if found.stars is None else found.stars
                game, remarks, assumption = _game(found, stars)
            except InputError as error:
                yield _placed(error, name, line)
                continue
            below = marks_below(found, game)
            entry = Entry(below.game, name, line, bool(assumption), found.is_picture, below.fault)
            answer_lines = found.below_lines if below.game is not game else range(0)
            remarks.append(below.remark)
            for at in found.passed_lines:
                if at not in answer_lines:
                    remarks.append(f"line {at} starts no board, and is passed over")
            if assumption not in said:
                remarks.append(assumption)
            for remark in filter(None, remarks):
                logging.getLogger("starbattle").warning("%s", entry.about(remark))
            said.add(assumption)
            yield entry
    except UnreadableError as error:
        yield _placed(error, name, line)
    else:
        if is_empty:
            yield ParseError("the input is empty, or holds no puzzle", name, 1)


def _placed(error: InputError, name: str | None, line: int | None) -> ParseError:
    if isinstance(error, ParseError):
        return ParseError(error.cause, name, error.line or line)
    return ParseError(str(error), name, line)


def _game(board: Transcript, stars: int | None) -> tuple[Game, list[str], str]:
    """Build the game.

    Also returns remarks on how it was read, and any assumption about its stars.
    """
    if None not in (stars, board.stars) and stars != board.stars:
        raise InputError(
            f"the puzzle has {counted(board.stars or 0, 'star')}, but --stars says {stars}"
        )
    if board.fields and not board.is_versioned:
        board.doubt = check_fields(board.fields, board.stars) or board.doubt
    stars, assumption = board.stars if stars is None else stars, ""
    if stars is None:
        stars = stars_of_solution(board)
    if stars is None:
        try:
            stars, reason = assumed_stars(board)
        except InputError as error:
            raise InputError(f"{board.doubt}; {error}") if board.doubt else error from None
        assumption = f"assuming {counted(stars, 'star')}, {reason}; --stars sets another number"
    elif board.spelling and board.stars and stars not in possible_stars(board.spelling.size):
        board.add_remark(f"{stars} is read as the number of stars, but so many cannot fit")
    _weigh_rules(board, stars)
    recipe, remarks = board.recipe if isinstance(board.recipe, dict) else None, [board.remark]
    made = partial(
        Puzzle, board.named_rows, stars, rules=board.rules, recipe=recipe, fields=board.fields
    )
    try:
        puzzle = made(solution=board.solution)
    except InputError:
        puzzle = made()
        remarks.append("the stored solution breaks the rules, and is left out")
    return Game(puzzle, board.marks), remarks, assumption


def _weigh_rules(board: Transcript, stars: int) -> None:
    """Let a reading that is in doubt stand only if it leaves the board with one solution.

    In a record of format 1 or 2, `rules` is a field, unless the puzzle plainly needs them.
    """
    if board.doubt:
        if (found := solutions(board, board.rules, stars)) in (0, 2):
            raise InputError(
                f"{board.doubt}. As it is read, the board has {OUTCOMES[found]}: "
                "if that is right, give it as a plain grid or a record"
            )
        if not board.is_picture:
            board.add_remark(f"{board.doubt}; the board makes sense as it is read")
    if board.is_versioned and isinstance(board.fields.get("rules"), dict):
        with suppress(InputError):
            rules = rules_in(board.fields["rules"])
            if solutions(board, rules, stars) == 1 != solutions(board, board.rules, stars):
                board.rules = rules
                board.add_remark('it is unique only under its "rules", so they are applied')


def entries_in_text(
    text: "Readable", name: str | None, stars: int | None
) -> Iterator[Entry | ParseError]:
    if isinstance(text, Mapping):
        text = _as_json(text)
    if isinstance(text, str):
        return _entries(found_in(io.StringIO(text, None)), name, stars)
    if isinstance(text, bytes):
        return entries(io.BytesIO(text), name, stars)
    with clock.loading():
        from PIL.Image import Image

    if not isinstance(text, Image):
        raise InputError(f"expected text, bytes, a dict or a Pillow image, not {brief(text)}")
    return _entries(_found_in_picture(text), name, stars)


def _as_json(record: Mapping[str, Any]) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return dict(value)
        return value.tolist() if hasattr(value, "tolist") else str(value)

    try:
        return json.dumps(record, default=plain)
    except (TypeError, ValueError, RecursionError) as error:
        raise ParseError(f"this dict is no record: {error}") from None


def entries_in_file(path: FilePath, stars: int | None) -> Iterator[Entry | ParseError]:
    check_path(path)
    try:
        with Path(path).open("rb") as file:
            yield from entries(file, os.fspath(path), stars)
    except OSError as error:
        yield ParseError(f"cannot be read: {error.strerror}", os.fspath(path))


def _only(found: Iterator[Entry | ParseError]) -> Entry:
    entries: list[Entry] = []
    for entry in islice(found, 2):
        if isinstance(entry, ParseError):
            raise entry
        if entries:
            cause = "a second puzzle starts here; load_all reads many"
            raise ParseError(cause, entry.source, entry.line)
        entries.append(entry)
    return entries[0]


def parse(text: "Readable", stars: int | None = None) -> Puzzle:
    """Read one puzzle from text or from a screenshot.

    Raises `ParseError` unless the text holds exactly one valid puzzle.

    Args:
        text: In any known format: a record, a grid, a puzz.link or Penpa+ link, and others.
            A record may be a dict. A screenshot may be a Pillow image, or the bytes of its file.
        stars: The number of stars, for formats that do not state it.

    >>> import starbattle as sb
    >>> sb.parse("https://puzz.link/p?starbattle/6/6/1/h4j484f7kng8").size
    6
    """
    return _only(entries_in_text(text, None, stars)).game.puzzle


def parse_game(text: "Readable", stars: int | None = None) -> Game:
    """Read one puzzle from text or from a screenshot, with the player's marks, as a `Game`.

    Raises `ParseError` as `parse` does, and also if there are marks that cannot be read.

    Args:
        text: In any known format. Of those, json, pzprv3 and sbn hold marks, and so do a
            screenshot and a board with an answer under it, in any form that `grade` reads.
        stars: The number of stars, for formats that do not state it.

    >>> import starbattle as sb
    >>> puzzle = sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"])
    >>> sb.parse_game(sb.Game(puzzle).cycle(0, 1).to("pzprv3")).stars
    ((0, 1),)
    """
    return _only(entries_in_text(text, None, stars)).marked


def load(path: FilePath, stars: int | None = None) -> Puzzle:
    """Read one puzzle from a file.

    Raises `ParseError` unless the file holds exactly one valid puzzle.

    Args:
        path: A file in any known format, or a screenshot as PNG, JPEG or WebP.
        stars: The number of stars, for formats that do not state it.

    >>> import starbattle as sb
    >>> from pathlib import Path
    >>> _ = Path("one.txt").write_text("4x1.AAABACBBCCDDCCDD")
    >>> sb.load("one.txt").size
    4
    """
    return _only(entries_in_file(path, stars)).game.puzzle


def load_game(path: FilePath, stars: int | None = None) -> Game:
    """Read one puzzle from a file, with the player's marks, as a `Game`.

    Args:
        path: A file in any known format, or a screenshot as PNG, JPEG or WebP.
        stars: The number of stars, for formats that do not state it.

    >>> import starbattle as sb
    >>> puzzle = sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"])
    >>> from pathlib import Path
    >>> _ = Path("game.json").write_text(sb.Game(puzzle).cycle(0, 1).to("json"))
    >>> sb.load_game("game.json").stars
    ((0, 1),)
    """
    return _only(entries_in_file(path, stars)).marked


def load_all(
    path: FilePath,
    stars: int | None = None,
    *,
    on_error: Callable[[ParseError], object] | None = None,
) -> list[Puzzle]:
    r"""Read all the puzzles in a file into a list.

    Args:
        path: A file in any known format.
        stars: The number of stars, for formats that do not state it.
        on_error: A function to call with each bad puzzle's `ParseError`, instead of raising it.

    >>> import starbattle as sb
    >>> from pathlib import Path
    >>> _ = Path("two.txt").write_text("4x1.AAABACBBCCDDCCDD\n4x1.AAAB")
    >>> len(sb.load_all("two.txt", on_error=print))
    two.txt, line 2: the code is cut off: size 4 needs 16 cells, not 4
    1
    """
    return list(load_each(path, stars, on_error=on_error))


def load_each(
    path: FilePath,
    stars: int | None = None,
    *,
    on_error: Callable[[ParseError], object] | None = None,
) -> Iterator[Puzzle]:
    """Read the puzzles in a file one at a time, for files too large for `load_all`.

    Args:
        path: A file in any known format.
        stars: The number of stars, for formats that do not state it.
        on_error: A function to call with each bad puzzle's `ParseError`, instead of raising it.

    >>> import starbattle as sb
    >>> from pathlib import Path
    >>> _ = Path("all.txt").write_text("4x1.AAABACBBCCDDCCDD")
    >>> [sb.solve(puzzle).verdict for puzzle in sb.load_each("all.txt")]
    ['unique']
    """
    for entry in entries_in_file(path, stars):
        if isinstance(entry, Entry):
            yield entry.game.puzzle
        elif on_error:
            on_error(entry)
        else:
            raise entry
