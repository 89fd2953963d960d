"""A rule of one's own as a value: from its function to data, and through every way of storing."""

import copy
import json
import pickle
import random
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np
import pytest
from own_rules import RULES, leaning, no_corner, no_three, parity
from pypdf import PdfReader

import starbattle as sb

ROWS = ["AAABBB", "AACBBB", "DCCCEE", "DDCFEE", "DDFFEE", "DFFFFE"]
WORDS = leaning.__doc__


def board(add, rows=ROWS, **rules):
    return sb.Puzzle(rows, 1, rules=sb.Rules(constraints=add, **rules))


@pytest.mark.parametrize("name", RULES)
def test_the_rule_goes_wherever_the_puzzle_does(name):
    puzzle = board(RULES[name][0])
    record = json.loads(puzzle.to("json"))
    assert (record["format"], record["rules"]["constraints"]["words"]) == (
        4,
        RULES[name][0].__doc__,
    )
    copies = [
        sb.parse(puzzle.to("json")),
        pickle.loads(pickle.dumps(puzzle)),
        copy.deepcopy(puzzle),
    ]
    copies.append(sb.Puzzle(ROWS, 1, rules=sb.Rules(**puzzle.rules.to_record())))
    assert copies == [puzzle] * 4
    assert len({puzzle, *copies, sb.Puzzle(ROWS)}) == 2
    assert puzzle.rules == sb.Rules(constraints=RULES[name][0])


def test_puzzles_differ_by_their_constraints_and_by_their_words():
    def stricter(model, cells):
        leaning(model, cells)
        model.add(cells[0][0] == 0)

    stricter.__doc__, reworded = WORDS, partial(leaning)
    reworded.__doc__ = "The stars lean."
    assert len({board(leaning), board(partial(leaning)), board(stricter), board(reworded)}) == 3


def test_a_short_rule_is_rebuilt_by_its_repr_and_a_long_one_is_summed_up():
    assert eval(repr(board(leaning)), vars(sb)) == board(leaning)
    assert repr(sb.Rules(constraints=leaning)) == "Rules(constraints=leaning)"
    assert len(repr(board(no_three).rules)) < 150


