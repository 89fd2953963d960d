"""The self-contained page, in a real browser."""

import random

import pytest
from boards import BLOCKED, DATA, TWO_WAYS, UNIQUE
from player import Player

import starbattle as sb

pytestmark = pytest.mark.heavy


@pytest.fixture
def opened(tab, tmp_path):
    trouble = []
    tab.on("pageerror", lambda error: trouble.append(error))
    tab.on("request", lambda sent: sent.url.startswith("file:") or trouble.append(sent.url))

    def opened(puzzle, **options):
        (tmp_path / "page.html").write_text(sb.page(puzzle, **options))
        tab.goto((tmp_path / "page.html").as_uri())
        return Player(tab)

    yield opened
    assert trouble == []


def test_a_puzzle_is_played_to_the_end_across_a_reload(opened):
    puzzle = sb.generate("hard", seed=42)
    player = opened(puzzle)
    player.click(*puzzle.solution[:7])
    player.tab.reload()
    assert player.status.inner_text() == "7 of 20 stars."
    player.click(*puzzle.solution[7:])
    assert player.status.inner_text() == "Solved!"


@pytest.mark.parametrize("automatic", [False, True])
def test_hints_alone_mend_a_mistake_and_solve_it(opened, automatic):
    puzzle = sb.generate("hard", seed=1)
    player = opened(puzzle)
    player.tab.get_by_label("Automatic X").set_checked(automatic)
    player.click(puzzle.solution[0], puzzle.solution[0])
    player.press("Hint")
    assert player.cells_with("ring") == puzzle.solution[:1]
    for _ in range(100):
        player.press("Apply hint")
        if player.status.inner_text() == "Solved!":
            break
        player.press("Hint")
    assert player.cells_with("star") == puzzle.solution


def test_clicks_drags_and_history(opened):
    player = opened(BLOCKED)
    for stars, notes in (((0, 0),), ()), ((), ((0, 0),)), ((), ()):
        player.click((0, 0), (0, 2))
        assert (player.cells_with("star"), player.cells_with("note")) == (stars, notes)
    player.click((1, 2))
    player.drag((1, 0), (1, 3))
    painted = (1, 0), (1, 1), (1, 3)
    for button, notes in ("Undo", ()), ("Redo", painted), ("Reset", ()), ("Undo", painted):
        player.press(button)
        assert player.cells_with("note") == notes


def test_the_keyboard(opened):
    player = opened(UNIQUE)
    player.tab.locator(".sb-board").focus()
    for key in "x", "ArrowRight", "Space", "ArrowDown", "s", "z", "ArrowRight", "Enter", "Delete":
        player.tab.keyboard.press(key)
    assert (player.cells_with("star"), player.cells_with("note")) == (((0, 1),), ((0, 0),))


def test_conflicts_are_those_that_the_library_sees(opened):
    puzzle, chance = sb.generate("hard", seed=2), random.Random(0)
    player, game = opened(puzzle), sb.Game(puzzle)
    for _ in range(30):
        player.click(cell := (chance.randrange(10), chance.randrange(10)))
        game = game.cycle(*cell)
        overfull = {(unit.kind, unit.index) for unit in game.conflicts.overfull}
        assert player.cells_with("ring") == tuple(
            (r, c)
            for r, c in game.stars
            if (r, c) in game.conflicts.touching
            or overfull & {("row", r), ("column", c), ("region", puzzle.regions[r, c])}
        )
    assert game.conflicts.touching
    assert game.conflicts.overfull


def test_any_solution_of_an_ambiguous_puzzle_counts(opened):
    player = opened(TWO_WAYS, title="<img src=x> & é")
    assert player.tab.locator("h1").inner_text() == "<img src=x> & é"
    for solution in sb.solutions(TWO_WAYS):
        player.press("Reset")
        player.click(*solution)
        assert player.status.inner_text() == "Solved!"


def test_an_explanation_can_be_stepped_through(tab):
    explanation = sb.explain(UNIQUE)
    tab.set_content(explanation._repr_html_())
    for step in explanation.steps:
        assert step.text in tab.locator("figcaption:visible").inner_text()
        tab.get_by_text("Next").click()
    assert tab.locator("figcaption:visible").inner_text() == "The puzzle is solved."


def test_a_hint_brings_the_earlier_lemmas_that_it_cites(opened):
    explanations = (sb.explain(sb.generate("hard", seed=seed)) for seed in range(60))
    step = next(step for told in explanations for step in told.steps if "lemma 1" in step.text)
    player = opened(step.game.puzzle)
    for _ in range(100):
        player.press("Hint")
        if step.text in (text := player.status.inner_text()):
            break
        player.press("Apply hint")
    assert text.startswith("Lemma 1.")
    assert player.tab.locator(".sb-tile").count() == len(step.tiles)


def test_a_board_without_regions_is_played(opened):
    puzzle = sb.load(DATA / "cases" / "regionless.txt")
    player = opened(puzzle)
    player.click(*sb.solve(puzzle).solutions[0])
    assert player.status.inner_text() == "Solved!"


def test_colours_fade_behind_a_hint(opened):
    player = opened(UNIQUE, colour=True)
    paths = player.tab.locator(".sb-board > svg > path")

    def faded():
        return paths.evaluate_all(
            "all => all.filter(path => path.style.fillOpacity == 0.25).length"
        )

    player.press("Hint")
    assert faded() == UNIQUE.size
    player.press("Apply hint")
    assert faded() == 0
