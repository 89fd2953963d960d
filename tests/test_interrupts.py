"""Every long call can be ended. The waits here only bound a broken test; they are not timings."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from boards import UNIQUE
from long_calls import LONG_CALLS
from processes import STARBATTLE, is_alive, started, wait_until

import starbattle as sb

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


@pytest.mark.filterwarnings("ignore::starbattle.UnchartedWarning")
@pytest.mark.parametrize("name", LONG_CALLS)
def test_a_time_limit_ends_it(name):
    try:
        result = LONG_CALLS[name](time_limit=0.2)
    except sb.TimeLimitError:
        return
    if name == "estimate":
        assert "time limit" in result.caveat
    else:
        assert result.verdict == "unknown" if name.startswith("solve") else not result.exact


@posix
@pytest.mark.heavy
def test_ctrl_c_ends_each_and_python_lives_on():
    with started(sys.executable, "-m", "long_calls", cwd=os.path.dirname(__file__)) as process:  # noqa: PTH120
        out, err = process.communicate(timeout=200)
    assert ([line.split()[0] for line in out.splitlines()], err) == (list(LONG_CALLS), "")


@posix
@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.heavy)])
def test_ctrl_c_ends_a_command_and_its_workers(jobs):
    with started(
        *STARBATTLE,
        "generate",
        "hard",
        "--seed",
        1,
        "--count",
        10**6,
        "--format",
        "line",
        "-j",
        jobs,
    ) as main:
        for _ in range(20):
            main.stdout.readline()
        workers = main.children(recursive=True)
        os.killpg(main.pid, signal.SIGINT)
        assert main.communicate(timeout=30)[1] == "interrupted\n"
        assert main.returncode == 130
        wait_until(lambda: not any(map(is_alive, workers)))


def test_calls_from_several_threads():
    def work(seed):
        puzzle = sb.generate(size=8 + seed % 6, stars=1 + seed % 2, seed=seed)
        answers = sb.solve(puzzle).solutions, sb.rate(puzzle), sb.hint(puzzle), sb.count(puzzle)
        return puzzle, answers, sb.draw(puzzle).svg

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(36))) == list(map(work, range(36)))


def test_only_an_interrupt_gives_status_130(call, monkeypatch):
    def fail(*_, **__):
        raise EOFError

    monkeypatch.setattr(sb, "rate", fail)
    with pytest.raises(RuntimeError, match="ended early"):
        call("rate", UNIQUE.to("line"))
