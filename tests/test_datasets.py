import json

import numpy as np
import pandas as pd
import pytest

import starbattle as sb
from starbattle.regions import orientations

COLUMNS = ["id", "split", "question", "answer", "size", "stars", "level", "effort", "record"]
AMBIGUOUS = sb.Puzzle(["AABB", "AABB", "CCDD", "CCDD"])
UNSOLVABLE = sb.Puzzle(["ABCC", "CCCC", "DDDD", "DDDD"])


@pytest.fixture(scope="module")
def puzzles():
    return [it for size in (6, 8) for it in sb.generate_many(size=size, count=100, seed=1)]


@pytest.fixture(scope="module")
def rows(puzzles):
    return sb.dataset(puzzles, traces=True)


def test_each_row_is_true_of_its_puzzle(puzzles, rows):
    assert list(rows.columns) == [*COLUMNS, "trace"]
    for puzzle, row in zip(puzzles, rows.itertuples(), strict=True):
        rating, stored = sb.rate(puzzle), sb.parse(row.record)
        assert (stored, stored.solution, stored.recipe) == (puzzle, puzzle.solution, puzzle.recipe)
        assert (row.id, row.question) == (puzzle.fingerprint, sb.prompt(puzzle))
        assert (row.size, row.stars, row.level, row.effort) == (
            puzzle.size,
            1,
            rating.level,
            rating.effort,
        )
        assert sb.grade(puzzle, row.answer).correct
        assert sb.grade(puzzle, row.trace).correct


def test_no_answer_is_on_both_sides_even_turned(rows):
    sides = {"train": set(), "test": set()}
    for row in rows.itertuples():
        sides[row.split].update(
            it.tobytes() for it in orientations(sb.parse(row.record).solution_grid)
        )
    assert not sides["train"] & sides["test"]
    assert rows.groupby("size").split.agg(
        lambda it: (it == "test").mean()
    ).tolist() == pytest.approx([0.2, 0.2], abs=0.03)


def test_the_seed_alone_decides_the_split(puzzles, rows):
    def tested(rows):
        return set(rows.id[rows.split == "test"])

    assert (
        tested(sb.dataset(puzzles[::-1]))
        == tested(rows)
        != tested(sb.dataset(puzzles, seed="other"))
    )
    assert [set(sb.dataset(puzzles[:20], share).split) for share in (0, 1, 0.001, 0.999)] == [
        {"train"},
        {"test"},
        *[{"train", "test"}] * 2,
    ]


@pytest.mark.heavy
def test_workers_change_nothing(puzzles, rows):
    pd.testing.assert_frame_equal(sb.dataset(puzzles, traces=True, jobs=2), rows)


def test_copies_and_flawed_puzzles_are_left_out_with_a_word(puzzles, caplog):
    turned = sb.Puzzle(np.rot90(puzzles[0].regions))
    claimed = sb.Puzzle(AMBIGUOUS.regions, solution=next(sb.solutions(AMBIGUOUS)))
    rows = sb.dataset([puzzles[0], turned, claimed, UNSOLVABLE, puzzles[150]])
    assert rows.id.tolist() == [puzzles[0].fingerprint, puzzles[150].fingerprint]
    assert (
        "1 puzzle that repeated another, 1 puzzle with several solutions and 1 puzzle with no"
        in caplog.text
    )
    with pytest.raises(sb.NotUniqueError, match="no puzzle is left"):
        sb.dataset([AMBIGUOUS])
    assert list(sb.dataset([]).columns) == COLUMNS


@pytest.mark.parametrize(
    "options",
    [{"test": 20}, {"test": "a"}, {"traces": "yes"}, {"puzzles": "file"}, {"puzzles": ["4x1."]}],
)
def test_bad_arguments_are_refused(options):
    with pytest.raises(sb.InputError):
        sb.dataset(**{"puzzles": []} | options)


def test_a_column_has_one_type_if_there_are_rectangles(puzzles):
    wide = sb.generate(size=(4, 8), stars=2, rules=sb.Rules(columns=1, apart="none"), seed=1)
    assert sb.dataset([puzzles[0], wide])["size"].tolist() == ["6", "4x8"]


def test_a_prompt_shows_the_labels_that_hints_use_and_no_solution():
    puzzle = sb.parse("DDDC\nDBCC\nBBAA\nBBAA")
    assert "r2 D  B  C  C" in sb.prompt(puzzle)
    assert sb.parse(sb.prompt(puzzle)).labels == puzzle.labels
    solved = sb.generate("hard", seed=1)
    assert sb.prompt(solved) == sb.prompt(sb.Puzzle(solved.regions))
    named = sb.Puzzle(
        [[{"D": "dark red"}.get(it, it) for it in row] for row in ["DDDC", "DBCC", "BBAA", "BBAA"]]
    )
    assert "| dark red | B " in sb.prompt(named)


