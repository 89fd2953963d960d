"""No call may ignore a rule: each public call that takes a puzzle is tried on some variants."""

import inspect
import math
import re
from functools import cache
from itertools import permutations

import dratify
import numpy as np
import pytest
from own_rules import leaning
from pypdf import PdfReader
from variants import brute_force

import starbattle as sb

ASKED = {
    "twins": {"size": 6, "twins": 1},
    "torus": {"size": 7, "rules": sb.Rules(wrap="both")},
    "diagonals": {"size": 6, "rules": sb.Rules(diagonals=1)},
    "rectangle": {"size": (4, 8), "stars": 2, "rules": sb.Rules(columns=1, apart="none")},
    "own": {"size": 6, "constraints": leaning},
}
WORDS = {
    "twins": "both boards",
    "torus": "joined",
    "diagonals": "diagonal",
    "rectangle": "may touch",
    "own": "is left of the star",
}
CHECKS = {}


@cache
def made(kind):
    """A unique variant, with nothing stored that could stand in for solving it."""
    puzzle = sb.generate(**ASKED[kind], seed=1)
    return puzzle.with_regions(puzzle.regions), puzzle.solution


@cache
def spoilt(kind):
    """The same variant with one cell moved, so that it has a few solutions."""
    puzzle, stars = made(kind)
    for cell, near in permutations(np.ndindex(puzzle.regions.shape), 2):
        regions = puzzle.regions.copy()
        regions[cell] = regions[near]
        if math.dist(cell, near) == 1 and len(set(regions.flat)) == len(set(puzzle.regions.flat)):
            every = brute_force(board := puzzle.with_regions(regions))
            if len(every) > 1 and stars in every:
                return board, every
    raise AssertionError("no move lets in a rival")


def check(*names):
    return lambda function: CHECKS.update(dict.fromkeys(names, function)) or function


def flat(text):
    return " ".join(text.split())


@check("solve", "solutions", "count", "build_model")
def solving(kind, folder):
    puzzle, stars = made(kind)
    assert sb.solve(puzzle).solutions == sb.solve(puzzle, "backtrack").solutions == (stars,)
    assert sb.build_model(puzzle).solve().solutions == tuple(sb.solutions(puzzle)) == (stars,)
    assert sb.count(puzzle) == 1
    assert sb.count_many([puzzle, spoilt(kind)[0]]).tolist() == [1, len(spoilt(kind)[1])]


@check("shares", "backbone", "nearest_rival", "unavoidable_sets", "fewest_givens")
def ambiguity(kind, folder):
    (puzzle, stars), (board, every) = made(kind), spoilt(kind)
    assert (sb.shares(board).count, sb.backbone(puzzle).stars) == (len(every), stars)
    assert sb.nearest_rival(puzzle) is None
    assert tuple(sb.nearest_rival(board)) in every
    assert not sb.unavoidable_sets(stars, board=puzzle)
    assert sb.fewest_givens(puzzle).stars == ()
    assert sb.count(sb.fewest_givens(board).game) == 1
    for found in sb.shares, sb.backbone, sb.nearest_rival, sb.fewest_givens, sb.solve:
        assert WORDS[kind] in flat(re.sub("<.*?>", " ", sb.draw(found(board)).svg))


@check("safe_moves", "essential_regions", "shape")
def structure(kind, folder):
    puzzle, stars = made(kind)
    moves, regions = sb.safe_moves(puzzle), sb.essential_regions(puzzle)
    assert moves.solution == regions.solution == stars
    assert sb.draw([moves, regions]).svg
    on_the_board = sum(np.count_nonzero(np.diff(puzzle.regions, axis=axis)) for axis in (0, 1))
    assert (sb.shape(puzzle).border > on_the_board) == (kind == "torus")


@check("repair", "reshape", "rivals")
def mending(kind, folder):
    board, _ = spoilt(kind)
    *_, last = sb.rivals(board, seed=1)
    fewest = sb.repair(board, seed=1, fewest=True)
    assert len(fewest.moved) == 1
    for mended in (
        sb.repair(board, seed=1).puzzle,
        fewest.puzzle,
        sb.reshape(board, seed=1),
        last.after,
    ):
        assert (mended.rules, len(brute_force(mended))) == (board.rules, 1)


