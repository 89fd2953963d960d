import json
import os

import numpy as np
import pandas as pd
import pytest
from boards import TWO_WAYS, stripes

import starbattle as sb


def grown(size, stars, seed, **options):
    board = sb.grow(sb.place(size, stars, seed=seed), seed=seed, **options)
    return {"solutions": sb.count(board).count}


def test_every_run_has_a_row_however_it_is_run():
    axes = {"sizes": [6, 8], "stars": [1, 2], "seeds": range(3), "options": {"min_region": [2, 4]}}
    table = sb.sweep(grown, **axes)
    assert len(table) == 24
    failed = table[table.status == "failed"]
    assert set(zip(failed["size"], failed.stars, strict=True)) == {(6, 2)}
    assert failed.error.str.startswith("ImpossibleError").all()
    assert (table[table.status == "ok"].solutions >= 1).all()
    assert set(table.starbattle) == {sb.__version__}
    shared = sb.sweep(grown, jobs=2, **axes)
    pd.testing.assert_frame_equal(table.drop(columns="seconds"), shared.drop(columns="seconds"))


def test_a_time_limit_binds_the_calls_within_a_run():
    def endless(size, stars, seed):
        return sb.count(stripes(size, stars))

    table = sb.sweep(endless, sizes=[4, 30], stars=[1], seeds=[0], time_limit=1)
    assert list(table.status) == ["ok", "timeout"]
    assert table.value[0] == 2


@pytest.mark.heavy
def test_a_run_that_kills_its_worker_fails_alone():
    def fatal(size, stars, seed):
        return os._exit(1) if seed == 3 else seed

    table = sb.sweep(fatal, sizes=[4], stars=[1], seeds=range(6), jobs=2)
    assert list(table.status) == ["ok", "ok", "ok", "failed", "ok", "ok"]


def test_a_stored_sweep_resumes(tmp_path):
    calls = []

    def noted(size, stars, seed):
        calls.append(seed)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return seed

    axes = {"sizes": [4], "stars": [1], "seeds": range(4), "store": tmp_path / "rows"}
    with pytest.raises(KeyboardInterrupt):
        sb.sweep(noted, **axes)
    assert list(sb.sweep(noted, **axes).value) == [0, 1, 2, 3]
    assert calls == [0, 1, 2, 2, 3]
    with pytest.raises(sb.InputError, match="another sweep"):
        sb.sweep(noted, **axes | {"sizes": [5]})


def test_rates_have_wilson_intervals():
    table = pd.DataFrame(
        {"size": [5] * 11 + [6] * 4, "won": [True] * 8 + [False] * 2 + [None] + [False] * 4}
    )
    some, none = sb.rates(table, "won", by="size").to_dict("records")
    assert some == pytest.approx(
        {"size": 5, "runs": 10, "missing": 1, "rate": 0.8, "low": 0.4902, "high": 0.9433}, abs=1e-4
    )
    assert (none["low"], none["high"]) == pytest.approx((0, 0.4899), abs=1e-4)
    with pytest.raises(sb.InputError, match="true and false"):
        sb.rates(table, "size", by="won")


def test_a_returned_column_is_never_overwritten():
    table = sb.sweep(lambda **_: {"status": "OPTIMAL"}, sizes=[4], stars=[1], seeds=[0])
    assert (table.status[0], table.own_status[0]) == ("ok", "OPTIMAL")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_sweep_over_puzzles_has_their_own_fields(tmp_path, jobs):
    own = [{"grade": "easy", "count": 7}, {"grade": "hard", "status": "draft"}]
    boards = stripes(4, 1), stripes(5, 1)
    lines = (
        json.dumps(json.loads(b.to("json")) | more) for b, more in zip(boards, own, strict=True)
    )
    (tmp_path / "all.jsonl").write_text("\n".join(lines))
    puzzles = sb.load_all(tmp_path / "all.jsonl")

    def measure(puzzle, limit):
        return {"count": int(sb.count(puzzle, limit))}

    how = {"options": {"limit": [3, 99]}, "store": tmp_path / "rows", "jobs": jobs}
    for _ in range(2):
        table = sb.sweep(measure, puzzles=puzzles, **how)
        assert list(table.grade) == ["easy", "easy", "hard", "hard"]
        assert (list(table.puzzle), list(table["count"])) == ([0, 0, 1, 1], [2, 2, 3, 14])
        assert (table.record_count[0], table.record_status[3], table.status[3]) == (
            7,
            "draft",
            "ok",
        )
    with pytest.raises(sb.InputError, match="another sweep"):
        sb.sweep(measure, puzzles=[TWO_WAYS, puzzles[1]], **how)


