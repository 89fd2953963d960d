"""Boards as other sites and programs hold them."""

import io
import json
from urllib.parse import quote

import numpy as np
import pytest
from boards import DATA, LETTERS, QUEENS, ROWS, SIX, THREE, named, stripes
from PIL import Image

import starbattle as sb

CASES = json.loads((DATA / "cases" / "expected.json").read_text())
REFUSED = [
    "ambiguous-queens-odd-size.json",
    "ambiguous-queens-ten.txt",
    "cell-a-line.txt",
    "cell-lists-text.txt",
    "cell-lists.json",
    "coloured-cells.html",
    "marks-in-cells.txt",
    "picture-of-a-variant.png",
    "sbn-second.txt",
    "walls-in-text.txt",
]
"""Of the cases that may be read or refused."""


def read_all(text, tmp_path, **options):
    (tmp_path / "many").write_text(text)
    return sb.load_all(tmp_path / "many", **options)


@pytest.mark.parametrize("name", CASES)
def test_cases(name):
    case, path = CASES[name], DATA / "cases" / name
    if case["wants"] == "refusal" or name in REFUSED:
        with pytest.raises(sb.ParseError, match=case.get("message") or r"starbattle\.Puzzle"):
            sb.parse(path.read_bytes())  # A message that named the file might match by its name.
        return
    game, rules = sb.load_game(path), sb.Rules(twins=[case["twin"]] if "twin" in case else [])
    assert game.puzzle == sb.Puzzle(case["regions"], case["stars"], rules=rules)
    if name.startswith("answer-below"):
        assert game.is_solved
    else:
        assert game == sb.Game(game.puzzle, case.get("marks"))


# The number of stars


def test_queens_have_one_star_at_any_size(corpus):
    for puzzle, record in corpus("queens"):
        if record["count"] == 1:
            assert sb.parse(puzzle.to("task")) == puzzle


@pytest.mark.parametrize(("size", "stars"), [(9, 1), (9, 2), (11, 1), (12, 3), (14, 1), (33, 8)])
def test_the_stars_with_which_a_board_is_unique(size, stars, caplog):
    puzzle = named(f"{size}/{stars}")
    assert sb.parse(puzzle.to("task")) == puzzle
    assert "exactly one solution" in caplog.text


def test_the_usual_stars_stand_if_no_other_number_is_better():
    assert sb.parse(stripes(10, 1).to("task")).stars == 2
    assert sb.parse(sb.Puzzle([*["ABCDEFGHIJ"], *["J" * 10] * 9], 1).to("task")).stars == 2
    assert sb.Puzzle(QUEENS.regions).stars == 2


def test_every_command_assumes_the_same_stars(call, tmp_path):
    path = DATA / "cases" / "queens-ten.txt"
    assert "/10/10/1/" in call("convert", path, "--format", "puzzlink").out
    assert "exactly one" in call("solve", path).out
    call("play", path, "-o", "page.html")
    assert "exactly 1 star" in (tmp_path / "page.html").read_text()


# StarBattleLab


@pytest.mark.parametrize("size", range(5, 14))
@pytest.mark.parametrize("cell", [0, 1, 2, 7, -3, -2, -1])
def test_marks_in_both_layouts_of_a_code(size, cell, caplog):
    def code(lead):
        values = [0] * lead + [2 if at == cell % size**2 else 0 for at in range(size**2)]
        triples = np.pad(values, (0, -len(values) % 3)).reshape(-1, 3) @ [16, 4, 1]
        bare = puzzle.to("sbn")
        return f"{bare[:3]}e{bare[4:]}" + "".join(
            "0123456789ABCDEFGHIJKLMNOPQRSTUVW"[t] for t in triples
        )

    puzzle = stripes(size, 1)
    game = sb.Game(puzzle).cycle(*divmod(cell % size**2, size))
    assert game.to("sbn") == code(2)
    assert sb.parse_game(code(2)) == sb.parse_game("old:" + code(0)) == game
    caplog.clear()
    can_be_told = size % 3 == 0 or cell in (0, 1)
    assert (sb.parse_game(code(0)) == game) == can_be_told
    assert ("old:" in caplog.text) != can_be_told


