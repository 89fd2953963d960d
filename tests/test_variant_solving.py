"""Solvers, counts, steps and research on small boards with mixed rules, against brute force."""

import random
from contextlib import suppress
from itertools import combinations

import numpy as np
import pytest
from boards import examples, small_boards, verdict_of
from hypothesis import given, strategies as st
from variants import (
    are_tiles,
    brute_force,
    cells_of,
    follows_from_its_units,
    random_variant,
    small_variants,
)

import starbattle as sb
from starbattle.explaining.path import Path
from starbattle.explaining.techniques import RATER
from starbattle.propagation.engine import findings, position_for
from starbattle.propagation.lists.position import ListPosition
from starbattle.propagation.masks import MaskPosition
from starbattle.propagation.propagators import PROPAGATORS
from starbattle.propagation.supposing import NEVER, try_stars
from starbattle.support.limits import Deadline


def test_the_boards_are_of_every_verdict():
    verdicts = [verdict_of(random_variant(seed)[1]) for seed in range(100)]
    assert min(map(verdicts.count, ["unique", "multiple", "unsolvable"])) >= 8


@examples(150)
@given(small_variants, st.sampled_from(["auto", "plain", "ladder", "clumps", "lp"]))
def test_both_solvers_and_the_counts(case, formulation):
    puzzle, every = case
    for result in sb.solve(puzzle, formulation=formulation), sb.solve(puzzle, "backtrack"):
        assert result.verdict == verdict_of(every)
        assert len(set(result.solutions) & set(every)) == min(len(every), 2)
    assert sorted(sb.solutions(puzzle)) == every
    assert (sb.count(puzzle), sb.count(puzzle).exact) == (len(every), True)
    if len(every) < 50:
        assert sorted(sb.solutions(sb.build_model(puzzle))) == every


@given(small_variants)
def test_shares_and_backbone(case):
    puzzle, every = case
    if not every:
        with pytest.raises(sb.NoSolutionError):
            sb.backbone(puzzle)
        return
    times = {cell: sum(cell in stars for stars in every) for cell in cells_of(puzzle)}
    assert np.allclose(sb.shares(puzzle).grid.ravel(), np.array([*times.values()]) / len(every))
    backbone = sb.backbone(puzzle)
    assert set(backbone.stars) == {cell for cell in times if times[cell] == len(every)}
    assert set(backbone.free) == {cell for cell in times if 0 < times[cell] < len(every)}


@given(small_variants)
def test_the_nearest_rival_and_the_fewest_givens(case):
    puzzle, every = case
    if not 1 < len(every) < 200:
        return
    stars, *others = every
    distances = [len(set(stars) - set(other)) for other in others]
    rival = sb.nearest_rival(puzzle, stars)
    assert (rival.distance, rival.exact, tuple(rival) in others) == (min(distances), True, True)
    if not min(distances):
        with pytest.raises(sb.NotUniqueError, match="no given stars"):
            sb.fewest_givens(puzzle, stars)
        return
    fewest = next(
        size
        for size in range(len(stars) + 1)
        for some in combinations(stars, size)
        if not any(set(some) <= set(other) for other in others)
    )
    assert len(sb.fewest_givens(puzzle, stars).stars) == fewest


@examples(150)
@given(small_variants, st.integers())
def test_every_propagator_is_sound_in_any_position(case, seed):
    (puzzle, every), chance = case, random.Random(seed)
    position, left = position_for(puzzle), every
    for cell in chance.sample(cells_of(puzzle), 8):
        for propagator in PROPAGATORS:
            for finding in findings(position, propagator):
                assert finding.cells or not left
                for stars in left:
                    assert set(finding.stars) <= set(stars)
                    assert set(finding.empty).isdisjoint(stars)
        is_star = chance.random() < 0.25
        if position.decide(cell, is_star):
            left = [stars for stars in left if (cell in stars) == is_star]