@pytest.mark.parametrize("axes", [{}, {"puzzles": "a.jsonl"}, {"puzzles": [], "sizes": [4]}])
def test_a_sweep_needs_one_kind_of_axes(axes):
    with pytest.raises(sb.InputError, match="puzzles"):
        sb.sweep(grown, **axes)


@pytest.mark.parametrize(
    "text",
    [
        "id,board,grade,work\n007,AAABACBBCCDDCCDD,easy,1.5",
        "id;board;grade;work\n007;AAABACBBCCDDCCDD;easy;1.5",
        "id\tboard\tgrade\twork\n007\tAAABACBBCCDDCCDD\teasy\t1.5",
        '{"id": "007", "grade": "easy", "all": [{"board": "AAABACBBCCDDCCDD", "work": 1.5}]}',
    ],
)
def test_fields_of_other_programs(text):
    assert sb.parse(text).fields == {"id": "007", "grade": "easy", "work": 1.5}


def test_no_column_takes_the_place_of_another():
    returned = {"size": 9, "stars": 8, "seed": 7, "own_seed": 6, "error": 5}
    options = {"function": [min], "seconds": [3]}
    table = sb.sweep(lambda **_: returned, sizes=[4], stars=[1], seeds=[0], options=options)
    assert table.loc[0, :"status"].to_dict() == {
        "size": 4,
        "stars": 1,
        "option_function": min,
        "option_seconds": 3,
        "seed": 0,
        "own_size": 9,
        "own_stars": 8,
        "own_own_seed": 7,
        "own_seed": 6,
        "own_error": 5,
        "status": "ok",
    }
    board = sb.Puzzle(TWO_WAYS.regions, fields={"size": "big", "record_size": "huge"})
    row = sb.sweep(lambda _, size: {"size": 2}, puzzles=[board], options={"size": [1]}).iloc[0]
    names = "size", "option_size", "own_size", "record_size", "record_record_size"
    assert [row[name] for name in names] == [TWO_WAYS.size, 1, 2, "huge", "big"]
    with pytest.raises(sb.InputError, match="seed is given twice"):
        sb.sweep(grown, sizes=[4], stars=[1], seeds=[0], options={"seed": [1]})


@pytest.mark.parametrize("count", [31714093249071901, 2**63 + 1, 10**400])
@pytest.mark.parametrize("other", [None, 0.5, float("nan"), -1, "fails"])
def test_a_whole_number_keeps_its_digits(count, other):
    def measure(puzzle, given):
        return 1 / 0 if given == "fails" else given

    boards = [sb.Puzzle(TWO_WAYS.regions, fields={"id": count}), TWO_WAYS]
    table = sb.sweep(measure, puzzles=boards, options={"given": [count, other]})
    assert [str(table[name][0]) for name in ("value", "given", "id")] == [str(count)] * 3


def test_an_empty_sweep_has_its_columns():
    table = sb.sweep(grown, sizes=[], stars=[1], seeds=[0])
    assert (len(table), list(table)[:4]) == (0, ["size", "stars", "seed", "status"])


def test_rates_by_no_column_and_by_awkward_ones():
    bands = [(7, None), None, [7, 9], (7, 9)]
    won = [True, pd.NA, False, True]
    table = pd.DataFrame({"won": won, "band": bands, "rate": [1, 1, 2, 2], "how": [min, max] * 2})
    (whole,) = sb.rates(table, "won", by=[]).to_dict("records")
    assert list(whole) == ["runs", "missing", "rate", "low", "high"]
    assert (whole["runs"], whole["missing"], whole["rate"]) == (3, 1, 2 / 3)
    assert list(sb.rates(table[:0], "won", by=[]).runs) == [0]
    assert sorted(sb.rates(table, "won", by="band").runs) == [0, 1, 2]
    assert len(sb.rates(table, "won", by=["band", "how"])) == 4
    assert list(sb.rates(table, "won", by=["rate", "rate"]).by_rate) == [1, 2]


