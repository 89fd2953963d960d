"""Rules as values, and in files."""

import json
import pickle
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from boards import DATA, LETTERS, UNIQUE, examples
from hypothesis import given
from variants import brute_force, small_variants

import starbattle as sb
from starbattle.formats.writing import WRITERS

FOUR = ["AAAB", "ACBB", "CCDD", "CCDD"]
OTHER = ["AABB", "AABB", "CCDD", "CCDD"]
WIDE = ["AAABBB", "AAABBB", "CCCCBB", "CCCCCC"]
STRIPES = ["ABCDEF"] * 6


def variant(layout=FOUR, stars=1, **rules):
    return sb.Puzzle(layout, stars, rules=sb.Rules(**rules))


def test_rules_are_values():
    rules = sb.Rules(rows=np.array([1, 2]), areas=[({(1, 1), (0, 0)}, 1)], twins=[UNIQUE])
    same = sb.Rules(rows=[1, 2], areas=[{"cells": [[0, 0], [1, 1]], "stars": 1}], twins=[FOUR])
    assert (rules, hash(rules)) == (same, hash(same))
    assert eval(repr(rules), vars(sb)) == sb.Rules(**rules.to_record()) == rules
    with pytest.raises(AttributeError):
        rules.wrap = "both"


def test_rules_that_ask_the_same_make_equal_puzzles():
    assert variant(rows=1, regions=[1] * 4, diagonals=[None, None]) == UNIQUE
    assert variant(rows=1).to("json") == UNIQUE.to("json")
    assert variant(rows=1).to("line") == UNIQUE.to("line")
    assert variant(twins=[FOUR, OTHER]) == variant(twins=[OTHER, FOUR])
    assert len({UNIQUE, variant(wrap="both"), variant(wrap="columns"), variant(diagonals=0)}) == 4


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"areas": [([(0, 4)], 1)]}, r"area 1: the cell \(0, 4\), or r1c5, is off the board"),
        ({"areas": [([(0, -1)], 1)]}, "area 1: a cell is off the board"),
        ({"areas": [([(0, 1), (0, 1)], 1)]}, "r1c2 more than once"),
        ({"areas": [([], 1)]}, "no cells"),
        ({"areas": [[(0, 1), (0, 2), (0, 3)]]}, "its cells and its stars"),
        ({"rows": [1, 1, 1]}, "rows lists 3 counts, and the board has 4 rows"),
        ({"regions": [1] * 5}, "regions lists 5 counts, and the board has 4 regions"),
        ({"diagonals": [1]}, "diagonals lists 1 count"),
        ({"columns": -1}, "columns must be a whole number"),
        ({"rows": "2"}, "rows must be a whole number"),
        ({"rows": 0, "columns": 0, "regions": 0}, "no star at all"),
        ({"twins": [LETTERS]}, "twin 1 is of another size: 6 by 6"),
        ({"twins": [["AABB"] * 4]}, "twin 1: .* needs 4 regions"),
        ({"twins": FOUR}, r"even for one: write \[layout\]"),
        ({"twins": 1}, "a list of layouts"),
        ({"twins": [FOUR] * 8}, "at most 7 twins"),
        ({"wrap": "rows"}, "columns or both"),
        ({"apart": None}, "king, side, knight or none"),
        ({"regions": WIDE}, "regions"),
    ],
)
def test_bad_rules_name_the_cause(rules, cause):
    with pytest.raises(sb.InputError, match=cause):
        sb.Puzzle(FOUR, 1, rules=sb.Rules(**rules))


def test_a_rectangle_needs_counts_and_has_no_diagonals():
    with pytest.raises(sb.InputError, match=r"not square.*counts"):
        variant(WIDE, wrap="both")
    with pytest.raises(sb.InputError, match="only a square has long diagonals"):
        variant(WIDE, rows=2, diagonals=1)


def test_a_list_of_counts_follows_its_regions():
    puzzle = variant(regions=[2, 0, 1, 1])
    regions = puzzle.regions.copy()
    regions[0, 0] = 2
    assert puzzle.with_regions(regions).rules.regions == (1, 2, 0, 1)


def test_a_list_of_counts_that_twins_share_does_not_stop_research():
    puzzle = sb.generate(size=6, rules=sb.Rules(regions=[2, 1, 1, 2]), twins=1, seed=1)
    assert sb.safe_moves(puzzle)
    bare = variant(["...."] * 4, regions=[1, 3], twins=[["AAAA", "BBBB", "BBBB", "BBBB"]])
    assert bare.with_regions(bare.regions) == bare


def test_a_rival_that_only_adds_a_star_is_at_no_distance():
    some = [1, 1, None, None]
    bare = variant(["...."] * 4, rows=some, columns=some, apart="none")
    rival = sb.nearest_rival(bare, [(0, 0), (1, 1)])
    assert (rival.distance, len(rival)) == (0, 3)
    assert "As many stars" in str(bare)


