"""The walk, estimates and unique samples, against the census, the exact sampler and brute force."""

import json
import math
import pickle
import shutil
from collections import Counter
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from boards import DATA
from processes import STARBATTLE, lines_in, started, wait_until
from variants import brute_force

import starbattle as sb
from starbattle.compiled.chance import Chance
from starbattle.regions import pieces
from starbattle.research.intervals import student
from starbattle.research.rarity import runs, unique
from starbattle.research.rarity.mixing import diagnose
from starbattle.research.rarity.placements import weighted_placements
from starbattle.research.rarity.shares import share_of
from starbattle.research.rarity.space import a_space
from starbattle.research.rarity.splitting import Ladder
from starbattle.research.rarity.walker import Limits, warmed_up
from starbattle.support.limits import Deadline

heavy = pytest.mark.heavy
CENSUS = {
    4: (62741, 49668, 11760),
    5: (72137699, 48314143, 14303068),
    6: (356612826084, 235050507743, 40881867584),
}
VARIANTS = {
    "torus": {"size": 5, "rules": sb.Rules(wrap="both")},
    "diagonals": {"size": 6, "rules": sb.Rules(diagonals=1, apart="side")},
    "twin": {
        "size": 6,
        "rules": sb.Rules(twins=[["AAABBB"] * 2 + ["CCCDDD"] * 2 + ["EEEFFF"] * 2]),
    },
    "rectangle": {"size": (4, 8), "rules": sb.Rules(rows=2, apart="side")},
    "loose": {"size": 6, "rules": sb.Rules(columns=[1, 1, None, None, 1, 1])},
}


def truth(size):
    layouts, with_none, with_one = CENSUS[size]
    return {"solvable": 1 - with_none / layouts, "unique": with_one / layouts}


def is_near(share, value, error=0):
    """Within twice the interval's reach, which chance alone misses once in 10,000 times."""
    return abs(share.value - value) <= math.hypot(share.high - share.low, 4 * error)


def sizes_of(board):
    return tuple(sorted(np.bincount(board.regions.ravel()).tolist()))


def is_uniform(times, kinds):
    """Pearson's test, at four standard deviations."""
    expected = sum(times.values()) / kinds
    seen = [*times.values(), *[0] * (kinds - len(times))]
    statistic = sum((each - expected) ** 2 / expected for each in seen)
    return len(times) <= kinds and abs(statistic - kinds) < 4 * math.sqrt(2 * kinds)


def are_alike(one, other):
    """Pearson's test of two samples of one size, at four standard deviations."""
    kinds = one.keys() | other.keys()
    statistic = sum((one[it] - other[it]) ** 2 / (one[it] + other[it]) for it in kinds)
    return statistic < len(kinds) + 4 * math.sqrt(2 * len(kinds))


@cache
def layouts_by_brute_force(least, wrap):
    """Count the cuts of 4 by 4 into four connected regions of `least` cells or more."""
    cells = list(product(range(4), repeat=2))

    def is_connected(region):
        reached = [min(region)]
        for r, c in reached:
            beside = (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)
            reached += ({(r, c % 4 if wrap else c) for r, c in beside} & region) - set(reached)
        return len(reached) == len(region)

    sizes = range(least, 17 - 3 * least)
    regions = [set(it) for n in sizes for it in combinations(cells, n) if is_connected(set(it))]

    @cache
    def cuts(left, number):
        if not (left and number):
            return not (left or number)
        return sum(cuts(left - it, number - 1) for it in regions if min(left) in it and it <= left)

    return cuts(frozenset(cells), 4)


@pytest.fixture
def splitting(monkeypatch):
    """Make every share count as rare."""
    monkeypatch.setattr(runs, "_MOST_DRAWS", 16)
    monkeypatch.setattr(runs, "_RARELY_SOLVABLE", 0)


@pytest.mark.parametrize("wrap", [None, pytest.param("columns", marks=heavy)])
def test_the_walk_meets_every_layout_equally_often(wrap):
    kinds, rules = layouts_by_brute_force(3, wrap), sb.Rules(wrap=wrap)
    boards = sb.sample_layouts(4, count=3 * kinds, method="walk", min_region=3, rules=rules, seed=1)
    assert is_uniform(Counter(boards), kinds)


