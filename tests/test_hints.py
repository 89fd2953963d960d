import random

import pytest
from boards import (
    TWO_WAYS,
    UNIQUE,
    UNIQUE_STARS,
    UNSOLVABLE,
    brute_force,
    examples,
    small_boards,
    stripes,
)
from hypothesis import given, strategies as st

import starbattle as sb
from starbattle.explaining import hints


@given(small_boards, st.integers(0, 10**6))
@examples(300)
def test_any_position_gets_a_true_hint(puzzle, seed):
    chance, solutions = random.Random(seed), brute_force(puzzle)
    cells = [
        (r, c) for r in range(puzzle.size) for c in range(puzzle.size) if puzzle.regions[r, c] >= 0
    ]
    guide, slips = chance.choice(solutions or [()]), chance.choice([0, 0, 0.1])
    marks = {
        cell: (cell in guide) != (chance.random() < slips)
        for cell in chance.sample(cells, chance.randrange(len(cells)))
    }
    game = (
        sb.Game(puzzle)
        .mark([c for c in marks if marks[c]], "*")
        .mark([c for c in marks if not marks[c]], "x")
    )
    step = sb.hint(game)
    wrong = tuple(
        sorted(c for c in marks if all((c in solution) != marks[c] for solution in solutions))
    )
    fitting = [set(s) for s in solutions if all((c in s) == marks[c] for c in marks)]
    if game.is_solved or not solutions:
        assert step.technique == ("solved" if solutions else "unsolvable")
    elif wrong:
        assert (step.technique, step.wrong) == ("mistake", wrong)
    elif not fitting:
        assert (step.technique, step.wrong) == ("clash", ())
        assert not any(all((c in s) == marks[c] for c in step.cells) for s in solutions)
    else:
        assert step.stars or step.empty
        assert all(game[cell] == "." for cell in step.stars + step.empty)
        agreeing = [set(step.stars) <= stars and not stars & set(step.empty) for stars in fitting]
        assert any(agreeing) if step.technique == "choice" else all(agreeing)


@pytest.mark.parametrize(
    "puzzle", [sb.generate("hard", seed=7), stripes(6, 1)], ids=["unique", "ambiguous"]
)
def test_following_hints_solves_the_board(puzzle):
    game = sb.Game(puzzle).cycle(0, 0).cycle(5, 5)
    for _ in range(puzzle.size**2):
        game = sb.hint(game).apply(game)
    assert game.is_solved


def test_mistakes_come_first_and_are_counted_from_one():
    step = sb.hint(sb.Game(UNIQUE, ["*x..", "....", "....", "..*."]))
    assert step.wrong == ((0, 0), (0, 1))
    assert step.text == (
        "The star at r1c1 is wrong: no solution has one there. "
        "The X at r1c2 is wrong: every solution has a star there."
    )


def test_marks_that_are_fine_alone_but_not_together():
    step = sb.hint(sb.Game(TWO_WAYS, ["x*..", "....", "...*", "...."]))
    assert (step.technique, step.wrong, step.cells) == ("clash", (), ((0, 1), (2, 3)))
    assert "fine on its own, but not all together" in step.text


def test_solved_and_unsolvable():
    assert sb.hint(sb.Game(UNIQUE).mark(UNIQUE_STARS, "*")).technique == "solved"
    assert sb.hint(UNSOLVABLE).technique == "unsolvable"


def test_a_gentle_hint_keeps_the_move_to_itself():
    for step in sb.explain(sb.generate("hard", seed=2)).steps:
        gentle = sb.hint(step.game, gentle=True)
        assert gentle.stars == gentle.empty == gentle.cells == gentle.chain == ()
        assert gentle.units
        assert not any(f"r{r + 1}c{c + 1}" in gentle.text for r, c in step.stars + step.empty)


def test_the_fallback_says_that_it_is_one(monkeypatch):
    puzzle = sb.generate("hard", seed=2)
    stuck = next(step.game for step in sb.explain(puzzle).steps if step.level == 4)
    monkeypatch.setattr(hints, "_WORK", -1)
    step = sb.hint(stuck)
    assert (step.technique, step.level) == ("search", 5)
    assert "backtracking search" in step.text
    assert set(step.stars) < set(puzzle.solution)


def test_a_time_limit_raises():
    with pytest.raises(sb.TimeLimitError):
        sb.hint(UNIQUE, time_limit=0)
