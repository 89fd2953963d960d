"""What a propagator is, and what it finds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from starbattle.compiled.jit import routine
from starbattle.geometry import Tile
from starbattle.propagation.board import Board, Change, Fact, Stale
from starbattle.propagation.lists.state import Lists
from starbattle.propagation.position import Position
from starbattle.vocabulary import Cell, Unit


@routine
def _always(fact: Fact, change: Change) -> bool:
    return True


@dataclass(frozen=True, eq=False)
class Propagator:
    """One kind of deduction, compiled. It never assumes a unique solution or reads a stored one."""

    name: str
    sweep: Callable[[Board, Stale], None]
    """A routine that finds all that the propagator says about the units that have changed."""
    sweep_lists: Callable[[Lists], None]
    """The same, for the board of lists."""
    argue: Callable[[Position, "Finding"], "Argument"]
    """Puts a finding into words: its contradiction, or at least one of its cells. It deduces
    nothing, and may assume that full units have been cleared."""
    pointer: str = "Look at where the stars of {units} can fit."
    """Where to look, in terms of the finding's `units`, `lines` and `regions`."""
    needs_recheck: Callable[[Fact, Change], bool] = _always
    """A routine: might a fact about some regions fail, now that a cell has changed regions?"""
    can_contradict: bool = True


class Finding(NamedTuple):
    """One argument, and the cells that it decides. With no cells, it is a contradiction."""

    propagator: Propagator
    lines: tuple[Unit, ...]
    regions: tuple[Unit, ...]
    """The two sides of a count. In a variant, either may be other units, such as a diagonal."""
    need: int
    """How many more stars the cells under discussion must take."""
    is_inside: bool
    """For a count: whether the argument is about the inside of its lines, or the outside."""
    board: int | None = None
    """For a count with twins: the board that its regions are on."""
    stars: tuple[Cell, ...] = ()
    empty: tuple[Cell, ...] = ()

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.stars + self.empty

    @property
    def units(self) -> tuple[Unit, ...]:
        return self.lines + self.regions

    @property
    def inner(self) -> tuple[Unit, ...]:
        """For a count: the units that lie within the `outer` ones."""
        return self.regions if self.is_inside else self.lines

    @property
    def outer(self) -> tuple[Unit, ...]:
        return self.lines if self.is_inside else self.regions

    def only(self, cells: set[Cell]) -> "Finding":
        """The same argument, used for no more than these cells."""
        stars, empty = self.stars, self.empty
        is_kept = cells.__contains__
        return Finding(*self[:-2], tuple(filter(is_kept, stars)), tuple(filter(is_kept, empty)))


@dataclass(frozen=True)
class Argument:
    """A finding in words."""

    text: str
    finding: Finding
    """The finding, cut down to the cells that the text accounts for."""
    cells: tuple[Cell, ...]
    """The open cells that the text reasons about."""
    tiles: tuple[Tile, ...] = ()
    covering: tuple[Unit, ...] = ()
    others: tuple[Unit, ...] = ()
    """The units that give room, and any more that the text uses besides the finding's."""
