"""Reading puzzles from text, files and streams."""

import io
import logging
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

from starbattle.arguments import brief, whole
from starbattle.errors import InputError, ParseError
from starbattle.formats.board import Board
from starbattle.formats.source import Source, UnreadableError, decoded
from starbattle.formats.splitting import Splitter
from starbattle.game import Game
from starbattle.puzzle import Puzzle
from starbattle.vocabulary import LARGEST, counted

FilePath = str | os.PathLike[str]

_log = logging.getLogger("starbattle")


@dataclass(frozen=True)
class Entry:
    """A puzzle that was read, and where."""

    game: Game
    source: str | None
    line: int
    stars_assumed: bool

    def about(self, remark: str) -> str:
        return str(ParseError(remark, self.source, self.line))


def entries(stream: TextIO, name: str | None, stars: int | None) -> Iterator[Entry | ParseError]:
    """Each puzzle of a stream in turn, with an error in the place of each bad one."""
    if stars is not None:
        whole("stars", stars, 1, LARGEST)
    sizes_assumed, line = set(), 0
    try:
        for line, read in Splitter(Source(stream)):
            try:
                board = read()
                game = _game(board, stars, ParseError("", name, line))
            except InputError as error:
                yield _placed(error, name, line)
                continue
            assumed, puzzle = stars is None and board.stars is None, game.puzzle
            entry = Entry(game, name, line, assumed)
            if assumed and puzzle.size not in sizes_assumed:
                sizes_assumed.add(puzzle.size)
                usual = (
                    f"assuming {counted(puzzle.stars, 'star')}, as is usual for size {puzzle.size}"
                )
                _log.warning("%s", entry.about(f"{usual}; --stars sets another number"))
            yield entry
    except UnreadableError as error:
        yield _placed(error, name, line)
    else:
        if not line:
            yield ParseError("the input is empty: it holds no puzzle", name, 1)


def _placed(error: InputError, name: str | None, line: int) -> ParseError:
    if isinstance(error, ParseError):
        return ParseError(error.cause, name, error.line or line)
    return ParseError(str(error), name, line)


def _game(board: Board, stars: int | None, place: ParseError) -> Game:
    if None not in (stars, board.stars) and stars != board.stars:
        raise InputError(
            f"the puzzle has {counted(board.stars or 0, 'star')}, but --stars says {stars}"
        )
    stars = board.stars if stars is None else stars
    recipe = board.recipe if isinstance(board.recipe, dict) else None
    puzzle = None
    with suppress(InputError):
        puzzle = Puzzle(board.labels, stars, solution=board.solution, recipe=recipe)
    if puzzle is None:
        puzzle = Puzzle(board.labels, stars, recipe=recipe)
        _log.warning("%sthe stored solution breaks the rules, and is left out", place)
    if stars is None and board.titled_stars not in (None, puzzle.stars):
        raise InputError(
            f"the title suggests {counted(board.titled_stars or 0, 'star')}, where {puzzle.stars} "
            "is usual: say which with --stars"
        )
    return Game(puzzle, board.marks)


def entries_in_text(
    text: str | bytes, name: str | None, stars: int | None
) -> Iterator[Entry | ParseError]:
    if not isinstance(text, str | bytes):
        raise InputError(f"expected text, not {brief(text)}")
    stream = io.StringIO(text, None) if isinstance(text, str) else decoded(io.BytesIO(text))
    return entries(stream, name, stars)


def entries_in_file(path: FilePath, stars: int | None) -> Iterator[Entry | ParseError]:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the path of a file, not {brief(path)}")
    try:
        with Path(path).open("rb") as file, decoded(file) as stream:
            yield from entries(stream, os.fspath(path), stars)
    except OSError as error:
        yield ParseError(f"cannot be read: {error.strerror}", os.fspath(path))


def _only(found: Iterator[Entry | ParseError]) -> Game:
    games: list[Game] = []
    for entry in islice(found, 2):
        if isinstance(entry, ParseError):
            raise entry
        if games:
            cause = "a second puzzle starts here; load_all reads many"
            raise ParseError(cause, entry.source, entry.line)
        games.append(entry.game)
    return games[0]


def parse(text: str | bytes, stars: int | None = None) -> Puzzle:
    """The one puzzle in some text of any known format. `stars` is for formats that do not say."""
    return parse_game(text, stars).puzzle


def parse_game(text: str | bytes, stars: int | None = None) -> Game:
    """Like `parse`, and with the player's marks."""
    return _only(entries_in_text(text, None, stars))


def load(path: FilePath, stars: int | None = None) -> Puzzle:
    """The one puzzle in a file of any known format."""
    return load_game(path, stars).puzzle


def load_game(path: FilePath, stars: int | None = None) -> Game:
    """Like `load`, and with the player's marks."""
    return _only(entries_in_file(path, stars))


def load_all(
    path: FilePath,
    stars: int | None = None,
    *,
    on_error: Callable[[ParseError], object] | None = None,
) -> list[Puzzle]:
    """All the puzzles in a file. A bad one is raised, or else passed to `on_error` and skipped."""
    return list(load_each(path, stars, on_error=on_error))


def load_each(
    path: FilePath,
    stars: int | None = None,
    *,
    on_error: Callable[[ParseError], object] | None = None,
) -> Iterator[Puzzle]:
    """Like `load_all`, one puzzle at a time, for files too large to hold."""
    for entry in entries_in_file(path, stars):
        if isinstance(entry, Entry):
            yield entry.game.puzzle
        elif on_error:
            on_error(entry)
        else:
            raise entry
