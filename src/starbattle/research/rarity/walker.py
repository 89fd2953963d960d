"""A walk, with or without a planted placement, as Python drives it."""

from typing import NamedTuple

import numpy as np

from starbattle.compiled.chance import Chance
from starbattle.compiled.jit import kernel
from starbattle.compiled.rings import RING
from starbattle.compiled.struct import Array
from starbattle.research.rarity.planted import (
    CODE_BITS,
    MOST_TRADED,
    Planted,
    count_rivals,
    list_trades,
    plant,
    score_rivals,
    score_surplus,
    try_swap,
)
from starbattle.research.rarity.space import STARTS, Space
from starbattle.research.rarity.walk import Walk, make_move, propose, propose_layout
from starbattle.support.limits import Deadline

ANY = 2**31
_STEPS_AT_ONCE, _SWAPS_APART = 2**17, 8
WARM_UP = 20
"""How many autocorrelation times a walk takes before it is used."""
TIMES_APART = 2
"""How many lie between two draws that count as independent. It leaves a correlation of 2%."""


class Limits(NamedTuple):
    """The highest scores that a walk allows."""

    surplus: int = ANY
    rivals: int = ANY
    swaps: bool = False
    """Whether the stars move too."""


UNLIMITED = Limits()


class Trail(NamedTuple):
    """The layouts that a walk has stopped at, each a row of labels, and their scores."""

    layouts: Array
    scores: Array


@kernel
def _roam(walk: Walk, planted: Planted, limits: Limits, stride: int, trail: Trail) -> None:
    for stop in range(len(trail.layouts)):
        for step in range(stride):
            if limits.swaps and not step % _SWAPS_APART:
                try_swap(planted, walk)
            if propose(walk):
                score_surplus(planted, walk, 1)
                if planted.surplus <= limits.surplus:
                    score_rivals(planted, walk, 1)
                    if planted.rivals <= limits.rivals:
                        make_move(walk)
                        continue
                    score_rivals(planted, walk, -1)
                score_surplus(planted, walk, -1)
        for cell in range(walk.area):
            trail.layouts[stop, cell] = walk.labels[cell]
        trail.scores[stop] = planted.rivals if planted.trades else planted.surplus


@kernel
def _jump(walk: Walk, planted: Planted, layout: Array) -> None:
    propose_layout(walk, layout)
    score_surplus(planted, walk, 1)
    score_rivals(planted, walk, 1)
    make_move(walk)


class Walker:
    def __init__(self, space: Space, chance: Chance, deadline: Deadline, start: int) -> None:
        self._deadline, self._area = deadline, space.area
        walk, planted = self._walk, self._planted = Walk(), Planted()
        self._trades: dict[bytes, tuple[int, Array, Array]] = {}
        walk.stream.state = chance.bits(62)
        walk.area, walk.side = space.area, max(space.geometry.shape)
        walk.regions, walk.least = space.regions, space.min_region
        walk.ring[: space.area] = space.geometry.table(RING)
        walk.labels[space.area], walk.sizes[0] = -1, space.area

        neighbours = space.geometry.table(space.geometry.spacing.moves)
        planted.width, planted.quota = space.geometry.width, space.quota or 0
        planted.degree = neighbours.shape[1]
        planted.neighbours[: space.area, : planted.degree] = neighbours
        codes = Chance("codes")
        planted.region_codes[: space.regions] = [codes.bits(CODE_BITS) for _ in range(walk.regions)]
        for cells in space.fixed_units():
            planted.cell_codes[cells] += codes.bits(CODE_BITS)
        self.jump(space.start(start))

    def jump(self, layout: Array) -> None:
        _jump(self._walk, self._planted, layout)

    def plant(self, is_star: Array, lists_trades: bool) -> None:
        """Plant a placement, and perhaps follow its near rivals."""
        plant(self._planted, self._walk, is_star)
        if lists_trades:
            self._list_trades(is_star.tobytes())
            count_rivals(self._planted, self._walk)

    def _list_trades(self, placement: bytes) -> None:
        """List ever larger trades, until there is one for each cell; and keep them for later."""
        planted, area = self._planted, self._area
        if placement not in self._trades:
            for traded in range(2, MOST_TRADED + 1):
                if list_trades(planted, self._walk, traded) >= area:
                    break
        shelves = planted.entries[: area * planted.shelf].reshape(area, -1)
        if placement not in self._trades:
            lengths = planted.lengths[:area].copy()
            self._trades[placement] = planted.trades, lengths, shelves[:, : lengths.max()].copy()
        planted.trades, planted.lengths[:area], entries = self._trades[placement]
        shelves[:, : entries.shape[1]] = entries

    @property
    def is_star(self) -> Array:
        return self._planted.is_star[: self._area].copy()

    def roam(self, stops: int, stride: int, limits: Limits = UNLIMITED) -> Trail:
        """Walk on, and stop every `stride` steps."""
        layouts, scores = np.empty((stops, self._area), np.int16), np.empty(stops, np.int64)
        legs, at_once = -(-stride // _STEPS_AT_ONCE), max(1, _STEPS_AT_ONCE // stride)
        for first in range(0, stops, at_once):
            part = Trail(layouts[first : first + at_once], scores[first : first + at_once])
            for _ in range(legs):
                self._deadline.check()
                _roam(self._walk, self._planted, limits, stride // legs, part)
        return Trail(layouts, scores)


def warmed_up(space: Space, correlation_time: int, chance: Chance, deadline: Deadline) -> Walker:
    """Start a walk whose autocorrelation time is known, and let it forget its start."""
    walker = Walker(space, chance, deadline, chance.below(STARTS))
    walker.roam(WARM_UP, correlation_time)
    return walker
