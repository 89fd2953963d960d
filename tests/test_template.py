"""Generating round a drawing."""

import json

import numpy as np
import pytest
from boards import HEART, assert_unique, brute_force, pieces

import starbattle as sb


def assert_kept(rows, puzzle):
    drawn = np.array([list(row) for row in rows])
    assert ((drawn == "#") == (puzzle.regions < 0)).all()
    for label in set(drawn.ravel()) - {".", "#"}:
        assert ((puzzle.regions == puzzle.regions[drawn == label][0]) == (drawn == label)).all()
    assert pieces(puzzle) == puzzle.size


@pytest.mark.parametrize(
    "options",
    [{}, {"level": 3}, {"effort": (5, 7)}, {"style": "winding"}, {"strategy": "backtrack"}],
    ids=str,
)
def test_a_drawing_is_kept(options):
    puzzle = sb.generate(template=HEART, seed=1, **options)
    assert_kept(HEART, puzzle)
    assert_unique(puzzle)
    assert options.get("level") in (None, sb.rate(puzzle).level)
    assert sb.regenerate(json.loads(json.dumps(puzzle.recipe))) == puzzle


def test_a_complete_drawing_that_has_the_level_is_the_puzzle():
    puzzle = sb.generate(size=8, level=3, seed=1)
    assert sb.generate(template=puzzle.regions, level=3, seed=2) == puzzle


@pytest.mark.parametrize(
    "picture",
    [
        "...A... ...A... ...A... AAAAAAA ...A... ...A... ...A...",
        "....... .AAAAA. .A..AA. .A..AA. .AAAAA. ....... .......",
        "AAAB ACBB CCDD CCDD",
        "AAAB ACBB CC.. CC..",
        "..... .#... ..... ..... ...#.",
    ],
    ids=["four areas", "a hole", "all drawn", "one region left", "only blocked cells"],
)
def test_a_drawing_may_wall_areas_in(picture):
    puzzle = sb.generate(template=picture.split(), stars=1, seed=1)
    assert_kept(picture.split(), puzzle)
    assert brute_force(puzzle) == [puzzle.solution]


@pytest.mark.parametrize(
    ("picture", "stars", "error", "reason"),
    [
        ("A.A. .... .... ....", 1, sb.InputError, "r1c1 is in pieces: r1c3"),
        ("ABCD E... .... ....", 1, sb.InputError, "room for 4 regions"),
        ("A... .... ....", 1, sb.InputError, "from 4 to 256"),
        ("A... .... ... ....", 1, sb.InputError, "row 3 has 3 cells"),
        ("AA...... " + "........ " * 7, 2, sb.ImpossibleError, "r1c1 has room for 1 star"),
        (".A...... AAA..... " + "........ " * 6, 2, sb.ImpossibleError, "r1c1 are walled in"),
        ("ABCD .... .... ....", 1, sb.ImpossibleError, "1 separate area for the other 0"),
        ("AABB AABB CCCC CCCC", 1, sb.ImpossibleError, "0 separate areas for the other 1"),
        ("AB.. .... .... ....", 1, sb.ImpossibleError, "no placement"),
        ("#### .... .... ....", 1, sb.ImpossibleError, "no placement"),
        ("AABB AABB CCDD CCDD", 1, sb.ImpossibleError, "more than one solution"),
    ],
)
def test_a_drawing_that_cannot_work_is_refused_with_the_reason(picture, stars, error, reason):
    with pytest.raises(error, match=reason):
        sb.generate(template=picture.split(), stars=stars, seed=1)


@pytest.mark.parametrize(
    "spelt",
    [
        "\n".join(HEART).encode("utf-8-sig"),
        "\r\n".join([*HEART, "", ""]).encode("utf-16"),
        "\n".join("  " + " ".join(row) + " " for row in HEART).encode(),
        "\n".join(",".join(row).replace(".", "") for row in HEART).encode(),
        "\n".join("\t".join(row).replace(".", "") for row in HEART).encode(),
        "\n".join(";".join(row).replace("A", "heart") for row in HEART).encode(),
        "\n".join(["My heart", "```", *HEART, "```"]).encode(),
        "\n".join(HEART).replace("...", "…").replace("A", "♥").encode(),
    ],
    ids=["marked", "wide", "spaced", "csv", "tabs", "words", "titled", "word processor"],
)
def test_a_template_file_as_people_save_it(call, tmp_path, spelt):
    (tmp_path / "heart").write_bytes(spelt)
    done = call("generate", "--template", "heart", "--seed", 1, "--format", "json")
    assert done.out == sb.generate(template=HEART, seed=1).to("json") + "\n"


def test_a_batch_to_order_resumes(call, tmp_path):
    (tmp_path / "heart").write_text("\n".join(HEART))
    command = "generate --template heart --effort 3: --style round --format json -o out --count"
    assert [call(*command.split(), count, "--seed", 1).status for count in (1, 3)] == [0, 0]
    options = {"template": HEART, "effort": (3, None), "style": "round"}
    assert sb.load_all(tmp_path / "out") == list(sb.generate_many(seed=1, count=3, **options))


def test_a_picture_shades_the_drawing():
    puzzle = sb.generate(template=HEART, seed=1)
    assert "#e2e2e2" in sb.draw(puzzle).svg
    odd = sb.Puzzle(puzzle.regions, recipe={"template": [1, None, "x"]})
    assert sb.draw(odd).svg == sb.draw(sb.Puzzle(puzzle.regions)).svg
