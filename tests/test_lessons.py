"""Generating for the sake of the explanation: lessons, plain puzzles and rising efforts."""

import json

import pytest

import starbattle as sb
from starbattle.explaining.path import Path, Techniques
from starbattle.explaining.techniques import RATER
from starbattle.explaining.what_if import WhatIf
from starbattle.propagation.engine import position_for
from starbattle.support.limits import Deadline

LEVEL_1 = {"full unit", "room in a line", "room in a region", "confinement"}


def techniques(puzzle):
    return [step.technique for step in sb.explain(puzzle).steps]


@pytest.mark.parametrize(
    "name", ["confinement", "squeeze", "counting", "remainder", "finned count"]
)
def test_a_lesson_shows_its_technique_twice(name):
    assert techniques(sb.generate(size=10, technique=name, seed=1)).count(name) >= 2


@pytest.mark.parametrize(
    "options",
    [
        pytest.param({"size": 6, "technique": "crowding"}, marks=pytest.mark.heavy),
        {"size": 6, "technique": "cover"},
        {"size": 7, "technique": "cover", "regionless": True},
    ],
    ids=str,
)
def test_a_lesson_is_found_where_its_technique_is_hard_to_show(options):
    assert options["technique"] in sb.rate(sb.generate(seed=2, **options)).techniques


@pytest.mark.heavy
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", ["crowding", "cover", "tiling", "fish", "what-if"])
def test_a_lesson_shows_a_rarer_technique(name, seed):
    assert name in techniques(sb.generate(size=10, technique=name, seed=seed))


@pytest.mark.parametrize(
    ("name", "allow"), [("squeeze", ["counting"]), ("remainder", []), (None, ["squeeze"])]
)
def test_only_what_is_allowed_is_used(name, allow):
    puzzle = sb.generate(size=10, technique=name, allow=allow, seed=1)
    used = {*techniques(puzzle), *sb.rate(puzzle).techniques}
    assert {name} - {None} <= used <= {*LEVEL_1, name, *allow}
    assert sb.regenerate(json.loads(json.dumps(puzzle.recipe))) == puzzle


@pytest.mark.heavy
@pytest.mark.parametrize("seed", range(3))
def test_an_allowed_what_if_uses_no_other_technique_in_its_links(seed):
    puzzle = sb.generate(size=10, level=4, allow=["what-if"], seed=seed)
    easy = RATER.techniques(2).up_to(1)
    by_these = Techniques([*easy, WhatIf("what-if", 4, easy, rounds=6)])
    assert not Path(position_for(puzzle), by_these, Deadline()).finish()


@pytest.mark.heavy
@pytest.mark.parametrize("seed", range(6))
def test_the_generator_judges_the_explanation_that_the_user_gets(seed):
    easier = ["squeeze", "counting", "crowding", "remainder", "finned count"]
    used = set(techniques(sb.generate(size=10, technique="undercount", allow=easier, seed=seed)))
    assert {"undercount"} <= used <= {*LEVEL_1, *easier, "undercount"}


def test_the_order_of_what_is_allowed_does_not_matter():
    one, other = (
        sb.generate(size=8, allow=names, seed=1)
        for names in (["squeeze", "counting"], iter(["counting", "squeeze", "counting"]))
    )
    assert (one, one.recipe) == (other, other.recipe)


@pytest.mark.parametrize(
    "options",
    [
        {"size": 10, "effort": (3.5, 5.9)},
        {"size": 10, "effort": (6, 7)},
        {"preset": "hard"},
        {"size": 8},
        {"size": 8, "regionless": True},
        {"size": 8, "level": 4, "rules": sb.Rules(wrap="columns")},
    ],
    ids=str,
)
def test_every_step_of_a_plain_puzzle_is_plain(options):
    puzzle = sb.generate(plain=True, seed=1, **options)
    rating, (least, most) = sb.rate(puzzle), options.get("effort", (0, 99))
    assert all(step.plain for step in sb.explain(puzzle).steps)
    assert least <= rating.effort <= most
    assert rating.level == 4 or not {"preset", "level"} & set(options)
    assert sb.generate(plain=True, seed=1, jobs=2, **options) == puzzle


def test_a_ramp_rises_over_the_whole_band():
    puzzles = list(sb.generate_many(size=10, effort=(2.5, 4.5), count=8, ramp=True, seed=1))
    for place, puzzle in enumerate(puzzles):
        assert 2.5 + place / 4 <= sb.rate(puzzle).effort <= 2.75 + place / 4
    assert sb.regenerate(puzzles[5].recipe) == puzzles[5]


def test_a_repeat_in_a_ramp_is_replaced_in_its_place(call, tmp_path):
    command = "generate --size 6 --effort 1.7:2.5 --count 10 --ramp --distinct-answers --seed 1"
    command = *command.split(), "--format", "json", "-o"
    call(*command, "whole.jsonl")
    puzzles, lines = (
        sb.load_all(whole := tmp_path / "whole.jsonl"),
        whole.read_text().splitlines(True),
    )
    efforts = [sb.rate(puzzle).effort for puzzle in puzzles]
    assert (len({puzzle.solution for puzzle in puzzles}), efforts) == (10, sorted(efforts))
    assert max(puzzle.recipe.get("index", 0) for puzzle in puzzles[:8]) >= 10
    (tmp_path / "part.jsonl").write_text("".join(lines[:8]))
    assert "already holds 8" in call(*command, "part.jsonl").err
    assert sb.load_all(tmp_path / "part.jsonl") == puzzles
    assert "only with its own count" in call(*command, "part.jsonl", "--count", 12).err


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"plain": "yes"}, "True or False"),
        ({"allow": 3}, "a list of the names"),
        ({"allow": ["luck"]}, "technique must be"),
        ({"allow": ["squeeze"], "level": 3}, "none is allowed"),
        ({"allow": [], "effort": (9, 10)}, "no such board"),
        ({"plain": True, "technique": "search"}, "not a plain step"),
        ({"ramp": True}, "both its ends"),
        ({"ramp": True, "effort": (3, None)}, "both its ends"),
        ({"ramp": True, "effort": (0, 4)}, "below 1"),
    ],
)
def test_bad_orders(options, reason):
    with pytest.raises(sb.InputError, match=reason):
        sb.generate_many(count=10, **{"size": 10} | options)
