import pickle

import numpy as np
import pytest
from hypothesis import given
from own_rules import leaning
from variants import small_variants

import starbattle as sb
from starbattle.canonical import forms, least_form
from starbattle.regions import orientations

ROWS = ["AAAB", "ACBB", "CCDD", "CCDD"]
SMALL = sb.Puzzle(ROWS)


def corner(row, column):
    def no_star_in_a_corner(model, cells):
        model.add_bool_or([~cells[row][column]])

    return sb.Rules(constraints=no_star_in_a_corner)


PINNED = {
    "nnhwh4daeyr5jbxi": SMALL,
    "ozojc6hdpt6vqp44": sb.Puzzle(["A#AB", *ROWS[1:]]),
    "izemqzlqnxwxzpwx": sb.Puzzle(["....", ".#..", "....", "...."]),
    "ubn7g5z7qcdvpofy": sb.Puzzle(ROWS, rules=sb.Rules(wrap="both", apart="side")),
    "qvnrybt4dohngukm": sb.Puzzle(ROWS, rules=sb.Rules(wrap="columns")),
    "ijxtjswwgy7xnlcg": sb.Puzzle(ROWS, rules=sb.Rules(twins=[["AABB", "AABB", "CCDD", "CCDD"]])),
    "thdaezajiezfxrme": sb.Puzzle(
        ROWS, rules=sb.Rules(diagonals=[1, None], areas=[([(0, 0), (1, 2)], 1)])
    ),
    "5xwi4hhbo6vwkcw6": sb.Puzzle(
        [it + "DD" for it in ROWS], 1, rules=sb.Rules(columns=[1, 1, 0, 1, None, 1])
    ),
    "7r4gktdhxokjx2tn": sb.Puzzle(ROWS, rules=corner(0, 0)),
}


def test_fingerprints_are_the_same_in_every_release():
    assert [puzzle.fingerprint for puzzle in PINNED.values()] == list(PINNED)
    assert SMALL.solution_fingerprint == "by4flagziyjn7dmq"


def test_turning_mirroring_and_relabelling_change_nothing():
    puzzle = sb.generate("hard", seed=1)
    for regions in orientations(puzzle.regions):
        copy = sb.Puzzle(np.array(list("qwertyuiop"))[regions])
        assert copy.fingerprint == puzzle.fingerprint
        assert copy.solution_fingerprint == puzzle.solution_fingerprint
    assert pickle.loads(pickle.dumps(puzzle)).fingerprint == puzzle.fingerprint


def test_fingerprints_tell_apart_just_what_the_census_does():
    layouts = list(sb.sample_layouts(4, count=3000, equal=True, seed=1))
    assert len({each.fingerprint for each in layouts}) == 22
    bare = np.zeros((6, 6), int)
    solved = [sb.Puzzle(bare, solution=stars) for stars in sb.solutions(sb.Puzzle(bare))]
    classes = {
        frozenset(it.tobytes() for it in orientations(each.solution_grid)) for each in solved
    }
    assert len({each.solution_fingerprint for each in solved}) == len(classes) == 15
    assert sb.Puzzle(bare, 1).fingerprint != sb.Puzzle(bare, 2).fingerprint


@given(small_variants)
def test_each_form_of_a_variant_has_its_fingerprint(variant):
    puzzle, _ = variant
    for regions, rules, _ in forms(puzzle.regions, puzzle.stars, puzzle.rules):
        assert sb.Puzzle(regions, puzzle.stars, rules=rules).fingerprint == puzzle.fingerprint


def test_a_rectangle_may_lie_either_way():
    wide = sb.generate(size=(4, 8), stars=2, rules=sb.Rules(columns=1, apart="none"), seed=1)
    tall = sb.Puzzle(wide.regions.T, 1, rules=sb.Rules(columns=2, regions=2, apart="none"))
    assert (tall.fingerprint, tall.solution_fingerprint) == (
        wide.fingerprint,
        wide.solution_fingerprint,
    )


def test_a_rule_of_your_own_turns_with_its_board():
    turned = np.rot90(SMALL.regions)
    assert (
        sb.Puzzle(turned, rules=corner(3, 0)).fingerprint
        == sb.Puzzle(ROWS, rules=corner(0, 0)).fingerprint
    )
    others = [sb.Rules(), corner(0, 0), corner(0, 3), corner(3, 0), sb.Rules(constraints=leaning)]
    assert len({sb.Puzzle(turned, rules=rules).fingerprint for rules in others}) == len(others)


@pytest.mark.parametrize("size", [4, 7, 30])
def test_the_quick_form_of_a_classic_board_is_the_general_one(size):
    for board in sb.sample_layouts(size, count=5, method="walk", seed=1):
        regions = sb.Puzzle(
            np.where(
                np.eye(size, k=size - 1) * (board.regions == board.regions[1, -1]),
                -1,
                board.regions,
            ),
            1,
        ).regions
        quick, general = least_form(regions, 1, board.rules), least_form(regions, 1, sb.Rules())
        assert quick.regions == general.regions
        assert (quick.source == general.source).all()


def test_the_solution_as_a_grid():
    puzzle = sb.generate("easy", seed=1)
    assert puzzle.solution_grid.dtype == bool
    assert tuple(map(tuple, np.argwhere(puzzle.solution_grid))) == puzzle.solution
    assert (sb.Puzzle(puzzle.regions).solution_grid == puzzle.solution_grid).all()
    ambiguous = sb.Puzzle(["AABB", "AABB", "CCDD", "CCDD"])
    assert (ambiguous.solution_grid, ambiguous.solution_fingerprint) == (None, None)
