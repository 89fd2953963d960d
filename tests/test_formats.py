"""Clean input and output."""

import json
import random
import shutil
import subprocess

import numpy as np
import pytest
from boards import BLOCKED, DATA, ROOT, SPLIT, UNIQUE, pieces, stripes
from hypothesis import example, given, strategies as st

import starbattle as sb

SPELLINGS = sorted((DATA / "spellings").iterdir())
EXPECTED = json.loads((DATA / "spellings" / "expected.json").read_text())
SAMPLE = sb.Puzzle(EXPECTED["regions"], 2)
FORMATS = ["json", "grid", "line", "task", "puzzlink", "pzprv3", "sbn"]


@pytest.mark.parametrize("path", SPELLINGS, ids=lambda path: path.name)
def test_each_spelling_is_the_same_puzzle_whatever_the_file_is_called(path, tmp_path):
    assert sb.load(shutil.copy(path, tmp_path / "puzzle.json")) == SAMPLE


@pytest.mark.parametrize(
    ("format", "name"),
    [
        ("grid", "grid-puzzlekit"),
        *((name, name) for name in ("line", "task", "puzzlink", "pzprv3", "sbn")),
    ],
)
def test_we_write_what_others_write(format, name):
    assert SAMPLE.to(format).split() == (DATA / "spellings" / f"{name}.txt").read_text().split()


def test_krazydad_answers_are_kept():
    record = json.loads((DATA / "spellings" / "krazydad.json").read_text())["puzzle_data"]
    other = {"layout": record["puzz"], "answer": record["solved"], "gw": 10, "gh": 10, "stars": 2}
    for puzzle in (
        sb.parse(json.dumps({"puzz_data": other})),
        sb.load(DATA / "spellings" / "krazydad.csv"),
    ):
        assert (puzzle, puzzle.solution) == (SAMPLE, tuple(map(tuple, EXPECTED["solution"])))


def random_game(size, seed, split=False, blocked=False):
    chance, regions = (
        random.Random(seed),
        np.array(sb.grow(sb.place(size, 1, seed=seed), seed=seed).regions),
    )
    if split:
        regions = np.array(chance.sample(regions.ravel().tolist(), size * size)).reshape(size, size)
        regions[0, 0] = regions[-1, -1] = np.bincount(regions.ravel()).argmax()
    if blocked:
        regions[tuple(np.argwhere(regions == np.bincount(regions.ravel()).argmax())[0])] = -1
    marks = [
        "".join(chance.choice(".*x") if region >= 0 else "." for region in row) for row in regions
    ]
    return sb.Game(sb.Puzzle(regions, chance.randint(1, 9)), marks)


@pytest.mark.parametrize("format", FORMATS)
@given(
    size=st.integers(4, 64), seed=st.integers(0, 999), split=st.booleans(), blocked=st.booleans()
)
@example(size=64, seed=0, split=False, blocked=False)
@example(size=25, seed=0, split=False, blocked=False)
@example(size=8, seed=0, split=False, blocked=False)
@example(size=4, seed=0, split=False, blocked=False)
def test_a_round_trip_or_a_refusal(format, size, seed, split, blocked):
    game = random_game(size, seed, split, blocked)
    fits = format in ("json", "grid") or not blocked
    fits &= format not in ("puzzlink", "pzprv3", "sbn") or pieces(game.puzzle) == size
    fits &= {"line": size <= 26, "sbn": 5 <= size <= 25}.get(format, True)
    if not fits:
        with pytest.raises(sb.FormatError):
            game.to(format)
        return
    back = sb.parse_game(game.to(format), game.puzzle.stars if format == "task" else None)
    assert back == (game if format in ("json", "pzprv3", "sbn") else sb.Game(game.puzzle))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("size", [5, 8, 10, 25])
