"""Trimming a ledger to what one conclusion needs.

The ledger only says which rule found each claim. Here a rule is asked which earlier claims it
cannot do without, and each what-if that is needed is played again.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from operator import and_

from starbattle.errors import SolverError
from starbattle.logic.tallies.ledger import Ledger
from starbattle.logic.tallies.rules import Group, Sum
from starbattle.support.limits import Deadline


@dataclass(frozen=True)
class Link:
    """One use of a rule. With no conclusion, it is a contradiction."""

    rule: Sum | Group
    premises: tuple[int, ...]
    conclusions: tuple[int, ...]


@dataclass(frozen=True)
class WhatIf:
    """Links that lead from the opposite of the conclusion to a contradiction."""

    links: tuple[Link, ...]
    conclusions: tuple[int]


def prove(
    ledger: Ledger, goal: int | None, told: Collection[int], deadline: Deadline
) -> list[Link | WhatIf]:
    """The arguments that end in a claim, or in the ledger's contradiction. This uses the ledger up.

    Claims that are `told` need no argument.
    """
    tracer, trail = _Tracer(ledger, told), ledger.trail
    arguments: list[Link | WhatIf] = []
    if goal is None:
        arguments.append(tracer.link(None))
    else:
        tracer.needed.add(goal)
    for claim in reversed(trail):
        if claim in tracer.needed and claim not in told:
            deadline.check()
            arguments.append(tracer.link(claim) if ledger.reason(claim) else tracer.what_if(claim))
    return arguments[::-1]


class _Tracer:
    def __init__(self, ledger: Ledger, told: Collection[int]) -> None:
        self._ledger = ledger
        self.needed = set(told)

    def what_if(self, claim: int) -> WhatIf:
        ledger, start = self._ledger, self._ledger.since(claim)
        ledger.rewind(start)
        ledger.grant(claim ^ 1)
        supposed = ledger.trail[start:]
        self.needed.difference_update(supposed)
        links = [self.link(None)]
        links += (self.link(c) for c in supposed[:0:-1] if c in self.needed)
        self.needed.difference_update(supposed)
        return WhatIf(tuple(links[::-1]), (claim,))

    def link(self, claim: int | None) -> Link:
        """Find few premises for a claim, or for the contradiction. They are then needed."""
        ledger = self._ledger
        rule = ledger.broken if claim is None else ledger.reason(claim)
        if rule is None:
            raise SolverError("a what-if on tallies did not end in its contradiction")
        stop = len(ledger.trail) if claim is None else ledger.since(claim)
        known = sorted((c for c in rule.claims if ledger.since(c) < stop), key=self._cost)
        denied = [] if claim is None else [claim ^ 1]
        enough: Iterable[int]
        if isinstance(rule, Sum):
            enough = self._overspend(rule, denied, known)
        else:
            enough = _rule_out(rule, denied, known)
        premises = sorted(set(map(ledger.source, enough)), key=ledger.since)
        self.needed.update(premises)
        return Link(rule, tuple(premises), () if claim is None else (claim,))

    def _cost(self, claim: int) -> tuple[bool, int]:
        """A claim that is needed anyway is free. Of the others, an early one rests on less."""
        return self._ledger.source(claim) not in self.needed, self._ledger.since(claim)

    def _overspend(self, rule: Sum, denied: list[int], known: list[int]) -> list[int]:
        """Cheap bounds, one a part, that with the denied one are more than the sum can spare.

        Each part has a run of known bounds, weakest first. While they exceed the spare by more
        than one, the dearest of the strongest is given up.
        """
        runs, excess = [], -rule.spare - 1
        for tally in rule.parts.values():
            bounds = tally.claims(rule.is_least)
            if denied and denied[0] in bounds:
                excess += bounds.index(denied[0]) + 1
            else:
                runs.append([claim for claim in bounds if claim in known])
        for _ in range(excess + sum(map(len, runs))):
            max(filter(None, runs), key=lambda run: self._cost(run[-1])).pop()
        return [run[-1] for run in runs if run]


def _rule_out(rule: Group, denied: list[int], known: list[int]) -> Iterator[int]:
    """Claims that with the denied one leave no arrangement.

    From the last back, a claim is kept only if those before it and those kept do not suffice.
    """
    fits = (rule.fits[rule.claims.index(claim)] for claim in [*denied, *known])
    every, *sets = (int.from_bytes(words.tobytes()) for words in [rule.every, *fits])
    kept = sets.pop(0) if denied else every
    befores = list(accumulate(sets, and_, initial=every))
    for claim, own, before in reversed(list(zip(known, sets, befores, strict=False))):
        if before & kept:
            kept &= own
            yield claim