def test_another_process_needs_no_function(tmp_path):
    def local(model, cells):
        """The star of the first row is in the left half."""
        model.add(sum(cells[0][:4]) == 1)

    puzzle = sb.generate(size=8, constraints=local, seed=1)
    (tmp_path / "a.json").write_text(puzzle.to("json"))
    (tmp_path / "a.pickle").write_bytes(pickle.dumps(puzzle))
    assert b"own_rule" not in pickle.dumps(puzzle)
    program = (
        "import pickle, starbattle as sb; p = sb.load('a.json'); print(sb.solve(p).verdict, "
        "p == pickle.load(open('a.pickle', 'rb')) == sb.regenerate(p.recipe))"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert done.stdout.split() == [b"unique", b"True"], done.stderr


def test_the_record_has_no_number_that_a_float_would_round():
    numbers = []
    json.loads(board(leaning).to("json"), parse_int=lambda digits: numbers.append(int(digits)))
    assert max(map(abs, numbers)) < 100


@dataclass
class Empty:
    row: int

    def __call__(self, model, cells):
        """One cell is empty.

        Args:
            model, cells: As usual.
        """
        model.add(cells[self.row][0] == 0)


@dataclass
class Unnamed(Empty):
    def __call__(self, model, cells):
        super().__call__(model, cells)


@pytest.mark.parametrize(
    ("add", "words"),
    [
        (Empty(0), "One cell is empty."),
        (Unnamed(0), 'rule "Unnamed".'),
        (partial(leaning), WORDS),
        (lambda model, cells: model.add(cells[0][0] == 0), "which has no description."),
        (type("no_corner", (), {"__call__": lambda _, *it: no_corner(*it)})(), 'rule "no corner".'),
    ],
)
def test_any_callable_has_words(add, words):
    assert board(add).rules.constraints.words.endswith(words)


def test_what_would_steer_a_search_is_dropped_and_assumptions_are_kept():
    def steering(model, cells):
        model.maximize(cells[0][0])
        model.add_hint(cells[1][1], 1)
        model.add_assumption(~cells[0][0])

    assert sb.count(board(steering)) == sb.count(sb.Puzzle(ROWS), assume={(0, 0): False}) > 0


def restless(numbers=count()):  # noqa: B008
    return lambda model, cells: model.add(sum(cells[0]) <= next(numbers))


@pytest.mark.parametrize(
    ("add", "message"),
    [
        (lambda model, cells: cells[9][9], "raised IndexError.* on a board of 6 by 6"),
        (lambda model: None, "raised TypeError"),
        (restless(), "different constraints each time"),
        (lambda model, cells: cells[0][0] == 0, "returns a constraint"),
        (lambda model, cells: [model.add(cells[0][0] == 0), cells[1][1] == 1], "returns a constr"),
        (lambda model, cells: model.add(model.new_int_var(1, 0, "") > 0), "CP-SAT refuses"),
        ("top < bottom", "is a function"),
    ],
)
def test_a_bad_function_gets_a_message(add, message):
    with pytest.raises(sb.InputError, match=message):
        board(add)
    with pytest.raises(sb.InputError, match=message):
        sb.generate(size=6, constraints=add)


def pigeons(model, cells):
    """With a star at r1c2, fourteen pigeons must share thirteen holes."""
    holes = np.array([[model.new_bool_var("") for _ in range(13)] for _ in range(14)])
    for pigeon in holes:
        model.add_bool_or([~cells[0][1], *pigeon])
    for hole in holes.T:
        model.add_at_most_one(hole)


def test_a_rule_that_is_slow_to_check_hinders_no_drawing_and_no_time_limit():
    puzzle = board(pigeons, ["AAAB", "ACBB", "CCDD", "CCDD"])
    assert not sb.Game(puzzle).cycle(0, 1).conflicts
    with pytest.raises(sb.TimeLimitError, match=r"of 0\.2 s"):
        sb.hint(puzzle, time_limit=0.2)


def test_the_data_fits_one_size():
    with pytest.raises(sb.InputError, match="made for a board of 6 by 6, and this one is 8 by 8"):
        sb.generate(size=8, rules=board(leaning).rules)
    assert sb.generate(rules=board(leaning).rules, seed=1).size == 6
    with pytest.raises(sb.InputError, match="depend on the board's size"):
        sb.Rules(constraints=leaning).to_record()


CLAUSE = {"bool_or": {"literals": [0]}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"code": "import os"}, "must have the keys"),
        ({"words": 5}, "words are damaged"),
        ({"words": " "}, "some words"),
        ({"words": "x" * 2000}, "1,000 characters at most"),
        ({"size": [8, 8]}, "made for a board of 8 by 8"),
        ({"size": [6, 10**9]}, "size must be"),
        ({"variables": [[3, 1]]}, "damaged"),
        ({"variables": [[0, 2**70]]}, "damaged"),
        ({"variables": [[0, 1]] * 100_001}, "100,000 variables at most"),
        ({"constraints": "__import__('os')"}, "damaged"),
        ({"constraints": [CLAUSE] * 150_000}, "100,000 constraints at most"),
        ({"constraints": [{"bool_or": {"literals": [0] * 2_100_000}}]}, "4 MB"),
        ({"constraints": [{"bool_or": {"literals": [36]}}]}, "damaged"),
        ({"constraints": [{"bool_or": {"literals": [0.5]}}]}, "damaged"),
        ({"constraints": [{"bool_nor": {"literals": [0]}}]}, "damaged"),
        ({"constraints": [{"all_diff": {"exprs": [{"offset": 1}] * 5000}}]}, "written out"),
        ({"constraints": [{}]}, "of one kind"),
        ({"constraints": [None]}, "damaged"),
        ({"constraints": [CLAUSE | {"bool_and": {"literals": [1]}}]}, "of one kind"),
        ({"constraints": [{"linear": {"vars": [0, 1], "coeffs": [1]}}]}, "damaged"),
        ({"constraints": [{"no_overlap": {"intervals": [7]}}]}, "damaged"),
        ({"constraints": [{"element": {"index": 1, "vars": [2, 3]}}]}, "exprs"),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_damaged_or_oversized_rule_is_refused(changes, message):
    record = json.loads(board(leaning).to("json"))
    record["rules"]["constraints"] |= changes
    with pytest.raises(sb.ParseError, match=message):
        sb.parse(json.dumps(record))


def test_a_rule_of_over_a_megabyte_is_read_back(tmp_path):
    def wordy(model, cells):
        for _ in range(3000):
            model.add(sum(cell for row in cells for cell in row) <= 6)
        leaning(model, cells)

    puzzle = sb.generate(size=6, constraints=wordy, seed=1, strategy="cpsat")
    (tmp_path / "two.jsonl").write_text(f"{puzzle.to('json')}\n" * 2)
    assert len(puzzle.to("json")) > 10**6
    assert sb.load_all(tmp_path / "two.jsonl") == [puzzle] * 2


