"""A fresh, a stored and a resumed sweep give one table."""

import datetime
import enum
import json
import os
import subprocess
import sys
import threading
from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from boards import TWO_WAYS, UNIQUE

import starbattle as sb

AXES = {"sizes": [4], "stars": [1], "seeds": range(3)}
NAN = float("nan")


@dataclass(frozen=True, slots=True)
class Setting:
    depth: int


class Pair(NamedTuple):
    left: int
    right: tuple


class Colour(enum.Enum):
    RED = (1, 0)


class Scaled:
    def __init__(self, scale):
        self.scale, self.calls = scale, 0

    def __call__(self, size, stars, seed):
        self.calls += 1
        return self.scale * seed

    def method(self, size, stars, seed):
        return self.scale * seed


class Plain:
    def __init__(self, depth):
        self.depth = depth


def scaled(size, stars, seed, scale):
    return scale * seed


def closure(scale):
    def measure(size, stars, seed):
        calls.append(seed)
        tally["runs"] += 1
        return np.sum(scale) * seed

    calls, tally = [], Counter()
    return measure


def with_default(scale):
    def measure(size, stars, seed, scale=scale):
        return scale * seed

    return measure


def exactly(table):
    cells = {name: [(type(x), repr(x)) for x in table[name]] for name in table if name != "seconds"}
    return list(table.columns), list(table.dtypes), cells


def the_one_table(function, store, **axes):
    fresh, stored = sb.sweep(function, **axes), sb.sweep(function, store=store, **axes)
    lines = store.read_text().splitlines(keepends=True)
    store.write_text("".join(lines[:-1]))
    resumed = sb.sweep(function, store=store, **axes)
    assert exactly(fresh) == exactly(stored) == exactly(resumed)
    kept = (stored.status == "ok") & (stored.index < len(stored) - 1)
    assert list(resumed.seconds[kept]) == list(stored.seconds[kept])
    return resumed


VALUES = [
    *((7, None), [(1, 2), [3]], {1, 2}, frozenset("a"), range(3), b"\0", "\ud800", 1j, NAN, -0.0),
    *({(0, 1): 2, 3: None}, {np.int64(1): 2}, {"$": ["tuple", []]}, Counter("aab"), 10**700),
    *(defaultdict(list, a=[1]), Fraction(1, 3), Decimal("1.10"), Path("a"), pd.NA, None, True),
    *(datetime.date(2020, 1, 2), datetime.datetime(2020, 1, 2, 3), datetime.timedelta(1, 2, 3)),
    *(np.float32(0.1), np.True_, np.uint64(2**63), np.str_("a"), np.eye(2, dtype="int8")),
    *(np.array([]), np.array(["a", "bc"]), np.array([(1,), None], object), np.datetime64("2020")),
    *(Setting(1), Pair(1, (2,)), Colour.RED, sb.Verdict.UNIQUE, sb.Count(5, exact=False)),
]


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_value_comes_back_as_it_was(value, tmp_path):
    def measure(size, stars, seed, given):
        return {"bare": given, "held": [given], "share": 1 / seed}

    table = the_one_table(measure, tmp_path / "rows", options={"given": [value]}, **AXES)
    assert list(table.status) == ["failed", "ok", "ok"]

    def returned(size, stars, seed):
        return {"bare": value, "held": [value], "share": 1 / seed}

    assert repr(the_one_table(returned, tmp_path / "more", **AXES).held[1]) == repr([value])


def test_our_own_values_come_back(tmp_path):
    puzzle = sb.generate("easy", seed=1)
    solution = sb.solve(TWO_WAYS).solutions[0]
    values = [
        *(puzzle, sb.Game(puzzle).cycle(0, 0), sb.Puzzle(UNIQUE.regions, fields={"grade": (1,)})),
        *(call(puzzle) for call in (sb.solve, sb.rate, sb.hint, sb.explain, sb.shape, sb.draw)),
        *(sb.backbone(TWO_WAYS), sb.nearest_rival(TWO_WAYS, solution), sb.census(4)),
        *(
            sb.unavoidable_sets(solution),
            sb.fewest_givens(TWO_WAYS, solution),
        ),
    ]
    back = the_one_table(lambda **_: values, tmp_path / "rows", **AXES).value[0]
    assert back == values
    assert (back[0].recipe, back[0].solution) == (puzzle.recipe, puzzle.solution)
    assert (back[2].fields, back[10].distance) == ({"grade": (1,)}, values[10].distance)


def test_a_column_may_have_any_name(tmp_path):
    names = [(0, 1), np.int64(3), 4, "4", None, "$", "_sweep"]
    table = the_one_table(lambda **_: dict.fromkeys(names, 1), tmp_path / "rows", **AXES)
    assert list(table.columns[3:10]) == names


