"""Untidy input reads as clean input does. Bad input names its place and its cause."""

import json
import random

import pytest
from boards import BLOCKED, DATA, UNIQUE, stripes

import starbattle as sb

SPELLINGS = {path.name: path.read_text() for path in sorted((DATA / "spellings").iterdir())}
SAMPLE = sb.parse(SPELLINGS["expected.json"])
LETTERS, CSV, LINK = (
    SPELLINGS["grid-bare.txt"],
    SPELLINGS["grid.csv"],
    SPELLINGS["puzzlink.txt"].strip(),
)
RECORD = UNIQUE.to("json")


def table(labels, separator, top=None, side=None):
    rows = [
        [*([side(at)] if side else []), *(labels[region] for region in row)]
        for at, row in enumerate(SAMPLE.regions)
    ]
    return "\n".join(separator.join(map(str, row)) for row in [*([top] if top else []), *rows])


@pytest.mark.parametrize("name", SPELLINGS)
@pytest.mark.parametrize(
    "untidy",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("utf-32"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: "  " + text.replace("\n", " \t\n  "),
        lambda text: f"\n\n{text}\n\n\n",
        lambda text: f"My favourite puzzle\n{text}",
        lambda text: f"Rätsel für 2024\n\n{text}".encode("cp1252"),
        lambda text: f"# from https://example.org/?page/1/2\n{text}\n# the end",
    ],
)
def test_any_spelling_saved_untidily(name, untidy):
    assert sb.parse(untidy(SPELLINGS[name])) == SAMPLE


NUMBERS = range(1, 11)
WORDS = ["red", "light blue", "green", "gold", "pink", "grey", "teal", "navy", "lime", "plum"]
EMOJI = ["🟥", "🟧", "❤️", "👍🏽", "👍🏿", "🇫🇷", "🇩🇪", "👨‍👩‍👧", "⬜", "é"]


