"""How many stars fit in some cells."""

import functools
import random

import numpy as np
import pytest

from starbattle.propagation.masks import MaskPosition
from starbattle.vocabulary import Unit


@pytest.mark.parametrize("corner", [0, 58])
def test_room_is_exact(corner):
    @functools.cache
    def room(cells):
        if not cells:
            return 0
        (row, column), *rest = cells
        apart = tuple((r, c) for r, c in rest if abs(r - row) > 1 or abs(c - column) > 1)
        return max(room(tuple(rest)), 1 + room(apart))

    chance = random.Random(corner)
    for _ in range(300):
        density, regions = chance.random(), np.ones((64, 64), int)
        cells = tuple(
            (corner + r, corner + c) for r, c in np.ndindex(6, 6) if chance.random() < density
        )
        for cell in cells:
            regions[cell] = 0
        assert MaskPosition(regions, 16).room(
            Unit("region", 0), [Unit("row", 32)], inside=False
        ) == room(cells)
