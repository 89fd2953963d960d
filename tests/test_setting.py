"""Generating to order."""

import json
from itertools import combinations

import numpy as np
import pytest
from boards import TWO_WAYS, brute_force, pieces, placements

import starbattle as sb

pytestmark = pytest.mark.filterwarnings("ignore::starbattle.UnchartedWarning")

HEART = [
    "..........",
    "..........",
    "..AA.AA...",
    "..AAAAA...",
    "...AAA....",
    "....A.....",
    "..........",
    "........#.",
    ".BBBB.....",
    "..........",
]


def drawing(picture):
    return picture.split()


def assert_unique(puzzle):
    assert sb.solve(puzzle, "backtrack").solutions == (puzzle.solution,)


def assert_kept(rows, puzzle):
    drawn = np.array([list(row) for row in rows])
    assert ((drawn == "#") == (puzzle.regions < 0)).all()
    for label in set(drawn.ravel()) - {".", "#"}:
        assert ((puzzle.regions == puzzle.regions[drawn == label][0]) == (drawn == label)).all()
    assert pieces(puzzle) == puzzle.size


def test_different_requests_give_unrelated_answers():
    requests = [{}, *({"level": level} for level in (1, 2, 3, 4)), {"style": "round"}]
    requests += [{"effort": (3, 4)}, {"effort": (3, 5)}, {"min_region": 5}, {"regionless": True}]
    answers = [set(sb.generate(size=10, seed=1, **asked).solution) for asked in requests]
    assert max(len(a & b) for a, b in combinations(answers, 2)) < 16


@pytest.mark.parametrize(
    ("size", "band", "level"),
    [
        (10, (3.5, 5.9), None),
        (10, (5, 5.1), None),
        (10, (7, None), 4),
        (10, (4, 5), 3),
        (10, (None, 2.2), 1),
        (8, (4, 5), None),
        (14, (6.3, 9.4), None),
    ],
)
def test_effort_lies_in_the_band(size, band, level):
    rating = sb.rate(sb.generate(size=size, effort=band, level=level, seed=1))
    assert (band[0] or 0) <= rating.effort <= (band[1] or 99)
    assert level in (None, rating.level)


@pytest.mark.parametrize("seed", range(3))
def test_a_hard_puzzle_is_hard_in_several_places(seed):
    assert sb.rate(sb.generate(size=10, effort=(6, 7), seed=seed)).techniques["cover"] >= 2


def test_a_band_out_of_reach_names_the_range_that_was_seen():
    seen = r"efforts seen ran from about \d\.\d to \d\.\d"
    with pytest.raises(sb.BudgetError, match=f"effort of 9 to 10 .*{seen}"):
        sb.generate(size=4, effort=(9, 10), seed=1)
    with pytest.raises(sb.TimeLimitError, match=seen):
        sb.generate(size=10, effort=(13, 30), seed=1, time_limit=0.5)


@pytest.mark.parametrize(
    "name", ["confinement", "squeeze", "counting", "crowding", "remainder", "finned count", "cover"]
)
def test_a_lesson_needs_its_technique_and_none_later(name):
    order = ["confinement", "squeeze", "counting", "crowding", "remainder", "finned count", "cover"]
    used = sb.rate(sb.generate(size=10, technique=name, seed=1)).techniques
    assert name in used
    assert not {*order[order.index(name) + 1 :], "what-if", "heavy cover", "search"} & set(used)


@pytest.mark.heavy
def test_a_technique_combines_with_a_level_and_an_effort():
    rating = sb.rate(sb.generate(size=10, technique="crowding", level=4, effort=(5, 7), seed=1))
    assert ("crowding" in rating.techniques, rating.level, 5 <= rating.effort <= 7) == (1, 4, 1)


@pytest.mark.heavy
@pytest.mark.parametrize("form", ["tiling", "undercount", "overcount"])
def test_a_form_of_cover_is_the_first_hard_step(form):
    steps = sb.explain(sb.generate(size=10, technique=form, seed=1)).steps
    assert next(step.technique for step in steps if step.level > 3) == form


