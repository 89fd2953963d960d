"""Making a large board harder, by spoiling its easy solve at one place after another.

Once a starless cell is known to be empty, its region does not matter. So after such a cell has
moved, the board is as solvable as before if some harder step empties the cell where propagation
stops. The places are spoilt from the end of the solve backwards, so none undoes another.
"""

from dataclasses import dataclass

import numpy as np

from starbattle.compiled.chance import ONE, below, tolerance
from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array
from starbattle.explaining.path import Path, Technique, Techniques
from starbattle.explaining.what_if import WhatIf
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.layout import Layout, ShapeCosts, is_star, shape_cost, undo
from starbattle.generation.moves import give_away
from starbattle.generation.stages.revise import follow, sure_facts, unfollow
from starbattle.propagation.board import CHUNK
from starbattle.propagation.boards import AnyBoard, cell_of, is_open
from starbattle.propagation.engine import settle, settle_board
from starbattle.propagation.position import Position
from starbattle.propagation.propagators import CONTRADICTING
from starbattle.propagation.supposing import NEVER, try_stars

_PROPOSALS, _BATCH, _WIDENING = 150_000, 500, 64
"""The most moves that are tried for one step, and in one call of the kernel; and how many half
steps further back the last of them may be."""
_NONE = -1


@routine
def _is_stuck(board: AnyBoard, layout: Layout) -> bool:
    """Whether a cell of the latest move is open."""
    is_stuck = False
    for shift in layout.shifts[: layout.shifted]:
        is_stuck |= bool(is_open(board, shift.row * layout.width + shift.column))
    return is_stuck


@kernel
def _take_back(board: AnyBoard, layout: Layout, sure: int, facts: int, saved: Array) -> None:
    unfollow(board, layout, sure, facts, saved)
    undo(layout)


@kernel
def _walk(
    board: AnyBoard, layout: Layout, costs: ShapeCosts, propagators: int, span: Array, saved: Array
) -> int:
    """Move the cells of a span of the facts, until propagation no longer decides one.

    Returns how many facts that move left sure, or `_NONE` if a batch of moves had no such one.
    """
    facts, stop = board.committed, board.work + CHUNK
    for _ in range(_BATCH):
        layout.proposed += 1
        cell = cell_of(board, span[0] + below(layout.stream, span[1] - span[0]))
        row, column = cell // layout.width, cell % layout.width
        if is_star(layout, row, column):
            continue
        ceiling = shape_cost(layout, costs) + tolerance(layout.stream, ONE)
        if not give_away(layout, row, column, 2) or shape_cost(layout, costs) > ceiling:
            undo(layout)
            continue
        sure = sure_facts(board, layout)
        follow(board, layout, sure, saved)
        settle_board(board, propagators)
        if _is_stuck(board, layout):
            return int(sure)
        if board.committed > facts:
            unfollow(board, layout, sure, facts, saved)
            undo(layout)
        if board.committed < facts or board.work > stop:
            break
    return _NONE


@dataclass(frozen=True)
class Spoil:
    """A move for a climb: make propagation stop sooner, at a place that needs a technique."""

    shape_costs: ShapeCosts
    propagators: int
    easier: Techniques
    """Those that must not get past the place."""
    technique: Technique
    step: int
    most_open: int
    """About how many more cells propagation should leave open, and the most in all."""
    least_rounds: int = 1
    """The fewest that a what-if may take."""

    def __call__(self, draft: Draft, job: Job) -> bool:
        position, layout = draft.position(), draft.any_board().layout
        position.deadline = job.deadline
        settle(position, self.propagators)
        saved = np.empty(draft.regions.size, position.board.facts.dtype)
        start, layout.proposed = position.facts, 0
        goal = max(start - self.step, position.board.cells - self.most_open, 0)
        while (facts := position.facts) > goal and layout.proposed < _PROPOSALS:
            job.report(position.open_cells)
            # The longer no place is found, the further back it is looked for.
            far = self.step * (3 + _WIDENING * layout.proposed // _PROPOSALS) // 2
            span = np.array([max(0, facts - far), facts - min(self.step, facts) // 2])
            sure = _walk(position.board, layout, self.shape_costs, self.propagators, span, saved)
            is_sooner = position.facts < facts and position.open_cells <= self.most_open
            if sure != _NONE and not (is_sooner and self._suits(position, layout)):
                _take_back(position.board, layout, sure, facts, saved)
        job.stats.proposals += layout.proposed
        return position.facts < start

    def _suits(self, position: Position, layout: Layout) -> bool:
        """Whether the technique empties the cells of the move, and the easier ones do not."""
        shifts = layout.shifts[: layout.shifted]
        cells = shifts["row"] * layout.width + shifts["column"]
        if isinstance(what_if := self.technique, WhatIf):  # No other cell need be tried.
            taken, last = np.full(position.regions.size, NEVER), self.propagators & CONTRADICTING
            for cell in cells[position.open_grid().flat[cells]]:
                try_stars(
                    position.board, self.propagators, last, (0, what_if.rounds), cell[None], taken
                )
                if not self.least_rounds <= taken[cell] < NEVER:
                    return False
        elif not _decides(Techniques([*self.easier.up_to(1), self.technique]), position, cells):
            return False
        return not _decides(self.easier, position, cells)


def _decides(techniques: Techniques, position: Position, cells: Array) -> bool:
    position.rewind(facts := position.facts)
    rounds = Path(position, techniques, position.deadline).rounds()
    is_decided = any(not position.open_grid().flat[cells].any() for _ in rounds)
    position.rewind(facts)
    return is_decided
