import json
from collections import Counter
from functools import cache

import numpy as np
import pytest
from boards import brute_force, pieces, placements
from processes import STARBATTLE, lines_in, started, wait_until

import starbattle as sb
from starbattle.generation.impossible import _NO_EQUAL_PUZZLE
from starbattle.research.layouts.space import layout_graph
from starbattle.research.layouts.tilings import tiled_regions
from starbattle.research.layouts.walks import tally_joins
from starbattle.support.limits import Deadline


@cache
def every_4_by_4():
    """By cutting off the region of the first free cell, in every way."""

    def shapes(free):
        found = newest = {frozenset([min(free)])}
        while newest:
            newest = {
                shape | {near}
                for shape in newest
                for r, c in shape
                for near in ({(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)} & free) - shape
            }
            found = found | newest
        return found

    @cache
    def cuts(free, regions):
        if not free or not regions:
            return [] if free or regions else [[]]
        return [
            [shape, *rest] for shape in shapes(free) for rest in cuts(free - shape, regions - 1)
        ]

    return [
        sb.Puzzle([[[(r, c) in s for s in cut].index(True) for c in range(4)] for r in range(4)], 1)
        for cut in cuts(frozenset((r, c) for r in range(4) for c in range(4)), 4)
    ]


def listed(equal):
    return [each for each in every_4_by_4() if not equal or set(sb.shape(each).sizes) == {4}]


def assert_fits(seen, expected):
    chi_squared = sum((seen[key] - mean) ** 2 / mean for key, mean in expected.items())
    assert set(seen) <= set(expected)
    assert abs(chi_squared - len(expected) + 1) < 3.5 * (2 * len(expected)) ** 0.5


@pytest.mark.parametrize(
    ("size", "equal", "known"),  # OEIS A172477 has those of equal regions.
    [(4, False, 62741), (5, False, 72137699), (4, True, 117), (5, True, 4006), (6, True, 451206)],
)
def test_counts(size, equal, known):
    assert sb.count_layouts(size, equal=equal) == sb.census(size, equal=equal).layouts == known


@pytest.mark.heavy
@pytest.mark.parametrize("equal", [False, True])
def test_samples_are_uniform_over_the_full_list(equal):
    every = listed(equal)
    seen = Counter(sb.sample_layouts(4, count=5 * len(every), equal=equal, seed=1))
    assert_fits(seen, dict.fromkeys(every, 5))


@pytest.mark.heavy
@pytest.mark.parametrize("equal", [False, True])
def test_the_census_of_the_full_list(equal):
    found, every = sb.census(4, equal=equal), listed(equal)
    classes = {each.canonical() for each in every}
    for census, boards in (found, every), (found.up_to_symmetry, classes):
        assert census.by_solutions == Counter(len(brute_force(each)) for each in boards)


@pytest.mark.parametrize("size", [4, pytest.param(5, marks=pytest.mark.heavy)])
def test_halves_give_what_a_visit_to_each_layout_does(size):
    visited = tally_joins(size, 1, 0, Deadline()).tolist()
    assert sb.census(size).by_solutions == {at: many for at, many in enumerate(visited) if many}


def test_samples_agree_with_the_census():
    boards, census = list(sb.sample_layouts(5, count=2000, seed=1)), sb.census(5)
    assert {pieces(each) for each in boards} == {5}
    exact = Counter()
    for solutions, layouts in census.by_solutions.items():
        exact[min(solutions, 4)] += 2000 * layouts / census.layouts
    assert_fits(Counter(min(len(brute_force(each)), 4) for each in boards), exact)


@pytest.mark.parametrize(
    "call",
    [
        lambda: sb.count_layouts(9),
        lambda: sb.sample_layouts(8, equal=True),
        lambda: sb.census(7),
        lambda: sb.census(8, equal=True),
    ],
)
def test_beyond_reach_the_limit_is_stated(call):
    with pytest.raises(sb.InputError, match=r"size [68], or 7 with equal"):
        call()


def test_a_store_resumes_its_own_census_only(tmp_path):
    store, whole = tmp_path / "parts", sb.census(5)
    assert sb.census(5, store=store) == whole
    store.write_bytes(store.read_bytes()[:1000])
    assert sb.census(5, store=store, jobs=2) == whole
    with pytest.raises(sb.InputError, match="another census"):
        sb.census(4, store=store)


def test_a_store_may_have_blank_lines_but_no_empty_tally(tmp_path):
    store = tmp_path / "parts"
    whole, lines = sb.census(4, store=store), store.read_text().splitlines(keepends=True)
    store.write_text("\n".join(lines[:3]) + "\r\n \n")
    assert sb.census(4, store=store) == whole
    assert store.read_text().split() == "".join(lines).split()
    store.write_text(json.dumps(json.loads(lines[0]) | {"tally": []}) + "\n")
    with pytest.raises(sb.InputError, match="damaged in line 1"):
        sb.census(4, store=store)


def test_the_command(call, tmp_path):
    assert "11,760" in call("census", "--size", 4).out
    assert call("census", "--size", 4, "--equal", "--format", "json", "-o", "out").status == 0
    assert json.loads((tmp_path / "out").read_text())["unique"] == 72
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert call("census", "--size", 6, "--time-limit", 0).status == 3


@pytest.mark.heavy
def test_a_killed_census_goes_on_and_bears_out_the_refusal_of_equal_regions(run, tmp_path):
    job = "census", "--size", 7, "--equal", "--format", "json", "-o", "out"
    with started(*STARBATTLE, *job, cwd=tmp_path):
        wait_until(lambda: lines_in(tmp_path / "out.parts") >= 2)
    assert not (tmp_path / "out").exists()
    assert run(*job, "--jobs", 2).returncode == 0
    found = json.loads((tmp_path / "out").read_text())
    assert (found["layouts"], found["unique"]) == (158753814, 0)
    assert {(7, 1): found["layouts"]} == _NO_EQUAL_PUZZLE


@pytest.mark.parametrize("size", [5, pytest.param(6, marks=pytest.mark.heavy)])
def test_the_census_of_equal_regions_against_each_layout(size):
    graph, columns = layout_graph(size, True, Deadline()), np.array(placements(size, 1))[..., 1]
    layouts = tiled_regions(size, graph.choices(np.arange(graph.total))).reshape(-1, size, size)
    held = (np.sort(regions[range(size), columns]) for regions in layouts)
    solutions = Counter(int(np.diff(each).all(1).sum()) for each in held)
    assert sb.census(size, equal=True).by_solutions == solutions
