"""Proofs by CP-SAT that no puzzle can keep some rules, or need them."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from starbattle.errors import BudgetError, ImpossibleError
from starbattle.generation.draft import Draft, blank
from starbattle.generation.goals.needed import added_rules
from starbattle.generation.job import Job
from starbattle.generation.request import Request
from starbattle.generation.stages.place import placed_by_cpsat
from starbattle.own_rule import Constraints
from starbattle.puzzle import Puzzle, units_of
from starbattle.solvers.backtrack import BacktrackSolver
from starbattle.solvers.cpsat.placing import is_soon_refuted
from starbattle.solvers.cpsat.solver import CpSat
from starbattle.solvers.oracle import BRANCHES, Oracle
from starbattle.vocabulary import counted, shape_of, side_named

_MOST_LISTED = 81
"""The cells of the largest board whose placements may be few enough to list."""


def refuse_hopeless_constraints(request: Request, job: Job) -> None:
    board = blank(np.ones(shape_of(request.size), bool), request.stars, request.all_rules)
    if is_soon_refuted(board, job.deadline):
        raise ImpossibleError(
            f"no placement of the stars on a board of size {side_named(request.size)} keeps the "
            "constraints and the other rules"
        )


def refuse_hopeless_rules(draft: Draft, job: Job) -> None:
    any_size = replace(draft.limits, largest=draft.regions.size)  # A later plan may allow that.
    placed_by_cpsat(Draft(draft.size, draft.stars, any_size, draft.chance), (), job)
    rules, everywhere = draft.limits.rules, np.ones(draft.regions.shape, bool)
    board = blank(everywhere, draft.stars, rules)
    fewer = {f"the rule {name}": without for name, without in added_rules(rules).items()}
    for at in range(len(rules.twins)):
        fewer[f"twin {at + 1}"] = rules.replace(twins=rules.twins[:at] + rules.twins[at + 1 :])
    for name, without in fewer.items():
        loose = blank(everywhere, draft.stars, without)
        if not _may_break(board, loose, job):
            raise ImpossibleError(
                f"no puzzle can need {name}: every placement that keeps the other rules "
                "keeps that one too. Leave it out"
            )
    # A board is needed for a placement that it alone rules out, and one more is the solution.
    wanted = len(draft.boards) + 1 if rules.twins or draft.twins else 0
    if (found := len(list(islice(Oracle(board, job.deadline).solutions({}), wanted)))) < wanted:
        raise ImpossibleError(
            f"no puzzle can need {len(draft.layouts)} boards: without those that are to be laid "
            f"out, the rules leave only {counted(found, 'placement')}"
        )


def _may_break(strict: Puzzle, loose: Puzzle, job: Job) -> bool:
    """False if it is proved that each solution of the loose board solves the strict one too."""
    rule = units_of(strict).own_rule
    if not rule or loose.rules.constraints:
        return bool(CpSat(loose, job.deadline, constraints=_breaking(strict, loose)).find({}))
    # A rule with variables of its own has no negation, so the placements are tried one by one.
    if not rule.constraints:
        return False
    with suppress(BudgetError):
        if loose.regions.size <= _MOST_LISTED:
            placements = BacktrackSolver(loose, job.deadline, BRANCHES).solutions({})
            return not all(map(rule.is_kept_by, placements))
    return True


def _breaking(strict: Puzzle, loose: Puzzle) -> Constraints:
    """The constraint that the stars break something which only the strict board asks."""
    units, fewer = units_of(strict), units_of(loose)
    tiles = sorted(set(units.geometry.tiles).difference(fewer.geometry.tiles))
    quotas = sorted({it for _, it in units.quotas()}.difference(it for _, it in fewer.quotas()))

    def add(model: Any, cells: Any) -> None:
        faults = [sum(cells[r][c] for r, c in tile) > 1 for tile in tiles]
        faults += [sum(cells[r][c] for r, c in own) != stars for own, stars in quotas]
        chosen = [model.new_bool_var("") for _ in faults]
        for fault, is_chosen in zip(faults, chosen, strict=True):
            model.add(fault).only_enforce_if(is_chosen)
        model.add_bool_or(chosen)

    return add
