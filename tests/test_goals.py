"""Generating to an effort or a technique."""

import pytest

import starbattle as sb


@pytest.mark.parametrize(
    ("size", "band", "level"),
    [
        (10, (3.5, 5.9), None),
        (10, (5, 5.1), None),
        (10, (7, None), 4),
        (10, (4, 5), 3),
        (10, (None, 2.2), 1),
        (8, (4, 5), None),
        (14, (6.3, 9.4), None),
    ],
)
def test_effort_lies_in_the_band(size, band, level):
    rating = sb.rate(sb.generate(size=size, effort=band, level=level, seed=1))
    assert (band[0] or 0) <= rating.effort <= (band[1] or 99)
    assert level in (None, rating.level)


@pytest.mark.parametrize("seed", range(3))
def test_a_hard_puzzle_is_hard_in_several_places(seed):
    assert sb.rate(sb.generate(size=10, effort=(6, 7), seed=seed)).techniques["cover"] >= 2


def test_a_band_out_of_reach_names_the_range_that_was_seen():
    seen = r"efforts seen ran from about \d\.\d to \d\.\d"
    with pytest.raises(sb.BudgetError, match=f"effort of 9 to 10 .*{seen}"):
        sb.generate(size=4, effort=(9, 10), seed=1)
    with pytest.raises(sb.TimeLimitError, match=seen):
        sb.generate(size=10, effort=(13, 30), seed=1, time_limit=0.5)


@pytest.mark.parametrize(
    "name", ["confinement", "squeeze", "counting", "crowding", "remainder", "finned count", "cover"]
)
def test_a_lesson_needs_its_technique_and_none_later(name):
    order = ["confinement", "squeeze", "counting", "crowding", "remainder", "finned count", "cover"]
    used = sb.rate(sb.generate(size=10, technique=name, seed=1)).techniques
    assert name in used
    assert not {*order[order.index(name) + 1 :], "what-if", "heavy cover", "search"} & set(used)


@pytest.mark.heavy
def test_a_technique_combines_with_a_level_and_an_effort():
    rating = sb.rate(sb.generate(size=10, technique="crowding", level=4, effort=(5, 7), seed=1))
    assert ("crowding" in rating.techniques, rating.level, 5 <= rating.effort <= 7) == (1, 4, 1)


@pytest.mark.heavy
@pytest.mark.parametrize("form", ["tiling", "undercount", "overcount"])
def test_a_form_of_cover_is_the_first_hard_step(form):
    steps = sb.explain(sb.generate(size=10, technique=form, seed=1)).steps
    assert next(step.technique for step in steps if step.level > 3) == form


@pytest.mark.heavy
@pytest.mark.parametrize("name", ["what-if", "heavy cover", "search"])
def test_rare_techniques(name):
    assert name in sb.rate(sb.generate(size=10, technique=name, seed=1)).techniques
