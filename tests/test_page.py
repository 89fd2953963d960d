"""The self-contained page, in real browsers."""

import random
from operator import contains

import pytest
from boards import BLOCKED, DATA, TWO_WAYS, UNIQUE, UNIQUE_STARS, UNSOLVABLE, named, stripes
from player import Player
from processes import wait_until

import starbattle as sb
from starbattle.explaining.wording import beside_a_picture

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True),
]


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
    assert player.cells_with("mistake") == puzzle.solution[:1]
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


def test_the_keys_work_after_a_click_anywhere(opened):
    player = opened(UNIQUE)
    title, rules = (player.tab.locator(name).bounding_box() for name in ("h1", ".sb-rules"))
    for x, y in (2, 300), (700, 1300), *((box["x"] + 5, box["y"] + 5) for box in (title, rules)):
        player.tab.mouse.click(x, y)
        assert player.tab.locator(".sb-cursor").is_visible()
        player.type("x", "ArrowRight")
    assert player.cells_with("note") == ((0, 0), (0, 1), (0, 2), (0, 3))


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
    assert tab.get_by_text("Run this cell").is_hidden()
    for step in explanation.steps:
        assert beside_a_picture(step.text) in tab.locator("figcaption:visible").inner_text()
        tab.get_by_text("Next").click()
    assert tab.locator("figcaption:visible").inner_text() == "The puzzle is solved."


def test_a_what_if_is_drawn_with_its_links_numbered(opened):
    steps = sb.explain(named("long chain")).steps
    player = opened(max(steps, key=lambda step: len(step.chain)).game)
    player.press("Hint")
    first, *links, last = player.hint.locator("span").all_inner_texts()
    ((row, column),) = player.cells_with("assumed")
    assert f"r{row + 1}c{column + 1} is a star" in first
    numbers = player.tab.locator(".sb-signs text").all_text_contents()
    assert set(numbers) == {link[0] for link in links} > {"1"}
    widths = player.hint.locator("img").evaluate_all(
        "all => Promise.all(all.map(it => it.decode().then(() => it.naturalWidth)))"
    )
    assert len(widths) == len(links)
    assert min(widths) > 100
    player.press("Apply hint")
    assert (row, column) in player.cells_with("note")
    assert last.endswith(f"r{row + 1}c{column + 1} is empty.")


def test_pressing_the_picture_of_a_link_shows_it_on_the_board(opened):
    steps = sb.explain(named("long chain")).steps
    player = opened(max(steps, key=lambda step: len(step.chain)).game)
    player.press("Hint")
    whole, signs = player.cells_with("supposedNote"), player.tab.locator(".sb-signs")
    drawn, first = signs.inner_html(), player.hint.get_by_title("Show step 1 on the board")
    first.click()
    assert set(player.cells_with("supposedNote")) < set(whole)
    assert set() < set(player.cells_with("newNote")) <= set(whole)
    assert first.get_attribute("aria-pressed") == "true"
    first.click()
    assert signs.inner_html() == drawn
    first.click()
    player.press("Apply hint")
    assert not player.cells_with("assumed")


def test_a_step_from_a_search_tints_no_units(opened):
    player = opened(stripes(5, 1))
    player.press("Hint")
    assert player.hint.inner_text().startswith("A star at r1c5 is a free choice")
    assert player.cells_with("newStar") + player.cells_with("newNote")
    assert not player.cells_with("need")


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


def test_mistakes_are_named_and_right_stars_are_not_ringed(opened):
    player = opened(puzzle := named("long chain"))
    player.click(*puzzle.solution[:5], (0, 1), (9, 9))
    assert len(player.cells_with("ring")) > 2
    player.press("Hint")
    assert player.hint.inner_text().startswith("The stars at r1c2 and r10c10 are wrong")
    assert (player.cells_with("mistake"), player.cells_with("ring")) == (((0, 1), (9, 9)), ())
    assert player.status.inner_text() == "7 of 20 stars."


@pytest.mark.parametrize(
    ("puzzle", "stars", "said"),
    [
        (stripes(8, 1), [(0, 0), (1, 1)], "The stars at r1c1 and r2c2 touch"),
        (stripes(8, 1), [(0, 0), (4, 0)], "too many stars in column 1"),
        (stripes(4, 1), [(0, 1), (3, 1)], "too many stars in column 2"),
        (stripes(5, 1), [(0, 0), (2, 2)], "not all together"),
        (UNSOLVABLE, [], "no solution"),
    ],
)
def test_a_hint_on_a_flawed_board_sees_what_is_wrong(opened, puzzle, stars, said):
    player = opened(puzzle)
    player.click(*stars)
    player.press("Hint")
    assert said in player.hint.inner_text()