def test_share_links():
    link = "https://example.org/Main/index.html?theme=dark&sbn="
    assert sb.parse_game(link + quote(SIX.to("sbn") + "~h:1") + "#top") == SIX
    with pytest.raises(sb.ParseError, match="not a StarBattleLab code"):
        sb.parse(link + "12")


# puzz.link


def test_variant_rules_get_a_note(caplog):
    assert sb.parse(SIX.to("puzzlink").replace("battle/", "battle/v:/")) == SIX.puzzle
    assert "variant rules" in caplog.text


@pytest.mark.parametrize("query", ["", "type=editor&", "type=player&"])
@pytest.mark.parametrize("safe", ["/", ""])
@pytest.mark.parametrize("variant", ["", "v:/"])
def test_a_duplicated_board(query, safe, variant, caplog):
    file = variant + SIX.to("pzprv3").replace("\n", "/") + '/history:{/ "type": "pzpr"/}/'
    assert sb.parse_game(f"https://puzz.link/p?{query}{quote(file, safe)}") == SIX
    assert ("variant rules" in caplog.text) == bool(variant)


# Source code


def lines(form, rows=ROWS):
    return "".join(form.format(", ".join(map(repr, row))) + "\n" for row in rows)


SNIPPETS = [
    f"stars = 3\n\ngrid = [\n{lines('    [{}],  # a row')}]\nprint(solve(grid))\n",
    f"import numpy as np\n\nK = 3\nboard = np.array({ROWS}, dtype=int)",
    f"N: int = 6\nNUM_STARS: int = 3\nGRID: list[str] = {LETTERS}",
    f"zones = (\n{lines('  ({}),')})\nsolution = {np.eye(6, dtype=int).tolist()}\nn_stars = 3",
    f"const k = 3;\nconst grid: number[][] = [ // don't edit\n{lines('[{}], /* ] */')}];",
    f"int[][] regions = {{\n{lines('{{{}}},')}}};\nint stars = 3;",
    "import {\n  red,\n  teal,\n} from '../colors';\n\nconst level = {\n"
    "  size: 6,\n  starsPerRow: 3,\n"
    f"  colorRegions: [\n{lines('    [{}],', LETTERS)}  ],\n  colors: {{ A: red, B: teal }},\n"
    "  draw: () => 1,\n};\n\nexport default level;\n",
    f"{{\n  name: 'mine',\n  stars: 3,\n  regions: {ROWS},\n}}",
    f"{{'stars': 3, 'regions': {LETTERS}, 'solution': None}}",
    f'{{"k": 3, "puzzle": {{"id": 7, "grid": {ROWS}, "colours": ["red", "tan"]}}}}',
    f'{{"stars": 3, "regions": {ROWS},}}',
    f'{{"starCount": 3, "cells": {np.ravel(ROWS).tolist()}}}',
    f"% MiniZinc\nn = 6; num_stars = 3;\nzone = [|\n{lines('{}|')}];",
    f"zone = [| {lines('{} |').strip()}];\nstars = 3;",
    f"k = 3;\nzone = array2d(1..n, 1..6, [\n{lines('{},')}]);",
    f"language ESSENCE' 1.0\n$ a comment\n"
    f"letting cages be [\n{lines('[{} ; int(1..6)],')}; int(1..6)]"
    "\nletting starcount be 3",
    f"letting starcount = 3\nletting cages = {ROWS}",
    f"stars = 3\n{np.array(ROWS)}",
    f"stars = 3\n{np.array(ROWS)!r}",
    "stars = 3\n" + "\n".join(LETTERS),
    repr(THREE),
    repr(sb.Game(THREE)),
    f"sb.Puzzle({LETTERS}, 3)",
    f'{{"stars": 3, "board": {ROWS}, "solution": {["#....."] * 6}, "state": {[[0] * 6] * 6}}}',
    f"const k = 3;\nconst grid = {ROWS};\nconst copy = grid.map(r => [...r]);\ngrid[i++] = 0;",
    f"def board():\n    stars = 3\n    return {ROWS}\n\nif __name__ == '__main__':\n    board()",
]


