"""One step of a solution, or one hint."""

from dataclasses import dataclass, field, replace
from typing import Any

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
    """One hint, or one step of an explanation: what to mark, and why.

    Cells are `(row, column)`, counted from 0. The `text` counts from 1, as in r1c1.
    """

    technique: str
    """The name of the technique, such as `squeeze`; or of the remark, such as `mistake`."""
    level: int
    """The level of the reasoning, from 1 to 5; or 0 for a remark, such as a mistake."""
    text: str
    """What the step decides, and then the argument. Its tiles are a, b, c and so on, in order."""
    stars: tuple[Cell, ...] = ()
    """The cells to mark with a star."""
    empty: tuple[Cell, ...] = ()
    """The cells to mark with an X."""
    wrong: tuple[Cell, ...] = ()
    """The cells where the player has a mark that no solution has."""
    units: tuple[Unit, ...] = ()
    """Every row, column, region and other unit that the argument uses."""
    cells: tuple[Cell, ...] = ()
    """The cells that the argument reasons about."""
    chain: tuple["Step", ...] = ()
    """The links of a what-if: the assumption, what follows from it, and the contradiction."""
    pointer: str = ""
    """A sentence that says where to look, without giving the move away."""
    game: Game | None = field(default=None, repr=False, compare=False)
    """The position to which the step applies."""
    lemmas: tuple["Step", ...] = ()
    """The counts that this step shows, and that later steps of its explanation cite."""
    tiles: tuple[tuple[Cell, ...], ...] = ()
    """The groups of cells that the argument takes to hold one star at most."""
    covering: tuple[Unit, ...] = ()
    """Those of the `units` that provide room for stars. The other units need the stars."""
    weights: tuple[int, ...] = ()
    """For a cover: how often it counts each of its `units`, and then each of its `tiles`."""
    plain: bool = True
    """Whether a person can follow the step on the board. Any other says that it is hard."""

    def __setstate__(self, state: Record) -> None:
        """Load a pickle. Of a step that was stored without `plain`, only the level tells."""
        self.__dict__.update({"plain": state["level"] <= 3} | state)

    def apply(self, game: Game) -> Game:
        """Return the game with this step's marks made, and the wrong marks removed."""
        return (
            game.mark(self.wrong, Mark.EMPTY).mark(self.stars, Mark.STAR).mark(self.empty, Mark.X)
        )

    def gently(self) -> "Step":
        """Return a copy that says only where to look: it has the pointer as text, and no cells."""
        text = self.pointer or self.text
        hidden: Record = dict.fromkeys(
            ["stars", "empty", "wrong", "cells", "chain", "lemmas", "tiles", "weights"], ()
        )
        return replace(self, text=text, **hidden)

    def to_record(self) -> Record:
        """Return the step, without its game, as a dictionary that can be written as JSON."""
        return {
            "technique": self.technique,
            "level": self.level,
            "plain": self.plain,
            "stars": self.stars,
            "empty": self.empty,
            "wrong": self.wrong,
            "text": self.text,
            "pointer": self.pointer,
            "units": [unit.to_record() for unit in self.units],
            "covering": [unit.to_record() for unit in self.covering],
            "cells": self.cells,
            "tiles": self.tiles,
            "weights": self.weights,
            "chain": [link.to_record() for link in self.chain],
            "lemmas": [lemma.to_record() for lemma in self.lemmas],
        }

    def __str__(self) -> str:
        return self.text

    def _picture(self) -> Any:
        return super()._picture() if self.game else None
