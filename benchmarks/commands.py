"""Whole commands, each in a process of its own: start-up, long files, workers and books."""

import json
import os
import sys
import tempfile
import time
from contextlib import chdir, suppress
from pathlib import Path

import psutil

from benchmarks.measure import duration, heading, one_core, row


def command(line, **env):
    """Run a command, print its row of the table, and return the seconds that it took."""
    started, peak = time.perf_counter(), 0
    with Path("out").open("w") as out:
        words = [sys.executable, "-m", "starbattle", *line.split()]
        process = psutil.Popen(words, stdout=out, stderr=out, env=os.environ | env)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    seconds = time.perf_counter() - started
    assert process.returncode == 0, Path("out").read_text()[-500:]
    row(f"`{line}`, first run" if env else f"`{line}`", duration(seconds), f"{peak // 2**20} MB")
    return seconds


def run():
    heading("Command", "Time", "Peak memory")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        with one_core():
            command("--help")
            command("generate hard --seed 42", STARBATTLE_CACHE=folder)
            command("generate hard --seed 42")
            command("generate hard --seed 1 --count 1000 --format json -o 1000.jsonl")
            alone = command("generate hard --seed 1 --count 10000 --format json -o 10000.jsonl")
        shared = command(
            "generate hard --seed 1 --count 10000 --format json -o same.jsonl --jobs 2"
        )
        text = Path("10000.jsonl").read_text()
        assert text == Path("same.jsonl").read_text()
        Path("100000.jsonl").write_text(text * 10)
        Path("200.jsonl").write_text("".join(text.splitlines(True)[:200]))
        with one_core():
            for count in 10_000, 100_000:
                seconds = command(f"solve {count}.jsonl --solver backtrack --format json")
                with Path("out").open() as out:
                    assert sum(json.loads(line)["verdict"] == "unique" for line in out) == count
            command("book 200.jsonl -o book.pdf")
    print(f"\nTwo workers give {alone / shared:.2f} times one.", end=" ")
    print(f"The long file is solved at {100_000 / seconds:,.0f} puzzles a second.")
