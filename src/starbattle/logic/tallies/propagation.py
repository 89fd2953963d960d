"""Following claims to their consequences, round by round.

A claim is a number, and its opposite is `claim ^ 1`. A rule lists claims, each in an *entry*, and
is of one of two kinds. A *sum* lets only so many of its claims hold. A *group* has arrangements,
each entry has the set of those that fit its claim, and some arrangement must fit all that hold.
"""

from typing import NamedTuple

from starbattle.compiled.jit import kernel, routine
from starbattle.compiled.struct import Array, Struct
from starbattle.deduction.board import CHUNK

UNKNOWN = 2**30
"""The `since` of a claim that is not known to hold."""

GRANTED, IMPLIED = -1, -2
"""Reasons that are no rule: supposed or shown elsewhere, and weaker than the claim before it."""

UNTRIED, HARMLESS, OPEN, REFUTED = range(4)
"""What came of supposing a claim. All that follows from a harmless claim is harmless too."""


class Rules(NamedTuple):
    """Arrays that end in `_at` give, for each item and one more, where its run begins."""

    sums: int
    """The first so many rules are sums."""
    weaker: Array
    """For each claim, the next weaker one about the same cells, or -1."""
    entries_at: Array
    claim: Array
    rule: Array
    uses_at: Array
    uses: Array
    """The entries of each claim."""
    fits_at: Array
    fits: Array
    spare_at: Array


class Progress(Struct):
    committed: int
    found: int
    broken: int
    """The rule that has found a contradiction, or -1."""
    work: int


class Known(NamedTuple):
    trail: Array
    """The claims that hold, in the order found."""
    since: Array
    """For each claim, its place in the trail."""
    reason: Array
    """For each claim, the rule that found it."""
    spare: Array
    """For a sum, how many more claims may hold. For a group, the arrangements that are left."""
    settled: Array
    """`spare` as it was before the claim that is being supposed."""
    stale: Array
    witness: Array
    """For each entry, the word in which a fitting arrangement was last seen."""


@routine
def _find(rules: Rules, known: Known, progress: Progress, claim: int, reason: int) -> None:
    while claim >= 0 and known.since[claim] == UNKNOWN:
        known.trail[progress.found] = claim
        known.since[claim], known.reason[claim] = progress.found, reason
        progress.found += 1
        claim, reason = rules.weaker[claim], IMPLIED


@routine
def _commit(rules: Rules, known: Known, progress: Progress) -> None:
    for claim in known.trail[progress.committed : progress.found]:
        for entry in rules.uses[rules.uses_at[claim] : rules.uses_at[claim + 1]]:
            rule = rules.rule[entry]
            spare = known.spare[rules.spare_at[rule] : rules.spare_at[rule + 1]]
            progress.work += 1 + len(spare) // 16
            if rule < rules.sums:
                spare[0] -= 1
                known.stale[rule] = True
                continue
            fits, lost = rules.fits[rules.fits_at[entry] :], 0
            for word in range(len(spare)):
                lost |= spare[word] & ~fits[word]
                spare[word] &= fits[word]
            known.stale[rule] |= lost != 0
    progress.committed = progress.found


@routine
def _check_sum(rules: Rules, known: Known, progress: Progress, rule: int) -> bool:
    """A claim fails if it, and the weaker ones that it brings, are more than the sum can spare."""
    spare, cost = known.spare[rules.spare_at[rule]], 0
    for claim in rules.claim[rules.entries_at[rule] : rules.entries_at[rule + 1]]:
        if rules.weaker[claim] < 0:
            cost = 0  # The claims about each part come together, weakest first.
        cost += known.since[claim] >= progress.committed
        if cost > spare >= 0:
            _find(rules, known, progress, claim ^ 1, rule)
    return bool(spare >= 0)


@routine
def _check_group(rules: Rules, known: Known, progress: Progress, rule: int) -> bool:
    """A claim fails if none of the arrangements that are left fits it."""
    left = known.spare[rules.spare_at[rule] : rules.spare_at[rule + 1]]
    if not left.any():
        return False
    for entry in range(rules.entries_at[rule], rules.entries_at[rule + 1]):
        claim, fits = rules.claim[entry], rules.fits[rules.fits_at[entry] :]
        word = known.witness[entry]
        if known.since[claim ^ 1] != UNKNOWN or left[word] & fits[word]:
            continue
        progress.work += len(left) // 4
        for word in range(len(left)):
            if left[word] & fits[word]:
                known.witness[entry] = word
                break
        else:
            _find(rules, known, progress, claim ^ 1, rule)
    return True


@routine
def _follow(rules: Rules, known: Known, progress: Progress, rounds: int) -> int:
    """Play up to so many rounds, and then look once more for a contradiction."""
    for _ in range(rounds + 1):
        _commit(rules, known, progress)
        for rule in range(len(known.stale)):
            if known.stale[rule]:
                known.stale[rule] = False
                progress.work += (rules.entries_at[rule + 1] - rules.entries_at[rule]) // 4
                if rule < rules.sums:
                    holds = _check_sum(rules, known, progress, rule)
                else:
                    holds = _check_group(rules, known, progress, rule)
                if not holds:
                    progress.broken = rule
                    return REFUTED
        if progress.found == progress.committed:
            return HARMLESS
    return OPEN


@kernel
def grant(rules: Rules, known: Known, progress: Progress, claim: int) -> None:
    """Take a claim to hold, unless it is -1, and play until the rules have no more to say."""
    _find(rules, known, progress, claim, GRANTED)
    _follow(rules, known, progress, len(known.trail))


@kernel
def try_claims(rules: Rules, known: Known, progress: Progress, rounds: int, came: Array) -> None:
    """Suppose some of the untried claims, each alone, and note what came of them."""
    start, stop = progress.committed, progress.work + CHUNK
    for word in range(len(known.spare)):
        known.settled[word] = known.spare[word]
    for claim in range(len(came)):
        if came[claim] == UNTRIED and progress.work < stop:
            _find(rules, known, progress, claim, GRANTED)
            came[claim] = _follow(rules, known, progress, rounds)
            for found in known.trail[start : progress.found]:
                known.since[found] = UNKNOWN
                if came[claim] == HARMLESS:
                    came[found] = HARMLESS
            for word in range(len(known.spare)):
                known.spare[word] = known.settled[word]
            known.stale[:] = False
            progress.committed = progress.found = start
            progress.broken = -1
