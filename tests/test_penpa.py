"""Links of Penpa+, which hold a drawing."""

import base64
import json
import re
import zlib
from urllib.parse import quote

import numpy as np
import pytest
from boards import QUEENS, ROWS, SIX, THREE, stripes

import starbattle as sb


def penpa(
    game,
    mode="edit",
    margins=(0, 0, 0, 0),
    view="0,1,1",
    grid="square",
    own_colours=None,
    rules="",
    **question,
):
    size, (top, bottom, left, right) = game.puzzle.size, margins
    regions, width, height = game.puzzle.regions, size + left + right + 4, size + top + bottom + 4
    point = {(r, c): (r + 2 + top) * width + c + 2 + left for r, c in np.ndindex(size, size)}
    walls = {}
    for (r, c), at in point.items():
        corner = width * height + at
        if c + 1 < size and regions[r, c] != regions[r, c + 1]:
            walls[f"{corner - width},{corner}"] = 2
        if r + 1 < size and regions[r, c] != regions[r + 1, c]:
            walls[f"{corner - 1},{corner}"] = 21
    marks = {point[cell]: [2, "star", 1] for cell in game.stars}
    marks |= {point[cell]: [0, "star", 1] for cell in game.notes}
    lines = [
        f"{grid},{width - 4},{height - 4},38,{view},1,1,1,1,0,0,0,0,Title: zE,Author: ,,"
        + rules.replace(",", "%2C").replace("\n", "%2D"),
        json.dumps(margins),
        '["1","2","1"]~"combi"~["star",""]',
        json.dumps({"zE": walls, "zR": {"z_": ["zO"]}} | question),
        json.dumps({"zY": marks}) if marks else "",
        json.dumps(np.diff([0, *point.values()]).tolist()),
    ]
    if own_colours:
        lines += [*[""] * 7, "1", json.dumps({"zS": own_colours})]
    return packed(re.sub(r'"(z\w)"', r"\1", "\n".join(lines)), mode)


def packed(text, mode="edit"):
    code = base64.b64encode(zlib.compress(text.encode(), wbits=-15)).decode()
    return f"https://example.org/penpa-edit/#m={mode}&p={code}" + (
        "&a=AAAA" if mode == "solve" else ""
    )


@pytest.mark.parametrize("mode", ["edit", "solve"])
@pytest.mark.parametrize("margins", [(0, 0, 0, 0), (1, 0, 2, 3)])
def test_penpa(mode, margins):
    assert sb.parse_game(penpa(SIX, mode, margins)) == SIX
    bare = penpa(sb.Game(QUEENS), mode, margins)
    assert sb.parse(bare) == sb.parse(bare.replace("#", "?").replace("+", "%2B")) == QUEENS


def test_penpa_stars_in_the_margin():
    options = {"margins": (1, 0, 0, 0), "zN": {"26": ["3", 1, "1"]}}
    assert sb.parse(penpa(SIX, **options, zY={"27": [2, "star", 2]})) == THREE
    assert sb.parse(penpa(SIX, **options | {"zN": {"26": ["3★", 1, "8"]}})) == THREE
    assert sb.parse(penpa(SIX, **options)) == SIX.puzzle


def test_penpa_shading_and_turning():
    assert sb.parse(penpa(SIX, zS={"22": 4})).regions[0, 0] == -1
    assert sb.parse(penpa(SIX, zS={"47": 1, "57": 1, "23": 2})) == SIX.puzzle
    assert sb.parse(penpa(SIX, view="90,1,1")) == sb.Puzzle(np.rot90(ROWS, -1))
    assert sb.parse(penpa(SIX, view="0,-1,1")) == sb.Puzzle(np.fliplr(ROWS))


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (penpa(SIX, grid="hex"), "hexagonal"),
        (penpa(SIX, grid="tri"), "only square"),
        (penpa(SIX)[:-20], "cut off"),
        (penpa(SIX, zE={}, zS={"x": 1}), "does not hold"),
        (packed("square,99999,99999\n\n\n\n\n[1]"), "from 4 to 256"),
        (packed("square,-60000,-60000\n\n\n\n\n[1]"), "from 4 to 256"),
        (packed('square,6,6\n\n\n\n\n"123"'), "does not hold"),
        (packed("square," * 10**6), "1 MB"),
    ],
    ids=lambda value: value[:12],
)
def test_penpa_refusals(link, cause):
    with pytest.raises(sb.ParseError, match=cause):
        sb.parse(link)


def coloured(rows, colours):
    return {str(22 + 10 * r + c): colours[rows[r][c]] for r, c in np.ndindex(6, 6)}


