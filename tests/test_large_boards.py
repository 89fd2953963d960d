"""Boards past 64, where a row no longer fits a machine word, and deep puzzles of large sizes."""

import io
from functools import cache
from itertools import product

import numpy as np
import pytest
from boards import UNIQUE_STARS, assert_fit, obeys_the_rules, stripes
from PIL import Image

import starbattle as sb


@cache
def large():
    return sb.generate(size=66, stars=16, seed=2)


def test_a_board_past_64_is_generated_and_both_solvers_agree():
    assert_fit(large())
    assert sb.solve(large(), "cpsat").solutions == (large().solution,)
    assert sb.count(large(), limit=2).count == 1


@pytest.mark.heavy
@pytest.mark.parametrize(("size", "stars"), [(65, 1), (68, 17), (100, 20), (129, 32)])
def test_other_boards_past_64(size, stars):
    assert_fit(sb.generate(size=size, stars=stars, seed=1))


@pytest.mark.parametrize(("size", "stars"), [(65, 1), (100, 20), (256, 50), (256, 64)])
def test_stars_are_placed_and_regions_grown_at_any_size(size, stars):
    placed = sb.place(size, stars, seed=1)
    assert obeys_the_rules(stripes(size, stars), placed)
    if size <= 100:
        assert obeys_the_rules(sb.grow(placed, seed=1), placed)


@pytest.mark.parametrize("solver", ["cpsat", "backtrack"])
def test_a_large_board_may_have_several_solutions_or_none(solver):
    found = sb.solve(stripes(65, 1), solver)
    assert found.verdict == "multiple"
    assert all(obeys_the_rules(stripes(65, 1), each) for each in found.solutions)
    regions = large().regions.copy()
    regions[large().solution[-1]] = -1
    assert sb.solve(sb.Puzzle(regions, large().stars), solver).verdict == "unsolvable"


def test_a_count_stops_at_its_limit():
    counted = sb.count(stripes(70, 1), limit=5)
    assert (counted.count, counted.exact) == (5, False)


def test_every_step_of_a_large_explanation_is_sound():
    puzzle, game, stars = large(), sb.Game(large()), set(large().solution)
    assert sb.rate(puzzle).level <= 2
    assert sb.hint(game).apply(game) != game
    steps = sb.explain(puzzle).steps
    for step in steps:
        assert set(step.stars) <= stars
        assert stars.isdisjoint(step.empty)
    assert steps[-1].apply(steps[-1].game).stars == puzzle.solution


@pytest.mark.parametrize("format", ["json", "grid", "task", "puzzlink", "pzprv3"])
@pytest.mark.parametrize("size", [65, 256])
def test_formats_hold_a_large_board(format, size):
    puzzle = stripes(size, 2)
    assert sb.parse(puzzle.to(format), 2) == puzzle


def test_rows_past_99_line_up():
    rows = [line for line in str(stripes(101, 2)).splitlines() if "│" in line]
    assert {row.index("│") for row in rows} == {4}


def test_a_large_board_is_drawn():
    picture = sb.draw(large(), solution=True)
    assert min(Image.open(io.BytesIO(picture.png)).size) >= 10 * large().size


@pytest.mark.parametrize(
    ("work", "limit"),
    [
        (lambda: sb.sample_layouts(65, method="walk"), 64),
        (lambda: sb.book([large()], "book.pdf"), 64),
        (lambda: sb.count_placements(65, 2), 64),
        (lambda: stripes(65, 2).to("sbn"), 25),
        (lambda: sb.generate(size=257, stars=2), 256),
    ],
)
def test_what_stops_sooner_names_its_limit(work, limit):
    with pytest.raises(sb.InputError, match=rf"\b{limit}\b"):
        work()


@pytest.mark.parametrize(("size", "stars"), [(4, 1), (9, 2), (12, 2), (13, 3), (33, 8)])
def test_any_size_has_a_default_number_of_stars(size, stars):
    assert sb.generate(size=size, seed=1).stars == stars


@pytest.mark.parametrize(
    ("size", "least"), [(17, 0.72), (29, 0.72), (65, 0.72), (26, 0.62), (38, 0.62)]
)
def test_a_board_with_little_room_has_compact_regions_of_even_sizes(size, least):
    shape = sb.shape(sb.generate(size=size, seed=1))
    assert shape.roundness >= least
    assert 0.65 * size <= min(shape.sizes) <= max(shape.sizes) <= 1.35 * size


def test_the_stars_of_a_dense_giant_are_more_than_a_shifted_pattern():
    """In the pattern, each row or each column is its neighbour but one, moved on by one cell."""
    stars = np.zeros((65, 65), bool)
    stars[tuple(np.transpose(sb.place(65, 16, seed=1)))] = True
    for grid, step in product((stars, stars.T), (-1, 1)):
        assert (np.roll(grid[:-2], step, 1) == grid[2:]).all(1).mean() < 0.6


