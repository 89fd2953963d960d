"""Every step can be derived again from what it names, and no step leaves out its argument."""

import json
import pickle
import re
from dataclasses import replace

import pytest
from boards import examples, named, random_regionless, small_boards
from hypothesis import given
from reader import check_step

import starbattle as sb
from starbattle.explaining.path import Path
from starbattle.explaining.techniques import RATER, TUTOR
from starbattle.propagation.chains import ChainFinder
from starbattle.propagation.engine import findings, position_for
from starbattle.propagation.propagators import BY_NAME
from starbattle.support.limits import Deadline
from starbattle.vocabulary import cells_of

COVERS = "tiling", "undercount", "overcount", "fish", "cover"


def check(explanation):
    lemmas = {}
    for step in explanation.steps:
        check_step(step, lemmas)
    return explanation.steps


@given(small_boards)
@examples(80)
def test_random_boards(puzzle):
    check(sb.explain(puzzle))


@pytest.mark.parametrize(
    ("verdict", "seed"), [("unsolvable", 171), ("multiple", 4), ("unique", 221)]
)
@pytest.mark.parametrize("has_regions", [True, False])
def test_boards_of_every_kind_that_need_covers(verdict, seed, has_regions):
    puzzle = named(f"{verdict} with covers") if has_regions else random_regionless(9, 2, seed)
    explanation = sb.explain(puzzle)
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


def test_a_count_that_several_hard_steps_use_is_shown_once(monkeypatch):
    for module in "explanation", "hints":
        monkeypatch.setattr(
            f"starbattle.explaining.{module}.TUTOR", replace(TUTOR, by_stars={1: []})
        )
    for seed in range(60):
        explanation = sb.explain(sb.generate("hard", seed=seed))
        if shown := [step for step in explanation.steps if step.lemmas]:
            break
    (lemma,) = shown[0].lemmas
    citing = [step for step in check(explanation) if "units of lemma 1" in step.text]
    assert f"empty. This is a hard step. {lemma.text}" in shown[0].text
    assert {step.units for step in citing} == {lemma.units}
    assert "lemma" not in sb.hint(citing[0].game).text


def test_the_smaller_side_of_a_count_is_told():
    for seed in 22, 42:
        steps = sb.explain(sb.generate("hard", seed=seed)).steps
        assert max(len(part.units) for step in steps for part in step.chain or [step]) <= 11


@pytest.mark.parametrize("seed", [3, 11, 42])
def test_a_hard_puzzle_is_explained_in_plain_steps(seed):
    steps = check(sb.explain(sb.generate("hard", seed=seed)))
    assert all(step.plain and sb.hint(step.game).plain for step in steps)
    assert max(step.level for step in steps) == 4


def test_a_step_that_is_not_plain_says_so_first():
    steps = check(sb.explain(named("not plain")))
    hard = next(step for step in steps if not step.plain)
    assert hard.to_record()["plain"] is False
    assert sb.hint(hard.game, gentle=True).text.startswith("This is a hard step.")


def test_a_step_of_an_earlier_release_is_plain_up_to_level_3():
    for level in 3, 4:
        stored = sb.Step("cover", level, "")
        del vars(stored)["plain"], vars(stored)["weights"]
        loaded = pickle.loads(pickle.dumps(stored))
        assert (loaded.plain, loaded.weights) == (level == 3, ())


def test_a_picture_numbers_the_links_of_a_what_if():
    steps = sb.explain(named("hard")).steps
    step = max(steps, key=lambda step: len(step.chain))
    svg = sb.draw(step, coordinates=False, names=False).svg
    numbers = set(re.findall(r">(\d)</text>", svg))
    assert numbers == {str(number) for number in range(1, len(step.chain))} > {"1"}


@pytest.mark.parametrize("seed", range(4))
def test_the_search_finds_a_chain_wherever_trying_every_order_does(seed):
    puzzle = sb.generate("hard", seed=seed)
    position = position_for(puzzle)
    Path(position, RATER.techniques(2).up_to(3), Deadline()).finish()
    by = [BY_NAME[name] for name in ("full unit", "room in a line", "room in a region", "squeeze")]

    def is_refuted(links, stars, empty):
        facts = position.facts
        position.mark(stars, empty)
        for full in findings(position, by[0]):
            position.mark(empty=full.empty)
        found = [it for propagator in by for it in findings(position, propagator)]
        marks = (it for link in found for it in [(link.stars, ()), ((), link.empty)] if any(it))
        is_broken = not all(link.cells for link in found)
        is_broken = is_broken or (links > 1 and any(is_refuted(links - 1, *it) for it in marks))
        position.rewind(facts)
        return is_broken

    finder, cells = ChainFinder(position, dict.fromkeys(by, 2), 3), cells_of(position.open_grid())
    expected = {cell for cell in cells if is_refuted(3, [cell], ())}
    found = {cell for cell in cells if finder.cheapest(cell, 6)}
    assert expected <= found
    assert found.isdisjoint(puzzle.solution)


def test_a_finned_count_gives_both_numbers():
    steps = sb.explain(sb.generate("hard", seed=1)).steps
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