@pytest.mark.parametrize("colours", [(2, 5, 6, 7, 9, 10), (1, 2, 3, 4, 5, 6), (0, 2, 3, 5, 6, 7)])
def test_regions_by_colour(colours):
    assert sb.parse(penpa(SIX, zE={}, zS=coloured(ROWS, colours))) == SIX.puzzle
    assert sb.parse(penpa(SIX, zS=coloured(ROWS, colours))) == SIX.puzzle


def test_a_colour_may_serve_regions_that_do_not_touch():
    board = stripes(6, 1)
    link = penpa(SIX, zE={}, zS=coloured(board.regions, (2, 5, 6, 2, 5, 6)))
    assert sb.parse(link, 1) == board


def test_colours_of_the_authors_own():
    own = coloured(ROWS, [f"rgba({red}, 9, 9, 1)" for red in range(6)])
    assert sb.parse(penpa(SIX, zE={}, zS=coloured(ROWS, [1] * 6), own_colours=own)) == SIX.puzzle


def test_too_few_colours_are_not_a_board_without_regions():
    with pytest.raises(sb.ParseError, match="needs 6 regions"):
        sb.parse(penpa(SIX, zE={}, zS=coloured(ROWS, (2, 2, 2, 2, 5, 3))))


@pytest.mark.parametrize("style", [1, 11, 80])
def test_thin_edges_are_grid_lines(style):
    edges = {f"{111 + 10 * row},{117 + 10 * row}": style for row in range(7)}
    assert sb.parse(penpa(SIX, z2=edges)) == SIX.puzzle


@pytest.mark.parametrize(
    ("layers", "clue"),
    [
        ({"zN": {"33": ["2", 1, "1"]}}, "numbers"),
        ({"number": {"12": ["2", 1, "1"], "13": ["1", 1, "1"]}}, "numbers round"),
        ({"z1": {"500": ["1", 1]}}, "small numbers"),
        ({"zY": {"33": [1, "circle_M", 1]}}, "symbols"),
        ({"zC": {"500,501": 10}}, "cages"),
        ({"zT": [[22, 23]]}, "lines"),
        ({"zL": {"22,33": 3}}, "lines"),
        ({"z2": {"111,177": 2}}, "diagonal"),
        ({"zS": coloured(stripes(6, 1).regions, (2, 5, 6, 7, 9, 10))}, "twin"),
    ],
)
def test_clues_are_never_dropped(layers, clue):
    with pytest.raises(sb.ParseError, match=f"{clue}.*variant"):
        sb.parse(penpa(SIX, **layers))


def test_what_was_rubbed_out_is_no_clue():
    assert sb.parse(penpa(SIX, zT=[[]], zN={"33": ["", 1, "1"]})) == SIX.puzzle


@pytest.mark.parametrize("spelt", [str, lambda link: quote(link, "")])
def test_a_link_to_puzzlink_in_place_of_the_code(spelt):
    assert sb.parse(f"https://example.org/#m=solve&p={spelt(THREE.to('puzzlink'))}") == THREE


@pytest.mark.parametrize(
    "rules",
    [
        "Standard Star Battle rules apply.\nGood luck!",
        "Put 1 star in every row, column and outlined region. No two stars touch, even diagonally.",
        "Each row, column and bold region must contain exactly one star; stars cannot be adjacent.",
        "Place 1 star in each row, column, and region. Two stars may not touch, even diagonally.",
        "Normal rules apply. Solution code: the column of the star in each row.",
    ],
)
def test_the_usual_rules_in_words(rules):
    for game in SIX, sb.Game(stripes(6, 1)):
        assert sb.parse_game(penpa(game, rules=rules)) == game


@pytest.mark.parametrize(
    "rules",
    [
        "Normal rules.\nStars cannot be a knight's move apart.",
        "Each diagonal also has one star.",
        "Standard rules, and stars may touch diagonally.",
        "Two stars in each row and column, and one star in each region.",
        "The grid wraps around.",
    ],
)
def test_other_rules_in_words(rules):
    with pytest.raises(sb.ParseError, match="rules may not be the usual ones"):
        sb.parse(penpa(SIX, rules=rules))


@pytest.mark.parametrize(
    "rules",
    [
        "Zwei Sterne dürfen keinen Springerzug entfernt sein.",
        "Standard rules. Touching diagonally is allowed.",
        "Stars cannot touch orthogonally.",
        "Standard Star Battle rules apply.\nThanks to my testers!",
        "Stars cannot share an edge.",
        "Standard rules. One region has no stars.",
        "Each row and column has one star. Regions may contain any number of stars.",
    ],
)
def test_words_that_are_not_understood_need_a_unique_board(rules):
    assert sb.parse_game(penpa(SIX, rules=rules)) == SIX
    with pytest.raises(sb.ParseError, match="not understood"):
        sb.parse(penpa(sb.Game(stripes(6, 1)), rules=rules))