@pytest.mark.parametrize(
    "options",
    [
        {"size": 33, "level": 3, "symmetry": "half-turn"},
        {"size": 37, "level": 4},
        {"size": 49, "effort": (5, 6)},
        {"size": 40, "stars": 6, "level": 3},
        {"size": 42, "level": 4},
        {"size": 35, "effort": (7, 8)},
        pytest.param({"size": 33, "level": 5}, marks=pytest.mark.heavy),
    ],
)
def test_a_large_board_is_as_hard_as_asked(options):
    rating = sb.rate(sb.generate(seed=1, **options))
    least, most = options.get("effort", (0, 99))
    assert rating.level == options.get("level", rating.level)
    assert least <= rating.effort <= most


@pytest.mark.parametrize("size", [33, 35])
def test_a_large_lesson_keeps_to_what_is_allowed(size):
    lesson = sb.generate(size=size, technique="squeeze", allow=[], seed=1)
    assert {step.technique for step in sb.explain(lesson).steps if step.level > 1} == {"squeeze"}


@pytest.mark.parametrize(("size", "stars"), [(35, 8), (36, 3)])
def test_a_large_board_with_room_takes_a_half_turn(size, stars):
    turned = sb.generate(size=size, stars=stars, symmetry="half-turn", seed=1)
    assert_fit(turned)
    assert turned.with_regions(turned.regions[::-1, ::-1]) == turned


def test_a_large_board_without_regions_is_solved_by_easy_logic():
    puzzle = sb.generate(size=41, regionless=True, seed=1)
    assert puzzle.regionless
    assert sb.rate(puzzle).level <= 2
    assert (puzzle.regions < 0).mean() < 0.1


def test_each_blocked_cell_of_a_middling_board_is_needed():
    puzzle = sb.generate(size=22, regionless=True, seed=1)
    for cell in np.argwhere(puzzle.regions < 0):
        regions = puzzle.regions.copy()
        regions[tuple(cell)] = 0
        assert sb.count(sb.Puzzle(regions, puzzle.stars), limit=2).count == 2


@pytest.mark.heavy
def test_options_work_past_64():
    assert sb.rate(sb.generate(size=65, level=3, seed=2)).level == 3
    turned = sb.generate(size=69, symmetry="half-turn", seed=1)
    assert turned.with_regions(turned.regions[::-1, ::-1]) == turned
    rows = ["." * 69] * 30 + ["." * 30 + "A" * 9 + "." * 30] * 7 + ["." * 69] * 32
    drawn = sb.generate(template=rows, seed=1).regions
    assert (drawn == drawn[30, 30]).sum() == (drawn[30:37, 30:39] == drawn[30, 30]).sum() == 63


@pytest.mark.parametrize(("size", "stars"), [(31, 7), (32, 8), (40, 6), (50, 10)])
def test_the_dead_ends_of_a_large_board_give_little_away(size, stars):
    puzzle = sb.generate(size=size, stars=stars, seed=1)
    assert_fit(puzzle)
    assert sb.shape(puzzle).tell < 2
    assert sb.shape(puzzle).dead_ends < 0.16


def test_the_tell_compares_dead_ends_with_all_cells():
    rows = ["AABB", "CABB", "CDDD", "CCDD"]  # The dead ends: both of A, both of C and one of D.
    assert sb.shape(sb.Puzzle(rows, 1)).tell is None
    shape = sb.shape(sb.Puzzle(rows, 1, solution=UNIQUE_STARS))
    assert (shape.dead_ends, shape.tell) == (round(5 / 16, 3), 0)
    shape = sb.shape(sb.Puzzle(["AABB", "AABB", "CDDD", "CCDD"], 1, solution=UNIQUE_STARS))
    assert (shape.dead_ends, shape.tell) == (round(3 / 16, 3), round((1 / 3) / (4 / 16), 2))


@pytest.mark.heavy
def test_a_deep_puzzle_is_the_same_on_two_cores():
    options = {"size": 17, "level": 4, "effort": (8, 9), "seed": 2}
    puzzle = sb.generate(**options)
    assert sb.generate(**options, jobs=2) == puzzle
    rating = sb.rate(puzzle)
    assert (rating.level, 8 <= rating.effort <= 9) == (4, True)
    assert sb.rate(puzzle, jobs=2) == rating
    assert sb.explain(puzzle, jobs=2).steps == sb.explain(puzzle).steps


@pytest.mark.heavy
def test_both_solvers_prove_a_deep_puzzle_of_size_40():
    puzzle = sb.generate(size=40, stars=9, level=4, effort=(10, None), seed=2, jobs=2)
    assert_fit(puzzle)
    assert sb.shape(puzzle).tell <= 1.5
