import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from boards import BLOCKED, SPLIT, TWO_WAYS, UNIQUE, UNSOLVABLE, small_boards, stripes
from hypothesis import given
from matplotlib.figure import Figure
from PIL import Image
from pypdf import PdfReader

import starbattle as sb
from starbattle.render import colours
from starbattle.render.colours import region_colours

SUBJECTS = {
    "puzzle": lambda: BLOCKED,
    "game": lambda: sb.Game(UNIQUE, ["**..", "x...", "....", "...."]),
    "unique": lambda: sb.solve(UNIQUE),
    "multiple": lambda: sb.solve(TWO_WAYS),
    "unsolvable": lambda: sb.solve(UNSOLVABLE),
    "hint": lambda: sb.hint(UNIQUE),
    "what-if": lambda: next(s for s in sb.explain(sb.generate("hard", seed=365)).steps if s.chain),
    "cover": lambda: next(s for s in sb.explain(sb.generate("hard", seed=1)).steps if s.level == 4),
    "backbone": lambda: sb.backbone(TWO_WAYS),
    "shares": lambda: sb.shares(TWO_WAYS),
    "repair": lambda: sb.repair(TWO_WAYS, seed=1),
    "rival": lambda: next(sb.rivals(TWO_WAYS, seed=1)),
}


def words(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(picture.png)).convert("RGB")).astype(int)


@pytest.mark.parametrize("name", SUBJECTS)
def test_every_result_shows_itself_in_every_medium(name):
    subject = SUBJECTS[name]()
    picture = sb.draw(subject)
    assert subject._repr_svg_() == picture.svg
    assert pixels(picture).min() == 0
    (page,) = PdfReader(io.BytesIO(picture.pdf)).pages
    assert not page.images
    assert all(word in page.extract_text() for word in words(picture.svg))
    axis = picture.plot(Figure().add_subplot())
    assert [text.get_text() for text in axis.texts] == words(picture.svg)
    assert axis.collections


@pytest.mark.parametrize("size", [4, 10, 25, 64])
def test_bold_lines_are_exactly_the_borders(size):
    puzzle = sb.grow(sb.place(size, size // 4, seed=1), seed=1)
    dark = pixels(sb.draw(puzzle)).max(2) < 60
    inked = np.flatnonzero(dark.any(0))
    thickness = np.argmin(dark[inked[0] :, inked[0] + len(inked) // size // 2])
    edges = np.linspace(inked[0] + thickness // 2, inked[-1] - thickness // 2, size + 1)
    middles, inner = ((edges[1:] + edges[:-1]) // 2).astype(int), edges[1:-1].round().astype(int)
    assert np.array_equal(dark[np.ix_(middles, inner)], np.diff(puzzle.regions, axis=1) != 0)
    assert np.array_equal(dark[np.ix_(inner, middles)], np.diff(puzzle.regions, axis=0) != 0)


@given(small_boards)
def test_neighbours_never_share_a_colour(puzzle):
    colours = np.array([*region_colours(puzzle.regions), "blocked"])[puzzle.regions]
    for grid, painted in (puzzle.regions, colours), (puzzle.regions.T, colours.T):
        assert np.array_equal(grid[1:] != grid[:-1], painted[1:] != painted[:-1])


def test_colour_is_optional():
    assert not np.ptp(pixels(sb.draw(UNIQUE)), axis=2).any()
    assert np.ptp(pixels(sb.draw(UNIQUE, colour=True)), axis=2).any()


def test_the_pieces_of_a_split_region_are_named():
    assert words(sb.draw(UNIQUE).svg) == []
    assert words(sb.draw(SPLIT).svg) == ["B", "B"]
    assert str(SPLIT).count("B") >= 2


def test_coordinates_and_names():
    assert sorted(words(sb.draw(UNIQUE, coordinates=True, names=True).svg)) == list("11223344ABCD")


def test_two_solutions_stand_side_by_side():
    one, two = (pixels(sb.draw(sb.solve(puzzle))).shape for puzzle in (stripes(4, 2), TWO_WAYS))
    assert two[1] > one[1] > 0
    assert "ringed stars differ" in " ".join(words(sb.solve(TWO_WAYS)._repr_svg_()))


def test_an_explanation_has_a_frame_for_each_step():
    explanation = sb.explain(UNIQUE)
    assert explanation._repr_html_().count("<figure") == len(explanation.steps) + 1


def test_saving(tmp_path):
    for name, start in ("a.svg", b"<svg"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"):
        sb.draw(UNIQUE).save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    with pytest.raises(sb.InputError, match="suffix"):
        sb.draw(UNIQUE).save(tmp_path / "a.jpg")
    with pytest.raises(sb.InputError, match="no picture"):
        sb.draw("a puzzle")


def test_a_page_needs_no_network_and_its_title_stays_text():
    html = sb.page(UNIQUE, title="</title><script>alert('$x é')</script>")
    assert "<script>alert" not in html
    assert not re.search(r"\bsrc=|https?://(?!www\.w3\.org/2000/svg)", html)
    assert "further apart on a diagonal are fine" in html


@pytest.mark.parametrize("colour", [False, True])
def test_each_tile_and_the_covering_units_are_outlined(colour):
    steps = sb.explain(sb.generate("hard", seed=42)).steps
    step = next(step for step in steps if len(step.tiles) > 1 and step.covering)
    svg = sb.draw(step, colour=colour).svg
    (boxes,) = re.findall(f'<path d="([^"]*)" fill="none" stroke="{colours.TILE}"', svg)
    assert boxes.count("M") == len(step.tiles)
    assert f'stroke="{colours.ACCENT}" stroke-width="0.0600"' in svg
    assert not [fill for fill in colours.REGIONS if fill in svg]
