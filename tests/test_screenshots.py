"""Boards that are read from pictures. The pictures are drawn here, by `benchmarks/painter.py`."""

import io
import json
import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from boards import BLOCKED, QUEENS, SPLIT, UNSOLVABLE, named, stripes
from PIL import Image, ImageDraw, ImageOps

import starbattle as sb
from benchmarks.painter import LOOKS, edge_to_edge, framed, grown, painted, saved

EIGHT = grown(8, random.Random(8))
FEWER = np.maximum(EIGHT - 1, 0)
"""Its first two regions are one."""
SIX = named("6/1")
STARS, NOTES = ((0, 1), (3, 5), (6, 2)), ((0, 0), (1, 1), (4, 4), (7, 7))
WALLS, COLOURS, BOTH = (LOOKS[it] for it in ("walls", "colours and lines", "colours and walls"))


def regions_in(picture):
    return sb.parse(picture, stars=1).regions.tolist()


def refusal(picture):
    with pytest.raises(sb.ParseError) as raised:
        sb.parse(picture, stars=1)
    return raised.value.cause


# What is read


@pytest.mark.parametrize("name", sorted(set(LOOKS) - {"lettered cells"}))
def test_each_look_with_its_marks(name):
    game = sb.parse_game(painted(EIGHT, LOOKS[name], STARS, NOTES))
    assert (game.puzzle.regions.tolist(), game.stars, game.notes) == (EIGHT.tolist(), STARS, NOTES)


@pytest.mark.parametrize("size", [4, 5, 11, 17, 25])
@pytest.mark.parametrize("look", [WALLS, COLOURS], ids=["walls", "colours"])
def test_each_size(size, look):
    regions = grown(size, random.Random(size))
    assert regions_in(painted(regions, replace(look, pitch=21.3))) == regions.tolist()


@pytest.mark.parametrize("name", ["colours and walls", "dark tiles", "dark walls"])
@pytest.mark.parametrize(
    ("format", "scale", "is_phone"), [("PNG", 0.6, False), ("JPEG", 1, False), ("WEBP", 2.3, True)]
)
def test_a_whole_screen_scaled_and_compressed(name, format, scale, is_phone):
    look = LOOKS[name]
    screen = framed(painted(EIGHT, look), random.Random(1), look.page, is_phone)
    assert regions_in(saved(screen, format, scale, quality=70)) == EIGHT.tolist()


@pytest.mark.parametrize("look", [WALLS, COLOURS, BOTH], ids=["walls", "colours", "both"])
def test_a_hovered_cell(look):
    regions = named("8/1").regions if look is COLOURS else EIGHT
    for cell in (0, 0), (2, 5), (4, 3), (7, 6):
        assert regions_in(painted(regions, look, hovered=cell)) == regions.tolist()


