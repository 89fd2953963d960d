"""The widget's editing, without a browser."""

import re

import pytest
from boards import BLOCKED, TWO_WAYS, UNIQUE, stripes

import starbattle as sb


def edit(board, *edits):
    board._answer({"asker": 0, "edits": [dict(each) for each in edits]})
    return board._verdict["text"]


def paint(cell, like, joins=False):
    return {"do": "paint", "cell": cell, "like": like, "joins": joins}


UNDO = {"do": "travel", "back": True}
ROWS = " ".join(name * 8 for name in "CDEFGH")


def test_a_stroke_is_undone_at_once_and_never_past_a_new_puzzle():
    board = sb.play(UNIQUE, editing=True)
    edit(board, paint(6, 6), paint(2, 6, True), paint(1, 6, True))
    assert board.puzzle.to("line") == "4x1.ABBBACBBCCDDCCDD"
    assert edit(board, UNDO).startswith("Unique")
    assert board.puzzle == UNIQUE
    edit(board, paint(2, 6))
    board.puzzle = BLOCKED
    edit(board, UNDO)
    assert board.puzzle == BLOCKED


def test_a_locked_region_is_neither_painted_nor_replaced():
    board = sb.play(TWO_WAYS, editing=True)
    board.locked = [0]
    assert "locked region" in edit(board, paint(1, 2))
    assert edit(board, {"do": "complete"}).startswith("Unique")
    assert ((board.puzzle.regions == 0) == (TWO_WAYS.regions == 0)).all()
    edit(board, UNDO)
    assert (board.puzzle, board.locked) == (TWO_WAYS, (0,))
    for wrong in [4], 1:
        with pytest.raises(sb.InputError):
            board.locked = wrong


def test_a_region_keeps_its_last_cell():
    board = sb.play(sb.Puzzle(["ABBB", "BBBB", "CCDD", "CCDD"]), editing=True)
    assert "last cell" in edit(board, paint(0, 1))


def test_a_split_region_is_named_and_marked_for_as_long_as_it_is_split():
    board = sb.play(UNIQUE, editing=True)
    edit(board, paint(1, 5))
    assert board._verdict["warning"] == "Region A is in 2 pieces, and r1c3 is cut off from r1c1."
    assert board._verdict["strays"] == [(0, 2)]
    edit(board, UNDO)
    assert (board._verdict["warning"], board._verdict["strays"]) == ("", [])


def test_only_a_few_split_regions_are_named_and_no_regions_are_none():
    board = sb.play(sb.Puzzle(["ABCDE", "BCDEA"] * 2 + ["ABCDE"]), editing=True)
    assert board._verdict["warning"].splitlines()[3:] == [
        "Diamonds mark the stray cells of 2 more regions."
    ]
    board.puzzle = sb.Puzzle(["A#AA"] * 4)
    assert board._verdict["warning"] == ""


@pytest.mark.parametrize(
    ("picture", "stars", "locked", "said"),
    [
        ("ABAB BBBB CCDD CCDD", 1, [0], "the locked region A is in 2 pieces, .*: unlock it$"),
        ("ABBB BBBB CCDD CCDD", 1, [1, 2], "round the locked regions: unlock a region$"),
        ("AABB AABB CCDD CCDD", 1, [0, 1, 2, 3], "round the locked regions: unlock a region$"),
        ("DABD DABD DCCD DCCD", 1, [1, 2, 3], "2 separate areas for the other 1: unlock a region$"),
        ("#### AABB CCDD CCDD", 1, [], "round the blocked cells$"),
        ("AABB AABB CCDD CCDD", 2, [], "need a size of at least 8"),
        ("ABBBBBBB BBBBBBBB " + ROWS, 2, [0], "r1c1 has room for 1 star, .*: unlock a region$"),
        ("ABBBBBBB BBBBBBBB " + ROWS, 2, [1], "r1c1 are walled in, .*: unlock a region$"),
    ],
)
def test_what_cannot_be_completed_is_explained_in_terms_of_locks(picture, stars, locked, said):
    board = sb.play(puzzle := sb.Puzzle(picture.split(), stars), editing=True)
    board.locked = locked
    with pytest.raises(sb.InputError, match=said) as raised:
        board.complete(seed=1)
    assert not re.search("template|label|free|#", str(raised.value))
    assert edit(board, {"do": "complete"}).startswith(f"Not done: {raised.value}.")
    assert board.puzzle == puzzle


@pytest.mark.parametrize("error", [sb.BudgetError, sb.TimeLimitError])
def test_giving_up_advises_only_what_the_editor_offers(monkeypatch, error):
    def give_up(**_):
        raise error("try another strategy")

    monkeypatch.setattr("starbattle.editing.completion.generate", give_up)
    board = sb.play(TWO_WAYS, editing=True)
    board.locked = [0]
    with pytest.raises(error, match=r"^no unique puzzle was found.*, or unlock a region$"):
        board.complete()


def test_a_star_does_not_outlive_its_cell():
    board = sb.play(BLOCKED, editing=True)
    edit(board, paint(2, 1))
    board._marks = "..*" + "." * 13
    edit(board, UNDO)
    assert board.game == sb.Game(BLOCKED)


def test_new_marks_on_the_same_puzzle_keep_its_locks_and_edits():
    board = sb.play(UNIQUE, editing=True)
    edit(board, paint(2, 3))
    board.locked = [2]
    board.game = sb.Game(board.puzzle).cycle(0, 0)
    assert (board.locked, board.game.stars) == ((2,), ((0, 0),))
    edit(board, UNDO, UNDO)
    assert (board.locked, board.puzzle) == ((), UNIQUE)


def test_a_refused_puzzle_changes_nothing():
    board = sb.play(sb.Game(UNIQUE).cycle(0, 0))
    with pytest.raises(sb.InputError, match="stops at size 128"):
        board.puzzle = stripes(130, 1)
    assert board.game == sb.Game(UNIQUE).cycle(0, 0)


def test_an_interrupted_completion_says_so(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("starbattle.browser.editor.completed", interrupt)
    board = sb.play(UNIQUE, editing=True)
    assert edit(board, {"do": "complete"}).startswith("Not done: it was interrupted.")
    assert board.puzzle == UNIQUE


def test_completing_says_that_it_gave_a_board_regions():
    board = sb.play(sb.Puzzle([[0] * 6] * 6), editing=True)
    assert "had no regions, and now has some" in edit(board, {"do": "complete"})
    assert "had no regions" not in edit(board, {"do": "complete"})
