"""Placing stars: the first placement in a seeded order. Not every placement is equally likely."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from starbattle.deduction.position import Position
from starbattle.errors import BudgetError, ImpossibleError
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.stages import Stage
from starbattle.puzzle import Puzzle
from starbattle.regions import orientations
from starbattle.solvers.backtrack import Backtracker
from starbattle.solvers.cpsat.placing import Area, first_placement
from starbattle.solvers.symmetry import mirror_image
from starbattle.vocabulary import BLOCKED, Grid, Solution, counted


@dataclass(frozen=True)
class Place(Stage):
    """Fill one line after the other by backtracking, each in a random order."""

    phase = "place"

    propagators: int
    branches: int
    restarts: int
    """A large search that goes wrong early stays wrong for long, so it starts again."""
    from_any_corner: bool
    """Whether to start from a random corner. From a fixed one, the stars lean towards it."""

    def run(self, draft: Draft, job: Job) -> None:
        allowed = np.ones((draft.size, draft.size), bool)
        draft.place(self.among(allowed, draft, job) or _refuse(draft))

    def among(self, allowed: Grid, draft: Draft, job: Job) -> Solution | None:
        """Find a placement within the allowed cells; None if there is none."""
        rows = np.where(allowed, np.arange(draft.size)[:, None], BLOCKED)
        position, lines = Position(rows, draft.stars), _lines(draft, self.from_any_corner)
        for _ in range(self.restarts):
            order = draft.chance.shuffled(lines)
            search = Backtracker(position, self.propagators, order, draft.layout.symmetry)
            with suppress(BudgetError):
                is_found = search.advance(job.deadline, self.branches)
                return position.decided(True) if is_found else None
            position.rewind(0)
        raise BudgetError(f"no placement of the stars was found in {self.restarts:,} tries")


@dataclass(frozen=True)
class PlaceByCpSat(Stage):
    """Place the stars round a template, or under constraints. Either can make a search fail far
    from the cause, and CP-SAT learns from that."""

    phase = "place"

    def run(self, draft: Draft, job: Job) -> None:
        size, limits, symmetry = draft.size, draft.limits, draft.layout.symmetry
        regions, areas = np.zeros((size, size), int), []
        if template := limits.template:
            regions[template.grid == BLOCKED] = BLOCKED
            areas += [Area(cells, 1, 1) for cells in template.regions]
            for cells in template.areas:
                least = -(-len(cells) // limits.largest)
                areas.append(Area(cells, least, len(cells) // limits.smallest))
        order = draft.chance.shuffled(_lines(draft, from_any_corner=True))
        cells = [divmod(number, size) for number in order.ravel().tolist()]
        twins = [(cell, mirror_image(symmetry, size, *cell)) for cell in cells] if symmetry else []
        board = Puzzle(regions, draft.stars)
        placement = first_placement(board, cells, areas, twins, limits.constraints, job.deadline)
        draft.place(placement or _refuse(draft))


def _lines(draft: Draft, from_any_corner: bool) -> Grid:
    """The cell numbers, line by line. A search stalls unless each line is beside the last."""
    cells = np.arange(draft.size**2).reshape(draft.size, draft.size)
    return orientations(cells)[draft.chance.below(8)] if from_any_corner else cells


def _refuse(draft: Draft) -> Solution:
    demands = {
        "keeps the constraints": draft.limits.constraints,
        f"gives each drawn region {draft.stars}, and leaves each free area the stars of a whole "
        "number of regions of an allowed size": draft.limits.template,
        "has this symmetry, and the solution of a unique symmetric puzzle would need it": (
            draft.limits.symmetry
        ),
    }
    raise ImpossibleError(
        f"no placement of {counted(draft.stars, 'star')} a row on a board of size {draft.size} "
        + " and ".join(words for words, applies in demands.items() if applies)
    )
