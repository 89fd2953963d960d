import json
import os
import subprocess
import threading
from functools import cache

import pytest
from boards import json_lines
from processes import STARBATTLE, is_alive, lines_in, started, wait_until

import starbattle as sb
from starbattle.cli.generating import generate
from starbattle.support import lock

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def job(count):
    return "generate", "hard", "--seed", 7, "--count", count, "--format", "json", "-o", "out.jsonl"


@cache
def expected(count):
    puzzles = sb.generate_many("hard", seed=7, count=count)
    return "".join(puzzle.to("json") + "\n" for puzzle in puzzles)


def test_a_batch_starts_with_the_seeds_puzzle_and_with_any_shorter_batch():
    batch = list(sb.generate_many("easy", seed="x", count=8))
    assert batch[0] == sb.generate("easy", seed="x")
    assert batch[:3] == list(sb.generate_many("easy", seed="x", count=3))
    assert [sb.regenerate(puzzle.recipe) for puzzle in batch] == batch


@pytest.mark.filterwarnings("ignore::starbattle.UnchartedWarning")
@pytest.mark.heavy
def test_a_small_size_runs_out_and_never_repeats():
    made = []
    with pytest.raises(sb.BudgetError, match="run out"):
        made.extend(sb.generate_many(size=4, seed=1, count=10_000, min_region=4))
    assert len({puzzle.canonical() for puzzle in made}) == len(made) > 1


def test_workers_change_nothing(call, tmp_path):
    assert call(*job(30), "--jobs", 2).status == 0
    assert (tmp_path / "out.jsonl").read_text() == expected(30)
    with (tmp_path / "out.jsonl").open("a") as file:
        file.write("{broken\n" + expected(3))
    alone, shared = (call("rate", "out.jsonl", "--format", "json", "-j", jobs) for jobs in (1, 2))
    assert (alone.status, alone.out) == (shared.status, shared.out)
    assert len(json_lines(alone.out)) == 34


@pytest.mark.parametrize("torn", [0, 1, 12, 200, -1])
def test_a_torn_last_line_is_made_again(call, tmp_path, torn):
    (tmp_path / "out.jsonl").write_text(expected(3) + expected(4).splitlines(True)[3][:torn])
    assert call(*job(6)).status == 0
    assert (tmp_path / "out.jsonl").read_text() == expected(6)


OPTIONS = [
    "easy --stats --solution",
    "medium --level 2 --distinct-answers",
    "--size 8 --regionless",
    "--size 6 --regionless --level 4",
    "--size 6 --effort 1.5:inf",
    "--size 6 --effort : --symmetry none",
    "--size 6 --technique confinement",
    "--size 6 --plain --allow squeeze,counting --allow remainder",
    "--size 6 --effort 1.5:3 --ramp",
    "--size 6 --symmetry half-turn --strategy cpsat",
    "--size 6 --stars 1 --style round --min-region 3 --max-region 12",
    "--template drawing.txt --time-limit 100",
    "--size 6 --twins 1 --rule apart=side",
    "--size 6x9 --stars 3 --rule columns=2 --rule apart=side --rule areas=r1c1-r3c3:3",
    "--size 6 --constraints mine.py:corner",
    "easy --seed 007",
    "easy --seed étoile\udcff",
]


@pytest.mark.parametrize("options", OPTIONS)
def test_a_batch_of_any_options_resumes(options, call, tmp_path):
    (tmp_path / "drawing.txt").write_text("xx....\nx.....\n" + "......\n" * 3 + "....#.\n")
    (tmp_path / "mine.py").write_text("def corner(model, cells): model.add(cells[0][0] == 0)")
    command = "generate", "--seed", 1, *options.split(), "--format", "json", "--count", 3, "-o"
    assert call(*command, "whole.jsonl").status == 0
    first, second, _ = (tmp_path / "whole.jsonl").read_text().splitlines(True)
    for torn in "", second[:12], second[:50]:
        (tmp_path / "part.jsonl").write_text(first + torn)
        assert "already holds 1 puzzle" in call(*command, "part.jsonl").err
        assert sb.load_all(tmp_path / "part.jsonl") == sb.load_all(tmp_path / "whole.jsonl")


def test_every_option_is_tried_in_resuming():
    untried = {option.opts[0] for option in generate.params} - set(" ".join(OPTIONS).split())
    of_the_run = {"--count", "--format", "--output", "--force", "--jobs", "--scheduler"}
    assert untried == {"preset", *of_the_run}


def test_a_drawn_seed_is_read_back(call, tmp_path):
    for count in 2, 5, 5, 3:
        call("generate", "easy", "--count", count, "--format", "json", "-o", "out.jsonl")
    stored = sb.load_all(tmp_path / "out.jsonl")
    assert stored == list(sb.generate_many("easy", seed=stored[0].recipe["seed"], count=5))


