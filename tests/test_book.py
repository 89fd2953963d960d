import re

import pytest
from boards import TWO_WAYS, UNIQUE
from pypdf import PdfReader
from pypdf.generic import ContentStream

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
    spans = re.findall(rb"ActualText <FEFF(\w*)>", made.pages[0].get_contents().get_data())
    lines = [bytes.fromhex(span.decode()).decode("utf-16-be") for span in spans]
    assert " ".join(lines).startswith(f"{title} 1 puzzle")
    assert (lines[0] == title) == (len(title) < 99)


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


@pytest.mark.parametrize(
    "options",
    [
        {"per_page": 3},
        {"paper": "a3"},
        {"puzzles": []},
        {"puzzles": {}},
        {"puzzles": {" ": [UNIQUE]}},
        {"puzzles": {"One": [UNIQUE], "Two": []}},
        {"example": TWO_WAYS},
        {"example": "yes"},
    ],
)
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


@pytest.fixture(scope="module")
def bound(tmp_path_factory):
    """A book with all its parts, and the text of each page."""
    path = tmp_path_factory.mktemp("books") / "bound.pdf"
    chapters = {
        "Warm-up <1>": sb.generate_many("easy", seed=1, count=7),
        "Fiendish": sb.generate_many("hard", seed=1, count=3),
    }
    sb.book(chapters, path, paper="6x9", author="Звезда Press", hints=True)
    made = PdfReader(path)
    return made, [page.extract_text() for page in made.pages]


def operations(page):
    return ContentStream(page.get_contents(), page.pdf).operations


def boards_on(page):
    """The left edge of each board's drawing, and the side of its cells."""
    return [(it[4], it[0]) for it, name in operations(page) if name == b"cm" and it[0] != 1]


def test_the_contents_lead_to_the_sections_on_right_hand_pages(bound):
    _, texts = bound
    listed = re.findall(r"(\D.*?)\s+(\d+)\n", texts[2].removeprefix("Contents\n") + "\n")
    titles = ["Worked example", "Warm-up <1>", "Fiendish", "Hints", "Answers"]
    assert [title for title, _ in listed] == titles
    for title, page in listed:
        assert (int(page) % 2, title.lower() in texts[int(page) - 1].lower()) == (1, True)
    assert "Звезда Press" in texts[0]
    assert len(texts) % 2 == 0


def test_loose_sheets_have_bookmarks_and_an_author(book):
    made = book({"One": [UNIQUE]}, author="Звезда Press", example=False)
    pages = {item.title: made.get_destination_page_number(item) for item in made.outline}
    assert (pages, made.metadata.author) == ({"One": 2, "Answers": 4}, "Звезда Press")


@pytest.mark.parametrize("paper", ["a5", "6x9", "8.5x11"])
def test_a_bound_book_keeps_a_print_shops_rules(paper, book, caplog):
    area = sb.Rules(areas=[([(1, 1), (1, 2)], 1)])
    puzzles = [sb.generate("hard", seed=1), sb.generate(size=8, rules=area, seed=1)]
    made = book(puzzles, paper=paper, hints=True, example=False, title="A long title " * 20)
    seen = {b"Tf": [], b"w": [], b"g": []}
    for page in made.pages:
        scale = 1
        for operands, name in operations(page):
            scale = operands[0] if name == b"cm" else 1 if name == b"Q" else scale
            if name in seen:
                seen[name].append(operands[-1] * (1 if name == b"g" else scale))
    assert (min(seen[b"Tf"]) >= 7, min(seen[b"w"]) >= 0.75) == (True, True)
    assert max(grey for grey in seen[b"g"] if grey < 1) <= 0.9
    assert (made.outline, made.metadata.title or "", made.metadata.author or "") == ([], "", "")
    assert "may ask for 24" in caplog.text


def test_every_puzzle_has_a_hint_between_it_and_its_answer(bound):
    found = re.findall(r"(Puzzle|Hint for puzzle|Answer) (\d+)", "".join(bound[1]))
    kinds = "Puzzle", "Hint for puzzle", "Answer"
    assert found == [(kind, str(number)) for kind in kinds for number in range(1, 11)]
    puzzles = [
        *sb.generate_many("easy", seed=1, count=7),
        *sb.generate_many("hard", seed=1, count=3),
    ]
    stars = re.findall(r"There is a star at r(\d+)c(\d+)", " ".join("".join(bound[1]).split()))
    for puzzle, (row, column) in zip(puzzles, stars, strict=True):
        assert (int(row) - 1, int(column) - 1) in puzzle.solution


def test_a_press_needs_no_other_font_and_no_other_ink(bound):
    for page in bound[0].pages:
        for font in page["/Resources"].get("/Font", {}).values():
            assert "/FontFile2" in font["/FontDescriptor"]
        assert not {name for _, name in operations(page)} & {b"rg", b"RG", b"k", b"K"}


@pytest.mark.parametrize(("paper", "sides"), [("6x9", (432, 648)), ("A5", (420, 595))])
def test_the_gutter_changes_sides(book, paper, sides):
    made = book([UNIQUE] * 2, paper=paper, per_page=1, example=False)
    assert (round(made.pages[0].mediabox.width), round(made.pages[0].mediabox.height)) == sides
    ((right, cell),), ((left, _),) = (boards_on(made.pages[at]) for at in (4, 5))
    assert right >= 60 > left >= 36
    assert sides[0] - (left + 4 * cell) >= 60


def test_answers_have_one_size(book):
    made = book([*sb.generate_many("easy", seed=1, count=13), sb.generate(size=17, seed=1)])
    pages = [page for page in made.pages if "Answer" in page.extract_text()]
    cells = [cell for page in pages for _, cell in boards_on(page)]
    assert (len(cells), len(set(cells[:-1]))) == (14, 1)
    assert 17 * cells[-1] == pytest.approx(6 * cells[0], rel=0.05)


def test_efforts_rise_within_a_level(book):
    puzzles = [sb.generate(size=size, level=2, seed=seed) for size in (10, 8) for seed in range(4)]
    text = "".join(page.extract_text() for page in book(puzzles, by_level=True).pages)
    efforts = re.findall(r"effort (\d\.\d)", text)
    assert efforts == sorted(f"{sb.rate(puzzle).effort:.1f}" for puzzle in puzzles)


def test_an_example_may_be_any_puzzle_and_a_flawed_puzzle_has_no_hint(book):
    variant = sb.generate(size=6, rules=sb.Rules(wrap="columns"), seed=1)
    made = book([TWO_WAYS, variant], hints=True, example=variant)
    text = " ".join("".join(page.extract_text() for page in made.pages).split())
    assert sb.explain(variant).steps[0].text in text
    assert "Hint for puzzle 1 This puzzle has no hint" in text


def test_each_file_is_a_chapter(call, tmp_path):
    for name in "easy", "medium":
        call("generate", name, "--seed", 1, "--format", "json", "-o", f"{name} ones.jsonl")
    files = "easy ones.jsonl", "medium ones.jsonl"
    assert call("book", *files, "--chapters", "--no-example", "-o", "b.pdf").status == 0
    titles = [item.title for item in PdfReader(tmp_path / "b.pdf").outline]
    assert titles == ["easy ones", "medium ones", "Answers"]
    for inputs in ["-"], [files[0]] * 2:
        assert "a name of its own" in call("book", *inputs, "--chapters", "-o", "b.pdf").err