@pytest.mark.heavy
@pytest.mark.parametrize("name", ["what-if", "heavy cover", "search"])
def test_rare_techniques(name):
    assert name in sb.rate(sb.generate(size=10, technique=name, seed=1)).techniques


@pytest.mark.parametrize(
    "options",
    [{}, {"level": 3}, {"effort": (5, 7)}, {"style": "winding"}, {"strategy": "backtrack"}],
    ids=str,
)
def test_a_drawing_is_kept(options):
    puzzle = sb.generate(template=HEART, seed=1, **options)
    assert_kept(HEART, puzzle)
    assert_unique(puzzle)
    assert options.get("level") in (None, sb.rate(puzzle).level)
    assert sb.regenerate(json.loads(json.dumps(puzzle.recipe))) == puzzle


@pytest.mark.parametrize(
    "picture",
    [
        "...A... ...A... ...A... AAAAAAA ...A... ...A... ...A...",
        "....... .AAAAA. .A..AA. .A..AA. .AAAAA. ....... .......",
        "AAAB ACBB CCDD CCDD",
        "AAAB ACBB CC.. CC..",
        "..... .#... ..... ..... ...#.",
    ],
    ids=["four areas", "a hole", "all drawn", "one region left", "only blocked cells"],
)
def test_a_drawing_may_wall_areas_in(picture):
    puzzle = sb.generate(template=drawing(picture), stars=1, seed=1)
    assert_kept(drawing(picture), puzzle)
    assert brute_force(puzzle) == [puzzle.solution]


@pytest.mark.parametrize(
    ("picture", "stars", "error", "reason"),
    [
        ("A.A. .... .... ....", 1, sb.InputError, "r1c1 is in pieces: r1c3"),
        ("ABCD E... .... ....", 1, sb.InputError, "room for 4 regions"),
        ("A... .... ....", 1, sb.InputError, "from 4 to 256"),
        ("A... .... ... ....", 1, sb.InputError, "row 3 has 3 cells"),
        ("AA...... " + "........ " * 7, 2, sb.ImpossibleError, "r1c1 has room for 1 star"),
        (".A...... AAA..... " + "........ " * 6, 2, sb.ImpossibleError, "r1c1 are walled in"),
        ("ABCD .... .... ....", 1, sb.ImpossibleError, "1 separate area for the other 0"),
        ("AABB AABB CCCC CCCC", 1, sb.ImpossibleError, "0 separate areas for the other 1"),
        ("AB.. .... .... ....", 1, sb.ImpossibleError, "no placement"),
        ("#### .... .... ....", 1, sb.ImpossibleError, "no placement"),
        ("AABB AABB CCDD CCDD", 1, sb.ImpossibleError, "more than one solution"),
    ],
)
def test_a_drawing_that_cannot_work_is_refused_with_the_reason(picture, stars, error, reason):
    with pytest.raises(error, match=reason):
        sb.generate(template=drawing(picture), stars=stars, seed=1)


@pytest.mark.parametrize(
    "spelt",
    [
        "\n".join(HEART).encode("utf-8-sig"),
        "\r\n".join([*HEART, "", ""]).encode("utf-16"),
        "\n".join("  " + " ".join(row) + " " for row in HEART).encode(),
        "\n".join(",".join(row).replace(".", "") for row in HEART).encode(),
        "\n".join("\t".join(row).replace(".", "") for row in HEART).encode(),
        "\n".join(";".join(row).replace("A", "heart") for row in HEART).encode(),
        "\n".join(["My heart", "```", *HEART, "```"]).encode(),
        "\n".join(HEART).replace("...", "…").replace("A", "♥").encode(),
    ],
    ids=["marked", "wide", "spaced", "csv", "tabs", "words", "titled", "word processor"],
)
def test_a_template_file_as_people_save_it(call, tmp_path, spelt):
    (tmp_path / "heart").write_bytes(spelt)
    done = call("generate", "--template", "heart", "--seed", 1, "--format", "json")
    assert done.out == sb.generate(template=HEART, seed=1).to("json") + "\n"


