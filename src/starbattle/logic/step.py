"""One step of a solution, or one hint."""

from dataclasses import dataclass, field, replace

from starbattle.game import Game
from starbattle.support.showing import Drawable
from starbattle.vocabulary import Cell, Mark, Record, Unit

CONTRADICTION = "contradiction"
SEARCH, CHOICE = "search", "choice"
FROM_SEARCH = SEARCH, CHOICE
"""The techniques of steps that a solver found: a move that all solutions share, or else a move from
one of them. Such a step lists every open unit, so pictures do not tint its units."""


@dataclass(frozen=True)
class Step(Drawable):
    """What to mark and why. Cells are `(row, column)` from 0; `text` counts from 1, as in r1c1."""

    technique: str
    level: int
    """1 to 5 for reasoning; 0 for a remark, such as a mistake."""
    text: str
    stars: tuple[Cell, ...] = ()
    empty: tuple[Cell, ...] = ()
    wrong: tuple[Cell, ...] = ()
    """The player's marks that no solution has."""
    units: tuple[Unit, ...] = ()
    cells: tuple[Cell, ...] = ()
    """The evidence: every unit that the argument uses, and the cells that it is about."""
    chain: tuple["Step", ...] = ()
    """In a what-if: the assumption, what follows from it, and the contradiction."""
    pointer: str = ""
    """Where to look, without the move."""
    game: Game | None = field(default=None, repr=False, compare=False)
    """The position to which the step applies."""
    lemmas: tuple["Step", ...] = ()
    """The counts that this step shows, and that later steps of its explanation cite."""
    tiles: tuple[tuple[Cell, ...], ...] = ()
    """The groups of cells that the argument takes to hold one star at most."""
    covering: tuple[Unit, ...] = ()
    """Those of the `units` that give room. The others need it."""

    def apply(self, game: Game) -> Game:
        """The game with this step's marks made, and its wrong marks removed."""
        return (
            game.mark(self.wrong, Mark.EMPTY).mark(self.stars, Mark.STAR).mark(self.empty, Mark.X)
        )

    def gently(self) -> "Step":
        """The step with only its pointer and its units."""
        text = self.pointer or self.text
        hidden: Record = dict.fromkeys(
            ["stars", "empty", "wrong", "cells", "chain", "lemmas", "tiles"], ()
        )
        return replace(self, text=text, **hidden)

    def to_record(self) -> Record:
        return {
            "technique": self.technique,
            "level": self.level,
            "stars": self.stars,
            "empty": self.empty,
            "wrong": self.wrong,
            "text": self.text,
            "pointer": self.pointer,
            "units": [unit.to_record() for unit in self.units],
            "covering": [unit.to_record() for unit in self.covering],
            "cells": self.cells,
            "tiles": self.tiles,
            "chain": [link.to_record() for link in self.chain],
            "lemmas": [lemma.to_record() for lemma in self.lemmas],
        }

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str | None:
        return super()._repr_svg_() if self.game else None
