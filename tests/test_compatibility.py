"""What was stored with a release, or written against one, works in every later release.

Nothing in `data/stored` is ever edited. A release that adds to it adds new files.
"""

import inspect
import json
import runpy
import shutil

import pytest
from boards import DATA

import starbattle as sb
from starbattle.cli.main import cli

STORED = DATA / "stored"


def stored(pattern):
    return pytest.mark.parametrize("path", sorted(STORED.glob(pattern)), ids=lambda path: path.name)


def interface():
    """The arguments of each public call, the members of each class, and each command's flags."""
    found = {}
    for name in sb.__all__:
        value = getattr(sb, name)
        if inspect.isclass(value):
            own = (base for base in value.__mro__ if base.__module__.startswith("starbattle"))
            members = {m for base in own for m in (*vars(base), *inspect.get_annotations(base))}
            found[name] = sorted(member for member in members if not member.startswith("_"))
        elif callable(value):
            found[name] = list(inspect.signature(value).parameters)
    for name, command in cli.commands.items():
        flags = (flag for option in command.params for flag in option.opts + option.secondary_opts)
        found[f"starbattle {name}"] = [flag for flag in flags if flag.startswith("-")]
    return found


@stored("interface-*.json")
def test_no_name_argument_or_flag_is_lost(path):
    now = interface()
    for name, parts in json.loads(path.read_text()).items():
        assert set(parts) <= set(now[name]), name


@stored("program_*.py")
def test_old_programs_run(path, capsys):
    runpy.run_path(path)
    assert capsys.readouterr().out == "all is well\n"


@stored("format-*.jsonl")
def test_old_records_open_whole(path):
    for line in path.read_text().splitlines():
        record, game = json.loads(line), sb.parse_game(line)
        puzzle = game.puzzle
        assert (puzzle.regions.tolist(), puzzle.stars) == (record["regions"], record["stars"])
        assert list(map(list, puzzle.solution or ())) == record.get("solution", [])
        assert list(game.marks) == record.get("marks", ["." * puzzle.size] * puzzle.size)
        assert json.loads(game.to("json")).get("rules") == record.get("rules")
        assert puzzle.recipe == record.get("recipe")


@stored("batch-*.jsonl")
def test_old_batches_resume(path, call, tmp_path):
    copy = shutil.copy(path, tmp_path)
    done = call("generate", "hard", "--count", 4, "--format", "json", "-o", copy)
    assert done.status == 0
    assert sb.load_all(copy) == list(sb.generate_many("hard", seed=1, count=4))
