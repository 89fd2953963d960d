"""Slow boards, odd machines and mistaken calls."""

import json
import os
import subprocess
import sys
import threading

import pytest
from boards import DATA, UNIQUE, stripes
from ortools.sat.python import cp_model
from processes import STARBATTLE
from pypdf import PdfReader

import starbattle as sb
from starbattle.support import limits, progress

SLOW = sb.load(DATA / "cases" / "slow-diagonals.txt")


@pytest.fixture
def short_budget(monkeypatch):
    monkeypatch.setattr(limits, "BUDGET", 0.3)


def test_a_hint_ends_within_its_budget(short_budget):
    with pytest.raises(sb.TimeLimitError, match="--time-limit"):
        sb.hint(SLOW)


@pytest.mark.parametrize("board", [SLOW, stripes(64, 1)], ids=["diagonals", "stripes"])
def test_a_page_is_written_with_the_hints_found_in_its_budget(board, short_budget, caplog):
    assert sb.page(board).startswith("<!doctype html>")
    assert "The page may lack hard steps" in caplog.text
    with pytest.raises(sb.TimeLimitError):
        sb.page(board, time_limit=0.1)


def test_a_book_leaves_a_slow_puzzle_unrated(short_budget, tmp_path):
    sb.book([UNIQUE, SLOW], tmp_path / "book.pdf", per_page=2)
    text = PdfReader(tmp_path / "book.pdf").pages[1].extract_text()
    assert "level 1" in text
    assert "no rating in time" in text


@pytest.mark.parametrize("watched", [True, False])
def test_a_long_question_shows_a_watcher_that_it_is_working(watched, monkeypatch, capsys):
    monkeypatch.setattr(progress, "is_watched", lambda: watched)
    monkeypatch.setattr(progress, "_DELAY", 0.01)
    assert not sb.count(stripes(20, 2), time_limit=0.5).exact
    assert ("counting [" in capsys.readouterr().err) == watched


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_command_shows_that_it_is_working_on_a_terminal_of_no_size():
    ours, theirs = os.openpty()
    command = [*STARBATTLE, "count", stripes(20, 2).to("line"), "--time-limit", "2"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, check=False)
    os.write(theirs, b"end")
    assert b"working [" in os.read(ours, 4096)
    os.close(ours), os.close(theirs)


def test_sampling_obeys_its_limit():
    with pytest.raises(sb.TimeLimitError):
        list(sb.sample_placements(10, 2, count=10**7, time_limit=0.5))


def test_a_certificate_grows_with_the_cells():
    certificate = sb.prove(sb.load(DATA / "cases" / "slow-one-big-region.json"))
    assert certificate.cnf.count("\n") < 40 * 64**2


def test_a_proof_that_is_cut_off_is_no_certificate(monkeypatch):
    from pysat.solvers import Solver

    whole = Solver.get_proof
    monkeypatch.setattr(Solver, "get_proof", lambda solver: whole(solver)[:-1])
    with pytest.raises(sb.SolverError, match="cut off"):
        sb.prove(sb.generate("hard", seed=1))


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


def test_what_cannot_travel_between_workers():
    def measure(size, stars, seed):
        return threading.Lock() if seed == 2 else seed

    table = sb.sweep(measure, sizes=[4], stars=[1], seeds=range(5), jobs=2)
    assert list(table.status) == ["ok", "ok", "failed", "ok", "ok"]
    assert "plain data" in table.error[2]
    lock = threading.Lock()
    with pytest.raises(sb.InputError, match="cannot be sent"):
        sb.sweep(lambda **_: lock.locked(), sizes=[4], stars=[1], seeds=range(5), jobs=2)


FORK = """
import os, sys, threading, time
import starbattle as sb
make = lambda: sb.generate("easy", seed=1, technique=sys.argv[2] or None)
threading.Thread(target=make).start()
while sys.argv[1] not in sys.modules:
    time.sleep(0.001)
if not (child := os.fork()):
    print(make().to("json"), flush=True)
    os._exit(0)
os.waitpid(child, 0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    ("loading", "technique"),
    [
        ("numba", ""),
        ("numba.np.arraymath", ""),
        ("starbattle.generation.planner.goals", ""),
        ("starbattle.explaining.techniques", "confinement"),
    ],
)
@pytest.mark.heavy
def test_a_fork_during_another_threads_first_call(loading, technique):
    out = subprocess.check_output([sys.executable, "-c", FORK, loading, technique], timeout=100)
    assert json.loads(out)["recipe"]["seed"] == 1


def test_only_an_interrupt_gives_status_130(call, monkeypatch):
    def fail(*_, **__):
        raise EOFError

    monkeypatch.setattr(sb, "rate", fail)
    with pytest.raises(RuntimeError, match="ended early"):
        call("rate", UNIQUE.to("line"))


@pytest.mark.parametrize(
    ("title", "seen"),
    [("שלום 12", "12 םולש"), ("سلام", "\ufee1\ufefc\ufeb3")],
)
def test_a_title_that_runs_from_right_to_left(title, seen, tmp_path, monkeypatch):
    from reportlab.pdfgen.textobject import PDFTextObject

    from starbattle.render import lettering

    set_runs = []
    monkeypatch.setattr(lettering, "_font_for", lambda sign: "Helvetica")
    monkeypatch.setattr(PDFTextObject, "textOut", lambda _, signs: set_runs.append(signs))
    sb.book([UNIQUE], tmp_path / "book.pdf", title=title)
    assert set_runs[0] == seen
    assert PdfReader(tmp_path / "book.pdf").metadata.title == title


def test_a_title_that_would_be_set_wrongly_is_refused(tmp_path):
    with pytest.raises(sb.InputError, match="Devanagari"):
        sb.book([UNIQUE], tmp_path / "book.pdf", title="सितारे")
