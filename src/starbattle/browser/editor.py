"""Editing regions in the widget: painting, locking, completing, and the verdict on the result."""

import warnings
from typing import NamedTuple

import numpy as np

from starbattle.errors import InputError, LimitError, UnchartedWarning
from starbattle.generation.generate import generate
from starbattle.generation.options import Seed
from starbattle.puzzle import Puzzle
from starbattle.research.ambiguity import nearest_rival
from starbattle.research.structure import difference
from starbattle.rules import is_solution
from starbattle.solvers.oracle import Oracle
from starbattle.support.limits import Deadline
from starbattle.vocabulary import BLOCKED, Record, Solution

_VERDICT_SECONDS = 1


class _Version(NamedTuple):
    puzzle: Puzzle
    locked: frozenset[int]
    """Cells, in reading order: painting may give a region another number."""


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
        taken, given = (self._earlier, self._later) if back else (self._later, self._earlier)
        if taken:
            given.append(_Version(self.puzzle, self.locked))
            self.puzzle, self.locked = taken.pop()

    def paint(self, cell: int, like: int, joins: bool) -> None:
        """With `joins`, it is undone together with the paint before it."""
        regions = self.puzzle.regions.copy()
        self._is_stroke_begun &= joins
        if regions.flat[like] in (BLOCKED, regions.flat[cell]):
            return
        if self.locked & {cell, like}:
            raise InputError("a locked region does not change")
        if regions.flat[cell] != BLOCKED and np.count_nonzero(regions == regions.flat[cell]) == 1:
            raise InputError("a region cannot lose its last cell")
        regions.flat[cell] = regions.flat[like]
        self._become(Puzzle(regions, self.puzzle.stars), self.locked, self._is_stroke_begun)
        self._is_stroke_begun = True

    def lock(self, cell: int) -> None:
        """Lock this cell's region, or unlock it."""
        regions = self.puzzle.regions
        if regions.flat[cell] != BLOCKED and not self.puzzle.regionless:
            own = frozenset(np.flatnonzero(regions == regions.flat[cell]).tolist())
            self._become(self.puzzle, self.locked ^ own)

    def complete(self, seed: Seed | None = None, time_limit: float | None = None) -> None:
        template = np.where(self.puzzle.regions == BLOCKED, "#", ".").astype(object)
        for cell in self.locked:
            template.flat[cell] = self.puzzle.regions.item(cell)
        with warnings.catch_warnings(action="ignore", category=UnchartedWarning):
            seconds = Deadline.budgeted(time_limit).seconds
            made = generate(
                template=template,
                stars=self.puzzle.stars,
                seed=seed,
                time_limit=seconds,
                progress=False,
            )
        self._become(made, self.locked)

    def verdict(self) -> Record:
        """The solution that was shown last is shown for as long as it holds."""
        puzzle, locked = self.puzzle, {"locked": sorted(self.locked)}
        try:
            with Deadline(_VERDICT_SECONDS).imposed():
                if not is_solution(puzzle.regions, puzzle.stars, self._solution):
                    self._solution = Oracle(puzzle, Deadline()).find({}) or ()
                if not self._solution:
                    return locked | {"text": "No solution."}
                rival = nearest_rival(puzzle, self._solution)
        except LimitError:
            text = "Not decided within a second; solve(widget.puzzle) will take its time."
            return locked | {"text": text}
        taken, put = difference(self._solution, rival or self._solution)
        text = "Unique: this is the only solution."
        if rival:
            which = "the nearest other" if rival.exact else "another"
            moves = f"the {len(taken)} blue stars move to the hollow ones"
            text = f"More than one solution: in {which}, {moves}."
        return locked | {"text": text, "solution": self._solution, "taken": taken, "put": put}
