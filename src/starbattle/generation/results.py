"""What `repair` and `rivals` return."""

from dataclasses import dataclass, field

from starbattle.formats.records import record_of
from starbattle.game import Game
from starbattle.generation.options import Seed
from starbattle.puzzle import Puzzle
from starbattle.support.showing import Drawable
from starbattle.vocabulary import Cell, Record, Solution


@dataclass(frozen=True)
class Repair(Drawable):
    """A puzzle that CP-SAT has proved unique, and the cells that changed region."""

    puzzle: Puzzle
    moved: tuple[Cell, ...]
    seed: Seed
    original: Puzzle = field(repr=False)
    exact: bool = False
    """Whether it is proved that no fewer cells will do."""

    def to_record(self) -> Record:
        own = {"moved": self.moved, "seed": self.seed, "exact": self.exact}
        return record_of(Game(self.puzzle)) | own


@dataclass(frozen=True)
class Rival(Drawable):
    """A board, a second solution of it, and the cells that were then moved to end that solution."""

    before: Puzzle = field(repr=False)
    stars: Solution
    moved: tuple[Cell, ...]
    after: Puzzle = field(repr=False)