@given(small_variants)
def test_every_step_follows_from_the_units_that_it_names(case):
    puzzle, every = case
    explanation = sb.explain(puzzle)
    assert (explanation.verdict, explanation.game.is_solved or not explanation.solved) == (
        verdict_of(every),
        True,
    )
    for step in explanation.steps:
        for stars in every:
            assert set(step.stars) <= set(stars)
            assert set(step.empty).isdisjoint(stars)
        assert follows_from_its_units(step), step.text
        assert are_tiles(puzzle, step.tiles)
        assert sb.draw(step).svg


@given(small_variants, st.integers())
def test_hints_lead_from_bad_play_to_a_solution(case, seed):
    (puzzle, every), chance = case, random.Random(seed)
    cells = [cell for cell in cells_of(puzzle) if puzzle.regions[cell] >= 0]
    game = sb.Game(puzzle).mark(chance.sample(cells, 2), "*").mark(chance.sample(cells, 3), "x")
    for _ in range(2 * len(cells)):
        step = sb.hint(game)
        if step.technique in ("solved", "unsolvable"):
            break
        game = game.mark(step.cells[:1], ".") if step.technique == "clash" else step.apply(game)
    assert game.stars in every if every else step.technique == "unsolvable"


@given(small_variants)
def test_a_rating_does_not_depend_on_how_the_board_is_turned(case):
    puzzle, every = case
    turned = puzzle.canonical()
    assert len(brute_force(turned)) == len(every)
    assert turned.canonical() == turned
    assert sb.rate(turned) == sb.rate(puzzle)


@given(small_boards)
def test_lists_and_masks_take_the_same_rounds_on_a_classic_board(puzzle):
    techniques = RATER.techniques(puzzle.stars).up_to(3)
    masks, lists = MaskPosition(puzzle.regions, puzzle.stars), ListPosition(puzzle)
    one, other = (list(Path(each, techniques, Deadline()).rounds()) for each in (masks, lists))
    if sb.count(puzzle, 1):
        assert one == other
        assert (masks.open_grid() == lists.open_grid()).all()


def test_lists_refute_the_same_stars_as_masks_after_many_suppositions():
    """Both keep tables from one sweep to the next, which must follow each rewind."""
    puzzle = sb.generate(size=14, level=4, seed=3)
    every, found = 2 ** len(PROPAGATORS) - 1, []
    for position in MaskPosition(puzzle.regions, puzzle.stars), ListPosition(puzzle):
        Path(position, RATER.techniques(3).up_to(3), Deadline()).finish()
        cells, taken = np.flatnonzero(position.open_grid()), np.full(puzzle.regions.size, NEVER)
        for cell in cells:
            try_stars(position.board, every, every, (0, 3), cell[None], taken)
        found.append(taken.tolist())
    assert found[0] == found[1]
    assert len(set(found[0])) > 2


@examples(40)
@given(small_variants)
def test_safe_moves_and_essential_regions(case):
    puzzle, every = case
    if len(every) != 1:
        return
    for cell, region in sb.safe_moves(puzzle):
        regions = puzzle.regions.copy()
        regions[cell] = region
        assert brute_force(puzzle.with_regions(regions)) == every
    if not (puzzle.regionless or puzzle.rules.twins):
        kept, counts = sb.essential_regions(puzzle), puzzle.rules.regions
        counts = counts if isinstance(counts, tuple) else [counts] * (puzzle.regions.max() + 1)
        rules = puzzle.rules.replace(
            regions=[n if at in kept else None for at, n in enumerate(counts)]
        )
        assert brute_force(sb.Puzzle(puzzle.regions, puzzle.stars, rules=rules)) == every


@examples(40)
@given(small_variants)
def test_a_repair_keeps_the_rules(case):
    puzzle, every = case
    if puzzle.regionless or len(every) > 30:
        return
    with suppress(sb.NotUniqueError, sb.BudgetError):
        repaired = sb.repair(puzzle, seed=1)
        assert repaired.puzzle.rules == puzzle.rules
        assert brute_force(repaired.puzzle) == [repaired.puzzle.solution]
        if len(repaired.moved) <= 3:
            fewest = sb.repair(puzzle, seed=1, fewest=True)
            assert len(brute_force(fewest.puzzle)) == 1
            assert len(fewest.moved) <= len(repaired.moved)