def test_a_batch_to_order_resumes(call, tmp_path):
    (tmp_path / "heart").write_text("\n".join(HEART))
    command = "generate --template heart --effort 3: --style round --format json -o out --count"
    assert [call(*command.split(), count, "--seed", 1).status for count in (1, 3)] == [0, 0]
    options = {"template": HEART, "effort": (3, None), "style": "round"}
    assert sb.load_all(tmp_path / "out") == list(sb.generate_many(seed=1, count=3, **options))


def test_a_picture_shades_the_drawing():
    puzzle = sb.generate(template=HEART, seed=1)
    assert "#e2e2e2" in sb.draw(puzzle).svg
    odd = sb.Puzzle(puzzle.regions, recipe={"template": [1, None, "x"]})
    assert sb.draw(odd).svg == sb.draw(sb.Puzzle(puzzle.regions)).svg


@pytest.mark.parametrize("size", [8, 10, 17, 25])
def test_styles(size):
    plain, even, winding = (
        sb.generate(size=size, style=style, seed=1) for style in (None, "round", "winding")
    )
    assert sb.shape(even).roundness > 0.78 > 0.7 > sb.shape(winding).roundness
    assert sb.shape(winding).border > max(sb.shape(plain).border, sb.shape(even).border)
    assert all(abs(cells - size) <= size // 4 + 1 for cells in sb.shape(even).sizes)


def test_shape():
    assert sb.shape(TWO_WAYS) == sb.Shape((4, 4, 4, 4), 8, 1.0)
    assert sb.shape(sb.Puzzle(drawing("AAAA BBB# CCCC DDDD"), 1)) == sb.Shape(
        (4, 3, 4, 4), 10, 0.842
    )


@pytest.mark.parametrize(
    "options",
    [
        {"size": 5, "min_region": 5},
        {"size": 9, "stars": 2, "max_region": 9},
        {"size": 10, "min_region": 10, "max_region": 10},
        {"size": 17, "min_region": 17},
    ],
    ids=str,
)
def test_regions_of_one_size(options):
    puzzle = sb.generate(seed=1, **options)
    assert (set(sb.shape(puzzle).sizes), pieces(puzzle)) == ({puzzle.size}, puzzle.size)
    assert_unique(puzzle)


@pytest.mark.parametrize("size", [17, 21])
def test_large_half_turns(size):
    puzzle = sb.generate(size=size, symmetry="half-turn", seed=1)
    assert sb.Puzzle(puzzle.regions[::-1, ::-1]) == puzzle


@pytest.mark.parametrize("options", [{"size": 6}, {"size": 14}, {"size": 10, "level": 2}], ids=str)
def test_no_blocked_cell_can_be_spared(options):
    puzzle = sb.generate(regionless=True, seed=1, **options)
    assert puzzle.regionless
    assert_unique(puzzle)
    for cell in np.argwhere(puzzle.regions < 0):
        opened = puzzle.regions.copy()
        opened[tuple(cell)] = 0
        assert sb.solve(sb.Puzzle(opened, puzzle.stars), "backtrack").verdict == "multiple"
    assert "level" not in options or sb.rate(puzzle).level == 2


def is_knightly(one, other):
    return sorted(map(abs, np.subtract(one, other))) == [1, 2]


def no_knights(model, cells):
    for one, other in combinations(np.ndindex(len(cells), len(cells)), 2):
        if abs((one[0] - other[0]) * (one[1] - other[1])) == 2:
            model.add_at_most_one(cells[one[0]][one[1]], cells[other[0]][other[1]])
    model.maximize(cells[0][0])


@pytest.mark.parametrize("options", [{}, {"regionless": True}, {"style": "round"}], ids=str)
def test_unique_under_a_rule_of_ones_own(options):
    puzzle = sb.generate(size=8, constraints=no_knights, seed=1, **options)
    plain = brute_force(puzzle)
    kept = [s for s in plain if not any(is_knightly(*pair) for pair in combinations(s, 2))]
    assert (kept, puzzle.recipe) == ([puzzle.solution], None)
    assert len(plain) > 1
    assert sb.rate(puzzle).verdict == "multiple"


def test_a_rule_that_no_placement_keeps_is_refused():
    assert all(any(is_knightly(*pair) for pair in combinations(s, 2)) for s in placements(9, 2))
    with pytest.raises(sb.ImpossibleError, match="keeps the constraints"):
        sb.generate(size=9, stars=2, constraints=no_knights)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"effort": 8}, "a band, such as"),
        ({"effort": "89"}, "a band, such as"),
        ({"effort": (9, 8)}, "runs upwards"),
        ({"effort": (float("nan"), 8)}, "runs upwards"),
        ({"effort": (5.001, 5.009)}, "two decimals"),
        ({"technique": "luck"}, "technique must be .*finned count"),
        ({"technique": "cover", "level": 3}, "is of level 4"),
        ({"style": "square"}, "round or winding"),
        ({"regionless": "no"}, "True or False"),
        ({"regionless": True, "style": "round"}, "no regions to shape"),
        ({"regionless": True, "level": 3}, "without regions"),
        ({"constraints": 5}, "a function"),
        ({"constraints": no_knights, "level": 2}, "know nothing"),
        ({"constraints": no_knights, "strategy": "backtrack"}, "must be cpsat"),
        ({"template": HEART, "symmetry": "half-turn"}, "does not combine"),
        ({"template": HEART, "size": 14}, "has size 10"),
    ],
)
def test_bad_orders(options, reason):
    with pytest.raises(sb.InputError, match=reason):
        sb.generate(**{"size": 10} | options)