@pytest.mark.parametrize("name", LOOKS)
@pytest.mark.parametrize("turn", [0, 90])
def test_a_board_that_touches_both_sides_of_a_phone(name, turn):
    screen = edge_to_edge(painted(EIGHT, LOOKS[name]), LOOKS[name], random.Random(3))
    expected = sb.Puzzle(np.rot90(EIGHT, turn // 90))
    assert sb.parse(saved(screen.rotate(turn, expand=True), "JPEG", quality=85), 1) == expected


def test_a_coloured_cursor_is_no_wall_but_coloured_walls_are():
    image = painted(EIGHT, WALLS)
    ImageDraw.Draw(image).rectangle((94, 94, 130, 130), outline="#0050ff", width=3)
    assert regions_in(image) == EIGHT.tolist()
    assert regions_in(painted(EIGHT, replace(WALLS, ink="#f55", wall=2))) == EIGHT.tolist()


def test_a_small_board_on_a_large_screen():
    screen = Image.new("RGB", (3840, 2160), "white")
    screen.paste(painted(EIGHT, replace(WALLS, pitch=16)), (2000, 900))
    assert regions_in(screen) == EIGHT.tolist()


def test_a_board_that_fills_its_picture():
    for name in "colours alone", "colours and lines", "walls":
        margin = 12 - LOOKS[name].frame // 2
        assert regions_in(ImageOps.crop(painted(EIGHT, LOOKS[name]), margin)) == EIGHT.tolist()


@pytest.mark.parametrize("mode", ["RGBA", "L", "LA", "CMYK", "I;16", "P"])
def test_each_mode_of_pixels(mode):
    image = painted(EIGHT, LOOKS["walls and faint lines"])
    if mode == "I;16":
        image = Image.fromarray(np.array(image.convert("L"), np.uint16) * 257)
    image = image.quantize() if mode == "P" else image.convert(mode)
    assert regions_in(saved_as_it_is(image)) == EIGHT.tolist()


def saved_as_it_is(image, **options):
    file = io.BytesIO()
    image.save(file, "JPEG" if image.mode == "CMYK" else "PNG", **options)
    return file.getvalue()


def test_clear_paper_is_white():
    image = Image.new("RGBA", (344, 344))
    image.putalpha(ImageOps.invert(painted(EIGHT, WALLS).convert("L")))
    assert regions_in(image) == EIGHT.tolist()


@pytest.mark.parametrize("orientation", range(10))
def test_a_picture_is_turned_as_its_file_says(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = saved_as_it_is(painted(EIGHT, BOTH), exif=exif)
    shown = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    assert regions_in(data) == regions_in(shown)


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
@pytest.mark.parametrize("exif", [b"Exif\0\0junk", b"Exif\0\0MM\0*\0\0\0\x08\xff\xff\x01"])
def test_damaged_exif_data_is_ignored(format, exif):
    assert regions_in(saved(painted(EIGHT, BOTH), format, exif=exif)) == EIGHT.tolist()


@pytest.mark.parametrize("colour", [False, True])
def test_our_own_pictures(colour):
    puzzle = named("10/2")
    game = sb.Game(puzzle).mark(puzzle.solution[:3], "*").mark([(9, 0)], "x")
    assert sb.parse_game(sb.draw(game, colour=colour, coordinates=True, names=True).png) == game
    assert sb.parse(sb.draw(sb.hint(game), colour=colour).png) == puzzle
    assert sb.parse(sb.draw(BLOCKED, colour=colour).png) == BLOCKED


def test_split_regions_are_read_from_colours():
    assert sb.parse(sb.draw(SPLIT, colour=True).png) == SPLIT
    much_split = EIGHT.copy()
    much_split[7, ::2] = much_split[5, 0] = EIGHT[0, 0]
    assert regions_in(painted(much_split, COLOURS)) == sb.Puzzle(much_split).regions.tolist()
    assert "enclose 5 areas" in refusal(sb.draw(SPLIT).png)


def test_broken_puzzles_are_read_as_they_are():
    for puzzle in UNSOLVABLE, stripes(6, 1):
        for look in WALLS, COLOURS:
            assert sb.parse(painted(puzzle.regions, look)) == puzzle


def test_the_stars_follow_the_rule_for_any_file(caplog):
    assert sb.parse(painted(QUEENS.regions, BOTH)) == QUEENS
    assert "assuming 1 star, with which the board has exactly one solution" in caplog.text
    caplog.clear()
    two = named("9/2")
    assert sb.parse_game(painted(two.regions, BOTH, two.solution)).is_solved
    assert "assuming" not in caplog.text


@pytest.mark.heavy
def test_real_screenshots():
    folder = os.environ.get("STARBATTLE_PICTURES")
    if not folder:
        pytest.skip("STARBATTLE_PICTURES does not name a folder of real screenshots")
    for name, board in json.loads(Path(folder, "expected.json").read_text()).items():
        assert sb.load(Path(folder, name)) == sb.Puzzle(board["regions"], board["stars"]), name


# What is said


def test_it_says_what_was_read(caplog):
    sb.parse(
        painted(
            [[0, 0, 0, 1], [0, 2, 1, 1], [2, 2, 3, 3], [2, 2, 3, 3]], WALLS, [(0, 1)], [(3, 3)]
        ),
        1,
    )
    assert caplog.messages == [
        "read a classic board of 4 by 4 from its walls, with 1 star and 1 X. "
        "Compare it with the picture:\n"
        "  A A A B    . * . .\n"
        "  A C B B    . . . .\n"
        "  C C D D    . . . .\n"
        "  C C D D    . . . x"
    ]


def test_marks_among_letters_are_left_out(caplog):
    game = sb.parse_game(painted(EIGHT, LOOKS["lettered cells"], STARS, NOTES))
    assert game == sb.Game(sb.Puzzle(EIGHT))
    assert "could not read the marks" in caplog.text


def test_letters_and_many_marks_are_no_clues():
    notes = random.Random(1).sample(list(np.ndindex(8, 8)), 24)
    assert regions_in(painted(EIGHT, LOOKS["lettered cells"], STARS, notes)) == EIGHT.tolist()


def test_a_stray_sign_is_named(caplog):
    game = sb.parse_game(painted(EIGHT, WALLS, STARS, NOTES, words={(5, 6): "7"}))
    assert (game.stars, game.notes) == (STARS, NOTES)
    assert "could not read the mark at r6c7" in caplog.text


def test_xs_that_stand_like_stars_are_not_taken_for_notes(caplog):
    assert sb.parse_game(painted(SIX.regions, WALLS, notes=SIX.solution)) == sb.Game(SIX)
    assert "could not read the marks" in caplog.text


def test_commands_take_a_file_or_standard_input(call, tmp_path):
    picture = saved(painted(SIX.regions, BOTH, SIX.solution[:2]), "JPEG")
    (tmp_path / "shot").write_bytes(picture)
    hinted = call("hint", "shot")
    assert sb.hint(sb.Game(SIX).mark(SIX.solution[:2], "*")).text in hinted.out
    assert "shot: read a classic board of 6 by 6" in hinted.err
    command = [sys.executable, "-m", "starbattle", "convert", "-", "--format", "line"]
    assert subprocess.check_output(command, input=picture).decode().strip() == SIX.to("line")


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        (["solve"], "multiple"),
        (["count"], "exactly 90"),
        (["check"], "Not solved"),
        (["prove", "-o", "proof"], "more than one"),
        (["solve", "--format", "json"], '"multiple"'),
    ],
)
def test_a_verdict_says_which_rules_it_assumed(command, verdict, call, tmp_path):
    (tmp_path / "shot").write_bytes(saved(painted(stripes(6, 1).regions, BOTH)))
    done = call(*command, "shot")
    (line, *_) = (line for line in (done.out + done.err).splitlines() if verdict in line)
    assert "the classic rules with 1 star" in line


# What is refused


@pytest.mark.parametrize("colour", [False, True])
@pytest.mark.parametrize(
    "rules",
    [{"diagonals": 1}, {"diagonals": [None, 1]}, {"areas": [([(1, 1), (1, 2), (2, 2)], 1)]}],
)
def test_a_drawing_of_a_variant(rules, colour):
    picture = sb.draw(sb.generate(size=8, rules=rules, seed=1), colour=colour).png
    assert "variant" in refusal(picture)
    assert "variant" in refusal(saved(Image.open(io.BytesIO(picture)), "JPEG", 0.5))


def test_a_hovered_cell_on_a_broken_board_without_walls():
    assert regions_in(painted(EIGHT, COLOURS, hovered=(2, 5))) == EIGHT.tolist()


@pytest.mark.parametrize("name", ["colours and walls", "colours and lines", "walls", "tiles"])
def test_no_crop_is_read(name):
    image = painted(EIGHT, LOOKS[name])
    for cut in 30, 47, 52, 56, 75, 92:
        for box in (0, 0, 344 - cut, 344 - cut), (cut, 0, 344, 344 - cut), (0, cut, 344, 344):
            assert "cropped" in refusal(image.crop(box))


def test_a_crop_that_leaves_a_region_for_each_row():
    regions = np.pad(grown(6, random.Random(1)), (0, 1), constant_values=6)
    regions[5, 6], regions[6, 2] = regions[5, 5], regions[5, 2]
    for look in WALLS, COLOURS:
        assert "cropped on two sides" in refusal(painted(regions, look).crop((0, 0, 252, 252)))


def test_a_margin_is_not_taken_for_a_region():
    with_margin = np.pad(EIGHT, (0, 1), constant_values=8)
    assert "where the board ends" in refusal(painted(with_margin, LOOKS["colours alone"]))
    assert sb.parse(painted(with_margin, COLOURS), 1) == sb.Puzzle(with_margin, 1)


def test_a_covered_board():
    image = painted(EIGHT, COLOURS)
    ImageDraw.Draw(image).rectangle((130, 130, 214, 174), image.getpixel((20, 20)))
    assert "covers the board" in refusal(image)


def test_a_wrong_number_of_regions_is_not_mended():
    more = EIGHT.copy()
    more[7, 7] = 8
    assert "walls enclose 7 areas" in refusal(painted(FEWER, WALLS))
    assert "walls enclose 9 areas" in refusal(painted(more, WALLS))
    assert "it has 9 colours" in refusal(painted(more, COLOURS))


def test_a_highlight_in_a_regions_colour_is_a_doubt():
    image = painted(EIGHT, COLOURS)
    ImageDraw.Draw(image).rectangle((294, 294, 330, 330), image.getpixel((20, 20)))
    assert "r8c8 may only be highlighted" in refusal(image)


def test_a_lightened_cell_does_not_make_up_for_a_missing_region():
    plain, hovered = (np.array(painted(FEWER, COLOURS, hovered=it)) for it in (None, (0, 1)))
    lighter = np.where(plain == hovered, plain, 255 - (255 - plain) * 0.6).astype(np.uint8)
    assert "may be a highlight" in refusal(Image.fromarray(lighter))


def test_a_hovered_cell_does_not_make_up_for_a_missing_region():
    assert "colours and the walls" in refusal(painted(FEWER, BOTH, hovered=(3, 3)))
    assert "r1c2 may only be highlighted" in refusal(painted(FEWER, COLOURS, hovered=(0, 1)))


def digits(size, share):
    rng = random.Random(1)
    return {cell: str(rng.randint(1, 9)) for cell in np.ndindex(size, size) if rng.random() < share}


BOXES = np.add.outer(np.arange(9) // 3 * 3, np.arange(9) // 3)
HEADED = np.pad(EIGHT + 1, (1, 0))
HEADINGS = {cell: str(sum(cell)) for cell in np.ndindex(9, 9) if min(cell) == 0}


@pytest.mark.parametrize(
    ("regions", "look", "words", "cause"),
    [
        (BOXES, "walls", {}, "Sudoku"),
        (BOXES, "colours and walls", digits(9, 0.3), "Sudoku"),
        (EIGHT, "walls", digits(8, 0.3), "clues"),
        (EIGHT, "walls", digits(8, 1), "clues"),
        (np.indices((8, 8)).sum(0) % 2, "colours alone", {}, "2 colours"),
        (np.reshape(random.Random(1).choices(range(8), k=64), (8, 8)), "tiles", {}, "scattered"),
        (EIGHT, "colours and lines", digits(8, 0.3), "clues"),
        (np.diag([1, 1, 1, 1, 1, 0]), "colours and lines", {}, "2 colours"),
        (EIGHT * 0, "walls", {}, "shows no regions"),
        (EIGHT[:6], "walls", {}, "6 rows and 8 columns"),
        (EIGHT[:3, :3], "walls", {}, "only sizes 4 to 64"),
        (HEADED, "colours and lines", HEADINGS, "headings"),
    ],
)
def test_other_grids(regions, look, words, cause):
    assert cause in refusal(painted(regions, LOOKS[look], words=words))


def test_several_boards():
    page = Image.new("RGB", (800, 344), "white")
    page.paste(painted(EIGHT, WALLS))
    page.paste(painted(SIX.regions, replace(WALLS, pitch=20)), (450, 0))
    assert regions_in(page) == EIGHT.tolist()
    page.paste(painted(EIGHT, WALLS), (410, 0))
    assert regions_in(page) == EIGHT.tolist()
    page.paste(painted(EIGHT.T, WALLS), (410, 0))
    assert "2 boards" in refusal(page)


@pytest.mark.parametrize("size", [(0, 0), (1, 1), (500, 400), (40, 100_000)])
def test_a_picture_of_no_board(size):
    assert "no board was found" in refusal(Image.new("RGB", size))


def test_a_photograph_is_askew():
    assert "Photographs are not read" in refusal(painted(EIGHT, BOTH).rotate(6, Image.BICUBIC))


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_a_damaged_file(format):
    data = saved(painted(EIGHT, BOTH), format)
    for end in 16, 200, len(data) // 2:
        assert "damaged" in refusal(data[:end])


@pytest.mark.parametrize("side", [7100, 14000])
def test_too_many_pixels(side):
    assert "50 megapixels" in refusal(saved_as_it_is(Image.new("1", (side, side))))