def test_a_collection_that_is_filled_again_is_shown_as_it_was_returned(tmp_path):
    seen = [None]

    def measure(size, stars, seed):
        seen[0] = seed
        return seen

    assert list(the_one_table(measure, tmp_path / "rows", **AXES).value) == [[0], [1], [2]]


def test_other_programs_can_read_a_store(tmp_path):
    returned = {"verdict": sb.Verdict.UNIQUE, "count": sb.Count(2), "cell": (np.int64(0), 1)}
    sb.sweep(lambda **_: returned, store=tmp_path / "rows", **AXES)
    row = pd.read_json(tmp_path / "rows", lines=True).iloc[0]
    assert list(row[list(returned)]) == ["unique", 2, [0, 1]]


@pytest.mark.parametrize(
    "make",
    [
        lambda scale: partial(scaled, scale=scale),
        lambda scale: partial(lambda by, **_: by.depth, Plain(scale)),
        lambda scale: Scaled(scale).method,
        lambda scale: closure([scale]),
        lambda scale: cache(closure(scale)),
        lambda scale: (lambda seed, **_: seed + 1) if scale == 1 else (lambda seed, **_: seed - 1),
        lambda scale: eval("lambda **_: scale", {"scale": scale}),
        *(Scaled, closure, with_default),
    ],
)
def test_two_functions_do_not_share_a_store(make, tmp_path):
    table, again = (sb.sweep(make(1), store=tmp_path / "rows", **AXES) for _ in range(2))
    assert (exactly(again), list(again.seconds)) == (exactly(table), list(table.seconds))
    with pytest.raises(sb.InputError, match="another sweep"):
        sb.sweep(make(2), store=tmp_path / "rows", **AXES)


@pytest.mark.parametrize(
    ("one", "other"),
    [((1, 2), [1, 2]), (1, True), (NAN, None), (min, max), (Plain(1), Plain(2)), (int, float)],
)
def test_two_options_do_not_share_a_store(one, other, tmp_path):
    the_one_table(scaled, tmp_path / "rows", options={"scale": [one]}, **AXES)
    with pytest.raises(sb.InputError, match="another sweep"):
        sb.sweep(scaled, store=tmp_path / "rows", options={"scale": [other]}, **AXES)


PROGRAM = """
import dataclasses, functools, starbattle as sb
@dataclasses.dataclass
class Found:
    seed: int
class Plain:
    names = None
def measure(size, stars, seed, how, names):
    return Found(seed)
how = [measure, lambda x: x in {"a", "b", "c"}, float("nan"), Plain(), sb.rate, set("abcdef")]
table = sb.sweep(functools.partial(measure, names=set("uvwxyz")), sizes=[4], stars=[1], seeds=[0],
                 options={"how": how}, store="rows", jobs=2)
print(list(table.value), list(table.seconds))
"""


def test_another_process_resumes(tmp_path):
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", PROGRAM], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert (first.count(b"Found(seed=0)"), first) == (6, second)


def test_a_checkout_that_was_updated_but_not_installed_again_resumes(tmp_path):
    stale = tmp_path / "starbattle-1.2.0.dist-info"
    stale.mkdir()
    (stale / "METADATA").write_text("Metadata-Version: 2.1\nName: starbattle\nVersion: 1.2.0\n")
    program = (
        "import starbattle as sb\n"
        "print(*sb.sweep(sb.place, sizes=4, stars=1, seeds=1, store='rows').starbattle)"
    )
    for _ in range(2):
        printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
        assert printed.split() == [sb.__version__]


def test_what_a_store_cannot_keep_is_refused_at_once(tmp_path):
    calls, store = [], tmp_path / "rows"

    def measure(size, stars, seed, given=None):
        calls.append(seed)
        return {"found": given}

    for given in threading.Lock(), (seed for seed in calls):
        with pytest.raises(sb.InputError, match="the option given"):
            sb.sweep(measure, options={"given": [1, given]}, store=store, **AXES)
        with pytest.raises(sb.InputError, match="the function"):
            sb.sweep(partial(measure, given=given), store=store, **AXES)
    assert calls == []
    with pytest.raises(sb.InputError, match="'found' has a value of type Plain"):
        sb.sweep(measure, options={"given": [Plain(1)]}, store=store, **AXES)
    with pytest.raises(sb.InputError, match="16 MB"):
        sb.sweep(lambda **_: "x" * 2**24, store=store, **AXES)
    assert (calls, store.exists()) == ([0], False)


@pytest.mark.parametrize("kind", ["os:system", "subprocess:Popen", "this:s", "array", 3])
def test_a_store_names_no_code_to_run(kind, tmp_path):
    function, store = partial(scaled, scale=(1,)), tmp_path / "rows"
    sb.sweep(function, store=store, **AXES)
    store.write_text(store.read_text().replace('"tuple"', json.dumps(kind)))
    with pytest.raises(sb.InputError, match=r"not imported|damaged"):
        sb.sweep(function, store=store, **AXES)
    assert "this" not in sys.modules
