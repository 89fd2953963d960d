"""Output files: when they are replaced, how they are locked, and pipes in their place."""

import errno
import json
import os
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from itertools import count

import pytest
from boards import UNIQUE, stripes
from processes import STARBATTLE

import starbattle as sb
from starbattle.batch import many
from starbattle.batch.journal import Journal
from starbattle.support import lock

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and locks")
BATCH = "generate", "easy", "--seed", 1, "--count", 2, "--format", "json"
LARGE = stripes(20, 2).to("line")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("old", ["my notes\n", '{"format": 1, "size": 8, "st', None])
@pytest.mark.parametrize("format", ["json", "text"])
@pytest.mark.parametrize(
    ("error", "status"),
    [(sb.TimeLimitError, 3), (sb.SolverError, 70), (KeyboardInterrupt, 130)],
)
def test_force_replaces_nothing_until_there_is_a_puzzle(
    old, format, error, status, call, tmp_path, monkeypatch
):
    def fail(*_):
        raise error

    monkeypatch.setattr(many, "make", fail)
    if old:
        (tmp_path / "out").write_text(old)
    assert call("generate", "easy", "--format", format, "--force", "-o", "out").status == status
    assert contents(tmp_path) == ({"out": old} if old else {})


@pytest.mark.parametrize("format", ["json", "text"])
@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(([each, LARGE], "out") for each in ("solve", "hint", "explain", "rate", "count")),
        (["repair", LARGE], "out"),
        (["generate", "--size", 20, "--stars", 4, "--force"], "out"),
        (["draw", LARGE, "--show", "solution"], "out.svg"),
        (["play", LARGE], "out.html"),
        (["book", LARGE], "out.pdf"),
    ],
    ids=lambda each: each[0] if isinstance(each, list) else each,
)
def test_a_command_that_finds_nothing_in_time_keeps_the_old_file(
    command, name, format, call, tmp_path
):
    (tmp_path / name).write_text("old")
    assert call(*command, "--time-limit", 0, "--format", format, "-o", name).status == 3
    assert contents(tmp_path) == {name: "old"}


def test_a_new_file_gets_the_verdict_unknown(call, tmp_path):
    assert call("solve", LARGE, "--time-limit", 0, "--format", "json", "-o", "out").status == 3
    assert json.loads((tmp_path / "out").read_text())["verdict"] == "unknown"


def test_a_certificate_replaces_all_its_files_or_none(tmp_path):
    sb.prove(UNIQUE).save(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(UnicodeError):
        replace(sb.prove(sb.generate("easy", seed=1)), drat="\ud800").save(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["README.txt", "check.py", "puzzle.json", "uniqueness.cnf"])
@pytest.mark.parametrize("has_certificate", [False, True])
def test_a_certificate_replaces_only_an_earlier_one(name, has_certificate, call, tmp_path):
    (folder := tmp_path / "proof").mkdir()
    for board in (UNIQUE, sb.generate("easy", seed=1)) if has_certificate else ():
        assert call("prove", board.to("line"), "-o", folder).status == 0
    with (folder / name).open("a") as file:
        file.write("my notes\n")
    before, done = contents(folder), call("prove", UNIQUE.to("line"), "-o", folder)
    assert (done.status, name in done.err, contents(folder)) == (2, True, before)
    with pytest.raises(sb.InputError, match="would be lost"):
        sb.prove(UNIQUE).save(folder)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(([each, UNIQUE.to("line")], "out") for each in ("rate", "convert", "play")),
        *(([each, UNIQUE.to("line")], "out.pdf") for each in ("draw", "book", "poster")),
        (["generate", "easy", "--force"], "out"),
        (["census", "--size", 4], "out"),
    ],
    ids=lambda each: each[0] if isinstance(each, list) else each,
)
def test_no_writer_replaces_a_file_that_a_run_holds(command, name, call, tmp_path, monkeypatch):
    monkeypatch.setattr(lock, "_WAIT", 0)
    with closing(Journal(tmp_path / name, "{")) as journal:
        journal.append("{}")
        done = call(*command, "-o", name)
    assert (done.status, "another run" in done.err) == (2, True)
    assert contents(tmp_path) == {name: "{}\n"}


def test_nor_does_a_writer_that_waited_for_that_run_to_end(call, tmp_path, monkeypatch):
    journal, state, looks = Journal(tmp_path / "out", "{"), lock._state, count()

    def ending_meanwhile(path):
        found = state(path)
        if next(looks) == 1:
            journal.append("{}")
            journal.close()
        return found

    monkeypatch.setattr(lock, "_state", ending_meanwhile)
    assert call("rate", UNIQUE.to("line"), "-o", "out").status == 2
    assert contents(tmp_path) == {"out": "{}\n"}


