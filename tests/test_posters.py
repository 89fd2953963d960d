from itertools import pairwise

import pytest
from boards import TWO_WAYS, UNIQUE, stripes
from pypdf import PdfReader

import starbattle as sb

MM = 72 / 25.4


@pytest.fixture
def poster(tmp_path):
    def poster(puzzle, **options):
        sheets = sb.poster(puzzle, tmp_path / "poster.pdf", **options)
        pages = PdfReader(tmp_path / "poster.pdf").pages
        assert len(pages) == sheets
        return pages

    return poster


def column_numbers(page):
    """The numbers along the top of a sheet, and the millimetres from each to the next."""
    found = []

    def note(text, _, matrix, *__):
        if text.strip().isdigit():
            found.append((matrix[5], matrix[4], int(text)))

    page.extract_text(visitor_text=note)
    top = [(x, number) for y, x, number in found if y == max(found)[0]]
    return [number for _, number in top], (top[-1][0] - top[-2][0]) / MM


@pytest.mark.parametrize(
    ("paper", "short_side"), [("a5", 148), ("A4", 210), ("a3", 297), ("a2", 420), ("a0", 841)]
)
def test_a_small_board_takes_one_sheet(poster, paper, short_side):
    (page,) = poster(UNIQUE, paper=paper)
    assert round(min(page.mediabox.width, page.mediabox.height) / MM) == short_side
    assert "exactly 1 star" in page.extract_text()


@pytest.mark.parametrize(("cell", "overlap"), [(None, 2), (8, 0), (6.5, 3)])
def test_sheets_overlap_and_their_cells_suit_a_pencil(poster, cell, overlap):
    pages = poster(stripes(100, 2), cell=cell, overlap=overlap)
    first_row = [
        column_numbers(page) for page in pages if "1 of" in page.extract_text().split(",")[1]
    ]
    assert len(first_row) > 1
    for (numbers, _), (following, _) in pairwise(first_row):
        assert following[0] == numbers[-1] + 1 - overlap
    assert (first_row[0][0][0], first_row[-1][0][-1]) == (1, 100)
    side = first_row[0][1]
    assert side == pytest.approx(cell, abs=0.01) if cell else side >= 5


def test_the_title_is_text(poster):
    assert "<b>(a) \\ &" in poster(UNIQUE, title="<b>(a) \\ &")[0].extract_text()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"paper": "a9"}, "a5"),
        ({"cell": 0}, "millimetres"),
        ({"overlap": -1}, "overlap"),
        ({"paper": "a5", "cell": 60}, "larger paper"),
    ],
)
def test_a_poster_that_cannot_be_made_leaves_no_file(tmp_path, options, reason):
    with pytest.raises(sb.InputError, match=reason):
        sb.poster(stripes(100, 2), tmp_path / "poster.pdf", **options)
    assert not list(tmp_path.iterdir())


def test_only_a_unique_puzzle_has_an_answer_to_print(poster):
    blank, answer = (
        poster(UNIQUE, solution=it)[0]["/Resources"]["/XObject"] for it in (False, True)
    )
    assert [form.get_data() for form in answer.values()] != [
        form.get_data() for form in blank.values()
    ]
    with pytest.raises(sb.NotUniqueError):
        poster(TWO_WAYS, solution=True)


def test_the_command(call, tmp_path):
    done = call("poster", "-", "--paper", "a5", "-o", "p.pdf", stdin=stripes(30, 2).to("json"))
    assert done.status == 0
    assert len(PdfReader(tmp_path / "p.pdf").pages) == 2
