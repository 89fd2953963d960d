"""The values that research calls return."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self, TypeVar

from starbattle.game import Game
from starbattle.puzzle import Puzzle
from starbattle.solvers.trades import distance
from starbattle.support.arguments import board_cell
from starbattle.support.showing import Drawable
from starbattle.vocabulary import LARGEST, Cell, Solution

T = TypeVar("T")


@dataclass(frozen=True)
class Backbone(Drawable):
    """The result of `backbone`: the cells on which all solutions agree, and those that vary."""

    stars: tuple[Cell, ...]
    """The cells that hold a star in every solution."""
    empty: tuple[Cell, ...]
    """The cells that hold a star in no solution, other than blocked cells."""
    free: tuple[Cell, ...]
    """The cells that hold a star in some solutions but not in all."""
    puzzle: Puzzle = field(repr=False)
    """The board that was examined."""


@dataclass(frozen=True)
class Givens(Drawable):
    """The result of `fewest_givens`: stars that, once given, leave only one solution."""

    stars: Solution
    """The cells of the stars to give."""
    exact: bool
    """Whether it is proved that no smaller set of stars is enough."""
    game: Game = field(repr=False)
    """The board with those stars on it."""
    solution: Solution = field(repr=False)
    """The solution that those stars force."""


@dataclass(frozen=True)
class UnavoidableSet(Drawable):
    """A group of stars that can move without changing any row's or column's count.

    No smaller part of the group can move by itself.
    """

    stars: Solution
    """The cells of the stars in the group."""
    replacements: tuple[Solution, ...]
    """Each other set of cells that the group could move to."""
    puzzle: Puzzle = field(repr=False)
    """The board that was given, or else a board without regions."""
    solution: Solution = field(repr=False)
    """The whole placement that the group is part of."""


class Found(Drawable, tuple[T, ...]):
    """A tuple of findings that remembers its board and solution, so that it can be drawn."""

    puzzle: Puzzle
    """The board that was examined."""
    solution: Solution
    """The solution that the findings are about."""
    exact: bool
    """Whether the result is proved to be the best, or complete."""

    @classmethod
    def of(cls, items: Iterable[T], puzzle: Puzzle, solution: Solution, exact: bool = True) -> Self:
        """Make the tuple from its items, and attach what they are about."""
        found = cls(items)
        found.puzzle, found.solution, found.exact = puzzle, solution, exact
        return found


class NearestRival(Found[Cell]):
    """The result of `nearest_rival`: a tuple of the cells that hold stars in another solution.

    `solution` is the solution of `puzzle` that the search started from. `exact` is true if it is
    proved that no other solution is nearer to that one.
    """

    @property
    def distance(self) -> int:
        """The number of stars of `solution` that have moved, or are missing."""
        return distance(self.solution, self)


class EssentialRegions(Found[int]):
    """The result of `essential_regions`: a sorted tuple of region numbers.

    Together with the rows and columns, the star counts of these regions force the `solution` of
    `puzzle`. `exact` is true if it is proved that no smaller set of regions does so.
    """


class SafeMoves(Found[tuple[Cell, int]]):
    """The result of `safe_moves`: a tuple of `(cell, region)` pairs, in reading order.

    Each cell can join that region, and `solution` remains the only solution of `puzzle`. Moves are
    checked one at a time, so two of them together may not be safe.
    """


class UnavoidableSets(Found[UnavoidableSet]):
    """The result of `unavoidable_sets`: a tuple of `UnavoidableSet`, those with fewest stars first.

    `solution` is the placement that was examined. `puzzle` is the board that was given, or else a
    board without regions.
    """


def difference(one: Iterable[Cell], other: Iterable[Cell]) -> tuple[Solution, Solution]:
    """Compare two solutions: return the stars that only the first has, and only the second.

    Args:
        one, other: Each is a solution's cells.

    >>> import starbattle as sb
    >>> sb.difference([(0, 1), (2, 3)], [(2, 3), (4, 5)])
    (((0, 1),), ((4, 5),))
    """
    first, second = ({board_cell(cell, LARGEST) for cell in stars} for stars in (one, other))
    return tuple(sorted(first - second)), tuple(sorted(second - first))
