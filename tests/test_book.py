import pytest
from boards import TWO_WAYS, UNIQUE
from pypdf import PdfReader

import starbattle as sb


@pytest.fixture
def book(tmp_path):
    def book(puzzles, **options):
        sb.book(puzzles, tmp_path / "book.pdf", **options)
        return PdfReader(tmp_path / "book.pdf")

    return book


@pytest.mark.parametrize(("per_page", "pages"), [(1, 7), (2, 4), (4, 2), (6, 2)])
@pytest.mark.parametrize(("paper", "width"), [("a4", 595), ("Letter", 612)])
def test_rules_then_puzzles_then_answers(book, per_page, pages, paper, width):
    made = book(sb.generate_many("medium", seed=1, count=7), per_page=per_page, paper=paper)
    front, *middle, back = (page.extract_text() for page in made.pages)
    assert "exactly 1 star" in front
    assert len(middle) == pages
    assert "".join(middle).count("level 3") == back.count("Answer") == 7
    assert str(pages + 2) in back.splitlines()
    assert round(made.pages[0].mediabox.width) == width


def test_rising_levels(book):
    made = book([sb.generate("hard", seed=1), UNIQUE], by_level=True)
    text = made.pages[1].extract_text()
    assert text.index("level 1") < text.index("level 4")


@pytest.mark.parametrize(
    "title", ["<b>(a) \\ & </b>", "Étoiles ★ Звёзды", "星の戦い 🌟", "wide " * 99 + "end"]
)
def test_a_title_is_text(book, title):
    made = book([UNIQUE], title=title)
    assert made.metadata.title == title
    assert title.encode("utf-16-be").hex().encode() in made.pages[0].get_contents().get_data()


@pytest.mark.parametrize(
    ("title", "kept"),
    [
        *((f"a{sign}b", "a b") for sign in "\ufffe\uffff\ufdd0\U0010ffff"),
        *((text, text) for text in ("a\u0378", "\u05ff\u05d0", "\U0001fae9", "\u2067\u05d0\u2069")),
    ],
    ids=ascii,
)
def test_characters_that_have_no_direction_or_no_shape(book, title, kept):
    assert book([UNIQUE], title=title).metadata.title == kept
    picture = sb.draw(UNIQUE, captions=[title])
    assert picture.png.startswith(b"\x89PNG")
    assert picture.pdf.startswith(b"%PDF")


def test_a_flawed_puzzle_is_labelled(book, caplog):
    assert "several solutions" in book([TWO_WAYS]).pages[1].extract_text()
    assert "Puzzle 1 has several solutions" in caplog.text


@pytest.mark.parametrize("options", [{"per_page": 3}, {"paper": "a5"}, {"puzzles": []}])
def test_bad_requests_write_nothing(book, tmp_path, options):
    with pytest.raises(sb.InputError):
        book(**{"puzzles": [UNIQUE]} | options)
    assert not list(tmp_path.iterdir())


def test_a_book_needs_a_path():
    with pytest.raises(sb.InputError, match="path"):
        sb.book([UNIQUE], None)


def test_a_repeated_answer_is_pointed_out(book, caplog):
    one = sb.generate("hard", seed=1)
    book([one, sb.generate("hard", seed=2)])
    assert not caplog.text
    book([one, UNIQUE, sb.reshape(sb.grow(one.solution, seed=1), seed=1, keep_solution=True)])
    assert "The same answer is repeated: 3 is as 1." in caplog.text


def test_the_puzzles_to_a_page_follow_their_size(book):
    sizes = [6] * 6 + [10] * 4 + [14] * 2 + [25] * 2
    made = book([sb.generate(size=size, seed=seed) for seed, size in enumerate(sizes)])
    assert [page.extract_text().count("Puzzle") for page in made.pages[1:6]] == [6, 4, 2, 1, 1]
