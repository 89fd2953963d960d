"""Counts, backbones, shares, essential regions and safe moves."""

from collections import Counter

import numpy as np
import pytest
from boards import (
    UNSOLVABLE,
    brute_force,
    examples,
    pieces,
    placements,
    small_boards,
    stripes,
)
from hypothesis import given

import starbattle as sb
from starbattle.solvers import counting


@given(small_boards)
@examples(150)
def test_listing_counting_backbone_and_shares(puzzle):
    expected = brute_force(puzzle)
    assert sorted(sb.solutions(puzzle)) == sorted(expected)
    assert (sb.count(puzzle), sb.count(puzzle).exact) == (len(expected), True)
    assert (sb.count(puzzle, 3), sb.count(puzzle, 3).exact) == (
        min(len(expected), 3),
        len(expected) <= 3,
    )
    if expected:
        tally, backbone = Counter(star for stars in expected for star in stars), sb.backbone(puzzle)
        assert set(backbone.stars) == {cell for cell in tally if tally[cell] == len(expected)}
        assert set(backbone.free) == set(tally) - set(backbone.stars)
        assert len(backbone.empty) + len(tally) == np.count_nonzero(puzzle.regions >= 0)
        grid = sb.shares(puzzle).grid
        assert all(grid[cell] == tally[cell] / len(expected) for cell in np.ndindex(grid.shape))


@given(small_boards)
def test_the_tables_count_as_search_does(puzzle):
    assume = {(0, 0): False, (2, 2): True}
    expected = [stars for stars in brute_force(puzzle) if (0, 0) not in stars and (2, 2) in stars]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "_MOST_LISTED", 1)
        assert sb.count(puzzle, assume=assume) == len(expected)


def test_many_solutions():
    assert sb.count(stripes(10, 2)).to_record() == {"count": 146510, "exact": True}
    assert sb.count(stripes(10, 2), 146509).to_record() == {"count": 146509, "exact": False}
    assert sb.count(stripes(30, 2), 5000).to_record() == {"count": 5000, "exact": False}
    assert not sb.count(stripes(30, 2), time_limit=0.05).exact
    assert len(next(sb.solutions(stripes(30, 2)))) == 60
    assert len(sb.backbone(stripes(20, 2)).free) == 400
    assert sb.shares(stripes(30, 2), 10).count.to_record() == {"count": 10, "exact": False}


@pytest.mark.parametrize(
    "study", [sb.backbone, sb.shares, sb.essential_regions, sb.safe_moves, sb.reshape]
)
def test_a_board_without_solutions_has_nothing_to_study(study):
    with pytest.raises(sb.NotUniqueError, match="no solution"):
        study(UNSOLVABLE)


def test_difference():
    assert sb.difference([(0, 1), (2, 3)], [[2, 3], [4, 5]]) == (((0, 1),), ((4, 5),))


@pytest.mark.parametrize("seed", range(4))
def test_essential_regions_force_the_solution_and_none_can_be_spared(seed):
    puzzle = sb.generate(size=7, seed=seed)

    def solutions(regions):
        return sum(
            all(sum(puzzle.regions[s] == r for s in stars) == 1 for r in regions)
            for stars in placements(7, 1)
        )

    essential = sb.essential_regions(puzzle, seed=seed)
    assert solutions(essential) == 1
    assert all(solutions(set(essential) - {region}) > 1 for region in essential)


@pytest.mark.parametrize("seed", range(3))
def test_safe_moves_are_all_the_moves_that_keep_the_solution(seed):
    puzzle, expected = sb.generate("easy", seed=seed), []
    for cell in np.ndindex(6, 6):
        for region in set(range(6)) - {puzzle.regions[cell]}:
            regions = puzzle.regions.copy()
            regions[cell] = region
            moved = sb.Puzzle(regions)
            if pieces(moved) == 6 and brute_force(moved) == [puzzle.solution]:
                expected.append((cell, region))
    assert sb.safe_moves(puzzle) == tuple(sorted(expected))


def test_shares_are_exact_or_refused(monkeypatch):
    torus = sb.Puzzle([[0] * 8] * 8, 1, rules=sb.Rules(wrap="both"))
    assert set(sb.shares(torus).grid.ravel()) == {1 / 8}
    monkeypatch.setattr("starbattle.solvers.counting._MOST_TALLIED", 10)
    for subject in torus, sb.build_model(torus):
        with pytest.raises(sb.BudgetError, match="limit="):
            sb.shares(subject)
    assert sb.shares(torus, limit=10**6).count.exact


@pytest.mark.heavy
def test_the_shares_of_a_torus_with_many_solutions():
    shares = sb.shares(sb.Puzzle([[0] * 10] * 10, 1, rules=sb.Rules(wrap="both")))
    assert (set(shares.grid.ravel()), shares.count.exact) == ({0.1}, True)
