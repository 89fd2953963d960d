"""Reshaping towards a level: a walk among unique layouts, towards those that stop easier rules."""

from starbattle.errors import BudgetError
from starbattle.generation.chance import Chance
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.settings import Hardening, Reasoning
from starbattle.kernels.layout import take_back_move
from starbattle.kernels.nudge import nudge
from starbattle.limits import Deadline
from starbattle.logic.levels import solve_with, tally_rounds
from starbattle.logic.tallies.reckoner import solve_with_tallies
from starbattle.position import Position
from starbattle.solvers.backtrack import Backtracker

_BRANCHES = 2000


def harden(
    draft: Draft, settings: Hardening, allowed: Reasoning | None, chance: Chance, job: Job
) -> None:
    """Start from a draft that the allowed level solves; end with one that needs that level.

    A layout's height is the sum of the cells that each easier level leaves open.
    """
    position, height = Position(draft.regions, draft.stars), 0
    for leeway in chance.numbers(settings.moves, settings.leeway + 1).tolist():
        is_spent = position.board.work > settings.work
        if is_spent or not nudge(draft.layout, settings.tension, -settings.evenness):
            break
        job.stats.proposals += 1
        position.restart(draft.regions)
        judged = _judge(position, settings, allowed, height - leeway, job.deadline)
        if judged is None:
            take_back_move(draft.layout)
            continue
        height, stuck_cells = judged
        job.stats.moves += 1
        job.report(stuck_cells)
        if allowed is None and stuck_cells >= settings.stuck_cells:  # Level 5.
            stuck_cells = _open_after_tallies(position, job.deadline)
        if stuck_cells >= settings.stuck_cells:
            return
    raise BudgetError("no layout needed that level")


def _judge(
    position: Position,
    settings: Hardening,
    allowed: Reasoning | None,
    floor: int,
    deadline: Deadline,
) -> tuple[int, int] | None:
    """The height, and the cells left open by the hardest of the easier levels.

    None if the height is below the floor, or if the allowed level does not solve the layout.
    """
    height = stuck = 0
    for number, (rules, rounds) in enumerate(settings.easier):
        # No later level leaves more cells open than this one.
        least = -((height - floor) // (len(settings.easier) - number))
        stuck = solve_with(position, rules, rounds, deadline, enough=least - 1)
        if stuck < least or (stuck and number == 1 and not _is_unique(position, deadline)):
            return None
        height += stuck
    if stuck and allowed and solve_with(position, *allowed, deadline):
        return None
    return height, stuck


def _is_unique(position: Position, deadline: Deadline) -> bool:
    """Search throws out an ambiguous layout much sooner than the rules above level 2 do."""
    facts, backtracker = position.facts, Backtracker(position)
    try:
        return not backtracker.advance(deadline, _BRANCHES, by=2)
    except BudgetError:
        return False
    finally:
        position.rewind(facts)


def _open_after_tallies(position: Position, deadline: Deadline) -> int:
    """Tallies are slow, so only a layout that stops all else in level 4 is put to them."""
    if tally_rounds(position.size, position.board.stars):
        solve_with_tallies(position, deadline)
    return position.open_cells
