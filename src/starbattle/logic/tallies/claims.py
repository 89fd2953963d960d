"""Claims about cells and parts, and the numbers by which the kernels know them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from starbattle.deduction.board import REGION
from starbattle.deduction.position import Position
from starbattle.deduction.room import most_stars
from starbattle.vocabulary import KINDS, Cell, Grid, Unit, cells_of, grid_of


@dataclass(frozen=True)
class Band:
    """Adjacent rows or columns."""

    axis: int
    first: int
    last: int

    @property
    def lines(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def units(self) -> tuple[Unit, ...]:
        return tuple(Unit(KINDS[self.axis], line) for line in self.lines)

    @property
    def mask(self) -> int:
        return (2 << self.last) - (1 << self.first)


@dataclass(frozen=True)
class Part:
    """The cells of a region that lie in a band."""

    region: int
    band: Band


@dataclass(frozen=True)
class Claim:
    """A cell or a part has at least, or at most, so many stars. Stars already placed count."""

    about: Cell | Part
    is_least: bool
    stars: int


def cells_claimed(claims: Sequence[Claim], is_star: bool) -> tuple[Cell, ...]:
    """The cells that these claims make stars, or empty."""
    subjects = (claim.about for claim in claims if claim.is_least == is_star)
    return tuple(sorted(about for about in subjects if not isinstance(about, Part)))


@dataclass(frozen=True, eq=False)
class Tally:
    """The stars in some cells. They number from `fewest` to `most`, whatever else is known."""

    about: Cell | Part
    open: Grid
    placed: int
    fewest: int
    most: int
    first: int
    """The number of the claim that there are more than `fewest`."""

    @property
    def is_cell(self) -> bool:
        return not isinstance(self.about, Part)

    def claims(self, is_least: bool) -> range:
        """The lower or the upper bounds that the position leaves open, weakest first."""
        stop = self.first + 2 * (self.most - self.fewest)
        return range(self.first, stop, 2) if is_least else range(stop - 1, self.first, -2)


def bands(size: int) -> Iterator[Band]:
    """Every band, narrowest first."""
    for width in range(1, size + 1):
        for axis in range(2):
            for first in range(size - width + 1):
                yield Band(axis, first, first + width - 1)


class Claims:
    """All that a position leaves open about its cells and parts. Equal cells make one tally.

    Levels 1 to 3 must have no more to say about the position, and see no contradiction in it.
    """

    def __init__(self, position: Position) -> None:
        self.position = position
        self.tallies: list[Tally] = []
        self.tally_of: list[Tally] = []
        """The tally of each claim, by number."""
        self.evident: list[int] = []
        """The claims that hold by the room in a region alone."""
        self._open = position.open_grid()
        self._usable = self._open | grid_of(position.decided(True), position.size)
        self._by_cells: dict[bytes, Tally] = {}
        self._by_name: dict[Cell | Part, Tally] = {}
        for cell in cells_of(self._open):
            self._add(cell, grid_of([cell], position.size), (0, 1))
        self._lines = [self._add_parts(region) for region in range(position.size)]

    def _add_parts(self, region: int) -> list[list[int]]:
        """Returns the rows and the columns in which the region has a star or an open cell."""
        board = self.position.board
        cells = self._usable & (self.position.regions == region)
        places = np.indices(cells.shape)
        lines = [np.unique(along[cells]).tolist() for along in places]
        ends = (combinations_with_replacement(some, 2) for some in lines)
        cuts = [Band(axis, *pair) for axis, pairs in enumerate(ends) for pair in pairs]
        for band in sorted(cuts, key=lambda band: len(band.lines)):
            part = cells & (places[band.axis] >= band.first) & (places[band.axis] <= band.last)
            inside, outside = (
                most_stars(board, region, band.axis, m) for m in (band.mask, ~band.mask)
            )
            self._add(Part(region, band), part, (int(board.need[REGION, region]) - outside, inside))
        return lines

    def _add(self, about: Cell | Part, cells: Grid, room: tuple[int, int]) -> None:
        """Name some cells, whose open ones have room for from so many to so many more stars."""
        if cells.tobytes() not in self._by_cells:
            self._by_cells[cells.tobytes()] = self._new_tally(about, cells, *room)
        self._by_name[about] = self._by_cells[cells.tobytes()]

    def _new_tally(self, about: Cell | Part, cells: Grid, fewest: int, most: int) -> Tally:
        """A strip cannot see what room a region has, so for cells in a strip it is made a claim."""
        placed, cells = int(np.count_nonzero(cells & ~self._open)), cells & self._open
        rows, columns = np.nonzero(cells)
        in_strip = len(rows) > 0 and min(np.ptp(rows), np.ptp(columns)) <= 1
        below, above = int(in_strip and fewest > 0), int(in_strip and most < len(rows))
        tally = Tally(
            about, cells, placed, placed + fewest - below, placed + most + above, len(self)
        )
        self.tallies.append(tally)
        self.tally_of += [tally] * 2 * (tally.most - tally.fewest)
        self.evident += [*tally.claims(True)[:below], *tally.claims(False)[:above]]
        return tally

    def tally(self, about: Cell | Part) -> Tally | None:
        """None for a decided cell, and for a part with nothing but empty cells."""
        if isinstance(about, Part):
            band = about.band
            inside = [line for line in self._lines[about.region][band.axis] if line in band.lines]
            if not inside:
                return None
            about = Part(about.region, Band(band.axis, inside[0], inside[-1]))
        return self._by_name.get(about)

    def __len__(self) -> int:
        return len(self.tally_of)

    def __getitem__(self, number: int) -> Claim:
        tally = self.tally_of[number]
        above, is_most = divmod(number - tally.first, 2)
        return Claim(tally.about, not is_most, tally.fewest + above + (not is_most))

    def number(self, claim: Claim) -> int | None:
        """None if the position itself settles the claim."""
        if (tally := self.tally(claim.about)) is None:
            return None
        number = tally.first + 2 * (claim.stars - tally.fewest) + (-2 if claim.is_least else 1)
        return number if number in tally.claims(claim.is_least) else None

    def is_false(self, claim: Claim) -> bool:
        """Does the position itself contradict the claim?"""
        if tally := self.tally(claim.about):
            fewest, most = tally.fewest, tally.most
        else:
            fewest = most = not isinstance(claim.about, Part) and bool(self._usable[claim.about])
        return claim.stars > most if claim.is_least else claim.stars < fewest
