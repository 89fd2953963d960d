"""A board among other things: prose, its answer, the fields of a record, the columns of a table."""

import csv
import io
import json
import os
import pickle

import numpy as np
import pytest
from boards import LETTERS, QUEENS, SIX, named

import starbattle as sb
from benchmarks import hostile
from starbattle.formats.reading import entries

PUZZLE = sb.Puzzle(LETTERS, 1)
STARS = sb.solve(PUZZLE).solutions[0]
SOLVED = sb.Game(PUZZLE).mark(STARS, "*")
GRID, FLAT = "\n".join(LETTERS), "".join(LETTERS)
ROWS = PUZZLE.regions.tolist()
LINK = PUZZLE.to("puzzlink")
TWIN = sb.grow(STARS, seed=1)
TWIN_ROWS = ["".join("ABCDEF"[region] for region in row) for row in TWIN.regions]
HOLES = sb.Puzzle(["...#..", "......", "...#..", "..##..", "..###.", "...#.."], 1)
HOSTILE = {
    "escaped quotes": "cut off",
    "escaped quotes in a link": "Penpa",
    "keys and boards": "second puzzle",
    "a negative size": "from 4 to 256",
    "cells as a string": "Penpa",
    "a default attribute": "declares",
}


def answer(star, empty=None, gap="", stars=STARS):
    """`{}` in a sign is the cell's label."""
    return "\n".join(
        gap.join(
            (star if (row, column) in stars else empty or "{}").format(label)
            for column, label in enumerate(labels)
        )
        for row, labels in enumerate(LETTERS)
    )