@pytest.mark.parametrize(
    ("game", "gentle"),
    [
        (sb.Game(UNIQUE, ["*x..", "....", "....", "...."]), False),
        (sb.Game(UNIQUE, ["*x..", "...x", "x...", "...*"]), False),
        (sb.Game(UNSOLVABLE), False),
        (sb.Game(stripes(5, 1)).mark([(0, 0), (2, 2)], "*"), True),
    ],
    ids=["one of each", "several of each", "unsolvable", "a clash"],
)
def test_the_page_words_a_mistake_as_the_library_does(opened, game, gentle):
    """The page has no solver to find which marks clash, so there it matches the gentle hint."""
    player = opened(game)
    player.press("Hint")
    assert player.hint.inner_text() == sb.hint(game, gentle=gentle).text


def test_a_hint_stays_until_its_marks_are_made_or_a_key_applies_it(opened):
    player = opened(sb.generate("hard", seed=42))
    player.press("Hint")
    text, (first, *rest) = player.hint.inner_text(), player.cells_with("newNote")
    player.click(first, first)
    assert (player.hint.inner_text(), player.cells_with("newNote")) == (text, tuple(rest))
    player.type("a")
    assert player.cells_with("note") == (first, *rest)
    assert player.hint.is_hidden()
    player.type("h", "Escape")
    assert player.hint.is_hidden()


def test_an_open_hint_hides_neither_the_count_nor_the_end(opened):
    player = opened(UNIQUE)
    player.press("Hint")
    assert player.cells_with("newNote")
    player.click(UNIQUE_STARS[3])
    assert player.hint.is_visible()
    assert player.status.inner_text() == "1 of 4 stars."
    player.click(*UNIQUE_STARS[:3])
    for _ in range(2):
        assert player.status.inner_text() == "Solved!"
        assert (player.hint.is_visible(), player.cells_with("newNote")) == (False, ())
        player.type("h")


@pytest.mark.parametrize("puzzle", [UNIQUE, UNSOLVABLE], ids=["a step", "only words"])
@pytest.mark.parametrize("key", [None, "Enter", "Escape"])
def test_a_hint_is_closed_and_the_board_has_the_keys_again(opened, puzzle, key):
    player = opened(puzzle)
    player.press("Hint")
    button = player.tab.get_by_label("Close hint")
    button.press(key) if key else button.click()
    assert (player.hint.is_visible(), player.cells_with("newNote")) == (False, ())
    player.type("Space")
    assert player.cells_with("star") == ((0, 0),)


def test_a_second_tab_goes_on_with_the_newer_game(opened):
    first = opened(UNIQUE)
    second = Player(first.tab.context.new_page())
    second.tab.goto(first.tab.url)
    for player, star in zip([first, second] * 2, UNIQUE_STARS, strict=True):
        player.tab.bring_to_front()
        player.click(star)
    assert second.status.inner_text() == "Solved!"
    first.tab.reload()
    assert first.status.inner_text() == "Solved!"


def test_undo_and_redo_survive_a_reload(opened):
    player = opened(UNIQUE)
    player.click(*UNIQUE_STARS[:2])
    player.press("Reset")
    for button, stars in ("Undo", 2), ("Undo", 1), ("Redo", 2):
        player.tab.reload()
        player.press(button)
        assert player.cells_with("star") == UNIQUE_STARS[:stars]


@pytest.mark.parametrize(
    ("stored", "stars"),
    [
        ('{"marks":".*.....x........","auto":true}', ((0, 1),)),  # As the first release wrote it.
        (  # As the second release wrote it.
            '{"marks":".*.....*........","dots":[],"auto":true,'
            '"past":[[[1,"."]],[[7,"."]]],"future":[]}',
            ((0, 1),),
        ),
        ('{"auto":true}', ()),
        ('{"marks":".*..............","auto":true,"past":[[[99,"*"]],3],"dots":"a"}', ((0, 1),)),
    ],
)
def test_a_stored_game_opens(opened, stored, stars):
    player = opened(UNIQUE)
    player.tab.evaluate("text => localStorage.setItem('starbattle-d35c7ac78d5f37b9', text)", stored)
    player.tab.reload()
    player.type("z")
    assert player.cells_with("star") == stars
    assert player.tab.get_by_label("Automatic X").is_checked()


