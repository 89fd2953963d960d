"""What `rivals` returns."""

from dataclasses import dataclass, field

from starbattle.puzzle import Puzzle
from starbattle.support.showing import Drawable
from starbattle.vocabulary import Cell, Solution


@dataclass(frozen=True)
class Rival(Drawable):
    """A board, a second solution of it, and the cells that were then moved to end that solution."""

    before: Puzzle = field(repr=False)
    """The board that has the second solution."""
    stars: Solution
    """The stars of the second solution."""
    moved: tuple[Cell, ...]
    """The cells that changed region."""
    after: Puzzle = field(repr=False)
    """The board once they have moved."""