@pytest.mark.parametrize("spelt", [float, str])
def test_its_numbers_may_be_spelt_as_a_spreadsheet_would(spelt):
    puzzle = board(parity)
    assert sb.parse(json.dumps(json.loads(puzzle.to("json"), parse_int=spelt))) == puzzle


def test_a_record_that_has_lost_its_rule_is_refused():
    record = json.loads(board(leaning).to("json")) | {"rules": {}}
    with pytest.raises(sb.ParseError, match="lost"):
        sb.parse(json.dumps(record))


def spoil(data, chance):
    """Change one thing somewhere in some JSON."""
    key = chance.choice(list(data) if isinstance(data, dict) else range(len(data)))
    if data[key] and isinstance(data[key], dict | list) and chance.random() < 0.85:
        spoil(data[key], chance)
    elif chance.random() < 0.3:
        del data[key]
    else:
        data[key] = chance.choice(
            [0, 1, -1, -40, 37, 2**31 - 1, -(2**62), 2**62, [], {}, None, "1"]
        )


@pytest.mark.parametrize("name", RULES)
def test_any_damage_gives_a_message_or_a_puzzle_that_can_be_solved(name):
    text, chance, refusals = board(RULES[name][0]).to("json"), random.Random(name), 0
    for _ in range(25):
        record = json.loads(text)
        rule = record["rules"]["constraints"]
        spoil(
            rule["variables"]
            if rule["variables"] and chance.random() < 0.2
            else rule["constraints"],
            chance,
        )
        try:
            puzzle = sb.parse(json.dumps(record))
        except sb.ParseError:
            refusals += 1
        else:
            assert sb.solve(puzzle).verdict == sb.solve(puzzle, "backtrack").verdict
    assert refusals


@pytest.mark.parametrize(
    "format", ["grid", "line", "task", "puzzlink", "pzprv3", "sbn", "minizinc"]
)
def test_other_formats_refuse_it(format):
    with pytest.raises(sb.FormatError, match="constraints"):
        board(leaning).to(format)


def test_a_canonical_form_turns_only_a_rule_that_has_no_direction():
    grid = sb.Puzzle(ROWS).regions
    turned = [np.rot90(side, times) for side in (grid, grid.T) for times in range(4)]
    assert len({board(no_corner, rows).canonical() for rows in turned}) == 1
    assert len({board(no_three, rows).canonical() for rows in turned}) == 1
    assert [board(leaning, it).canonical() for it in turned] == [
        board(leaning, it) for it in turned
    ]
    for add, _ in RULES.values():
        for puzzle in board(add, turned[3]), board(add, turned[6], wrap="columns"):
            assert sb.count(puzzle.canonical()) == sb.count(puzzle)


def test_sweeps_store_it_and_tell_rules_apart(tmp_path):
    boards = [board(leaning), board(parity), sb.Puzzle(ROWS)]
    table = sb.sweep(sb.solve, puzzles=boards, store=tmp_path / "boards.jsonl")
    assert table.digest.nunique() == 3
    assert [it.puzzle for it in sb.load_sweep(tmp_path / "boards.jsonl").value] == boards

    def solutions(size, stars, seed, rules):
        return int(sb.count(sb.Puzzle(ROWS, stars, rules=rules)))

    options = {"rules": [sb.Rules(constraints=leaning), boards[1].rules]}
    for _ in range(2):
        table = sb.sweep(
            solutions, sizes=6, stars=1, seeds=1, options=options, store=tmp_path / "rules.jsonl"
        )
        assert list(table.value) == [sb.count(it) for it in boards[:2]]
    assert len((tmp_path / "rules.jsonl").read_text().splitlines()) <= 3


def test_its_words_stay_text(tmp_path):
    add = partial(leaning)
    add.__doc__ = "</script><b>Top</b> & {cells} $rules\x00 " + "星" * 90
    puzzle = sb.generate(size=6, constraints=add, seed=1)
    for text in sb.page(puzzle), sb.draw(puzzle).svg, sb.explain(puzzle)._repr_html_():
        assert "<b>Top" not in text
        assert "\x00" not in text
    sb.book([puzzle], tmp_path / "book.pdf", hints=True)
    printed = "".join(page.extract_text() for page in PdfReader(tmp_path / "book.pdf").pages)
    assert "</script><b>Top</b> & {cells} $rules" in printed
