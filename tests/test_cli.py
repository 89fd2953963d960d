import json
import os
import subprocess
import sys

import pytest
from boards import (
    DATA,
    TWO_WAYS,
    UNIQUE,
    UNIQUE_STARS,
    UNSOLVABLE,
    cpsat_model_in,
    json_lines,
    stripes,
)

import starbattle as sb

GOOD = UNIQUE.to("json")
SOLVED = sb.Game(UNIQUE).mark(UNIQUE_STARS, "*")
STARS = [list(star) for star in UNIQUE_STARS]


def test_generate_prints_a_board_and_its_seed(call):
    done = call("generate", "hard", "--seed", "42")
    assert done.status == 0
    assert done.out.startswith(str(sb.generate("hard", seed=42)))
    assert "proved unique" in done.out
    assert "seed 42" in done.out


def test_a_drawn_seed_is_recorded(call):
    (record,) = json_lines(call("generate", "easy", "--format", "json").out)
    assert sb.regenerate(record["recipe"]) == sb.parse(json.dumps(record))


def test_generate_reports_statistics(call):
    (record,) = json_lines(call("generate", "--seed", 1, "--stats", "--format", "json").out)
    assert {"place", "grow", "reshape", "certify"} <= set(record["stats"]["seconds"])
    assert "solver calls" in call("generate", "--seed", 1, "--stats").err


def test_a_request_beyond_the_map_warns_before_it_starts(run):
    done = run("generate", "--size", 64, "--stars", 12, "--level", 5, "--time-limit", 0)
    assert done.returncode == 3
    assert done.stderr.index("warning") < done.stderr.index("time limit of 0 s")


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (["solve"], {"verdict": "unique", "solutions": [STARS]}),
        (["solve", "--solver", "backtrack"], {"verdict": "unique", "solutions": [STARS]}),
        (["explain"], {"solved": True}),
        (["hint"], {"level": 1, "wrong": []}),
        (["rate"], {"level": 1, "rater": 3, "verdict": "unique"}),
        (["count"], {"count": 1, "exact": True}),
        (["repair", "--seed", 1], {"moved": [], "solution": STARS}),
        (["convert"], json.loads(GOOD)),
    ],
)
def test_every_question_as_json_and_as_text(call, args, expected):
    done = call(*args, GOOD, "-", "--format", "json", stdin=GOOD)
    assert done.status == 0
    assert [record | expected for record in json_lines(done.out)] == json_lines(done.out)
    assert len(json_lines(done.out)) == 2
    text = call(*args, GOOD)
    assert text.status == 0
    assert text.out.strip()
    assert not text.out.startswith("{")


def test_any_verdict_is_an_answer(call):
    done = call("solve", TWO_WAYS.to("puzzlink"), UNSOLVABLE.to("line"), "--format", "json")
    assert [record["verdict"] for record in json_lines(done.out)] == ["multiple", "unsolvable"]
    assert done.status == 0
    (rating,) = json_lines(call("rate", TWO_WAYS.to("json"), "--format", "json").out)
    assert (rating["verdict"], rating["level"], rating["score"]) == ("multiple", None, None)


def test_check(call):
    assert call("check", SOLVED.to("json")).status == 0
    done = call("check", SOLVED.cycle(0, 0).to("json"), "--format", "json")
    assert done.status == 1
    assert json.loads(done.out) == {
        "fingerprint": SOLVED.puzzle.fingerprint,
        "solved": False,
        "touching": [[0, 0], [0, 1]],
        "overfull": [{"kind": kind, "index": 0} for kind in ("row", "column", "region")],
    }


