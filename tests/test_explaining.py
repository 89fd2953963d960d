"""Propagators and steps are sound in any position."""

import random
import re
from dataclasses import replace

import pytest
from boards import brute_force, examples, small_boards
from hypothesis import given, strategies as st
from reader import argument_of, tiles_in

import starbattle as sb
from starbattle.explaining.path import Path, Techniques
from starbattle.explaining.techniques import RATER, TUTOR
from starbattle.explaining.what_if import WhatIf
from starbattle.propagation.engine import confirm, findings, settle
from starbattle.propagation.masks import MaskPosition
from starbattle.propagation.propagators import BY_NAME, PROPAGATORS, QUICK
from starbattle.support.limits import Deadline


def holds(stars, empty, solution):
    return set(stars) <= set(solution) and not set(empty) & set(solution)


@given(small_boards, st.integers(0, 10**6))
@examples(400)
def test_every_propagator_is_sound_in_any_position(puzzle, seed):
    chance, position = random.Random(seed), MaskPosition(puzzle.regions, puzzle.stars)
    solutions = brute_force(puzzle)
    for _ in range(6):
        for propagator in PROPAGATORS:
            for finding in findings(position, propagator):
                assert finding.cells or not solutions
                assert all(holds(finding.stars, finding.empty, solution) for solution in solutions)
                if propagator is PROPAGATORS[0] or not findings(position, PROPAGATORS[0]):
                    assert propagator.argue(position, finding).text.endswith(".")
        if settle(position, QUICK) if chance.random() < 0.3 else True:
            cell = chance.randrange(puzzle.size), chance.randrange(puzzle.size)
            is_star = chance.random() < 0.2
            if position.decide(cell, is_star):
                solutions = [solution for solution in solutions if (cell in solution) == is_star]
        else:
            assert not solutions
            return


@given(small_boards)
@examples(200)
def test_every_step_holds_in_every_solution(puzzle):
    solutions, explanation = brute_force(puzzle), sb.explain(puzzle)
    for step in explanation.steps:
        assert all(holds(step.stars, step.empty, solution) for solution in solutions)
        assert all(step.game[cell] == "." for cell in step.stars + step.empty)
    assert explanation.solved == explanation.game.is_solved == (len(solutions) == 1)
    words = ("no solution", "is solved", "more than one solution")[min(len(solutions), 2)]
    assert words in explanation.conclusion


@pytest.mark.parametrize("seed", range(8))
def test_a_what_if_is_a_chain_whose_links_hold_and_are_all_needed(seed):
    puzzle = sb.generate("hard", seed=seed)
    position = MaskPosition(puzzle.regions, 2)
    Path(position, RATER.techniques(2).up_to(3), Deadline()).finish()
    game = sb.Game(puzzle).mark(position.decided(True), "*").mark(position.decided(False), "x")
    direct = RATER.techniques(2).up_to(3)
    path = Path(position, Techniques([WhatIf("what-if", 4, direct, rounds=1)]), Deadline())
    step = replace(path.step(TUTOR.order), game=game)
    supposed, *links, end = step.chain
    assert (supposed.stars, end.technique) == (step.empty, "contradiction")
    assert step.text.count("\n") == len(links) + 2
    for kept in [links, *([other for other in links if other is not link] for link in links)]:
        position = MaskPosition(puzzle.regions, 2)
        position.mark(step.game.stars, step.game.notes)
        position.mark(supposed.stars, supposed.empty)
        for link in kept:
            confirm(position, BY_NAME[link.technique], link.stars, link.empty)
        enders = direct.up_to(end.level)
        broken = [each for each in enders if not confirm(position, each.propagator, (), ())]
        assert bool(broken) == (kept is links)


@pytest.mark.parametrize("seed", range(10))
def test_the_numbers_and_tiles_in_a_sentence_are_on_the_board(seed):
    puzzle = sb.generate("hard", seed=seed)
    inside = {
        "row": lambda cell: cell[0],
        "column": lambda cell: cell[1],
        "region": puzzle.regions.item,
    }
    for step in sb.explain(puzzle).steps:
        if step.level > 3 or step.technique in ("full unit", "finned count"):
            continue
        named = [unit for unit in step.units if argument_of(step).lower().startswith(unit.kind)]
        placed = sum(
            inside[unit.kind](star) == unit.index for unit in named for star in step.game.stars
        )
        assert int(re.search(r"(?:need|take)s? (\d+)", step.text)[1]) == 2 * len(named) - placed
        for tile in step.tiles:
            assert all(step.game[cell] == "." for cell in tile)
            assert all(max(line) - min(line) <= 1 for line in zip(*tile, strict=True))
        assert set(tiles_in(step.text)) == set(map(frozenset, step.tiles))
