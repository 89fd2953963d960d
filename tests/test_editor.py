"""The widget's editing, without a browser."""

import pytest
from boards import BLOCKED, TWO_WAYS, UNIQUE

import starbattle as sb


def edit(board, *edits):
    board._answer({"asker": 0, "edits": [dict(each) for each in edits]})
    return board._verdict["text"]


def paint(cell, like, joins=False):
    return {"do": "paint", "cell": cell, "like": like, "joins": joins}


UNDO = {"do": "travel", "back": True}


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


def test_what_cannot_be_completed_is_explained():
    board = sb.play(sb.Puzzle(["ABBB", "BBBB", "CCDD", "CCDD"]), editing=True)
    assert "last cell" in edit(board, paint(0, 1))
    board.locked = [0]
    assert edit(board, {"do": "complete"}).startswith("Not done: ")


def test_a_star_does_not_outlive_its_cell():
    board = sb.play(BLOCKED, editing=True)
    edit(board, paint(2, 1))
    board._marks = "..*" + "." * 13
    edit(board, UNDO)
    assert board.game == sb.Game(BLOCKED)