def test_a_run_stops_if_its_file_was_replaced(tmp_path):
    with closing(Journal(tmp_path / "out", "{")) as journal:
        (tmp_path / "new").write_text("mine")
        (tmp_path / "new").replace(tmp_path / "out")
        with pytest.raises(sb.InputError, match="another run"):
            journal.append("{}")
    assert contents(tmp_path) == {"out": "mine"}


@posix
@pytest.mark.parametrize("code", ["ENOLCK", "ENOSYS", "EOPNOTSUPP"])
def test_a_batch_is_locked_where_flock_fails(code, call, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(getattr(errno, code), code)

    monkeypatch.setattr("fcntl.flock", fail)
    monkeypatch.setattr(lock, "_WAIT", 0)
    with closing(Journal(tmp_path / "out", "{")):
        assert "another run" in call(*BATCH, "-o", "out").err
    assert call(*BATCH, "-o", "out").status == 0
    assert contents(tmp_path) == {"out": call(*BATCH).out}


KILLED_ELSEWHERE = """
import os, socket
socket.gethostname = lambda: "elsewhere"
from starbattle.batch import journal
from starbattle.support import lock
lock._LEASE = 0.2
held = journal.Journal("out", "{")
os._exit(9)
"""


def test_the_lock_of_a_run_killed_on_another_machine_expires(call, tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-c", KILLED_ELSEWHERE], cwd=tmp_path, check=False)
    (left,) = tmp_path.glob(".*.lock")
    assert "elsewhere" in left.read_text()
    monkeypatch.setattr(lock, "_LEASE", 0.2)
    assert call(*BATCH, "-o", "out").status == 0
    assert contents(tmp_path) == {"out": call(*BATCH).out}


@posix
def test_a_suspended_run_keeps_its_file(call, tmp_path, monkeypatch):
    code = KILLED_ELSEWHERE.replace('socket.gethostname = lambda: "elsewhere"', "import signal")
    code = code.replace("os._exit(9)", "held.append('{}'); os.kill(os.getpid(), signal.SIGSTOP)")
    monkeypatch.setattr(lock, "_LEASE", 0.2)
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path) as stopped:
        os.waitpid(stopped.pid, os.WUNTRACED)
        status = call(*BATCH, "--force", "-o", "out").status
        stopped.kill()
    assert (status, (tmp_path / "out").read_text()) == (2, "{}\n")


def test_a_run_stops_if_another_has_added_to_its_file(tmp_path):
    with closing(Journal(tmp_path / "out", "{")) as journal:
        journal.append("{}")
        (tmp_path / "out").write_text("{}\n{}\n")
        with pytest.raises(sb.InputError, match="another run"):
            journal.append("{}")
    assert contents(tmp_path) == {"out": "{}\n{}\n"}


@pytest.mark.parametrize("format", ["json", "grid"])
def test_a_long_name_and_a_missing_folder(format, call, tmp_path):
    assert call(*BATCH, "--format", format, "-o", "星" * 80).status == 0
    done = call(*BATCH, "--format", format, "-o", "missing/out")
    assert "error: missing/out: No such file" in done.err
    assert list(contents(tmp_path)) == ["星" * 80]


@posix
@pytest.mark.parametrize(
    ("command", "lines"),
    [
        ([*BATCH, "-o"], 2),
        ([*BATCH, "--format", "line", "-o"], 2),
        (["census", "--size", 4, "--format", "json", "-o"], 1),
        (["census", "--size", 4, "--equal", "--store"], 36),
    ],
)
def test_a_named_pipe_takes_the_output(command, lines, call, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        assert call(*command, pipe).status == 0
        assert reader.read().count("\n") == lines
    assert list(tmp_path.iterdir()) == [pipe]


@posix
@pytest.mark.parametrize("onward", [">> log", "| cat >> log"])
def test_standard_output_by_name(onward, call, tmp_path):
    (tmp_path / "log").write_text("old\n")
    command = " ".join(map(str, [*STARBATTLE, *BATCH, "-o", "/dev/stdout", onward]))
    subprocess.run(command, shell=True, cwd=tmp_path, check=True)
    assert contents(tmp_path) == {"log": "old\n" + call(*BATCH).out}