@pytest.mark.parametrize("text", SNIPPETS, ids=range(len(SNIPPETS)))
def test_source_code(text, tmp_path):
    assert sb.parse(text) == sb.parse(f"```python\n{text}\n```") == THREE
    assert read_all(f"{text}\n{QUEENS.to('grid')}\n", tmp_path) == [THREE, QUEENS]


def test_several_boards_in_code(tmp_path):
    other = QUEENS.regions.tolist()
    for text in (
        f"a = {ROWS}\nb = {other}",
        f"[{ROWS}, {other}]",
        f"levels = [{{k: 1, grid: {ROWS}}}, {{k: 1, grid: {other}}}];",
    ):
        assert read_all(text, tmp_path) == [SIX.puzzle, QUEENS]
    errors = []
    assert read_all(f"a = {ROWS[:-1]}\nb = {other}", tmp_path, on_error=errors.append) == [QUEENS]
    assert [error.line for error in errors] == [1]


def test_each_board_in_code_has_its_own_stars(tmp_path):
    for text in "k = 1\na = {0}\nk = 3\nb = {0}", "a = {0}\nk = 1\nb = {0}\nk = 3":
        assert read_all(text.format(ROWS), tmp_path) == [SIX.puzzle, THREE]
    assert sb.parse_game(repr(SIX)) == SIX
    with pytest.raises(sb.ParseError, match="title suggests 2 stars"):
        sb.parse(f"grid = {QUEENS.regions.tolist()}  # 2 stars")


