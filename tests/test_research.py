from collections import Counter

import numpy as np
import pytest
from boards import (
    DATA,
    TWO_WAYS,
    UNIQUE,
    UNSOLVABLE,
    board,
    brute_force,
    pieces,
    placements,
    random_board,
    small_boards,
    stripes,
)
from hypothesis import given, settings

import starbattle as sb
from starbattle.research.two_stars import count_by_differences
from starbattle.solvers import counting
from starbattle.solvers.rows import RowCounts
from starbattle.support.limits import Deadline

KNOWN = [
    tuple(map(int, line.split(",")))
    for line in (DATA / "placements.csv").read_text().splitlines()
    if line[0].isdigit()
]


@pytest.mark.parametrize(("size", "stars", "known"), KNOWN)
def test_counts_of_placements(size, stars, known):
    assert sb.count_placements(size, stars) == known


def test_a_count_beyond_the_tables_is_refused():
    with pytest.raises(sb.BudgetError, match="beyond"):
        sb.count_placements(25, 6)


@pytest.mark.parametrize(
    ("size", "stars", "is_dealt"), [(6, 1, False), (6, 1, True), (9, 2, False)]
)
def test_samples_are_uniform(size, stars, is_dealt, monkeypatch):
    if is_dealt:
        monkeypatch.setattr("starbattle.research.placements._TABLES_UP_TO", {stars: 0})
    every = placements(size, stars)
    seen = Counter(sb.sample_placements(size, stars, count=20 * len(every), seed=1))
    assert set(seen) == set(every)
    chi_squared, freedom = sum((times - 20) ** 2 / 20 for times in seen.values()), len(every) - 1
    assert abs(chi_squared - freedom) < 3 * (2 * freedom) ** 0.5


@given(small_boards)
@settings(max_examples=150)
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


def test_the_stages_one_at_a_time():
    stars = sb.place(10, 2, seed=4)
    grown = sb.grow(stars, seed=4)
    assert (grown.solution, pieces(grown)) == (stars, 10)
    rivals = list(sb.rivals(grown, seed=4))
    assert rivals[0].before == grown
    for rival in rivals:
        assert sb.Game(rival.before).mark(rival.stars, "*").is_solved
        assert rival.moved
    assert sb.solve(rivals[-1].after).solutions == (stars,)
    assert sb.reshape(grown, seed=4, strategy="cpsat") == rivals[-1].after
    assert sb.rate(sb.reshape(grown, seed=4, level=3)).level == 3
    with pytest.raises(sb.InputError, match="placement"):
        sb.grow(stars[1:])


def assert_repaired(puzzle, repair):
    assert sb.solve(repair.puzzle, "backtrack").solutions == (repair.puzzle.solution,)
    assert pieces(repair.puzzle) <= pieces(puzzle)
    assert np.array_equal(repair.puzzle.regions < 0, puzzle.regions < 0)
    kept = {
        (puzzle.regions[c], repair.puzzle.regions[c])
        for c in np.ndindex(puzzle.regions.shape)
        if c not in repair.moved
    }
    assert len(kept) == len(dict(kept)) == len({new for _, new in kept})


@pytest.mark.parametrize("seed", range(40))
def test_repair_of_damaged_boards(seed):
    puzzle = random_board(*[(6, 1), (8, 1), (10, 2)][seed % 3], seed)
    repair = sb.repair(puzzle, seed=seed)
    assert_repaired(puzzle, repair)
    assert repair == sb.repair(puzzle, seed=seed)
    assert bool(repair.moved) == (sb.count(puzzle, 2) != 1)


@pytest.mark.parametrize(
    "puzzle", [TWO_WAYS, UNSOLVABLE, stripes(8, 1), stripes(10, 2), board("ABCDEF" + " FFFFFF" * 5)]
)
def test_repair_of_drawn_boards(puzzle):
    assert_repaired(puzzle, sb.repair(puzzle, seed=1))


def test_repair_moves_few_cells():
    assert sb.repair(UNIQUE).moved == ()
    boards = (sb.grow(sb.place(10, 2, seed=seed), seed=seed) for seed in range(10))
    assert np.median([len(sb.repair(grown, seed=0).moved) for grown in boards]) <= 6


def test_repair_says_when_it_cannot_be_done():
    for puzzle in stripes(7, 2), board("#### ABCD ABCD ABCD"):
        with pytest.raises(sb.NotUniqueError, match="whatever its regions"):
            sb.repair(puzzle)


def test_rivals_do_not_go_round_in_circles():
    for seed in range(30):
        board = sb.grow(sb.place(8, 1, seed=seed), seed=seed)
        *_, last = sb.rivals(board, seed=seed, strategy="backtrack")
        assert sb.solve(last.after, "backtrack").solutions == (board.solution,)


@pytest.mark.parametrize("size", [8, 9, 10, 11])
def test_finite_differences_count_as_the_tables_do(size):
    assert count_by_differences(size, Deadline()) == sb.count_placements(size, 2)


def test_counts_beyond_floating_point_are_exact():
    tables = RowCounts(np.zeros((20, 20), int), 1, None, 10**8, Deadline())
    assert tables.total() == sb.count_placements(20, 1) > 2**53


@pytest.mark.parametrize(("size", "stars"), [(40, 1), (16, 2), (14, 3)])
def test_large_samples_are_placements(size, stars):
    one, other = sb.sample_placements(size, stars, count=2, seed=1)
    assert one != other
    assert sb.Game(stripes(size, stars)).mark(one, "*").is_solved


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
