"""A unit that has its stars takes no more."""

from starbattle.compiled.bits import each
from starbattle.compiled.jit import routine
from starbattle.deduction.board import (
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
from starbattle.deduction.lists.counts import sweep_full_units
from starbattle.deduction.phrases import agree, are_empty, capital, units_named
from starbattle.deduction.position import Position
from starbattle.deduction.propagator import Argument, Finding, Propagator
from starbattle.vocabulary import counted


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
    units = finding.units
    stars = position.takes(*units)
    if not finding.cells:
        text = (
            f"has more than {counted(stars, 'star')}." if stars else "takes no star, but has one."
        )
    elif not stars:
        text = f"{agree(units, 'takes', 'take')} no star, so {are_empty(finding.empty)}."
    elif len(units) == 1:
        text = f"has its {'star' if stars == 1 else 'stars'}, so {are_empty(finding.empty)}."
    else:
        text = "have their stars, so their other cells are empty."
    return Argument(f"{capital(units_named(units))} {text}", finding, ())


PROPAGATOR = Propagator(
    "full unit", _sweep, sweep_full_units, _argue, "Count the stars in {units}.", _needs_recheck
)
