"""A guess of the reader never ends in a verdict that the file does not bear out."""

import csv
import io
import json
import random

import numpy as np
import pytest
from boards import TWO_WAYS, UNIQUE, brute_force, stripes

import starbattle as sb

EIGHT = sb.generate(size=8, stars=1, seed=1)


def grid(puzzle, sign=None):
    stars = puzzle.solution if sign else ()
    return "\n".join(
        "".join(sign if (r, c) in stars else puzzle.labels[it] for c, it in enumerate(row))
        for r, row in enumerate(puzzle.regions)
    )


def read_all(text, tmp_path):
    (tmp_path / "many").write_text(text)
    return sb.load_all(tmp_path / "many")


# The stars


@pytest.mark.parametrize(("size", "stars"), [(8, 1), (8, 2), (9, 2), (10, 1), (10, 2), (14, 2)])
@pytest.mark.parametrize("number", ["", "0", "1", "2", "3", "8", "153"])
def test_a_unique_board_has_its_own_stars_whatever_number_is_above(size, stars, number):
    puzzle = sb.generate(size=size, stars=stars, seed=1)
    assert sb.parse(f"{number}\n{grid(puzzle)}") == puzzle


@pytest.mark.parametrize("number", ["", "2"])
def test_an_ambiguous_queens_board_is_no_broken_ten_two(number):
    board = next(
        board
        for seed in range(20)
        if not sb.count(
            sb.Puzzle((board := sb.grow(sb.place(10, 1, seed=seed), seed=seed)).regions, 2)
        )
    )
    with pytest.raises(sb.ParseError, match=r"several solutions with 1 star and no .*--stars"):
        sb.parse(f"{number}\n{grid(board)}")
    assert sb.parse(f"{number}\n{grid(board)}", stars=1) == sb.parse(f"1\n{grid(board)}") == board
    for stated in "10 2", "stars = 2", "A puzzle with 2 stars":
        assert sb.parse(f"{stated}\n{grid(board)}").stars == 2


def test_the_usual_stars_if_they_give_solutions_or_none_do():
    assert sb.parse(grid(stripes(10, 2))).stars == 2
    hopeless = np.minimum(np.arange(100), 9).reshape(10, 10)
    assert sb.parse(grid(sb.Puzzle(hopeless))).stars == 2
    with pytest.raises(sb.ParseError, match="several solutions with 1 or 2 stars"):
        sb.parse(f"1\n{grid(stripes(10, 2))}")


# Which text is a board


@pytest.mark.parametrize(
    "line", ["{r} {c}", "({r}, {c})", "{r},{c},{region}", "14 {r} {c} {region}"]
)
@pytest.mark.parametrize("heading", ["{name} {size}\n", "\n"])
def test_a_list_of_cells_holds_no_board(line, heading, tmp_path):
    for seed in range(4):
        regions = sb.grow(sb.place(14, 1, seed=seed), seed=seed).regions
        text = "".join(
            heading.format(name=chr(97 + region), size=(regions == region).sum())
            + "".join(
                line.format(r=r, c=c, region=region) + "\n"
                for r, c in np.argwhere(regions == region)
            )
            for region in range(14)
        )
        (tmp_path / "cells").write_text(text)
        errors = []
        assert sb.load_all(tmp_path / "cells", on_error=errors.append) == []
        assert errors


@pytest.mark.parametrize("sign", "@#*Q")
def test_an_answer_drawn_over_its_board(sign):
    with pytest.raises(sb.ParseError, match="answer"):
        sb.parse(grid(EIGHT, sign))
    assert sb.parse_game(f"{grid(EIGHT)}\n\n{grid(EIGHT, sign)}").is_solved


@pytest.mark.parametrize("sign", "@#")
def test_a_step_of_a_log_is_no_board(sign):
    step = grid(EIGHT, sign).splitlines()[:3] + grid(EIGHT).splitlines()[3:]
    game = sb.parse_game("\n".join(["Board:", grid(EIGHT), "Step 3:", *step]))
    assert (game.puzzle, game.stars) == (EIGHT, EIGHT.solution[:3])


def test_blocked_cells_that_stand_like_stars_can_be_written():
    regions = np.where([[(r, c) in EIGHT.solution for c in range(8)] for r in range(8)], -1, 0)
    assert sb.parse(sb.Puzzle(regions).to("grid")) == sb.Puzzle(regions)


@pytest.mark.parametrize(
    "log",
    [
        "Input:\n{0}\n\nSolving this board\n{0}\nDone",
        "{0}\nParsed board:\n{0}",
        "Board:\n{0}\nBoard:\n{0}",
        "read 8 rows\n{0}\nbefore the search\n{0}\nafter the search\n{0}",
    ],
)
def test_a_board_that_a_log_prints_again_is_one_puzzle(log, tmp_path):
    assert read_all(log.format(grid(EIGHT)), tmp_path) == [EIGHT]
    assert sb.parse_game(f"{log.format(grid(EIGHT))}\nAnswer:\n{grid(EIGHT, '*')}").is_solved


@pytest.mark.parametrize("text", ["{0}\n\n{0}", "Puzzle 1:\n{0}\n\nPuzzle 2:\n{0}"])
def test_a_list_may_have_a_board_twice(text, tmp_path):
    assert read_all(text.format(grid(EIGHT)), tmp_path) == [EIGHT, EIGHT]


# The rules