@pytest.mark.parametrize(
    "other",
    [
        lambda: "my notes",
        lambda: "\nmy notes",
        lambda: expected(2) + "my notes\n",
        lambda: expected(2) + expected(1),
        lambda: sb.generate("hard", seed=8).to("json") + "\n",
        lambda: sb.generate("hard", seed=8).to("json"),
        lambda: sb.generate("easy", seed=7).to("json") + "\n",
        lambda: json.dumps(json.loads(expected(1)) | {"recipe": None}) + "\n",
    ],
)
def test_another_job_is_overwritten_only_by_force(call, tmp_path, other):
    (path := tmp_path / "out.jsonl").write_text(other())
    done = call(*job(3))
    assert (done.status, path.read_text()) == (2, other())
    assert "--force" in done.err
    assert (call(*job(3), "--force").status, path.read_text()) == (0, expected(3))


@posix
@pytest.mark.heavy
def test_a_killed_run_resumes_and_leaves_no_worker(call, tmp_path, monkeypatch):
    monkeypatch.setattr(lock, "_WAIT", 0.2)
    path = tmp_path / "out.jsonl"
    with started(*STARBATTLE, *job(100_000), "--jobs", 2, cwd=tmp_path) as main:
        wait_until(lambda: lines_in(path) >= 10)
        assert "another run" in call(*job(5)).err
        workers = main.children(recursive=True)
        main.kill()
        wait_until(lambda: not any(map(is_alive, workers)))
    count = lines_in(path) + 10
    assert call(*job(count)).status == 0
    assert path.read_text() == expected(count)


@posix
@pytest.mark.heavy
def test_a_killed_worker_costs_nothing(tmp_path):
    path = tmp_path / "out.jsonl"
    with started(*STARBATTLE, *job(200), "--jobs", 2, cwd=tmp_path) as main:
        wait_until(lambda: lines_in(path) >= 10)
        max(main.children(), key=lambda child: child.cpu_times().user).kill()
        assert lines_in(path) < 200
        assert main.communicate(timeout=120)[1] == ""
    assert path.read_text() == expected(200)


@posix
def test_a_full_disk_loses_nothing(run, call, tmp_path):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    done = run(*job(8), preexec_fn=small_disk)
    assert done.returncode == 2
    assert done.stderr.startswith("error: out.jsonl: ")
    assert (tmp_path / "out.jsonl").read_text() == expected(3)
    assert call(*job(8)).status == 0
    assert (tmp_path / "out.jsonl").read_text() == expected(8)
    assert run("convert", "out.jsonl", "-o", "copy", preexec_fn=small_disk).returncode == 2
    assert [path.name for path in tmp_path.iterdir()] == ["out.jsonl"]


@pytest.mark.skipif(not os.path.lexists("/dev/full"), reason="needs /dev/full")
def test_a_full_standard_output_gets_a_message():
    command = f"{' '.join(STARBATTLE)} generate easy > /dev/full"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, "error: the output: No space left on device\n")


def test_a_batch_of_distinct_answers_skips_just_the_repeats():
    usual = list(sb.generate_many("easy", count=60, seed=1))
    first = list({puzzle.solution_fingerprint: puzzle for puzzle in reversed(usual)}.values())
    first.sort(key=usual.index)
    assert len(first) < len(usual)
    assert list(sb.generate_many("easy", count=len(first), seed=1, distinct_answers=True)) == first


@pytest.mark.heavy
def test_a_small_size_runs_out_of_answers():
    with pytest.raises(sb.BudgetError, match="run out of answers: after 1 different one,"):
        list(sb.generate_many(size=4, count=3, seed=1, distinct_answers=True))


def test_distinct_answers_stay_distinct_when_a_batch_resumes(call, tmp_path):
    job = "generate", "--size", 7, "--seed", 1, "--format", "json", "-o"
    for count in 15, 30:
        assert call(*job, "out", "--distinct-answers", "--count", count).status == 0
    assert len({puzzle.solution_fingerprint for puzzle in sb.load_all(tmp_path / "out")}) == 30
    call(*job, "usual", "--count", 30)
    done = call(*job, "usual", "--count", 31, "--distinct-answers")
    assert (done.status, "answers repeat" in done.err) == (2, True)


def test_what_cannot_travel_between_workers():
    def measure(size, stars, seed):
        return threading.Lock() if seed == 2 else seed

    table = sb.sweep(measure, sizes=[4], stars=[1], seeds=range(5), jobs=2)
    assert list(table.status) == ["ok", "ok", "failed", "ok", "ok"]
    assert "plain data" in table.error[2]
    lock = threading.Lock()
    with pytest.raises(sb.InputError, match="cannot be sent"):
        sb.sweep(lambda **_: lock.locked(), sizes=[4], stars=[1], seeds=range(5), jobs=2)
