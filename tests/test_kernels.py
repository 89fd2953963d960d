import functools
import random

import numpy as np
import pytest

from starbattle.compiled import cache
from starbattle.compiled.chance import Chance
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.planner import plans
from starbattle.generation.request import Request
from starbattle.generation.stages.anneal import anneal
from starbattle.propagation.engine import settle
from starbattle.propagation.masks import MaskPosition
from starbattle.support.limits import Deadline
from starbattle.vocabulary import Unit


def test_the_random_source_is_splitmix64():
    chance = Chance()
    chance._stream.state = state = 1234567
    expected = []
    for _ in range(50):
        bits = state = (state + 0x9E3779B97F4A7C15) % 2**64
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
        expected.append((bits ^ bits >> 31) >> 33)
    assert chance.numbers(50).tolist() == expected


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


@pytest.mark.parametrize(
    ("size", "stars"), [(8, 1), (10, 2), (14, 2), (14, 3), (20, 1), (20, 4), (64, 16)]
)
@pytest.mark.parametrize("level", [1, 2])
def test_revising_after_moves_equals_deducing_afresh(size, stars, level):
    plan, job = next(plans(Request(size, stars, 0, level=level))), Job(Deadline())
    solving = plan.stages[2].solving
    for seed in range(4):
        draft = Draft(size, stars, plan.limits, Chance(seed))
        for stage in plan.stages[:2]:
            stage.run(draft, job)
        position = MaskPosition(draft.regions, stars)
        for _ in range(25):
            anneal(position, draft, solving, 5 * size, size**2 + 1, job)
            fresh = MaskPosition(draft.regions, stars)
            assert settle(fresh, solving.propagators)
            assert (position.decided(True), position.decided(False)) == (
                fresh.decided(True),
                fresh.decided(False),
            )
            assert set(fresh.decided(True)) <= set(draft.puzzle().solution)
    assert job.stats.moves > 100


def test_editing_any_kernel_changes_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_SOURCES", tmp_path)
    folders = set()
    for text in "numba one", "numba other":
        (tmp_path / "callee.py").write_text(text)
        folders.add(cache.folder.__wrapped__())
    assert len(folders) == 2
