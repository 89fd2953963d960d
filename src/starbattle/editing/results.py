"""What `repair` returns."""

from dataclasses import dataclass, field

from starbattle.formats.records import record_of
from starbattle.game import Game
from starbattle.generation.options import Seed
from starbattle.puzzle import Puzzle
from starbattle.support.showing import Drawable
from starbattle.vocabulary import Cell, Record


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
