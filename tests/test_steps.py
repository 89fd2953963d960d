"""Every step can be derived again from what it names, and no step leaves out its argument."""

import json
import re

import pytest
from boards import random_board, random_regionless, small_boards
from hypothesis import given, settings
from reader import check_cover, follows_from_its_units

import starbattle as sb

COVERS = "tiling", "undercount", "overcount", "fish", "cover"


def check(explanation):
    lemmas = {}
    for step in explanation.steps:
        assert follows_from_its_units(step), step.text
        assert set(step.covering) <= set(step.units)
        assert bool(step.chain) == ("what-if" in step.technique)
        for tile in step.tiles:
            assert all(step.game[cell] == "." for cell in tile)
            assert all(max(line) - min(line) <= 1 for line in zip(*tile, strict=True))
        if step.level > 3 and not step.chain and step.technique != "search":
            check_cover(step, lemmas)
    return explanation.steps


@given(small_boards)
@settings(max_examples=80)
def test_random_boards(puzzle):
    check(sb.explain(puzzle))


@pytest.mark.parametrize(
    ("make", "seed", "verdict"),
    [
        *((random_board, *case) for case in [(38, "unsolvable"), (3, "multiple"), (32, "unique")]),
        *(
            (random_regionless, *case)
            for case in [(171, "unsolvable"), (4, "multiple"), (221, "unique")]
        ),
    ],
)
def test_boards_of_every_kind_that_need_covers(make, seed, verdict):
    explanation = sb.explain(make(9, 2, seed))
    assert (explanation.verdict, max(step.level for step in check(explanation))) == (verdict, 4)


@pytest.mark.parametrize("level", [4, 5])
def test_hard_puzzles(level):
    steps = check(sb.explain(sb.generate(size=10, level=level, seed=1)))
    assert max(step.level for step in steps) == level


@pytest.mark.heavy
@pytest.mark.parametrize(("size", "every"), [(8, 4), (10, 2), (14, 10)])
def test_published_puzzles(corpus, size, every):
    hard = [p for p, record in corpus("graded") if (p.size, record["grade"]) == (size, "hard")]
    steps = [step for puzzle in hard[::every] for step in check(sb.explain(puzzle))]
    assert size == 8 or set(COVERS) <= {step.technique for step in steps}


@pytest.mark.heavy
def test_a_published_puzzle_with_four_stars(corpus):
    puzzle = next(p for p, _ in corpus("large") if p.size == 17 and sb.rate(p).level == 5)
    assert len(check(sb.explain(puzzle))) > 100


def test_a_count_that_several_steps_use_is_shown_once():
    for seed in range(60):
        steps = sb.explain(sb.generate("hard", seed=seed)).steps
        if shown := [step for step in steps if step.lemmas]:
            break
    (lemma,) = shown[0].lemmas
    citing = [step for step in steps if "units of lemma 1" in step.text]
    assert shown[0].text.startswith(lemma.text)
    assert {step.units for step in citing} == {lemma.units}
    assert "lemma" not in sb.hint(citing[0].game).text


def test_the_smaller_side_of_a_count_is_told():
    for seed in 22, 42:
        steps = sb.explain(sb.generate("hard", seed=seed)).steps
        assert max(len(step.units) for step in steps) <= 11
        assert not [step for step in steps if step.chain]


def test_a_finned_count_gives_both_numbers():
    steps = sb.explain(sb.generate("hard", seed=7)).steps
    text = next(step.text for step in steps if step.technique == "finned count")
    need, room = re.search(r"need (\d+) stars .* take only (\d+)", text).groups()
    assert int(need) > int(room)


def test_the_json_has_the_evidence():
    steps = sb.explain(sb.generate("hard", seed=42)).steps
    step = next(step for step in steps if step.level == 4 and step.tiles)
    record = json.loads(json.dumps(step.to_record()))
    assert [tuple(map(tuple, tile)) for tile in record["tiles"]] == list(step.tiles)
    assert [sb.Unit(**unit) for unit in record["covering"]] == list(step.covering)
    assert sb.hint(step.game, gentle=True).tiles == ()
