import io
import re
from dataclasses import replace
from itertools import repeat
from xml.etree import ElementTree

import numpy as np
import pytest
from boards import (
    BLOCKED,
    SPLIT,
    TWO_WAYS,
    UNIQUE,
    UNIQUE_STARS,
    UNSOLVABLE,
    named,
    small_boards,
    stripes,
)
from hypothesis import given
from matplotlib.figure import Figure
from PIL import Image
from pypdf import PdfReader

import starbattle as sb
from starbattle.explaining.step import CHOICE, SEARCH
from starbattle.render import colours
from starbattle.render.colours import region_colours

SUBJECTS = {
    "puzzle": lambda: BLOCKED,
    "game": lambda: sb.Game(UNIQUE, ["**..", "x...", "....", "...."]),
    "unique": lambda: sb.solve(UNIQUE),
    "multiple": lambda: sb.solve(TWO_WAYS),
    "unsolvable": lambda: sb.solve(UNSOLVABLE),
    "hint": lambda: sb.hint(UNIQUE),
    "what-if": lambda: next(s for s in sb.explain(named("long what-if")).steps if s.chain),
    "cover": lambda: next(s for s in sb.explain(sb.generate("hard", seed=1)).steps if s.level == 4),
    "backbone": lambda: sb.backbone(TWO_WAYS),
    "shares": lambda: sb.shares(TWO_WAYS),
    "repair": lambda: sb.repair(TWO_WAYS, seed=1),
    "rival": lambda: next(sb.rivals(TWO_WAYS, seed=1)),
    "nearest rival": lambda: sb.nearest_rival(TWO_WAYS),
    "givens": lambda: sb.fewest_givens(TWO_WAYS),
    "unavoidable sets": lambda: sb.unavoidable_sets(sb.place(10, 2, seed=1)),
    "no unavoidable sets": lambda: sb.unavoidable_sets(sb.place(4, 1, seed=1)),
    "essential regions": lambda: sb.essential_regions(UNIQUE),
    "safe moves": lambda: sb.safe_moves(UNIQUE),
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
    assert words(sb.draw(UNIQUE).svg) == ["1 star per row"]
    assert words(sb.draw(SPLIT).svg)[:-1] == ["B", "B"]
    assert str(SPLIT).count("B") >= 2


def test_coordinates_and_names():
    assert sorted(words(sb.draw(UNIQUE, coordinates=True, names=True).svg)[:-1]) == list(
        "11223344ABCD"
    )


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


def luminance(colour):
    parts = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(parts < 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722]


@pytest.mark.parametrize("size", [8, 18, 64])
def test_with_a_split_region_no_colour_is_shared_and_notes_stand_out(size):
    regions = stripes(size, 1).regions.copy()
    regions[-1, -1] = 0
    fills = region_colours(regions)
    assert len(set(fills)) == size
    assert min(map(luminance, fills)) + 0.05 > 4 * (luminance(colours.CROSS) + 0.05)


def test_a_gallery_keeps_its_captions_as_text():
    captions = ["<b>&amp;</b>", "$x^$ Größe", "two\x00words"]
    picture = sb.draw([UNIQUE, sb.place(25, 6, seed=1), sb.Game(SPLIT)], captions=captions)
    shown = [*captions[:2], "two words"]
    assert set(shown) <= set(words(picture.svg))
    assert all(text in PdfReader(io.BytesIO(picture.pdf)).pages[0].extract_text() for text in shown)
    assert pixels(picture).shape[1] > pixels(picture).shape[0]
    picture.plot(Figure().add_subplot()).figure.savefig(io.BytesIO())
    assert sb.draw({"one": UNIQUE}).svg == sb.draw(iter([UNIQUE]), captions=["one"]).svg


@pytest.mark.parametrize(
    ("subject", "captions"),
    [([], None), (repeat(UNIQUE), None), ([UNIQUE], ["a", "b"]), ([(0, 0), (1, 1)], None)],
)
def test_a_bad_gallery_or_placement_is_refused(subject, captions):
    with pytest.raises(sb.InputError):
        sb.draw(subject, captions=captions)


def test_the_solution_is_shown_on_request():
    assert (
        sb.draw(UNIQUE, solution=True).svg == sb.draw(sb.Game(UNIQUE).mark(UNIQUE_STARS, "*")).svg
    )
    assert sb.draw(TWO_WAYS, solution=True).svg == sb.draw(sb.solve(TWO_WAYS)).svg


@pytest.mark.parametrize(
    "puzzle",
    [UNIQUE, BLOCKED, TWO_WAYS, UNSOLVABLE, named("hard")],
)
def test_the_effort_of_an_explanation_rises_to_the_rating(puzzle):
    explanation = sb.explain(puzzle)
    (line,) = explanation.plot(Figure().add_subplot()).lines
    efforts = list(line.get_ydata())
    assert (len(efforts), efforts) == (len(explanation.steps) + 1, sorted(efforts))
    assert sb.rate(puzzle).effort in (efforts[-1], None)


@pytest.mark.parametrize("ax", [3, 0, "left", Figure(), Figure().subplots(2)])
@pytest.mark.parametrize("make", [sb.draw, sb.explain])
def test_only_an_axis_is_plotted_on(make, ax):
    with pytest.raises(sb.InputError, match="one matplotlib axis"):
        make(UNIQUE).plot(ax)


def test_only_a_search_step_leaves_its_units_untinted():
    choice = sb.hint(stripes(8, 1))
    assert choice.technique == CHOICE
    for step in choice, choice.gently(), replace(choice, technique=SEARCH):
        assert colours.NEED not in sb.draw(step).svg
    what_if = replace(SUBJECTS["what-if"](), level=5)
    for step in what_if.gently(), replace(what_if, cells=()):
        assert colours.NEED in sb.draw(step).svg
