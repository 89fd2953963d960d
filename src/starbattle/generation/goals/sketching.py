"""What-ifs that sketch a path without trying every cell in every round."""

from dataclasses import dataclass, field

import numpy as np

from starbattle.explaining.path import Cost, Path, StepOrder, Technique
from starbattle.explaining.what_if import WhatIf
from starbattle.propagation.supposing import NEVER, refuted, try_stars
from starbattle.vocabulary import Solution, cells_of


@dataclass(frozen=True)
class RememberedWhatIf(WhatIf):
    """A what-if that knows what it found on the latest layout, which is often solved twice."""

    _found: dict[tuple[bytes, bytes], tuple[Solution, int | None]] = field(
        default_factory=dict, compare=False
    )

    def advance(self, path: Path) -> int | None:
        position, facts = path.position, path.position.facts
        layouts = b"".join(each.tobytes() for each in position.units.layouts)
        key = layouts, position.open_grid().tobytes() + np.array(position.decided(True)).tobytes()
        if any(other != layouts for other, _ in self._found):
            self._found.clear()
        if key not in self._found:
            effort = super().advance(path)
            self._found[key] = position.decided(False, facts), effort
        empty, effort = self._found[key]
        position.mark(empty=empty)
        return effort


@dataclass(frozen=True)
class DeepeningWhatIf(WhatIf):
    """A round takes every what-if that is no longer than one already needed. That finds as soon
    where a longer one is first needed, in far fewer rounds."""

    def advance(self, path: Path) -> int | None:
        propagators, longest = sum(it.quick_propagator for it in self.by), path.memory.get(self, 0)
        cells, rounds = refuted(path.position, propagators, self.rounds, path.check, longest)
        path.position.mark(empty=cells)
        path.memory[self] = rounds
        return self.efforts[rounds] if cells else None


@dataclass(frozen=True)
class NearbyWhatIf(Technique):
    """A what-if that has failed is tried again only once a cell near it has been decided.

    So it may miss some that a rating finds. All that it does find is sound.
    """

    propagators: int
    efforts: tuple[int, ...]
    """The effort of a what-if that takes 0 rounds, 1 round, and so on, up to the most."""
    reach: int

    @property
    def most_effort(self) -> int:
        return max(self.efforts)

    def advance(self, path: Path) -> int | None:
        position, is_open = path.position, path.position.open_grid()
        was_open, lasted = path.memory.get(self) or (is_open, np.full(is_open.shape, -1))
        for row, column in np.argwhere(was_open & ~is_open) - self.reach:
            span = 2 * self.reach + 1
            lasted[max(row, 0) : row + span, max(column, 0) : column + span] = -1
        path.memory[self], rounds = (is_open, lasted), len(self.efforts) - 1
        taken = np.full(is_open.size, NEVER)
        for known in range(-1, rounds):  # `lasted` has the rounds that each cell is known to last.
            if known >= rounds:
                break
            cells = np.flatnonzero((is_open & (lasted == known)).ravel() & (taken == NEVER))
            while len(cells):
                path.check()
                tried = try_stars(
                    position.board, self.propagators, self.propagators, (0, rounds), cells, taken
                )
                bounds = np.minimum.accumulate(np.minimum(taken[cells[:tried]], rounds))
                lasted.flat[cells[:tried]] = np.minimum(bounds, taken[cells[:tried]] - 1)
                rounds, cells = int(bounds[-1]), cells[tried:]
        empty = cells_of(taken.reshape(is_open.shape) == rounds)
        position.mark(empty=empty)
        return self.efforts[rounds] if empty else None

    def offer(self, path: Path, order: StepOrder, under: Cost) -> None:
        """A sketch has no steps."""
