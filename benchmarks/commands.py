"""Every command, in a process of its own, on one puzzle and on many."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from benchmarks.measure import Timings, duration, heading, one_core, row
from starbattle.cli.main import cli

COMMANDS = [
    # The command, what follows it for one puzzle, and for how many more it is run.
    ("solve", "", 1000),
    ("solve --solver backtrack --format json", "", 100_000),
    ("convert --format grid", "", 100_000),
    ("check", "", 10_000),
    ("count", "", 10_000),
    ("hint", "", 1000),
    ("rate", "", 1000),
    ("explain", "", 200),
    ("repair --seed 1", "", 200),
    ("dataset", "-o set.jsonl", 1000),
    ("prove", "-o proof", 20),
    ("draw", "-o picture.svg", 200),
    ("play", "-o page.html", 20),
    ("book", "-o book.pdf", 200),
    ("poster", "-o poster.pdf", 20),
]


def timed(line, runs=1, **env):
    timings, words = Timings(), [sys.executable, "-m", "starbattle", *line.split()]
    for _ in range(runs):
        with Path("out").open("w") as out:
            done = timings.add(subprocess.run, words, stdout=out, stderr=out, env=os.environ | env)
        assert done.returncode == line.startswith("check"), Path("out").read_text()[-500:]
    return duration(timings.median)


def run():
    named = {line.split()[0] for line, *_ in COMMANDS} | {"generate", "grade", "census", "estimate"}
    assert named == set(cli.commands)
    heading("Command", "One `hard` puzzle", "Many")
    with tempfile.TemporaryDirectory() as folder, chdir(folder), one_core():
        row("`--help`", timed("--help", 3), "")
        row("`generate hard`, first run", timed("generate hard", STARBATTLE_CACHE=folder), "")
        batch = timed("generate hard --seed 700 --count 1000 --format json -o batch.jsonl")
        row("`generate hard`", timed("generate hard --seed 700", 3), f"1,000: {batch}")
        records = Path("batch.jsonl").read_text().splitlines(True) * 100
        for count in {1, *(count for *_, count in COMMANDS)}:
            Path(f"{count}.jsonl").write_text("".join(records[:count]))
        for line, rest, count in COMMANDS:
            one = timed(f"{line} 1.jsonl {rest}", 3)
            many = timed(f"{line} {count}.jsonl {rest.replace('proof', 'proofs')}")
            row(f"`{line}`", one, f"{count:,}: {many}")
        rows = map(json.loads, Path("set.jsonl").read_text().splitlines())
        replies = [json.dumps({"id": it["id"], "reply": it["answer"]}) for it in rows]
        Path("replies.jsonl").write_text("\n".join(replies))
        row("`grade`", "", f"1,000: {timed('grade set.jsonl replies.jsonl')}")
        for line in "census --size 5", "estimate --size 9 --seed 1":
            row(f"`{line}`", "", timed(line, 3))