@pytest.mark.parametrize(
    ("size", "least", "count"),
    [
        (5, 1, 2000),
        *(pytest.param(*it, marks=heavy) for it in [(5, 4, 1500), (6, 3, 4000), (8, 1, 10_000)]),
    ],
)
def test_the_walk_agrees_with_the_exact_sampler(size, least, count):
    walked, exact = (
        list(sb.sample_layouts(size, count=count, method=method, min_region=least, seed=1))
        for method in ("walk", "exact")
    )
    measures = (
        lambda it: sizes_of(it)[:2],
        lambda it: sizes_of(it)[-1],
        lambda it: np.count_nonzero(np.diff(it.regions)),
        lambda it: int(sb.count(it, limit=3)),
    )
    for measure in measures:
        assert are_alike(Counter(map(measure, walked)), Counter(map(measure, exact)))


@pytest.mark.parametrize(("size", "least"), [(12, 3), pytest.param(64, 20, marks=heavy)])
def test_walked_boards_keep_the_limits_and_report_their_mixing(size, least):
    boards = sb.sample_layouts(size, 2, count=5, seed=1, method="walk", min_region=least)
    assert boards.mixing.r_hat <= 1.05
    assert boards.mixing.ess >= 100
    assert "R-hat" in repr(boards)
    boards = list(boards)
    assert len(set(boards)) == 5
    for board in boards:
        assert (board.stars, len(sizes_of(board))) == (2, size)
        assert sizes_of(board)[0] >= least
        assert len(pieces(board.regions)) == size


def test_the_diagnostic_on_chains_whose_truth_is_known():
    random = np.random.default_rng(1)
    independent = random.integers(100, size=(4, 2000))
    r_hat, ess = diagnose(independent)
    assert (r_hat, ess) == (pytest.approx(1, abs=0.01), pytest.approx(8000, rel=0.1))
    assert diagnose(independent.repeat(10, 1))[1] == pytest.approx(8000, rel=0.1)
    assert diagnose(independent + np.array([[0], [0], [0], [50]]))[0] > 1.2
    assert diagnose(np.arange(4).repeat(10).reshape(4, 10))[0] == math.inf


def test_a_trapped_walk_is_refused(monkeypatch):
    monkeypatch.setattr("starbattle.research.rarity.mixing._MOST_SWEEPS", 64)
    with pytest.raises(sb.BudgetError, match="cannot move freely"):
        sb.sample_layouts(12, method="walk", min_region=11, seed=1)


@pytest.mark.parametrize(
    ("call", "options", "message"),
    [
        (sb.sample_layouts, {"size": 6, "method": "walk", "equal": True}, "cannot move"),
        (sb.sample_layouts, {"size": 6, "method": "walk", "min_region": 6}, "cannot move"),
        (sb.sample_layouts, {"size": 6, "method": "walk", "min_region": 7}, "cannot all have"),
        (sb.sample_layouts, {"size": 65, "method": "walk"}, "stops at size 64"),
        (sb.sample_layouts, {"size": 9}, 'method="walk"'),
        (sb.sample_layouts, {"size": 6, "rules": sb.Rules(wrap="both")}, 'method="walk"'),
        (sb.sample_layouts, {"size": 6, "method": "run"}, "exact or walk"),
        (sb.estimate, {"size": 6, "precision": 10}, "such as 0.1"),
        (sb.estimate, {"size": 6, "precision": math.nan}, "such as 0.1"),
        (sb.estimate, {"size": 7, "stars": 2}, "at least 8"),
        (sb.estimate, {"size": 6, "min_region": 0}, "min_region"),
        (sb.estimate, {"size": 6, "rules": sb.Rules(rows=[1, 1])}, "lists 2 counts"),
        (sb.estimate, {"size": 6, "rules": sb.Rules(regions=[1, 1, 1])}, "the regions only 3"),
        (
            sb.estimate,
            {"size": 4, "rules": sb.Rules(regions=[1, 1, 2], twins=[["AABB"] * 4])},
            "twin 1 has 2",
        ),
        (sb.sample_unique, {"size": 65}, "stops at size 64"),
        (sb.sample_unique, {"size": 6, "count": -1}, "count"),
    ],
)
def test_a_bad_request_is_refused_at_once(call, options, message):
    with pytest.raises(sb.InputError, match=message):
        call(**options)


