"""The census: all layouts of a size, by their number of solutions."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from starbattle.batch.journal import Journal, OtherJobError
from starbattle.batch.mapping import check_workers, mapped_in_time
from starbattle.compiled.struct import Array
from starbattle.errors import InputError, SolverError
from starbattle.research.layouts.halves import diagonals, tally_halves
from starbattle.research.layouts.space import LARGEST_EQUAL
from starbattle.research.layouts.walks import tally_joins, tally_tilings
from starbattle.support.arguments import board_size, whole
from starbattle.support.limits import Deadline
from starbattle.support.progress import is_watched, meter
from starbattle.vocabulary import LARGEST, Record, counted

_LARGEST_UNEQUAL = 6
_SHARES = 32
_TURNS = {2: 2, 3: 1, 4: 2, 5: 2}
"""The kinds of symmetry: a mirror, the half turn, a diagonal and a quarter turn. Each key is a
place among the `orientations`, and its value is how many of the eight symmetries are of that
kind."""


@dataclass(frozen=True)
class Census:
    """The result of `census`: how many layouts of one size have each number of solutions.

    The numbers are exact. Rotations and reflections count as different layouts.
    """

    size: int
    """The number of cells along a side of the board."""
    stars: int
    """The number of stars in each row, column and region."""
    equal: bool
    """Whether only layouts whose regions all have `size` cells were counted."""
    by_solutions: Mapping[int, int] = field(repr=False, hash=False)
    """For each number of solutions that occurs, how many layouts have it."""
    up_to_symmetry: "Census | None" = field(default=None, repr=False)
    """The same census, with all rotations and reflections of a layout counted as one."""

    @property
    def layouts(self) -> int:
        """The total number of layouts."""
        return sum(self.by_solutions.values())

    @property
    def unsolvable(self) -> int:
        """The number of layouts with no solution."""
        return self.by_solutions.get(0, 0)

    @property
    def unique(self) -> int:
        """The number of layouts with exactly one solution."""
        return self.by_solutions.get(1, 0)

    def to_record(self) -> Record:
        """Return the census as a dictionary that can be written as JSON."""
        asked = {"size": self.size, "stars": self.stars, "equal": self.equal}
        merged = self.up_to_symmetry
        return asked | self._figures() | ({"up_to_symmetry": merged._figures()} if merged else {})

    def _figures(self) -> Record:
        totals = {"layouts": self.layouts, "unsolvable": self.unsolvable, "unique": self.unique}
        return totals | {"by_solutions": dict(self.by_solutions)}

    def __repr__(self) -> str:
        totals = f"{self.layouts} layouts, {self.unsolvable} unsolvable, {self.unique} unique"
        equal = ", equal regions" if self.equal else ""
        return f"<Census of {self.size}/{self.stars}{equal}: {totals}>"

    def __str__(self) -> str:
        both = [self, self.up_to_symmetry] if self.up_to_symmetry else [self]
        rows = [["solutions", "share", "layouts", "up to symmetry"][: 2 + len(both)]]
        for solutions, layouts in self.by_solutions.items():
            counts = (f"{each.by_solutions[solutions]:,}" for each in both)
            rows.append([str(solutions), f"{layouts / self.layouts:.3%}", *counts])
        rows.append(["any", "", *(f"{each.layouts:,}" for each in both)])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        title = f"{self.size} by {self.size}, {counted(self.stars, 'star')}"
        lines = ("  ".join(map(str.rjust, row, widths)) for row in rows)
        return "\n".join([f"{title}, equal regions" if self.equal else title, *lines])


class _Part(NamedTuple):
    """One piece of the work.

    Its name says which layouts it counts, and identifies it in a store.
    """

    name: str
    turn: int
    tally: Callable[[Deadline], Array]


def _parts(size: int, stars: int, equal: bool) -> Iterator[_Part]:
    if equal:
        for turn, parts in ({0: _SHARES} | dict.fromkeys(_TURNS, 1)).items():
            for part in range(parts):
                tally = partial(tally_tilings, size, stars, turn, (part, parts))
                yield _Part(f"turn {turn}, share {part + 1} of {parts}", turn, tally)
        return
    for diagonal in diagonals(size):
        name = "diagonal " + "".join(map(str, diagonal))
        yield _Part(name, 0, partial(tally_halves, diagonal, stars))
    for turn in _TURNS:
        yield _Part(f"turn {turn}", turn, partial(tally_joins, size, stars, turn))


def _tally(part: _Part, deadline: Deadline) -> list[int]:
    return list(part.tally(deadline).tolist())


def census(
    size: int,
    stars: int = 1,
    *,
    equal: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    store: str | os.PathLike[str] | None = None,
    time_limit: float | None = None,
) -> Census:
    """Count all layouts of a size by their number of solutions: up to size 6, or 7 if `equal`.

    Args:
        size: Cells a side.
        stars: The stars in each unit. With more than one, no board this small has a solution.
        equal: Only layouts in which each region has `size` cells.
        jobs, scheduler: Spread the work over local cores, or over a Dask cluster.
        store: A file that takes each finished part, and from which the same census resumes.
        time_limit: Seconds, after which it raises `TimeLimitError`.

    >>> import starbattle as sb
    >>> found = sb.census(4)
    >>> found.layouts, found.unique, found.up_to_symmetry.unique
    (62741, 11760, 1479)
    """
    size, stars, equal = board_size(size), whole("stars", stars, 1, LARGEST), bool(equal)
    if size > (LARGEST_EQUAL if equal else _LARGEST_UNEQUAL):
        raise InputError(
            f"a census reaches size {_LARGEST_UNEQUAL}, or {LARGEST_EQUAL} with equal regions; "
            "estimate reaches further"
        )
    check_workers(jobs, scheduler)
    parts, deadline = list(_parts(size, stars, equal)), Deadline(time_limit)
    subject = {"census": size, "stars": stars, "equal": equal}
    heads = [subject | {"part": part.name} for part in parts]
    tallies: list[list[int]] = []
    with ExitStack() as stack:
        journal = stack.enter_context(closing(Journal(store, '{"census": ')))
        journal.resume(partial(_take, heads, tallies), "store this census in another file")
        shown = stack.enter_context(meter("census", len(parts), is_watched()))
        shown.done = len(tallies)
        results = mapped_in_time(_tally, parts[len(tallies) :], jobs, scheduler, deadline)
        for tally in stack.enter_context(closing(results)):
            journal.append(json.dumps(heads[len(tallies)] | {"tally": tally}))
            tallies.append(tally)
            shown.done = len(tallies)
            if len(tallies) < len(parts):
                deadline.check()
    every, merged = _totals(parts, tallies)
    return Census(size, stars, equal, every, Census(size, stars, equal, merged))


def _take(heads: list[Record], tallies: list[list[int]], record: Record) -> None:
    tally = record.pop("tally", None)
    if [record] != heads[len(tallies) : len(tallies) + 1]:
        raise OtherJobError("holds another census")
    whole("the number of counts", len(tally), 1)
    tallies.append([whole("a count", layouts) for layouts in tally])


def _totals(parts: list[_Part], tallies: list[list[int]]) -> tuple[dict[int, int], dict[int, int]]:
    """Add up the parts: first for all layouts, and then up to symmetry.

    By Burnside's lemma, the number of classes is the average number of layouts that a symmetry
    leaves unchanged.
    """
    every, kept = Counter[int](), Counter[int]()
    for part, tally in zip(parts, tallies, strict=True):
        for solutions, layouts in enumerate(tally):
            every[solutions] += 0 if part.turn else layouts
            kept[solutions] += layouts * _TURNS.get(part.turn, 1)
    if any(layouts % 8 for layouts in kept.values()):
        raise SolverError("the parts of the census do not fit together; is its store damaged?")
    return dict(+every), {solutions: layouts // 8 for solutions, layouts in (+kept).items()}