def test_without_storage_the_game_goes_on_and_says_so(opened):
    player = opened(UNIQUE)
    player.tab.evaluate("() => { Storage.prototype.setItem = () => { throw Error() } }")
    player.click(*UNIQUE_STARS)
    assert player.status.inner_text() == "Solved!"
    assert "cannot save" in player.tab.locator(".sb-notice").inner_text()


@pytest.mark.parametrize("start", [0.47, 0.1])
def test_a_click_that_slips_over_a_border_is_a_click(opened, start):
    player = opened(UNIQUE)
    player.drag((0, 1 + start), (0, 1.55))
    assert (player.cells_with("star"), player.cells_with("note")) == (((0, 1),), ())


def test_dots_on_edges_and_corners(opened):
    player = opened(UNIQUE)
    player.type("r", "ArrowDown", "b")
    player.tab.get_by_label("Dots").check()
    player.click((2.45, 2.55), (0, 0.4), (3.1, 1.45))
    dots = (1.5, 0), (2.5, 2.5), (3, 1.5)
    player.tab.reload()
    assert (player.cells_with("dot"), player.cells_with("star")) == (dots, ())
    player.press("Reset")
    assert player.cells_with("dot") == ()
    player.press("Undo")
    assert player.cells_with("dot") == dots


@pytest.mark.parametrize("tab", [{"viewport": {"width": 1366, "height": 650}}], indirect=True)
def test_a_large_board_fits_a_laptop_with_its_hint_and_its_cursor(opened):
    player = opened(sb.generate(size=25, seed=1))
    board = player.tab.locator(".sb-board")
    before = board.bounding_box()
    player.press("Hint")
    assert all(map(player.sees, [board, player.status, player.hint]))
    assert board.bounding_box() == before
    player.type("+", "+", *["ArrowDown", "ArrowRight"] * 24)
    assert player.tab.locator(".sb-board svg").bounding_box()["width"] > 2 * before["width"]
    assert player.sees(player.tab.locator(".sb-cursor"))
    player.click((24, 24))
    assert player.cells_with("star") == ((24, 24),)


def test_a_zoomed_board_keeps_its_coordinates_and_hidden_cells_take_no_marks(opened):
    player = opened(sb.generate(size=25, seed=1))
    board = player.tab.locator(".sb-board")
    player.type("+", "+")
    for keys, (row, column) in (
        (["ArrowDown", "ArrowRight"] * 24, (24, 24)),
        (["ArrowUp"] * 24, (0, 24)),
        (["ArrowDown", "ArrowLeft"] * 14, (14, 10)),
    ):
        player.type(*keys)
        wait_until(lambda at=(row, column): all(map(contains, player.coordinates(), at)))
    frame, (_, y) = board.bounding_box(), player.point((14, 10))
    player.tab.mouse.click(frame["x"] + 10, y)
    assert player.cells_with("star") == ()
    player.drag((14, 11), (14, 7))
    assert {(14, 10), (14, 11)} <= set(player.cells_with("note")) <= {(14, 9), (14, 10), (14, 11)}
    player.type("-", "-")
    assert player.coordinates() == [list(range(25))] * 2


def test_a_board_past_64_is_played(opened):
    puzzle = sb.generate(size=68, stars=17, seed=1)
    player = opened(sb.Game(puzzle).mark(puzzle.solution[:-1], "*"))
    assert player.cells_with("star") == puzzle.solution[:-1]
    player.press("Hint")
    assert player.hint.inner_text().startswith("The cells around the stars")
    player.click(puzzle.solution[-1])
    assert player.status.inner_text() == "Solved!"


def test_tiles_are_lettered_on_the_board_and_in_the_words(opened):
    step = next(it for it in sb.explain(named("hard")).steps if len(it.tiles) == 2 and not it.chain)
    player = opened(step.game)
    player.press("Hint")
    assert "tiles: a and b" in player.hint.inner_text()
    assert player.tab.locator(".sb-signs text").all_text_contents() == ["a", "b"]