def test_a_prompt_states_all_that_a_drawing_would_show():
    rules = sb.Rules(
        rows=[1, None, 1, 1],
        diagonals=[1, None],
        areas=[([(0, 0), (1, 2)], 1)],
        twins=[["AABB", "AAB#", "CCDD", "CCDD"]],
    )
    question = sb.prompt(sb.Puzzle(["A#AB", "ACBB", "CCDD", "CCDD"], rules=rules))
    for part in (
        "row 2 takes any number",
        "from r1c1 to r4c4",
        "It is r1c1, r2c3.",
        "r1 A  #",
        "r2 A  A  B  -",
        "second board",
    ):
        assert part in question


@pytest.fixture
def files(call, puzzles, tmp_path):
    (tmp_path / "in.jsonl").write_text("\n".join(it.to("json") for it in puzzles[90:110]))
    done = call("dataset", "in.jsonl", "-o", "set.jsonl", "--traces")
    assert (done.status, "20 puzzles: 16 in train" in done.err) == (0, True)
    return pd.read_json(tmp_path / "set.jsonl", lines=True, precise_float=True)


def lines(replies):
    return "".join(json.dumps({"id": id, "reply": reply}) + "\n" for id, reply in replies)


def test_the_command_writes_the_same_rows_and_they_survive_pandas(files, puzzles, tmp_path):
    pd.testing.assert_frame_equal(files, sb.dataset(puzzles[90:110], traces=True), check_exact=True)
    files.to_csv(tmp_path / "set.csv", index=False)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "set.csv"), files)
    assert sb.load_all(tmp_path / "set.jsonl") == puzzles[90:110]


def test_the_command_reports_bad_input_and_keeps_the_output(call, files, tmp_path):
    before = (tmp_path / "set.jsonl").read_bytes()
    assert call("dataset", AMBIGUOUS.to("line"), "-o", "set.jsonl").status == 1
    assert call("dataset", "missing", "-o", "set.jsonl").status == 2
    assert call("dataset", "set.jsonl", "-o", "set.jsonl").status == 2
    assert (tmp_path / "set.jsonl").read_bytes() == before
    assert "JSON Lines" in call("dataset", "in.jsonl", "-o", "set.parquet").err
    done = call("dataset", "in.jsonl", "missing")
    assert (done.status, len(done.out.splitlines())) == (2, 20)


def test_grading_gives_shares_by_size_and_level(call, files):
    replies = [(row.id, row.trace if row.size == 6 else None) for row in files.itertuples()]
    done = call("grade", "set.jsonl", "-", "--format", "json", stdin=lines(replies))
    *groups, whole = map(json.loads, done.out.splitlines())
    assert (done.status, whole["size"], whole["puzzles"], whole["share"]) == (0, None, 20, 0.5)
    assert (whole["low"], whole["high"]) == pytest.approx((0.299, 0.701), abs=0.001)
    levels = {(it["size"], it["level"]): it["puzzles"] for it in groups if it["level"]}
    assert levels == files.groupby(["size", "level"]).size().to_dict()
    assert all(it["share"] == (it["size"] == 6) for it in groups)
    assert "50.0%  29.9% to 70.1%" in call("grade", "set.jsonl", "-", stdin=lines(replies)).out


def test_replies_to_one_puzzle_count_as_one_and_missing_ones_are_told(call, files):
    row = next(files[files.split == "test"].itertuples())
    done = call(
        "grade",
        "set.jsonl",
        "-",
        "--format",
        "json",
        stdin=lines([(row.id, row.answer)] * 3 + [(row.id, "")]),
    )
    whole = json.loads(done.out.splitlines()[-1])
    assert (whole["puzzles"], whole["share"]) == (1, 0.75)
    assert "Of the 4 puzzles in test, 3 got no reply" in done.err


def test_a_bad_line_is_named_and_the_others_are_graded(call, files, tmp_path):
    text = lines([(files.id[0], files.answer[0]), ("nobody", "")]) + '\n{"id": 1}\n[\n'
    (tmp_path / "replies").write_text(text, "utf-16")
    done = call("grade", "set.jsonl", "replies", "--each", "--format", "json")
    assert (done.status, json.loads(done.out)["correct"]) == (2, True)
    assert all(f"replies, line {line}: " in done.err for line in (2, 4, 5))
    array = json.dumps([{"id": files.id[0], "reply": files.answer[0]}], indent=2)
    assert "100.0%" in call("grade", "set.jsonl", "-", stdin=array).out
    assert '"id" and "record"' in call("grade", "replies", "set.jsonl").err
    assert "no reply to grade" in call("grade", "set.jsonl", "-").err