@pytest.mark.parametrize(
    "wrong",
    [
        *({"by": by} for by in (None, 3, [["size"]], "notes")),
        *({"column": column} for column in (["won"], "notes")),
        *({"confidence": confidence} for confidence in ("high", None, 1)),
        {"table": [True]},
    ],
)
def test_rates_refuses_in_words(wrong):
    table = pd.DataFrame({"won": [True], "size": [4], "notes": [{}]})
    with pytest.raises(sb.InputError):
        sb.rates(**{"table": table, "column": "won", "by": "size"} | wrong)


def test_means_have_students_interval_and_count_the_missing():
    values = pd.array([1, 2, 6, None, 5, None], "Int64")
    found = sb.means(pd.DataFrame({"mean": list("aaaabc"), "value": values}), "value", by="mean")
    reach = 4.302653 * (7 / 3) ** 0.5
    assert list(found.columns) == ["by_mean", "runs", "missing", "mean", "low", "high"]
    assert found.iloc[0, 1:].tolist() == pytest.approx([3, 1, 3, 3 - reach, 3 + reach])
    assert found.iloc[1].isna().tolist() == [False] * 4 + [True] * 2
    assert found.loc[2, ["runs", "missing"]].tolist() == [0, 1]


def test_means_take_huge_counts_and_refuse_what_is_no_number():
    table = pd.DataFrame({"count": [10**30, 3 * 10**30, None], "name": ["1", "2", "3"]})
    assert sb.means(table, "count", by=[])["mean"][0] == pytest.approx(2e30)
    assert sb.means(table[:0], "count", by=[]).runs[0] == 0
    with pytest.raises(sb.InputError, match="finite numbers"):
        sb.means(table, "name", by=[])


@pytest.mark.parametrize("side", [1, -1])
def test_the_interval_of_a_mean_allows_for_a_long_tail(side):
    values = side * np.random.default_rng(1).lognormal(0, 1.5, (1000, 100))
    table = pd.DataFrame({"group": np.arange(1000).repeat(100), "value": values.ravel()})
    found, true = sb.means(table, "value", by="group"), side * np.exp(1.5**2 / 2)
    assert 0.91 < ((found.low <= true) & (true <= found.high)).mean() < 0.98


def test_ratings_shapes_and_counts_give_plain_columns(tmp_path):
    puzzles = [sb.generate("easy", seed=1), sb.generate("hard", seed=1), stripes(5, 1)]
    ratings = sb.sweep(sb.rate, puzzles=puzzles, store=tmp_path / "store")
    assert ratings.verdict.tolist() == ["unique", "unique", "multiple"]
    assert ratings.level.tolist()[:2] == [1, 4]
    assert (ratings.effort.dtype, ratings.effort[1]) == (float, sb.rate(puzzles[1]).effort)
    rounds = ratings.filter(like="rounds_")
    assert rounds[:2].sum(axis=1).tolist() == [
        sum(it.techniques.values()) for it in ratings.value[:2]
    ]
    assert (rounds[:2].notna().all(axis=None), rounds[2:].isna().all(axis=None)) == (True, True)
    assert sb.load_sweep(tmp_path / "store").columns.equals(ratings.columns)
    shapes = sb.sweep(sb.shape, puzzles=puzzles)
    assert shapes.min_region.tolist() == [min(sb.shape(it).sizes) for it in puzzles]
    assert set(shapes[["roundness", "dead_ends", "tell"]].dtypes) == {np.dtype(float)}
    counts = sb.sweep(sb.count, puzzles=puzzles, options={"limit": [5]})
    assert (counts["count"].tolist(), counts.exact.tolist()) == ([1, 1, 5], [True, True, False])
    with pytest.raises(sb.InputError, match="only a lower bound"):
        sb.means(counts, "count")
    both = sb.sweep(lambda it: {"look": sb.shape(it), "count": sb.count(it)}, puzzles=puzzles)
    assert both.look_border.tolist() == shapes.border.tolist()