@pytest.mark.parametrize(
    ("args", "status", "message"),
    [
        (["generate", "--size", 7, "--stars", 2], 2, "at least 8"),
        (["generate", "--size", 257], 2, "4 to 256"),
        (["generate", "tough"], 2, "easy"),
        (["generate", "hard", "--symmetry", "mirror"], 2, "never unique"),
        (["generate", "--size", 25, "--time-limit", 0], 3, "time limit"),
        (["generate", "--jobs", 2, "--scheduler", "tcp://127.0.0.1:1"], 2, "not both"),
        (["solve", "missing.txt"], 2, "missing.txt: cannot be read"),
        (["solve", "-"], 2, "empty"),
        (["solve", GOOD, "--stars", 2], 2, "--stars says 2"),
        (["solve", GOOD, "--time-limit", "nan"], 2, "time limit"),
        (["solve", GOOD, "-o", "no/such/folder"], 2, "no/such/folder"),
        (["count", stripes(20, 2).to("json"), "--time-limit", 0.1], 3, "time limit"),
        (["prove", TWO_WAYS.to("json"), "-o", "proof"], 1, "more than one"),
        (["repair", stripes(6, 2).to("json")], 1, "do not fit"),
        (["draw", GOOD, "-o", "board.gif"], 2, ".svg"),
        (["convert", stripes(27, 1).to("json"), "--format", "line"], 2, "26 regions"),
    ],
)
def test_exit_statuses(call, tmp_path, args, status, message):
    done = call(*args)
    assert done.status == status
    assert message in done.err
    assert not list(tmp_path.iterdir())


def test_a_time_limit_gives_unknown(call):
    done = call("solve", GOOD, "--time-limit", 0, "--format", "json")
    assert (done.status, json.loads(done.out)["verdict"]) == (3, "unknown")


def test_a_bad_puzzle_costs_only_itself(call, tmp_path):
    (tmp_path / "many.txt").write_text(f"{GOOD}\n{GOOD[:40]}\n{GOOD}\n")
    done = call("solve", "many.txt", "--format", "json")
    first, bad, last = json_lines(done.out)
    assert first["verdict"] == last["verdict"] == "unique"
    assert bad["error"].startswith("many.txt, line 2: ")
    assert done.status == 2


def test_assumed_stars_are_announced_and_questioned(call):
    regions = [[0] * 10, *([row] + [9] * 9 for row in range(1, 10))]
    ambiguous = sb.Puzzle(regions, 1).to("task")
    done = call("solve", ambiguous)
    assert "assuming 2 stars" in done.err
    assert "--stars 1" in done.err
    queens = sb.generate(size=10, stars=1, seed=1).to("task")
    assert "exactly one" in call("solve", queens, "--stars", 1).out


@pytest.mark.parametrize(
    ("command", "name"),
    [("convert", "a"), ("solve", "a"), ("draw", "a.svg"), ("book", "a.pdf"), ("play", "a.html")],
)
def test_an_input_is_never_overwritten(call, tmp_path, command, name):
    (tmp_path / name).write_text(GOOD)
    (tmp_path / f"link-{name}").symlink_to(name)
    for output in name, f"./{name}", f"link-{name}":
        assert call(command, name, "-o", output).status == 2
    assert (tmp_path / name).read_text() == GOOD


def test_a_failure_leaves_the_output_as_it_was(call, tmp_path):
    (tmp_path / "out").write_text("precious")
    assert call("convert", "missing.txt", "-o", "out").status == 2
    assert call("generate", "-o", "out").status == 2
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "precious")]


@pytest.mark.parametrize("show", ["marks", "solution", "hint", "backbone", "shares"])
def test_draw(call, tmp_path, show):
    assert call("draw", GOOD, TWO_WAYS.to("json"), "--show", show, "-o", "b.svg").status == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["b-1.svg", "b-2.svg"]