def test_essential_regions_leave_out_those_that_are_not_counted():
    puzzle = variant(regions=[None, 1, 1, 1])
    assert sb.essential_regions(puzzle, fewest=True) == (1,)


def test_conflicts_obey_the_rules():
    stars = [(0, 0), (1, 5), (2, 2), (3, 3), (5, 4)]

    def conflicts(**rules):
        return sb.Game(variant(STRIPES, **rules)).mark(stars, "*").conflicts

    assert conflicts().touching == ((2, 2), (3, 3))
    assert not conflicts(apart="side")
    assert conflicts(wrap="columns").touching == ((0, 0), (1, 5), (2, 2), (3, 3))
    assert (5, 4) in conflicts(apart="knight").touching
    assert list(map(str, conflicts(diagonals=2).overfull)) == ["the falling diagonal"]
    assert str(conflicts(twins=[LETTERS]).overfull[0]).endswith("of the second board")


def test_canonical_finds_the_same_puzzle_in_disguise():
    torus = sb.generate(size=7, rules=sb.Rules(wrap="both"), twins=1, seed=1)
    first, second = (np.roll(it, (2, 3), (0, 1)).T for it in (torus.regions, *torus.rules.twins))
    disguised = sb.Puzzle(second, rules=torus.rules.replace(twins=[first]))
    assert disguised != torus
    assert disguised.canonical() == torus.canonical()
    assert sb.Puzzle(first, rules=torus.rules).canonical() != torus.canonical()
    wide = variant(WIDE, rows=[1, 2, 1, 2], columns=1, diagonals=None)
    tall = variant(wide.regions.T[:, ::-1], columns=[2, 1, 2, 1], rows=1)
    assert wide.canonical() == tall.canonical()


@given(small_variants)
def test_every_way_to_store_a_variant_keeps_it(case):
    puzzle, every = case
    game = sb.Game(puzzle).mark(every[0][:2] if every else [], "*")
    assert sb.parse_game(game.to("json")) == sb.parse_game(game.to("minizinc")) == game
    assert pickle.loads(pickle.dumps(game)) == eval(repr(game), vars(sb)) == game
    indented = json.dumps([json.loads(puzzle.to("json"))], indent=1)
    assert sb.parse(indented) == puzzle


def test_a_record_that_was_saved_as_a_table_keeps_its_rules():
    puzzles = [sb.generate(size=6, rules=sb.Rules(wrap="both"), twins=it, seed=1) for it in (0, 1)]
    for puzzle in puzzles:
        table = pd.DataFrame([json.loads(puzzle.to("json"))]).to_csv(index=False)
        assert sb.parse(table) == puzzle


def test_code_that_gives_rules_is_refused():
    for text in repr(variant(wrap="both")), repr(sb.Game(variant(regions=[2, 0, 1, 1]))):
        with pytest.raises(sb.ParseError, match="gives its puzzle rules"):
            sb.parse(text)


def test_the_record():
    rules = {"rows": [1, 2, None, 2], "areas": [{"cells": [[0, 0], [1, 1]], "stars": 1}]}
    record = json.loads(variant(WIDE, **rules).to("json"))
    assert (record["format"], record["size"], record["rules"]) == (3, [4, 6], rules)


@pytest.mark.parametrize("format", sorted(set(WRITERS) - {"json", "minizinc"}))
def test_other_formats_name_the_rule_that_they_cannot_hold(format, call):
    with pytest.raises(sb.FormatError, match=f"{format} cannot hold the rule wrap=both"):
        variant(LETTERS, wrap="both").to(format)
    assert "cannot hold the rule twins" in call("generate", "--twins=1", "--format", format).err


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"rules": {"warp": "both"}}, "a rule must be rows"),
        ({"rules": "torus"}, "must be an object"),
        ({"rules": {"twins": [LETTERS]}}, "another size"),
        ({"rules": {"wrap": "both"}, "size": [4, 5]}, "not that shape"),
        ({"rules": {"regions": 2}, "stars": None}, 'give its "stars"'),
    ],
)
def test_a_bad_record(more, cause):
    with pytest.raises(sb.ParseError, match=cause):
        sb.parse(json.dumps({"format": 3, "stars": 1, "regions": FOUR} | more))


def test_a_typed_record_needs_no_format():
    text = json.dumps(
        {
            "regions": FOUR,
            "Rules": {"Diagonals": "0", "twins": [OTHER], "wrap": "", "apart": " King"},
        }
    )
    assert sb.parse(text) == variant(diagonals=0, twins=[OTHER])


