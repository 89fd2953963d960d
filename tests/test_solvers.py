import random
from itertools import islice

import numpy as np
import pytest
from boards import (
    SMALL,
    TWO_WAYS,
    UNIQUE,
    UNIQUE_STARS,
    brute_force,
    examples,
    random_board,
    small_boards,
    stripes,
    turned,
    verdict_of,
)
from hypothesis import given, strategies as st

import starbattle as sb
from starbattle.solvers import oracle
from starbattle.solvers.cpsat import constraints, model, solver, turns
from starbattle.support.limits import Deadline

WAYS = [
    {"solver": "backtrack"},
    *({"formulation": name} for name in ("auto", "plain", "ladder", "clumps", "probing", "lp")),
]
every_way = pytest.mark.parametrize("way", WAYS, ids=lambda way: next(iter(way.values())))


@every_way
def test_agrees_with_brute_force(way):
    verdicts = []
    for seed in range(150):
        puzzle = random_board(*SMALL[seed % len(SMALL)], seed)
        expected, result = brute_force(puzzle), sb.solve(puzzle, **way)
        assert result.verdict == verdict_of(expected)
        assert len(set(result.solutions)) == min(2, len(expected))
        assert set(result.solutions) <= set(expected)
        verdicts.append(result.verdict)
    assert min(map(verdicts.count, ["unsolvable", "unique", "multiple"])) >= 10


@pytest.mark.parametrize("name", ["cpsat", "backtrack"])
@given(small_boards)
@examples(25)
def test_agrees_under_all_eight_symmetries(name, puzzle):
    result = sb.solve(puzzle, name)
    for other, move in turned(puzzle):
        found = sb.solve(other, name)
        assert found.verdict == result.verdict
        if result.verdict == "unique":
            assert set(found.solutions[0]) == set(map(move, result.solutions[0]))


@every_way
@given(
    small_boards,
    st.dictionaries(st.tuples(st.integers(0, 3), st.integers(0, 3)), st.booleans(), max_size=3),
)
@examples(30)
def test_assumptions_select_solutions(way, puzzle, assume):
    expected = [
        s for s in brute_force(puzzle) if all((cell in s) == star for cell, star in assume.items())
    ]
    assert sb.solve(puzzle, assume=assume, **way).verdict == verdict_of(expected)


@every_way
@pytest.mark.parametrize(("size", "stars"), [(4, 2), (7, 2), (11, 3), (6, 64)])
def test_too_many_stars_is_unsolvable(way, size, stars):
    assert sb.solve(stripes(size, stars), **way).verdict == "unsolvable"


@pytest.mark.parametrize("size", [63, 64])
@pytest.mark.parametrize("name", ["cpsat", "backtrack"])
def test_the_last_bit_of_a_row(size, name):
    corner = {(0, size - 1): True, (size - 1, 0): True, (size - 2, size - 2): True}
    result = sb.solve(stripes(size, 1), name, assume=corner)
    assert result.verdict == "multiple"
    assert all(set(corner) <= set(stars) for stars in result.solutions)


def test_a_stored_solution_is_not_trusted():
    puzzle = sb.Puzzle(TWO_WAYS.regions, solution=UNIQUE_STARS)
    assert sb.solve(puzzle).verdict == "multiple"
    assert len(sb.solve(puzzle).difference) == 8


@every_way
def test_no_time_is_no_verdict(way):
    result = sb.solve(UNIQUE, time_limit=0, **way)
    assert (result.verdict, result.solutions) == ("unknown", ())


def test_stats_and_workers():
    result = sb.solve(sb.generate(size=17, seed=1), workers=2)
    assert (result.verdict, result.stats.formulation) == ("unique", "clumps")
    assert result.stats.seconds > 0


def test_a_stalled_formulation_gives_way(monkeypatch):
    puzzle = sb.generate(size=17, level=4, seed=1)
    monkeypatch.setattr(turns, "_FAVOUR", 0)
    result = sb.solve(puzzle)
    assert (result.solutions, result.stats.formulation) == ((puzzle.solution,), "ladder")


