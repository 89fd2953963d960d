"""A puzzle partly solved. Outside this package, it is the one way to read and mark a board."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from starbattle.geometry import Geometry
from starbattle.own_rule import OwnRule
from starbattle.propagation.boards import AnyBoard, keep, mark
from starbattle.puzzle import Puzzle
from starbattle.rules import CLASSIC, Rules, own_rule_on
from starbattle.support.limits import Deadline
from starbattle.units import Family, Units
from starbattle.vocabulary import Cell, Grid, Solution, Unit

T = TypeVar("T")


class Grounds(NamedTuple):
    """The reason that a kernel gives. The fields are those of a `Finding`."""

    lines: tuple[Unit, ...]
    regions: tuple[Unit, ...]
    need: int
    is_inside: bool
    board: int | None = None


class Position(ABC):
    """A board being solved. `position_for` chooses the kind that suits a puzzle.

    Each decided cell is a fact, and `rewind` takes the latest ones back.
    """

    board: AnyBoard
    """The state that kernels work on."""
    regions: Grid
    stars: int
    rules: Rules = CLASSIC
    units: Units
    deadline = Deadline()
    """What `run` obeys. A path or a search sets its own."""

    @abstractmethod
    def restart(self, *layouts: Grid) -> None:
        """Start again, with these regions on each board and nothing decided."""

    @abstractmethod
    def blank_copy(self) -> "Position":
        """Another position of this board, with nothing decided."""

    @abstractmethod
    def puzzle(self) -> Puzzle:
        """The board as it is with nothing decided."""

    @abstractmethod
    def need(self, *units: Unit) -> int:
        """How many more stars these units take in all."""

    @abstractmethod
    def room(self, region: Unit, lines: Sequence[Unit], inside: bool = True) -> int:
        """The most stars that a region can still put in these lines, or outside them."""

    @abstractmethod
    def open_grid(self) -> Grid: ...

    @abstractmethod
    def record_reasons(self, is_on: bool) -> None:
        """Say whether `contradiction` and `found` will be wanted."""

    @abstractmethod
    def contradiction(self) -> Grounds: ...

    @abstractmethod
    def found(self) -> Iterator[tuple[Grounds, list[Cell], list[Cell]]]:
        """Each reason for facts not yet committed, with its empty cells and its stars."""

    def run(self, kernel: Callable[..., T], *arguments: Any) -> T:
        """Call a kernel that runs propagators, with the board as its first argument."""
        return kernel(self.board, *arguments)

    @property
    def geometry(self) -> Geometry:
        return self.units.geometry

    @property
    def own_rule(self) -> OwnRule | None:
        """No propagator knows it. It only removes solutions, so they all stay sound."""
        return own_rule_on(self.rules, self.regions.shape)

    @property
    def facts(self) -> int:
        return self.board.committed

    @property
    def open_cells(self) -> int:
        return self.board.cells - self.board.committed

    @property
    def is_broken(self) -> bool:
        """Whether a propagator has found a contradiction."""
        return bool(self.board.broken)

    @property
    def work(self) -> int:
        """A count that grows with the time spent, so that time can be limited without a clock."""
        return self.board.work

    def spend(self, work: int) -> None:
        self.board.work += work

    def decided(self, is_star: bool, since: int = 0) -> Solution:
        """List the cells decided as stars, or as empty, by the facts from number `since` on."""
        facts = self.board.facts[since : self.facts]
        chosen = facts["is_star"] == is_star
        rows, columns = facts["row"][chosen].tolist(), facts["column"][chosen].tolist()
        return tuple(sorted(zip(rows, columns, strict=True)))

    def marks(self) -> dict[Cell, bool]:
        return {cell: is_star for is_star in (False, True) for cell in self.decided(is_star)}

    def takes(self, *units: Unit) -> int:
        """How many stars these units take on an empty board."""
        return sum(self.units.counts[unit] for unit in units)

    def open_in(self, units: Iterable[Unit]) -> Grid:
        is_open: Grid = self.units.inside(units) & self.open_grid()
        return is_open

    def open_units(self) -> tuple[Unit, ...]:
        """The units that are counted, and have open cells."""
        is_open, units = self.open_grid(), self.units
        return (
            *(unit for family in units.families for unit in _reached(family, is_open)),
            *(unit for unit, (cells, _) in units.others.items() if any(map(is_open.item, cells))),
        )

    def regions_in(self, cells: Grid, board: int | None) -> tuple[Unit, ...]:
        """The regions of one board that are counted, and have some of these cells."""
        family = self.units.family_of(Unit("region", 0, board))
        return _reached(family, cells) if family else ()

    def decide(self, cell: Cell, is_star: bool) -> bool:
        """Decide a cell, and its neighbours if it is a star. Returns False if it is not open."""
        return mark(self.board, cell[0] * self.regions.shape[1] + cell[1], is_star)

    def mark(self, stars: Iterable[Cell] = (), empty: Iterable[Cell] = ()) -> bool:
        """Decide many cells. Returns False if a star's cell is not open."""
        for cell in empty:
            self.decide(cell, False)
        return all(self.decide(cell, True) for cell in stars)

    def rewind(self, facts: int) -> None:
        """Keep only the first `facts` facts. Every propagator then looks afresh."""
        keep(self.board, facts, -1)

    def settled_copy(self) -> "Position":
        """Copy a position about which the propagators have no more to say."""
        other = self.blank_copy()
        other.mark(self.decided(True), self.decided(False))
        keep(other.board, other.facts, 0)
        return other


def _reached(family: Family, cells: Grid) -> tuple[Unit, ...]:
    numbers = sorted(set(family.labels[cells].tolist()))
    return tuple(family.unit(at) for at in numbers if at >= 0 and family.counts[at] is not None)
