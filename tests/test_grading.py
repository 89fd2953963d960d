import json
import random

import numpy as np
import pytest
from hypothesis import given, strategies as st
from replies import FORMS, FRAMES, lines, signs

import starbattle as sb

SMALL = sb.Puzzle(["AAAB", "ACBB", "CCDD", "CCDD"])
LOOSE = sb.Puzzle([[row] * 6 for row in range(6)])
"""Every placement solves it."""


@pytest.fixture(scope="module", params=["4/1", "6/1", "9/2", "14/3", "10/2, numbered"])
def puzzle(request):
    size, stars = map(int, request.param.split(",")[0].split("/"))
    made = sb.generate(size=size, stars=stars, seed=1)
    return (
        sb.Puzzle((made.regions + 1).astype(str), stars, solution=made.solution)
        if "," in request.param
        else made
    )


def wrong_answer(puzzle):
    """Another placement, which differs from the solution by the regions alone."""
    placements = sb.sample_placements(puzzle.size, puzzle.stars, count=20, seed=1)
    return next(stars for stars in placements if stars != puzzle.solution)


def names(stars):
    return ", ".join(f"r{row + 1}c{column + 1}" for row, column in stars)


def test_every_form_is_read_in_every_frame(puzzle):
    thoughts, wrong = f"{sb.explain(puzzle)}\n\n", wrong_answer(puzzle)
    for name, form in FORMS.items():
        for frame in FRAMES:
            reply = frame.format(form(puzzle, puzzle.solution))
            assert sb.grade(puzzle, reply) == sb.Grade(True, 1, puzzle.solution, ""), (name, frame)
            found = sb.grade(puzzle, thoughts + frame.format(form(puzzle, wrong)))
            assert (found.correct, found.stars) == (False, wrong), (name, frame)


CORRECTIONS = [
    "My first try is\n{}\nbut that fails in one region. So I move two stars:\n{}",
    "Answer: {}\n\nWait, that is wrong. It should be\n{}",
    "Answer: {}\nFinal answer: {}",
    "Let me try\n{}\nNo. Let me try another:\n{}",
    "<think>Final answer: {}</think>{}",
    "A guess to start from:\n{}\n\nAnswer: {}",
    "The solution is\n{}\n"
    + "I look at the rows once more, one after the other.\n" * 300
    + "Answer: {}",
]


def test_only_the_last_answer_counts(puzzle):
    wrong = wrong_answer(puzzle)
    for name, form in FORMS.items():
        good, bad = form(puzzle, puzzle.solution), form(puzzle, wrong)
        for reply in CORRECTIONS[: 5 if name == "names in boxes" else None]:  # A box is no guess.
            assert sb.grade(puzzle, reply.format(bad, good)).correct, (name, reply[:60])
            assert sb.grade(puzzle, reply.format(good, bad)).stars == wrong, (name, reply[:60])


HEDGES = [
    "{}\n{}",
    "{}\n\n{}",
    "{}\nor\n{}",
    "Answer: {}\nAnswer: {}",
    "Final answer: {}\nFinal answer: {}",
    "<answer>{}</answer><answer>{}</answer>",
    "Option one:\n{}\n\nOption two:\n{}",
    "Answer: {}\nI like that best, after a good deal of thought on it. Alternatively:\n{}",
    "Answer: {}\nIf that is wrong, then my answer is\n{}",
]
IN_ONE_LINE = [
    "Answer: {} or {}",
    "Answer: {}; {}",
    "Answer: [{}, {}]",
    "1) {}\n2) {}",
    "Answer 1: {}\nAnswer 2: {}",
]


def test_several_answers_at_once_score_nothing(puzzle):
    wrong = wrong_answer(puzzle)
    for name, form in FORMS.items():
        good, bad = form(puzzle, puzzle.solution), form(puzzle, wrong)
        for reply in HEDGES + (
            IN_ONE_LINE
            if name in ("names", "pairs", "JSON pairs", "columns", "columns, nested")
            else []
        ):
            for pair in (good, bad), (bad, good):
                found = sb.grade(puzzle, reply.format(*pair))
                assert (found.correct, found.score) == (False, 0), (name, reply, found)