def test_many_in_a_file(format, size, tmp_path):
    puzzles = [
        sb.grow(sb.place(size, {10: 2, 25: 6}.get(size, 1), seed=seed), seed=seed)
        for seed in range(5)
    ] * (50 if size < 25 else 4)
    gap = "\n\n" if format == "grid" else "\n"
    (tmp_path / "many").write_text(gap.join(puzzle.to(format) for puzzle in puzzles))
    assert sb.load_all(tmp_path / "many") == puzzles
    with pytest.raises(sb.ParseError, match="load_all"):
        sb.load(tmp_path / "many")


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_json_arrays_of_any_length(indent, tmp_path):
    records = [EXPECTED | {"note": 'a "}]" ' * 50}] * 2000
    (tmp_path / "many").write_text(json.dumps(records, indent=indent))
    assert sb.load_all(tmp_path / "many") == [SAMPLE] * 2000


def test_formats_may_be_mixed_in_a_file(tmp_path):
    (tmp_path / "all").write_text("\n\n".join(path.read_text() for path in SPELLINGS))
    assert sb.load_all(tmp_path / "all") == [SAMPLE] * len(SPELLINGS)


def test_a_record_keeps_everything():
    puzzle = sb.generate("easy", seed="text")
    back = sb.parse(puzzle.to("json"))
    assert (back, back.solution, back.recipe) == (puzzle, puzzle.solution, puzzle.recipe)
    assert json.loads(BLOCKED.to("json"))["regions"][0] == [0, 0, -1, 1]
    assert sb.parse(SPLIT.to("line")) == SPLIT


def test_a_wrong_stored_solution_is_left_out_with_a_note(caplog):
    puzzle = sb.parse(
        json.dumps({"regions": UNIQUE.regions.tolist(), "solution": [[0, 0]], "other": 1})
    )
    assert (puzzle, puzzle.solution) == (UNIQUE, None)
    assert "breaks the rules" in caplog.text


def test_stars_come_from_the_file_the_caller_or_custom(caplog):
    bare = (DATA / "spellings" / "grid-bare.txt").read_text()
    assert sb.parse(bare, stars=1).stars == 1
    assert not caplog.text
    assert sb.parse(bare).stars == 2
    assert "assuming 2 stars, as is usual" in caplog.text
    with pytest.raises(sb.ParseError, match="has 2 stars, but --stars says 1"):
        sb.parse(SAMPLE.to("line"), stars=1)
    with pytest.raises(sb.ParseError, match="several solutions with 1 or 2 stars"):
        sb.parse(stripes(9, 2).to("task"))


@pytest.mark.parametrize(
    "options", [{"preset": "easy"}, {"preset": "hard"}, {"size": 17}, {"size": 33, "stars": 8}]
)
def test_the_puzzlink_engine_agrees(options):
    if not shutil.which("node") or not (ROOT / "tests" / "pzpr" / "node_modules").exists():
        pytest.skip("needs Node and the pzpr package: run npm ci in tests/pzpr")
    puzzle = sb.generate(seed=1, **options)
    game = sb.Game(puzzle).mark(puzzle.solution, "*")
    wrong = game.cycle(*puzzle.solution[0])
    texts = json.dumps([puzzle.to("puzzlink"), game.to("pzprv3"), wrong.to("pzprv3")])
    output = subprocess.run(
        ["node", ROOT / "tests" / "pzpr" / "open.js"],
        input=texts,
        capture_output=True,
        text=True,
        check=True,
    )
    opened = json.loads(output.stdout)
    assert [theirs["complete"] for theirs in opened] == [False, True, False]
    for theirs, ours in zip(opened, [sb.Game(puzzle), game, wrong], strict=True):
        assert (
            sb.Puzzle(np.reshape(theirs["rooms"], puzzle.regions.shape), theirs["stars"]) == puzzle
        )
        assert sb.parse(theirs["link"]) == puzzle
        assert sb.parse_game(theirs["file"]) == sb.parse_game(theirs["history"]) == ours


def test_a_record_may_be_a_dict():
    puzzle = sb.generate("easy", seed=1)
    record = json.loads(puzzle.to("json")) | {
        "regions": puzzle.regions,
        "stars": np.int64(1),
        "by": "me",
    }
    read = sb.parse(record)
    assert (read, read.solution, read.fields) == (puzzle, puzzle.solution, {"by": "me"})
    for bad in {}, {"regions": [[0]]}, {(1, 2): 3}:
        with pytest.raises(sb.ParseError):
            sb.parse(bad)
