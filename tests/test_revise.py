"""Deducing again after a move."""

import pytest

from starbattle.compiled.chance import Chance
from starbattle.generation.draft import Draft
from starbattle.generation.job import Job
from starbattle.generation.planner import plans
from starbattle.generation.request import Request
from starbattle.generation.stages.anneal import anneal
from starbattle.propagation.engine import settle
from starbattle.propagation.masks import MaskPosition
from starbattle.support.limits import Deadline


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