def grown(seed, blocked=()):
    board = sb.grow(sb.place(10, 2, seed=seed), seed=seed)
    regions = board.regions.copy()
    for cell in set(blocked) - set(board.solution):
        regions[cell] = -1
    return sb.Puzzle(regions, solution=board.solution)


def together(puzzle, cells):
    return [puzzle.regions[a] == puzzle.regions[b] for a, b in combinations(cells, 2)]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("strategy", ["logic", "backtrack"])
def test_reshape_keeps_what_it_is_told_to(seed, strategy):
    board, keep = grown(seed, [(0, 0), (9, 9)]), [(4, column) for column in range(2, 8)]
    limits = {"min_region": 6, "max_region": 14}
    made = sb.reshape(board, keep=keep, keep_solution=True, seed=1, strategy=strategy, **limits)
    assert made.solution == board.solution
    assert together(made, keep) == together(board, keep)
    assert ((made.regions < 0) == (board.regions < 0)).all()
    assert 6 <= min(sb.shape(made).sizes) <= max(sb.shape(made).sizes) <= 14
    assert_unique(made)


@pytest.mark.parametrize("seed", range(3))
def test_repair_does_without_the_cells_to_keep(seed):
    board = grown(seed, [(0, 0)])
    keep = sb.repair(board, seed=1).moved
    repaired = sb.repair(board, seed=1, keep=keep)
    assert not set(keep) & set(repaired.moved)
    assert_unique(repaired.puzzle)


def test_what_cannot_be_kept_is_refused():
    with pytest.raises(sb.InputError, match="no solution to keep"):
        sb.reshape(TWO_WAYS, keep_solution=True)
    with pytest.raises(sb.InputError, match="a row must be"):
        sb.repair(TWO_WAYS, keep=[(4, 0)])
    with pytest.raises(sb.BudgetError):
        sb.reshape(TWO_WAYS, keep=np.ndindex(4, 4))


def test_without_regions_a_level_must_be_asked_for():
    options = {"size": 8, "regionless": True, "seed": 153}
    assert sb.rate(sb.generate(**options)).level == 4
    assert sb.rate(sb.generate(**options, level=1)).level == 1
