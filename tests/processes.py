"""Helpers for tests that start, watch and kill processes."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

STARBATTLE = [sys.executable, "-m", "starbattle"]


def wait_until(condition, seconds=90):
    """The limit only keeps a broken test from hanging."""
    for _ in range(seconds * 50):
        if found := condition():
            return found
        time.sleep(0.02)
    raise AssertionError("waited in vain")


def lines_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def started(*command, **options):
    """A process in a group of its own, which is killed with its children afterwards."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    with psutil.Popen(list(map(str, command)), start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for victim in *process.children(recursive=True), process:
                    victim.kill()
