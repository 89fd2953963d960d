"""Reshaping in relay, for boards whose rivals are too many to end one by one.

Annealing on logic settles all but a part of the board, and rivals finish that part. If they keep
coming, logic takes over again, and leaves them a smaller one.
"""

from collections import deque
from contextlib import suppress

from starbattle.compiled.chance import Chance
from starbattle.deduction.position import Position
from starbattle.errors import BudgetError
from starbattle.generation.anneal import anneal
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.plans.parts import Plan
from starbattle.generation.rivals import ending_rivals


def reshape_in_relay(draft: Draft, plan: Plan, chance: Chance, job: Job) -> None:
    for most_open in plan.relay:
        position, proposals = Position(draft.regions, draft.stars), plan.passes * plan.proposals
        anneal(position, draft, plan.solving, proposals, draft.size**2 - most_open, job)
        if position.open_cells > most_open:
            raise BudgetError("logic stayed stuck")
        with suppress(BudgetError):
            deque(ending_rivals(draft, plan, chance, job), 0)
            return
    raise BudgetError("new rivals kept coming")
