"""A step begins with what it decides, and calls its tiles by the letters in its picture."""

import re

import pytest
from boards import TWO_WAYS, named, stripes
from pypdf import PdfReader

import starbattle as sb
from starbattle.explaining.wording import beside_a_picture
from starbattle.propagation.phrases import all_named


def cells_named_in(text):
    for ends in re.findall(r"r(\d+)c(\d+)(?:-r(\d+)c(\d+))?", text):
        top, left, bottom, right = (int(it or ends[at % 2]) for at, it in enumerate(ends))
        yield from ((r, c) for r in range(top - 1, bottom) for c in range(left - 1, right))


def labels(picture):
    return re.findall(r">([^<]+)</text>", picture.svg)


@pytest.fixture(scope="module")
def steps():
    return sb.explain(named("long chain")).steps


def test_a_step_begins_with_its_own_marks(steps):
    for step in steps:
        first = step.text.partition(". ")[0]
        assert re.fullmatch(r"r\d.* (is a star|are stars|is empty|are empty)", first)
        assert {*cells_named_in(first)} <= {*(step.stars if "star" in first else step.empty)}


def test_a_long_conclusion_is_whole():
    puzzle = sb.generate(size=30, stars=1, seed=1)
    long = [step for step in sb.explain(puzzle).steps if len(step.empty) > 12 and not step.stars]
    for step in long:
        first, _, argument = step.text.partition(". ")
        assert sorted(cells_named_in(first)) == sorted(step.empty)
        assert not re.search(r"(and|or) \d+ more (is|are|would)", argument)
    assert long


@pytest.mark.parametrize(
    ("cells", "name"),
    [
        ([(0, 0), (0, 1)], "r1c1 and r1c2"),
        ([(2, at) for at in range(14) if at != 3], "r3c1-r3c3 and r3c5-r3c14"),
        ([(at, 1) for at in range(13)] + [(0, 5)], "r1c2-r13c2 and r1c6"),
    ],
)
def test_many_cells_are_named_by_runs(cells, name):
    assert all_named(cells) == name


def test_a_tile_has_its_cells_named_once_and_its_letter_in_the_picture(steps):
    tiled = [step for step in steps if step.tiles and not step.chain]
    for step in tiled:
        letters = list("abcdefghijkl"[: len(step.tiles)])
        assert re.findall(r"\b([a-z]) \(r", step.text) == letters
        shown = labels(sb.draw(step))
        assert [it for it in shown if re.fullmatch("[a-z]", it)] == letters
        assert "(r" not in " ".join(shown)
    assert tiled


def test_beside_a_picture_many_tiles_are_a_run_of_letters():
    text = "4 tiles: a (r1c1), b (r1c3-r2c4), c (r4c1/r5c2) and d (r7c7). Not all of tile b."
    assert beside_a_picture(text) == "4 tiles: a to d. Not all of tile b."
    assert beside_a_picture("a (r1c1) and b (r3c3) (each twice)") == "a and b (each twice)"


def test_each_link_of_a_what_if_has_a_picture(steps):
    step = max(steps, key=lambda step: len(step.chain))
    assert labels(sb.draw(step)).count("A") == 2 * len(step.chain) > 4  # A name is drawn twice.
    explanation = sb.explain(named("long chain"))
    links = sum(len(it.chain[1:]) for it in steps)
    assert explanation._repr_html_().count("<figure") == len(steps) + 1 + links


def test_on_a_large_board_a_link_shows_only_its_part():
    steps = sb.explain(sb.generate(size=25, level=4, seed=1)).steps
    step = max(steps, key=lambda step: len(step.chain))
    numbers = labels(sb.draw(step))
    assert step.chain
    assert numbers.count("24") + numbers.count("25") < 4 * len(step.chain)


def test_a_book_draws_each_link(tmp_path):
    puzzle = sb.generate(size=10, technique="what-if", seed=1)
    sb.book([puzzle], tmp_path / "book.pdf", example=puzzle)
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "book.pdf").pages)
    assert "Suppose instead" in " ".join(text.split())
    assert "(r" not in text


@pytest.mark.parametrize("puzzle", [TWO_WAYS, stripes(6, 1)])
def test_a_free_choice_is_no_hard_step(puzzle):
    step = sb.hint(sb.explain(puzzle).game)
    assert (step.technique, step.plain) == ("choice", True)
    assert "hard" not in step.text + step.pointer
