import json
import runpy

import dratify
import pytest
from boards import (
    BLOCKED,
    ROOT,
    TWO_WAYS,
    UNIQUE,
    UNSOLVABLE,
    brute_force,
    cpsat_model_in,
    examples,
    placements,
    small_boards,
    stripes,
    verdict_of,
)
from hypothesis import given
from ortools.sat.python import cp_model
from pysat.formula import CNF
from pysat.solvers import Solver
from variants import small_variants

import starbattle as sb


@pytest.fixture(autouse=True)
def models_on_path(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "models")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("star_battle", "unique"),
        ("ladder", "unique"),
        ("any_rules", "with the diagonals: unique\nwithout them: multiple"),
        ("sudoku", "diagonals: unique\nwithout them: multiple"),
    ],
)
def test_each_model_runs(name, said, capsys):
    runpy.run_path(str(ROOT / "models" / f"{name}.py"), run_name="__main__")
    assert said in capsys.readouterr().out


@given(small_boards.filter(lambda puzzle: puzzle.regions.min() == 0))
@examples(20)
def test_the_short_models_agree_with_brute_force(puzzle):
    import ladder
    import star_battle

    expected = brute_force(puzzle)
    for build in star_battle.plain_model, ladder.ladder_model:
        assert star_battle.verdict(*build(puzzle.regions.tolist(), puzzle.stars)) == verdict_of(
            expected
        )


@given(small_variants)
@examples(30)
def test_the_short_model_of_the_variants_agrees_with_brute_force(case):
    import any_rules

    record = json.loads(case[0].to("json"))
    assert any_rules.verdict(record) == verdict_of(case[1])


def test_an_added_constraint_counts_and_solving_changes_nothing():
    built = sb.build_model(TWO_WAYS)
    assert built.solve().verdict == built.solve().verdict == "multiple"
    built.model.add(built.cells[0][1] == 1)
    assert built.solve().solutions == (((0, 1), (1, 3), (2, 0), (3, 2)),)


def test_the_check_works_on_any_model_and_ignores_other_variables():
    model = cp_model.CpModel()
    x, y, free = (model.new_int_var(0, 9, name) for name in "xyz")
    flag = model.new_bool_var("flag")
    model.add(x + y == 10)
    model.maximize(x)
    assert sb.check_unique(model, [x, y]).verdict == "multiple"
    model.add(x - y == 4)
    model.add_bool_or([flag])
    assert sb.check_unique(model, [x, y, ~flag]).solutions == ((7, 3, 0),)
    assert sb.check_unique(model, [x, free]).verdict == "multiple"
    assert sb.check_unique(model, [x], time_limit=0).verdict == "unknown"
    with pytest.raises(sb.InputError, match="flat list"):
        sb.check_unique(model, [[x, y]])
    with pytest.raises(sb.FormatError, match="Boolean"):
        sb.export_model(model, "dimacs")


def boards_of(dimacs, size):
    with Solver("glucose42", CNF(from_string=dimacs).clauses) as solver:
        return sorted(
            tuple(divmod(v - 1, size) for v in found[: size * size] if v > 0)
            for found in solver.enum_models()
        )


@pytest.mark.parametrize("formulation", ["plain", "ladder", "clumps"])
@given(small_boards)
@examples(25)
def test_dimacs_has_exactly_the_solutions(formulation, puzzle):
    assert boards_of(sb.build_model(puzzle, formulation).to("dimacs"), puzzle.size) == sorted(
        brute_force(puzzle)
    )


def test_added_constraints_are_exported():
    built = sb.build_model(stripes(6, 1))
    x = built.cells
    built.model.add(sum(x[at][at] for at in range(6)) - x[0][5] >= 2).only_enforce_if(~x[1][0])
    expected = [
        s for s in placements(6, 1) if (1, 0) in s or sum(r == c for r, c in s) - ((0, 5) in s) >= 2
    ]
    assert boards_of(built.to("dimacs"), 6) == sorted(expected)


def test_cpsat_text_reads_back():
    model = cpsat_model_in(sb.build_model(UNIQUE).to("cpsat"))
    assert (
        sb.check_unique(model, map(model.get_bool_var_from_proto_index, range(16))).verdict
        == "unique"
    )


def accepted(cnf, drat):
    return dratify.check_proof(dratify.parse_dimacs(cnf), drat).ok


