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
    """The result of `repair`: a puzzle that CP-SAT has proved unique, and the cells that moved."""

    puzzle: Puzzle
    """The repaired puzzle."""
    moved: tuple[Cell, ...]
    """The cells that changed region."""
    seed: Seed
    """The seed that the repair used."""
    original: Puzzle = field(repr=False)
    """The board before the repair."""
    exact: bool = False
    """Whether it is proved that no repair moves fewer cells."""

    def to_record(self) -> Record:
        """Return the repaired puzzle's JSON record, with `moved`, `seed` and `exact` added."""
        own = {"moved": self.moved, "seed": self.seed, "exact": self.exact}
        return record_of(Game(self.puzzle)) | own
