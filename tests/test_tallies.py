"""Tallies. They are meant for four stars or more, so on small boards the tests switch them on."""

import json
import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from boards import brute_force, needs_tallies, random_board, stripes, turned
from hypothesis import given, settings, strategies as st
from reader import Reader, fillings
from starbattle.generation.harden import _open_after_tallies
from starbattle.kernels import codes

import starbattle as sb
from starbattle.deduction.position import Position
from starbattle.logic import hints
from starbattle.logic.ladder import solve_with, soonest_refuted, tally_rounds, what_if_rounds
from starbattle.logic.tallies.arrangements import arrangements
from starbattle.logic.tallies.claims import Claims, Part
from starbattle.logic.tallies.ledger import Ledger
from starbattle.logic.tallies.reckoner import Reckoner, solve_with_tallies
from starbattle.support.limits import Deadline

boards = st.builds(
    lambda kind, seed: random_board(*kind, seed),
    st.sampled_from([(7, 1), (8, 1), (9, 2), (9, 2)]),
    st.integers(0, 10**6),
)


def game_at(puzzle, position):
    return sb.Game(puzzle).mark(position.decided(True), "*").mark(position.decided(False), "x")


@cache
def where_stars_are_stuck():
    position = Position(needs_tallies().regions, 4)
    assert solve_with(position, codes.LEVEL_3, what_if_rounds(4), Deadline())
    return game_at(needs_tallies(), position)


def stuck(position):
    """Apply levels 1 to 3. Is there then something left for tallies to do?"""
    return solve_with(position, codes.LEVEL_3, None, Deadline()) and not position.board.broken


def holds(claim, solution, regions):
    if isinstance(part := claim.about, Part):
        band = part.band
        stars = sum(regions[s] == part.region and s[band.axis] in band.lines for s in solution)
    else:
        stars = claim.about in solution
    return stars >= claim.stars if claim.is_least else stars <= claim.stars


def steps_on_tallies(puzzle):
    """Solve with levels 1 to 3 and tallies alone, as far as they go."""
    position = Position(puzzle.regions, puzzle.stars)
    reckoner = Reckoner(position, Deadline())
    reckoner.rounds = 12
    while stuck(position):
        game = game_at(puzzle, position)
        if not (step := reckoner.take()):
            return
        yield replace(step, game=game)
        if step.technique == "contradiction":
            return


@given(boards, st.integers(0, 10**6))
@settings(max_examples=80)
def test_every_claim_holds_in_every_solution(puzzle, seed):
    chance, position = random.Random(seed), Position(puzzle.regions, puzzle.stars)
    solutions = brute_force(puzzle)
    while stuck(position):
        ledger = Ledger(Claims(position), Deadline())
        ledger.learn([chance.choice([0, 3, 30])])
        assert not (ledger.broken and solutions)
        for claim in (ledger.claims[number] for number in ledger.trail):
            assert all(holds(claim, solution, puzzle.regions) for solution in solutions[:20])
        cell = tuple(chance.choice(np.argwhere(position.open_grid()).tolist()))
        is_star = chance.random() < 0.3
        position.decide(cell, is_star)
        solutions = [solution for solution in solutions if (cell in solution) == is_star]
        chance.shuffle(solutions)


def test_an_earlier_claim_is_renumbered_or_found_plainly_true_or_false():
    puzzle = sb.generate(size=10, level=5, seed=0)
    position = Position(puzzle.regions, 2)
    assert stuck(position)
    before = Claims(position)
    for _ in range(4):
        position.mark(empty=soonest_refuted(position, codes.LEVEL_3, 99, Deadline())[0])
        stuck(position)
    assert stuck(position)
    after, outcomes = Claims(position), set()
    for claim in (before[number] for number in range(len(before))):
        number, is_true = after.number(claim), holds(claim, puzzle.solution, puzzle.regions)
        outcomes.add((number is None, after.is_false(claim)))
        if number is None:
            assert is_true != after.is_false(claim)
        else:
            assert is_true == holds(after[number], puzzle.solution, puzzle.regions)
    assert outcomes == {(True, True), (True, False), (False, False)}


@given(boards)
def test_every_way_to_fill_a_region_is_listed(puzzle):
    position = Position(puzzle.regions, puzzle.stars)
    for region in range(puzzle.size):
        cells, ways = arrangements(position, [sb.Unit("region", region)])
        listed = [{c for bit, c in enumerate(cells) if way >> bit & 1} for way in ways.tolist()]
        assert sorted(map(sorted, listed)) == sorted(map(sorted, fillings((*cells,), puzzle.stars)))