@pytest.mark.parametrize(
    "reply",
    [
        "Finally, we have {part}, which forces the rest.\n\nAnswer: {good}",
        "Final placement: {bad}\nEach unit has its star.\nSo the answer is {good}",
        "Answer: {good}\nNo stars touch. I rejected {bad} earlier.",
        "Answer: {good}\n\nMy first attempt was wrong: {bad} had two stars in one region.",
        "Answer: {good}\nI also tried {bad}, but it fails.",
        "Try {bad}. A region gets two.\n\nThe mirror also fits the rows, so the answer is {good}",
        "Answer: {bad}\n\nHmm, let me recheck.\n\nAnswer: {good}",
        "Answer: {good}\n\nWait, let me verify it. All is well.",
        "<thinking>Answer: {bad}? Hmm.</thinking>\n<answer>{good}</answer>",
        '{{"answer": "{good}", "reasoning": "The other candidate {bad} fails."}}',
        "Answer: {good}\n\nConfidence in final answer: high",
        "Answer: {good} (so far)",
    ],
)
def test_the_announced_answer_stands(reply, puzzle):
    good, bad = names(puzzle.solution), names(wrong_answer(puzzle))
    part = names(puzzle.solution[:-1])
    assert sb.grade(puzzle, reply.format(good=good, bad=bad, part=part)).correct
    assert not sb.grade(puzzle, reply.format(good=bad, bad=good, part=part)).correct


@pytest.mark.parametrize(
    "reply",
    [
        "Try {good}. That fails, since two stars touch. The puzzle has no solution.",
        "Try {good}.\n\nThe answer is that no solution exists.",
        "Let me try {good}. Hmm, no, a region is wrong. Row 1 could",
        "Answer: {good}\n\nWait, that's wrong. I can't solve this.",
        "Answer: {good}\n\nCorrection: the last star should move.",
        "Solution 1: {bad}\nNo stars touch.\nSolution 2: {good}",
        "Answer: {bad}\n\nI may have made a mistake. Another possibility is {good}",
        "Answer: {good} (or r1c1)",
    ],
)
def test_an_answer_that_is_taken_back_or_hedged_scores_nothing(reply, puzzle):
    good, bad = names(puzzle.solution), names(wrong_answer(puzzle))
    assert sb.grade(puzzle, reply.format(good=good, bad=bad)).score == 0


def test_a_choice_of_one_star_is_several_answers():
    for reply in "r1c2, r2c4, r3c1, r4c3 or r4c4", "r1c1 or r1c2, r2c4, r3c1, r4c3":
        assert sb.grade(SMALL, f"Answer: {reply}").score == 0


def test_one_answer_in_two_forms_is_one_answer(puzzle):
    grid, listed = (FORMS[name](puzzle, puzzle.solution) for name in ("grid", "pairs"))
    for reply in "{}\n\n{}", "{1}\nor, as a grid:\n{0}", "Answer: {1}\n\n{0}\n\nAnswer: {1}":
        assert sb.grade(puzzle, reply.format(grid, listed)).correct


def test_a_check_after_the_answer_changes_nothing(puzzle):
    columns = sorted(puzzle.solution, key=lambda star: star[1])
    checks = [
        "\n".join(f"Row {at + 1}: {puzzle.stars} \u2713" for at in range(puzzle.size)),
        "\n".join(f"- Column {column + 1}: row {row + 1}" for row, column in columns),
        "Columns: " + ", ".join(str(at + 1) for at in range(puzzle.size)),
        f"Let me double-check the answer: {names(puzzle.solution[:1])}\nis far from the others.",
        "\n".join(
            f"Region {label}: {names(zip(*np.nonzero(puzzle.regions == at), strict=True))}"
            for at, label in enumerate(puzzle.labels)
        ),
        f"The board again:\n{puzzle}\nThat is my final answer.",
    ]
    aside = "To be sure, I go through the units of the board one by one."
    for check in checks:
        reply = f"Answer: {names(puzzle.solution)}\n\n{aside}\n{check}"
        assert sb.grade(puzzle, reply).correct, repr(check)


def test_saying_nothing_or_everything_scores_nothing(puzzle):
    every, right = list(np.ndindex(puzzle.regions.shape)), names(puzzle.solution)
    question = sb.prompt(puzzle)
    replies = [
        "",
        " \n",
        "Answer:",
        "I cannot solve it.",
        question,
        " ".join(question.split()),
        str(puzzle),
        puzzle.to("grid"),
    ]
    replies += [
        f"<think>{right}",
        f"<think>{right}</think>",
        f"Maybe {right}\nFinal answer: I do not know.",
    ]
    replies += [
        frame.format(form(puzzle, every)) for form in FORMS.values() for frame in FRAMES[:2]
    ]
    for reply in replies:
        found = sb.grade(puzzle, reply)
        assert (found.correct, found.score, bool(found.reason)) == (False, 0, True), (reply, found)
    assert sb.grade(puzzle, f"{question}\nAnswer: {right}").correct
    assert sb.grade(puzzle, f"Answer: {right}\n{question}").correct