@pytest.mark.parametrize("change", ["a mark is taken away", "a cell of its own is marked"])
def test_a_hint_closes_once_a_mark_that_it_rests_on_changes(opened, change):
    def grounds(step):
        regions = [unit.index for unit in step.units if unit.kind == "region"]
        return [cell for cell in step.game.notes if step.game.puzzle.regions[cell] in regions]

    step = next(it for it in sb.explain(named("hard")).steps if grounds(it) and not it.stars)
    player = opened(step.game)
    player.press("Hint")
    assert player.hint.is_visible()
    own = set(player.cells_with("evidence")) - set(player.cells_with("newNote"))
    player.click(grounds(step)[0] if "away" in change else min(own))
    assert player.hint.is_hidden()


def test_a_hint_names_only_the_mistakes_that_are_left(opened):
    player = opened(sb.Game(UNIQUE).mark([(0, 0), (3, 3)], "*"))
    player.press("Hint")
    player.click((0, 0))
    assert player.hint.inner_text().startswith("The star at r4c4 is wrong")


def is_in_frame(player, sign):
    frame = player.tab.locator(".sb-board").bounding_box()
    points = [player.point(cell) for cell in player.cells_with(sign)]
    assert points
    return all(
        0 < x - frame["x"] < frame["width"] and 0 < y - frame["y"] < frame["height"]
        for x, y in points
    )


def test_a_zoomed_board_shows_the_whole_hint_and_keeps_it_or_the_cursor(opened):
    player = opened(sb.generate(size=33, seed=1))
    player.type("+", "+", "h")
    assert is_in_frame(player, "evidence")
    for key in "-+":
        player.type(key)
        assert is_in_frame(player, "evidence")
    player.type("Escape", "-", "-", "-")
    player.click((30, 31))
    player.type("+", "+", "+")
    assert is_in_frame(player, "cursor")


def test_a_wide_board_zooms_about_its_middle(opened):
    player = opened(sb.Puzzle([[row] * 48 for row in range(12)], 4, rules=sb.Rules(columns=1)))
    before = player.point((5.5, 23.5))
    player.type("+")
    assert player.point((5.5, 23.5)) == pytest.approx(before, abs=20)


@pytest.mark.parametrize("tab", [{"viewport": {"width": 412, "height": 780}}], indirect=True)
def test_twins_stack_on_a_phone(opened, tab):
    player = opened(sb.generate(size=8, twins=1, seed=1))
    frame, (x, y) = tab.locator(".sb-board").bounding_box(), player.point((2, 3))
    assert frame["height"] > 1.8 * frame["width"]
    assert player.sees(tab.locator(".sb-board"))
    tab.mouse.click(x, y + frame["height"] / 2)
    assert player.cells_with("star") == ((2, 3), (2, 3))


@pytest.mark.parametrize("tab", [{"viewport": {"width": 390, "height": 600}}], indirect=True)
def test_the_words_of_a_hint_come_into_view_under_tall_twins(opened, tab):
    player = opened(sb.generate(size=8, twins=1, seed=1))
    player.press("Hint")
    assert player.sees(tab.locator(".sb-board"))
    assert player.hint.bounding_box()["y"] < 600 - 70


@pytest.mark.parametrize(
    ("point", "dots"),
    [
        ((2, -0.45), [(2, -0.5), (2, 7.5)]),
        ((7.45, 3), [(-0.5, 3), (7.5, 3)]),
        ((-0.45, 7.45), [(-0.5, -0.5), (-0.5, 7.5), (7.5, -0.5), (7.5, 7.5)]),
    ],
)
def test_a_dot_on_a_joined_edge_shows_on_both_sides(opened, tab, point, dots):
    player = opened(sb.generate(size=8, rules=sb.Rules(wrap="both"), seed=1))
    tab.get_by_label("Dots").check()
    player.click(point)
    assert player.cells_with("dot") == tuple(dots)


def test_x_first_holds_for_every_puzzle(opened, tab):
    opened(TWO_WAYS)
    tab.get_by_label("X first").check()
    player = opened(UNIQUE)
    for sign in "note", "star":
        player.click((0, 0))
        assert player.cells_with(sign) == ((0, 0),)


def test_the_clock_runs_until_the_end_and_can_be_hidden(opened, tab):
    player, clock = opened(UNIQUE), tab.locator(".sb-clock")
    wait_until(lambda: clock.inner_text() >= "0:02")
    player.click(*UNIQUE_STARS)
    final = clock.inner_text()
    tab.reload()
    tab.wait_for_timeout(1500)
    assert clock.inner_text() == final
    tab.get_by_label("Clock").uncheck()
    tab.reload()
    assert clock.is_hidden()
    player.press("Reset")
    assert clock.text_content() in ("0:00", "0:01")