@pytest.mark.parametrize("key", ["regions", "grid"])
@pytest.mark.parametrize(
    "stated",
    [
        {"rules": {"diagonal": 1}},
        {"rules": {"wrap": "both", "appart": "knight"}},
        {"rules": {"diagonals": True}},
        {"rule": {"diagonals": 1}},
        {"ruels": {"diagonals": 1}},
        {"rules": {"allow_diagonal_touch": True}},
        {"rules": {"no_touch": False}},
        {"rules": {"touching": "diagonal"}},
        {"rules": {"stars_per_row": 2}},
    ],
)
def test_rules_that_cannot_be_applied_are_refused(key, stated):
    with pytest.raises(sb.ParseError, match="cannot be applied"):
        sb.parse(json.dumps({key: EIGHT.regions.tolist(), "stars": 1} | stated))


def test_rules_that_were_added_to_a_classic_record_are_applied_if_it_needs_them():
    variant = sb.generate(size=8, rules=sb.Rules(diagonals=1), seed=1)
    assert sb.parse(json.dumps(json.loads(variant.to("json")) | {"format": 1})) == variant


@pytest.mark.parametrize(
    "wrapped",
    [
        lambda board: board.to("puzzlink").replace("starbattle/", "starbattle/v:/"),
        lambda board: f"Anti-knight Star Battle\n{grid(board)}",
        lambda board: f"The first of two twins\n{grid(board)}",
        lambda board: json.dumps({"grid": grid(board), "rules": "The board is a torus."}),
        lambda board: json.dumps({"grid": grid(board), "rules": "Stars may touch diagonally."}),
        lambda board: json.dumps({"grid": grid(board), "rules": ["diagonals"]}),
        lambda board: json.dumps({"grid": grid(board), "variant": "diagonal"}),
        lambda board: json.dumps({"grid": grid(board), "diagonals": 1}),
    ],
)
def test_a_hint_of_other_rules_stands_only_with_a_unique_board(wrapped):
    assert sb.parse(wrapped(UNIQUE)) == UNIQUE
    with pytest.raises(sb.ParseError, match=r"rules.*several solutions"):
        sb.parse(wrapped(TWO_WAYS))
    assert len(brute_force(TWO_WAYS)) == 2


@pytest.mark.parametrize(
    "stated",
    [
        {"rules": {"size": 4, "stars": 1, "no_touch": True, "one_per_row": True, "wrap": None}},
        {"rules": "One star in each row, column and region. Stars do not touch."},
        {"variant": {"name": "queens"}, "wrap": False},
        {"variant": "classic"},
    ],
)
def test_the_usual_rules_in_a_field_are_no_doubt(stated):
    assert sb.parse(json.dumps({"grid": grid(TWO_WAYS)} | stated)) == TWO_WAYS


def link(regions, stars):
    """Write a link as the site does, for a board of any shape."""
    code = ""
    for axis in 1, 0:
        bits = "".join(map(str, (np.diff(regions, axis=axis) != 0).astype(int).ravel()))
        digits = (int(bits[at : at + 5].ljust(5, "0"), 2) for at in range(0, len(bits), 5))
        code += "".join(np.base_repr(digit, 32).lower() for digit in digits)
    return f"https://puzz.link/p?starbattle/{regions.shape[1]}/{len(regions)}/{stars}/{code}"


def test_a_rectangle_from_puzzlink():
    wide = sb.generate(size=(10, 15), stars=3, rules=sb.Rules(columns=2), seed=1)
    assert sb.parse(link(wide.regions, 3)) == wide
    rows = [" ".join(map(str, row)) for row in wide.regions]
    assert sb.parse("\n".join(["pzprv3", "starbattle", "10", "15", "3", "10", *rows])) == wide
    with pytest.raises(sb.ParseError, match="cannot share the stars evenly"):
        sb.parse(link(wide.regions, 1))


# Fields


TEXTS = (
    'He said "hi"',
    "'tis",
    "“so”",
    "12e34",
    "1e5",
    "NaN",
    "inf",
    "1.50",
    "1,5",
    "007",
    "-0",
    "\N{FULLWIDTH DIGIT THREE}",
)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_field_keeps_its_text_unless_it_reads_back_the_same(quoting, separator):
    values = [*TEXTS, 12, -3, 1.5, 3.0, 1e-07, 10**25]
    random.Random(1).shuffle(values)
    fields, file = {f"field_{at}": value for at, value in enumerate(values)}, io.StringIO()
    rows = [["board", *fields], [UNIQUE.to("line"), *values]]
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    puzzle = sb.parse(file.getvalue())
    assert repr(puzzle.fields) == repr(fields)
    assert sb.parse(puzzle.to("json", keep_fields=True)).fields == fields


@pytest.mark.parametrize("first", ["#1", ""])
@pytest.mark.parametrize("third", ["", ",easy"])
def test_no_row_is_lost_to_its_first_field(first, third, tmp_path):
    rows = [f"{name},{UNIQUE.to('line')}{third}" for name in (first, "2", first, "4")]
    puzzles = read_all("\n".join([f"id,puzzle{third and ',grade'}", *rows]), tmp_path)
    assert [it.fields.get("id", "") for it in puzzles] == [first, 2, first, 4]


def test_a_record_is_always_valid_json():
    puzzle = sb.Puzzle(UNIQUE.regions, fields={"work": [float("nan"), float("inf")]})
    assert puzzle.to("json", keep_fields=True).endswith('"work": [null, null]}')