def test_the_commands_that_make_files(call, tmp_path):
    sample = DATA / "spellings" / "sbn.txt"
    for command, output in ("prove", "proof"), ("book", "book.pdf"), ("play", "page.html"):
        done = call(command, sample, "-o", output, "--format", "json")
        assert (done.status, json.loads(done.out)["output"]) == (0, output)
    assert (tmp_path / "proof" / "uniqueness.cnf").read_text().startswith("p cnf")
    assert (tmp_path / "book.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "page.html").read_text().startswith("<!doctype html>")


@pytest.mark.parametrize(
    "code", ["import starbattle", "from starbattle.__main__ import start; start()"]
)
def test_starting_loads_no_solver(code):
    report = "lambda: print(sorted({'ortools', 'numba', 'pandas'} & set(sys.modules)))"
    script = f"import atexit, sys; atexit.register({report}); {code}"
    done = subprocess.run([sys.executable, "-c", script, "--help"], capture_output=True, text=True)
    assert done.stdout.endswith("[]\n")


def test_a_closed_pipe_is_no_error():
    command = [sys.executable, "-m", "starbattle", "generate", "easy", "--count", "5000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
        assert process.wait() == 0


def test_a_terminal_without_unicode_gets_ascii(run):
    plain = {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LC_ALL": "C"}
    done = run("solve", GOOD, "--solver", "backtrack", env=plain)
    assert done.returncode == 0
    assert done.stdout.isascii()
    assert done.stdout.count("*") == 4


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_long_work_shows_progress_in_a_terminal():
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    command = ["generate", "--size=180", "--stars=18", "--seed=0", "--time-limit=3"]
    subprocess.run([sys.executable, "-m", "starbattle", *command], stderr=theirs, timeout=120)
    os.close(theirs)
    assert b"cells open" in os.read(ours, 100_000)
    os.close(ours)


def test_a_missing_extra_names_its_install_command(call, monkeypatch):
    monkeypatch.setitem(sys.modules, "pysat.solvers", None)
    done = call("prove", GOOD, "-o", "proof")
    assert done.status == 2
    assert 'pip install ".[proof]"' in done.err


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--format", "line"], "26 regions"), (["--scheduler", ""], "tcp://host:8786")],
)
def test_what_cannot_work_is_refused_before_generating(call, options, message):
    done = call("generate", "--size", 33, "--stars", 8, "--time-limit", 0, *options)
    assert done.status == 2
    assert message in done.err


def test_ctrl_c_in_the_import_of_a_compiled_library(run, tmp_path):
    (tmp_path / "ortools.py").write_text(
        "import signal\n"
        "try: signal.raise_signal(signal.SIGINT)\n"
        "except KeyboardInterrupt: raise ImportError('initialization failed') from None\n"
    )
    done = run("generate")
    assert (done.returncode, done.stderr) == (130, "interrupted\n")


@pytest.mark.parametrize(
    "command", ["solve", "count", "rate", "hint", "explain", "check", "repair"]
)
def test_an_answer_in_json_names_its_puzzle(call, command):
    puzzle = SOLVED.puzzle
    named = json.dumps(json.loads(puzzle.to("json")) | {"ID": "007"})
    done = call(command, "-", "--format", "json", stdin=f"{named}\n{puzzle.to('line')}\n")
    first, second = map(json.loads, done.out.splitlines())
    assert (first["id"], second["fingerprint"]) == ("007", puzzle.fingerprint)


def test_a_batch_becomes_a_benchmark_for_other_solvers(call, tmp_path):
    from ortools.sat.python import cp_model
    from pysat.formula import CNF
    from pysat.solvers import Solver

    puzzles = [
        sb.generate("hard", seed=1),
        sb.generate(size=7, rules=sb.Rules(wrap="both"), seed=1),
    ]
    batch = "\n".join(puzzle.to("json") for puzzle in puzzles)
    assert call("convert", "-", "--format", "dimacs", "-o", "p.cnf", stdin=batch).status == 0
    assert call("convert", "-", "--format", "cpsat", "-o", "models/", stdin=batch).status == 0
    piped = call("convert", "-", "--format", "dimacs", stdin=batch)
    assert (piped.status, piped.out.count("p cnf"), "-o FOLDER/" in piped.err) == (2, 1, True)
    for number, puzzle in enumerate(puzzles, 1):
        names = {f"r{row + 1}c{column + 1}" for row, column in puzzle.solution}
        formula = CNF(from_file=tmp_path / f"p-{number}.cnf")
        cells = dict(line.split()[1:] for line in formula.comments[2:])
        with Solver(bootstrap_with=formula) as solver:
            assert solver.solve()
            assert {cell for cell, it in cells.items() if int(it) in solver.get_model()} == names
        text = (tmp_path / "models" / f"puzzle-{number}.txt").read_text()
        model, solver = cpsat_model_in(text), cp_model.CpSolver()
        solver.parameters.catch_sigint_signal = False
        assert solver.solve(model) == cp_model.OPTIMAL
        cells = dict(line.split()[1:] for line in text.splitlines()[2:] if line.startswith("#"))
        assert {
            cell for cell, it in cells.items() if solver.response_proto.solution[int(it)]
        } == names
