"""A store serves its rows only to the experiment that made them."""

import importlib
import linecache
import shutil
import sys
import threading
from itertools import count

import pandas as pd
import pytest
from boards import DATA, TWO_WAYS, json_lines, stripes

import starbattle as sb
from starbattle.research.sweeps import store as stores

AXES = {"sizes": [4], "stars": [1], "seeds": range(3)}
HEAD = "import argparse, collections, dataclasses, enum, functools, numpy as np, pandas as pd\n"
MEASURE = "def measure(size, stars, seed):\n    return "
CELLS = count()


def cell(text, has_source=True):
    """Run some code as a new kernel would, and return its function `measure`."""
    name, text, scope = f"<cell {next(CELLS)}>", HEAD + text, {"__name__": "__main__"}
    if has_source:
        linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name
    exec(compile(text, name, "exec"), scope)
    return scope["measure"]


EXPERIMENTS = {
    "body": MEASURE + "seed + K",
    "nested": MEASURE + "sum([seed + K for _ in range(2)])",
    "global": "k = K\n" + MEASURE + "[k for _ in range(2)]",
    "helper": "def a(): return b()\ndef b(): return K if a else a()\n" + MEASURE + "a()",
    "cached helper": "@functools.cache\ndef a(): return K\n" + MEASURE + "a()",
    "namespace": "def make(args):\n    return lambda **_: args.k\n"
    "measure = make(argparse.Namespace(k=K))",
    "attribute": MEASURE + "measure.k\nmeasure.k = K",
    "changed dict": "k = {'k': K}\n" + MEASURE + "k.setdefault('k', 0)",
    "order": "k = dict.fromkeys([K, 3 - K])\n" + MEASURE + "next(iter(k))",
    "default dict": "k = collections.defaultdict(int, {K: 0, 3 - K: 0})\n" + MEASURE + "[*k]",
    "metaclass": "class M(type):\n    k = K\nclass A(metaclass=M): pass\n" + MEASURE + "A.k",
    "array": "k = np.zeros(5000); k[2500] = K\n" + MEASURE + "float(k.sum())",
    "frame": "k = pd.DataFrame({'a': [0, K], 'b': ['x', 'y']})\n" + MEASURE + "int(k.a.sum())",
    "set": "k = frozenset(['a', 'b', K])\n" + MEASURE + "1 in k",
    "table": "k = {'f': [lambda: K]}\n" + MEASURE + "k['f'][0]()",
    "method": "class A:\n    def k(self): return K\nclass B(A): pass\n" + MEASURE + "B().k()",
    "property": "class A:\n    k = property(lambda _: K)\na = A()\n" + MEASURE + "a.k",
    "cached property": "class A:\n    k = functools.cached_property(lambda _: K)\n"
    + MEASURE
    + "A().k",
    "class method": "class A:\n    @classmethod\n    def k(_): return K\n" + MEASURE + "A.k()",
    "dataclass": "@dataclasses.dataclass\nclass A:\n    k: int = K\n" + MEASURE + "A().k",
    "dataclass with slots": "@dataclasses.dataclass(slots=True)\nclass A:\n    k: int = K\n"
    + MEASURE
    + "A().k",
    "named tuple": "import typing\nclass A(typing.NamedTuple):\n    k: int = K\n"
    + MEASURE
    + "A().k",
    "annotated class": "class A:\n    k: int = K\n    def of(self) -> int: return self.k\n"
    + MEASURE
    + "A().of()",
    "enum": "class A(enum.Enum):\n    ONE = K\n" + MEASURE + "A.ONE.value",
    "decorator": "def by(k):\n    return lambda f: functools.wraps(f)(lambda **o: k * f(**o))\n"
    "@by(K)\n" + MEASURE + "seed",
}


@pytest.mark.parametrize("has_source", [True, False])
@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_edit_is_noticed(name, has_source, tmp_path):
    def swept(k, before=""):
        measure = cell(before + EXPERIMENTS[name].replace("K", str(k)), has_source)
        return sb.sweep(measure, store=tmp_path / "rows", **AXES)

    first, stored = swept(1), (tmp_path / "rows").read_bytes()
    assert set(first.status) == {"ok"}
    pd.testing.assert_frame_equal(swept(1, "unrelated = 5\n\n"), first)
    with pytest.raises(sb.InputError, match=r"has changed.*version="):
        swept(2)
    assert (tmp_path / "rows").read_bytes() == stored


