"""The page finds each hint from the player's position, and words it as the library does."""

import pytest
from boards import named, stripes
from page_hints import out_of_order, page_hints
from reader import check_step
from variants import follows_from_its_units, random_variant

import starbattle as sb


def compare(games):
    """Check the page's hints against the library's, and return them."""
    steps = page_hints(games)
    for step in steps:
        own = sb.hint(step.game)
        assert min(step.level, 4) == min(own.level, 4), (step.text, own.text)
        assert all(step.game[cell] == "." for cell in step.stars + step.empty)
        assert step.technique == "choice" or step.level == 5 or follows_from_its_units(step)
        alike = [(it.technique, {*it.units}, it.stars, it.empty) for it in (step, own)]
        if alike[0] == alike[1] and step.level < 4 and {*step.tiles} == {*own.tiles}:
            assert step.text == own.text
    return steps


def test_a_region_that_the_player_has_filled_needs_no_stars():
    puzzle = named("hard")
    corner = {(row, column) for row in range(5) for column in range(5, 10)}
    stars = corner & set(puzzle.solution)
    game, games = sb.Game(puzzle).mark(stars, "*").mark(corner - stars, "x"), []
    while not game.is_solved:
        games.append(game)
        game = sb.hint(game).apply(game)
    assert not [step for step in compare(games) if sb.Unit("region", 4) in step.units]


@pytest.mark.parametrize(
    "seed", [11, *(pytest.param(it, marks=pytest.mark.heavy) for it in range(8))]
)
def test_any_order_of_play_gets_a_true_and_plain_hint(seed):
    puzzle = sb.generate("hard", seed=seed)
    games = [step.game for step in sb.explain(puzzle).steps if step.level > 1]
    for step in compare(games + out_of_order(puzzle, puzzle.solution, seed, 6)):
        assert step.plain
        if step.level > 1:
            check_step(step, {})


@pytest.mark.heavy
def test_hard_steps_are_told_again_for_the_position():
    puzzle = sb.generate(size=14, effort=(9.5, 11), level=5, seed=2)
    games = [step.game for step in sb.explain(puzzle).steps if step.level > 3]
    empty = sorted(set(games[0].notes) ^ {(r, c) for r in range(14) for c in range(14)})
    extra = [cell for cell in empty[::23] if cell not in puzzle.solution]
    steps = compare(games + [game.mark(extra, "x") for game in games])
    for step in steps:
        if step.level == 4:
            check_step(step, {})
    assert not all(step.plain for step in steps)


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(it, marks=pytest.mark.heavy) for it in range(3, 40))]
)
def test_variants(seed):
    puzzle, solutions = random_variant(seed)
    if solutions:
        assert compare([sb.Game(puzzle), *out_of_order(puzzle, solutions[0], seed, 6)])
    else:
        assert "no solution" in page_hints([sb.Game(puzzle)])[0].text


def test_a_board_with_countless_solutions_gets_what_follows_from_the_marks():
    game = sb.Game(stripes(9, 1))
    nothing, around = page_hints([game, game.mark([(4, 4)], "*")])
    assert nothing.text.startswith("This puzzle has more than one solution")
    assert (around.technique, len(around.empty)) == ("neighbours", 8)
