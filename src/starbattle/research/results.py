"""The values that research calls return."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self, TypeVar

from starbattle.editing.results import Repair
from starbattle.game import Game
from starbattle.generation.results import Rival
from starbattle.puzzle import Puzzle
from starbattle.solvers.result import Count, Shares
from starbattle.solvers.trades import distance
from starbattle.support.showing import Drawable
from starbattle.vocabulary import Cell, Solution

T = TypeVar("T")

__all__ = ["Backbone", "Count", "Repair", "Rival", "Shares"]
"""Stored pickles look for all of these here."""


@dataclass(frozen=True)
class Backbone(Drawable):
    """The cells that are stars in every solution, those that are in none, and the rest."""

    stars: tuple[Cell, ...]
    empty: tuple[Cell, ...]
    free: tuple[Cell, ...]
    puzzle: Puzzle = field(repr=False)


@dataclass(frozen=True)
class Givens(Drawable):
    """Some `stars` of a solution, with which it is the only one."""

    stars: Solution
    exact: bool
    """Whether it is proved that no fewer will do."""
    game: Game = field(repr=False)
    """The board with those stars on it."""
    solution: Solution = field(repr=False)


@dataclass(frozen=True)
class UnavoidableSet(Drawable):
    """Some `stars` that can be rearranged, though no fewer of them can.

    Each of the `replacements` is as many other cells, in the same rows and columns.
    """

    stars: Solution
    replacements: tuple[Solution, ...]
    puzzle: Puzzle = field(repr=False)
    solution: Solution = field(repr=False)


class Found(Drawable, tuple[T, ...]):
    """A tuple that knows the board and the solution that it is about, and so can draw itself."""

    puzzle: Puzzle
    solution: Solution
    exact: bool

    @classmethod
    def of(cls, items: Iterable[T], puzzle: Puzzle, solution: Solution, exact: bool = True) -> Self:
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
        """How many stars have moved."""
        return distance(self, self.solution)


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
