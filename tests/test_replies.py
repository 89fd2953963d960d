"""An answer under a board, as `parse_game` and the commands read it."""

import re
from contextlib import suppress

import pytest
from replies import FORMS

import starbattle as sb

BOARD = "AAAB\nACBB\nCCDD\nCCDD\n"
LIKE_BOARDS = [
    name for name in FORMS if re.search("board|drawing|boxes|table of (cells|col)", name)
]
"""These forms may be taken for a second board, or a damaged one."""


@pytest.mark.parametrize("name", LIKE_BOARDS)
def test_an_answer_that_looks_like_a_board_is_read_or_refused(name):
    puzzle = sb.generate("easy", seed=1)
    board = "\n".join(" ".join(puzzle.labels[at] for at in row) for row in puzzle.regions)
    for between in "\n\n", "\nAnswer: ", "\n\nMy solution is this:\n":
        with suppress(sb.ParseError):
            assert (
                sb.parse_game(board + between + FORMS[name](puzzle, puzzle.solution)).stars
                == puzzle.solution
            )


@pytest.mark.parametrize("format", ["grid", "line", "json", "puzzlink"])
@pytest.mark.parametrize("preset", ["easy", "hard"])
def test_every_form_of_answer_becomes_the_marks(preset, format):
    puzzle = sb.generate(preset, seed=1)
    board = sb.Puzzle(puzzle.regions).to(format)
    for name, form in FORMS.items():
        if name in LIKE_BOARDS:
            continue
        for between in "\n\n", "\nAnswer: ", "\n\nMy solution is this:\n":
            game = sb.parse_game(board + between + form(puzzle, puzzle.solution))
            assert (game.puzzle, game.stars) == (puzzle, puzzle.solution), (name, between)


@pytest.mark.parametrize(
    ("below", "marks"),
    [
        ("r1c2", ".*.. .... .... ...."),
        ("Stars: r1c2", ".*.. .... .... ...."),
        ("(1, 2), (2, 4)", ".*.. ...* .... ...."),
        ("Answer: r1c1, r2c2, r3c3, r4c4", "*... .*.. ..*. ...*"),
        (".*..\n...\u2605\n....\n....", ".*.. ...* .... ...."),
        ("My stars: r1c2, r2c4 (so far)", ".*.. ...* .... ...."),
        ("Stars: 2.4", ".... .... .... ...."),
        ("(4, 1)", ".... .... .... ...."),
        ("4 4 1", ".... .... .... ...."),
        ("Solved in 3.2 s, 12 of 40 nodes, on 2024-01-03.", ".... .... .... ...."),
        ("Hint: start at r1c2 and go on.", ".... .... .... ...."),
    ],
)
def test_what_is_taken_for_marks(below, marks):
    assert sb.parse_game(f"{BOARD}\n{below}").marks == tuple(marks.split())


@pytest.mark.parametrize(
    ("below", "cause"),
    [
        (".T..\n....\n....\n....", "sign 't'"),
        (".*..\n...?\n....\n....", r"sign '\?'"),
        (".*..\n...*\n*..%\n..*.", "sign '%'"),
        ("Answer: r1c2, r2c5", "r2c5, which is off the board"),
        ("Answer: B1, D2, A3, C4", "cannot be read"),
        ("Answer: [2, 4, 1, 3] or [3, 1, 4, 2]", "several answers"),
    ],
)
def test_marks_that_cannot_be_read_stop_only_what_needs_them(below, cause, call):
    text = f"{BOARD}\n{below}"
    with pytest.raises(sb.ParseError, match=cause):
        sb.parse_game(text)
    assert sb.parse(text) == sb.parse(BOARD)
    commands = ["check"], ["hint"], ["solve", "--marks"], ["solve"], ["count"]
    assert [call(*command, "-", stdin=text).status for command in commands] == [2, 2, 2, 0, 0]


def test_each_answer_of_a_file_goes_with_the_board_above_it(call, tmp_path):
    turned = "BBDD\nABDD\nACCC\nAACC\n"
    for gap in "", "\n":
        text = f"{BOARD}Answer: r1c2, r2c4, r3c1, r4c3\n{gap}{turned}Answer: r1c2\n{gap}{BOARD}"
        (tmp_path / "games").write_text(text)
        said = call("check", "games").out
        assert [line[:13] for line in said.splitlines() if "olved" in line] == [
            "Solved.",
            "Not solved: 1",
            "Not solved: 0",
        ]


def test_a_stored_solution_beside_some_words_is_no_mark(call, tmp_path):
    one, other = (sb.generate("easy", seed=seed).to("json") for seed in (1, 2))
    for text in f"Puzzle one: {one}\nPuzzle two: {other}\n", f'[{one}, "words", {other}]':
        (tmp_path / "games").write_text(text)
        assert call("check", "games").out.count("Not solved: 0 of 6") == 2