@pytest.mark.parametrize(
    "options", [{"preset": "easy"}, {"preset": "hard"}, {"size": 14, "level": 4}]
)
def test_an_independent_checker_accepts_the_certificate(options):
    certificate = sb.prove(sb.generate(seed=1, **options))
    assert accepted(certificate.cnf, certificate.drat)


def test_the_checker_rejects_a_damaged_certificate():
    certificate = sb.prove(sb.generate("hard", seed=1))
    steps, clauses = certificate.drat.splitlines(), certificate.cnf.splitlines()
    assert not accepted(certificate.cnf, "\n".join([*steps[: len(steps) // 4], "0"]))
    assert not accepted("\n".join([*clauses[:-1], "1 -1 0"]), certificate.drat)


def test_the_formula_is_the_rules_and_one_more_clause(tmp_path):
    sb.prove(BLOCKED).save(tmp_path / "proof")
    *rules, last = (tmp_path / "proof" / "uniqueness.cnf").read_text().splitlines()
    puzzle = sb.load(tmp_path / "proof" / "puzzle.json")
    assert boards_of("\n".join(rules), 4) == brute_force(BLOCKED) == [puzzle.solution]
    assert last.split() == [*(str(-4 * row - column - 1) for row, column in puzzle.solution), "0"]
    assert "r * N + c + 1" in (tmp_path / "proof" / "README.txt").read_text()


@pytest.mark.parametrize(
    ("puzzle", "why"), [(TWO_WAYS, "more than one"), (UNSOLVABLE, "no solution")]
)
def test_only_a_unique_puzzle_can_be_proved(puzzle, why):
    with pytest.raises(sb.NotUniqueError, match=why):
        sb.prove(puzzle)


@pytest.mark.parametrize("formulation", ["plain", "ladder", "clumps", "probing", "lp"])
def test_a_model_is_counted_by_boards(formulation):
    built = sb.build_model(stripes(6, 1), formulation)
    built.model.add(sum(built.cells[i][i] for i in range(6)) != 1)
    built.model.maximize(built.model.new_int_var(0, 500, "spare"))
    expected = [p for p in brute_force(built.puzzle) if sum(r == c for r, c in p) != 1]
    assert sorted(sb.solutions(built)) == expected
    assert sb.count(built).to_record() == {"count": len(expected), "exact": True}
    assert sb.count(built, 5).to_record() == {"count": 5, "exact": False}
    assert sb.shares(built).grid[0, 0] == sum((0, 0) in p for p in expected) / len(expected)


def test_the_backbone_and_the_certificate_of_a_model():
    built = sb.build_model(stripes(5, 1))
    built.model.add(built.cells[0][0] == 1)
    assert sb.backbone(built).stars == ((0, 0),)
    with pytest.raises(sb.NotUniqueError):
        sb.prove(built)
    built.model.add(built.cells[1][2] + built.cells[2][2] != 1)
    certificate = sb.prove(built)
    assert certificate.puzzle.solution == sb.backbone(built).stars == sb.solve(built).solutions[0]
    assert accepted(certificate.cnf, certificate.drat)
    built.model.add(2 * built.cells[0][0] + 3 * built.cells[4][4] <= 4)
    with pytest.raises(sb.FormatError, match="cannot encode"):
        sb.prove(built)


def test_many_workers_alone_prove_nothing(monkeypatch):
    solve = cp_model.CpSolver.solve

    def faulty(solver, *arguments):
        status = solve(solver, *arguments)
        return cp_model.INFEASIBLE if solver.parameters.num_workers >= 10 else status

    monkeypatch.setattr(cp_model.CpSolver, "solve", faulty)
    assert sb.solve(stripes(5, 1), workers=10).verdict == "multiple"
    assert sb.build_model(stripes(5, 1)).solve(workers=16).verdict == "multiple"


def test_another_models_variable_is_refused():
    one, other = cp_model.CpModel(), cp_model.CpModel()
    own, foreign = one.new_bool_var("x"), other.new_bool_var("x")
    one.add(own == 1)
    for variable in foreign, ~foreign:
        with pytest.raises(sb.InputError, match="another model"):
            sb.check_unique(one, [own, variable])
    assert sb.check_unique(one, [~own]).verdict == "unique"
    assert sb.check_unique(one.clone(), [own]).verdict == "unique"
    with pytest.raises(sb.InputError, match="another model"):
        sb.check_unique(sb.build_model(UNIQUE).model, sb.build_model(stripes(4, 1)).variables)