@pytest.mark.parametrize(
    "text",
    [
        "real = K\n" + MEASURE + "{'real': seed.real, 'other': dict(real=0)}",
        "real = K\nmeasure = lambda size, stars, seed: seed.real",
        "from random import seed as a, random as b\na(K)\n" + MEASURE + "a(seed) or b()",
        "from numpy.random import seed as a, rand as b\na(K)\n" + MEASURE + "a(seed) or b()",
        "own = type(np)('own')\nown.used, own.started = 0, K\n" + MEASURE + "own.used",
        "@dataclasses.dataclass\nclass A:\n    boards: int = 0\n" + MEASURE + "A() == A()",
    ],
)
def test_what_a_function_does_not_read_may_change(text, tmp_path):
    tables = [sb.sweep(cell(text.replace("K", k)), store=tmp_path / "rows", **AXES) for k in "12"]
    assert set(tables[0].status) == {"ok"}
    pd.testing.assert_frame_equal(*tables)


def test_a_global_in_a_query_is_noticed(tmp_path):
    text = "k = K\n" + MEASURE + "len(pd.DataFrame({'a': [2]}).query('a > @k'))"
    sb.sweep(cell(text.replace("K", "1")), store=tmp_path / "rows", **AXES)
    with pytest.raises(sb.InputError, match="has changed"):
        sb.sweep(cell(text.replace("K", "2")), store=tmp_path / "rows", **AXES)


@pytest.mark.parametrize("read", ["globals()['k']", "eval('k')", "importlib.import_module('k')"])
def test_code_that_looks_names_up_needs_a_version(read, tmp_path):
    with pytest.raises(sb.InputError, match=r"cannot tell.*version="):
        sb.sweep(cell(f"import importlib\n{MEASURE}{read}"), store=tmp_path / "rows", **AXES)


