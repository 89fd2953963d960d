"""The file from which an estimate resumes: its question and plan, and then a line for each run."""

import json
import math
from dataclasses import asdict
from typing import Any

from starbattle.batch.journal import Journal, OtherJobError
from starbattle.generation.options import Seed, a_seed
from starbattle.research.rarity.mixing import Mixing
from starbattle.research.rarity.runs import Plan, Run, Tally
from starbattle.research.rarity.space import Space
from starbattle.research.rarity.splitting import Ladder
from starbattle.support.arguments import whole
from starbattle.vocabulary import Record


class Store:
    """What is known of one estimate, all of it kept in the journal too.

    Without a seed, it takes the stored one.
    """

    def __init__(self, journal: Journal, space: Space, seed: Seed | None) -> None:
        self._journal, self._space, self._given_seed = journal, space, seed
        self.seed = a_seed(seed)
        self.plan: Plan | None = None
        self.runs: list[Run] = []
        journal.resume(self._take, "delete it, or store this estimate in another file")

    def _take(self, record: Record) -> None:
        if self.plan:
            self.runs.append(_run(record, len(self.runs) + 1, self._space, self.plan))
            return
        is_same_seed = self._given_seed is None or record.get("seed") == self.seed
        if record.get("estimate") != self._space.to_record() or not is_same_seed:
            raise OtherJobError("holds another estimate")
        self.seed, self.plan = a_seed(record["seed"]), _plan(record)

    def begin(self, plan: Plan) -> None:
        self.plan, head = plan, {"estimate": self._space.to_record(), "seed": self.seed}
        self._journal.append(json.dumps(head | plan._asdict() | {"mixing": asdict(plan.mixing)}))

    def add(self, run: Run) -> Run:
        self.runs.append(run)
        self._journal.append(json.dumps({"estimate": len(self.runs)} | run._asdict()))
        return run


def _counts(values: Any) -> list[int]:
    return [whole("a count", value) for value in values]


def _figures(values: Any) -> list[float]:
    if not all(0 <= value < math.inf for value in values):
        raise ValueError
    return list(map(float, values))


def _plan(record: Record) -> Plan:
    mixing, pilot, ladder = Mixing(**record["mixing"]), Tally(*_counts(record["pilot"])), None
    _figures([mixing.r_hat, mixing.ess])
    if record["ladder"] is not None:
        placements, limits = record["ladder"]
        ladder = Ladder(whole("a count", placements, 1), _counts(limits))
    if not all(_counts([mixing.autocorrelation_time, pilot.draws])) or (
        ladder and ladder.limits.count(0) != 2
    ):
        raise ValueError
    return Plan(mixing, pilot, ladder)


def _run(record: Record, number: int, space: Space, plan: Plan) -> Run:
    solvable, unique, *bounds = _figures([record["solvable"], record["unique"], *record["bounds"]])
    tally, levels = Tally(*_counts(record["tally"])), plan.ladder.limits if plan.ladder else ()
    if (record["estimate"], tally.draws, len(bounds)) != (number, plan.draws(space), len(levels)):
        raise ValueError
    return Run(solvable, unique, tally, bounds)
