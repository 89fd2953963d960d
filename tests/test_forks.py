"""A process may fork at any moment."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from starbattle.support.forks import cached_property

FORK = """
import os, sys, threading, time
import starbattle as sb
make = lambda: sb.generate("easy", seed=1, technique=sys.argv[2] or None)
(thread := threading.Thread(target=make)).start()
while thread.is_alive() and sys.argv[1] not in sys.modules:
    time.sleep(0.001)
assert sys.argv[1] in sys.modules, "the call never imported it"
if not (child := os.fork()):
    print(make().to("json"), flush=True)
    os._exit(0)
os.waitpid(child, 0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    ("loading", "technique", "compiles"),
    [
        ("numba", "", False),
        ("numba.cpython.numbers", "", False),
        ("numba.np.arraymath", "", True),
        ("starbattle.generation.planner.goals", "", False),
        ("starbattle.explaining.techniques", "confinement", False),
    ],
)
@pytest.mark.heavy
def test_a_fork_during_another_threads_first_call(
    loading, technique, compiles, tmp_path, monkeypatch
):
    if compiles:
        monkeypatch.setenv("STARBATTLE_CACHE", str(tmp_path))
    command = [sys.executable, "-c", FORK, loading, technique]
    done = subprocess.run(command, capture_output=True, timeout=200, check=True)
    assert json.loads(done.stdout)["recipe"]["seed"] == 1
    assert b"Exception" not in done.stderr


def test_a_thread_that_works_out_a_property_holds_up_no_other():
    class Slow:
        @cached_property
        def value(self):
            return both.wait(timeout=30)

    both = threading.Barrier(2)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda it: it.value, [Slow(), Slow()])) == [0, 1]
