"""Every example in the manual runs, and gives the output shown. `...` stands for any text."""

import doctest
import inspect
import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from boards import DATA, ROOT
from processes import free_port, lines_in, started, wait_until

import starbattle as sb
from starbattle.cli.main import cli
from starbattle.solvers.cpsat.solver import each_solution

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
LENIENT = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
ACTIVE = os.environ | {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "PYTHONUTF8": "1",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def each(language):
    found = [
        pytest.param(
            block,
            id=f"{page.stem}-{number}",
            marks=[pytest.mark.heavy] if language == "console" or "sb.book(" in block else [],
        )
        for page in PAGES
        for number, block in enumerate(blocks(page, language))
    ]
    return pytest.mark.parametrize("block", found)


def shell(script, folder):
    command = ["bash", "-c", f"exec 2>&1\n{script}"]
    return subprocess.run(command, cwd=folder, env=ACTIVE, stdout=subprocess.PIPE, encoding="utf-8")


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.stem)
def test_sessions(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(blocks(page, "pycon"))
    session = doctest.DocTestParser().get_doctest(text, {}, page.name, None, None)
    assert doctest.DocTestRunner(optionflags=LENIENT).run(session).failed == 0


@each("console")
def test_commands(block, tmp_path):
    lines = block.splitlines()
    done = shell("\n".join(line[2:] for line in lines if line.startswith("$ ")), tmp_path)
    shown = "\n".join(line for line in lines if not line.startswith("$ "))
    assert doctest.OutputChecker().check_output(shown, done.stdout, LENIENT), done.stdout
    assert done.returncode == 0


@each("python")
def test_scripts(block, tmp_path):
    subprocess.run([sys.executable, "-c", block], cwd=tmp_path, check=True)
    assert {path.suffix for path in tmp_path.iterdir()} & {".png", ".pdf"}


def test_the_example_of_a_stage_and_a_goal():
    (block,) = blocks(ROOT / "docs" / "architecture.md", "py")
    exec(block, names := {})
    assert sb.rate(names["puzzle"]).level > 1
    assert "wander" in names["job"].stats.seconds


def test_the_function_that_is_shown_is_the_one_that_runs():
    assert blocks(ROOT / "docs" / "architecture.md", "python3") == [
        inspect.getsource(each_solution)
    ]


@pytest.mark.heavy
def test_the_upgrade_step_turns_old_seeds_and_recipes_into_records(tmp_path):
    """The stored batch is `hard` with seed 1, and `hard` with seed 42 was in the first README."""
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, tmp_path], check=True)
    old = sb.load_all(DATA / "stored" / "batch-1.jsonl")
    (tmp_path / "recipes.jsonl").write_text("".join(f"{json.dumps(it.recipe)}\n" for it in old))
    done = shell("set -e\n" + "".join(blocks(ROOT / "CHANGELOG.md", "sh")), tmp_path)
    assert done.returncode == 0, done.stdout
    assert sb.load_all(tmp_path / "records.jsonl") == old
    link = sb.load(tmp_path / "hard.jsonl").to("puzzlink")
    assert link.endswith("/10/10/2/089061cplhdf2j559is83gs1i8122cdn042g")


@each("json")
def test_records(block):
    assert sb.parse_game(block).stars


@pytest.mark.parametrize("page", [*PAGES, ROOT / "models" / "README.md"], ids=lambda p: p.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", h.replace(" ", "-")) for h in headings]


def test_every_public_name_and_command_is_described():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in [*sb.__all__, *cli.commands] if f"`{name}" not in manual] == []


def test_the_reference_has_each_public_name_once():
    listed = re.findall(r"auto\w+:: (\w+)", (ROOT / "docs" / "reference.rst").read_text())
    assert sorted(listed) == sorted(sb.__all__)


def test_the_pictures_are_what_the_library_draws():
    folder = ROOT / "docs" / "pictures"
    drawn = {
        name: picture.svg for name, picture in runpy.run_path(folder / "draw.py")["pictures"]()
    }
    assert {path.stem: path.read_text("utf-8") for path in folder.glob("*.svg")} == drawn


def test_the_benchmarks_can_be_started():
    usage = shell("python -m benchmarks --help", ROOT).stdout
    modules = ", ".join(
        f"benchmarks.{path.stem}" for path in (ROOT / "benchmarks").glob("[a-z]*.py")
    )
    assert "cross_check" in usage
    assert shell(f"python -c 'import {modules}'", ROOT).returncode == 0


@pytest.mark.heavy
def test_the_first_command_of_the_readme_in_a_fresh_copy(tmp_path):
    shutil.copytree(ROOT / "src", tmp_path / "src")
    for name in "pyproject.toml", "requirements.lock", "README.md":
        shutil.copy(ROOT / name, tmp_path)
    done = shell(blocks(ROOT / "README.md", "sh")[0], tmp_path)
    assert str(sb.generate("hard", seed=42)) in done.stdout


@pytest.mark.heavy
@each("bash")
def test_the_cluster(block, tmp_path):
    script = block.replace("8786", str(free_port())) + "wait"
    with (
        (tmp_path / "log").open("w") as log,
        started("bash", "-c", script, cwd=tmp_path, env=ACTIVE, stderr=log),
    ):
        wait_until(lambda: lines_in(tmp_path / "batch.jsonl") == 100)
    assert len(set(sb.load_all(tmp_path / "batch.jsonl"))) == 100
