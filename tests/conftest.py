import gc
import io
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings
from player import Player

import starbattle as sb
from starbattle.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=15,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=60)
settings.load_profile("seeded")


def pytest_configure(config):
    """Compile before the workers start. Hear Ctrl-C, which a background job would ignore."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not hasattr(config, "workerinput") and not config.option.collectonly:
        script = "import starbattle as sb; sb.explain(it := sb.generate({})); sb.count(it)"
        boards = "'hard', seed=0", "size=8, twins=1, level=4, seed=0"  # Masks, and lists.
        for run in [subprocess.Popen([sys.executable, "-c", script.format(it)]) for it in boards]:
            run.wait()


def pytest_collection_finish():
    """What has been imported stays, so the garbage collector need not look at it again."""
    gc.freeze()


@pytest.fixture(scope="session")
def corpus():
    folder = os.environ.get("STARBATTLE_CORPUS")
    if not folder:
        pytest.skip("STARBATTLE_CORPUS does not name a folder of published puzzles")

    def read(name):
        records = map(json.loads, Path(folder, f"{name}.jsonl").read_text().splitlines())
        return [(sb.Puzzle(record["regions"], record["stars"]), record) for record in records]

    return read


@pytest.fixture
def run(tmp_path):
    """Run the command in a process of its own, in an empty folder."""

    def run(*args, stdin="", env=None, **options):
        return subprocess.run(
            [sys.executable, "-m", "starbattle", *map(str, args)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | {"PYTHONUTF8": "1"} | (env or {}),
            timeout=120,
            **options,
        )

    return run


@pytest.fixture
def call(tmp_path, monkeypatch, capsys, caplog):
    """Run the command in this process, which is much quicker, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*args, stdin=""):
        caplog.clear()
        monkeypatch.setattr(sys, "argv", ["starbattle", *map(str, args)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ended.value.code, out=out, err=err + caplog.text)

    return call


_PROGRAMS = {
    "chromium": ("STARBATTLE_BROWSER", "chromium", "chromium-browser", "google-chrome"),
    "firefox": ("STARBATTLE_FIREFOX", "firefox", "firefox-esr"),
}


@pytest.fixture(scope="module")
def browser(request):
    """The installed Chromium; or Firefox, if a test's parameter says so."""
    api = pytest.importorskip("playwright.sync_api", reason="needs playwright, from the dev extra")
    kind = getattr(request, "param", "chromium")
    variable, *names = _PROGRAMS[kind]
    program = next(filter(None, map(shutil.which, [os.environ.get(variable, ""), *names])), None)
    if program is None:
        pytest.skip(f"needs {kind}: put it on the PATH, or name it in {variable}")
    api.expect.set_options(timeout=60_000)
    with api.sync_playwright() as playwright:
        channel = "moz-firefox" if kind == "firefox" else None
        with getattr(playwright, kind).launch(executable_path=program, channel=channel) as browser:
            yield browser


@pytest.fixture
def tab(browser, request):
    """Its parameter may hold options of Playwright's."""
    options = {"viewport": {"width": 1400, "height": 1400}} | getattr(request, "param", {})
    with browser.new_context(**options) as context:
        context.set_default_timeout(60_000)
        yield context.new_page()


@pytest.fixture
def opened(tab, tmp_path):
    """Open a puzzle's page, which may raise no error and ask nothing of the network."""
    problems = []
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on(
        "request", lambda sent: sent.url.startswith(("file:", "data:")) or problems.append(sent.url)
    )

    def opened(puzzle, **options):
        (tmp_path / "page.html").write_text(sb.page(puzzle, **options))
        tab.goto((tmp_path / "page.html").as_uri())
        return Player(tab)

    yield opened
    assert problems == []
