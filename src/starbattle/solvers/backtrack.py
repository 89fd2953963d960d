"""The backtracking solver. It shares no reasoning with CP-SAT, so each can check the other."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from starbattle.errors import BudgetError
from starbattle.game import Game
from starbattle.propagation.engine import position_for
from starbattle.propagation.position import Position
from starbattle.propagation.propagators import QUICK
from starbattle.propagation.supposing import look_ahead
from starbattle.puzzle import Puzzle
from starbattle.solvers.question import Assumptions, checked
from starbattle.solvers.search import FOUND, PAUSED, SearchState, next_solution
from starbattle.solvers.symmetry import ASYMMETRIC
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Grid, Solution

UNLIMITED = 2**62
_STALLED = 10_000
"""The branches after which a search counts as stalled: a few tenths of a second."""
_CHECK = 100
"""What it takes from a budget of branches to check a solution against a rule of the user's own."""


class Backtracker:
    """One search from a position.

    With an `order` of cell numbers, solutions come in that order: first those with a star in its
    first cell, and so on. A rule of the user's own does not prune the search: each solution is
    checked against it.
    """

    def __init__(
        self,
        position: Position,
        propagators: int = QUICK,
        order: Grid | None = None,
        symmetry: int = ASYMMETRIC,
    ) -> None:
        self.position = position
        self.search = SearchState()
        self.search.propagators, self.search.symmetry = propagators, symmetry
        self.search.height, self.search.width = position.regions.shape
        self._order = np.array(() if order is None else order, int).flatten()
        self._splits = np.empty((position.regions.size, 2), int)
        self._checks = 0

    def advance(self, deadline: Deadline, branches: int = UNLIMITED, by: int = 1) -> bool:
        """Search on by `by` solutions, and leave the last on the position.

        Returns False if the solutions run out first.
        """
        wanted = min(self.search.solutions + by, UNLIMITED)
        position, search, rule = self.position, self.search, self.position.own_rule
        position.deadline = deadline
        while search.branches + _CHECK * self._checks < branches:
            deadline.check()
            until = search.solutions + 1 if rule else wanted
            outcome = position.run(
                next_solution, search, self._order, self._splits, until, branches
            )
            if rule and outcome == FOUND:
                self._checks += 1
                with deadline.imposed():
                    search.solutions -= not rule.is_kept_by(position.decided(True))
                outcome = FOUND if search.solutions == wanted else PAUSED
            if outcome != PAUSED:
                return outcome == FOUND
        raise BudgetError(f"backtracking gave up after {branches:,} branches")

    def solutions(self, deadline: Deadline, branches: int = UNLIMITED) -> Iterator[Solution]:
        while self.advance(deadline, branches):
            yield self.position.decided(True)


class LookingAhead(Backtracker):
    """A search that, once it has stalled, tries to decide every cell by looking ahead.

    On a large, deep puzzle, splitting refutes the same few cells again under every choice that it
    has made elsewhere. Looking ahead refutes each once. The solutions come in the same order.
    """

    def __init__(self, position: Position) -> None:
        super().__init__(position)
        self._givens, self._may_look = position.facts, True

    def advance(self, deadline: Deadline, branches: int = UNLIMITED, by: int = 1) -> bool:
        wanted = self.search.solutions + by
        if self._may_look and branches > _STALLED:
            with suppress(BudgetError):
                return super().advance(deadline, _STALLED, by)
            self._may_look = False
            if self.search.solutions < 2:
                self._finish_if_forced(deadline)
        return super().advance(deadline, branches, wanted - self.search.solutions)

    def _finish_if_forced(self, deadline: Deadline) -> None:
        position, search, ahead = self.position, self.search, self.position.blank_copy()
        stars, empty = (
            set(position.decided(is_star)) - set(position.decided(is_star, since=self._givens))
            for is_star in (True, False)
        )
        ahead.mark(stars, empty)
        look_ahead(ahead, deadline)
        if ahead.is_broken or not ahead.open_cells:
            position.rewind(self._givens)
            position.mark(ahead.decided(True), ahead.decided(False))
            search.depth, search.retreating = 0, ahead.is_broken or search.solutions > 0


def position_with(puzzle: Puzzle, assume: Assumptions) -> Position | None:
    """Make a position with the assumed marks; None if a star is blocked or too near another."""
    position = position_for(puzzle)
    stars = [cell for cell, is_star in assume.items() if is_star]
    empty = [cell for cell, is_star in assume.items() if not is_star]
    return position if position.mark(stars, empty) else None


def position_of(game: Game) -> Position | None:
    return position_with(game.puzzle, game.givens)


class BacktrackSolver:
    """Solves one puzzle by backtracking. Each search gives up after `branches` branches."""

    formulation = "backtrack"

    def __init__(self, puzzle: Puzzle, deadline: Deadline, branches: int = UNLIMITED) -> None:
        self._puzzle, self._deadline, self._budget = puzzle, deadline, branches
        self._search: SearchState | None = None

    @property
    def branches(self) -> int:
        return self._search.branches if self._search else 0

    @property
    def conflicts(self) -> int:
        return self._search.conflicts if self._search else 0

    def solutions(self, assume: Assumptions) -> Iterator[Solution]:
        if position := position_with(self._puzzle, assume):
            backtracker = LookingAhead(position)
            self._search = backtracker.search
            for solution in backtracker.solutions(self._deadline, self._budget):
                yield checked(self._puzzle, assume, solution)
