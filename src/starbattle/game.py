"""A puzzle being played. A game is a value: each move makes a new one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from starbattle.errors import InputError
from starbattle.puzzle import Puzzle, a_puzzle, units_of
from starbattle.rules import Conflicts
from starbattle.support.arguments import board_cell, brief, one_of
from starbattle.support.showing import Drawable, views
from starbattle.vocabulary import BLOCKED, Cell, Mark, cell_name, cells_of, shape_of

_NEXT = {Mark.EMPTY: Mark.STAR, Mark.STAR: Mark.X, Mark.X: Mark.EMPTY}


@dataclass(frozen=True, init=False, repr=False)
class Game(Drawable):
    """A puzzle together with a player's marks.

    A game is immutable: each move returns a new game. `game[row, column]` is the `Mark` in a cell.

    Args:
        puzzle: The board.
        marks: One string for each row: `.` is empty, `*` a star and `x` a note. Blank by default.

    >>> import starbattle as sb
    >>> game = sb.Game(sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"]))
    >>> game.cycle(0, 1).mark([(0, 0), (0, 2)], "x").marks
    ('x*x.', '....', '....', '....')
    """

    puzzle: Puzzle
    """The board that is being played."""
    marks: tuple[str, ...]
    """One string for each row: `.` is empty, `*` a star and `x` a note."""

    def __init__(self, puzzle: Puzzle, marks: Sequence[str] | None = None) -> None:
        height, width = shape_of(a_puzzle(puzzle).size)
        object.__setattr__(self, "puzzle", puzzle)
        object.__setattr__(
            self, "marks", ("." * width,) * height if marks is None else _checked(puzzle, marks)
        )

    def __getitem__(self, cell: Cell) -> Mark:
        row, column = board_cell(cell, self.puzzle.size)
        return Mark(self.marks[row][column])

    def cycle(self, row: int, column: int) -> "Game":
        """Return the game after a click on a cell, which goes from empty to star to X to empty."""
        return self.mark([(row, column)], _NEXT[self[row, column]])

    def mark(self, cells: Iterable[Cell], mark: Mark | str) -> "Game":
        """Return a new game with `mark` in each of the `cells`."""
        one_of("a mark", mark, _NEXT)
        rows = list(self.marks)
        for cell in cells:
            row, column = board_cell(cell, self.puzzle.size)
            rows[row] = rows[row][:column] + mark + rows[row][column + 1 :]
        return self if tuple(rows) == self.marks else Game(self.puzzle, rows)

    @property
    def stars(self) -> tuple[Cell, ...]:
        """The cells that the player has starred."""
        return _holding(self.marks, Mark.STAR)

    @property
    def notes(self) -> tuple[Cell, ...]:
        """The cells that the player has marked X."""
        return _holding(self.marks, Mark.X)

    @property
    def givens(self) -> dict[Cell, bool]:
        """A mapping from each marked cell to True for a star, or False for an X."""
        return dict.fromkeys(self.notes, False) | dict.fromkeys(self.stars, True)

    @property
    def conflicts(self) -> Conflicts:
        """The stars that are too near each other, and the units that hold too many stars."""
        return units_of(self.puzzle).conflicts(self.stars)

    @property
    def is_solved(self) -> bool:
        """Whether the stars are a complete solution. X notes do not matter."""
        return units_of(self.puzzle).are_met_by(self.stars)

    def to(self, format: str, *, keep_fields: bool = False) -> str:
        """Write the game as text, in any format that `Puzzle.to` takes.

        Only json, pzprv3, sbn and the models keep the marks.
        """
        return str(views().write(self, format, keep_fields))

    def __repr__(self) -> str:
        return f"Game({self.puzzle!r}, marks={list(self.marks)})"

    def __str__(self) -> str:
        return str(views().board_text(self.puzzle, self.stars, self.notes))


def a_game(subject: Game | Puzzle) -> Game:
    """Return the argument as a game. A puzzle becomes a game with no marks."""
    return subject if isinstance(subject, Game) else Game(subject)


def _holding(marks: Sequence[str], mark: Mark) -> tuple[Cell, ...]:
    return tuple(
        (row, column)
        for row, line in enumerate(marks)
        if mark in line
        for column, held in enumerate(line)
        if held == mark
    )


def _checked(puzzle: Puzzle, marks: Sequence[str]) -> tuple[str, ...]:
    height, width = shape_of(puzzle.size)
    try:
        rows = tuple((row if type(row) is str else "".join(row)).lower() for row in marks)
    except TypeError:
        rows = ()
    if [len(row) for row in rows] != [width] * height:
        raise InputError(f"marks must be {height} strings of {width} characters")
    for strange in sorted(set("".join(rows)).difference(_NEXT)):
        raise InputError(f"marks are '.' for empty, '*' for a star and 'x', not {brief(strange)}")
    for row, column in cells_of(puzzle.regions == BLOCKED):
        if rows[row][column] == Mark.STAR:
            raise InputError(f"cell {cell_name((row, column))} is blocked and cannot hold a star")
    return rows
