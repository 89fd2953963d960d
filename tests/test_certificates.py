"""The `check.py` of a certificate accepts every true one, and no forged one."""

import ast
import json
import pickle
import subprocess
import sys
from dataclasses import replace
from functools import cache

import dratify
import pytest
from boards import DATA
from hypothesis import given
from variants import small_variants

import starbattle as sb
from starbattle.research.certificate_check import Propagation, check

VERDICTS = "unsolvable", "unique", "multiple"


@cache
def certificate(verdict):
    """A certificate at 10/2, whose proof needs more than unit propagation."""
    boards = sb.sample_layouts(10, 2, count=500, method="walk", min_region=7, seed=1)
    for board in [sb.generate("hard", seed=1)] if verdict == "unique" else boards:
        made = sb.prove(board, any_verdict=True)
        if made.verdict == verdict and (verdict == "multiple" or made.drat.count("\n") > 30):
            return made
    raise AssertionError(f"no board was {verdict}")


def run_check(folder):
    """Run it with no packages, and with assertions off."""
    command = [sys.executable, "-I", "-S", "-O", "check.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("verdict", VERDICTS)
def test_a_true_certificate_is_verified(verdict, tmp_path):
    made = certificate(verdict)
    made.save(tmp_path)
    done = run_check(tmp_path)
    assert (done.returncode, done.stdout) == (0, f"VERIFIED: {verdict}\n")
    assert sb.solve(sb.load(tmp_path / "puzzle.json")).verdict == verdict
    assert (
        verdict == "multiple" or dratify.check_proof(dratify.parse_dimacs(made.cnf), made.drat).ok
    )
    assert pickle.loads(pickle.dumps(made)) == made


def test_the_checker_imports_only_the_standard_library(tmp_path):
    certificate("unique").save(tmp_path)
    nodes = list(ast.walk(ast.parse((tmp_path / "check.py").read_text())))
    names = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    names |= {node.names[0].name for node in nodes if isinstance(node, ast.Import)}
    assert {name.partition(".")[0] for name in names} <= sys.stdlib_module_names


@given(small_variants)
def test_any_variant_gets_its_true_verdict(tmp_path_factory, variant):
    (puzzle, every), folder = variant, tmp_path_factory.mktemp("proof")
    sb.prove(puzzle, any_verdict=True).save(folder)
    assert check(folder) == VERDICTS[min(len(every), 2)]


def test_marks_are_givens(tmp_path):
    made = certificate("multiple")
    game = sb.Game(made.puzzle).mark(set(made.rival) - set(made.puzzle.solution), "x")
    sb.prove(game.mark(made.puzzle.solution, "*")).save(tmp_path)
    assert check(tmp_path) == "unique, given the marks in puzzle.json"


def moved_cell(record):
    """Give a cell without a star to the region on its left, so that the solution still holds."""
    stars = [*record.get("solution", []), *record.get("rival", [])]
    row = record["regions"][9]
    column = next(at for at in range(1, 10) if row[at] != row[at - 1] and [9, at] not in stars)
    row[column] = row[column - 1]


RECORD_FORGERIES = {
    "a moved cell": (moved_cell, "not that of puzzle.json"),
    "other stars": (lambda it: it.update(stars=1), "breaks the rules|not that of"),
    "a rule": (lambda it: it.update(format=3, rules={"apart": "side"}), "not that of puzzle.json"),
    "a rule that readers skip": (lambda it: it.update(rules={"apart": "king"}), "the format"),
    "a rule that only readers see": (lambda it: it.update(Rules={"apart": "none"}), "unknown key"),
    "a null count": (lambda it: it.update(format=3, rules={"regions": None}), "unknown rule"),
    "an unknown rule": (lambda it: it.update(rules={"cages": 1}), "unknown rule"),
    "a size": (lambda it: it.update(size=9), "wrong size"),
    "a short row": (lambda it: it["regions"][3].pop(), "wrong shape"),
    "a mark": (lambda it: it.update(marks=["x" + "." * 9] + ["." * 10] * 9), "rules|not that of"),
    "a verdict": (lambda it: it.update(verdict="true"), "do not fit the verdict"),
}
CLAIMS = [
    ("unique", lambda it: it["solution"].pop(), "breaks the rules"),
    ("unique", lambda it: it["solution"].append(it["solution"][0]), "twice"),
    ("unique", lambda it: it.update(verdict="unsolvable") or it.pop("solution"), "not that of"),
    ("unique", lambda it: it.update(verdict="multiple", rival=it["solution"][::-1]), "do not fit"),
    ("multiple", lambda it: it["rival"].pop(), "breaks the rules"),
    ("multiple", lambda it: it.update(verdict="unique") or it.pop("rival"), "empty clause"),
    *((verdict, *forgery) for forgery in RECORD_FORGERIES.values() for verdict in VERDICTS),
]


@pytest.mark.parametrize(("verdict", "forge", "complaint"), CLAIMS)
def test_a_forged_puzzle_is_refused(verdict, forge, complaint, tmp_path):
    certificate(verdict).save(tmp_path)
    record = json.loads((tmp_path / "puzzle.json").read_text())
    forge(record)
    (tmp_path / "puzzle.json").write_text(json.dumps(record))
    with pytest.raises(SystemExit, match=complaint):
        check(tmp_path)


def test_a_key_that_is_given_twice_is_refused(tmp_path):
    certificate("unique").save(tmp_path)
    path = tmp_path / "puzzle.json"
    path.write_text('{"stars": 1, ' + path.read_text()[1:])
    with pytest.raises(SystemExit, match="given twice"):
        check(tmp_path)


def lines(change):
    return lambda text: "".join(f"{line}\n" for line in change(text.splitlines()))


@pytest.mark.parametrize("verdict", ["unique", "unsolvable"])
@pytest.mark.parametrize(
    ("name", "forge", "complaint"),
    [
        ("cnf", lines(lambda old: [*old, "1 0", "-1 0"]), "not that of puzzle.json"),
        ("cnf", lines(lambda old: old[:9] + old[10:]), "not that of puzzle.json"),
        ("cnf", lines(lambda old: ["p cnf 1 1", *old[1:]]), "first line"),
        ("cnf", lines(lambda old: [*old[:-1], "0 " + old[-1]]), "not one clause"),
        ("drat", lines(lambda old: []), "does not end"),
        ("drat", lines(lambda old: old[:-1]), "does not end"),
        ("drat", lines(lambda old: ["0"]), "step 1 of"),
        ("drat", lines(lambda old: [*old[: len(old) // 4], "0"]), "does not follow"),
        ("drat", lines(lambda old: ["99999 0", "-99999 0", "0"]), "step 1 of"),
    ],
)
def test_a_forged_formula_or_proof_is_refused(verdict, name, forge, complaint, tmp_path):
    made = certificate(verdict)
    replace(made, **{name: forge(getattr(made, name))}).save(tmp_path)
    with pytest.raises(SystemExit, match=complaint):
        check(tmp_path)


def test_a_true_proof_of_another_formula_is_refused(tmp_path):
    """An ambiguous board is passed off as unique, by a proof that took hidden givens."""
    board = certificate("multiple").puzzle
    replace(sb.prove(sb.fewest_givens(board).game), marks=None).save(tmp_path)
    done = run_check(tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "not that of puzzle.json" in done.stderr


@pytest.mark.parametrize("name", ["puzzle.json", "uniqueness.cnf", "uniqueness.drat"])
def test_a_missing_file_is_named(name, tmp_path):
    certificate("unique").save(tmp_path)
    (tmp_path / name).unlink()
    done = run_check(tmp_path)
    assert done.returncode == 1
    assert name in done.stderr


def test_a_deleted_clause_proves_nothing():
    known = Propagation()
    for clause in {1, 2}, {-2, 3}:
        known.add(clause)
    assert known.implies({1, 3})
    known.delete({3, -2})
    assert not known.implies({1, 3})


def test_the_command_certifies_any_verdict(call, tmp_path):
    board = certificate("multiple").puzzle.to("line")
    assert call("prove", board, "-o", "proof").status == 1
    assert call("prove", board, "-o", "proof", "--any-verdict").status == 0
    assert check(tmp_path / "proof") == "multiple"
    assert "more than one solution" in (tmp_path / "proof" / "README.txt").read_text()


def test_a_certificate_grows_with_the_cells():
    certificate = sb.prove(sb.load(DATA / "cases" / "slow-one-big-region.json"))
    assert certificate.cnf.count("\n") < 40 * 64**2


def test_a_proof_that_is_cut_off_is_no_certificate(monkeypatch):
    from pysat.solvers import Solver

    whole = Solver.get_proof
    monkeypatch.setattr(Solver, "get_proof", lambda solver: whole(solver)[:-1])
    with pytest.raises(sb.SolverError, match="cut off"):
        sb.prove(sb.generate("hard", seed=1))