@check("hint", "explain", "rate", "Game")
def reasoning(kind, folder):
    puzzle, stars = made(kind)
    explanation = sb.explain(puzzle)
    assert (explanation.game.stars, sb.hint(explanation.game).technique) == (stars, "solved")
    assert explanation.efforts()[-1] == sb.rate(puzzle).effort
    wrong = next((0, column) for column in range(4) if (0, column) not in stars)
    assert sb.hint(sb.Game(puzzle).cycle(*wrong)).wrong == (wrong,)


@check("prove")
def proving(kind, folder):
    puzzle, _ = made(kind)
    sb.prove(puzzle).save(folder)
    assert sb.load(folder / "puzzle.json") == puzzle
    cnf, drat = ((folder / f"uniqueness.{end}").read_text() for end in ("cnf", "drat"))
    assert dratify.check_proof(dratify.parse_dimacs(cnf), drat).ok
    assert ("its own" if kind == "own" else "is a variant") in (folder / "README.txt").read_text()
    with pytest.raises(sb.NotUniqueError):
        sb.prove(spoilt(kind)[0])


@check("draw", "page", "play", "book", "poster")
def showing(kind, folder):
    puzzle, _ = made(kind)
    sb.book([puzzle], folder / "book.pdf")
    pages = [page.extract_text() for page in PdfReader(folder / "book.pdf").pages]
    assert "level" in pages[1]
    drawn = re.sub("<.*?>", " ", sb.draw(puzzle).svg)
    sb.poster(puzzle, folder / "poster.pdf", solution=True)
    poster = PdfReader(folder / "poster.pdf").pages[0].extract_text()
    for text in str(puzzle), drawn, sb.page(puzzle), *pages[:2], poster:
        assert WORDS[kind] in flat(text)
    widget = sb.play(puzzle, editing=True)
    assert (widget.puzzle, widget._verdict["text"][:6]) == (puzzle, "Unique")
    widget.complete(seed=1)
    assert (widget.puzzle.rules, len(brute_force(widget.puzzle))) == (puzzle.rules, 1)


@check("sweep")
def sweeping(kind, folder):
    table = sb.sweep(lambda board: int(sb.count(board)), puzzles=[made(kind)[0], spoilt(kind)[0]])
    assert list(table.value) == [1, len(spoilt(kind)[1])]


@check("prompt", "grade", "dataset")
def asking(kind, folder):
    (puzzle, stars), (board, every) = made(kind), spoilt(kind)
    assert WORDS[kind] in sb.prompt(puzzle)
    assert all(sb.grade(board, solution) for solution in every)
    assert [bool(sb.grade(puzzle, solution)) for solution in every] == [it == stars for it in every]
    assert sb.grade(puzzle, sb.prompt(puzzle)).score == 0
    (row,) = sb.dataset([puzzle, board], test=0, traces=True).itertuples()
    assert sb.parse(row.record) == sb.parse(row._asdict()) == puzzle
    with pytest.raises(sb.ParseError):  # Words are not read, so it would be another puzzle.
        sb.parse(row.question)
    assert sb.grade(puzzle, row.answer).stars == sb.grade(puzzle, row.trace).stars == stars


def test_every_call_that_takes_a_puzzle_is_checked():
    calls = {name: getattr(sb, name) for name in sb.__all__}
    functions = {name: call for name, call in calls.items() if inspect.isfunction(call)}
    taking = {
        name
        for name, call in functions.items()
        for parameter in inspect.signature(call).parameters.values()
        if re.search("Puzzle|Game", str(parameter.annotation)) or parameter.name == "subject"
    }
    assert taking | {"Game"} == set(CHECKS)


@pytest.mark.parametrize("kind", ["twins", "torus", "diagonals", "own"])
def test_the_classic_answer_differs(kind):
    assert sb.count(sb.Puzzle(made(kind)[0].regions)) > 1


@pytest.mark.parametrize("kind", ASKED)
@pytest.mark.parametrize("function", dict.fromkeys(CHECKS.values()), ids=lambda it: it.__name__)
def test_the_call_obeys_the_rules(function, kind, tmp_path):
    function(kind, tmp_path)


@pytest.mark.parametrize("kind", ASKED)
def test_each_command_obeys_the_rules(kind, call):
    puzzle, stars = made(kind)
    for command, said in {"solve": "unique", "count": "exactly 1", "explain": "is solved"}.items():
        assert said in call(command, "-", stdin=puzzle.to("json")).out
    assert call("check", "-", stdin=sb.Game(puzzle).mark(stars, "*").to("json")).status == 0
    repaired = call("repair", "-", "--format=json", stdin=spoilt(kind)[0].to("json")).out
    assert sb.parse(repaired).rules == puzzle.rules