@pytest.mark.parametrize("size", CENSUS)
def test_an_estimate_agrees_with_the_census(size):
    found = sb.estimate(size, precision=0.05, seed=1)
    assert all(is_near(getattr(found, name), value) for name, value in truth(size).items())
    assert (found.caveat, found.unique.method) == (None, "sampling")
    assert 0.95 <= found.unique.low / found.unique.value < found.unique.high / found.unique.value
    assert found.unique.high <= 1.05 * found.unique.value
    assert pickle.loads(pickle.dumps(found)) == found


@heavy
@pytest.mark.parametrize(("size", "is_split"), [(4, False), (6, False), (5, True)])
def test_intervals_cover_the_truth(size, is_split, request):
    if is_split:
        request.getfixturevalue("splitting")
    found = [sb.estimate(size, precision=0.2, seed=seed) for seed in range(100)]
    for name, value in truth(size).items():
        shares = [getattr(each, name) for each in found]
        assert {share.method for share in shares} == {"splitting" if is_split else "sampling"}
        assert sum(share.low <= value <= share.high for share in shares) >= 90


@heavy
def test_splitting_agrees_with_the_census(splitting):
    found = sb.estimate(6, precision=0.02, seed=1)
    assert all(is_near(getattr(found, name), value) for name, value in truth(6).items())


@heavy
@pytest.mark.parametrize("kind", VARIANTS)
def test_both_methods_agree_with_brute_force_on_a_variant(kind, request):
    boards = sb.sample_layouts(**VARIANTS[kind], count=1000, method="walk", min_region=2, seed=1)
    counts = np.array([len(brute_force(board)) for board in boards])
    plain = sb.estimate(**VARIANTS[kind], min_region=2, precision=0.03, seed=1)
    request.getfixturevalue("splitting")
    split = sb.estimate(**VARIANTS[kind], min_region=2, precision=0.05, seed=1)
    for name, hits in ("solvable", counts > 0), ("unique", counts == 1):
        one, other = getattr(plain, name), getattr(split, name)
        assert is_near(one, hits.mean(), hits.std() / math.sqrt(len(hits)))
        assert is_near(other, one.value, (one.high - one.low) / 4)
        assert other.method == "splitting"


@heavy
def test_listed_counts_follow_the_regions_in_reading_order():
    asked = {"size": 5, "rules": sb.Rules(regions=[3, 0, None, 1])}
    boards = sb.sample_layouts(**asked, count=2000, method="walk", seed=1)
    hits = np.array([len(brute_force(board)) == 1 for board in boards])
    found = sb.estimate(**asked, seed=1)
    assert is_near(found.unique, hits.mean(), hits.std() / math.sqrt(len(hits)))


@heavy
@pytest.mark.parametrize("kind", [*VARIANTS, "classic"])
def test_near_rivals_are_counted_move_by_move_and_are_real(kind):
    asked = {"stars": 1} | VARIANTS.get(kind, {"size": 9, "stars": 2, "rules": None})
    space, chance = a_space(**asked, min_region=3), Chance(1)
    stars, weights = weighted_placements(space, 50, chance, Deadline())
    walker, stars = warmed_up(space, 1000, chance, Deadline()), stars[weights.argmax()]
    walker.plant(stars, lists_trades=False)
    for limit in reversed(range(stars.sum())):
        trail = walker.roam(500, 20, Limits(limit + 1))
        walker.jump(trail.layouts[trail.scores <= limit][-1])
    walker.plant(stars, lists_trades=True)
    for layout, rivals in zip(*walker.roam(100, 100, Limits(0)), strict=True):
        walker.jump(layout)
        walker.plant(stars, lists_trades=True)
        assert walker.roam(1, 1, Limits(-1)).scores[0] == rivals
        assert sb.count(space.puzzle(layout), limit=2) >= 1 + (rivals > 0)


@heavy
@pytest.mark.parametrize(("size", "stars"), [(8, 1), (8, 2), (10, 2), (14, 3), (17, 4)])
def test_the_weights_of_placements_add_up_to_their_count(size, stars):
    space = a_space(size, stars, None, 1)
    runs = [weighted_placements(space, 1000, Chance(seed), Deadline()) for seed in range(30)]
    means = np.array([weights.mean() for _, weights in runs])
    error = means.std() / math.sqrt(len(means))
    assert means.mean() == pytest.approx(sb.count_placements(size, stars), abs=4 * error)
    assert error < 0.1 * means.mean()
    for is_star in runs[0][0][runs[0][1] > 0][::50]:
        assert (
            sb.Game(space.regionless())
            .mark(np.argwhere(is_star.reshape(size, size)), "*")
            .is_solved
        )