def test_a_strip_is_listed_only_if_it_has_few_enough_ways():
    def ways(size, stars, kind):
        position = Position(stripes(size, stars).regions, stars)
        return arrangements(position, [sb.Unit(kind, 3), sb.Unit(kind, 4)])[1]

    assert len(ways(21, 5, "row")) == len(ways(21, 5, "column")) == 66 * 252
    assert len(ways(32, 1, "row")) == 31 * 30  # All 64 bits are in use.
    assert ways(25, 6, "row") is ways(33, 1, "row") is None


@pytest.mark.parametrize("seed", range(4))
def test_a_reader_can_check_every_line(seed):
    puzzle, reader = sb.generate(size=14, level=4, seed=seed), Reader()
    for step in steps_on_tallies(puzzle):
        (bound,) = reader.read(step)
        assert bound.cells <= set(step.stars if bound.sign > 0 else step.empty)
        assert set(step.stars) <= set(puzzle.solution) - set(step.empty) == set(puzzle.solution)
    assert reader.lines


def test_an_old_lemma_decides_the_last_cell_of_its_part():
    steps, reader = list(steps_on_tallies(sb.generate(size=10, level=5, seed=57))), Reader()
    assert all(reader.read(step) for step in steps)
    assert any("Only one cell there is still open" in step.text for step in steps)


def test_a_reader_notices_a_wrong_number():
    step = sb.hint(where_stars_are_stuck())
    wrong = [replace(lemma, text=lemma.text.replace("least 2", "least 3")) for lemma in step.lemmas]
    with pytest.raises(AssertionError):
        Reader().read(replace(step, lemmas=wrong, text=step.text.replace("least 2", "least 3")))


def test_an_impossible_board_ends_in_a_contradiction_that_can_be_checked():
    endings = []
    for seed in range(20):
        puzzle = sb.generate(size=10, level=4, seed=seed)
        regions, reader = puzzle.regions.copy(), Reader()
        regions[puzzle.solution[seed]] = -1
        for step in steps_on_tallies(sb.Puzzle(regions, 2)):
            assert bool(reader.read(step)) == (step.technique == "tallies")
            endings.append(step.technique)
    assert "contradiction" in endings


def test_level_4_takes_in_tallies():
    puzzle, explanation, reader = needs_tallies(), sb.explain(needs_tallies()), Reader()
    position = Position(puzzle.regions, 4)
    assert not solve_with_tallies(position, Deadline())
    assert position.decided(True) == explanation.game.stars == puzzle.solution
    assert max(step.level for step in explanation.steps) == 4
    assert all(reader.read(step) for step in explanation.steps if step.technique == "tallies")


def test_a_rating_with_tallies_ignores_orientation():
    (rating,) = {repr(sb.rate(other)) for other, _ in list(turned(needs_tallies()))[::5]}
    assert "level=4" in rating
    assert "tallies" in rating


def test_a_hint_shows_all_the_lemmas_that_it_cites():
    step = sb.hint(where_stars_are_stuck())
    assert step.technique == "tallies"
    assert Reader().read(step)
    assert len(json.loads(json.dumps(step.to_record()))["lemmas"]) == len(step.lemmas) > 0
    assert step.gently().lemmas == ()
    assert all(str(unit) in step.pointer for unit in step.units if unit.kind == "region")
    assert "r" + str(step.empty[0][0] + 1) + "c" not in step.gently().text


def test_a_hint_falls_back_when_tallies_take_too_long(monkeypatch):
    monkeypatch.setattr(hints, "_TALLY_WORK", -1)
    assert sb.hint(where_stars_are_stuck()).level == 5


def test_where_tallies_are_used():
    rounds = [tally_rounds(*board) for board in [(14, 3), (17, 4), (21, 5), (25, 6), (26, 6)]]
    assert rounds == [0, 18, 26, 34, 0]


def test_a_layout_that_tallies_solve_is_not_level_5():
    assert not _open_after_tallies(Position(needs_tallies().regions, 4), Deadline())
    with pytest.raises(sb.InputError, match="generator 2, not 1"):
        sb.regenerate({"generator": 1, "size": 17, "stars": 4, "seed": 1, "level": 5})
