"""A real Dask scheduler and two worker processes, on loopback."""

import os
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from processes import STARBATTLE, free_port, lines_in, started, wait_until

import starbattle as sb

pytestmark = pytest.mark.heavy
distributed = pytest.importorskip("distributed", reason="needs the cluster extra")

JOB = "generate", "hard", "--seed", 7, "--format", "json", "-o", "out.jsonl"


def expected(count):
    return "".join(p.to("json") + "\n" for p in sb.generate_many("hard", seed=7, count=count))


@pytest.fixture
def cluster(tmp_path):
    port, dask = free_port(), (sys.executable, "-m", "dask")
    address = f"tcp://127.0.0.1:{port}"
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    with ExitStack() as stack:
        log = stack.enter_context((tmp_path / "log").open("w"))
        options = {"cwd": tmp_path, "stderr": log, "env": os.environ | {"TMPDIR": str(tmp_path)}}
        scheduler = stack.enter_context(
            started(*dask, "scheduler", "--port", port, *local, **options)
        )
        worker = *dask, "worker", address, "--nthreads", 1, "--no-nanny", *local
        workers = [stack.enter_context(started(*worker, **options)) for _ in range(2)]
        with distributed.Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)


def test_a_worker_killed_mid_run_changes_nothing(cluster, tmp_path):
    path = tmp_path / "out.jsonl"
    with started(
        *STARBATTLE, *JOB, "--count", 300, "--scheduler", cluster.address, cwd=tmp_path
    ) as main:
        wait_until(lambda: lines_in(path) >= 20)
        cluster.workers[0].kill()
        assert lines_in(path) < 300
        assert main.communicate(timeout=200)[1] == ""
    assert (main.returncode, path.read_text()) == (0, expected(300))


def test_a_lost_scheduler_ends_the_run_and_it_resumes_anywhere(cluster, call, tmp_path):
    path = tmp_path / "out.jsonl"
    with started(
        *STARBATTLE, *JOB, "--count", 10**6, "--scheduler", cluster.address, cwd=tmp_path
    ) as main:
        wait_until(lambda: lines_in(path) >= 20)
        cluster.scheduler.kill()
        assert "Traceback" not in main.communicate(timeout=200)[1]
    assert main.returncode == 3
    count = lines_in(path) + 5
    assert call(*JOB, "--count", count).status == 0
    assert path.read_text() == expected(count)


def test_solving_rating_and_sweeping(cluster, call):
    puzzles = expected(20) + "{broken\n"
    there = call("rate", "-", "--format", "json", "--scheduler", cluster.address, stdin=puzzles)
    assert there.out == call("rate", "-", "--format", "json", stdin=puzzles).out
    there = call("solve", "-", "--scheduler", cluster.address, stdin=puzzles)
    assert there.out == call("solve", "-", stdin=puzzles).out
    table = sb.sweep(
        lambda **_: os.getpid(), sizes=[4], stars=[1], seeds=range(50), scheduler=cluster.address
    )
    assert set(table.value) <= {worker.pid for worker in cluster.workers}


def test_a_census(cluster):
    assert sb.census(5, scheduler=cluster.address) == sb.census(5)


def test_an_absent_scheduler_gets_a_message(call):
    done = call("generate", "--scheduler", f"tcp://127.0.0.1:{free_port()}")
    assert done.status == 3
    assert "no Dask scheduler answers" in done.err


@pytest.mark.parametrize("who", ["the scheduler", "a worker"])
def test_a_cluster_without_starbattle_gets_a_message(who, cluster, call):
    with distributed.Client(cluster.address, set_as_default=False) as client:
        run = client.run if who == "a worker" else client.run_on_scheduler
        run(exec, "import sys; sys.modules['starbattle'] = None")
    done = call("generate", "--scheduler", cluster.address)
    assert done.status == 3
    assert f"{who} of the Dask cluster at {cluster.address} lacks starbattle" in done.err


def test_an_estimate_and_a_sample_are_those_of_one_core(cluster):
    assert sb.estimate(7, seed=1, scheduler=cluster.address) == sb.estimate(7, seed=1)
    there = sb.sample_unique(7, count=200, seed=1, scheduler=cluster.address)
    assert list(there) == list(sb.sample_unique(7, count=200, seed=1))