@heavy
def test_workers_change_nothing():
    asked = {"size": 9, "stars": 2, "seed": 1}
    found = sb.estimate(**asked, precision=0.5)
    assert (found, found.unique.method) == (
        sb.estimate(**asked, precision=0.5, jobs=2),
        "splitting",
    )
    puzzles = list(sb.sample_unique(**asked, count=5))
    assert puzzles == list(sb.sample_unique(**asked, count=5, jobs=2))
    assert all(sb.solve(each).solutions == (each.solution,) for each in puzzles)


@heavy
@pytest.mark.parametrize("call", [sb.estimate, sb.sample_unique])
def test_rules_with_no_placement_are_refused(call):
    with pytest.raises(sb.ImpossibleError, match="no placement"):
        call(4, rules=sb.Rules(wrap="both"))


def test_a_list_of_like_counts_says_how_many_regions_there_are():
    rules = sb.Rules(rows=[None] * 6, columns=[1, *[None] * 5], regions=[1, 1, 1])
    assert len(sizes_of(next(sb.sample_layouts(6, method="walk", rules=rules, seed=1)))) == 3


def test_a_pilot_that_is_cut_short_still_bounds_the_shares(monkeypatch):
    def late(*_):
        raise sb.TimeLimitError("the time ran out")

    monkeypatch.setattr(runs, "_ENOUGH", 10**6)
    monkeypatch.setattr(runs, "_MOST_DRAWS", 4096)
    monkeypatch.setattr(runs, "ladder_for", late)
    found = sb.estimate(5, seed=1)
    assert (found.runs, bool(found.caveat), bool(found.mixing)) == (0, True, True)
    assert 0.1 < found.unique.low < truth(5)["unique"] < found.unique.high < 0.3


def test_runs_that_find_nothing_do_not_set_the_scale_of_thinning():
    finds = [unique._Find([], 0)] * 20 + [unique._Find([at], 1 + 2 * at) for at in (0, 1)] * 1000
    kept = Counter(it.layouts[0] for it in unique._thinned(unique._fruitful(iter(finds)), 1))
    assert kept[1] / kept[0] == pytest.approx(3, rel=0.2)


def test_with_no_time_nothing_is_claimed():
    found = sb.estimate(6, seed=1, time_limit=0)
    assert (found.unique.low, found.unique.high, found.runs) == (0, 1, 0)
    assert "time limit of 0 s ran out" in found.caveat
    assert found.caveat in str(found)
    assert str(found.unique) == "unknown"


def test_a_run_that_is_cut_short_has_a_wide_interval(tmp_path):
    store = tmp_path / "store"
    whole = sb.estimate(6, seed=1, store=store)
    store.write_text("".join(store.read_text().splitlines(keepends=True)[:4]))
    cut = sb.estimate(6, seed=1, store=store, time_limit=0)
    assert (cut.runs, bool(cut.caveat)) == (3, True)
    assert cut.unique.low < whole.unique.low < whole.unique.high < cut.unique.high


def test_runs_that_disagree_get_only_safe_bounds():
    plan = runs.Plan(sb.Mixing(1, 100, 1000), runs.Tally(10_000, 0, 0), Ladder(1, [0, 0]))
    values = [1e-6] + [1e-9] * 99
    made = [runs.Run(1e-5, value, runs.Tally(), [2e-5, 2e-6]) for value in values]
    share = share_of(a_space(10, 2, None, 1), plan, "unique", made)
    assert share.low == pytest.approx(share.value / 40)
    assert share.high == pytest.approx(2e-6)


@heavy
def test_a_share_that_is_never_met_has_only_an_upper_bound(monkeypatch):
    """No region is counted, so every placement is a solution."""
    monkeypatch.setattr(runs, "_MOST_DRAWS", 1024)
    asked = {"size": 4, "rules": sb.Rules(rows=2, columns=2, regions=[None, None], apart="none")}
    found = sb.estimate(**asked, seed=1)
    assert (found.unique.value, found.unique.low) == (0, 0)
    assert 0 < found.unique.high < 0.001
    assert "no unique layout" in found.caveat
    assert found.solvable.low < found.solvable.value == 1
    with pytest.raises(sb.BudgetError, match="too rare"):
        next(sb.sample_unique(**asked, seed=1))


