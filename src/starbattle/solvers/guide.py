"""Telling CP-SAT where to count tiles on a large board, on which it would otherwise get lost.

A region of many stars is short of room only once its neighbours are solved. Propagation shows which
of its cells are then left. CP-SAT is told no more than that: every count that it adds is true of
any cut of any region, so a wrong guide could slow a proof, but not falsify it.
"""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from starbattle.errors import BudgetError
from starbattle.puzzle import Puzzle
from starbattle.solvers.cpsat.solver import CpSat
from starbattle.support.limits import Deadline, clock
from starbattle.vocabulary import WORD, Grid

_BRANCHES = 200


def guided_cpsat(puzzle: Puzzle, deadline: Deadline, above: int = WORD, **options: Any) -> CpSat:
    """A CP-SAT solver for the puzzle, which is guided if a side is `above` this size."""
    is_large = max(puzzle.regions.shape) > above
    return CpSat(
        puzzle, deadline, guide=partial(_guide, puzzle, deadline) if is_large else list, **options
    )


def _guide(puzzle: Puzzle, deadline: Deadline) -> list[Grid]:
    """The cells that are open when each region's room first decides a cell, and first a star."""
    with clock.loading():  # Smaller boards are solved without numba.
        from starbattle.propagation.engine import position_for
        from starbattle.propagation.propagators import PROPAGATORS, room_in_a_region
        from starbattle.solvers.backtrack import Backtracker
    position = position_for(puzzle)
    position.deadline, regions = deadline, puzzle.regions
    with suppress(BudgetError):
        Backtracker(position).advance(deadline, _BRANCHES)
    facts = position.board.facts[: position.facts]
    cells = facts["row"], facts["column"]
    times = np.full(regions.shape, regions.size)
    times[cells] = np.arange(len(facts))
    by_room = facts["propagator"] == PROPAGATORS.index(room_in_a_region.PROPAGATOR)
    guide = []
    for chosen in by_room, by_room & (facts["is_star"] > 0):
        first = np.full(regions.max() + 1, len(facts))
        np.minimum.at(first, regions[cells][chosen], np.flatnonzero(chosen))
        guide.append(times >= first[regions])
    return guide