@pytest.mark.parametrize(
    "text",
    [
        "import own_helpers\n" + MEASURE + "own_helpers.k()",
        "def measure(**_):\n    from own_helpers import k\n    return k()",
    ],
)
def test_an_edit_to_an_own_module_is_noticed_once_it_is_loaded(text, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    path, store = tmp_path / "own_helpers.py", tmp_path / "rows"
    path.write_text("def k():\n    return 1\n")
    sys.modules.pop("own_helpers", None)
    module = importlib.import_module("own_helpers")
    path.write_text("def k():\n    return 22\n")
    assert list(sb.sweep(cell(text), store=store, **AXES).value) == [1, 1, 1]
    importlib.reload(module)
    with pytest.raises(sb.InputError, match="has changed"):
        sb.sweep(cell(text), store=store, **AXES)


def test_a_puzzles_fields_are_part_of_the_experiment(tmp_path):
    def swept(grade):
        board = sb.Puzzle(TWO_WAYS.regions, fields={"grade": grade})
        return sb.sweep(lambda it: it.fields["grade"], puzzles=[board], store=tmp_path / "rows")

    assert list(swept(1).value) == [1]
    with pytest.raises(sb.InputError, match="another sweep"):
        swept(2)


def test_a_version_is_the_users_word(tmp_path):
    def swept(k, seeds, **more):
        axes = AXES | {"seeds": range(seeds), "store": tmp_path / "rows"} | more
        return list(sb.sweep(cell(f"{MEASURE}{k}"), **axes).value)

    assert swept(1, 1) == [1]
    assert swept(2, 1, version="2") == [1]
    with pytest.raises(sb.InputError, match="version='2'"):
        swept(3, 1, version="3")
    assert swept(2, 2, version="2") == [1, 2]
    assert swept(3, 3, version="2") == [1, 2, 3]
    for other in {"version": "3"}, {}, {"version": "2", "sizes": [5]}:
        with pytest.raises(sb.InputError, match="another sweep"):
            swept(3, 3, **other)


def test_what_cannot_be_compared_needs_a_version(tmp_path):
    lock, store = threading.Lock(), tmp_path / "rows"
    with pytest.raises(sb.InputError, match=r"cannot tell.*version="):
        sb.sweep(lambda **_: lock.locked(), store=store, **AXES)
    assert not store.exists()
    assert len(sb.sweep(lambda **_: lock.locked(), store=store, version="1", **AXES)) == 3


@pytest.mark.parametrize("version", [None, "1"])
def test_another_generator_is_another_experiment(version, tmp_path, monkeypatch):
    sb.sweep(sb.place, store=tmp_path / "rows", version=version, **AXES)
    monkeypatch.setattr(stores, "GENERATOR", 1000)
    with pytest.raises(sb.InputError, match="generator"):
        sb.sweep(sb.place, store=tmp_path / "rows", version=version, **AXES)


def test_failed_and_timed_out_runs_are_tried_again(tmp_path):
    store, mended = tmp_path / "rows", tmp_path / "mended"

    def measure(size, stars, seed):
        if seed < 2 and not mended.exists():
            raise sb.TimeLimitError("late") if seed else OSError("offline")
        return seed

    first = sb.sweep(measure, store=store, **AXES)
    assert list(first.status) == ["failed", "timeout", "ok"]
    mended.touch()
    second = sb.sweep(measure, store=store, **AXES)
    assert (list(second.value), second.seconds[2]) == ([0, 1, 2], first.seconds[2])
    assert [row["value"] for row in json_lines(store.read_text())] == [0, 1, 2]


def test_more_seeds_extend_a_store(tmp_path):
    axes = {"sizes": [4, 5], "stars": [1], "store": tmp_path / "rows"}
    few, more = (sb.sweep(sb.place, seeds=range(seeds), **axes) for seeds in (1, 3))
    assert list(more.seconds[::3]) == list(few.seconds)
    pd.testing.assert_frame_equal(sb.load_sweep(tmp_path / "rows"), more)


def test_load_sweep_gives_the_same_table_and_leaves_the_file(tmp_path):
    store, boards = (
        tmp_path / "rows",
        [sb.Puzzle(TWO_WAYS.regions, fields={"id": (1, 2)}), TWO_WAYS],
    )
    table = sb.sweep(
        lambda board, band: {"count": sb.count(board), "band": band},
        puzzles=boards,
        options={"band": [(7, None)]},
        store=store,
    )
    store.write_text(text := store.read_text() + '{"size": 4, "st')
    pd.testing.assert_frame_equal(sb.load_sweep(store), table)
    assert store.read_text() == text
    for other in tmp_path / "missing", DATA / "stored" / "batch-1.jsonl":
        with pytest.raises(sb.InputError, match=other.name):
            sb.load_sweep(other)


@pytest.mark.parametrize("path", sorted((DATA / "stored").glob("*sweep*")), ids=lambda it: it.name)
def test_a_released_store_opens_whole_but_is_not_continued(path, tmp_path):
    rows, copy = json_lines(path.read_text()), shutil.copy(path, tmp_path / "rows")
    for row, loaded in zip(rows, sb.load_sweep(path).to_dict("records"), strict=True):
        assert {name: repr(loaded[name]) for name in row} == {name: repr(row[name]) for name in row}
    with pytest.raises(sb.InputError, match="load_sweep"):
        sb.sweep(sb.place, store=copy, **AXES)
    assert copy.read_bytes() == path.read_bytes()


def test_a_lower_bound_stays_one(tmp_path):
    store, boards = tmp_path / "rows", [TWO_WAYS, stripes(6, 1)]
    swept = sb.sweep(lambda board: sb.count(board, limit=3), puzzles=boards, store=store)
    for table in swept, sb.load_sweep(store):
        assert list(map(repr, table.value)) == ["2", "Count(3, exact=False)"]
        with pytest.raises(sb.InputError, match="lower bound"):
            sb.means(table, "value")
    assert json_lines(store.read_text())[1]["value"] == {"count": 3, "exact": False}