def test_code_is_never_run(tmp_path):
    path = tmp_path / "made"
    with pytest.raises(sb.ParseError):
        sb.parse(f"grid = [[open({str(path)!r}, 'w'), 1], [2, 3]]")
    assert not path.exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"grid = {ROWS}"[:-1], "cut off"),
        (f"grid = {ROWS}".replace(",", ",,", 1), "not valid"),
        (f"stars = 1\nk = 2\ngrid = {ROWS}", "several numbers"),
        ("grid = " + "[" * 40 + "]" * 40, "32 deep"),
        ("grid = [" + "1+" * 10**5 + "1]", "list of rows"),
        ("stars = 2", "no puzzle"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_code(text, cause):
    with pytest.raises(sb.ParseError, match=cause):
        sb.parse(text)


# LEGUP


def test_legup(tmp_path):
    text = (DATA / "cases" / "legup.xml").read_text()
    marked = text.replace('"0" x="1" y="0"', '"-2" x="1" y="0"').replace('"0"', '"-1"', 1)
    assert sb.parse_game(marked).marks[0] == "x*..."
    assert len(read_all(text + " ".join(text.split()), tmp_path)) == 2
    for damaged, cause in (
        (text[:-40], "cut off"),
        (text.replace("StarBattle", "Nurikabe"), "another genre"),
        (text.replace("<Legup", '<!DOCTYPE a [<!ATTLIST cell z CDATA "z">]><Legup'), "declares"),
        (text.replace("<Legup", '<!DOCTYPE a [<!ENTITY z "z">]><Legup'), "declares"),
        (text.replace('x="0" y="1"', 'x="0" y="0"'), "r2c1 has no region"),
    ):
        with pytest.raises(sb.ParseError, match=cause):
            sb.parse(damaged)


# Letters on one line


@pytest.mark.parametrize("size", [4, 5, 8, 9, 25])
@pytest.mark.parametrize("count", [1, 3, 25, 400])
def test_letters_alone_and_in_a_column(size, count, tmp_path):
    puzzle = sb.generate(size=size, stars=1, seed=1)
    letters = puzzle.to("line").partition(".")[2]
    assert read_all(f"{letters}\n" * count, tmp_path, stars=1) == [puzzle] * count
    table = "Mine\nAbout;;;\nid;stars;layout;grade\n;-;;\n" + f'p1;3;"{letters}";easy\n' * count
    assert read_all(table, tmp_path) == [sb.Puzzle(puzzle.regions, 3)] * count


def test_a_bad_row_of_a_table_costs_only_itself(tmp_path):
    letters, errors = "".join(LETTERS), []
    rows = ["layout,K", f"{letters[:-1]},3", f"{letters},3", "oops", f"{letters},3", f"{letters},3"]
    assert read_all("\n".join(rows), tmp_path, on_error=errors.append) == [THREE] * 3
    assert [error.line for error in errors] == [2, 4]


# Grids


@pytest.mark.parametrize("labels", [",+:.=;", "|'\"-_*", "%/&$!?", "()<>~^"])
@pytest.mark.parametrize("gap", [" ", ""])
def test_punctuation_as_labels(labels, gap):
    assert sb.parse("\n".join(gap.join(labels[r] for r in row) for row in ROWS)) == SIX.puzzle


@pytest.mark.parametrize("mark", ["#", "# ", "// ", "% "])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_board_in_comments_is_no_puzzle(mark, gap):
    for rows in ["*....."] * 6, ["* . . . . ."] * 6, LETTERS[::-1]:
        comment, grid = "\n".join(mark + row for row in rows), "\n".join(LETTERS)
        assert sb.parse(grid + gap + comment) == sb.parse(comment + gap + grid) == SIX.puzzle


@pytest.mark.parametrize("separator", ["", ",", " "])
@pytest.mark.parametrize("after", [[0], [2], [4], [1, 3], range(6)])
def test_empty_rows_inside_a_grid(separator, after, tmp_path):
    rows = (
        separator.join(row) + (f"\n{separator * 5}" if at in after else "")
        for at, row in enumerate(LETTERS)
    )
    text = "Mine\n6 6 3\n" + "\n".join(rows)
    assert read_all(f"{text}\n\n{text}\n\n{QUEENS.to('grid')}", tmp_path) == [THREE, THREE, QUEENS]


def test_a_repeated_row_or_column_is_no_heading():
    for text in "1,2,3,4\n" * 5, "".join(f"{row}," * 5 + "\n" for row in range(1, 5)):
        with pytest.raises(sb.ParseError, match="not square"):
            sb.parse(text)


def test_labels_in_scientific_notation():
    for separator in ",", "\t":
        text = "\n".join(separator.join(map(str, row + 1)) for row in QUEENS.regions)
        assert sb.parse(text.replace("10", "1.0E+01", 2)) == QUEENS
    assert sb.parse(QUEENS.to("task").replace("10", "1E+1", 2)) == QUEENS


@pytest.mark.parametrize("cell", [(0, 0), (2, 0), (3, 2), (5, 5)])
@pytest.mark.parametrize("headed", [False, True])
def test_an_empty_cell_is_named(cell, headed):
    rows = [list(row) for row in LETTERS]
    rows[cell[0]][cell[1]] = ""
    if headed:
        rows = [["", *"123456"], *([str(at), *row] for at, row in enumerate(rows, 1))]
    with pytest.raises(sb.ParseError, match=f"r{cell[0] + 1}c{cell[1] + 1} has no region"):
        sb.parse("\n".join(map(",".join, rows)))


# What is not read


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "WEBP", "BMP", "PDF", "SVG"])
def test_a_picture(format):
    file = io.BytesIO()
    if format == "SVG":
        file.write(sb.draw(QUEENS).svg.encode())
    else:
        Image.new("RGB", (9, 9)).save(file, format)
    with pytest.raises(sb.ParseError, match="picture"):
        sb.parse(file.getvalue())


@pytest.mark.parametrize(
    ("argument", "said"),
    [
        ("https://example.org/abcd1234", "link holds no board"),
        ("example.com/puzzle/?id=7", "link holds no board"),
        ("".join(LETTERS), "assuming 1 star"),
        ("old:" + SIX.puzzle.to("sbn"), "exactly one"),
        ((DATA / "cases" / "penpa.txt").read_text().partition("#")[2], "exactly one"),
        ("missing.txt", "No such file"),
    ],
    ids=lambda value: value[:12],
)
def test_typed_in_place(argument, said, call):
    done = call("solve", argument)
    assert said in done.out + done.err


@pytest.mark.parametrize(("size", "advice"), [(6, None), (8, "--stars 2"), (10, "--stars 1")])
def test_only_another_number_of_stars_is_suggested(size, advice, call):
    names = "ABCDEFGHIJ"[:size]
    said = call("solve", "\n".join([names, *[names[-1] * size] * (size - 1)])).err
    assert "no solution with the assumed" in said
    assert advice in said if advice else "try another" not in said
