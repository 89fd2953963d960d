"""A board keeps the labels that it came with."""

import json
import pickle
import re
from xml.etree import ElementTree

import pytest
from boards import UNIQUE, named
from page_hints import page_hints

import starbattle as sb

GRID = "DDDC\nDBCC\nBBAA\nBBAA"
HARD = named("hard")


def relabelled(regions, labels):
    return [[labels[region] if region >= 0 else "#" for region in row] for row in regions]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (GRID, "DCBA"),
        (GRID.lower(), "dcba"),
        ("DDDC\ndBCc\nBBAA\nbBAA", "DCBA"),
        ("4x1.DDDCDBCCBBAABBAA", "DCBA"),
        (json.dumps({"regions": GRID.split()}), "DCBA"),
        ("4 4 4 3\n4 2 3 3\n2 2 1 1\n2 2 1 1", "4321"),
        ("4,4,4,3,4,2,3,3,2,2,1,1,2,2,1,1", "ABCD"),
        ("[[3,3,3,2],[3,1,2,2],[1,1,0,0],[1,1,0,0]]", "ABCD"),
        ('{"regions": [[3,3,3,2],[3,1,2,2],[1,1,0,0],[1,1,0,0]]}', "ABCD"),
        (
            '{"regions": [[3,3,3,2],[3,1,2,2],[1,1,0,0],[1,1,0,0]], "labels": ["p","q","r","s"]}',
            "srqp",
        ),
    ],
)
def test_text_has_labels_and_numbers_do_not(text, labels):
    puzzle = sb.parse(text)
    assert (puzzle, hash(puzzle), puzzle.labels) == (UNIQUE, hash(UNIQUE), tuple(labels))
    assert sb.hint(puzzle).text.startswith(f"r2c2 is empty. Region {labels[0]} needs")
    record = json.loads(puzzle.to("json"))
    assert record.get("labels") == (None if labels == "ABCD" else list(labels))
    for copy in sb.parse(puzzle.to("json")), pickle.loads(pickle.dumps(puzzle)):
        assert (copy.labels, copy.fields) == (tuple(labels), {})


@pytest.mark.parametrize("options", [{}, {"twins": 1}, {"rules": sb.Rules(wrap="both")}])
def test_every_step_uses_them(options):
    plain = sb.generate(size=10, level=4, seed=2, **options)
    rules = plain.rules.replace(twins=[relabelled(it, "abcdefghij") for it in plain.rules.twins])
    puzzle = sb.Puzzle(relabelled(plain.regions, "abcdefghij"), 2, rules=rules)
    for board in puzzle, sb.parse(puzzle.to("json")):
        words = str(sb.explain(board)) + " ".join(it.pointer for it in sb.explain(board).steps)
        assert re.search(r"egion [a-j]\b", words)
        assert not re.search(r"\b[B-J]\b|egions? A\b", words + str(board))


def test_pictures_and_the_page_show_them_as_text():
    labels = ["<b>", "&amp;", "</script>", "light blue", "7", "Зелёный", "g", "h", "i", "j\x00"]
    puzzle = sb.Puzzle(relabelled(HARD.regions, labels), 2)
    drawn = ElementTree.fromstring(sb.draw(puzzle, names=True).svg)
    assert set(puzzle.labels) <= {each.text for each in drawn.iter()}
    assert sb.page(puzzle).count("</script>") == sb.page(HARD).count("</script>")
    assert "light blue at r3c1" in " ".join(str(puzzle).split())
    assert page_hints([sb.Game(puzzle)])[0].text == sb.hint(puzzle).text


def test_labels_that_no_font_has_are_printed_as_letters(tmp_path):
    unprintable = sb.Puzzle(relabelled(HARD.regions, [chr(0x10FF00 + at) for at in range(10)]), 2)
    files = []
    for puzzle in unprintable, sb.Puzzle(HARD.regions, 2):
        sb.book([puzzle], tmp_path / "book.pdf", hints=True, example=False)
        files.append([(tmp_path / "book.pdf").read_bytes(), sb.draw(sb.hint(puzzle)).png])
    assert files[0] == files[1]


def test_labels_do_not_change_the_key_of_a_saved_game():
    keys = {re.search(r"starbattle-\w+", sb.page(it))[0] for it in (UNIQUE, sb.parse(GRID))}
    assert len(keys) == 1


@pytest.mark.parametrize("fewest", [False, True])
def test_labels_follow_their_regions_through_a_repair(fewest):
    board = sb.parse("BBAA\nBBAA\nDDCC\nDDCC")
    for seed in range(5):
        repair = sb.repair(board, seed=seed, fewest=fewest)
        before, after = (relabelled(it.regions, it.labels) for it in (board, repair.puzzle))
        changed = [(r, c) for r in range(4) for c in range(4) if before[r][c] != after[r][c]]
        assert changed == list(repair.moved)


@pytest.mark.parametrize("own", [["easy"], [1, 0, 1, 1], "gold"])
def test_a_field_called_labels_stays_a_field(own):
    puzzle = sb.parse(json.dumps({"format": 1, "regions": UNIQUE.regions.tolist(), "labels": own}))
    assert (puzzle.labels, puzzle.fields) == (tuple("ABCD"), {"labels": own})
    assert sb.parse(puzzle.to("json", keep_fields=True)).fields == {"labels": own}
