"""Finding light covers, by linear programming.

Let cells hold fractions of stars, and let each unit miss its count by 1/W, and each tile exceed one
star by its share of that. By duality, a cell can then still not hold a whole star exactly if some
cover of weight under W empties it. So which cells such covers decide is a matter of mathematics,
and no choice that the method makes can change it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from starbattle.compiled import simplex
from starbattle.errors import SolverError
from starbattle.geometry import Geometry
from starbattle.propagation.position import Position
from starbattle.support.forks import cached_property
from starbattle.vocabulary import Cell, Grid, cells_of

Claim = tuple[int, bool]
"""An open cell's number, and whether it is a star."""

_STEPS, _PAUSES = 500, 1000
_SCALE = 2**24
_LEAST_PIVOTS = 1e-7, 1e-5, 1e-4, 1e-3
"""Among some hundreds of cells, rounding now and then spoils a program. It is then started
again with the next of these."""


class Sifted(NamedTuple):
    shown: list[Claim | None]
    """The claims that some cover shows. None is a contradiction."""
    in_doubt: list[Claim]


class _DriftError(SolverError):
    pass


class Relaxation:
    """`members` has a row for each of the `units` and the `tiles`, over the open `cells`."""

    def __init__(self, position: Position, tile_weight: float, check: Callable[[], None]) -> None:
        self._position, self._check = position, check
        self._witnesses: list[tuple[float, Grid]] = []
        """Solutions of the program, each with its limit on weight. One shows that no lighter cover
        can decide against it, which saves most later work."""
        self.cells = cells_of(position.open_grid())
        rows, columns = np.array(self.cells).T
        self.units, self.geometry = position.open_units(), position.geometry
        self.tiles, tiles = _tiles(self.cells, self.geometry)
        homes = {each[:2]: each.labels[rows, columns] for each in position.units.families}
        inside = (
            homes[unit.kind, unit.board] == unit.index
            if (unit.kind, unit.board) in homes
            else position.units.grid(unit)[rows, columns]
            for unit in self.units
        )
        self.members = np.concatenate([np.reshape([*inside], (-1, len(rows))), tiles])
        self.totals = np.array([*map(position.need, self.units), *[1] * len(tiles)])
        self._is_unit = np.arange(len(self.totals)) < len(self.units)
        self.prices = np.where(self._is_unit, 1, tile_weight)
        self._places = rows * self.geometry.width + columns

    @cached_property
    def _lp(self) -> simplex.Program:
        return simplex.program(self.members, _LEAST_PIVOTS[0])

    def sifted(self, weight: float, claims: Iterable[Claim] | None = None) -> Sifted:
        """Drop the claims that no cover of less than this weight shows."""
        return Sifted([claim for claim, _ in self.decided(weight, claims)], [])

    def decided(
        self, weight: float, claims: Iterable[Claim] | None = None
    ) -> Iterator[tuple[Claim | None, Grid]]:
        """Those claims that a cover of less than this weight shows, each with the cover's weights
        on units and tiles. A contradiction comes as None, and ends them."""
        claims, shown = None if claims is None else list(claims), set()
        for least_pivot in (*_LEAST_PIVOTS[1:], None):
            known = len(self._witnesses)
            try:
                for claim, weights in self._decided(weight, claims):
                    if claim not in shown:
                        shown.add(claim)
                        yield claim, weights
                return
            except _DriftError:
                if least_pivot is None:
                    raise
                del self._witnesses[known:]
                self._lp = simplex.program(self.members, least_pivot)

    def _decided(
        self, weight: float, claims: Iterable[Claim] | None
    ) -> Iterator[tuple[Claim | None, Grid]]:
        lp = self._lp
        if (weights := self._loosen(1 / weight)) is not None:
            yield None, weights
            return
        values = lp.least[:] = lp.most[:] = lp.value[: len(self.cells)]
        if known := [shares for limit, shares in self._witnesses if limit >= weight]:
            lp.least[:], lp.most[:] = np.min([values, *known], 0), np.max([values, *known], 0)
        waiting = np.full((2, len(values)), claims is None)
        for cell, is_star in claims or ():
            waiting[int(is_star), cell] = True
        for is_star, sign, goal, seen in (False, 1, 1, lp.most), (True, -1, 0, lp.least):
            left = waiting[int(is_star)]
            while (left := left & (sign * (goal - seen) > simplex.NEAR)).any():
                # The cell that is nearest to its goal takes the fewest steps.
                cell = int(np.where(left, sign * values, -np.inf).argmax())
                left[cell] = False
                if self._push(cell, sign, goal) == simplex.BLOCKED:
                    yield (cell, is_star), self._proof(cell, sign, goal)
                else:
                    self._witnesses.append((weight, values.copy()))

    def _loosen(self, slack: float) -> Grid | None:
        """Set the bounds, and bring every sum within them; or else return why that cannot be."""
        lp, count = self._lp, len(self.cells)
        slacks = slack * self.prices
        # Bounds that all differ a little keep the method from going round in circles.
        blur = 1e-9 * (1 + np.arange(len(lp.value)) * 7919 % 1009 / 1009)
        lower, upper = -blur, blur.copy()
        lower[count:] += np.where(self._is_unit, self.totals - slacks, -np.inf)
        upper[count:] += self.totals + slacks
        upper[:count] = np.inf
        lp.lower[:], lp.upper[:] = np.minimum(lower, lp.value), np.maximum(upper, lp.value)
        for quantity in np.flatnonzero((lp.value < lower) | (lp.value > upper)).tolist():
            low, high, value = lower[quantity], upper[quantity], lp.value[quantity]
            sign = 1 if value < low else -1
            if self._push(quantity, sign, min(max(value, low), high)) == simplex.BLOCKED:
                return self._proof(quantity, sign, self.totals[quantity - count])
            value = lp.value[quantity]
            lp.lower[quantity], lp.upper[quantity] = min(low, value), max(high, value)
        return None

    def _push(self, quantity: int, sign: int, goal: float) -> int:
        for _ in range(_PAUSES):
            self._check()
            outcome = simplex.push(self._lp, quantity, sign, float(goal), _STEPS)
            self._position.spend(int(self._lp.work[0]) // 16)
            self._lp.work[0] = 0
            if outcome == simplex.DRIFTED:
                raise _DriftError("rounding spoilt the search for a cover")
            if outcome != simplex.PAUSED:
                return outcome
        raise SolverError("the search for a cover went round in circles")

    def _proof(self, quantity: int, sign: int, goal: int) -> Grid:
        """The weights that blocked a push, once they have been checked in integers."""
        count, lp = len(self.cells), self._lp
        weights = np.zeros(len(lp.value))
        weights[lp.held] = sign * lp.slope
        if quantity >= count:
            weights[quantity] -= sign
        weights = np.where(self._is_unit, weights[count:], np.maximum(weights[count:], 0))
        whole = np.rint(weights * _SCALE).astype(int)
        (used,) = whole.nonzero()
        covered, spare = whole[used] @ self.members[used], whole @ self.totals
        if quantity < count:
            covered[quantity] -= sign * _SCALE
            spare -= sign * _SCALE * goal
        if spare - covered[covered < 0].sum() >= 0:
            raise _DriftError("a cover failed its check")
        return weights


@lru_cache(8)
def _tiles(cells: tuple[Cell, ...], geometry: Geometry) -> tuple[list[tuple[int, ...]], Grid]:
    """The open cells of each tile, if there are several, and no other tile holds more; as lists,
    and as the rows of a matrix.

    Where stars may touch, each cell is a tile by itself, or nothing would limit it to one star.
    """
    blocks, least = defaultdict(list), 2 if geometry.spacing.moves else 1
    for number, cell in enumerate(cells):
        for tile in geometry.tiles_holding(cell):
            blocks[tile].append(number)
    found = {tuple(block) for block in blocks.values() if len(block) >= least}
    parts = (combinations(it, size) for it in found for size in range(2, len(it)))
    tiles = sorted(found.difference(*parts))
    members = np.zeros((len(tiles), len(cells)), bool)
    members[np.repeat(np.arange(len(tiles)), list(map(len, tiles))), list(chain(*tiles))] = True
    return tiles, members