def test_a_store_resumes_its_own_estimate_only(tmp_path):
    store = tmp_path / "store"
    rough = sb.estimate(5, precision=0.2, store=store)
    fine = sb.estimate(5, precision=0.04, store=store)
    assert fine == sb.estimate(5, precision=0.04, seed=rough.seed)
    assert sb.estimate(5, precision=0.2, store=store, time_limit=0) == rough
    text = store.read_text()
    for other in {"size": 6}, {"size": 5, "min_region": 2}, {"size": 5, "seed": "other"}:
        with pytest.raises(sb.InputError, match="holds another estimate"):
            sb.estimate(**other, store=store)
    assert store.read_text() == text
    for old, new in [
        ('"estimate": 2,', '"estimate": 1,'),
        ('"tally": [', '"tally": [1'),
        ('"unique": ', '"unique": -'),
        ('"ladder": null', '"ladder": [5, []]'),
        ('"autocorrelation_time": ', '"autocorrelation_time": 0.'),
    ]:
        store.write_text(text.replace(old, new))
        with pytest.raises(sb.InputError, match="damaged in line"):
            sb.estimate(5, store=store)


def test_a_store_that_was_written_earlier_opens(tmp_path):
    store = shutil.copy(DATA / "stored" / "estimate.jsonl", tmp_path)
    found = sb.estimate(8, 2, precision=0.5, store=store, time_limit=0)
    assert (found.caveat, found.seed, found.unique.method) == (None, 1, "splitting")
    assert found.unique.value == pytest.approx(1.4e-5, rel=0.02)


def test_the_command(call, tmp_path):
    done = call("estimate", "--size", 5, "--min-region", 2, "--seed", 1, "--format", "json")
    assert json.loads(done.out) == sb.estimate(5, min_region=2, seed=1).to_record()
    late = call("estimate", "--size", 5, "--rule", "wrap=both", "--time-limit", 0)
    assert (late.status, late.out.splitlines()[0]) == (3, "5 by 5, 1 star, the rule wrap=both")


@heavy
def test_a_killed_estimate_goes_on(run, tmp_path):
    job = "estimate", "--size", 10, "--precision", 0.03, "--seed", 1, "--format", "json"
    with started(*STARBATTLE, *job, "-o", "out", cwd=tmp_path):
        wait_until(lambda: lines_in(tmp_path / "out.parts") >= 5)
    assert not (tmp_path / "out").exists()
    assert run(*job, "-o", "out", "--jobs", 2).returncode == 0
    assert (tmp_path / "out").read_text() == run(*job).stdout
    assert not (tmp_path / "out.parts").exists()


def test_unique_samples_are_unique():
    for puzzle in sb.sample_unique(6, count=10, min_region=2, seed=1):
        assert (brute_force(puzzle), sizes_of(puzzle)[0] >= 2) == ([puzzle.solution], True)


@heavy
@pytest.mark.parametrize("is_split", [False, True])
def test_unique_samples_are_like_the_exact_samplers(is_split, request):
    exact = [it for it in sb.sample_layouts(6, count=8000, seed=1) if sb.count(it, limit=2) == 1]
    if is_split:
        request.getfixturevalue("splitting")
    drawn = list(sb.sample_unique(6, count=len(exact), seed=1))
    for measure in lambda it: sizes_of(it)[:3], lambda it: next(sb.solutions(it))[:2]:
        assert are_alike(Counter(map(measure, drawn)), Counter(map(measure, exact)))


@pytest.mark.parametrize(
    ("freedom", "confidence", "reach"),
    [
        (1, 0.95, 12.7062),
        (2, 0.95, 4.3027),
        (9, 0.99, 3.2498),
        (30, 0.9, 1.6973),
        (1000, 0.95, 1.9623),
    ],
)
def test_students_quantiles_are_those_of_the_tables(freedom, confidence, reach):
    assert student(freedom, confidence) == pytest.approx(reach, abs=1e-4)
