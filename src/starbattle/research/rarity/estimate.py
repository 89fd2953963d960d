"""Estimating the shares of layouts that are solvable and unique."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain
from numbers import Real

from starbattle.batch.journal import Journal
from starbattle.batch.mapping import check_workers, mapped_in_time
from starbattle.errors import InputError, TimeLimitError
from starbattle.generation.options import Seed
from starbattle.research.rarity.mixing import Mixing
from starbattle.research.rarity.runs import Run, draft_plans, run
from starbattle.research.rarity.shares import EstimatedShare, agree, share_of
from starbattle.research.rarity.space import a_space, board_named
from starbattle.research.rarity.store import Store
from starbattle.rules import Rules
from starbattle.support.arguments import brief
from starbattle.support.limits import Deadline
from starbattle.support.progress import Meter, is_watched, meter
from starbattle.vocabulary import Record, Size, counted

_SHARES = "solvable", "unique"
_FINEST = 0.001
_MOST_DISAGREEING, _MOST_RUNS = 200, 10**6
_LOOKS_APART = 50
"""The intervals are worked out again whenever the runs have grown by one part in this many."""
_UNKNOWN = EstimatedShare(0.0, 0.0, 1.0, "sampling")


@dataclass(frozen=True)
class Estimate:
    """The result of `estimate`: how many of all layouts are solvable, and how many are unique."""

    size: Size
    """The number of cells along a side of the board; for a rectangle, `(rows, columns)`."""
    stars: int
    """The number of stars in each row, column and region, unless `rules` differ."""
    rules: Rules
    """The rules of the variant; `Rules()` for the classic game."""
    min_region: int
    """The fewest cells that a region of these layouts has."""
    seed: Seed
    """The seed, which gives the same estimate again."""
    solvable: EstimatedShare
    """The share of layouts that have a solution."""
    unique: EstimatedShare
    """The share of layouts that have exactly one solution."""
    runs: int
    """How many independent runs the intervals rest on."""
    mixing: Mixing | None
    """How well the walk mixed; None if the time ran out before that was known."""
    caveat: str | None
    """Why the interval is wider than was asked; None if it is not."""

    def to_record(self) -> Record:
        """Return the estimate as a dictionary that can be written as JSON."""
        return asdict(self) | {"rules": self.rules.to_record()}

    @property
    def _subject(self) -> str:
        return board_named(self.size, self.stars, self.rules, self.min_region)

    def __repr__(self) -> str:
        shares = f"solvable {self.solvable}, unique {self.unique}"
        caveat = f"; {self.caveat}" if self.caveat else ""
        return f"<Estimate for {self._subject}: {shares}{caveat}>"

    def __str__(self) -> str:
        lines = [self._subject]
        for name, share in zip(_SHARES, (self.solvable, self.unique), strict=True):
            lines.append(f"{name:8}  {share}, by {share.method}")
        lines.append(f"95% intervals, from {counted(self.runs, 'run')} with seed {self.seed}")
        if self.mixing:
            lines.append(f"the walk: {self.mixing}")
        if self.caveat:
            lines.append(self.caveat)
        return "\n".join(lines)


def estimate(
    size: Size,
    stars: int = 1,
    *,
    rules: Rules | None = None,
    min_region: int = 1,
    precision: float = 0.1,
    seed: Seed | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    store: str | os.PathLike[str] | None = None,
    time_limit: float | None = None,
) -> Estimate:
    """Estimate the shares of all layouts that are solvable and unique, each with a 95% interval.

    It makes independent runs until the interval of `unique` is narrow enough. If the time runs out
    first, or the runs disagree, the intervals are wider and the result's `caveat` says why.

    Args:
        size: Cells a side, up to 64; or a rectangle's `(rows, columns)`.
        stars: The stars in each row, column and region.
        rules: The `Rules` of a variant. Its areas and twins stay as they are given.
        min_region: Only layouts in which every region has at least this many cells.
        precision: How far the interval of `unique` may reach to each side, as a share of its value.
        seed: A number or any text. By default, the store's seed or a random one is used.
        jobs, scheduler: Spread the runs over local cores, or over a Dask cluster.
        store: A file that takes each finished run. The same estimate resumes from it, and so does
            one with another `precision`.
        time_limit: Seconds, after which it returns what it has.

    >>> import starbattle as sb
    >>> found = sb.estimate(5, seed=1)
    >>> found.unique.low < 14303068 / 72137699 < found.unique.high
    True
    """
    space, deadline = a_space(size, stars, rules, min_region), Deadline(time_limit)
    if not (isinstance(precision, Real) and _FINEST <= precision <= 1):
        raise InputError(
            f"precision is a share from {_FINEST} to 1, such as 0.1 for 10%, not {brief(precision)}"
        )
    check_workers(jobs, scheduler)
    runs: list[Run] = []
    with (
        closing(Journal(store, '{"estimate": ')) as journal,
        meter("estimate", 1, is_watched()) as shown,
    ):
        known = Store(journal, space, seed)
        plan, shown.status = known.plan, "choosing a method"
        try:
            if plan is None:
                for draft in draft_plans(space, known.seed, deadline):
                    plan = draft
                known.begin(plan := draft)
            task = partial(run, space, plan, known.seed)
            numbers = range(len(known.runs), _MOST_RUNS)
            with closing(mapped_in_time(task, numbers, jobs, scheduler, deadline)) as fresh:
                source = chain(known.runs, map(known.add, fresh))
                caveat = _gather(runs, source, partial(share_of, space, plan), precision, shown)
        except TimeLimitError as error:
            caveat = f"{error}, so the intervals are wider than was asked"
    solvable, unique = (share_of(space, plan, name, runs) if plan else _UNKNOWN for name in _SHARES)
    asked = space.size, space.stars, space.rules, space.min_region, known.seed
    return Estimate(*asked, solvable, unique, len(runs), plan.mixing if plan else None, caveat)


def _gather(
    runs: list[Run],
    source: Iterator[Run],
    share: Callable[[str, list[Run]], EstimatedShare],
    precision: float,
    shown: Meter,
) -> str | None:
    """Add to `runs` until they are enough. Returns the caveat, if there is one."""
    next_look = 1
    for each in source:
        runs.append(each)
        if len(runs) < next_look:
            continue
        next_look += len(runs) // _LOOKS_APART + 1
        unique = share("unique", runs)
        shown.status = f"{counted(len(runs), 'run')}, unique {unique}"
        if all(agree([getattr(it, name) for it in runs]) for name in _SHARES):
            if _reach(unique) <= precision:
                return None
        elif len(runs) >= _MOST_DISAGREEING:
            return _disagreement(runs)
    return f"{len(runs):,} runs did not reach the precision"


def _reach(share: EstimatedShare) -> float:
    return max(share.high - share.value, share.value - share.low) / share.value


def _disagreement(runs: list[Run]) -> str:
    if not any(it.unique for it in runs):
        return f"{len(runs)} runs found no unique layout, so the interval of its share is wide"
    return f"{len(runs)} runs disagree: a few outweigh the rest, so the intervals are wide"
