"""Why a board is ambiguous, and the least that makes it unique: each against brute force."""

import pickle
from collections import defaultdict
from itertools import combinations, product

import numpy as np
import pytest
from boards import (
    TWO_WAYS,
    UNIQUE,
    brute_force,
    examples,
    pieces,
    placements,
    small_boards,
    stripes,
)
from hypothesis import given

import starbattle as sb
from starbattle.research import ambiguity


def grown(size, stars, seed):
    return sb.grow(sb.place(size, stars, seed=seed), seed=seed)


def apart(one, other):
    return len(set(one) - set(other))


def least_groups(stars, others, most):
    trades = defaultdict(set)
    for other in others:
        taken, put = sb.difference(stars, other)
        if 0 < len(taken) <= most:
            trades[taken].add(put)
    return {
        taken: tuple(sorted(puts))
        for taken, puts in trades.items()
        if not any(set(part) < set(taken) for part in trades)
    }


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("size", "stars"), [(6, 1), (8, 1), (9, 2)])
def test_unavoidable_sets(size, stars, seed):
    board = grown(size, stars, seed)
    for rivals, options in (placements(size, stars), {}), (brute_force(board), {"board": board}):
        found = sb.unavoidable_sets(board.solution, most_stars=4, **options)
        expected = least_groups(board.solution, rivals, 4)
        assert {each.stars: each.replacements for each in found} == expected


@pytest.mark.parametrize("steps", [ambiguity._STEPS, 0])
@given(puzzle=small_boards)
def test_the_nearest_rival(steps, puzzle):
    stars, *others = brute_force(puzzle) or [None]
    if stars:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(ambiguity, "_STEPS", steps)
            rival = sb.nearest_rival(puzzle, stars)
        assert rival == min(others, key=lambda other: (apart(stars, other), other), default=None)
        assert rival is None or (rival.exact, rival.distance) == (True, apart(stars, rival))


def test_a_rival_that_is_far_away():
    one, other = placements(8, 2)
    assert sb.nearest_rival(stripes(8, 2), one) == other


@pytest.mark.parametrize("solver", ["cpsat", "backtrack"])
def test_solve_shows_a_near_pair(solver):
    assert apart(*sb.solve(grown(10, 2, 4), solver).solutions) == 2


@given(small_boards)
@examples(40)
def test_the_fewest_givens(puzzle):
    stars, *others = brute_force(puzzle) or [None]
    if stars:
        givens, rivals = sb.fewest_givens(puzzle, stars), [set(other) for other in others]
        assert givens.exact
        assert sb.solve(givens.game, "backtrack").solutions == (stars,)
        fewer = combinations(stars, len(givens.stars) - 1) if givens.stars else ()
        assert all(any(rival.issuperset(some) for rival in rivals) for some in fewer)


@pytest.mark.parametrize("seed", range(4))
def test_the_fewest_regions(seed):
    puzzle = sb.generate(size=7, seed=seed)
    held = np.array(
        [np.bincount([puzzle.regions[s] for s in p], None, 7) for p in placements(7, 1)]
    )
    groups = (group for size in range(8) for group in combinations(range(7), size))
    first = next(group for group in groups if (held[:, group] == 1).all(1).sum() == 1)
    found = sb.essential_regions(puzzle, fewest=True)
    assert (found, found.exact) == (first, True)


def moves_of(board, count):
    for cells in combinations(np.ndindex(board.regions.shape), count):
        for labels in product(range(board.size), repeat=count):
            regions = board.regions.copy()
            for cell, label in zip(cells, labels, strict=True):
                regions[cell] = label
            if len(np.unique(regions)) == board.size:
                yield sb.Puzzle(regions, board.stars)


@pytest.mark.parametrize(
    "board",
    [*sb.sample_layouts(5, count=12, seed=1), TWO_WAYS, stripes(4, 1), stripes(5, 1), UNIQUE],
)
def test_the_fewest_moves(board):
    repair = sb.repair(board, fewest=True, seed=1)
    assert repair.exact
    assert (len(brute_force(repair.puzzle)), pieces(repair.puzzle)) == (1, board.size)
    fewer = moves_of(board, min(len(repair.moved) - 1, 2)) if repair.moved else ()
    assert not any(len(brute_force(each)) == 1 and pieces(each) == board.size for each in fewer)


def test_kept_cells_stay_among_the_fewest_moves():
    board = grown(6, 1, 3)
    first = sb.repair(board, fewest=True, seed=1).moved
    assert first
    assert set(sb.repair(board, fewest=True, seed=1, keep=first).moved).isdisjoint(first)


def test_out_of_time_the_best_so_far_is_not_exact():
    givens = sb.fewest_givens(grown(64, 6, 1), time_limit=0.3)
    assert not givens.exact
    assert set(givens.stars) <= set(givens.solution)


def test_the_command_says_what_is_proved(call):
    assert "no fewer will do" in call("repair", TWO_WAYS.to("json"), "--fewest").out


@pytest.mark.parametrize("study", [sb.nearest_rival, sb.fewest_givens])
def test_a_solution_is_checked_and_a_result_pickles(study):
    with pytest.raises(sb.InputError, match="breaks the rules"):
        study(TWO_WAYS, [(0, 0)])
    found = study(TWO_WAYS)
    assert sb.draw(pickle.loads(pickle.dumps(found))).svg == sb.draw(found).svg


@pytest.mark.parametrize("subject", [UNIQUE, None, [(0, 0), (1, 1)]])
def test_unavoidable_sets_are_those_of_a_placement(subject):
    with pytest.raises(sb.InputError, match="a placement"):
        sb.unavoidable_sets(subject)
