"""A unit that has its stars takes no more."""

from starbattle.compiled.bits import each
from starbattle.compiled.jit import routine
from starbattle.propagation.board import (
    REGION,
    ROW,
    Board,
    Change,
    Fact,
    Reason,
    Stale,
    contradict,
    find_empty,
    find_in_region,
)
from starbattle.propagation.lists.counts import sweep_full_units
from starbattle.propagation.position import Position
from starbattle.propagation.propagator import Argument, Finding, Propagator
from starbattle.propagation.sentences import say


@routine
def _sweep(board: Board, stale: Stale) -> None:
    for kind, units in enumerate((stale.rows, stale.columns, stale.regions)):
        for unit in each(units):
            need = board.need[kind, unit]
            if need <= 0:
                if kind == REGION:
                    reason = Reason(ROW, 0, 1 << unit, need, 0)
                    find_in_region(board, unit, ROW, -1 if board.left[unit] else 0, reason)
                else:
                    reason = Reason(kind, 1 << unit, 0, need, 0)
                    find_empty(board, kind, unit, -1, reason)
                if need < 0:
                    contradict(board, reason)


@routine
def _needs_recheck(fact: Fact, change: Change) -> bool:
    return change.is_own


def _argue(position: Position, finding: Finding) -> Argument:
    """Word a finding, which may be about all the full units at once."""
    units, total = finding.units, position.takes(*finding.units)
    if not finding.cells:
        sentence = "overfull" if total else "unwanted"
        return Argument(say(sentence, units=units, stars=say("stars", count=total)), finding, ())
    return Argument(say("full" if total else "starless", units=units, total=total), finding, ())


PROPAGATOR = Propagator(
    "full unit", _sweep, sweep_full_units, _argue, "Count the stars in {units}.", _needs_recheck
)
