"""Editing regions in the widget: painting, locking, completing, and the verdict on the result."""

from typing import NamedTuple

import numpy as np

from starbattle.editing.completion import completed
from starbattle.editing.splits import in_words, splits
from starbattle.errors import InputError, LimitError
from starbattle.generation.options import Seed
from starbattle.puzzle import Puzzle, units_of
from starbattle.research.ambiguity import nearest_rival
from starbattle.research.findings import difference
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline
from starbattle.vocabulary import BLOCKED, Record, Solution

_VERDICT_SECONDS = 1


class _Version(NamedTuple):
    puzzle: Puzzle
    locked: frozenset[int]
    """The locked cells, numbered in reading order. Regions' numbers would not do, because painting
    can change them."""


class Editor:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.locked = puzzle, frozenset[int]()
        self._earlier: list[_Version] = []
        self._later: list[_Version] = []
        self._is_stroke_begun = False
        self._solution: Solution = ()

    def _become(self, puzzle: Puzzle, locked: frozenset[int], joins: bool = False) -> None:
        if not joins:
            self._earlier.append(_Version(self.puzzle, self.locked))
        self._later.clear()
        self.puzzle, self.locked = puzzle, locked

    def travel(self, back: bool) -> None:
        """Undo the last edit if `back`, and otherwise redo one."""
        taken, given = (self._earlier, self._later) if back else (self._later, self._earlier)
        if taken:
            given.append(_Version(self.puzzle, self.locked))
            self.puzzle, self.locked = taken.pop()

    def paint(self, cell: int, like: int, joins: bool) -> None:
        """Move `cell` into the region of the cell `like`.

        With `joins`, one undo takes back this move and the earlier ones of the same stroke.
        """
        regions = self.puzzle.regions.copy()
        self._is_stroke_begun &= joins
        if regions.flat[like] in (BLOCKED, regions.flat[cell]):
            return
        if self.locked & {cell, like}:
            raise InputError("a locked region does not change")
        if regions.flat[cell] != BLOCKED and np.count_nonzero(regions == regions.flat[cell]) == 1:
            raise InputError("a region cannot lose its last cell")
        regions.flat[cell] = regions.flat[like]
        self._become(self.puzzle.with_regions(regions), self.locked, self._is_stroke_begun)
        self._is_stroke_begun = True

    def lock(self, cell: int) -> None:
        """Lock this cell's region, or unlock it."""
        regions = self.puzzle.regions
        if regions.flat[cell] != BLOCKED and not self.puzzle.regionless:
            own = frozenset(np.flatnonzero(regions == regions.flat[cell]).tolist())
            self._become(self.puzzle, self.locked ^ own)

    def complete(self, seed: Seed | None = None, time_limit: float | None = None) -> str:
        """Returns a remark, if the board has changed in kind."""
        had_none = self.puzzle.regionless
        self._become(completed(self.puzzle, self.locked, seed, time_limit), self.locked)
        return (
            "This board had no regions, and now has some. Undo takes them away." if had_none else ""
        )

    def verdict(self) -> Record:
        """What the board shows: its solutions, its locks, and a warning of split regions."""
        split = splits(self.puzzle)
        return self._solutions() | {
            "locked": sorted(self.locked),
            "strays": [cell for each in split for piece in each.strays for cell in piece],
            "warning": in_words(split),
        }

    def _solutions(self) -> Record:
        """Decide whether the board is unique, and find the stars to show.

        The solution that was shown last is kept for as long as it solves the board.
        """
        puzzle = self.puzzle
        try:
            with Deadline(_VERDICT_SECONDS).imposed():
                if not units_of(puzzle).are_met_by(self._solution):
                    self._solution = Oracle(puzzle, Deadline()).find({}) or ()
                if not self._solution:
                    return {"text": "No solution."}
                rival = nearest_rival(puzzle, self._solution)
        except LimitError:
            return {"text": "Not decided within a second; solve(widget.puzzle) will take its time."}
        taken, put = difference(self._solution, rival or self._solution)
        text = "Unique: this is the only solution."
        if rival:
            which = "the nearest other" if rival.exact else "another"
            moves = f"the {len(taken)} blue stars move to the hollow ones"
            if len(taken) != len(put) or len(taken) == 1:
                moves = "any blue star is gone, and any hollow one is new"
            text = f"More than one solution: in {which}, {moves}."
        return {"text": text, "solution": self._solution, "taken": taken, "put": put}
