"""A process may fork at any moment."""

import json
import os
import subprocess
import sys

import pytest

FORK = """
import os, sys, threading, time
import starbattle as sb
make = lambda: sb.generate("easy", seed=1, technique=sys.argv[2] or None)
threading.Thread(target=make).start()
while sys.argv[1] not in sys.modules:
    time.sleep(0.001)
if not (child := os.fork()):
    print(make().to("json"), flush=True)
    os._exit(0)
os.waitpid(child, 0)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    ("loading", "technique"),
    [
        ("numba", ""),
        ("numba.np.arraymath", ""),
        ("starbattle.generation.planner.goals", ""),
        ("starbattle.explaining.techniques", "confinement"),
    ],
)
@pytest.mark.heavy
def test_a_fork_during_another_threads_first_call(loading, technique):
    out = subprocess.check_output([sys.executable, "-c", FORK, loading, technique], timeout=100)
    assert json.loads(out)["recipe"]["seed"] == 1
