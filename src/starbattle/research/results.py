"""The values that research calls return."""

from dataclasses import dataclass, field

from starbattle.generation.results import Repair, Rival
from starbattle.puzzle import Puzzle
from starbattle.solvers.result import Count, Shares
from starbattle.support.showing import Drawable
from starbattle.vocabulary import Cell

__all__ = ["Backbone", "Count", "Repair", "Rival", "Shares"]
"""Stored pickles look for all of these here."""


@dataclass(frozen=True)
class Backbone(Drawable):
    """The cells that are stars in every solution, those that are in none, and the rest."""

    stars: tuple[Cell, ...]
    empty: tuple[Cell, ...]
    free: tuple[Cell, ...]
    puzzle: Puzzle = field(repr=False)