def test_a_field_called_rules_stays_a_field():
    for record in (
        {"format": 1, "rules": {"wrap": "both"}},
        {"rules": {"rows": True}},
        {"rules": "x"},
    ):
        puzzle = sb.parse(json.dumps({"regions": FOUR} | record))
        assert (puzzle, puzzle.fields) == (UNIQUE, {"rules": record["rules"]})


def test_a_table_of_twins_and_triplets(tmp_path):
    puzzles = [sb.generate(size=8, twins=twins, seed=1) for twins in (1, 2, 0)]
    lines = ["name,N,board_1,board_2,board_3,solution,tier"]
    for puzzle in puzzles:
        layouts = [puzzle.regions, *puzzle.rules.twins]
        boards = ["".join("ABCDEFGH"[label] for label in np.ravel(it)) for it in layouts]
        answer = "".join(".x"[divmod(cell, 8) in puzzle.solution] for cell in range(64))
        lines.append(",".join(["p", "8", *[*boards, "", ""][:3], answer, "Easy"]))
    (tmp_path / "twins.csv").write_text("\n".join(lines))
    read = sb.load_all(tmp_path / "twins.csv")
    assert read == puzzles
    assert [each.solution for each in read] == [each.solution for each in puzzles]
    assert read[1].fields == {"name": "p", "N": 8, "tier": "Easy"}


@pytest.mark.parametrize(
    ("one", "other"), [("oops", "{}"), ("", "{}"), ("{}", "{}A"), ("{}", "oops")]
)
def test_a_damaged_twin_is_not_dropped(one, other):
    row = f"p,{one},{other}".replace("{}", "".join(LETTERS))
    with pytest.raises(sb.ParseError, match="twin boards, but is no board"):
        sb.parse(f"name,board_1,board_2\n{row}\n")


def test_the_twin_table_of_the_cases_is_unique():
    puzzle = sb.load(DATA / "cases" / "twin-boards.csv")
    assert brute_force(puzzle) == [puzzle.solution]


def test_a_sweep_stores_variants_and_tells_them_apart(tmp_path):
    boards = [sb.Puzzle(OTHER), variant(OTHER, apart="side")]
    asked = {
        "puzzles": boards,
        "store": tmp_path / "store",
        "options": {"more": [sb.Rules(rows=1)]},
    }
    first, again = (sb.sweep(lambda board, more: board, **asked) for _ in range(2))
    assert list(first.value) == list(again.value) == boards
    assert list(first.seconds) == list(again.seconds)
    assert len(set(first.digest)) == 2


def test_a_models_cells_can_be_sliced_and_found_in_dimacs():
    built = sb.build_model(variant(WIDE, rows=[1, 2, 1, 2], regions=2, apart="side"))
    assert [cell.index for cell in built.cells[:, 1]] == [1, 7, 13, 19]
    assert built.cells[2, 3] is built.cells[2][3]
    assert len(built.cells[0] + built.cells[1]) == 12
    built.model.add(built.cells[:2, :2].sum() == 2)
    wanted = [it for it in brute_force(built.puzzle) if sum(max(cell) < 2 for cell in it) == 2]
    assert sorted(sb.solutions(built)) == wanted

    from pysat.formula import CNF
    from pysat.solvers import Solver

    with Solver(bootstrap_with=CNF(from_string=built.to("dimacs"))) as solver:
        cells = built.dimacs_cells
        found = [tuple(cells[v] for v in model if v in cells) for model in solver.enum_models()]
    assert sorted(found) == wanted


@pytest.mark.heavy
@examples(25)
@given(small_variants)
def test_minizinc_finds_the_same_solutions(case):
    if not shutil.which("minizinc"):
        pytest.skip("needs minizinc")
    puzzle, every = case
    command = ["minizinc", "--solver", "gecode", "--all-solutions", "-"]
    done = subprocess.run(command, input=puzzle.to("minizinc"), capture_output=True, text=True)
    *boards, end = done.stdout.split("----------\n")
    assert end.startswith("=====")
    assert sorted(sb.Game(puzzle, board.split()).stars for board in boards) == every


@pytest.mark.parametrize("wrap", ["columns", "both"])
def test_canonical_on_a_large_board_with_many_symmetries(wrap):
    def striped(shift):
        areas = [([(5, 3 + shift), (6, 3 + shift)], 1)]
        return sb.Puzzle(
            [[row] * 128 for row in range(128)], 1, rules={"wrap": wrap, "areas": areas}
        )

    assert striped(0).canonical() == striped(70).canonical()
    bare = sb.Puzzle(striped(0).regions, 1, rules={"wrap": wrap})
    assert bare.canonical() == bare


@pytest.mark.parametrize("options", [{}, {"twins": 1}, {"rules": {"wrap": "both"}}])
def test_canonical_turns_the_solution_with_the_board(options):
    turned = sb.generate(size=8, seed=1, **options).canonical()
    assert sb.solve(turned).solutions == (turned.solution,)
