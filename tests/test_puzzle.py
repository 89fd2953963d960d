import pickle

import numpy as np
import pandas as pd
import pytest
from boards import BLOCKED, TWO_WAYS, UNIQUE, UNIQUE_STARS, board, turned

import starbattle as sb
from starbattle import Game, Puzzle

ROWS = [list(row) for row in ("AAAB", "ACBB", "CCDD", "CCDD")]


@pytest.mark.parametrize(
    "regions",
    [
        ROWS,
        np.array(ROWS),
        pd.DataFrame(ROWS, index=list("wxyz")),
        [[{"A": 7.0, "B": "red", "C": (1, 2), "D": 0}[label] for label in row] for row in ROWS],
        UNIQUE.regions * 10 + 3,
    ],
)
def test_any_labels_give_the_same_puzzle(regions):
    assert Puzzle(regions, 1) == UNIQUE
    assert hash(Puzzle(regions)) == hash(UNIQUE)
    assert Puzzle(regions).regions.tolist() == [
        [0, 0, 0, 1],
        [0, 2, 1, 1],
        [2, 2, 3, 3],
        [2, 2, 3, 3],
    ]


def test_stars_and_partition_both_count():
    assert Puzzle(ROWS, 2) != UNIQUE != TWO_WAYS


def test_a_puzzle_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        UNIQUE.regions[0, 0] = 3
    with pytest.raises(ValueError, match="WRITEABLE"):
        UNIQUE.regions.flags.writeable = True
    with pytest.raises(AttributeError):
        UNIQUE.stars = 2
    puzzle = Puzzle(ROWS, recipe={"seed": 1})
    puzzle.recipe["seed"] = 2
    assert puzzle.recipe == {"seed": 1}


def test_repr_and_pickle_rebuild():
    puzzle = Puzzle(ROWS, solution=UNIQUE_STARS, recipe={"seed": 1})
    copy = pickle.loads(pickle.dumps(puzzle))
    assert (copy, copy.solution, copy.recipe) == (puzzle, UNIQUE_STARS, {"seed": 1})
    for value in BLOCKED, Game(BLOCKED).cycle(0, 0):
        assert eval(repr(value)) == value


@pytest.mark.parametrize(
    ("regions", "message"),
    [
        (["AAB", "ACB", "CCB"], "from 4 to 256"),
        ([[0] * 257] * 257, "from 4 to 256"),
        (["AAAB", "ACB", "CCDD", "CCDD"], "row 2 has 3 cells"),
        (["AAAB", "ACBB", "CCDD", "CCDE"], "needs 4 regions, but has 5"),
        ([*ROWS[:3], ["C", None, "D", "D"]], "r4c2 has no region"),
        (pd.DataFrame(UNIQUE.regions).replace(3, np.nan), "r3c3 has no region"),
        (pd.DataFrame(UNIQUE.regions, dtype="Int64").replace(3, pd.NA), "r3c3 has no region"),
        ("AAAB", "starbattle.parse"),
        (None, "rows of labels"),
        (np.zeros((4, 4, 2)), "one label"),
    ],
)
def test_bad_regions_are_refused(regions, message):
    with pytest.raises(sb.InputError, match=message) as caught:
        Puzzle(regions, 1)
    assert isinstance(caught.value, ValueError)


@pytest.mark.parametrize("stars", [0, -1, 1.5, "2", True])
def test_bad_stars_are_refused(stars):
    with pytest.raises(sb.InputError, match="stars must be"):
        Puzzle(ROWS, stars)


def test_a_wrong_solution_is_refused():
    with pytest.raises(sb.InputError, match="breaks the rules"):
        Puzzle(ROWS, solution=[(0, 2), (1, 0), (2, 3), (3, 1)])


def test_canonical_is_the_same_for_all_orientations_and_only_those():
    puzzle = board("AABBB ACCBB DDCEE DDCEE DDEEE")
    forms = {other for other, _ in turned(puzzle)}
    assert len(forms) == 8
    assert {form.canonical() for form in forms} == {puzzle.canonical()} <= forms
    assert UNIQUE.canonical() != TWO_WAYS.canonical()


def test_str_draws_the_borders():
    assert str(Game(BLOCKED).cycle(0, 1).mark([(1, 1)], "x")).splitlines() == [
        "     1   2   3   4",
        "   ┌───────┬───┬───┐",
        " 1 │A·   ★ │▒▒▒│B· │",
        "   │   ┌───┼───┘   │",
        " 2 │ · │Cx │ ·   · │",
        "   ├───┘   ├───────┤",
        " 3 │ ·   · │D·   · │",
        "   ├───┐   │       │",
        " 4 │▒▒▒│ · │ ·   · │",
        "   └───┴───┴───────┘",
    ]
