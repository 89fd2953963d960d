"""The runs of a sweep, and the names of their columns."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from starbattle.errors import InputError
from starbattle.game import Game, a_game
from starbattle.puzzle import Puzzle, is_classic
from starbattle.support.arguments import brief
from starbattle.support.names import renamed
from starbattle.vocabulary import Record

LIBRARIES = "ortools", "numpy", "numba"
LAST_COLUMNS = "status", "error", "seconds", "function", "python", "starbattle", *LIBRARIES
_BOARD_COLUMNS = "size", "stars", "puzzle", "digest"

Columns = dict[Any, Any]
"""A part of a row, by column name. The names that a function returns need not be strings."""


class Run(NamedTuple):
    options: Record
    """The keyword arguments of the call."""
    board: Puzzle | Game | None
    about: Record
    """The columns that identify the board."""

    @property
    def fields(self) -> Record:
        return a_game(self.board).puzzle.fields if self.board else {}

    @property
    def label(self) -> Columns:
        """The first columns of the run's row, which say what was run."""
        return self.about | renamed(self.options, "option_", {*self.about, *LAST_COLUMNS})


def runs_of(
    sizes: Any, stars: Any, seeds: Any, puzzles: Any, options: Any
) -> tuple[list[Run], list[str]]:
    """List the runs that `sweep`'s arguments ask for, and the column names of their labels.

    The names come separately because a sweep with no runs still has those columns.
    """
    options = {} if options is None else options
    if not isinstance(options, Mapping) or not all(isinstance(name, str) for name in options):
        raise InputError(f"options maps each argument's name to its values, not {brief(options)}")
    first, last = {}, {} if seeds is None else {"seed": seeds}
    boards: list[tuple[Puzzle | Game | None, Record]] = [(None, {})]
    if puzzles is None and all(axis is not None for axis in (sizes, stars, seeds)):
        first = {"size": sizes, "stars": stars}
    elif puzzles is None or sizes is not None or stars is not None:
        raise InputError("a sweep takes sizes, stars and seeds; or puzzles, and no sizes or stars")
    elif isinstance(puzzles, str) or not isinstance(puzzles, Iterable):
        raise InputError(f"puzzles must be a list, such as load_all gives, not {brief(puzzles)}")
    else:
        boards = [(board, _about(board, place)) for place, board in enumerate(puzzles)]
    for name in sorted(options.keys() & (first | last)):
        raise InputError(f"{name} is given twice: leave it out of the options")
    axes = {name: _values(axis) for name, axis in {**first, **options, **last}.items()}
    calls = [dict(zip(axes, each, strict=True)) for each in product(*axes.values())]
    heading = Run(axes, None, {} if first else dict.fromkeys(_BOARD_COLUMNS)).label
    return [Run(call, *board) for board in boards for call in calls], list(heading)


def _about(board: Puzzle | Game, place: int) -> Record:
    game = a_game(board)
    rules = [] if is_classic(game.puzzle) else [game.puzzle.rules.to_record()]
    content = json.dumps([game.puzzle.regions.tolist(), game.marks, *rules]).encode()
    values = game.puzzle.size, game.puzzle.stars, place, hashlib.sha256(content).hexdigest()[:12]
    return dict(zip(_BOARD_COLUMNS, values, strict=True))


def _values(axis: Any) -> list[Any]:
    values = [axis] if isinstance(axis, str) or not isinstance(axis, Iterable) else axis
    return [value.item() if isinstance(value, np.generic) else value for value in values]
