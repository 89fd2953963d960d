"""The cache of compiled code saves time when it can, and never costs an answer."""

import os
import shutil
import subprocess
import sys

import pytest

from starbattle.compiled import cache
from starbattle.compiled.chance import Chance

DRAW = "from starbattle.compiled.chance import Chance; print(Chance(1).numbers(3))"
# The kernel is compiled only if it is not loaded, and compiling is then an error.
LOAD_ONLY = "import numba.core.dispatcher as d; d._FunctionCompiler.compile = None; "
# File modes do not bind the superuser, so every write is made to fail.
READ_ONLY = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); "
NO_NEW_FILES = "import tempfile; tempfile.TemporaryFile = lambda **_: open('/', 'w'); "


def start(folder, script=DRAW):
    options = {"env": os.environ | {"STARBATTLE_CACHE": str(folder)}, "text": True}
    return subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
    )


def notes(folder, before="", after=""):
    """What a run says on standard error. Its answer must be right."""
    out, err = start(folder, before + DRAW + after).communicate()
    assert out == f"{Chance(1).numbers(3)}\n", err
    return err


def test_two_first_runs_at_once_say_so_and_leave_a_sound_cache(tmp_path):
    first = [process.communicate() for process in (start(tmp_path), start(tmp_path))]
    assert {out for out, _ in first} == {f"{Chance(1).numbers(3)}\n"}
    assert any("Compiling" in err for _, err in first)
    assert notes(tmp_path, LOAD_ONLY) == ""


def test_only_the_first_run_says_that_it_compiles(tmp_path):
    assert "Compiling" in notes(tmp_path)
    more = "; from starbattle.generation.layout import Layout, measure; measure(Layout())"
    assert notes(tmp_path, after=more) == ""
    assert len(list(tmp_path.rglob("*.nbi"))) > 1


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.heavy
def test_a_damaged_cache_is_made_again(suffix, tmp_path):
    notes(tmp_path)
    for share in 0, 0.5:
        (path,) = tmp_path.rglob(f"*.{suffix}")
        os.truncate(path, int(share * path.stat().st_size))
        notes(tmp_path)
    assert notes(tmp_path, LOAD_ONLY) == ""


@pytest.mark.skipif(os.name != "posix", reason="needs resource limits")
def test_a_cache_that_cannot_be_saved_and_one_that_can_only_be_read(tmp_path):
    notes(tmp_path, READ_ONLY)
    notes(tmp_path)
    assert notes(tmp_path, READ_ONLY + NO_NEW_FILES + LOAD_ONLY) == ""


def test_with_nowhere_to_write_there_is_no_cache(tmp_path):
    (tmp_path / "file").touch()
    assert "STARBATTLE_CACHE" in notes(tmp_path / "file" / "cache")


@pytest.mark.parametrize("locator", ["InTreeCacheLocator", "IPythonCacheLocator", "no.Such"])
@pytest.mark.heavy
def test_numbas_choice_of_locator_does_not_move_the_cache(locator, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_LOCATOR_CLASSES", locator)
    notes(tmp_path)
    assert list(tmp_path.rglob("*.nbi"))
    assert notes(tmp_path, LOAD_ONLY) == ""


@pytest.mark.parametrize("jobs", [1, 2])
def test_with_numba_switched_off_the_command_says_why_it_cannot_work(jobs, run):
    done = run("generate", "easy", "--jobs", jobs, env={"NUMBA_DISABLE_JIT": "1"})
    assert done.returncode == 2
    assert done.stderr.startswith("error: NUMBA_DISABLE_JIT is set")
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        ("propagation/room.py", True),
        ("propagation/propagators/__init__.py", True),
        ("game.py", False),
    ],
)
def test_only_an_edit_that_kernels_depend_on_moves_the_cache(name, matters, tmp_path, monkeypatch):
    sources = shutil.copytree(cache._SOURCES, tmp_path / "sources")
    monkeypatch.setattr(cache, "_SOURCES", sources)
    before = cache.folder.__wrapped__()
    with (sources / name).open("a") as file:
        file.write("# An edit.\n")
    assert (cache.folder.__wrapped__() != before) == matters


def test_editing_any_kernel_changes_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_SOURCES", tmp_path)
    folders = set()
    for text in "numba one", "numba other":
        (tmp_path / "callee.py").write_text(text)
        folders.add(cache.folder.__wrapped__())
    assert len(folders) == 2
