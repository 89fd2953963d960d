"""Boards without regions, and games whose marks are givens."""

import json
import pickle
import random

import numpy as np
import pytest
from boards import DATA, TWO_WAYS, brute_force, small_boards, stripes, verdict_of
from dratify import check_proof, parse_dimacs
from hypothesis import given, strategies as st

import starbattle as sb

BARE = sb.load(DATA / "cases" / "regionless.txt")


def test_one_label_means_no_regions():
    board = sb.Puzzle(["..#.", "....", "#...", "...."], stars=1)
    assert (board.regionless, set(board.regions.ravel())) == (True, {0, -1})
    assert not TWO_WAYS.regionless
    assert pickle.loads(pickle.dumps(board)) == eval(repr(board), vars(sb)) == board
    assert sb.count(sb.Puzzle(["." * 10] * 10)) == sb.count_placements(10, 2)
    with pytest.raises(sb.InputError, match="needs 4 regions, but has 2"):
        sb.Puzzle(["..AA"] * 4)


@pytest.mark.parametrize("format", ["json", "grid", "line", "task", "puzzlink", "pzprv3", "sbn"])
@pytest.mark.parametrize("board", [BARE, sb.Puzzle(["....."] * 5), sb.Puzzle(["#...."] * 5)])
def test_a_format_holds_one_or_refuses_it(format, board):
    if format in ("json", "grid"):
        assert sb.parse(board.to(format)) == board
    else:
        with pytest.raises(sb.FormatError, match="without regions"):
            board.to(format)


def test_only_a_board_without_regions_is_format_2():
    assert [json.loads(board.to("json"))["format"] for board in (TWO_WAYS, BARE)] == [1, 2]


def test_a_blank_link_is_not_a_board_without_regions():
    with pytest.raises(sb.ParseError, match="no walls"):
        sb.parse("https://puzz.link/p?starbattle/5/5/1/00000000")


def test_nothing_speaks_of_regions(tmp_path):
    explanation = sb.explain(BARE)
    assert explanation.game.stars == sb.prove(BARE).puzzle.solution == brute_force(BARE)[0]
    assert sb.rate(BARE).level == max(step.level for step in explanation.steps)
    wrong = sb.Game(BARE).mark(explanation.game.stars[:1], "x")
    words = [str(explanation), str(BARE), sb.hint(wrong, gentle=True).text]
    words += [sb.draw(step, colour=True).svg for step in explanation.steps]
    assert not [text for text in words if "region" in text or ">A<" in text or "A·" in text]
    assert "every row and every column" in sb.page(BARE)
    assert sb.essential_regions(BARE) == sb.safe_moves(BARE) == ()
    sb.book([BARE], tmp_path / "book.pdf")
    for change in sb.repair, sb.reshape:
        with pytest.raises(sb.InputError, match="no borders"):
            change(BARE)


@given(small_boards, st.integers(0, 10**6))
def test_marks_are_givens_in_every_question(puzzle, seed):
    chance, every = random.Random(seed), brute_force(puzzle)
    guide = chance.choice(every or [()])
    cells = chance.sample(list(map(tuple, np.argwhere(puzzle.regions >= 0).tolist())), 6)
    marks = {cell: (cell in guide) != (chance.random() < 0.05) for cell in cells}
    game = sb.Game(puzzle).mark(marks, "x").mark([cell for cell in marks if marks[cell]], "*")
    fitting = [stars for stars in every if all((c in stars) == marks[c] for c in marks)]
    assert sorted(sb.solutions(game)) == sorted(fitting)
    assert sb.count(game) == len(fitting)
    answers = sb.solve(game), sb.solve(game, "backtrack"), sb.build_model(game).solve()
    answers += sb.rate(game), (explanation := sb.explain(game))
    assert {answer.verdict for answer in answers} == {verdict_of(fitting)}
    assert explanation.game.is_solved == (len(fitting) == 1)
    if fitting:
        assert set(sb.backbone(game).stars) == set.intersection(*map(set, fitting))
        assert sb.shares(game).count == len(fitting)


def test_a_certificate_for_a_game(tmp_path):
    game = sb.Game(TWO_WAYS).cycle(0, 1)
    certificate = sb.prove(game)
    assert check_proof(parse_dimacs(certificate.cnf), certificate.drat).ok
    certificate.save(tmp_path)
    assert sb.load_game(tmp_path / "puzzle.json") == game
    assert sb.essential_regions(game) == ()


def test_assume_may_add_to_the_marks_but_not_contradict_them():
    game = sb.Game(stripes(5, 1)).cycle(0, 0)
    assert sb.count(game, assume={(0, 0): True, (1, 2): True}) == 1
    with pytest.raises(sb.InputError, match="r1c1"):
        sb.solve(game, assume={(0, 0): False})


@pytest.mark.parametrize("command", ["solve", "rate", "explain"])
def test_commands_take_marks_when_asked(command, call):
    game = sb.Game(TWO_WAYS).cycle(0, 1).to("json")
    verdicts = [
        json.loads(call(command, game, "--format", "json", *flag).out)["verdict"]
        for flag in ([], ["--marks"])
    ]
    assert verdicts == ["multiple", "unique"]