def table(*rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


@pytest.fixture
def read_all(tmp_path):
    def read(text, **options):
        (tmp_path / "many").write_text(text)
        return sb.load_all(tmp_path / "many", **options)

    return read


# Answers

ANSWERS = [
    *(answer(star, ".") for star in "*Q#X★"),
    *(answer(star) for star in "*#Q"),
    answer("1", "0", " "),
    answer("1", "0", ","),
    answer("👑", "⬜"),
    answer("True", "False", "\t"),
    answer("{}*", gap=" "),
    answer("[{}]", gap=" "),
]


@pytest.mark.parametrize("drawn", ANSWERS, ids=lambda text: ascii(text[:12]))
@pytest.mark.parametrize(
    "layout",
    [
        "{grid}\n\n{answer}",
        "{grid}\n{answer}",
        "{answer}\n\n{grid}",
        "{grid}\nStars:\n{answer}",
        "Board:\n{grid}\nSolution found:\n{answer}\nTook 2 ms\nSteps: 311",
        "Input\n\n{grid}\n\n==========\n\nOutput\n\n{answer}\n\nThat is all, thanks.",
    ],
    ids=["below", "touching", "above", "wide-label", "log", "report"],
)
def test_a_grid_with_its_answer_is_that_game(layout, drawn, read_all):
    text = layout.format(grid=GRID, answer=drawn)
    game = sb.parse_game(text)
    assert (game, game.puzzle.solution) == (SOLVED, STARS)
    assert read_all(f"{text}\n\n{text}\n\n{text}") == [PUZZLE] * 3


def test_stars_in_lower_case_and_beside_the_board():
    lower = "\n".join(
        "".join(label.lower() if (row, at) in STARS else label for at, label in enumerate(labels))
        for row, labels in enumerate(LETTERS)
    )
    assert sb.parse_game(f"{GRID}\n\n{lower}") == SOLVED
    for gap in "   ", " | ", "\t":
        pairs = zip(LETTERS, answer("*", ".").split(), strict=True)
        assert sb.parse_game("\n".join(map(gap.join, pairs))) == SOLVED


def test_a_game_in_progress():
    game = sb.Game(PUZZLE).mark(STARS[:2], "*").mark([(5, 5), (5, 4)], "x")
    assert sb.parse_game(GRID + "\n\n" + "\n".join(game.marks)) == game


def test_the_steps_of_a_solver_are_one_game():
    steps = [answer("#", stars=STARS[:count]) for count in (1, 2, 6)]
    assert sb.parse_game("\n\nStep:\n".join([GRID, answer(".", "."), *steps])) == SOLVED
    assert sb.parse_game(f"{GRID}\n\n{steps[1]}").stars == STARS[:2]


def test_answers_at_the_end_are_no_puzzles(read_all):
    twin = "\n".join(TWIN_ROWS)
    assert read_all(f"{GRID}\n\n{twin}\n\nAnswers\n\n{answer('#')}") == [PUZZLE, TWIN]


def test_boards_with_and_without_regions_in_one_file(read_all):
    blank = sb.Puzzle(["." * 6] * 6, 1)
    holes = HOLES.to("grid").partition("\n")[2].replace("@", "#")
    assert read_all("\n\n".join([GRID, holes, GRID, blank.to("grid")])) == [
        *(PUZZLE, HOLES, PUZZLE, blank)
    ]


def test_a_wrong_answer_is_marks_and_no_solution():
    wrong = [(0, 0), (1, 2), (2, 4), (3, 1), (4, 3), (5, 5)]
    game = sb.parse_game(f"{GRID}\n\n{answer('Q', '.', stars=wrong)}")
    assert (list(game.stars), game.is_solved, game.puzzle.solution) == (wrong, False, None)


def test_the_answer_gives_the_stars(caplog):
    puzzle = named("9/2")
    marks = sb.Game(puzzle).mark(puzzle.solution, "*").marks
    assert sb.parse(puzzle.to("grid").partition("\n")[2] + "\n\n" + "\n".join(marks)) == puzzle
    assert not caplog.text


def test_an_answer_is_never_a_second_puzzle():
    assert sb.parse(f"{LINK}\n{answer('#', '.')}") == PUZZLE
    assert sb.parse(f"{GRID}\n\n{answer('#')}\n\n{answer('#', '.')}\n\n{answer('#')}") == PUZZLE
    for drawn in answer("Q", "."), answer("#", "."), answer("#"):
        with pytest.raises(sb.ParseError, match="no board goes with it"):
            sb.parse(drawn)


def test_a_typed_grid_is_answered_before_the_input_ends():
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as stream, os.fdopen(writer, "wb", buffering=0) as typed:
        found = entries(stream, None, 1)
        for _ in range(2):
            typed.write(f"{GRID}\n\n".encode())
            assert next(found).game.puzzle == PUZZLE
        typed.write(f"{GRID}\n\n{answer('*', '.')}\n".encode())
        typed.close()
        assert [entry.game for entry in found] == [SOLVED]


def test_a_grid_before_unreadable_input_is_kept(read_all):
    errors = []
    assert read_all(f"{GRID}\n\n" + "[\n" * 40, on_error=errors.append) == [PUZZLE]
    assert "32 deep" in errors[0].cause


# Boards without regions


@pytest.mark.parametrize("signs", [".#", ".X", "_x", "A*", "⬜⬛", "O@"])
def test_a_board_without_regions(signs, read_all):
    rows = ["".join(signs[region] for region in row) for row in HOLES.regions]
    for text in "\n".join(rows), json.dumps(rows), f"id,board\n1,{''.join(rows)}":
        assert read_all(f"{text}\n\n{text}") == [HOLES] * 2


def test_rows_of_a_large_board_are_not_small_boards():
    rows = ["." * row + "##" + "." * (14 - row) for row in [*range(15), 0]]
    assert sb.parse("\n".join(rows), 1) == sb.Puzzle(rows, 1)


# Among words


@pytest.mark.parametrize(
    "board",
    [
        GRID,
        *(PUZZLE.to(format) for format in ("json", "grid", "line", "task", "puzzlink", "sbn")),
        FLAT,
        "|".join(LETTERS),
        "/".join(LETTERS),
        " ".join(LETTERS),
        ";".join(",".join(row) for row in LETTERS),
        "\n".join(f"{row[:3]} {row[3:]}" for row in LETTERS),
        "\n".join(" ".join(f"{row[:3]}|{row[3:]}") for row in LETTERS),
        "\n".join(f"Row {at}: {' '.join(row)}" for at, row in enumerate(LETTERS, 1)),
        "\n".join(map(str, ROWS)),
        "\n".join(str(list(row)) for row in LETTERS),
        "\n".join(json.dumps(list(row)) for row in LETTERS),
        str(ROWS),
        f"```\n{GRID}\n```",
        *(
            "\n".join(frame.format(" ".join(row)) for row in LETTERS)
            for frame in ("  - {}", "> {}", "12:00:01 INFO solver: {}", "[DEBUG] {}", "`{}`")
        ),
        *(frame.format(GRID) for frame in ("<grid>{}</grid>", "Board: {}", 'GRID = """{}"""')),
        "Queens\n======\n" + GRID,
        "\n".join("".join(f"\x1b[41m{label} \x1b[0m" for label in row) for row in LETTERS),
        "\n".join(",".join(f"#{label * 5}0" for label in row) for row in LETTERS),
        "let grid = vec![\n" + "".join(f"  vec!{row},\n" for row in ROWS) + "];",
        "grid = [" + ", ".join(f"list({row!r})" for row in LETTERS) + "]",
    ],
    ids=lambda text: ascii(text[:16]),
)
@pytest.mark.parametrize(
    "words",
    [
        "{}",
        "Hello all,\n\nI am stuck on this one, sadly.\n{}\nAny ideas?\n\nThanks!\nSam",
        "Rules:\n1. One per row.\n2. One per line.\n3. One per zone.\n4. No two touch.\n\n{}\n"
        'Reply so:\n```json\n{{"stars": [[row, column]]}}\n```',
        "{}\n\n" + "\n".join(f"Row {row} has a star at {column}" for row, column in STARS),
        "{}\n\n" + "\n".join(f"{row} {column}" for row, column in STARS),
    ],
    ids=["alone", "letter", "prompt", "sentences", "cells"],
)
def test_among_words(words, board):
    assert sb.parse(words.format(board)) == PUZZLE


@pytest.mark.parametrize(
    "board", [FLAT, "|".join(LETTERS), ROWS, *map(PUZZLE.to, ["json", "line", "task", "sbn"])]
)
@pytest.mark.parametrize("sentence", ["The board is {}.", "Board: {} (hard, I think)", 'b = "{}"'])
def test_inside_a_sentence(sentence, board):
    if '"' not in sentence or '"' not in str(board):
        assert sb.parse(sentence.format(board)) == PUZZLE


@pytest.mark.parametrize("text", ["site\n6 3\n{}", "3*{}", "6 6 3\n{}", "stars = 3\n{}"])
def test_the_stars_before_a_task(text):
    assert sb.parse(text.format(PUZZLE.to("task"))).stars == 3


def test_the_stars_under_each_grid(read_all):
    entry = '[[puzzle]]\ngrid = """\n{}\n"""\nstars = {}\n\n'
    puzzles = read_all("".join(entry.format(GRID, stars) for stars in (1, 3, 2)))
    assert [puzzle.stars for puzzle in puzzles] == [1, 3, 2]


@pytest.mark.parametrize(
    "words", ["Stars per row: 2", "Put two stars in each row.", "**Stars:** 2", "A 2★ puzzle"]
)
def test_the_stars_that_the_words_give(words, caplog):
    puzzle = named("9/2")
    assert sb.parse(f"{words}\n{puzzle.to('task')}") == puzzle
    assert "as the words round the board say" in caplog.text


def test_numbers_that_are_not_the_stars(caplog):
    for text in f"k = 0\ngrid = {ROWS}", f"fit(k=3)\ngrid = {ROWS}", f"No 2 stars touch.\n{GRID}":
        assert sb.parse(text) == PUZZLE
    assert sb.parse(f"3\n6 1\n{GRID}") == PUZZLE
    assert sb.parse(json.dumps({"grid": ROWS, "k": 5})).stars == 5
    assert "5 is read as the number of stars" in caplog.text


@pytest.mark.parametrize(
    "keys",
    [{"size": "6x6"}, {"format": "queens"}, {"stars": STARS}, {"num_stars": 6, "stars_per_row": 1}],
)
def test_our_keys_with_other_meanings(keys):
    assert sb.parse(json.dumps({"regions": ROWS} | keys)) == PUZZLE


@pytest.mark.parametrize("sign", [*"*-=_.~#+", "*-", "-="])
@pytest.mark.parametrize("width", [16, 36, 80, 100])
def test_a_ruled_line_is_no_board(sign, width):
    line = (sign * width)[:width]
    assert sb.parse(f"{line}\n{GRID}\n{line}") == PUZZLE


def test_a_piece_of_a_damaged_task_is_no_board():
    for gap in ",", ", ":
        with pytest.raises(sb.ParseError):
            sb.parse("See " + gap.join([*"1111111122133114", "-1"]))


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_text_is_refused(name):
    with pytest.raises(sb.ParseError, match=HOSTILE[name]):
        sb.parse(hostile.texts()[name])


def test_a_damaged_grid_among_good_ones_is_reported(read_all):
    errors, torn = [], GRID.replace("\n", "A\n", 1)
    text = f"First\n{GRID}\n\nSecond\n{torn}\n\nThird\n{GRID[:-7]}\n\nLast\n{GRID}"
    assert read_all(text, on_error=errors.append) == [PUZZLE] * 2
    assert [error.cause.split(":")[0] for error in errors] == [
        "the grid is ragged",
        "the grid is not square",
    ]


def test_a_long_file_of_grids_with_no_line_between(read_all):
    assert read_all(f"{GRID}\n" * 100) == [PUZZLE] * 100


# Records and tables

FIELDS = [GRID, FLAT, LINK, str(ROWS), PUZZLE.to("grid"), f"Solve this, please:\n\n{GRID}\nGo."]


@pytest.mark.parametrize("board", FIELDS, ids=lambda text: ascii(text[:12]))
@pytest.mark.parametrize("drawn", [answer("*", "."), answer("x", ".").replace("\n", "")])
def test_a_board_in_a_field(board, drawn, read_all):
    record = {"id": "p1", "note": 'a "fine",\n\nhard one', "question": board, "reply": drawn}
    texts = [
        "\n".join([json.dumps(record)] * 3),
        json.dumps({"all": [record] * 3}),
        *(table(record, *[record.values()] * 3, separator=sign) for sign in ",;\t"),
    ]
    for text in texts:
        puzzles = read_all(text)
        assert puzzles == [PUZZLE] * 3
        assert (puzzles[2].solution, puzzles[2].fields["note"]) == (STARS, record["note"])


def test_a_table_with_a_tab_in_a_note_and_a_total(read_all, caplog):
    text = table(["note", "link", "time"], ["a\tb", LINK, 1], ["c", LINK, 2], ["Total", "", 3])
    assert [puzzle.fields["time"] for puzzle in read_all(text)] == [1, 2]
    assert "line 4 has no board" in caplog.text


def test_a_table_cut_off_before_its_last_board(read_all):
    errors = []
    text = table(["id", "size", "board"], [1, 6, FLAT], [2, 6, FLAT], [3, 6])
    assert read_all(text, on_error=errors.append) == [PUZZLE] * 2
    assert [(error.line, "cut off" in error.cause) for error in errors] == [(4, True)]


def test_lines_are_counted_past_a_quoted_line_break(read_all):
    errors = []
    text = table(["note", "board"], ["a\nb", FLAT], ["c\nd", FLAT[1:]], ["e", FLAT])
    assert read_all(text, on_error=errors.append) == [PUZZLE] * 2
    assert [error.line for error in errors] == [4]


def test_a_lone_quotation_mark_joins_no_lines(read_all):
    assert read_all(f'He said, "try it\n{GRID}\n\n{LINK}\n') == [PUZZLE] * 2


def cells():
    return [
        {"row": row, "col": column, "zone": ROWS[row][column], "queen": (row, column) in STARS}
        for row in range(6)
        for column in range(6)
    ]


@pytest.mark.parametrize(
    "data",
    [
        [{"n": at, "colours": row} for at, row in enumerate(ROWS)],
        [{"text": row, "type": "my.Row"} for row in LETTERS],
        [{"row": at, "cells": row} for at, row in enumerate(ROWS)][::-1],
        [{"id": f"r{cell['row']}c{cell['col']}", "zone": cell["zone"]} for cell in cells()][::-1],
        {f"row{at}": row for at, row in enumerate(LETTERS)},
        cells(),
        sorted(cells(), key=lambda cell: cell["col"]),
        np.reshape(cells(), (6, 6)).tolist(),
    ],
    ids=["rows", "strings", "reversed", "named", "keyed", "cells", "by-column", "nested"],
)
def test_rows_and_cells_as_objects(data):
    assert sb.parse(json.dumps(data)) == sb.parse(json.dumps({"game": {"all": data}})) == PUZZLE


def test_other_data_is_no_board():
    record = {
        "sha": "0" * 61 + "abc",
        "rate": "0.30000000000001",
        "rule": "-" * 36,
        "odds": np.linspace(0, 1, 36).reshape(6, 6).tolist(),
        "state": np.zeros((6, 6), int).tolist(),
        "see": "https://puzz.link/p?nurikabe/5/5/g5k2o1k3g",
        "steps": [{"level": level} for level in "1112132233443344"],
        "board": ROWS,
        "link": LINK,
    }
    assert sb.parse(json.dumps(record)) == PUZZLE


def test_a_damaged_link_in_a_list_is_reported(read_all):
    errors = []
    text = json.dumps({"links": [LINK, LINK[:-2], LINK]})
    assert read_all(text, on_error=errors.append) == [PUZZLE] * 2
    assert ["cut off" in error.cause for error in errors] == [True]


@pytest.mark.parametrize(
    "text",
    [
        table(["left", "right"], [FLAT, "".join(TWIN_ROWS)]),
        json.dumps({"board_1": LETTERS, "board_2": TWIN_ROWS}),
        json.dumps({"regions": LETTERS, "twin": TWIN_ROWS}),
    ],
    ids=["table", "names", "record"],
)
def test_boards_that_are_named_as_twins(text, read_all):
    assert read_all(text) == [sb.Puzzle(LETTERS, rules=sb.Rules(twins=[TWIN_ROWS]))]


@pytest.mark.parametrize(
    "text",
    [
        table(["a", "b", "c"], [FLAT, "".join(TWIN_ROWS), answer("x", ".").replace("\n", "")]),
        json.dumps({"boards": [LETTERS, TWIN_ROWS], "answer": answer("*", ".").split()}),
        "\n".join(map("  ".join, zip(LETTERS, TWIN_ROWS, strict=True))),
    ],
    ids=["solved", "one-answer", "side-by-side"],
)
def test_boards_that_may_be_twins_are_refused(text, read_all):
    with pytest.raises(sb.ParseError, match="if they are twins, name them"):
        read_all(text)


def test_a_string_beside_an_array_in_code(read_all):
    assert read_all(f"easy = {ROWS}\nhard = {''.join(TWIN_ROWS)!r}") == [PUZZLE, TWIN]


def test_records_with_and_without_regions_in_one_list(read_all):
    records = [{"id": 1, "grid": ROWS}, {"id": 2, "grid": HOLES.regions.tolist()}]
    assert read_all(json.dumps({"all": records})) == [PUZZLE, HOLES]


def test_two_puzzles_in_an_object_are_two(read_all):
    text = json.dumps({"easy": SIX.puzzle.to("line"), "hard": QUEENS.to("line")})
    assert read_all(text) == [SIX.puzzle, QUEENS]


# Keeping a record's own fields


def test_fields_are_kept_on_request(call, tmp_path):
    own = {"puzzleId": 31714093249071901, "Tags": ["a"], "by": {"Name": "é", "name": None}}
    for record in own | {"regions": ROWS}, own | {"link": LINK}:
        (tmp_path / "in").write_text(json.dumps(record))
        puzzle = pickle.loads(pickle.dumps(sb.load(tmp_path / "in")))
        plain = json.loads(puzzle.to("json"))
        assert plain.keys() == {"format", "size", "stars", "regions"}
        assert json.loads(puzzle.to("json", keep_fields=True)) == plain | own
        said = call("convert", "in", "--format", "json", "--keep-fields").out
        assert json.loads(said) == plain | own
        assert sb.parse(said).fields == puzzle.fields


def test_a_kept_column_cannot_pass_for_a_key_of_the_record():
    puzzle = sb.parse(table(["Format", "board"], ["daily", FLAT]))
    assert sb.parse(puzzle.to("json", keep_fields=True)).fields == {"own_format": "daily"}
    both = sb.Puzzle(ROWS, fields={"size": "large", "own_size": 3}).to("json", keep_fields=True)
    assert sb.parse(both).fields == {"own_own_size": "large", "own_size": 3}


def test_only_json_keeps_fields(call):
    assert "json can" in call("convert", LINK, "--format", "grid", "--keep-fields").err
    with pytest.raises(sb.FormatError, match="json can"):
        PUZZLE.to("line", keep_fields=True)
    with pytest.raises(sb.FormatError, match="cannot hold"):
        sb.Puzzle(ROWS, fields={"tags": {1}}).to("json", keep_fields=True)