@pytest.mark.parametrize(
    "text",
    [
        LETTERS.lower(),
        LETTERS.replace("AA", "aA"),
        table("AaBbCcDdEe", ""),
        table("ABCDEFGHIJ", " "),
        table(NUMBERS, "\t"),
        table(NUMBERS, ";"),
        table(NUMBERS, ", "),
        table([f"{n:>2}" for n in NUMBERS], " "),
        table([f'"{n}"' for n in NUMBERS], ","),
        table([f"{n},0" for n in NUMBERS], ";"),
        CSV.replace("3,", "3.0,"),
        table(WORDS, ","),
        table([f'"{word}, dark"' for word in WORDS], ","),
        table(EMOJI, ""),
        table(EMOJI, " "),
        ",,,\n" + "".join(f",,{line},\n" for line in CSV.splitlines()) + ",,,\n",
        "2,,,,,,,,,\n" + CSV,
        "My report,,,,,,,,,\n,,,,,,,,,\n" + CSV,
        CSV.replace("3", "\uff13", 1),
        "10 2\n\n" + LETTERS,
        "10\n" + LETTERS,
        "Puzzle one\n" + LETTERS,
        "sep=;\n" + table(NUMBERS, ";"),
        table(NUMBERS, ",", top=list("ABCDEFGHIJ")),
        table(NUMBERS, ",", top=NUMBERS),
        table(NUMBERS, ",", side=lambda at: at + 1),
        table(NUMBERS, "\t", top=["", *"ABCDEFGHIJ"], side=lambda at: at + 1),
        table(range(10), ",", top=["", *range(10)], side=lambda at: at),
        table(range(10), ",", top=["id", *range(10)], side=lambda at: at),
        table(NUMBERS, ",", top=["", *(f"V{n}" for n in NUMBERS)], side=lambda at: f"row {at + 1}"),
        "".join(f'"{line}"\n' for line in LETTERS.splitlines()),
        f"<{LINK}>",
        f'"{LINK}"',
        f"Try this one: {LINK}.",
        LINK.replace("https://puzz.link/p", "http://pzv.jp/p.html").replace(
            "starbattle", "starbattle_edit"
        ),
        SPELLINGS["pzprv3.txt"].replace("\n", "/"),
        SPELLINGS["line.txt"].lower(),
        SPELLINGS["sbn.txt"].strip() + "~history",
        SPELLINGS["task.txt"].replace(",", ", "),
        json.dumps(SAMPLE.regions.tolist()),
        json.dumps({"Regions": LETTERS.split(), "stars": "2"}),
        json.dumps({"regions": (SAMPLE.regions * 1.0).tolist(), "stars": 2.0, "marks": None}),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_untidy_spellings(text):
    assert sb.parse(text) == SAMPLE


def test_a_row_may_start_with_a_blocked_cell():
    assert sb.parse("# blocked\nAA@B\nACBB\nCCDD\n#CDD") == BLOCKED


def test_rows_and_columns_in_order_are_not_headings():
    for regions in stripes(8, 1).regions, stripes(8, 1).regions.T:
        assert sb.parse("\n".join(",".join(map(str, row + 1)) for row in regions)) == sb.Puzzle(
            regions
        )


@pytest.mark.parametrize("size", [5, 8, 16])
def test_a_first_row_and_column_in_order_are_not_headings(size):
    regions = [[(row + column) % size + 1 for column in range(size)] for row in range(size)]
    text = "\n".join(" ".join(map(str, row)) for row in regions)
    assert sb.parse(text, 1) == sb.Puzzle(regions, 1)


def test_a_large_grid_is_not_a_list_of_small_tasks():
    regions = [[row // 4 * 4 + column // 4 + 1 for column in range(16)] for row in range(16)]
    assert sb.parse("\n".join(",".join(map(str, row)) for row in regions), 3) == sb.Puzzle(
        regions, 3
    )


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "empty"),
        (" \n\n", 1, "empty"),
        ("hello", 1, "not a puzzle"),
        (b"\x01\x02\0\0abc", 1, "binary"),
        ("AAAB\nACB\nCCDD\nCCDD", 2, "ragged"),
        ("AAAB\nACBB\nCCDD", 1, "not square"),
        ("AAAB\nACBB\nCCDD\nCCDD\nCCDD", 1, "not square"),
        ("AAAB\nACBB\nCCDD\nCCDE", 1, "needs 4 regions, but has 5"),
        ("1,1,1,2\n1,,2,2\n3,3,4,4\n3,3,4,4", 2, "r2c2 has no region"),
        ("AAB\nACB\nCCB", 1, "from 4 to 256"),
        ("\n".join([",".join("1" * 257)] * 257), 1, "from 4 to 256"),
        ("9 2\n" + LETTERS, 1, "header says 9 2"),
        ("10 0\n" + LETTERS, 1, "stars must be"),
        (LETTERS + "1", 11, "follow the grid"),
        ("Queens, 1 star\n" + LETTERS, 1, "title suggests 1 star"),
        (LINK[:-3], 1, "cut off"),
        (LINK + "0", 1, "too long"),
        (LINK[:-1] + "z", 1, "character 'z'"),
        ("https://puzz.link/p?starbattle/10/10", 1, "cut off"),
        (LINK.replace("/10/10/", "/10/9/"), 1, "too long"),
        (LINK.replace("/10/10/", "/99999/99999/"), 1, "from 4 to 256"),
        ("https://puzz.link/p?nurikabe/5/5/g5k2o1k3g", 1, "another genre, 'nurikabe'"),
        ("pzprv3\nsudoku\n9", 1, "another genre"),
        (SPELLINGS["pzprv3.txt"][:100], 1, "cut off"),
        (SPELLINGS["line.txt"][:-5], 1, "cut off"),
        (SPELLINGS["sbn.txt"][:-5], 1, "cut off"),
        (SPELLINGS["task.txt"][:-4], 1, "cut off"),
        ("\n\n" + RECORD[:-9], 3, "cut off"),
        (RECORD.replace('"format": 1', '"format": 5'), 1, "newer"),
        (RECORD.replace('"size": 4', '"size": 5'), 1, "size is 5"),
        (RECORD.replace('"size": 4', '"stars": 2'), 1, "'stars' twice"),
        (RECORD.replace('"size": 4', '"marks": ["*"]'), 1, "marks must be"),
        ('string: starbattle = "\\"abc\\"";', 1, "damaged"),
        ('{"size": 4}', 1, 'no "regions"'),
        ('{"regions": 7}', 1, "list of rows"),
        ('{"stars": ' + "9" * 5000 + "}", 1, "too long"),
        ('{"regions": ' + "[" * 33, 1, "32 deep"),
        ("[" * 100_000, 1, "32 deep"),
        ("A" * 2_000_000, 1, "1 MB"),
        ('{"note": "' + "A" * 2_000_000, 1, "1 MB"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_bad_input(text, line, cause, tmp_path):
    path = tmp_path / "bad.txt"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(sb.ParseError, match=cause) as caught:
        sb.load(path)
    assert str(caught.value).startswith(f"{path}, line {line}: ")


@pytest.mark.parametrize("format", ["json", "puzzlink", "line", "sbn", "task", "grid", "pzprv3"])
@pytest.mark.parametrize(
    "damage", [lambda text: text[: len(text) // 2], lambda text: "not a puzzle"]
)
def test_one_bad_puzzle_costs_only_itself(format, damage, tmp_path):
    good, gap, errors = SAMPLE.to(format), "\n\n" if format in ("grid", "pzprv3") else "\n", []
    (tmp_path / "many").write_text(gap.join([good, damage(good), good, good]))
    assert sb.load_all(tmp_path / "many", on_error=errors.append) == [SAMPLE] * 3
    is_title = format == "grid" and damage(good) == "not a puzzle"
    first, length = (good + gap).count("\n") + 1, damage(good).count("\n")
    assert len(errors) == (0 if is_title else 1)
    assert all(first <= error.line <= first + length for error in errors)


@pytest.mark.parametrize(
    ("text", "good"),
    [
        ("4x1.AAABACBBCCCCCCCC\n.*..\n...*\n*...\n..*.\n\n4x1.AAABACBBCCDDCCDD\n", 1),
        ("AAAB\nACBB\nCCDD\nCCDD\n\nNext one:\n4x1.AAABACBBCCCCCCCC\n4x1.AAABACBBCCDDCCDD\n", 2),
    ],
)
def test_a_bad_puzzle_beside_an_answer_or_a_title_costs_only_itself(text, good, tmp_path):
    (tmp_path / "many").write_text(text)
    errors = []
    assert len(sb.load_all(tmp_path / "many", on_error=errors.append)) == good
    assert len(errors) == 1


def test_a_missing_file():
    with pytest.raises(sb.InputError, match=r"nowhere\.txt: cannot be read"):
        sb.load("nowhere.txt")


def mutated(text, chance):
    for _ in range(chance.choice([1, 1, 2, 5])):
        start = chance.randrange(len(text) + 1)
        stop = start + chance.choice([0, 0, 1, 1, 3, 40])
        filler = chance.choice(
            [
                *'\n\n,;/ "[]{}#.x0129Ae-\t\\é',
                "",
                "",
                "null",
                "1e999",
                text[chance.randrange(len(text) + 1) :][:30],
            ]
        )
        text = text[:start] + filler + text[stop:]
    return text


@pytest.mark.parametrize("name", SPELLINGS)
def test_damage_raises_only_our_own_errors(name):
    chance, refused = random.Random(name), 0
    for _ in range(300):
        try:
            sb.parse_game(mutated(SPELLINGS[name], chance))
        except sb.ParseError:
            refused += 1
    assert refused > 50


@pytest.mark.parametrize("format", ["json", "grid", "line", "puzzlink", "pzprv3"])
def test_a_markdown_fence_is_passed_over(format):
    puzzle = sb.generate("easy", seed=1)
    assert sb.parse(f"```text\n{puzzle.to(format)}\n```\n") == puzzle


def test_a_stray_label_is_pointed_out():
    with pytest.raises(sb.ParseError, match="has 5; the smallest is at r3c2"):
        sb.parse("1,1,2,2\n1,1,2,2\n3,n/a,4,4\n3,3,4,4")


@pytest.mark.parametrize("second", ["json", "grid", "line", "puzzlink", "pzprv3", "sbn"])
@pytest.mark.parametrize("first", ["json", "grid", "line", "puzzlink", "pzprv3", "sbn"])
def test_any_format_may_follow_any_other(first, second, tmp_path):
    puzzles = [sb.generate("easy", seed=seed) for seed in (1, 2)]
    (tmp_path / "two").write_text(f"{puzzles[0].to(first)}\n{puzzles[1].to(second)}\n")
    assert sb.load_all(tmp_path / "two") == puzzles


@pytest.mark.parametrize("format", ["json", "line", "puzzlink", "pzprv3", "sbn"])
@pytest.mark.parametrize(
    "bad",
    ['{"regions": ["AAAB",', "[" * 40 + "]" * 40, "A" * 2_000_000, '{"a": "' + "b" * 2**21, "\0\0"],
    ids=["torn", "deep", "long", "long-json", "binary"],
)
def test_reading_goes_on_after_a_bad_line(bad, format, tmp_path):
    puzzle, errors = sb.generate("easy", seed=1), []
    (tmp_path / "three").write_text(f"{puzzle.to('line')}\n{bad}\n{puzzle.to(format)}\n")
    assert sb.load_all(tmp_path / "three", on_error=errors.append) == [puzzle, puzzle]
    assert [error.line for error in errors] == [2]


def test_each_link_may_have_a_title(tmp_path):
    puzzle = sb.generate("easy", seed=1)
    text = "".join(f"Puzzle {number}\n{puzzle.to('puzzlink')}\n\n" for number in (1, 2))
    (tmp_path / "titled").write_text(text)
    assert sb.load_all(tmp_path / "titled") == [puzzle, puzzle]


def test_a_drawn_board_is_named_for_what_it_is():
    with pytest.raises(sb.ParseError, match="--format json"):
        sb.parse(str(sb.generate("hard", seed=1)))


@pytest.mark.parametrize("text", ["1,1,2,2,1,1,2,2,3,3,4,4,3,3,4,5\n|", "|", "a\n| |"])
def test_what_fuzzing_found(text):
    with pytest.raises(sb.ParseError):
        sb.parse(text)


@pytest.mark.parametrize("separator", ",;")
def test_separators_are_not_taken_for_the_labels_of_two_boards(separator):
    puzzle = sb.parse("8x1.ABBBCCCCABBBCCCCAADBBECCADDBEECCFFDDDECEFGGGGEEEFHHHGGEEFFHHHHEE")
    first, rest = "\n".join(separator.join(map(str, row)) for row in puzzle.regions).split("\n", 1)
    assert sb.parse(f"{first}\n\n{rest}") == puzzle
    with pytest.raises(sb.InputError, match="not square"):
        sb.parse(rest)


@pytest.mark.parametrize("row", ["{},easy", '"{}","easy"', "{};easy", "{}\teasy"])
def test_a_table_may_begin_with_a_column_of_line_codes(row, tmp_path):
    text = "\n".join(row.format(it) for it in ("board", UNIQUE.to("line"), SAMPLE.to("line")))
    (tmp_path / "boards.csv").write_text(text)
    assert sb.load_all(tmp_path / "boards.csv") == [UNIQUE, SAMPLE]