def test_cpsat_takes_over_when_backtracking_gives_up(monkeypatch):
    puzzle = sb.generate("hard", seed=3)
    monkeypatch.setattr(oracle, "BRANCHES", 0)
    assert oracle.Oracle(puzzle, Deadline()).decide({}) == ("unique", (puzzle.solution,))
    assert sb.hint(sb.Game(puzzle).mark(puzzle.solution[:1], "x")).wrong == puzzle.solution[:1]


def test_a_model_that_admits_nothing_certifies_nothing(monkeypatch):
    monkeypatch.setattr(
        constraints, "leave_blocked_cells_empty", lambda built, *_: built.add_bool_or([])
    )
    with pytest.raises(sb.SolverError, match="rejects a solution"):
        sb.generate("easy", seed=1)


def test_a_wrong_solution_is_caught(monkeypatch):
    monkeypatch.setattr(model, "_frames", type(model._frames)())  # A spoilt one must not be kept.
    monkeypatch.setattr(constraints, "count_unit", lambda *_: None)
    with pytest.raises(sb.SolverError, match="wrong solution"):
        sb.solve(UNIQUE)


def test_the_shared_frame_is_never_changed():
    sb.build_model(UNIQUE).model.add_bool_or([])
    assert sb.solve(UNIQUE).verdict == "unique"
    assert len(model._frames) <= model._KEPT_FRAMES


@pytest.mark.parametrize("formulation", ["plain", "ladder", "clumps", "probing", "lp"])
@given(small_boards, st.integers(0, 99))
@examples(25)
def test_an_order_gives_its_first_solution(formulation, puzzle, seed):
    order = list(np.ndindex(puzzle.size, puzzle.size))
    random.Random(seed).shuffle(order)
    first = min(
        brute_force(puzzle), key=lambda stars: [cell not in stars for cell in order], default=None
    )
    assert solver.CpSat(puzzle, Deadline(), formulation).find({}, order=order) == first


@pytest.mark.parametrize(
    "options",
    [
        {"solver": "magic"},
        {"formulation": "other"},
        {"workers": 0},
        {"time_limit": -1},
        {"time_limit": float("nan")},
        {"assume": {(9, 9): True}},
        {"assume": {(0, 0): "yes"}},
        {"assume": [(0, 0)]},
        {"solver": "backtrack", "formulation": "ladder"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(sb.InputError):
        sb.solve(UNIQUE, **options)


@given(small_boards)
def test_cells_that_one_formulation_proved_mislead_no_other(puzzle):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(turns, "_BUDGETS", (1e-6, 1e-5, 3e-5, 1e-4, 3e-4))
        patch.setattr(turns, "LARGE", 0)
        found = list(islice(solver.CpSat(puzzle, Deadline()).solutions({}), 20))
    assert len(set(found)) == min(len(brute_force(puzzle)), 20)


@pytest.mark.parametrize("stalled", [0, 1, 3, 8])
def test_looking_ahead_changes_no_answer_whenever_it_comes(monkeypatch, stalled):
    unique = [sb.generate("hard", seed=seed) for seed in range(12)]
    grown = [sb.grow(sb.place(9, 2, seed=seed), seed=seed) for seed in range(12)]
    questions = [
        (puzzle, assume)
        for puzzle in [*unique, *grown, sb.generate(size=10, twins=1, level=4, seed=1)]
        for assume in ({}, {puzzle.solution[0]: False}, {puzzle.solution[-1]: True})
    ]

    def answers():
        return [
            (list(sb.solutions(puzzle, assume=assume)), sb.count(puzzle, assume=assume))
            for puzzle, assume in questions
        ]

    plain = answers()
    monkeypatch.setattr("starbattle.solvers.backtrack._STALLED", stalled)
    assert answers() == plain