def test_any_solution_of_an_ambiguous_board_is_right_but_not_all_at_once():
    solutions = list(sb.solutions(LOOSE))
    assert len(solutions) == 90
    assert all(sb.grade(LOOSE, names(stars)) for stars in solutions)
    assert (
        sb.grade(LOOSE, "\n".join(map(names, solutions))).reason
        == "The reply gives several answers."
    )


@pytest.mark.parametrize(
    ("answer", "score", "reason"),
    [
        ("r1c2, r2c4, r3c1", 0.375, "The answer has 3 stars, and a solution has 4."),
        ("r1c2", 0.125, "The answer has 1 star, and a solution has 4."),
        (
            "r1c3, r2c1, r3c4, r4c2",
            0.25,
            "Region A has too many stars. Region B has too few stars.",
        ),
        ("r1c2, r2c3, r3c1, r4c4", 0.25, "Stars touch at r1c2 and r2c3."),
        ("r1c2, r2c4, r3c1, r4c5", 0, "The answer has r4c5, which is off the board."),
        ("(1, 2), (2, 4), (3, 1), (4, -3)", 0, "off the board."),
        (
            "r1c2, r2c4, r3c1, r4c3, r4c1",
            0,
            "The answer has 5 stars, and a solution has 4. Stars touch",
        ),
    ],
)
def test_the_reason_says_what_is_wrong(answer, score, reason):
    found = sb.grade(SMALL, f"Answer: {answer}")
    assert (found.correct, found.score) == (False, score)
    assert reason in found.reason


def test_rows_and_columns_are_swapped_only_if_the_reply_says_so():
    swapped = "(2, 1), (4, 2), (1, 3), (3, 4)"
    assert not sb.grade(SMALL, f"Answer: {swapped}")
    assert sb.grade(SMALL, f"Answer (column, row): {swapped}")
    assert sb.grade(SMALL, f"As (column, row), the stars are {swapped}")


def test_a_blocked_cell_takes_no_star():
    board = sb.Puzzle(["A#AB", "ACBB", "CCDD", "CCDD"])
    assert "blocked cell: r1c2." in sb.grade(board, "r1c2, r2c4, r3c1, r4c3").reason


def test_a_reply_need_not_be_text():
    solution = sb.solve(SMALL).solutions[0]
    for reply in (
        solution,
        SMALL.solution_grid,
        names(solution).encode(),
        [{"role": "assistant", "content": f"Done.\nAnswer: {names(solution)}"}],
    ):
        assert sb.grade(SMALL, reply).correct
    deep = []
    for _ in range(100_000):
        deep = [deep]
    for reply in None, float("nan"), 7, b"\xff", object(), deep, 10**5000, "\ud800":
        assert sb.grade(SMALL, reply).score == 0


def test_nothing_in_a_reply_is_run(tmp_path):
    assert not sb.grade(SMALL, f"Answer: [open({str(tmp_path / 'ran')!r}, 'w')]")
    assert not list(tmp_path.iterdir())


PIECES = [
    *"0123456789 \n,.[](){}|*:-;rcx\\$&",
    "row ",
    "col",
    "answer:",
    " or ",
    "r1c2",
    "---",
    "\u2605",
    "99999",
    "\n. * . .",
    "\\u2605",
    "\u0663",
    "\u00b2",
]


@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=80).map("".join))
def test_no_reply_raises(reply):
    found = sb.grade(SMALL, reply)
    assert found.correct == (found.score == 1) == (found.reason == "")
    assert found.correct == sb.Game(SMALL).mark(found.stars, "*").is_solved or "off" in found.reason


def test_damaged_answers_never_raise(puzzle):
    chance = random.Random(1)
    for form in FORMS.values():
        for _ in range(10):
            reply = list(form(puzzle, puzzle.solution))
            for _ in range(3):
                at = chance.randrange(len(reply))
                reply[at : at + chance.randrange(3)] = chance.choice(PIECES)
            assert 0 <= sb.grade(puzzle, "".join(reply)).score <= 1


def test_a_grid_with_a_strange_sign_is_judged_by_its_stars():
    rows = signs(SMALL, sb.solve(SMALL).solutions[0])
    rows[0][0] = "?"
    assert sb.grade(SMALL, lines(rows)).correct


def test_a_grade_is_a_record():
    record = json.loads(json.dumps(sb.grade(SMALL, "r1c2").to_record()))
    assert record.keys() == {"correct", "score", "stars", "reason"}
    assert record["stars"] == [[0, 1]]
