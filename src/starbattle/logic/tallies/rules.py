"""The two rules on parts, written out for one position in the form that the kernels follow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from starbattle.logic.tallies.arrangements import around, arrangements, masks, words
from starbattle.logic.tallies.claims import Band, Claims, Part, Tally, bands
from starbattle.logic.tallies.propagation import Rules
from starbattle.support.limits import Deadline
from starbattle.vocabulary import KINDS, Cell, Grid, Unit


@dataclass(frozen=True, eq=False)
class Sum:
    """The parts of a band add up to its stars.

    So their lower bounds (`is_least`) may not add up to more, nor their upper bounds to less.
    """

    band: Band
    is_least: bool
    parts: dict[int, Tally]
    """By region."""
    claims: list[int]
    spare: int
    """How many of the claims may hold together. Each moves a bound by one star."""

    @property
    def units(self) -> tuple[Unit, ...]:
        return self.band.units


@dataclass(frozen=True, eq=False)
class Group:
    """The stars of a region, or of two adjacent lines, stand in one of their arrangements."""

    units: tuple[Unit, ...]
    claims: list[int]
    every: Grid
    """The set of all arrangements, as words of 64 bits."""
    fits: Grid
    """For each claim, the set of arrangements that fit it."""


class Rulebook:
    """Every sum and group that has something to say about the claims, by number."""

    def __init__(self, claims: Claims, deadline: Deadline) -> None:
        sums = list(_sums(claims))
        groups = list(_groups(claims, deadline))
        self.rules: list[Sum | Group] = [*sums, *groups]
        spares = [np.array([rule.spare]) for rule in sums] + [group.every for group in groups]
        self.spare = _joined(spares)
        """What each rule has to spare when no claim holds."""
        sizes = [len(rule.claims) for rule in self.rules]
        claim = np.fromiter(chain.from_iterable(rule.claims for rule in self.rules), np.int64)
        widths = [0] * len(sums) + [len(group.every) for group in groups]
        weaker = np.full(len(claims), -1)
        for tally in claims.tallies:
            for weak, strong in chain(pairwise(tally.claims(True)), pairwise(tally.claims(False))):
                weaker[strong] = weak
        self.arrays = Rules(
            sums=len(sums),
            weaker=weaker,
            entries_at=_starts(sizes),
            claim=claim,
            rule=np.repeat(np.arange(len(sizes)), sizes),
            uses_at=_starts(np.bincount(claim, minlength=len(claims))),
            uses=np.argsort(claim, kind="stable"),
            fits_at=_starts(np.repeat(widths, sizes)),
            fits=_joined([group.fits.ravel() for group in groups]),
            spare_at=_starts([len(spare) for spare in spares]),
        )


def _joined(runs: list[Grid]) -> Grid:
    return np.concatenate([np.zeros(0, np.int64), *runs])


def _starts(lengths: list[int] | Grid) -> Grid:
    return np.cumsum(np.append(0, lengths), dtype=np.int64)


def _sums(claims: Claims) -> Iterator[Sum]:
    size, stars = claims.position.size, claims.position.board.stars
    for band in bands(size):
        parts = {r: tally for r in range(size) if (tally := claims.tally(Part(r, band)))}
        need, tallies = stars * len(band.lines), parts.values()
        fewest, most = sum(tally.fewest for tally in tallies), sum(tally.most for tally in tallies)
        for is_least, spare in (True, need - fewest), (False, most - need):
            bounds = [claim for tally in tallies for claim in tally.claims(is_least)]
            if len(bounds) > spare:
                yield Sum(band, is_least, parts, bounds, spare)


def _groups(claims: Claims, deadline: Deadline) -> Iterator[Group]:
    rows, columns, regions = (
        [Unit(kind, index) for index in range(claims.position.size)] for kind in KINDS
    )
    tallies = [tally for tally in claims.tallies if tally.fewest < tally.most]
    counted = np.array([tally.open for tally in tallies])
    stars = {tally.first: tally.about for tally in tallies if not isinstance(tally.about, Part)}
    for units in chain(zip(regions), pairwise(rows), pairwise(columns)):
        deadline.check()
        cells, ways = arrangements(claims.position, units)
        if ways is not None:
            fits = _fits_within(tallies, counted, cells, ways) | _fits_beside(stars, cells, ways)
            table = words(np.reshape(list(fits.values()), (len(fits), len(ways))))
            yield Group(units, list(fits), words(np.ones(len(ways), bool)), table)


def _fits_within(
    tallies: list[Tally], counted: Grid, cells: Sequence[Cell], ways: Grid
) -> dict[int, Grid]:
    """For each claim about some of these cells, which arrangements agree with it."""
    inside = counted[:, *np.transpose(cells)]
    fits = {}
    for index in np.flatnonzero(inside.any(axis=1)):
        tally = tallies[index]
        if np.count_nonzero(inside[index]) == np.count_nonzero(tally.open):
            stars = tally.placed + np.bitwise_count((ways & masks(inside[index])).view(np.uint64))
            for bound, claim in enumerate(tally.claims(True), tally.fewest + 1):
                fits[claim], fits[claim ^ 1] = stars >= bound, stars < bound
    return fits


def _fits_beside(stars: dict[int, Cell], cells: Sequence[Cell], ways: Grid) -> dict[int, Grid]:
    """For each claim of a star next to these cells, which arrangements do not touch it."""
    return {
        claim: ways & touched == 0
        for (claim, star), touched in zip(
            stars.items(), around([*stars.values()], cells), strict=True
        )
        if touched and star not in cells
    }
