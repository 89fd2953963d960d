import numpy as np
import pytest
from boards import stripes
from own_rules import leaning
from variants import brute_force, random_variant

import starbattle as sb
from starbattle.support.limits import clock


@pytest.fixture(scope="module")
def boards():
    return list(sb.sample_layouts(6, count=600, seed=1))


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("limit", [None, 1, 2])
def test_the_counts_are_those_of_count(boards, limit, jobs):
    expected = [sb.count(board, limit) for board in boards]
    array = np.array([board.regions for board in boards])
    shuffled = np.random.default_rng(1).permutation(6)[array]
    forms = boards, iter(boards), array, shuffled.astype(np.uint8) + 1, list(array), 5000 * array
    for given in *forms, array.astype(float), array.astype(str), np.asfortranarray(array):
        found = sb.count_many(given, 1, limit, jobs)
        assert (found.dtype, found.tolist()) == (np.int64, expected)
    assert (array == [board.regions for board in boards]).all()


def test_the_counts_are_those_of_brute_force(boards):
    assert sb.count_many(boards[:100]).tolist() == [len(brute_force(it)) for it in boards[:100]]


@pytest.mark.parametrize("jobs", [1, 2])
def test_boards_of_every_kind_keep_their_order(boards, jobs):
    pairs = [random_variant(seed) for seed in range(60)]
    for rules in (
        sb.Rules(),
        sb.Rules(wrap="both"),
        sb.Rules(apart="side"),
        sb.Rules(constraints=leaning),
    ):
        for at, board in enumerate(boards[:30]):
            regions = board.regions.copy()
            if at % 2 and (regions == regions.flat[at]).sum() > 1:
                regions.flat[at] = -1
            pairs.append((puzzle := sb.Puzzle(regions, rules=rules), brute_force(puzzle)))
    pairs = [pairs[at] for at in np.random.default_rng(1).permutation(len(pairs))]
    found = sb.count_many([puzzle for puzzle, _ in pairs], jobs=jobs)
    assert found.tolist() == [len(solutions) for _, solutions in pairs]


def test_games_models_and_boards_with_very_many_solutions():
    bare, game = sb.Puzzle(np.zeros((8, 8), int)), sb.Game(stripes(6, 1)).cycle(0, 0)
    given = [stripes(12, 2), game, bare, sb.build_model(stripes(5, 1)), stripes(10, 2)]
    assert sb.count_many(given).tolist() == [6798881226, sb.count(game), 5242, 14, 146510]
    assert sb.count_many(given, limit=6000).tolist() == [6000, sb.count(game), 5242, 14, 6000]


def test_more_boards_than_are_counted_at_once():
    counts = sb.count_many(sb.sample_layouts(5, count=50_000, seed=1), limit=2, jobs=2)
    array = np.array([board.regions for board in sb.sample_layouts(5, count=50_000, seed=1)])
    assert (sb.count_many(array, 1, 2) == counts).all()
    assert (counts == 1).mean() == pytest.approx(14303068 / 72137699, abs=0.006)


def test_time_spent_on_loading_is_not_charged_to_the_threads(boards, monkeypatch):
    monkeypatch.setattr(clock, "_paused_for", 1000.0, raising=False)
    given = [stripes(10, 2), *boards]
    assert sb.count_many(given, jobs=2, time_limit=100)[0] == 146510


def test_no_boards_have_no_counts():
    for given in [], np.zeros((0, 7, 7), int), np.array([]):
        assert sb.count_many(given, 1).tolist() == []


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (stripes(5, 1), {}, "a list of puzzles"),
        ("5x1.AABBB", {}, "a list of puzzles"),
        (np.zeros((5, 5), int), {}, r"shape \(M, N, N\)"),
        (np.zeros((2, 5, 6), int), {"stars": 1}, "board 0: the grid is not square"),
        (np.array([stripes(5, 1).regions, stripes(5, 1).regions % 4]), {}, "board 1: .* has 4"),
        (stripes(9, 1).regions[None], {}, "board 0: .* no usual number of stars"),
        ([stripes(5, 1), None], {}, "board 1: "),
        ([stripes(8, 1)], {"stars": 2}, "board 0: it has 1 star, but stars= says 2"),
        ([], {"limit": 0}, "limit"),
        ([], {"jobs": 0}, "jobs"),
    ],
)
def test_a_bad_board_is_named(given, options, message):
    with pytest.raises(sb.InputError, match=message):
        sb.count_many(given, **options)
